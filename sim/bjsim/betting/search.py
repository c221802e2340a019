"""Finds the best rising ramp in whole chips.

Without the chips, the best bet at a count is in proportion to its EV over its mean square, between the limits.
That family of ramps is scanned, and then a beam search tries the whole chips around the best of them.
"""

from typing import NamedTuple

import numpy as np

from bjsim.engine.kernel.memory import Array

_SCALES = 240
_LEASTS_AT_ONCE = 24
_LEASTS_SEARCHED = 6
_WINDOW = 4
_BEAM = 3000


class CountTerms(NamedTuple):
    """What each count adds to a ramp's sums, by [row, choice of spots].

    A bet multiplies `win`, and its square `risk`.
    """

    spots: Array  # [choice]
    rounds: Array
    hours: Array
    win: Array
    risk: Array
    idle_rounds: float  # of the counts that are not played
    idle_hours: float


class Limits(NamedTuple):
    """What a ramp must keep within, in chips."""

    lowest: int
    highest: int
    spread: float
    allowed: float | None  # the most variance for each chip of EV; without a bankroll, None


class RampChoice(NamedTuple):
    """A ramp: for each row, the chips on a spot and the choice of spots."""

    merit: tuple[int, float]
    bets: Array
    choices: Array
    scale: float  # of the family's ramp that it came from


def best_bets(terms: CountTerms, limits: Limits) -> RampChoice:
    """Return the ramp that wins most an hour within the risk, or else risks least.

    With no bankroll, it has the best SCORE.
    """
    search = _Search(terms, limits)
    found: dict[int, RampChoice] = {}
    low = limits.lowest
    high = limits.lowest if limits.allowed is None else search.highest_least()
    while True:  # narrow in on the least bet
        leasts = np.unique(np.linspace(low, high, _LEASTS_AT_ONCE).round().astype(int)).tolist()
        found |= {least: search.scan(least) for least in leasts if least not in found}
        if len(leasts) == high - low + 1:
            break
        place = leasts.index(max(leasts, key=lambda least: found[least].merit))
        low = leasts[max(place - 1, 0)]
        high = leasts[min(place + 1, len(leasts) - 1)]
    if all(one.merit[0] == 0 for one in found.values()):  # nothing wins, so more money only loses more
        found = {limits.lowest: found[limits.lowest]}
    promising = sorted(found, key=lambda least: found[least].merit, reverse=True)[:_LEASTS_SEARCHED]
    return max((search.around(least, found[least]) for least in promising), key=lambda choice: choice.merit)


