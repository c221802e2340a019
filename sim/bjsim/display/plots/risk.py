"""The fan chart of a bankroll."""

from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator, NullFormatter, StrMethodFormatter

from bjsim.display.plots.palette import BLUE, GREY, INK
from bjsim.display.plots.style import Records, axes_or_new, column, styled, titled


@styled
def fan(
    ax: Axes | None,
    percentiles: Records,
    paths: list[list[float]],
    lines: dict[str, float],
    caption: str,
    *,
    log: bool = False,
) -> Axes:
    """Draw the middle 50% and 90% of trips, their median, a few single trips, and a line at each of some amounts."""
    ax = axes_or_new(ax)
    rounds, lowest, low, median, high, highest = (column(percentiles, key, 1) for key in percentiles[0])
    ax.fill_between(rounds, lowest, highest, color=BLUE, alpha=0.15, linewidth=0, label="90% of trips")
    ax.fill_between(rounds, low, high, color=BLUE, alpha=0.3, linewidth=0, label="50% of trips")
    for place, path in enumerate(paths):
        ax.plot(rounds, path, color=GREY, linewidth=0.6, alpha=0.8, label=None if place else "Single trips")
    ax.plot(rounds, median, color=BLUE, linewidth=2, label="Median")
    for name, amount in lines.items():
        ax.axhline(amount, color=INK, linewidth=0.8, linestyle="--" if amount else "-")
        ax.annotate(name, (1, amount), (4, 0), ("axes fraction", "data"), "offset points", va="center", fontsize=9)
    ax.set(xlabel="Rounds played", ylabel="Bankroll ($, log scale)" if log else "Bankroll ($)", xlim=(0, rounds[-1]))
    if log:
        ax.set_yscale("log")
        # A ruined trip goes off the bottom.
        ax.set_ylim(bottom=max(min(*lowest, *lines.values()) / 1.3, lines["Start"] / 100))
        ax.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        ax.yaxis.set_minor_formatter(NullFormatter())
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_formatter(StrMethodFormatter("{x:,.10g}"))
    ax.grid()
    ax.legend(loc="upper center", bbox_to_anchor=(0.5, -0.13), ncols=4)
    return titled(ax, "Where the bankroll goes", caption)
