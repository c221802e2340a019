"""`Strategy`: a table of plays by hand and upcard."""

from __future__ import annotations

import csv
import html
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bjsim.errors import InputError
from bjsim.inputs.files import PathLike, write_new_file
from bjsim.inputs.grid import Row, csv_text, numbered, read_grid
from bjsim.plots.palette import PLAY_COLOURS
from bjsim.rulebook.cards import UPCARDS, Hand, name_of
from bjsim.rulebook.games import game_named
from bjsim.strategy.codes import MEANINGS
from bjsim.strategy.completing import Rows, complete, total_labels
from bjsim.strategy.labels import HARD, Label, exact_label, total_label
from bjsim.strategy.reading import read_lines
from bjsim.strategy.tabulating import Function, tabulate

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

PICTURES = (".png", ".svg", ".pdf")


class Strategy:
    """A chart. Make one with `from_file`, `from_frame`, `from_function` or `bjsim.solve`.

    Two are equal if their cells are, whatever their names.
    """

    def __init__(
        self, rows: Rows, upcards: tuple[int, ...], name: str, assumptions: Iterable[str] = (), note: str = ""
    ) -> None:
        self.name = name
        self.assumptions = tuple(assumptions)  # what the source left unsaid
        self._rows, self._upcards, self._note = rows, upcards, note

    @classmethod
    def from_file(cls, path: PathLike) -> Strategy:
        """Read CSV, TSV, spaced text or `.xlsx`, in any of the usual layouts."""
        return _from_grid(read_grid(path), str(path), Path(path).stem)

    @classmethod
    def from_frame(cls, frame: pd.DataFrame, name: str = "table") -> Strategy:
        """Read a DataFrame with upcards as columns, and hands in its index or first column."""
        numbered_index = frame.index.name is None and frame.index.dtype.kind == "i"
        labelled = numbered_index and len(frame.columns) not in (10, 13, 21)
        flat = frame if labelled else frame.rename_axis([None] * frame.index.nlevels).reset_index()
        return from_lines([flat.columns, *flat.itertuples(index=False)], name)

    @classmethod
    def from_function(cls, function: Function, name: str | None = None, *, game: str = "casino") -> Strategy:
        """Tabulate `function(hand, upcard)`, which returns a move such as `"hit"`. An ace is 11.

        `hand` has `total`, `soft`, `pair` (the paired card, or 0) and `cards` (how many).
        """
        name = name or str(getattr(function, "__name__", "function")).strip("<>")
        upcards = game_named(game).upcards
        return cls(tabulate(function, upcards, name), upcards, name)

    def to_frame(self) -> pd.DataFrame:
        """The cells, indexed by hand."""
        import pandas as pd

        header, *lines = lines_of(self)
        return pd.DataFrame(lines, columns=header).set_index("hand")

    def plot(self) -> Figure:
        """Draw a card to carry to the table."""
        from bjsim.plots.card import strategy_card

        return strategy_card(lines_of(self), legend_of(self), self.name, self._note)

    def save(self, path: PathLike) -> Path:
        """Write a new file: a card if it ends in `.png`, `.svg` or `.pdf`, else CSV."""
        suffix = check_chart_suffix(path)
        if suffix in PICTURES:
            from bjsim.plots.style import picture

            return write_new_file(path, picture(self.plot(), suffix))
        return write_new_file(path, csv_text(lines_of(self)).encode())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Strategy) and (self._rows, self._upcards) == (other._rows, other._upcards)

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
    lines, upcards = read_lines(grid, source)
    rows, assumptions = complete(lines, upcards, source)
    return Strategy(rows, upcards, name, assumptions)


def from_lines(lines: Iterable[Iterable[Any]], name: str) -> Strategy:
    """The inverse of `lines_of`."""
    grid = numbered(name, lines)
    if not grid:
        raise InputError(f"The strategy {name} is empty. Give it a row for each hand.")
    return _from_grid(grid, name, name)


def from_csv(lines: list[str], name: str) -> Strategy:
    """A chart as a result stores it."""
    return from_lines(csv.reader(lines), name)


def lines_of(chart: Strategy) -> list[list[str]]:
    """The canonical layout, header first."""
    heading = name_of if chart._upcards == UPCARDS else str
    header = ["hand", *(heading(upcard) for upcard in chart._upcards)]
    return [header, *([str(label), *codes] for label, codes in chart._rows.items())]


def legend_of(chart: Strategy) -> dict[str, str]:
    """The codes that the chart uses, with their meanings."""
    used = {code for codes in chart._rows.values() for code in codes}
    return {code: meaning for code, meaning in MEANINGS.items() if code in used}


def check_chart_suffix(path: PathLike) -> str:
    """The kind of file that a chart is to be saved as."""
    suffix = Path(path).suffix.lower()
    if suffix not in (*PICTURES, ".csv", ".txt", ""):
        raise InputError(f"A chart cannot be saved as {suffix}. End {path} in .csv, .png, .svg or .pdf.")
    return suffix


def rows_of(chart: Strategy) -> Rows:
    """The cells by row."""
    return chart._rows


def label_for(rows: Rows, hand: Hand, may_split: bool) -> Label:
    """The most particular row that covers a hand. A pair that may not be split is its total."""
    if hand.lowest and (may_split or not hand.pair) and (exact := exact_label(hand)) in rows:
        return exact
    kind, total = (plain := total_label(hand))[:2]
    if (counted := Label(kind, total, 0, hand.cards)) in rows:
        return counted
    longer = (Label(kind, total, 0, cards, True) for cards in range(hand.cards, 1, -1))
    return next((label for label in longer if label in rows), plain)


def code_for(chart: Strategy, hand: Hand, upcard: int, may_split: bool) -> str:
    """The cell that covers a hand."""
    return chart._rows[label_for(chart._rows, hand, may_split)][chart._upcards.index(upcard)]


def cards_counted(chart: Strategy) -> int:
    """From how many cards on the chart treats all hands of a total alike."""
    return max(label.cards + (not label.or_more) for label in chart._rows)


def fitted(chart: Strategy, game: str) -> Strategy:
    """The chart with the game's columns. One that ignores the dealer fits any game."""
    upcards = game_named(game).upcards
    if chart._upcards == upcards:
        return chart
    if upcards == UPCARDS or any(len(set(codes)) > 1 for codes in chart._rows.values()):
        raise InputError(
            f"The columns of {chart.name} are not those of the game {game}. "
            f"`bjsim solve --game {game} --out FILE` writes a chart to start from."
        )
    codes = {label: chart._rows[Label(HARD, min(max(label.value, 4), 21))][0] for label in total_labels(upcards)}
    return Strategy({label: (code,) * len(upcards) for label, code in codes.items()}, upcards, chart.name)
