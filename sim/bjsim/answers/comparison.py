"""`Comparison`: strategies on the same shoes."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from bjsim.answers.commands import flags, game_flags, play_values, side_bet_flags, size_flags
from bjsim.answers.phrases import PARTIAL, column_title
from bjsim.answers.saved import Records, Saved, frame, rules_from
from bjsim.display.page import Grid, Page, percent, with_error
from bjsim.errors import InputError
from bjsim.inputs.grid import scalars
from bjsim.rulebook.rules import Rules, describe, game_of

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_MOST_MAPS = 6


class Comparison(Saved):
    """Each strategy's figures, and its difference from the first."""

    _kind = "compare"
    rounds: int  # of the first strategy
    estimator: str

    @property
    def rules(self) -> Rules:
        return rules_from(self._document)

    @property
    def summary(self) -> pd.DataFrame:
        """One row a strategy, with `ev`, `difference`, their errors and a `verdict`."""
        return frame([scalars(row) for row in self._rows()], "name")

    @property
    def differences(self) -> pd.DataFrame:
        """The cells in which a chart plays otherwise than the first, under these rules."""
        return frame(self._document["tables"]["differences"])

    def plot_ev(self, ax: Axes | None = None) -> Axes:
        """Each EV with its 95% interval."""
        from bjsim.display.plots import compare

        return compare.intervals(
            ax, [row["name"] for row in self._rows()], self._rows(), self._caption(), self._ev_key()
        )

    def plot_bust_rate(self, ax: Axes | None = None) -> Axes:
        """Both bust rates of each strategy."""
        from bjsim.display.plots import compare

        return compare.bust_rates(ax, self._rows(), self._caption())

    def plot_differences(self, ax: Axes | None = None, *, strategy: int = 1) -> Axes:
        """The cells in which one strategy, counted from 0, differs from the first."""
        from bjsim.display.plots import compare

        if not isinstance(strategy, int) or not -len(self._rows()) <= strategy < len(self._rows()):
            raise InputError(f"The strategy is a number from 1 to {len(self._rows()) - 1}, not {strategy!r}.")
        first, name = self._rows()[0]["name"], self._rows()[strategy]["name"]
        cells = [cell for cell in self._document["tables"]["differences"] if cell["strategy"] == name]
        upcards = list(game_of(self.rules).columns.names)
        return compare.cells(ax, cells, upcards, column_title(self.rules), (first, name))

    def _rows(self) -> Records:
        rows: Records = self._document["strategies"]
        return rows

    def _caption(self) -> str:
        return f"{describe(self.rules)}\n{self.rounds:,} rounds on the same shoes{' (partial)' if self.partial else ''}"

    def _csv_tables(self) -> dict[str, Records]:
        rows = [scalars(row) | {"seed": self.seed, "partial": self.partial} for row in self._rows()]
        return {"summary.csv": rows, "by_upcard.csv": self._document["tables"]["by_upcard"]}

    def _figures(self) -> dict[str, Callable[[], Figure]]:
        from bjsim.display.plots import compare
        from bjsim.display.plots.style import alone, side_by_side

        rows = self._rows()
        maps = [lambda ax, n=n: self.plot_differences(ax, strategy=n) for n in range(1, min(len(rows), _MOST_MAPS + 1))]
        figures = {
            "ev.png": lambda: compare.ev_figure(rows, self._caption(), self._ev_key()),
            "bust_rate.png": lambda: alone(self.plot_bust_rate, height=2.6 + 0.6 * len(rows)),
        }
        return figures | {"differences.png": lambda: side_by_side(maps, describe(self.rules))} if maps else figures

    def _ev_key(self) -> str:
        """With side bets, the verdicts are on the totals."""
        return "total_ev" if all("total_ev" in row for row in self._rows()) else "ev"

    def _command(self) -> list[str]:
        ways = [play_values(row, inputs) for row, inputs in zip(self._rows(), self._document["inputs"], strict=True)]
        words = ["compare", *(way.pop("strategy") or "basic" for way in ways), *game_flags(self._document)]
        for name in ways[0]:
            values = [way[name] for way in ways]
            each = [value or "none" for value in values] if len(set(values)) > 1 else values[:1]
            words += [word for value in each for word in flags({name: value})]
        return words + side_bet_flags(self._rows()[0]) + size_flags(self._document, self.estimator)

    def _page(self) -> Page:
        rows, key = self._rows(), self._ev_key()
        main = [
            [
                row["name"],
                row["verdict"],
                with_error(row[key], row[f"{key}_se"]),
                with_error(row["difference"], row["difference_se"]) if place else "",
            ]
            for place, row in enumerate(rows)
        ]
        rates = [
            [row["name"], percent(row["player_bust_rate"]), percent(row["dealer_bust_rate"]), f"{row['sd'] or 0:.3f}"]
            for row in rows
        ]
        header = ["Strategy", "Player busts", "Dealer busts", "Deviation"]
        if any("count" in row for row in rows):
            header += ["Mean bet", "SCORE"]
            for line, row in zip(rates, rows, strict=True):
                line += [f"{row['mean_bet']:.2f}", f"{row['score']:.1f}" if row["score"] else "-"]
        notes = [
            f"{row['name']}: about {row['rounds_to_tell']:.1e} rounds would tell, if the difference is what it seems."
            for row in rows
            if row["rounds_to_tell"]
        ]
        if any(row["difference_se"] is None for row in rows[1:]):
            notes.append(
                "Where a difference has no error, too few shoes were played differently to judge it. Deal more."
            )
        if key != "ev":
            notes.append("The EVs have the side bets in.")
        subtitle = f"{self.rounds:,} rounds on the same shoes, {self.estimator} estimator, {self._provenance()}"
        grids = [Grid(["Strategy", "Verdict", "EV ± error", "Difference ± error"], main, 2), Grid(header, rates)]
        return Page(describe(self.rules), subtitle, [self._answer()], grids, notes + [PARTIAL] * self.partial)

    def _answer(self) -> tuple[str, str]:
        first, *others = self._rows()
        verdicts = [row["verdict"] for row in others]
        counts = [f"{verdicts.count(verdict)} {verdict}" for verdict in dict.fromkeys(verdicts)]
        words = f"{others[0]['name']} is {verdicts[0]}" if len(others) == 1 else ", ".join(counts) or "nothing"
        return f"Against {first['name']}", words
