"""`Strategy`: a table of plays by hand and upcard."""

from __future__ import annotations

import csv
import html
import os
from collections.abc import Callable, Iterable
from copy import copy
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bjsim.display.plots.palette import PLAY_COLOURS
from bjsim.errors import InputError, gathering_warnings, unknown, warn, warnings_so_far
from bjsim.inputs.files import PathLike, check_new_file, expand, write_new_file
from bjsim.inputs.grid import Row, csv_text, numbered, read_grid
from bjsim.player.codes import INSURING, MEANINGS
from bjsim.player.functions import Function, tabulate
from bjsim.player.labels import Label, Rows, insurance_label, label_for
from bjsim.player.panels import panels_of
from bjsim.player.reading.chart_gaps import complete
from bjsim.player.reading.charts import read_lines
from bjsim.rulebook.cards import FACES
from bjsim.rulebook.columns import BY_HAND, BY_TOTAL, BY_UPCARD, Columns
from bjsim.rulebook.descriptions import common_name, special_rules
from bjsim.rulebook.events import Question
from bjsim.rulebook.games import USUAL_GAME
from bjsim.rulebook.rules import GameLike, Rules, describe, game_of, with_overrides

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

    from bjsim.inputs.numbers import Number
    from bjsim.player.card import CardNotes
    from bjsim.player.indices import IndicesLike
    from bjsim.player.ramps import RampLike

PICTURES = (".png", ".svg", ".pdf")
_WIDTHS = (len(FACES), *(len(one.names) for one in (BY_UPCARD, BY_HAND, BY_TOTAL)))  # of a chart, without its labels


class Strategy:
    """A chart. Make one with `from_file`, `from_frame`, `from_function` or `bjsim.solve`.

    Two are equal if their cells are, whatever their names.
    """

    def __init__(
        self,
        rows: Rows,
        columns: Columns,
        name: str,
        assumptions: Iterable[str] = (),
        rules: Rules | None = None,
        by_count: Iterable[tuple[int, Rows]] = (),
    ) -> None:
        self._read_indices: Callable[..., CardNotes] | None = None
        self.name = name
        self.assumptions = tuple(assumptions)  # what the source left unsaid
        self._rows, self._columns, self._rules = rows, columns, rules  # those that it is for, if known
        # For a function of the count: each chart, with the count from which it holds. `rows` is that at zero.
        self._by_count = tuple(by_count)

    @classmethod
    def from_file(cls, path: PathLike) -> Strategy:
        """Read CSV, TSV, spaced text or `.xlsx`, in any of the usual layouts."""
        if not isinstance(path, str | os.PathLike):
            raise InputError(f"A chart's file is named by its path, not by {path!r:.60}.")
        return _from_grid(read_grid(path), str(path), Path(path).stem)

    @classmethod
    def from_frame(cls, frame: pd.DataFrame, name: str = "table") -> Strategy:
        """Read a DataFrame with upcards as columns, and hands in its index or first column."""
        if not hasattr(frame, "columns"):
            raise InputError(f"A chart is read from a DataFrame, not from {type(frame).__name__}.")
        numbered_index = frame.index.name is None and frame.index.dtype.kind == "i"
        labelled = numbered_index and len(frame.columns) not in _WIDTHS
        flat = frame if labelled else frame.rename_axis([None] * frame.index.nlevels).reset_index()
        return from_lines([flat.columns, *flat.itertuples(index=False)], name)

    @classmethod
    def from_function(cls, function: Function, name: str | None = None, *, game: GameLike = USUAL_GAME) -> Strategy:
        """Tabulate `function(hand, upcard)`, which returns a move such as `"hit"`.

        An ace is 11 here, though it is 1 to a side bet's function.
        `hand` has `total`, `soft`, `pair` (the paired card, or 0), `cards` (how many) and, with two cards,
        their `values`. A third parameter without a default gets the count.
        """
        return from_function(function, game_of(Rules(game=game)).columns, [], name)

    def to_frame(self) -> pd.DataFrame:
        """The cells, indexed by hand."""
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
        from bjsim.player.card import ON_A_CARD, read_notes

        for name in counting.keys() - {*ON_A_CARD, "rules"}:
            raise unknown("option", name, [*ON_A_CARD, "unit", "rules"])
        given = counting.pop("rules", None)
        rules = self._rules if given is None else with_overrides(given)
        return draw_card(
            self, rules, (self._read_indices or read_notes)(rules or Rules(), indices, ramp, unit, **counting)
        )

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
        has_counts = indices is not None or ramp is not None or bool(counting)
        return save_chart(self, path, lambda: self.plot(indices=indices, ramp=ramp, unit=unit, **counting), has_counts)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Strategy):
            return False
        return (self._rows, self._columns, self._by_count) == (other._rows, other._columns, other._by_count)

    def __hash__(self) -> int:
        return hash(frozenset(self._rows.items()))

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


def _from_grid(grid: list[Row], source: str, name: str) -> Strategy:
    lines, columns = read_lines(grid, source)
    rows, assumptions = complete(lines, columns, source)
    return Strategy(rows, columns, name, assumptions)


def from_lines(lines: Iterable[Iterable[Any]], name: str) -> Strategy:
    """The inverse of `lines_of`."""
    grid = numbered(name, lines)
    if not grid:
        raise InputError(f"The strategy {name} is empty. Give it a row for each hand.")
    return _from_grid(grid, name, name)


