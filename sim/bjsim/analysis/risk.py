"""`risk`: what happens to a bankroll over a trip."""

from __future__ import annotations

import math
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, Any

import numpy as np

from bjsim.analysis.page import Page, chance, percent, with_error
from bjsim.analysis.result import describe_play
from bjsim.analysis.ruin import lifetime_ruin, lifetime_ruin_error, ruin_within
from bjsim.analysis.running import Interrupted, progress_bar
from bjsim.analysis.saved import Records, Saved, frame, rules_figures, rules_from
from bjsim.analysis.seating import checked, play_figures, play_from, play_inputs, seated
from bjsim.analysis.simulate import simulate
from bjsim.engine import trips as walking
from bjsim.engine.memory import Array
from bjsim.engine.runner import result_of
from bjsim.engine.setup import Seating
from bjsim.engine.workers import count_jobs
from bjsim.errors import InputError, one_of
from bjsim.inputs.files import PathLike
from bjsim.inputs.grid import scalars
from bjsim.inputs.numbers import Number, amount, seed_or_random, whole
from bjsim.rulebook.rules import Rules, as_rules, describe
from bjsim.solver.named import StrategyLike
from bjsim.table.view import dollars

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MOST_TRIPS, MOST_TRIP_ROUNDS = 10**6, 10**8
_ROUNDS_A_BLOCK, _MOST_SAMPLED, _MARKS = 2 * 10**6, 20_000, 100
_PERCENTILES = (5, 25, 50, 75, 95)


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
        from bjsim.plots import risk

        caption = f"{describe(rules_from(self._document))}\n{self._terms()}; ruin {percent(self.ruin)}"
        return risk.fan(ax, self._document["tables"]["fan"], self._document["tables"]["paths"], caption)

    def _terms(self) -> str:
        figures = self._document
        bets = f"ramp {figures['ramp']}" if "ramp" in figures else f"{figures['progression']} betting"
        return f"{dollars(figures['bankroll'])}, {bets}, unit {dollars(figures['unit'])}"

    def _csv_tables(self) -> dict[str, Records]:
        return {"summary.csv": [scalars(self.to_dict())]}

    def _figures(self) -> dict[str, Callable[[], Figure]]:
        from bjsim.plots.style import alone

        return {"fan.png": lambda: alone(self.plot_fan)}

    def _page(self) -> Page:
        figures = self._document
        formula = "" if self.ruin_formula is None else f"; the formula says {percent(self.ruin_formula)}"
        lifetime = "no formula for a progression"
        if self.lifetime_ruin is not None:
            lifetime = f"{chance(self.lifetime_ruin, figures['lifetime_ruin_se'])} by the formula"
        facts = [
            ("Bankroll", self._terms()),
            ("Ruin within the trip", chance(self.ruin, self.ruin_se) + formula),
        ]
        facts.append(("Lifetime ruin", lifetime))
        for label, key in (("Goal", "goal"), ("Stop-loss", "stop_loss")):
            if figures[key] is not None:
                facts.append(
                    (f"{label} {dollars(figures[key])}", f"reached in {percent(figures[f'{key}_rate'])} of trips")
                )
        low, middle, high = (dollars(figures[f"final_p{share}"]) for share in (5, 50, 95))
        facts += [
            ("Mean result", f"{dollars(figures['mean_result'], signed=True)} ± {dollars(figures['mean_result_se'])}"),
            ("Final bankroll", f"median {middle}; 90% from {low} to {high}"),
            (
                "Largest drawdown",
                f"median {dollars(figures['drawdown_p50'])}; 1 trip in 20 over {dollars(figures['drawdown_p95'])}",
            ),
        ]
        if figures["ev_per_unit_bet"] is not None:
            facts.append(("EV per unit bet", with_error(figures["ev_per_unit_bet"], figures["ev_per_unit_bet_se"])))
        subtitle = (
            f"{describe_play(figures)}, {self.trips:,} trips of {figures['trip_rounds']:,} rounds, seed {self.seed}"
        )
        notes = ["Partial: stopped by Ctrl-C. These figures are for the trips that were finished."] * self.partial
        return Page(describe(rules_from(figures)), subtitle, facts, [], notes)


