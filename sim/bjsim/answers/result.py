"""`Result`: what one simulation found."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from bjsim.answers.commands import flags, game_flags, play_values, side_bet_flags, size_flags
from bjsim.answers.phrases import column_title, count_name, describe_play
from bjsim.answers.run_page import more_grids, run_page
from bjsim.answers.saved import Records, Saved, frame, rules_from
from bjsim.display.page import Grid, Page, counted
from bjsim.errors import InputError
from bjsim.inputs.grid import scalars
from bjsim.player.chart import Strategy, from_csv
from bjsim.rulebook.rules import Rules, describe, full_shoe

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
    played_rate: float  # the share of rounds with a bet; the rates below are over those
    win_rate: float | None
    push_rate: float | None
    loss_rate: float | None
    blackjack_rate: float | None
    player_bust_rate: float | None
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

        return pd.Series(scalars(self._document), name="summary")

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
        return frame(counted_document(self)["by_count"], "true_count")

    @property
    def by_penetration(self) -> pd.DataFrame:
        """A counted run's figures at every cut up to its own, in cards."""
        return frame(self._cuts(), "penetration")

    @property
    def side_bets(self) -> pd.DataFrame:
        """Each side bet's figures, per round. `to_dict` also has its lines, and its EV by count."""
        return frame([scalars(bet) for bet in self._document.get("side_bets", ())], "name")

    def plot_ev(self, ax: Axes | None = None) -> Axes:
        """The EV converging inside its 95% band."""
        from bjsim.display.plots import run

        return run.convergence(ax, self._table("convergence"), self._caption())

    def plot_by_hand(self, ax: Axes | None = None) -> Axes:
        """A heat map of EV by starting hand and upcard."""
        from bjsim.display.plots import run

        return run.heat_map(ax, self._table("by_hand"), column_title(self.rules), self._caption())

    def plot_bust_rate(self, ax: Axes | None = None) -> Axes:
        """Dealer and player busts by upcard."""
        from bjsim.display.plots import run

        return run.bust_rates(ax, self._table("by_upcard"), column_title(self.rules), self._caption())

    def plot_by_count(self, ax: Axes | None = None) -> Axes:
        """Flat-bet EV by count, over how often each count comes."""
        from bjsim.display.plots import counting

        lines = {"": counted_document(self)["by_count"]}
        return counting.by_count(ax, lines, count_name(self._document), "What each count is worth", self._caption())

    def plot_by_penetration(self, ax: Axes | None = None) -> Axes:
        """The SCORE of these bets at each shallower cut."""
        from bjsim.display.plots import counting

        return counting.by_penetration(ax, self._cuts(), sum(full_shoe(self.rules)), self._caption())

    def plot_side_bets(self, ax: Axes | None = None) -> Axes:
        """Each side bet's EV by count."""
        from bjsim.display.plots import counting

        lines = {bet["name"]: bet["by_count"] for bet in counted_document(self).get("side_bets", ())}
        if not lines:
            raise InputError("This result was dealt without a side bet. Run it again with one.")
        return counting.by_count(ax, lines, count_name(self._document), "The side bets at each count", self._caption())

    def _table(self, name: str) -> Records:
        records: Records = self._document["tables"][name]
        return records

    def _cuts(self) -> Records:
        if "by_penetration" not in counted_document(self):
            raise InputError("This result was saved by bjsim 1.0, and holds only its own cut. Run it again.")
        cuts: Records = self._document["by_penetration"]
        return cuts

    def _caption(self) -> str:
        rounds = counted(self.rounds, "round") + (" (partial)" if self.partial else "")
        return f"{describe(self.rules)}\n{describe_play(self._document)}, {rounds}"

    def _command(self) -> list[str]:
        figures = self._document
        money = {name: figures[name] for name in ("unit", "rounds_per_hour") if name in figures}
        play = flags(play_values(figures, figures["inputs"]) | money) + side_bet_flags(figures)
        return ["run", *game_flags(figures), *play, *size_flags(figures, self.estimator)]

    def _csv_tables(self) -> dict[str, Records]:
        document = self._document
        tables = {"summary": [scalars(document)]} | {
            name: self._table(name) for name in ("by_upcard", "by_hand", "outcomes")
        }
        tables |= {
            name: list(map(scalars, document[name]))
            for name in ("by_count", "by_penetration", "side_bets")
            if name in document
        }
        return {f"{name}.csv": records for name, records in tables.items()}

    def _figures(self) -> dict[str, Callable[[], Figure]]:
        from bjsim.display.plots import run
        from bjsim.display.plots.style import alone

        document, tables = self._document, (self._table("convergence"), self._table("by_hand"))
        figures = {
            "ev.png": lambda: run.ev_figure(*tables, column_title(self.rules), self._caption()),
            "bust_rate.png": lambda: alone(self.plot_bust_rate),
        }
        if "by_count" in document:
            figures["by_count.png"] = lambda: alone(self.plot_by_count)
        if "by_penetration" in document:
            figures["by_penetration.png"] = lambda: alone(self.plot_by_penetration)
        if "by_count" in document and "side_bets" in document:
            figures["side_bets.png"] = lambda: alone(self.plot_side_bets)
        return figures

    def _more_grids(self) -> dict[str, Grid]:
        return more_grids(self._document, column_title(self.rules))

    def _page(self) -> Page:
        return run_page(self._document, self._provenance())


def counted_document(result: Result) -> dict[str, Any]:
    """The document of a run that had a count."""
    if "by_count" not in result._document:
        raise InputError("This result was dealt without a count. Run it again with one, such as --count hi-lo.")
    return result._document
