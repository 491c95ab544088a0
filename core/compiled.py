"""Compiling hot loops with Numba, and running them as plain Python until they are compiled."""

import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import cache, wraps
from types import FunctionType
from typing import Any, TypeVar, cast

import numba
import numpy as np

from core import progress

F = TypeVar("F", bound=Callable[..., Any])
LARGEST_INTERPRETED = 50_000  # values in one array


def _compile(function: F, **options: Any) -> F:
    # Releasing the GIL lets a thread pool stand in for parallel=True, which is not thread-safe.
    options |= {"nogil": True, "error_model": "numpy"}
    try:
        return cast(F, numba.njit(function, cache=True, **options))
    except RuntimeError:  # no folder is writable, so there is nowhere to cache
        return cast(F, numba.njit(function, **options))


def kernel(function: F) -> F:
    """Compiles a function with Numba on its first call. It runs without the GIL."""
    return _compile(function)


def vectorised_kernel(function: F) -> F:
    """Like `kernel`, but sums may be reordered, so that they run in SIMD registers."""
    return _compile(function, fastmath={"reassoc", "contract"})


def not_waiting_for_numba(seconds: float = 2.0) -> AbstractContextManager[None]:
    """For the block's first `seconds`, small work that is not yet compiled runs as Python."""
    return progress.using(replace(progress.context(), interpret_until=time.monotonic() + seconds))


def interpretable(compiled: F, plain: F | None = None) -> F:
    """Lets a kernel run as its own Python source, or as `plain`, under `not_waiting_for_numba`.

    `plain` must take the same steps, so that only rounding tells the two apart.
    """
    dispatcher: Any = compiled

    @wraps(dispatcher.py_func)
    def run(*arguments: Any) -> Any:
        if dispatcher.overloads or time.monotonic() > progress.context().interpret_until:
            return compiled(*arguments)
        if any(getattr(argument, "size", 0) > LARGEST_INTERPRETED for argument in arguments):
            return compiled(*arguments)
        with np.errstate(all="ignore"):  # as in a kernel
            return (plain or interpreted(compiled))(*map(_with_attributes, arguments))

    return cast(F, run)


@cache
def interpreted(compiled: Any, **instead: Callable[..., Any]) -> Callable[..., Any]:
    """Returns a kernel as a Python function that calls other kernels as Python functions too.

    `instead` names those among them that a NumPy function replaces.
    """
    code, names = compiled.py_func.__code__, compiled.py_func.__globals__
    used = {name: names[name] for name in code.co_names if name in names}
    kernels = {
        name: instead.get(name) or interpreted(each, **instead)
        for name, each in used.items()
        if hasattr(each, "py_func")
    }
    return FunctionType(code, used | kernels)


def _with_attributes(argument: Any) -> Any:
    """Views a structured array as a record array, because kernels read fields as `node.cover`."""
    is_records = isinstance(argument, np.ndarray) and argument.dtype.names
    return argument.view(np.recarray) if is_records else argument
