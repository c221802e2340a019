"""`Result`: what one simulation found."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from bjsim.analysis.page import Grid, Page, counted, percent, with_error
from bjsim.analysis.saved import Records, Saved, frame, rules_from
from bjsim.confidence import Z95, decimals
from bjsim.errors import InputError
from bjsim.inputs.grid import scalars
from bjsim.rulebook.games import game_named
from bjsim.rulebook.rules import Rules, describe
from bjsim.strategy.chart import Strategy, from_csv
from bjsim.table.view import dollars

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


class Result(Saved):
    """Figures are fractions of a unit bet, and None where they are undefined. `to_dict` has them all."""

    _kind = "run"
    rounds: int
    estimator: str
    ev: float
    ev_se: float | None
    sd: float | None
    house_edge: float | None
    mean_bet: float
    n0: float | None
    score: float | None
    win_rate: float
    push_rate: float
    loss_rate: float
    blackjack_rate: float
    player_bust_rate: float
    dealer_bust_rate: float | None

    @property
    def rules(self) -> Rules:
        return rules_from(self._document)

    @property
    def strategy(self) -> Strategy:
        """The chart that was played."""
        return from_csv(self._document["inputs"]["chart"], self._document["strategy"])

    @property
    def summary(self) -> pd.Series[Any]:
        """Every headline figure."""
        import pandas as pd

        return pd.Series(scalars(self.to_dict()), name="summary")

    @property
    def by_upcard(self) -> pd.DataFrame:
        """EV and both bust rates, for a flat bet."""
        return frame(self._table("by_upcard"), "upcard")

    @property
    def by_hand(self) -> pd.DataFrame:
        """EV by starting hand and upcard, for a flat bet."""
        return frame(self._table("by_hand"), ["hand", "upcard"])

    @property
    def outcomes(self) -> pd.DataFrame:
        """The distribution of a round's net result."""
        return frame(self._table("outcomes"), "net")

    @property
    def by_count(self) -> pd.DataFrame:
        """Frequency, flat-bet EV and deviation by the count before the deal. The end rows hold the tails."""
        return frame(count_records(self), "true_count")

    def plot_ev(self, ax: Axes | None = None) -> Axes:
        """The EV converging inside its 95% band."""
        from bjsim.plots import run

        return run.convergence(ax, self._table("convergence"), self._caption())

    def plot_by_hand(self, ax: Axes | None = None) -> Axes:
        """A heat map of EV by starting hand and upcard."""
        from bjsim.plots import run

        return run.heat_map(ax, self._table("by_hand"), self._column_name(), self._caption())

    def plot_bust_rate(self, ax: Axes | None = None) -> Axes:
        """Dealer and player busts by upcard."""
        from bjsim.plots import run

        return run.bust_rates(ax, self._table("by_upcard"), self._column_name(), self._caption())

    def plot_by_count(self, ax: Axes | None = None) -> Axes:
        """Flat-bet EV by count, over how often each count comes."""
        from bjsim.plots import run

        return run.by_count(ax, count_records(self), count_name(self._document), self._caption())

    def _table(self, name: str) -> Records:
        records: Records = self._document["tables"][name]
        return records

    def _column_name(self) -> str:
        return column_name(self.rules)

    def _caption(self) -> str:
        rounds = counted(self.rounds, "round") + " (partial)" * self.partial
        return f"{describe(self.rules)}\n{describe_play(self._document)}, {rounds}"

    def _csv_tables(self) -> dict[str, Records]:
        tables = {f"{name}.csv": self._table(name) for name in ("by_upcard", "by_hand", "outcomes")}
        by_count = {"by_count.csv": count_records(self)} if "by_count" in self._document else {}
        return {"summary.csv": [scalars(self.to_dict())], **tables, **by_count}

    def _figures(self) -> dict[str, Callable[[], Figure]]:
        from bjsim.plots import run
        from bjsim.plots.style import alone

        tables = self._table("convergence"), self._table("by_hand")
        figures = {
            "ev.png": lambda: run.ev_figure(*tables, self._column_name(), self._caption()),
            "bust_rate.png": lambda: alone(self.plot_bust_rate),
        }
        return (
            figures | {"by_count.png": lambda: alone(self.plot_by_count)} if "by_count" in self._document else figures
        )

    def _page(self) -> Page:
        figures = self._document
        facts = [("EV per round", f"{with_error(self.ev, self.ev_se)}  {error_note(figures)}")]
        if self.house_edge is not None:
            facts.insert(0, ("House edge", self._edge(self.house_edge)))
        facts += [
            ("Deviation", "-" if self.sd is None else f"{self.sd:.3f} units per round"),
            ("Win / push / loss", " / ".join(map(percent, (self.win_rate, self.push_rate, self.loss_rate)))),
            ("Naturals", f"{percent(self.blackjack_rate)} per round"),
            ("Player busts", f"{percent(self.player_bust_rate)} of hands"),
            ("Dealer busts", f"{percent(self.dealer_bust_rate)} of hands played out"),
        ]
        if figures.get("spot_covariance") is not None:
            facts.append(
                ("Each spot", f"variance {figures['spot_variance']:.3f}, covariance {figures['spot_covariance']:.3f}")
            )
        grids = []
        if "by_count" in figures:
            facts += _counting_facts(figures)
            grids.append(count_grid(figures["by_count"], count_name(figures)))
        subtitle = f"{describe_play(figures)}, {counted(self.rounds, 'round')}, {self._provenance()}"
        return Page(describe(self.rules), subtitle, facts, grids, [PARTIAL] * self.partial)

    def _edge(self, edge: float) -> str:
        if not self.ev_se:
            return percent(edge, 4)
        error = self.ev_se / self.mean_bet
        low, middle, high = (percent(edge + side * Z95 * error, decimals(error)) for side in (-1, 0, 1))
        return f"{middle}  (95% interval {low} to {high})"


