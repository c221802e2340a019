"""`Scouting`: tables, ranked."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from bjsim.answers.commands import flags, play_values, size_flags
from bjsim.answers.phrases import PARTIAL, count_name, ramp_in_words
from bjsim.answers.saved import Records, Saved, frame, rules_from, rules_in_words
from bjsim.display.money import dollars, whole_dollars
from bjsim.display.page import Grid, Page, counted, percent
from bjsim.inputs.grid import scalars

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_MOST_DETAILED = 10


class Scouting(Saved):
    """Tables that fit the risk come first, by their win an hour."""

    _kind = "scout"
    _unprinted = ("inputs",)
    bankroll: float

    @property
    def summary(self) -> pd.DataFrame:
        """One row a table, best first. `ramp` is in units of `unit` money."""
        return frame([scalars(table) for table in self._tables()], "name")

    def plot_win(self, ax: Axes | None = None) -> Axes:
        """Each table's win an hour, with its 95% interval."""
        from bjsim.display.plots import scout

        return scout.wins(ax, self._tables(), self._terms())

    def _tables(self) -> Records:
        tables: Records = self._document["tables"]
        return tables

    def _terms(self) -> str:
        kelly, count = self._document["kelly"], self._document["count"]
        return f"{whole_dollars(self.bankroll)} at up to {kelly:.2f} of Kelly, counting {count}"

    def _command(self) -> list[str]:
        inputs = self._document["inputs"]
        play = play_values(
            inputs["play"], {"typed": {key: inputs["play"].get(key) for key in ("strategy", "count", "indices")}}
        )
        return [
            "scout",
            inputs["file"],
            *flags(inputs["sizing"] | play | {"others": None}),
            *size_flags(self._document, inputs["estimator"]),
        ]

    def _rules_in_words(self) -> dict[str, list[str]]:
        return {
            f"The rules at {table['name']}": rules_in_words(rules_from(table))
            for table in self._tables()[:_MOST_DETAILED]
        }

    def _csv_tables(self) -> dict[str, Records]:
        by_count = [{"name": table["name"]} | row for table in self._tables() for row in table["by_count"]]
        return {"summary.csv": [scalars(table) for table in self._tables()], "by_count.csv": by_count}

    def _figures(self) -> dict[str, Callable[[], Figure]]:
        from bjsim.display.plots.style import alone

        return {"tables.png": lambda: alone(self.plot_win, height=2.4 + 0.5 * min(len(self._tables()), 30))}

    def _page(self) -> Page:
        tables = self._tables()
        rows = [
            [
                table["name"],
                _win(table),
                whole_dollars(round(table["sd_per_hour"])),
                f"{table['rounds_per_hour']:.0f}",
                f"{table['hours_to_n0']:,.0f}" if table["n0"] else "-",
                f"{table['score']:.1f}" if table["score"] else "-",
                percent(table["ruin"], 1),
            ]
            for table in tables
        ]
        ranking = Grid(["Table", "Win/hour", "SD/hour", "Pace", "N0 hours", "SCORE", "Ruin"], rows)
        bets = [
            [
                table["name"],
                count_name(table),
                "; ".join(
                    f"{bet} at {counts}"
                    for counts, bet in ramp_in_words(table["by_count"], table["unit"], whole_dollars)
                ),
            ]
            for table in tables[:_MOST_DETAILED]
        ]
        notes = [
            f"{one['name']} and {one['too_close_to']} are too close to call." for one in tables if one["too_close_to"]
        ]
        notes += [f"{table['name']}: {table['note']}" for table in tables if table["note"]]
        if not tables[-1]["within_risk"]:
            notes.append("Tables that are over the risk come last, in the order of their certainty equivalents.")
        notes.append("A figure after ± is one standard error. Pace is rounds an hour; ruin is over a lifetime.")
        subtitle = (
            f"{self._terms()}; {counted(sum(table['rounds'] for table in tables), 'round')}, {self._provenance()}"
        )
        grids = [ranking, Grid(["Table", "Bet by", "Bets"], bets, 3)]
        return Page(
            f"{counted(len(tables), 'table')} compared",
            subtitle,
            [self._verdict()],
            grids,
            notes + [PARTIAL] * self.partial,
        )

    def _verdict(self) -> tuple[str, str]:
        best = self._tables()[0]
        if not best["within_risk"]:
            return "Sit at", "none of them: no table can be beaten within this bankroll and risk"
        rival = f"; {best['too_close_to']} is too close to call" if best["too_close_to"] else ""
        return "Sit at", f"{best['name']}, for {_win(best)} an hour{rival}"


def _win(table: dict[str, Any]) -> str:
    error = table["win_per_hour_se"]
    return dollars(table["win_per_hour"], signed=True) + (f" ± {error:,.2f}" if error else "")