def risk(
    rules: Rules | PathLike = "",
    strategy: StrategyLike = "basic",
    *,
    bankroll: Number = 1000,
    unit: Number = 10,
    rounds: Number = 1000,
    trips: Number = 10_000,
    progression: str = "flat",
    table_min: Number | None = None,
    table_max: Number | None = None,
    stop_loss: Number | None = None,
    goal: Number | None = None,
    seed: Number | None = None,
    jobs: Number | None = None,
    progress: bool = False,
    **play: Any,
) -> Risk:
    """Play `trips` trips of up to `rounds` rounds each. All amounts are money.

    The bet is `unit`, times a counter's `ramp` or a `progression` (`martingale`, `paroli`, `dalembert`),
    within the table's limits and what is left. A trip ends after losing `stop_loss` or winning `goal`, and is
    ruined when it cannot cover the least bet. `play` is as for `compare`.
    """
    rules, way = as_rules(rules), play_from(play | {"strategy": strategy})
    seating, seed, threads = checked(rules, way, expected=False), seed_or_random(seed), count_jobs(jobs)
    given = {
        "bankroll": bankroll,
        "unit": unit,
        "table_min": table_min,
        "table_max": table_max,
        "stop_loss": stop_loss,
        "goal": goal,
    }
    money = {
        key: None if value is None else amount(value, f"The {key.replace('_', ' ')}") for key, value in given.items()
    }
    progression = one_of("progression", progression.replace("'", "").replace("-", ""), walking.PROGRESSIONS)
    terms = _terms(seating, money, whole(rounds, "Rounds", 1, MOST_TRIP_ROUNDS), progression)
    wanted, seating = whole(trips, "Trips", 2, MOST_TRIPS), seated(seating, way)
    formula = _formulas(seating, terms, play, seed, threads)
    began, size = time.perf_counter(), min(max(_ROUNDS_A_BLOCK // terms.rounds, 1), 2000)
    blocks: list[tuple[Array, Array]] = []
    pool, partial = ThreadPoolExecutor(threads), False
    try:
        with progress_bar(progress) as tell:
            starts, pending = range(0, wanted, size), []
            for block in range(len(starts) + 2 * threads):
                if block < len(starts):
                    pending.append(
                        pool.submit(walking.walk_trips, seating, seed, terms, block, min(size, wanted - starts[block]))
                    )
                if block >= 2 * threads:
                    records, samples = result_of(pending.pop(0))
                    blocks.append((records, samples[: max(_MOST_SAMPLED - size * len(blocks), 0)].copy()))
                    tell(len(blocks) / len(starts))
    except KeyboardInterrupt:
        partial = True
        if size * len(blocks) < 2:
            raise
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
    records, samples = (np.concatenate(arrays) for arrays in zip(*blocks, strict=True))
    figures = (
        rules_figures(rules) | play_figures(seating) | money | {"progression": progression, "trip_rounds": terms.rounds}
    )
    figures |= (
        {"seed": seed, "partial": partial, "seconds": time.perf_counter() - began} | _figures(records, terms) | formula
    )
    result = Risk(figures | {"inputs": play_inputs(seating), "tables": _tables(samples, terms)})
    if partial:
        raise Interrupted(result)
    return result


def _terms(seating: Seating, money: dict[str, float | None], rounds: int, progression: str) -> walking.Terms:
    bankroll, bets = (money["bankroll"] or 0, (seating.bets if seating.counter else np.ones(1)) * (money["unit"] or 0))
    highest = money["table_max"] or math.inf
    lowest = money["table_min"] or min(float(bets[bets > 0].min()), highest)
    if seating.counter and progression != "flat":
        raise InputError("A count's ramp and a progression each set the bet. Choose one.")
    if lowest > highest:
        raise InputError(f"The table's minimum of {dollars(lowest)} is over its maximum of {dollars(highest)}.")
    if bankroll < lowest * seating.spots:
        raise InputError(
            f"{dollars(bankroll)} does not cover a bet of {dollars(lowest * seating.spots)}. Lower the unit."
        )
    floor, ceiling = bankroll - (money["stop_loss"] or math.inf), bankroll + (money["goal"] or math.inf)
    marks = np.unique(np.arange(_MARKS + 1) * rounds // _MARKS)
    return walking.Terms(
        bankroll,
        rounds,
        bets,
        walking.PROGRESSIONS.index(progression),
        lowest,
        highest,
        floor,
        ceiling,
        seating.spots,
        marks,
    )


def _formulas(seating: Seating, terms: walking.Terms, play: dict[str, Any], seed: int, jobs: int) -> dict[str, Any]:
    """The formulas hang on the EV, so it comes from a run of its own with the expected-value estimator."""
    bets = np.where(terms.bets > 0, terms.bets.clip(terms.table_min, terms.table_max), 0)
    ramp: dict[str, Any] = (
        {"ramp": dict(zip(seating.counts, (bets / bets.max()).tolist(), strict=True))} if seating.counter else {}
    )
    try:
        result = simulate(seating.rules, seating.chart, seed=seed, estimator="expected", jobs=jobs, **play | ramp)
    except Interrupted:  # no trip is finished yet, and this run is not the caller's result
        raise KeyboardInterrupt from None
    ev, error, sd = (float((figure or 0) * bets.max()) for figure in (result.ev, result.ev_se, result.sd))
    if terms.progression:
        return {"ruin_formula": None, "lifetime_ruin": 1.0 if ev <= 0 else None, "lifetime_ruin_se": None}
    return {
        "ruin_formula": ruin_within(terms.rounds, terms.bankroll, ev, sd),
        "lifetime_ruin": lifetime_ruin(terms.bankroll, ev, sd),
        "lifetime_ruin_se": lifetime_ruin_error(terms.bankroll, ev, sd, error),
    }


def _figures(records: Array, terms: walking.Terms) -> dict[str, Any]:
    trips, results, wagers = (len(records), records[:, walking.BANKROLL] - terms.bankroll, records[:, walking.WAGERED])
    _, ruin, stopped, reached = (np.bincount(records[:, walking.ENDED].astype(int), minlength=4) / trips).tolist()
    figures: dict[str, Any] = {"trips": trips, "rounds": int(records[:, walking.ROUNDS].sum()), "ruin": ruin}
    figures["ruin_se"] = math.sqrt(ruin * (1 - ruin) / trips)
    figures["goal_rate"] = reached if math.isfinite(terms.ceiling) else None
    figures["stop_loss_rate"] = stopped if math.isfinite(terms.floor) else None
    figures |= {"mean_result": float(results.mean()), "mean_result_se": float(results.std(ddof=1)) / math.sqrt(trips)}
    edge = float(results.sum() / wagers.sum()) if wagers.any() else None
    error = None if edge is None else float((results - edge * wagers).std(ddof=1) / wagers.mean()) / math.sqrt(trips)
    figures |= {"ev_per_unit_bet": edge, "ev_per_unit_bet_se": error}
    for name, column in (("final", walking.BANKROLL), ("drawdown", walking.DRAWDOWN)):
        figures |= {f"{name}_p{share}": float(np.percentile(records[:, column], share)) for share in (5, 50, 95)}
    return figures


def _tables(samples: Array, terms: walking.Terms) -> dict[str, Any]:
    columns = np.percentile(samples, _PERCENTILES, axis=0).T.tolist()
    names = [f"p{share}" for share in _PERCENTILES]
    fan = [
        {"rounds": mark} | dict(zip(names, row, strict=True))
        for mark, row in zip(terms.marks.tolist(), columns, strict=True)
    ]
    return {"fan": fan, "paths": samples[:8].tolist()}
