"""How a standard error becomes an interval, and how many digits it supports."""

import math

Z95 = 1.959964  # standard errors either side, for 95%


def decimals(error: float | None) -> int:
    """Of a percentage: enough for two digits of its standard error."""
    return 4 if not error else min(max(1 - math.floor(math.log10(100 * error)), 2), 7)
