"""The restricted cubic spline."""

from typing import Any

import numpy as np


def spline_bend(x: Any, knots: Any, knot: int) -> Any:
    """Zero up to its knot, then cubic, and straight beyond the last knot; in the units of x."""
    width = knots[-1] - knots[0]
    start, before_last, last = knots[knot], knots[-2], knots[-1]
    a, b, c = (np.maximum((x - at) / width, 0) ** 3 for at in (start, before_last, last))
    return width * (a - (b * (last - start) - c * (before_last - start)) / (last - before_last))
