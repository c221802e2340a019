"""What a mean and a deviation come to: N0, SCORE, and money by the hour."""

import math

from bjsim.inputs.numbers import Number, positive

USUAL_UNIT, USUAL_PACE = 10, 100
# With 1 to 7 seats in play. From Jim Kilby, Casino Operations Management.
_ROUNDS_AN_HOUR = (209, 139, 105, 84, 70, 60, 52)


def read_pace(rounds_per_hour: Number | None) -> float | None:
    """None is `auto`."""
    if str(rounds_per_hour).strip().lower() == "auto":
        return None
    return positive(USUAL_PACE if rounds_per_hour is None else rounds_per_hour, "Rounds per hour", "100, or auto")


def hours_a_round(pace: float | None, seats: int) -> float:
    """At a given pace, or else by the seats in play."""
    return 1 / (pace or _ROUNDS_AN_HOUR[seats - 1])


def money_figures(ev: float, sd: float | None, unit: float, rounds_per_hour: float) -> dict[str, float | None]:
    """Win and deviation in money."""
    figures: dict[str, float | None] = {"unit": unit, "rounds_per_hour": rounds_per_hour}
    for name, rounds in (("100", 100), ("hour", rounds_per_hour)):
        figures[f"win_per_{name}"] = ev * unit * rounds
        figures[f"sd_per_{name}"] = None if sd is None else sd * unit * math.sqrt(rounds)
    return figures
