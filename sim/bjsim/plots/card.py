"""A strategy as a card to carry to the table."""

import textwrap
from itertools import groupby

from matplotlib.collections import PatchCollection
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from bjsim.plots.palette import GREY, PLAY_COLOURS
from bjsim.plots.style import short, styled

_CELL_WIDTH, _ROW_HEIGHT = 0.34, 0.2  # inches
_SECTIONS = {"hard": "Hard", "soft": "Soft", "pair": "Pairs"}


@styled
def strategy_card(lines: list[list[str]], legend: dict[str, str], name: str, note: str) -> Figure:
    """Neighbouring totals that play alike share a row. Exceptions come last."""
    (_, *upcards), *rows = lines
    body: list[tuple[str, list[str] | None]] = []
    for section, members in groupby(rows, _section):
        body += [(section, None), *_merged(section, list(members))]
    labels = 3.6 if any(section == "Exceptions" for section, _ in body) else 1.9
    notes = textwrap.wrap(note, 5 * len(upcards) + 8)
    top, bottom = -2.2 - 0.8 * len(notes), len(body) + 1.0 + (len(legend) + 1) // 2
    figure = Figure((_CELL_WIDTH * (len(upcards) + labels + 0.8), _ROW_HEIGHT * (bottom - top)))
    ax = figure.add_axes((0, 0, 1, 1), xlim=(-labels - 0.4, len(upcards) + 0.4), ylim=(bottom, top))
    ax.set_axis_off()
    ax.text(-labels, top + 1.1, short(name, 34).split("\n")[0], fontsize=12, fontweight="bold", va="center")
    ax.text(-labels, top + 1.8, "\n".join(notes), fontsize=7.5, color=GREY, va="top")
    boxes = []

    def cell(x: float, y: float, code: str) -> None:
        boxes.append(Rectangle((x, y), 1, 1, facecolor=PLAY_COLOURS[code[0]], edgecolor="white", linewidth=0.8))
        ax.text(x + 0.5, y + 0.55, code, ha="center", va="center", fontsize=8)

    for y, (label, codes) in enumerate(body):
        ax.text(-0.2, y + 0.55, label, ha="right", va="center", fontsize=8, fontweight="normal" if codes else "bold")
        for x, upcard in enumerate(upcards):
            if codes:
                cell(x, y, codes[x])
            else:
                ax.text(x + 0.5, y + 0.6, upcard, ha="center", va="center", fontsize=8, fontweight="bold")
    for place, (code, meaning) in enumerate(legend.items()):
        left, line = -labels + place % 2 * (len(upcards) + labels) / 2, len(body) + 0.6 + place // 2
        cell(left, line, code)
        ax.text(left + 1.15, line + 0.55, meaning, va="center", fontsize=7.5)
    ax.add_collection(PatchCollection(boxes, match_original=True, zorder=0))
    return figure


def _section(row: list[str]) -> str:
    return "Exceptions" if "(" in row[0] or "," in row[0] else _SECTIONS[row[0].split()[0]]


def _merged(section: str, rows: list[list[str]]) -> list[tuple[str, list[str]]]:
    if section == "Exceptions":
        return [(label, codes) for label, *codes in rows]
    if section == "Pairs":
        return [(f"{label[-1]},{label[-1]}", codes) for label, *codes in rows]
    merged = []
    for codes, alike in groupby(rows, lambda row: row[1:]):
        first, *rest = (row[0].split()[1] for row in alike)
        merged.append((f"{first}–{rest[-1]}" if rest else first, codes))
    return merged
