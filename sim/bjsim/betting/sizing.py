"""Reads and checks what a ramp must keep within."""

import math
import re
from typing import NamedTuple

from bjsim.betting.search import Limits
from bjsim.defaults import usual_spread
from bjsim.display.money import whole_dollars
from bjsim.errors import InputError
from bjsim.inputs.files import plain
from bjsim.inputs.numbers import Number, amount, exact, positive, whole
from bjsim.player.functions import MOST_COUNT
from bjsim.rulebook.rules import MOST_SPOTS
from bjsim.work.options import Sizing

_MOST_SPREAD, _MOST_CHIPS, USUAL_KELLY = 1000, 10**6, 0.5
_LEAST_MONEY = 5  # a spread that starts this high is in money


class Bounds(NamedTuple):
    """`Sizing`, as numbers."""

    limits: Limits
    chip: float
    bankroll: float | None
    kelly: float
    sit_out_below: float
    most_spots: int | None


def read_sizing(sizing: Sizing, decks: object) -> Bounds:
    """Read what a ramp must keep within, at a table of so many decks. Refuse what no ramp can meet."""
    kelly, chip = read_kelly(sizing.kelly, sizing.ruin), amount(sizing.chip, "The chip")
    if sizing.bankroll is None and kelly is not None:
        raise InputError("Sizing the bets needs the money behind them. Add --bankroll.")
    bankroll = None if sizing.bankroll is None else amount(sizing.bankroll, "The bankroll")
    spread, least, top = _read_spread(usual_spread(decks) if sizing.spread is None else sizing.spread)
    table_min, table_max = read_table_limits(sizing.table_min, sizing.table_max)
    least, top = max(least, table_min), min(top, table_max)
    lowest, highest = max(math.ceil(least / chip - 1e-9), 1), math.floor(min(top / chip + 1e-9, _MOST_CHIPS))
    if lowest > highest:
        ends = f"{whole_dollars(least)} to {whole_dollars(min(top, 1e15))}"
        raise InputError(
            f"No bet in chips of {whole_dollars(chip)} runs from {ends}. Check --chip, the spread and the limits."
        )
    kelly = kelly or USUAL_KELLY
    sit_out_below, most_spots = -math.inf, sizing.most_spots
    if sizing.sit_out_below is not None:
        sit_out_below = whole(sizing.sit_out_below, "--sit-out-below", -MOST_COUNT, MOST_COUNT)
    return Bounds(
        limits=Limits(lowest, highest, spread, None if bankroll is None else kelly * bankroll / chip),
        chip=chip,
        bankroll=bankroll,
        kelly=kelly,
        sit_out_below=sit_out_below,
        most_spots=None if most_spots is None else whole(most_spots, "--most-spots", 1, MOST_SPOTS),
    )


def read_kelly(kelly: Number | None, ruin: Number | None) -> float | None:
    """The fraction of the Kelly bet that either one stands for."""
    if kelly is not None and ruin is not None:
        raise InputError("A Kelly fraction and a risk of ruin each set the size of the bets. Give one.")
    if ruin is None:
        return None if kelly is None else positive(kelly, "The Kelly fraction", "0.5")
    return -2 / math.log(read_ruin(ruin))  # lifetime ruin is exp(-2 / fraction)


def read_ruin(ruin: Number) -> float:
    """A chance that is neither 0 nor 1."""
    if (chance := positive(ruin, "The risk of ruin", "5%")) >= 1:
        raise InputError(f"The risk of ruin must be below 100%, such as 5% or 0.05, not {ruin}.")
    return chance


def read_table_limits(table_min: Number | None, table_max: Number | None) -> tuple[float, float]:
    """Zero and infinity where there are none."""
    lowest = 0 if table_min is None else amount(table_min, "The table's minimum")
    highest = math.inf if table_max is None else amount(table_max, "The table's maximum")
    if lowest > highest:
        raise InputError(
            f"The table's minimum of {whole_dollars(lowest)} is over its maximum of {whole_dollars(highest)}."
        )
    return lowest, highest


def _read_spread(spread: object) -> tuple[float, float, float]:
    """The top bet over the least; then both in money, if they were given so."""
    text = "-".join(map(str, spread)) if isinstance(spread, tuple | list) else plain(str(spread)).strip()
    ends = re.fullmatch(r"(\$? ?[\d.,]+k?) ?(?:[-:]|to) ?(\$? ?[\d.,]+k?)", text.lower())
    if not ends:
        low, top = 1.0, float(exact(text, "The spread", "12, 1-12 or $25-$300"))
    else:
        low, top = (amount(end, "Each end of the spread") for end in ends.groups())
    if not 1 <= top / low <= _MOST_SPREAD:
        raise InputError(f"The spread is the top bet over the least, from 1 to {_MOST_SPREAD}, not {spread}.")
    in_money = "$" in text or low >= _LEAST_MONEY
    return (top / low, low, top) if in_money else (top / low, 0, math.inf)
