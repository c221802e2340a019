"""`SideBetOdds`: the exact figures of a side bet."""

from __future__ import annotations

import copy
from typing import TYPE_CHECKING, Any

from bjsim.answers.phrases import pay_words
from bjsim.answers.saved import frame, rules_from
from bjsim.display.page import Grid, Page, Presented, percent
from bjsim.rulebook.rules import describe

if TYPE_CHECKING:
    import pandas as pd


class SideBetOdds(Presented):
    """Figures are fractions of the side bet. `count` is tags for `--count`, ace first; None with an infinite deck."""

    def __init__(self, figures: dict[str, Any]) -> None:
        self._figures = figures
        self.name: str = figures["name"]
        self.ev: float = figures["ev"]
        self.house_edge: float = figures["house_edge"]
        self.sd: float = figures["sd"]
        self.hit_rate: float = figures["hit_rate"]
        self.count: str | None = figures["count"]
        self.correlation: float | None = figures["correlation"]

    @property
    def lines(self) -> pd.DataFrame:
        """Each line's pay and its chance."""
        return frame(self._figures["lines"], "line")

    @property
    def removal(self) -> pd.Series[float]:
        """The change in `ev` when one card of a value leaves the shoe."""
        import pandas as pd

        return pd.Series(self._figures["removal"] or {}, name="effect", dtype=float).rename_axis("removed")

    def to_dict(self) -> dict[str, Any]:
        """What `--format json` prints."""
        return copy.deepcopy(self._figures)

    def _page(self) -> Page:
        figures = self._figures
        facts = [
            ("House edge", percent(self.house_edge, 4)),
            ("Deviation", f"{self.sd:.3f} bets"),
            ("Hit rate", percent(self.hit_rate, 3)),
        ]
        lines = [
            [
                line["line"],
                pay_words(line["pays"]),
                percent(share, 5),
                f"{1 / share:,.1f}" if share > 1e-15 else "never",
                percent(share * line["pays"], 3),
            ]
            for line in figures["lines"]
            for share in [line["probability"]]
        ]
        grids, notes = [Grid(["Line", "Pays", "Chance", "One in", "Returns"], lines)], []
        if figures["removal"]:
            effects = [[card, percent(effect, 4, signed=True)] for card, effect in figures["removal"].items()]
            grids.append(Grid(["Removed", "Change in EV"], effects))
        if self.count:
            facts.append(("A count for it", f"--count={self.count}  (correlation {self.correlation:.2f})"))
            notes.append(
                "The count goes by values, not suits. `bjsim run` with it and --side-bet shows whether it pays."
            )
        return Page(self.name, f"{describe(rules_from(figures), shuffle=False)}; exact", facts, grids, notes)
