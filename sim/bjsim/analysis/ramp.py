"""Bet ramps, priced and optimised from a result's table by count. Bets never change the cards."""

from __future__ import annotations

import math
import re
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from bjsim.analysis.figures import money_figures, quality
from bjsim.analysis.page import Page, Presented, chance, with_error
from bjsim.analysis.result import (
    PARTIAL,
    Result,
    count_grid,
    count_name,
    count_range,
    count_records,
    describe_play,
    money_facts,
)
from bjsim.analysis.ruin import lifetime_ruin, lifetime_ruin_error
from bjsim.analysis.saved import Records, frame, rules_figures, rules_from
from bjsim.engine.memory import Array
from bjsim.errors import InputError
from bjsim.inputs.numbers import Number, amount, exact, positive, whole
from bjsim.rulebook.rules import describe
from bjsim.strategy.indices import MOST_INDEX
from bjsim.strategy.ramps import Ramp, RampLike
from bjsim.table.view import dollars

if TYPE_CHECKING:
    import pandas as pd

_MOST_SPREAD = 1000
_NAMING = ("strategy", "count", "indices", "balanced", "others", "spots", "seed", "rounds", "estimator", "partial")


class Betting(Presented):
    """A ramp and what it earns. `ramp` is in units of `unit` money, as `--ramp` takes it."""

    def __init__(self, figures: dict[str, Any]) -> None:
        self._figures = figures
        self.ramp: str = figures["ramp"]
        self.unit: float = figures["unit"]
        self.ev: float = figures["ev"]
        self.sd: float = figures["sd"]
        self.n0: float | None = figures["n0"]
        self.score: float | None = figures["score"]
        self.win_per_hour: float = figures["win_per_hour"]
        self.ruin: float | None = figures["ruin"]  # over a lifetime, if a bankroll was given

    @property
    def by_count(self) -> pd.DataFrame:
        """The result's table, with this ramp's bets."""
        return frame(self._figures["by_count"], "true_count")

    def to_dict(self) -> dict[str, Any]:
        """What `--format json` prints."""
        return dict(self._figures)

    def _page(self) -> Page:
        figures = self._figures
        facts = [
            ("Ramp", f"{self.ramp}  (units of {dollars(self.unit)})"),
            ("EV per round", f"{with_error(self.ev, figures['ev_se'])} of a unit; deviation {self.sd:.3f} units"),
            ("Mean bet", dollars(figures["mean_bet"] * self.unit)),
            *money_facts(figures),
        ]
        if self.ruin is not None:
            kelly = f", at {figures['kelly']:.2f} of the Kelly bet" if figures["kelly"] else ""
            facts.append(
                (
                    "Lifetime ruin",
                    f"{chance(self.ruin, figures['ruin_se'])} of losing {dollars(figures['bankroll'])}{kelly}",
                )
            )
        grid = count_grid(figures["by_count"], count_name(figures), lambda bet: dollars(bet * self.unit))
        subtitle = f"{describe_play(figures)}, from {figures['rounds']:,} rounds, seed {figures['seed']}"
        notes = [figures["note"]] * bool(figures["note"]) + [PARTIAL] * figures["partial"]
        return Page(describe(rules_from(figures)), subtitle, facts, [grid], notes)


class Odds(NamedTuple):
    """By count, for a flat bet."""

    counts: list[int]
    frequency: Array
    ev: Array
    square: Array  # the mean square of a round's result
    error: Array

    @classmethod
    def of(cls, records: Records) -> Odds:
        rounds, frequency, ev, sd, error = (
            np.array([one[key] or 0 for one in records], float) for key in ("rounds", "frequency", "ev", "sd", "ev_se")
        )
        return cls(
            [one["true_count"] for one in records], frequency, ev, sd**2 * (1 - 1 / rounds.clip(1)) + ev**2, error
        )

    def earnings(self, bets: Array) -> tuple[float, float]:
        """The EV and the deviation of a round."""
        ev = math.fsum(self.frequency * bets * self.ev)
        return ev, math.sqrt(max(math.fsum(self.frequency * bets**2 * self.square) - ev**2, 0))

    def merit(self, bets: Array) -> float:
        """The signed root of SCORE, but for a factor."""
        ev, sd = self.earnings(bets)
        return ev / sd if sd else -math.inf


