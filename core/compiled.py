"""How hot loops are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

F = TypeVar("F", bound=Callable[..., Any])


def _compile(function: F, **options: Any) -> F:
    # Releasing the GIL lets a thread pool stand in for parallel=True, which is not thread-safe.
    options |= {"nogil": True, "error_model": "numpy"}
    try:
        return cast(F, numba.njit(function, cache=True, **options))
    except RuntimeError:  # no folder is writable, so there is nowhere to cache
        return cast(F, numba.njit(function, **options))


def kernel(function: F) -> F:
    return _compile(function)


def vectorised_kernel(function: F) -> F:
    """A kernel whose sums may be reordered, so that they run in SIMD registers."""
    return _compile(function, fastmath={"reassoc", "contract"})
