"""`Betting`: a ramp and what it earns."""

from __future__ import annotations

import copy
import math
from typing import TYPE_CHECKING, Any

from bjsim.answers.phrases import (
    PARTIAL,
    bet_words,
    count_grid,
    count_name,
    describe_play,
    money_facts,
    quality_fact,
    ramp_in_words,
)
from bjsim.answers.saved import frame, rules_from
from bjsim.display.money import dollars, whole_dollars
from bjsim.display.page import Page, Presented, chance, percent
from bjsim.rulebook.rules import describe

if TYPE_CHECKING:
    import pandas as pd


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
        self.bankroll: float | None = figures["bankroll"]  # as given, or as the risk needs
        self.ruin: float | None = figures["ruin"]  # over a lifetime, if there is a bankroll

    @property
    def by_count(self) -> pd.DataFrame:
        """The result's table, with this ramp's bets and spots."""
        return frame(self._figures["by_count"], "true_count")

    def to_dict(self) -> dict[str, Any]:
        """What `--format json` prints."""
        return copy.deepcopy(self._figures)

    def _page(self) -> Page:
        figures = self._figures
        bets = [row["bet"] for row in figures["by_count"] if row["bet"]] or [1]
        steps = ramp_in_words(figures["by_count"], self.unit, whole_dollars)
        error = figures["ev_se"] and f" ± {dollars(figures['ev_se'] * self.unit * figures['rounds_per_hour'])}"
        edge = percent(self.ev / figures["mean_bet"] if figures["mean_bet"] else None, signed=True)
        facts = [
            (
                "Win per hour",
                f"{dollars(self.win_per_hour, signed=True)}{error or ''}, an edge of {edge} on the money bet",
            ),
            ("Bets", "; ".join(f"{bet} at {counts}" for counts, bet in steps)),
            (
                "Spread",
                f"1 to {max(bets) / min(bets):.3g}, with a mean bet of {dollars(figures['mean_bet'] * self.unit)}",
            ),
            ("Rounds played", percent(figures["played_rate"], 1)),
            *money_facts(figures),
            quality_fact(figures),
            *self._risk_facts(),
            ("As options", f"--ramp={self.ramp} --unit {self.unit:g}"),
        ]

        def bet(row: dict[str, Any]) -> str:
            return bet_words(row, f"{whole_dollars(row['bet'] * self.unit)} ({row['bet'] / min(bets):.3g}×)")

        subtitle = f"{describe_play(figures, ramp=False)}, from {figures['rounds']:,} rounds, seed {figures['seed']}"
        notes = [note for note in (figures["note"], PARTIAL if figures["partial"] else "") if note]
        return Page(
            describe(rules_from(figures)),
            subtitle,
            facts,
            [count_grid(figures["by_count"], count_name(figures), bet)],
            notes,
        )

    def _risk_facts(self) -> list[tuple[str, str]]:
        figures = self._figures
        if self.bankroll is None or self.ruin is None:
            return []
        kelly = f", bet at {figures['kelly']:.2f} of Kelly" if figures["kelly"] else ""
        return [
            ("Bankroll", f"{whole_dollars(math.ceil(self.bankroll))}{kelly}"),
            ("Lifetime ruin", chance(self.ruin, figures["ruin_se"])),
            ("Certainty equivalent", f"{dollars(figures['certainty_equivalent'], signed=True)} an hour"),
        ]
