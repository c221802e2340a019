"""`Risk`: what happened to a bankroll over many trips."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from bjsim.answers.asked import AskedOfPlayer, Inputs
from bjsim.answers.saved import Saved, frame, series
from bjsim.display.money import dollars
from bjsim.display.page import Grid, Page, chance, percent, share_of, with_error
from bjsim.storage.stored import Stored, nested, to_json

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


class TripPlan(Stored):
    """In money. `stop_loss` and `goal` are amounts lost and won."""

    bankroll: float
    unit: float
    table_min: float | None
    table_max: float | None
    stop_loss: float | None
    goal: float | None
    progression: str
    trip_rounds: int


class TripFigures(Stored):
    """Chances are shares of the trips; `_p5` is a percentile."""

    trips: int
    rounds: int
    ruin: float
    ruin_se: float
    goal_rate: float | None
    stop_loss_rate: float | None
    mean_result: float
    mean_result_se: float | None
    ev_per_unit_bet: float | None
    ev_per_unit_bet_se: float | None
    final_p5: float
    final_p50: float
    final_p95: float
    drawdown_p5: float
    drawdown_p50: float
    drawdown_p95: float


class Formulas(Stored):
    """None where they do not apply."""

    ruin_formula: float | None = None
    lifetime_ruin: float | None = None
    lifetime_ruin_se: float | None = None


class FanRow(Stored):
    """Percentiles of the bankroll after so many rounds."""

    rounds: int
    p5: float
    p25: float
    p50: float
    p75: float
    p95: float


class TripTables(Stored):
    """`paths` are the first few trips, at the fan's rounds."""

    fan: list[FanRow]
    paths: list[list[float]]


class Trips(Stored):
    """The record of a `risk`."""

    asked: AskedOfPlayer
    plan: TripPlan
    seconds: float
    figures: TripFigures
    formulas: Formulas
    inputs: Inputs = nested()
    tables: TripTables = nested()


class Risk(Saved[Trips]):
    """Chances are shares of the trips. The formula's are None for a progression, which it does not cover."""

    _kind, _content = "risk", Trips
    trips: int
    ruin: float
    ruin_se: float
    ruin_formula: float | None
    lifetime_ruin: float | None
    goal_rate: float | None
    stop_loss_rate: float | None

    @property
    def summary(self) -> pd.Series[Any]:
        """Every figure, drawdowns included."""
        return series(self._document)

    @property
    def percentiles(self) -> pd.DataFrame:
        """The bankroll along the trip. A trip that has ended keeps its last amount."""
        return frame(self._record.tables.fan, "rounds")

    def plot_fan(self, ax: Axes | None = None) -> Axes:
        """The spread of the bankroll, round by round."""
        from bjsim.display.plots import risk

        asked, tables = self._record.asked, self._record.tables
        caption = f"{asked.game.title}\n{asked.player.words(ramp=False)}\n{self._terms()}; ruin {percent(self.ruin)}"
        return risk.fan(ax, to_json(tables.fan), tables.paths, caption)

    def _terms(self) -> str:
        plan, counting = self._record.plan, self._record.asked.player.counting
        bets = f"ramp {counting.ramp}" if counting else f"{plan.progression} betting"
        limits = (("at least", plan.table_min), ("at most", plan.table_max))
        within = "".join(f", {words} {dollars(limit)}" for words, limit in limits if limit)
        return f"{dollars(plan.bankroll)}, {bets}, unit {dollars(plan.unit)}{within}"

    def _figures(self) -> dict[str, Callable[[], Figure]]:
        from bjsim.display.plots.style import alone

        return {"fan.png": lambda: alone(self.plot_fan)}

    def _rules_in_words(self) -> dict[str, list[str]]:
        return {"The rules": self._record.asked.game.description.sentences}

    def _more_grids(self) -> dict[str, Grid]:
        fan = self._record.tables.fan
        rows = [
            [f"{row.rounds:,}", *map(dollars, (row.p5, row.p25, row.p50, row.p75, row.p95))]
            for row in fan[:: max(len(fan) // 10, 1)]
        ]
        return {"The bankroll along the trip": Grid(["Rounds", "Worst 5%", "25%", "Median", "75%", "Best 5%"], rows, 0)}

    def _own_page(self) -> Page:
        asked, plan, figures = self._record.asked, self._record.plan, self._record.figures
        formula = "" if self.ruin_formula is None else f"; the formula says {percent(self.ruin_formula)}"
        facts = [("Ruin within the trip", share_of(self.ruin, self.trips) + formula), ("Bankroll", self._terms())]
        if self.lifetime_ruin is not None:
            lifetime = chance(self.lifetime_ruin, self._record.formulas.lifetime_ruin_se)
            facts.append(("Lifetime ruin", f"{lifetime} by the formula"))
        for label, amount, rate in (
            ("Goal", plan.goal, self.goal_rate),
            ("Stop-loss", plan.stop_loss, self.stop_loss_rate),
        ):
            if amount is not None:
                facts.append((f"{label} {dollars(amount)}", f"reached in {percent(rate)} of trips"))
        low, middle, high = map(dollars, (figures.final_p5, figures.final_p50, figures.final_p95))
        usual, rare = map(dollars, (figures.drawdown_p50, figures.drawdown_p95))
        error = "" if figures.mean_result_se is None else f" ± {dollars(figures.mean_result_se)}"
        facts += [
            ("Mean result", dollars(figures.mean_result, signed=True) + error),
            ("Final bankroll", f"median {middle}; 90% from {low} to {high}"),
            ("Largest drawdown", f"median {usual}; 1 trip in 20 over {rare}"),
        ]
        if figures.ev_per_unit_bet is not None:
            facts.append(("EV per unit bet", with_error(figures.ev_per_unit_bet, figures.ev_per_unit_bet_se)))
        notes = []
        if plan.stop_loss is not None and self.ruin:
            notes.append("A trip that cannot cover the next bet is ruined, whether or not it reached the stop-loss.")
        subtitle = f"{asked.player.words(ramp=False)}, {self.trips:,} trips of {plan.trip_rounds:,} rounds"
        return Page(asked.game.title, subtitle, facts, [], notes)
