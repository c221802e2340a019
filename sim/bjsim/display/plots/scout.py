"""The chart of some tables."""

from matplotlib.axes import Axes
from matplotlib.ticker import StrMethodFormatter

from bjsim.confidence import Z95
from bjsim.display.money import dollars
from bjsim.display.plots.palette import BLUE, FAINT, GREY, INK
from bjsim.display.plots.style import Records, axes_or_new, column, short, styled, titled

_MOST_BARS = 30


@styled
def wins(ax: Axes | None, tables: Records, caption: str) -> Axes:
    """Draw a bar for each of the best tables, in grey where even the least bets are over the risk."""
    tables = tables[:_MOST_BARS]
    ax = axes_or_new(ax, height=2.2 + 0.5 * len(tables))
    win = column(tables, "win_per_hour", 1)
    margin = Z95 * column(tables, "win_per_hour_se", 1)
    colours = [BLUE if table["within_risk"] else FAINT for table in tables]
    bars = ax.barh(
        range(len(tables)), win, 0.6, xerr=margin, color=colours, edgecolor=GREY, linewidth=0.4, ecolor=INK, capsize=3
    )
    ax.bar_label(
        bars, [f"{dollars(table['win_per_hour'])}, ruin {table['ruin']:.1%}" for table in tables], padding=4, fontsize=9
    )
    ax.set_yticks(range(len(tables)), [short(table["name"]) for table in tables])
    ax.set(
        ylim=(len(tables) - 0.5, -0.5), xlabel="Win per hour, with 95% intervals. A grey table does not fit the risk."
    )
    ax.xaxis.set_major_formatter(StrMethodFormatter("${x:,.0f}"))
    ax.margins(x=0.3)
    ax.grid(axis="x")
    return titled(ax, "Which table pays most", caption)