def from_csv(lines: list[str], name: str) -> Strategy:
    """A chart as a result stores it."""
    return from_lines(csv.reader(lines), name)


def from_function(function: Function, columns: Columns, wagers: list[Label], name: str | None = None) -> Strategy:
    """A function's answers, with these rows for free and doubled hands."""
    name = name or str(getattr(function, "__name__", "function")).strip("<>")
    charts = tabulate(function, columns, wagers, name)
    at_zero = next(rows for count, rows in reversed(charts) if count <= 0)
    return Strategy(at_zero, columns, name, by_count=charts if len(charts) > 1 else ())


def rebuilt(chart: Strategy, change: Callable[[Rows], Rows], columns: Columns, *assumed: str) -> Strategy:
    """The chart with its rows changed, at every count."""
    by_count = [(count, change(rows)) for count, rows in chart._by_count]
    assumptions = dict.fromkeys((*chart.assumptions, *assumed))
    return Strategy(change(chart._rows), columns, chart.name, assumptions, chart._rules, by_count)


def with_solver(chart: Strategy, read_indices: Callable[..., CardNotes]) -> Strategy:
    """One that comes from the solver can have indices solved for its card too."""
    twin = copy(chart)
    twin._read_indices = read_indices
    return twin


def lines_of(chart: Strategy, count: int = 0) -> list[list[str]]:
    """The canonical layout, header first."""
    rows = rows_of(chart, count)
    return [["hand", *chart._columns.names], *([str(label), *codes] for label, codes in rows.items())]


def legend_of(chart: Strategy) -> dict[str, str]:
    """The codes that the chart uses, with their meanings."""
    used = {code for codes in chart._rows.values() for code in codes}
    legend = {code: meaning for code, meaning in (MEANINGS | INSURING).items() if code in used}
    if "Rs" in legend and any("doubled" in label.wager for label in chart._rows):
        legend["Rs"] = "surrender or rescue, else stand"
    return legend


def draw_card(
    chart: Strategy, rules: Rules | None, notes: CardNotes, warnings: Iterable[str] | None = None, place: str = ""
) -> Figure:
    """It names the game, if that is known; and the `place` where it is dealt."""
    from bjsim.display.plots.card import strategy_card

    lines, title, game, special = lines_of(chart), chart.name, "", []
    if rules:
        title = f"{common_name(game_of(rules))}: {chart.name} strategy"
        game = f"{place}: " * bool(place) + describe(rules, shuffle=bool(notes.counter))
        special = special_rules(game_of(rules))
    footnotes = [
        *notes.footnotes(lines),
        " ".join(special),
        *(f"Warning: {one}" for one in (warnings_so_far() if warnings is None else warnings)),
    ]
    panels = panels_of(chart._rows, chart._columns, rules, notes.marks(lines))
    return strategy_card(panels, legend_of(chart), title, game, footnotes)


def save_chart(chart: Strategy, path: PathLike, draw: Callable[[], Figure], has_counts: bool) -> Path:
    """As a card or as CSV, by the file's name."""
    check_chart_file(path)
    if (suffix := expand(path).suffix.lower()) in PICTURES:
        from bjsim.display.plots.style import picture

        with gathering_warnings():
            return write_new_file(path, picture(draw, suffix))
    if has_counts or chart._by_count:
        warn(f"{path} gets the chart alone: a CSV chart has no place for counts. For a card, end it in .pdf or .png.")
    return write_new_file(path, csv_text(lines_of(chart)).encode())


def check_chart_file(path: PathLike | None) -> None:
    """Refuse, before any work, a file that a chart cannot be saved as."""
    if path is not None:
        if (suffix := expand(path).suffix.lower()) not in (*PICTURES, ".csv", ".txt", ""):
            raise InputError(f"A chart cannot be saved as {suffix}. End {path} in .csv, .png, .svg or .pdf.")
        check_new_file(path)


def rows_of(chart: Strategy, count: int = 0) -> Rows:
    """The cells by row."""
    if not chart._by_count:
        return chart._rows
    return next((rows for start, rows in reversed(chart._by_count) if start <= count), chart._by_count[0][1])


def columns_of(chart: Strategy) -> Columns:
    """What it knows of the dealer's hand."""
    return chart._columns


def thresholds_of(chart: Strategy) -> list[int]:
    """The counts at which a function of the count changes its chart."""
    return [count for count, _ in chart._by_count[1:]]


def code_for(chart: Strategy, question: Question, count: int = 0) -> str:
    """The cell that covers a hand."""
    rows = rows_of(chart, count)
    label = label_for(rows, question.hand, question.may_split, question.wager)
    return rows[label][chart._columns.numbers.index(question.column)]


def insures(chart: Strategy, question: Question, count: int = 0) -> bool:
    """Whether it takes the insurance on offer."""
    rows = rows_of(chart, count)
    label = insurance_label(rows, question.hand, question.may_split)
    return label is not None and rows[label][chart._columns.numbers.index(question.column)] == "Y"


def cards_counted(chart: Strategy) -> int:
    """From how many cards on the chart treats all hands of a total alike."""
    every = (chart._rows, *(rows for _, rows in chart._by_count))
    return max(label.cards + (not label.or_more) for rows in every for label in rows)
