"""`compare`: strategies on the same shoes."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any

from bjsim.analysis.figures import run_figures, upcard_records
from bjsim.analysis.page import Grid, Page, percent, with_error
from bjsim.analysis.result import PARTIAL, column_name
from bjsim.analysis.running import Work, read_goal, uses_expected
from bjsim.analysis.saved import Records, Saved, frame, rules_figures, rules_from
from bjsim.analysis.seating import Play, checked, play_figures, play_from, play_inputs, seated
from bjsim.confidence import Z95
from bjsim.errors import InputError
from bjsim.inputs.files import PathLike
from bjsim.inputs.grid import scalars
from bjsim.inputs.numbers import Number
from bjsim.rulebook.games import game_named
from bjsim.rulebook.rules import Rules, as_rules, describe
from bjsim.solver.named import StrategyLike
from bjsim.strategy.chart import rows_of
from bjsim.strategy.differences import differing_cells

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_Z_TO_TELL = 2.8  # a true difference of so many errors is called in four runs of five
_MOST_MAPS = 6


class Comparison(Saved):
    """Each strategy's figures, and its difference from the first."""

    _kind = "compare"
    rounds: int  # of the first strategy
    estimator: str

    @property
    def rules(self) -> Rules:
        return rules_from(self._document)

    @property
    def summary(self) -> pd.DataFrame:
        """One row a strategy, with `ev`, `difference`, their errors and a `verdict`."""
        return frame([scalars(row) for row in self._rows()], "name")

    @property
    def differences(self) -> pd.DataFrame:
        """The cells in which a chart plays otherwise than the first, under these rules."""
        return frame(self._document["tables"]["differences"])

    def plot_ev(self, ax: Axes | None = None) -> Axes:
        """Each EV with its 95% interval."""
        from bjsim.plots import compare

        return compare.intervals(ax, [row["name"] for row in self._rows()], self._rows(), self._caption())

    def plot_bust_rate(self, ax: Axes | None = None) -> Axes:
        """Both bust rates of each strategy."""
        from bjsim.plots import compare

        return compare.bust_rates(ax, self._rows(), self._caption())

    def plot_differences(self, ax: Axes | None = None, *, strategy: int = 1) -> Axes:
        """The cells in which one strategy, counted from 0, differs from the first."""
        from bjsim.plots import compare

        first, name, game = (self._rows()[0]["name"], self._rows()[strategy]["name"], game_named(self.rules.game))
        cells = [cell for cell in self._document["tables"]["differences"] if cell["strategy"] == name]
        upcards = [game.upcard_name(upcard) for upcard in game.upcards]
        return compare.cells(ax, cells, upcards, column_name(self.rules), (first, name))

    def _rows(self) -> Records:
        rows: Records = self._document["strategies"]
        return rows

    def _caption(self) -> str:
        return f"{describe(self.rules)}\n{self.rounds:,} rounds on the same shoes{' (partial)' * self.partial}"

    def _csv_tables(self) -> dict[str, Records]:
        rows = [scalars(row) | {"seed": self.seed, "partial": self.partial} for row in self._rows()]
        return {"summary.csv": rows, "by_upcard.csv": self._document["tables"]["by_upcard"]}

    def _figures(self) -> dict[str, Callable[[], Figure]]:
        from bjsim.plots import compare
        from bjsim.plots.style import alone, side_by_side

        rows = self._rows()
        maps = [lambda ax, n=n: self.plot_differences(ax, strategy=n) for n in range(1, min(len(rows), _MOST_MAPS + 1))]
        figures = {
            "ev.png": lambda: compare.ev_figure(rows, self._caption()),
            "bust_rate.png": lambda: alone(self.plot_bust_rate, height=2.6 + 0.6 * len(rows)),
        }
        return figures | {"differences.png": lambda: side_by_side(maps, describe(self.rules))} if maps else figures

    def _page(self) -> Page:
        rows = self._rows()
        main = [
            [
                row["name"],
                row["verdict"],
                with_error(row["ev"], row["ev_se"]),
                with_error(row["difference"], row["difference_se"]) if place else "",
            ]
            for place, row in enumerate(rows)
        ]
        counts = any("count" in row for row in rows)
        rates = [
            [row["name"], percent(row["player_bust_rate"]), percent(row["dealer_bust_rate"]), f"{row['sd'] or 0:.3f}"]
            + [f"{row['mean_bet']:.2f}", f"{row['score']:.1f}" if row["score"] else "-"] * counts
            for row in rows
        ]
        notes = [
            f"{row['name']}: about {row['rounds_to_tell']:.1e} rounds would tell, if the difference is what it seems."
            for row in rows
            if row["rounds_to_tell"]
        ]
        subtitle = f"{self.rounds:,} rounds on the same shoes, {self.estimator} estimator, {self._provenance()}"
        grids = [
            Grid(["Strategy", "Verdict", "EV ± error", "Difference ± error"], main, 2),
            Grid(["Strategy", "Player busts", "Dealer busts", "Deviation", *["Mean bet", "SCORE"] * counts], rates),
        ]
        return Page(describe(self.rules), subtitle, [], grids, notes + [PARTIAL] * self.partial)


