"""A strategy as a card to carry to the table."""

import textwrap
from itertools import groupby
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.collections import PatchCollection
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from bjsim.display.plots.palette import GREY, INK, PLAY_COLOURS
from bjsim.display.plots.style import ShownFigure, short, styled

_CELL_WIDTH, _ROW_HEIGHT, _TALL_ROW_HEIGHT = 0.34, 0.2, 0.27  # inches
_MOST_ROWS = 40  # in one panel
_SECTIONS = {"hard": "Hard", "soft": "Soft", "pair": "Pairs"}

Marks = dict[tuple[str, str], str]  # by row and column


class _Line(NamedTuple):
    """A heading has no codes."""

    label: str
    codes: list[str]
    marks: list[str]


@styled
def strategy_card(
    lines: list[list[str]], legend: dict[str, str], name: str, note: str, marks: Marks, footnotes: list[str]
) -> Figure:
    """Neighbouring totals that play alike share a row. A long chart is set in two panels."""
    (_, *upcards), *rows = lines
    body: list[_Line] = []
    for section, members in groupby(rows, lambda row: _section(row[0])):
        body += [_Line(section, [], []), *_merged(section, list(members), upcards, marks)]
    panels = _panels(body) if len(upcards) <= 10 else [body]
    labels = [max(1.9, 0.19 * max(len(line.label) for line in panel) + 0.3) for panel in panels]
    width = sum(labels) + len(panels) * (len(upcards) + 0.4)
    notes, footnotes = (
        textwrap.wrap(note, int(5.2 * width)),
        [part for line in footnotes for part in textwrap.wrap(line, int(5.2 * width))],
    )
    across = max(int(width // 6), 2)
    below = max(map(len, panels)) + 0.6
    last = below + -(-len(legend) // across) + 0.3
    top, bottom = -2.2 - 0.8 * len(notes), last + 0.75 * len(footnotes) + 0.3
    figure = ShownFigure((_CELL_WIDTH * (width + 0.4), (_TALL_ROW_HEIGHT if marks else _ROW_HEIGHT) * (bottom - top)))
    ax = figure.add_axes((0, 0, 1, 1), xlim=(-0.4, width), ylim=(bottom, top))
    ax.set_axis_off()
    ax.text(0, top + 1.1, short(name, 34).split("\n")[0], fontsize=12, fontweight="bold", va="center")
    ax.text(0, top + 1.8, "\n".join(notes), fontsize=7.5, color=GREY, va="top")
    boxes, left = [], -0.4
    for panel, label_width in zip(panels, labels, strict=True):
        left += label_width + 0.4
        for y, line in enumerate(panel):
            ax.text(
                left - 0.2,
                y + 0.55,
                line.label,
                ha="right",
                va="center",
                fontsize=8,
                fontweight="normal" if line.codes else "bold",
            )
            for x, upcard in enumerate(upcards):
                if line.codes:
                    boxes.append(_cell(ax, left + x, y, line.codes[x], line.marks[x]))
                else:
                    ax.text(
                        left + x + 0.5,
                        y + 0.6,
                        upcard,
                        ha="center",
                        va="center",
                        fontsize=8 if len(upcard) < 3 else 7,
                        fontweight="bold",
                    )
        left += len(upcards)
    for place, (code, meaning) in enumerate(legend.items()):
        left, line_top = place % across * width / across, below + place // across
        boxes.append(_cell(ax, left, line_top, code, ""))
        ax.text(left + 1.15, line_top + 0.55, meaning, va="center", fontsize=7.5)
    ax.text(0, last, "\n".join(footnotes), fontsize=7.5, va="top", linespacing=1.4)
    ax.add_collection(PatchCollection(sorted(boxes, key=Rectangle.get_linewidth), match_original=True, zorder=0))
    return figure


def _cell(ax: Axes, x: float, y: float, code: str, mark: str) -> Rectangle:
    """An index takes the cell's lower half; two of them take all of it."""
    texts = [code, *mark.split()][-2:]
    for place, text in enumerate(texts):
        size, weight = (8, "normal") if not mark else (6.5, "normal") if text is code else (7, "bold")
        ax.text(
            x + 0.5,
            y + (0.3 + 0.44 * place if mark else 0.55),
            text,
            ha="center",
            va="center",
            fontsize=size,
            fontweight=weight,
        )
    return Rectangle(
        (x, y),
        1,
        1,
        facecolor=PLAY_COLOURS[code[0]],
        edgecolor=INK if mark else "white",
        linewidth=0.9 if mark else 0.8,
    )


def _section(label: str) -> str:
    if label.startswith("insurance"):
        return "Insurance"
    if "(" in label or "," in label:
        return "By cards"
    return _SECTIONS.get(label.split()[0]) or " ".join(label.split()[:-2]).capitalize()


def _merged(section: str, rows: list[list[str]], upcards: list[str], marks: Marks) -> list[_Line]:
    lines = [_Line(label, codes, [marks.get((label, upcard), "") for upcard in upcards]) for label, *codes in rows]
    if section == "By cards":
        return lines
    if section == "Insurance":
        return [line._replace(label=line.label.removeprefix("insurance").strip() or "any") for line in lines]
    if section == "Pairs":
        return [line._replace(label=f"{line.label[-1]},{line.label[-1]}") for line in lines]
    merged: list[tuple[str, int, int, _Line]] = []  # the kind, the first and last total, and their line
    for line in lines:
        kind, total = line.label.split()[-2], int(line.label.split()[-1])
        if merged and (merged[-1][0], merged[-1][2] + 1, merged[-1][3][1:]) == (kind, total, line[1:]):
            merged[-1] = (kind, merged[-1][1], total, line)
        else:
            merged.append((kind, total, total, line))
    named = section not in _SECTIONS.values()
    return [
        line._replace(label=f"{kind if named else ''} {first}{f'–{last}' if last > first else ''}".strip())
        for kind, first, last, line in merged
    ]


def _panels(body: list[_Line]) -> list[list[_Line]]:
    """Parted at the heading nearest the middle."""
    if len(body) <= _MOST_ROWS:
        return [body]
    middle = min(
        (place for place, line in enumerate(body) if not line.codes), key=lambda place: abs(2 * place - len(body))
    )
    return [body[:middle], body[middle:]]
