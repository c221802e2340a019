"""`Strategy`: a chart as the API hands it out."""

from __future__ import annotations

import html
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bjsim.display.plots.palette import PLAY_COLOURS
from bjsim.errors import gathering_warnings, unknown
from bjsim.inputs.files import PathLike
from bjsim.player import chart as charts
from bjsim.player.chart import Chart, lines_of
from bjsim.player.functions import Function
from bjsim.rulebook.games import USUAL_GAME
from bjsim.rulebook.rules import GameLike, Rules, game_of, with_overrides

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

    from bjsim.inputs.numbers import Number
    from bjsim.player.indices import IndicesLike
    from bjsim.player.ramps import RampLike


class Strategy(Chart):
    """A chart. Make one with `from_file`, `from_frame`, `from_function` or `bjsim.solve`.

    Two are equal if their cells are, whatever their names.
    """

    @classmethod
    def from_file(cls, path: PathLike) -> Strategy:
        """Read CSV, TSV, spaced text or `.xlsx`, in any of the usual layouts."""
        return as_strategy(charts.from_file(path))

    @classmethod
    def from_frame(cls, frame: pd.DataFrame, name: str = "table") -> Strategy:
        """Read a DataFrame with upcards as columns, and hands in its index or first column."""
        return as_strategy(charts.from_frame(frame, name))

    @classmethod
    def from_function(cls, function: Function, name: str | None = None, *, game: GameLike = USUAL_GAME) -> Strategy:
        """Tabulate `function(hand, upcard)`, which returns a move such as `"hit"`.

        An ace is 11 here, though it is 1 to a side bet's function.
        `hand` has `total`, `soft`, `pair` (the paired card, or 0), `cards` (how many) and, with two cards,
        their `values`. A third parameter without a default gets the count.
        """
        return as_strategy(charts.from_function(function, game_of(Rules(game=game)).columns, [], name))

    def to_frame(self) -> pd.DataFrame:
        """Return the cells, indexed by hand."""
        import pandas as pd

        header, *lines = lines_of(self)
        return pd.DataFrame(lines, columns=header).set_index("hand")

    def plot(
        self,
        *,
        indices: IndicesLike | None = None,
        ramp: RampLike | None = None,
        unit: Number | None = None,
        **counting: Any,
    ) -> Figure:
        """Draw a card to carry to the table, with any indices in their cells and any ramp below.

        `count`, `start`, `true_count` and the like say what those go by; and `rules` which game it is for.
        """
        from bjsim.answers.card import draw_card, notes_for
        from bjsim.player.card import ON_A_CARD

        for name in counting.keys() - {*ON_A_CARD, "rules"}:
            raise unknown("option", name, [*ON_A_CARD, "unit", "rules"])
        given = counting.pop("rules", None)
        rules = self._rules if given is None else with_overrides(given)
        with gathering_warnings():
            return draw_card(self, rules, notes_for(rules or Rules(), indices, ramp, unit, **counting))

    def save(
        self,
        path: PathLike,
        *,
        indices: IndicesLike | None = None,
        ramp: RampLike | None = None,
        unit: Number | None = None,
        **counting: Any,
    ) -> Path:
        """Write a new file: a card as `plot` draws it, if the name ends in `.png`, `.svg` or `.pdf`; else CSV."""
        from bjsim.answers.card import save_chart

        has_counts = indices is not None or ramp is not None or bool(counting)
        return save_chart(self, path, lambda: self.plot(indices=indices, ramp=ramp, unit=unit, **counting), has_counts)

    def __repr__(self) -> str:
        return f"<Strategy {self.name!r}, {len(self._rows)} rows>"

    def _repr_html_(self) -> str:
        header, *lines = lines_of(self)
        style = "text-align:center;color:#111;padding:1px 8px;background:"
        body = "".join(
            f"<tr><th style='padding:1px 8px'>{label}</th>"
            + "".join(f"<td style='{style}{PLAY_COLOURS[code[0]]}'>{code}</td>" for code in codes)
            + "</tr>"
            for label, *codes in lines
        )
        heads = "".join(f"<th style='text-align:center'>{cell}</th>" for cell in header)
        return f"<table><caption>{html.escape(self.name)}</caption><tr>{heads}</tr>{body}</table>"


def as_strategy(chart: Chart) -> Strategy:
    """Return the same chart, with the methods that users call."""
    return Strategy(chart._rows, chart._columns, chart.name, chart.assumptions, chart._rules, chart._by_count)
