"""`Risk`: what happened to a bankroll over many trips."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from bjsim.answers.commands import flags, game_flags, play_values, side_bet_flags
from bjsim.answers.phrases import describe_play
from bjsim.answers.saved import Records, Saved, frame, rules_from
from bjsim.display.money import dollars
from bjsim.display.page import Grid, Page, chance, percent, share_of, with_error
from bjsim.inputs.grid import scalars
from bjsim.rulebook.rules import describe

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


class Risk(Saved):
    """Chances are shares of the trips. The formula's are None for a progression, which it does not cover."""

    _kind = "risk"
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
        import pandas as pd

        return pd.Series(scalars(self.to_dict()), name="summary")

    @property
    def percentiles(self) -> pd.DataFrame:
        """The bankroll along the trip. A trip that has ended keeps its last amount."""
        return frame(self._document["tables"]["fan"], "rounds")

    def plot_fan(self, ax: Axes | None = None) -> Axes:
        """The spread of the bankroll, round by round."""
        from bjsim.display.plots import risk

        caption = f"{describe(rules_from(self._document))}\n{self._terms()}; ruin {percent(self.ruin)}"
        return risk.fan(ax, self._document["tables"]["fan"], self._document["tables"]["paths"], caption)

    def _terms(self) -> str:
        figures = self._document
        bets = f"ramp {figures['ramp']}" if "ramp" in figures else f"{figures['progression']} betting"
        return f"{dollars(figures['bankroll'])}, {bets}, unit {dollars(figures['unit'])}"

    def _csv_tables(self) -> dict[str, Records]:
        return {"summary.csv": [scalars(self.to_dict())]}

    def _figures(self) -> dict[str, Callable[[], Figure]]:
        from bjsim.display.plots.style import alone

        return {"fan.png": lambda: alone(self.plot_fan)}

    def _command(self) -> list[str]:
        figures = self._document
        terms = {
            name: figures[name] for name in ("bankroll", "unit", "trips", "table_min", "table_max", "stop_loss", "goal")
        }
        terms |= {"rounds": figures["trip_rounds"], "progression": figures["progression"], "seed": self.seed}
        return [
            "risk",
            *game_flags(figures),
            *flags(play_values(figures, figures["inputs"]) | terms),
            *side_bet_flags(figures),
        ]

    def _more_grids(self) -> dict[str, Grid]:
        fan = self._document["tables"]["fan"]
        rows = [[f"{one['rounds']:,}", *map(dollars, list(one.values())[1:])] for one in fan[:: max(len(fan) // 10, 1)]]
        return {"The bankroll along the trip": Grid(["Rounds", "Worst 5%", "25%", "Median", "75%", "Best 5%"], rows, 0)}

    def _page(self) -> Page:
        figures = self._document
        formula = "" if self.ruin_formula is None else f"; the formula says {percent(self.ruin_formula)}"
        lifetime = "no formula for these bets"
        if self.lifetime_ruin is not None:
            lifetime = f"{chance(self.lifetime_ruin, figures['lifetime_ruin_se'])} by the formula"
        facts = [
            ("Ruin within the trip", share_of(self.ruin, self.trips) + formula),
            ("Bankroll", self._terms()),
            ("Lifetime ruin", lifetime),
        ]
        for label, key in (("Goal", "goal"), ("Stop-loss", "stop_loss")):
            if figures[key] is not None:
                facts.append(
                    (f"{label} {dollars(figures[key])}", f"reached in {percent(figures[f'{key}_rate'])} of trips")
                )
        low, middle, high = (dollars(figures[f"final_p{share}"]) for share in (5, 50, 95))
        error = "" if figures["mean_result_se"] is None else f" ± {dollars(figures['mean_result_se'])}"
        facts += [
            ("Mean result", dollars(figures["mean_result"], signed=True) + error),
            ("Final bankroll", f"median {middle}; 90% from {low} to {high}"),
            (
                "Largest drawdown",
                f"median {dollars(figures['drawdown_p50'])}; 1 trip in 20 over {dollars(figures['drawdown_p95'])}",
            ),
        ]
        if figures["ev_per_unit_bet"] is not None:
            facts.append(("EV per unit bet", with_error(figures["ev_per_unit_bet"], figures["ev_per_unit_bet_se"])))
        notes = []
        if figures["stop_loss"] is not None and self.ruin:
            notes.append(
                "A trip that cannot cover the next bet is ruined, whether or not it has also reached the stop-loss."
            )
        if self.partial:
            notes.append("Partial: stopped by Ctrl-C. These figures are for the trips that were finished.")
        play = describe_play(figures, ramp=False) + (f", with {figures['side_bet']}" if "side_bet" in figures else "")
        subtitle = f"{play}, {self.trips:,} trips of {figures['trip_rounds']:,} rounds, seed {self.seed}"
        return Page(describe(rules_from(figures)), subtitle, facts, [], notes)
