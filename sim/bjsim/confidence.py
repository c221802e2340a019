"""How a standard error becomes an interval, and how many digits it supports."""

import math
from statistics import NormalDist
from typing import Any

Z95 = 1.959964  # standard errors either side, for 95%
FEWEST_SHOES = 60  # with fewer behind it, an error is itself too unsure to state


def errors_for(confidence: float, samples: int) -> float:
    """Standard errors either side of a mean: Student's t, by its series in 1 / samples."""
    z, freedom = NormalDist().inv_cdf((1 + confidence) / 2), max(samples - 1, 1)
    return z + (z**3 + z) / (4 * freedom) + (5 * z**5 + 16 * z**3 + 3 * z) / (96 * freedom**2)


def decimals(error: float | None) -> int:
    """Of a percentage: enough for two digits of its standard error."""
    if error is None:
        return 2
    return min(max(1 - math.floor(math.log10(100 * error)), 2), 7) if error else 4


def spread_of(rounds: int, total: float, squares: float) -> dict[str, Any]:
    """The mean of some rounds, its error and their deviation; None where there are too few."""
    sd = math.sqrt(max(squares - total * total / rounds, 0) / (rounds - 1)) if rounds > 1 else None
    return {
        "rounds": rounds,
        "ev": total / rounds if rounds else None,
        "ev_se": sd and sd / math.sqrt(rounds),
        "sd": sd,
    }


def quality(ev: float, sd: float | None) -> dict[str, float | None]:
    """N0, the rounds in which the expected win reaches one deviation; and SCORE."""
    n0 = (sd / ev) ** 2 if ev > 0 and sd else None
    return {"n0": n0, "score": 1e6 / n0 if n0 else None}