def compare(
    rules: Rules | PathLike,
    strategies: Iterable[StrategyLike | Mapping[str, Any]],
    hands: Number | None = None,
    seed: Number | None = None,
    *,
    precision: Number | None = None,
    estimator: str | None = None,
    jobs: Number | None = None,
    executor: Any = None,
    checkpoint: PathLike | None = None,
    resume: bool = False,
    progress: bool = False,
    **play: Any,
) -> Comparison:
    """Play each strategy through the whole shoes in which the first plays `hands` rounds.

    `play` is `simulate`'s `count`, `indices`, `ramp`, `true_count`, `deck_estimate`, `others` and `spots`,
    for all. An entry of `strategies` may be a dict with its own, and with `strategy` and `name`.
    `precision` holds for every EV and every difference. The estimator is `expected` by default.
    """
    rules, goal, expected = as_rules(rules), read_goal(hands, precision), uses_expected(estimator, True)
    listed = [strategies] if isinstance(strategies, str) else list(strategies)
    entries = [dict(entry) if isinstance(entry, Mapping) else {"strategy": entry} for entry in listed]
    if not entries:
        raise InputError("There is nothing to compare. Name the strategies, such as basic and never-bust.")
    given_names: list[Any] = [entry.pop("name", None) for entry in entries]
    plays: list[Play] = [play_from(play | entry) for entry in entries]
    seatings = [checked(rules, one, expected=expected) for one in plays]
    work = Work(goal, seed, jobs, executor, checkpoint, resume, progress)
    job = work.job(*map(seated, seatings, plays), whole_shoes=True)
    ways = [play_figures(seating) for seating in job.seatings]
    inputs = [play_inputs(seating) for seating in job.seatings]
    with work.started(rules_figures(rules) | {"strategies": ways, "charts": inputs, "expected": expected}):
        dealt = work.deal(job)
    rows: Records = []
    tables: dict[str, Records] = {"by_upcard": [], "differences": []}
    for place, (name, seating) in enumerate(zip(_names(given_names, ways), job.seatings, strict=True)):
        difference, error = dealt.difference(job, place)
        paired = {"difference": difference, "difference_se": error, **_verdict(difference, error, dealt.rounds)}
        rows.append(
            {"name": name} | run_figures(job, dealt, place) | paired | ({} if place else {"verdict": "baseline"})
        )
        tables["by_upcard"] += [{"strategy": name} | row for row in upcard_records(seating, dealt.tallies[place])]
        cells = differing_cells(rules, rows_of(job.seatings[0].chart), rows_of(seating.chart))
        tables["differences"] += [{"strategy": name} | cell for cell in cells]
    figures = rules_figures(rules) | work.figures | {"rounds": dealt.rounds, "seconds": dealt.seconds}
    figures |= {"estimator": rows[0]["estimator"], "strategies": rows, "inputs": inputs, "tables": tables}
    return work.finish(Comparison(figures, work.checkpoint))


def _names(given: list[str | None], ways: Records) -> list[str]:
    """The chart's name, with whatever else differs between the entries."""
    differing = [key for key in ("count", "indices", "ramp") if len({way.get(key) for way in ways}) > 1]
    return [
        str(name or " + ".join([way["strategy"], *(way[key] for key in differing if way.get(key))]))
        for name, way in zip(given, ways, strict=True)
    ]


def _verdict(difference: float, error: float | None, rounds: int) -> dict[str, Any]:
    if error is not None and abs(difference) > Z95 * error:
        return {"verdict": "better" if difference > 0 else "worse", "rounds_to_tell": None}
    if error == 0:
        return {"verdict": "the same", "rounds_to_tell": None}
    needed = math.ceil(rounds * (_Z_TO_TELL * error / difference) ** 2) if error and difference else None
    return {"verdict": "too close to call", "rounds_to_tell": needed}