class Sizing(NamedTuple):
    """What the best ramp must fit."""

    spread: float
    bankroll: float | None
    kelly: float
    chip: float
    sit_out_below: int

    @classmethod
    def read(
        cls,
        spread: Number = 1,
        bankroll: Number | None = None,
        kelly: Number | None = None,
        ruin: Number | None = None,
        chip: Number = 1,
        sit_out_below: Number | None = None,
    ) -> Sizing:
        if kelly is not None and ruin is not None:
            raise InputError("A Kelly fraction and a risk of ruin each set the size of the bets. Give one.")
        if bankroll is None and (kelly is not None or ruin is not None):
            raise InputError("Sizing the bets needs the money behind them. Add --bankroll.")
        ends = re.fullmatch(r"(\d+) ?(?:[-:]|to) ?(\d+)", str(spread).strip())
        top = int(ends[2]) / (int(ends[1]) or -1) if ends else float(exact(spread, "The spread", "12 or 1-12"))
        if not 1 <= top <= _MOST_SPREAD:
            raise InputError(f"The spread is the top bet over the least, from 1 to {_MOST_SPREAD}, not {spread}.")
        fraction = 0.5 if kelly is None else positive(kelly, "The Kelly fraction", "0.5")
        if ruin is not None:
            if (chance := positive(ruin, "The risk of ruin", "5%")) >= 1:
                raise InputError(f"The risk of ruin must be below 100%, such as 5% or 0.05, not {ruin}.")
            fraction = -2 / math.log(chance)  # lifetime ruin is exp(-2 / fraction)
        lowest = (
            -math.inf
            if sit_out_below is None
            else whole(sit_out_below, "The count to sit out below", -MOST_INDEX, MOST_INDEX)
        )
        money = None if bankroll is None else amount(bankroll, "The bankroll")
        return cls(top, money, fraction, amount(chip, "The chip"), int(max(lowest, -(10**6))))


def check_request(**request: Any) -> None:
    """Refuse bad arguments of `best_ramp` or `price_ramp` before the game is dealt."""
    positive(request.pop("rounds_per_hour", 1), "Rounds per hour", "100")
    amount(request.pop("unit", 1), "The unit")
    Ramp.parse(request.pop("ramp", "0:1"))
    Sizing.read(**request)


def price_ramp(
    result: Result, ramp: RampLike, *, unit: Number = 10, bankroll: Number | None = None, rounds_per_hour: Number = 100
) -> Betting:
    """What a ramp earns in a counted result's game, with no more dealing."""
    odds, steps = Odds.of(count_records(result)), Ramp.parse(ramp)
    low, high = count_range(result)
    for count, _ in steps.steps[1:]:
        if not low < count <= high:
            raise InputError(
                f"This result pools the counts beyond {low} and {high}, so it cannot price "
                f"a step at {count}. Run the game with that ramp instead."
            )
    money = None if bankroll is None else amount(bankroll, "The bankroll")
    return _priced(result, odds, steps, amount(unit, "The unit"), money, rounds_per_hour, "")


def best_ramp(
    result: Result,
    spread: Number = 12,
    *,
    bankroll: Number | None = None,
    kelly: Number | None = None,
    ruin: Number | None = None,
    chip: Number = 5,
    sit_out_below: Number | None = None,
    rounds_per_hour: Number = 100,
) -> Betting:
    """The rising ramp with the best SCORE, in whole chips, whose top bet is at most `spread` times its least.

    With a `bankroll` it is the largest within a `kelly` fraction (0.5) or a lifetime risk of `ruin`.
    Without one, the least bet is one chip.
    """
    sizing, odds = (Sizing.read(spread, bankroll, kelly, ruin, chip, sit_out_below), Odds.of(count_records(result)))
    if sizing.sit_out_below > odds.counts[-1]:
        raise InputError(f"That sits out every round: the counts end at {odds.counts[-1]}. Give a lower count.")
    bets, note = _best_bets(odds, 1, sizing), ""
    if odds.earnings(bets)[0] <= 0:
        note = "No ramp within this spread beats the game. Try a wider spread, sitting out, or a deeper cut."
    elif sizing.bankroll is not None:
        chips = sizing.kelly * sizing.bankroll / sizing.chip

        def room(bets: Array) -> float:
            """How many times larger the bets could be."""
            ev, sd = odds.earnings(bets)
            return chips * ev / sd**2

        least = max(int(100 * room(_best_bets(odds, 100, sizing))), 1)
        while room(bets := _best_bets(odds, least, sizing)) < 1 and least > 1:
            least = min(least - 1, max(int(least * room(bets)), 1) + 1)
        note = "Even one chip is more than this bankroll allows. Use smaller chips or more money." * (room(bets) < 1)
    rises = [place for place in range(1, len(bets)) if bets[place] != bets[place - 1]]
    first = odds.counts[rises[0]] - 1 if rises else 0
    steps = ((first, float(bets[0])), *((odds.counts[place], float(bets[place])) for place in rises))
    return _priced(result, odds, Ramp(steps), sizing.chip, sizing.bankroll, rounds_per_hour, note)


