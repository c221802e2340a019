"""The charts of a comparison."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from bjsim.confidence import Z95
from bjsim.display.plots.palette import BLUE, BUST_BARS, GREY, INK, PLAY_COLOURS
from bjsim.display.plots.style import Records, axes_or_new, column, one_under_another, short, styled, titled


@styled
def intervals(ax: Axes | None, rows: Records, caption: str, key: str = "ev") -> Axes:
    """Draw a dot and a 95% interval for each row, with its figure."""
    ax = axes_or_new(ax, height=2 + 0.5 * len(rows))
    places = np.arange(len(rows))
    values = column(rows, key)
    margins = Z95 * column(rows, f"{key}_se")
    ax.errorbar(values, places, xerr=margins, fmt="o", color=BLUE, capsize=4)
    for place, value in enumerate(values):
        ax.annotate(
            f"{value:+z.3f}%",
            (value, place),
            (0, 10),
            textcoords="offset points",
            ha="center",
            fontsize=9,
            backgroundcolor="white",
        )
    ax.set_yticks(places, [short(row["name"]) for row in rows])
    ax.set(ylim=(len(rows) - 0.5, -0.7), xlabel="% of a unit bet per round, with 95% intervals")
    ax.margins(x=0.15)
    ax.grid(axis="x")
    return titled(ax, "Paired difference from the first" if key == "difference" else "EV", caption)


@styled
def ev_figure(rows: Records, caption: str) -> Figure:
    """Draw the EVs over the differences, whose intervals are the ones to judge by."""
    draws = (
        lambda ax: intervals(ax, rows, ""),
        lambda ax: intervals(ax, rows, "", "difference").axvline(0, color=INK, linewidth=0.8),
    )
    return one_under_another(draws, [1.6 + 0.5 * len(rows)] * 2, caption)


@styled
def bust_rates(ax: Axes | None, rows: Records, caption: str) -> Axes:
    """Draw a pair of bars for each strategy."""
    ax = axes_or_new(ax, height=2.4 + 0.6 * len(rows))
    places = np.arange(len(rows))
    for key, label, colour, hatch, side in BUST_BARS:
        rates = np.nan_to_num(column(rows, key))
        bars = ax.barh(
            places + 0.19 * side, rates, 0.38, color=colour, hatch=hatch, edgecolor="white", linewidth=0, label=label
        )
        ax.bar_label(bars, fmt="%.1f", padding=3, fontsize=9)
    ax.set_yticks(places, [short(row["name"]) for row in rows])
    ax.set(xlabel="Bust rate (%)", ylim=(len(rows) - 0.5, -1))
    ax.margins(x=0.08)
    ax.grid(axis="x")
    ax.legend(loc="upper left", ncols=2)
    return titled(ax, "Who busts", caption)


@styled
def cells(ax: Axes | None, differing: Records, upcards: list[str], columns: str, names: tuple[str, str]) -> Axes:
    """Draw the rows in which two charts differ. Each such cell has the first chart's play, then the other's."""
    hands = list(dict.fromkeys(cell["hand"] for cell in differing))
    ax = axes_or_new(ax, 7, 2 + 0.25 * len(hands))
    for cell in {(one["hand"], one["upcard"]): one for one in differing}.values():  # an index covers its cell
        x = upcards.index(cell["upcard"])
        y = hands.index(cell["hand"])
        ax.add_patch(
            Rectangle(
                (x - 0.48, y - 0.45),
                0.96,
                0.9,
                facecolor=PLAY_COLOURS.get(cell["play"][0], "white"),
                edgecolor=GREY,
                linewidth=0.3,
            )
        )
        ax.text(
            x,
            y,
            f"{cell['first']}→{cell['play']}".removeprefix("-→"),
            ha="center",
            va="center",
            fontsize=75 / max(len(upcards), 10, 1.6 * len(cell["first"] + cell["play"])),
            in_layout=False,
        )
    if not hands:
        ax.text(0.5, 0.5, "No cell or index differs under these rules.", ha="center", transform=ax.transAxes)
    ax.set_xticks(range(len(upcards)), upcards)
    ax.set_yticks(range(len(hands)), hands, fontsize=9)
    ax.set(xlim=(-0.5, len(upcards) - 0.5), ylim=(max(len(hands), 1) - 0.5, -0.5), xlabel=columns, frame_on=False)
    ax.grid(linewidth=0.5)
    ax.set_anchor("N")
    ax.tick_params(length=0)
    return titled(ax, "Where the plays differ", f"{short(names[0], 40)} → {short(names[1], 40)}")
