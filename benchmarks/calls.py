"""Python calls in a warm process, beside the way that the baseline does the same work."""

from functools import partial
from typing import NamedTuple

from benchmarks.baseline import Version
from benchmarks.measuring import interleave, ratios, spread, table


class Call(NamedTuple):
    """An expression of `workloads` that does `size` pieces of work. It may use what was `prepared`, untimed."""

    expression: str
    size: float = 1
    prepared: str = "None"

    def seconds_each(self, version: Version) -> float:
        version.evaluate(f"(prepared := {self.prepared})")
        return version.evaluate(self.expression)["wall"] / self.size


_NEW_CHARTS = Call("simulate_each(prepared)", 10, "new_charts(10)")
_TABLE = Call("table_loop(10_000)", 10_000)
# Ours, and then the baseline's.
_STRATEGIES = {
    "`simulate` of a chart never seen, 1e5 rounds": (_NEW_CHARTS, _NEW_CHARTS),
    "`solve_charts`, each of 1,000; against `solve`": (
        Call("bjsim.solve_charts('h17', prepared, jobs=1)", 1000, "np.array(new_charts(1000))"),
        Call("solve_each(prepared)", 10, "new_charts(10)"),
    ),
    "A vectorized policy, a round; against a `Table` loop": (Call("basic_as_a_policy(1e7)", 1e7), _TABLE),
    "`perfect` at one deck, a round; against a `Table`'s hints": (
        Call("perfect(2e5)", 2e5),
        Call("table_by_hints(200)", 200),
    ),
}


_YEAR = Call("a_counters_trips()")
_ROUNDS = Call("bjsim.deal('h17', hands=1e6)")
_SPANISH = Call("solve_a_new_shoe('spanish21')")
_READ = Call("solve_a_new_shoe('', hole_card='exact')")
_INTERFACES = {
    "`risk` with a count, 1,000 trips of 20,000 rounds": (_YEAR, _YEAR),
    "`Table`, a round": (_TABLE, _TABLE),
    "`deal` of 1e6 rounds to a DataFrame": (_ROUNDS, _ROUNDS),
    "`solve` of a new shoe, Spanish 21": (_SPANISH, _SPANISH),
    "`solve` of a new shoe, `hole_card='exact'`": (_READ, _READ),
}


def interfaces(ours: Version, baseline: Version, repeats: int) -> None:
    _against_baseline("Python calls, on all cores", _INTERFACES, ours, baseline, repeats)


def strategies(ours: Version, baseline: Version, repeats: int) -> None:
    _against_baseline("Any strategy, one thread", _STRATEGIES, ours, baseline, repeats)


def _against_baseline(
    title: str, work: dict[str, tuple[Call, Call]], ours: Version, baseline: Version, repeats: int
) -> None:
    rows = []
    for name, (own, theirs) in work.items():
        cases = {"new": partial(own.seconds_each, ours), "old": partial(theirs.seconds_each, baseline)}
        new, old = interleave(cases, repeats).values()
        scale, unit = next(
            (scale, unit) for scale, unit in ((1e3, "ms"), (1e6, "µs"), (1e9, "ns")) if min(new) * scale > 1
        )
        rows.append([name, f"{spread(new, scale, 1)} {unit}", spread(ratios(old, new), 1, 1)])
    table(title, ["Work", "Time", f"× sooner than {baseline.name}"], rows)