class _Search:
    def __init__(self, terms: CountTerms, limits: Limits) -> None:
        self._terms = terms
        self._limits = limits
        self._rows = np.arange(len(terms.win))
        # A rare count's noise must not set a bet, so the counts are pooled until their edges never fall.
        self._edges = _rising(terms.win[:, 0], terms.risk[:, 0])[:, None] * _per_first_choice(terms)

    def highest_least(self) -> int:
        """Return the largest least bet of any ramp that fits the bankroll."""
        most = (self._limits.allowed or 0) * max(self._edges.max(), 0)
        return max(min(int(most) + 1, self._limits.highest), self._limits.lowest)

    def scan(self, least: int) -> RampChoice:
        """Return the best of the family, for one least bet."""
        best = self._best_of(least, least * np.geomspace(1, 1e6, _SCALES), 0)
        win_an_hour = max(best.merit[1], 0) if best.merit[0] == 2 else 0
        finer = self._best_of(least, best.scale * np.geomspace(0.9, 1.1, _SCALES), win_an_hour)
        return max(best, finer, key=lambda choice: choice.merit)

    def around(self, least: int, start: RampChoice) -> RampChoice:
        """Search the whole chips near a ramp.

        Row by row, keep the partial ramps that win most at its own price of risk.
        """
        terms = self._terms
        most = self._most(least)
        sums = np.array([[terms.idle_rounds, terms.idle_hours, 0, 0]])
        paths = np.zeros((1, 0, 2), int)
        win_an_hour = start.merit[1] if start.merit[0] == 2 else 0
        for row, bet in enumerate(start.bets.tolist()):
            options = [(least, 0)]  # all that a count without an edge can be
            for choice in range(len(terms.spots) if self._edges[row, 0] > 0 else 0):
                ideal = int(np.clip(start.scale * self._edges[row, choice], least, most))
                near = bet if choice == start.choices[row] else ideal
                options += [(one, choice) for one in range(max(near - _WINDOW, least), min(near + _WINDOW, most) + 1)]
            bets, choices = np.array(sorted(set(options))).T
            before = paths[:, -1, 0] * terms.spots[paths[:, -1, 1]] if row else np.zeros(1)
            fewest = paths[:, -1, 1] if row else np.zeros(1)  # neither the money nor the spots fall as the count rises
            path, option = np.nonzero((before[:, None] <= bets * terms.spots[choices]) & (fewest[:, None] <= choices))
            if not len(path):
                return start
            sums = sums[path] + self._sums(np.full(len(bets), row), bets, choices)[option]
            _, hours, win, risk = sums.T
            kept = np.argsort(risk / (2 * start.scale) + win_an_hour * hours - win, kind="stable")[:_BEAM]
            step = np.stack([bets, choices], 1)[option[kept], None]
            sums = sums[kept]
            paths = np.concatenate([paths[path[kept]], step], 1)
        place, merit = self._best(sums)
        return max(
            start, RampChoice(merit, paths[place, :, 0], paths[place, :, 1], start.scale), key=lambda one: one.merit
        )

    def _most(self, least: int) -> int:
        return min(int(least * self._limits.spread + 1e-9), self._limits.highest)

    def _best_of(self, least: int, scales: Array, win_an_hour: float) -> RampChoice:
        terms = self._terms
        scale = scales[:, None, None]
        bets = (scale * self._edges).round().clip(least, self._most(least))  # [scale, row, choice]
        gains = terms.risk * (self._edges * bets - bets**2 / (2 * scale)) - win_an_hour * terms.hours
        choices = np.maximum.accumulate(np.where(self._edges[:, 0] > 0, gains.argmax(2), 0), axis=1)
        chosen = np.take_along_axis(bets, choices[..., None], 2)[..., 0].astype(int)
        sums = self._sums(self._rows, chosen, choices).sum(1) + np.array([terms.idle_rounds, terms.idle_hours, 0, 0])
        place, merit = self._best(sums)
        return RampChoice(merit, chosen[place], choices[place], float(scales[place]))

    def _sums(self, rows: Array, bets: Array, choices: Array) -> Array:
        """Return the rounds, hours, win and risk of some bets, along a last axis."""
        terms = self._terms
        place = (rows, choices)
        return np.stack(
            [terms.rounds[place], terms.hours[place], terms.win[place] * bets, terms.risk[place] * bets**2], -1
        )

    def _best(self, sums: Array) -> tuple[int, tuple[int, float]]:
        """Return the best ramp's place and merit.

        One within the risk beats any that only wins, and that any that loses.
        """
        rounds, hours, win, risk = sums.T
        ev = win / rounds
        variance = np.maximum(risk / rounds - ev**2, 1e-300)
        rank = 0
        figure = ev / np.sqrt(variance)
        if self._limits.allowed is not None and (fits := variance <= self._limits.allowed * ev).any():
            rank = 2
            figure = np.where(fits, win / hours, -np.inf)
        elif self._limits.allowed is not None and ev.max() > 0:
            rank = 1
            figure = ev / variance
        return int(figure.argmax()), (rank, float(figure.max()))


def _per_first_choice(terms: CountTerms) -> Array:
    """Return how the best bet on a spot shrinks with more spots, since they win and lose together."""
    weighed = terms.spots * terms.rounds.sum(0) / np.maximum(terms.risk.sum(0), 1e-300)
    shares: Array = weighed[None] / weighed[0]
    return shares


def _rising(tops: Array, bottoms: Array) -> Array:
    """Return some ratios, with neighbours pooled until they never fall."""
    pools: list[tuple[float, float, int]] = []
    for top, bottom in zip(tops.tolist(), bottoms.tolist(), strict=True):
        size = 1
        while pools and pools[-1][0] * bottom >= top * pools[-1][1]:
            earlier = pools.pop()
            top += earlier[0]
            bottom += earlier[1]
            size += earlier[2]
        pools.append((top, bottom, size))
    return np.array([top / bottom if bottom else 0.0 for top, bottom, size in pools for _ in range(size)])