def _best_bets(odds: Odds, least: int, sizing: Sizing) -> Array:
    """Between its limits the best bet is in proportion to EV over mean square; then move single chips."""
    most, playing = math.floor(least * sizing.spread), np.array(odds.counts) >= sizing.sit_out_below
    kelly = _rising(odds.frequency * odds.ev, odds.frequency * odds.square)
    shapes = [(least * scale * kelly).round().clip(least, most) * playing for scale in np.geomspace(1, 1e6, 400)]
    best = max(shapes, key=odds.merit)
    for _ in range(100):
        moves = [best + step * (np.arange(len(best)) == place) for place in np.flatnonzero(playing) for step in (-1, 1)]
        allowed = [bets for bets in moves if (np.diff([least, *bets[playing], most]) >= 0).all()]
        if (better := max([best, *allowed], key=odds.merit)) is best:
            break
        best = better
    bets: Array = best
    return bets


def _rising(tops: Array, bottoms: Array) -> Array:
    """The ratios, with neighbours pooled until they never fall: a rare count's noise must not set a bet."""
    pools: list[tuple[float, float, int]] = []
    for top, bottom in zip(tops.tolist(), bottoms.tolist(), strict=True):
        size = 1
        while pools and pools[-1][0] * bottom >= top * pools[-1][1]:
            earlier = pools.pop()
            top, bottom, size = top + earlier[0], bottom + earlier[1], size + earlier[2]
        pools.append((top, bottom, size))
    return np.array([top / bottom if bottom else 0.0 for top, bottom, size in pools for _ in range(size)])


def _priced(
    result: Result, odds: Odds, ramp: Ramp, unit: float, bankroll: float | None, pace: Number, note: str
) -> Betting:
    source, bets = result.to_dict(), np.array([ramp.bet(count) for count in odds.counts])
    ev, sd = odds.earnings(bets)
    # Two sources of error: each count's EV, and how often the counts came. The second is shared within a shoe.
    error = math.sqrt(math.fsum((odds.frequency * bets * odds.error) ** 2) + _drift(odds, bets, source) ** 2)
    figures = rules_figures(result.rules) | {key: source[key] for key in _NAMING}
    figures |= {"ramp": str(ramp), "ev": ev, "ev_se": error, "sd": sd, **quality(ev, sd)}
    figures["mean_bet"] = math.fsum(odds.frequency * bets) * source["spots"]
    figures |= money_figures(ev, sd, unit, positive(pace, "Rounds per hour", "100"))
    figures |= {"bankroll": bankroll, "ruin": bankroll and lifetime_ruin(bankroll, ev * unit, sd * unit)}
    figures["ruin_se"] = bankroll and lifetime_ruin_error(bankroll / unit, ev, sd, error)
    figures |= {"kelly": unit * sd**2 / (ev * bankroll) if bankroll and ev > 0 else None, "note": note}
    by_count = [record | {"bet": bet} for record, bet in zip(source["by_count"], bets.tolist(), strict=True)]
    return Betting(figures | {"by_count": by_count})


def _drift(odds: Odds, bets: Array, source: dict[str, Any]) -> float:
    """An approximation: it takes each half of a shoe to be at one count."""
    worth = bets * odds.ev
    variance = math.fsum(odds.frequency * worth**2) - math.fsum(odds.frequency * worth) ** 2
    return math.sqrt(max(variance, 0) / (2 * source["shoes"]))