PARTIAL = "Partial: stopped by Ctrl-C. These figures are for the rounds that were finished."


def count_records(result: Result) -> Records:
    """The table by count, which only a run with a count has."""
    if "by_count" not in result._document:
        raise InputError("This result was dealt without a count. Run it again with one, such as --count hi-lo.")
    records: Records = result._document["by_count"]
    return records


def count_range(result: Result) -> tuple[int, int]:
    """The counts that hold the tails, whether or not they came up."""
    low, high = result._document["inputs"]["count_range"]
    return low, high


def count_name(figures: dict[str, Any]) -> str:
    return "True count" if figures["balanced"] else "Running count"


def column_name(rules: Rules) -> str:
    """What the columns of this game's tables are."""
    game = game_named(rules.game)
    return f"{game.dealer_name}'s {'upcard' if len(game.upcards) == 10 else 'total'}"


def describe_play(figures: dict[str, Any]) -> str:
    """The way of playing in a few words."""
    parts = [f"Strategy {figures['strategy']}", figures.get("count"), figures.get("indices")]
    parts += [f"{figures['spots']} spots"] * (figures["spots"] > 1)
    parts += [counted(figures["others"], "other player")] * (figures["others"] > 0)
    return ", ".join(filter(None, parts))


def error_note(figures: dict[str, Any]) -> str:
    """What follows the ±, and which estimator gave it."""
    if figures["ev_se"] is None:
        return f"({figures['estimator']} estimator; too few shoes for an error)"
    exact = figures["ev_se"] == 0 and figures["estimator"] == "expected"
    return f"({'exact' if exact else 'standard error'}; {figures['estimator']} estimator)"


def money_facts(figures: dict[str, Any]) -> list[tuple[str, str]]:
    """Win and deviation in money, N0 and SCORE."""
    facts = []
    for key, label in (("100", "Per 100 rounds"), ("hour", f"Per hour ({figures['rounds_per_hour']:g} rounds)")):
        win, sd = dollars(figures[f"win_per_{key}"], signed=True), figures[f"sd_per_{key}"]
        facts.append((label, f"{win}, deviation {'-' if sd is None else dollars(sd)}"))
    beaten = figures["n0"] is not None
    return [
        *facts,
        (
            "N0 and SCORE",
            f"{figures['n0']:,.0f} rounds; {figures['score']:.1f}" if beaten else "none: the EV is not positive",
        ),
    ]


def count_grid(records: Records, name: str, bet: Callable[[float], str] = "{:g}".format) -> Grid:
    """The counts that came up in at least one round of two thousand."""
    rows = [
        [
            f"{one['true_count']:+d}",
            percent(one["frequency"]),
            with_error(one["ev"], one["ev_se"]),
            f"{one['sd']:.3f}",
            bet(one["bet"]),
        ]
        for one in records
        if one["frequency"] >= 0.0005 and one["rounds"] > 1
    ]
    return Grid([name, "Frequency", "Flat-bet EV", "Deviation", "Bet"], rows, 0)


def _counting_facts(figures: dict[str, Any]) -> list[tuple[str, str]]:
    error, spots = figures["flat_ev_se"], figures["spots"]
    flat = with_error(figures["flat_ev"] / spots, error and error / spots)
    ramped = percent(None if figures["house_edge"] is None else -figures["house_edge"], 3, signed=True)
    correlations = f"betting {figures['betting_correlation']:.2f}, insurance {figures['insurance_correlation']:.2f}"
    return [
        ("Player's edge", f"{ramped} with the ramp, {flat} with flat bets"),
        ("Mean bet", f"{figures['mean_bet']:.3f} units of {dollars(figures['unit'])}"),
        *money_facts(figures),
        ("Count's correlations", correlations),
    ]
