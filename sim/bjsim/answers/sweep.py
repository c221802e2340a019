"""`Sweep`: a grid of games."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from bjsim.answers.commands import flags, game_flags, play_values, side_bet_flags, size_flags
from bjsim.answers.phrases import PARTIAL
from bjsim.answers.saved import Records, Saved, frame, rules_from, rules_in_words
from bjsim.confidence import decimals
from bjsim.display.page import Grid, Page, counted, percent, with_error
from bjsim.inputs.grid import scalars

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


class Sweep(Saved):
    """One row for each game of the grid."""

    _kind = "sweep"

    @property
    def summary(self) -> pd.DataFrame:
        """A tidy table: a `vary_` column for each axis, then the figures of a run."""
        return frame([scalars(row) for row in self._document["rows"]])

    def plot_ev(self, ax: Axes | None = None) -> Axes:
        """Each game's EV with its 95% interval: the first axis across, a line for each of the others."""
        from bjsim.display.plots import sweep

        return sweep.grid(ax, self._rows(), self._document["axes"], self._page().title, self._ev_key())

    def _csv_tables(self) -> dict[str, Records]:
        return {"summary.csv": [scalars(row) for row in self._document["rows"]]}

    def _figures(self) -> dict[str, Callable[[], Figure]]:
        from bjsim.display.plots.style import alone

        return {"ev.png": lambda: alone(self.plot_ev)}

    def _ev_key(self) -> str:
        return "total_ev" if any("total_ev" in row for row in self._document["rows"]) else "ev"

    def _rows(self) -> Records:
        """Each with a total, whether or not it has side bets."""
        return [{"total_ev": row["ev"], "total_ev_se": row["ev_se"]} | row for row in self._document["rows"]]

    def _rules_in_words(self) -> dict[str, list[str]]:
        return {"The rules, before any is varied": rules_in_words(rules_from(self._document))}

    def _command(self) -> list[str]:
        document, words = self._document, ["sweep"]
        axes, first = document["axes"], document["rows"][0]
        for axis in axes:
            values = (
                value.replace(",", "+") for value in dict.fromkeys(row[f"vary_{axis}"] for row in document["rows"])
            )
            words += ["--vary", f"{'rules' if axis.startswith('rules') else axis.replace('_', '-')}={','.join(values)}"]
        # A cut that was not given follows each game's decks. Format 1 did not record whether it was.
        usual_cut = rules_from(document | {"penetration": None}).cut == document["penetration"]
        fixed = document.get("tables", {}).get("fixed", {} if usual_cut else {"penetration": document["penetration"]})
        values_of_play = {
            name: value for name, value in play_values(first, {"typed": fixed}).items() if name not in axes
        }
        words += game_flags(document | {"penetration": None}) + flags(values_of_play)
        return words + ([] if "side_bet" in axes else side_bet_flags(first)) + size_flags(document, first["estimator"])

    def _page(self) -> Page:
        rows, axes, key = self._rows(), self._document["axes"], self._ev_key()
        header = ["Rules" if axis.startswith("rules") else axis.replace("_", " ").capitalize() for axis in axes]
        columns: dict[str, Callable[[dict[str, Any]], str]] = {
            "EV ± error": lambda row: with_error(row["ev"], row["ev_se"]),
            "House edge": lambda row: percent(row["house_edge"], decimals(row["ev_se"])),
            "Deviation": lambda row: f"{row['sd'] or 0:.3f}",
        }
        if any("count" in row for row in rows):
            columns["SCORE"] = lambda row: f"{row['score']:.1f}" if row["score"] else "-"
        if key != "ev":
            columns["With side bets"] = lambda row: with_error(row[key], row[f"{key}_se"])
        lines = [[*(row[f"vary_{axis}"] for axis in axes), *(cell(row) for cell in columns.values())] for row in rows]
        best = max(rows, key=lambda row: row[key])
        highest = f"{with_error(best[key], best[f'{key}_se'])}, with " + ", ".join(
            f"{name.lower()} {best[f'vary_{axis}']}".removeprefix("rules ")
            for name, axis in zip(header, axes, strict=True)
        )
        dealt = f"{counted(len(rows), 'game')}, {counted(sum(row['rounds'] for row in rows), 'round')}"
        subtitle = f"{dealt}, {rows[0]['estimator']} estimator, {self._provenance()}"
        title = self._document["title"].replace(" and rules_2", "").replace(" and rules_3", "")  # as format 1 wrote it
        grid = Grid([*header, *columns], lines, len(axes))
        return Page(title, subtitle, [("Highest EV", highest)], [grid], [PARTIAL] * self.partial)
