"""A strategy as a card to carry to the table."""

import math
import textwrap
from collections.abc import Callable, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import PatchCollection
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from bjsim.display.page import Grid
from bjsim.display.plots.palette import GREY, INK, PLAY_COLOURS
from bjsim.display.plots.style import ShownFigure, short, styled

# Lengths are in cells, but for these, which are in inches.
_CELL_WIDTH = 0.34
_ROW_HEIGHT = 0.2
_TALL_ROW_HEIGHT = 0.27
_MOST_ROWS_A_COLUMN = 4
_LEAST_WIDTH = 12
_LETTERS_A_CELL = 5.2
_SECTIONS = {"hard": "Hard", "soft": "Soft", "pair": "Pairs"}
Colouring = Callable[[str], Any]


class _Line(NamedTuple):
    label: str
    cells: list[str]  # a code, and then any index
    is_heading: bool = False


class _Block(NamedTuple):
    title: str
    lines: list[_Line]

    @property
    def margin(self) -> float:
        return max(1.9, 0.19 * max(len(line.label) for line in self.lines) + 0.3) + 0.4

    @property
    def width(self) -> float:
        return max(self.margin + len(self.lines[0].cells), 0.2 * len(self.title) + 0.8)


@styled
def strategy_card(
    panels: Sequence[Grid],
    legend: dict[str, str],
    title: str,
    note: str,
    footnotes: list[str],
    colour: Colouring = lambda cell: PLAY_COLOURS[cell[0]],
) -> Figure:
    """Draw a chart as a card, on which neighbouring totals that play alike share a row."""
    blocks = [_block(panel) for panel in panels]
    blocks = _halves(blocks[0]) if len(blocks) == 1 else blocks
    across = math.ceil(math.sqrt(1.6 * len(blocks)))
    bands = [blocks[first : first + across] for first in range(0, len(blocks), across)]
    heights = [max(len(block.lines) for block in band) + (1.8 if band[0].title else 0.6) for band in bands]
    width = max(_LEAST_WIDTH, *(sum(block.width for block in band) for band in bands))
    notes = _wrapped([note], width)
    footnotes = _wrapped(footnotes, width)
    keys_across = max(int(width // 6), 2)
    last = sum(heights) + -(-len(legend) // keys_across) + 0.3
    top = -2.2 - 0.8 * len(notes)
    bottom = last + 0.75 * len(footnotes) + 0.3
    has_indices = any(" " in cell for panel in panels for _, *cells in panel.rows for cell in cells)
    row_height = _TALL_ROW_HEIGHT if has_indices else _ROW_HEIGHT
    figure = ShownFigure((_CELL_WIDTH * (width + 0.4), row_height * (bottom - top)))
    ax = figure.add_axes((0, 0, 1, 1), xlim=(-0.4, width), ylim=(bottom, top))
    ax.set_axis_off()
    ax.text(0, top + 1.1, short(title, int(3 * width)).split("\n")[0], fontsize=12, fontweight="bold", va="center")
    ax.text(0, top + 1.8, "\n".join(notes), fontsize=7.5, color=GREY, va="top")
    boxes = []
    for place, band in enumerate(bands):
        for number, block in enumerate(band):
            boxes += _draw(ax, block, sum(one.width for one in band[:number]) - 0.4, sum(heights[:place]), colour)
    for place, (code, meaning) in enumerate(legend.items()):
        left = place % keys_across * width / keys_across
        line_top = sum(heights) + place // keys_across
        boxes.append(_cell(ax, left, line_top, code, colour))
        ax.text(left + 1.15, line_top + 0.55, meaning, va="center", fontsize=7.5)
    ax.text(0, last, "\n".join(footnotes), fontsize=7.5, va="top", linespacing=1.4)
    ax.add_collection(PatchCollection(sorted(boxes, key=Rectangle.get_linewidth), match_original=True, zorder=0))
    return figure


def error_card(panels: Sequence[Grid], game: str) -> Figure:
    """Draw a chart in which each cell that has been asked has its share of wrong answers below its play."""

    def colour(cell: str) -> Any:
        share = float(cell.split()[-1].removesuffix("%")) / 100 if cell.endswith("%") else None
        return PLAY_COLOURS["H"] if share is None else colormaps["Oranges"](0.2 + 0.45 * share) if share else "#BFE3F7"

    legend = {"0%": "always right", "25%": "sometimes wrong", "100%": "always wrong", "H": "never asked"}
    return strategy_card(panels, legend, "Where you go wrong", game, ["By the last 20 answers to each."], colour)


def _wrapped(paragraphs: list[str], width: float) -> list[str]:
    return [line for paragraph in paragraphs for line in textwrap.wrap(paragraph, int(_LETTERS_A_CELL * width))]


def _draw(ax: Axes, block: _Block, left: float, top: float, colour: Colouring) -> list[Rectangle]:
    """Draw a block's texts, and return its boxes, which are all drawn together."""
    boxes = []
    if block.title:
        ax.text(left + block.width, top + 0.7, block.title, ha="right", va="center", fontsize=9, fontweight="bold")
        top += 1.2
    left += block.width - len(block.lines[0].cells)
    for y, (label, cells, is_heading) in enumerate(block.lines):
        style = {"va": "center", "fontsize": 8, "fontweight": "bold" if is_heading else "normal"}
        ax.text(left - 0.2, top + y + 0.55, label, style, ha="right")
        for x, cell in enumerate(cells):
            if is_heading:
                ax.text(left + x + 0.5, top + y + 0.6, cell, style, ha="center")
            elif cell:
                boxes.append(_cell(ax, left + x, top + y, cell, colour))
    return boxes


def _cell(ax: Axes, x: float, y: float, cell: str, colour: Colouring) -> Rectangle:
    """Write a cell's text, and return its box. An index takes the lower half, and two of them take all of it."""
    code, *marks = cell.split()
    for place, text in enumerate([code, *marks][-2:]):
        size, weight = (8, "normal") if not marks else (6.5, "normal") if text is code else (7, "bold")
        middle = y + (0.3 + 0.44 * place if marks else 0.55)
        ax.text(x + 0.5, middle, text, ha="center", va="center", fontsize=size, fontweight=weight)
    edge, thickness = (INK, 0.9) if marks else ("white", 0.8)
    return Rectangle((x, y), 1, 1, facecolor=colour(cell), edgecolor=edge, linewidth=thickness)


def _block(panel: Grid) -> _Block:
    (title, *columns) = panel.header
    lines = []
    for section, rows in groupby(panel.rows, lambda row: _section(row[0])):
        lines += [_Line(section, columns, True), *_merged(section, [_Line(label, cells) for label, *cells in rows])]
    return _Block("" if title == "hand" else title, lines)


def _section(label: str) -> str:
    if label.startswith("insurance"):
        return "Insurance"
    if "(" in label or "," in label:
        return "By cards"
    return _SECTIONS.get(label.split()[0]) or " ".join(label.split()[:-2]).capitalize()


def _merged(section: str, lines: list[_Line]) -> list[_Line]:
    if section == "By cards":
        return lines
    if section == "Insurance":
        return [line._replace(label=line.label.removeprefix("insurance").strip() or "any") for line in lines]
    if section == "Pairs":
        return [line._replace(label=f"{line.label[-1]},{line.label[-1]}") for line in lines]
    merged = []
    # Totals are neighbours where each less its place in the list is the same.
    for (kind, _, cells), alike in groupby(
        enumerate(lines), lambda one: (one[1].label.split()[-2], int(one[1].label[-2:]) - one[0], one[1].cells)
    ):
        first, *later = (line.label.split()[-1] for _, line in alike)
        totals = "–".join([first, *later[-1:]])
        merged.append(_Line(totals if section in _SECTIONS.values() else f"{kind} {totals}", cells))
    return merged


def _halves(block: _Block) -> list[_Block]:
    """Return a block whole or, if it is long, parted at the heading nearest its middle."""
    lines = block.lines
    if len(lines) <= _MOST_ROWS_A_COLUMN * len(lines[0].cells):
        return [block]
    middle = min((at for at, line in enumerate(lines) if line.is_heading), key=lambda at: abs(2 * at - len(lines)))
    return [block._replace(lines=part) for part in (lines[:middle], lines[middle:])]
