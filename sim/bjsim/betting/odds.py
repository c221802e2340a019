"""What each count of a counted run is worth, at its own cut or a shallower one. Bets never change the cards."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import numpy as np

from bjsim.answers.saved import Records
from bjsim.confidence import FEWEST_SHOES, quality
from bjsim.engine.kernel.memory import Array

_SUMS = ("rounds", "net", "squares", "score", "score_squares")


class Odds(NamedTuple):
    """A row for each stance that came up, by rising count. Money is for a flat bet on each of its spots."""

    counts: Array
    seated: Array
    bets: Array  # as they were dealt
    spots: Array
    rounds: Array
    ev: Array
    sd: Array
    error: Array
    shoes: int

    @classmethod
    def of(cls, document: dict[str, Any], cut: int | None = None) -> Odds:
        """From a result, with only the rounds that start before `cut`."""
        if "by_depth" not in document["tables"]:  # format 1 has its own cut alone, and nobody who watches
            keys = ("true_count", "bet", "rounds", "ev", "sd", "ev_se")
            counts, bets, rounds, ev, sd, error = np.array(
                [[row[key] or 0 for key in keys] for row in document["by_count"]]
            ).T
            seated, spots = np.ones(len(counts), bool), np.full(len(counts), document["spots"])
            return cls(counts.astype(int), seated, bets, spots, rounds, ev, sd, error, document["shoes"])
        return _odds_from(document, _sums_by_cut(document)[:, (cut or document["penetration"]) - 1])

    @property
    def frequency(self) -> Array:
        shares: Array = self.rounds / self.rounds.sum()
        return shares

    @property
    def square(self) -> Array:
        """The mean square of a round's result."""
        squares: Array = self.sd**2 * (1 - 1 / self.rounds) + self.ev**2
        return squares

    def error_of(self, staked: Array) -> float | None:
        """Of the EV, when each row's round is played so many times over.

        It has two sources: each count's EV, and how often the counts came. The second is shared within a shoe,
        and is approximated as if each half of a shoe were at one count.
        """
        frequency, worth = self.frequency, staked * self.ev
        if min(self.shoes, self.rounds[staked > 0].sum() / 10) < FEWEST_SHOES:
            return None
        drift = max(math.fsum(frequency * worth**2) - math.fsum(frequency * worth) ** 2, 0) / (2 * self.shoes)
        return math.sqrt(math.fsum((frequency * staked * self.error) ** 2) + drift)


def by_penetration(document: dict[str, Any]) -> Records:
    """The run's own bets at every cut up to its own. A round that starts before a shallower cut is the same round."""
    records = []
    sums = _sums_by_cut(document)
    for cut in range(1, sums.shape[1] + 1):
        odds = _odds_from(document, sums[:, cut - 1])
        ev = math.fsum(odds.frequency * odds.bets * odds.ev)
        sd = math.sqrt(max(math.fsum(odds.frequency * odds.bets**2 * odds.square) - ev**2, 0))
        figures: dict[str, Any] = {
            "rounds": int(odds.rounds.sum()),
            "ev": ev,
            "ev_se": odds.error_of(odds.bets),
            "sd": sd,
        }
        if cut == document["penetration"]:
            figures = {key: document[key] for key in figures}
        records.append({"penetration": cut, **figures, "score": quality(figures["ev"], figures["sd"])["score"]})
    return records


def _sums_by_cut(document: dict[str, Any]) -> Array:
    """[sum, cut - 1, stance]."""
    table = document["tables"]["by_depth"]
    sums = np.zeros((len(_SUMS), document["penetration"], len(document["tables"]["stances"])))
    sums[:, table["depth"], table["stance"]] = [table[name] for name in _SUMS]
    return sums.cumsum(1)


def _odds_from(document: dict[str, Any], sums: Array) -> Odds:
    stances = document["tables"]["stances"]
    rows = sorted(np.flatnonzero(sums[0]).tolist(), key=lambda row: stances[row]["true_count"])
    rounds, net, squares, score, score_squares = sums[:, rows]
    freedom = np.maximum(rounds - 1, 1)
    counts, seated, bets, spots = (
        np.array([stances[row][key] for row in rows]) for key in ("true_count", "seated", "bet", "spots")
    )
    sd = np.sqrt(np.maximum(squares - net * net / rounds, 0) / freedom)
    error = np.sqrt(np.maximum(score_squares - score * score / rounds, 0) / freedom / rounds)
    return Odds(counts, seated, bets, spots, rounds, score / rounds, sd, error, document["shoes"])
