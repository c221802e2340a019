"""`sweep`: a grid of games."""

from __future__ import annotations

import hashlib
import itertools
import json
import math
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any

from bjsim.analysis.figures import run_figures
from bjsim.analysis.page import Grid, Page, counted, percent, with_error
from bjsim.analysis.result import PARTIAL
from bjsim.analysis.running import Work, read_goal, uses_expected
from bjsim.analysis.saved import Records, Saved, frame, rules_figures
from bjsim.analysis.seating import PLAY_OPTIONS, Play, checked, play_figures, play_from, play_inputs, seated
from bjsim.confidence import decimals
from bjsim.errors import InputError, one_of
from bjsim.inputs.files import PathLike
from bjsim.inputs.grid import scalars
from bjsim.inputs.numbers import Number
from bjsim.rulebook.rules import Rules, as_rules, describe, read_rules, settings_of
from bjsim.solver.named import solved_name
from bjsim.version import VERSION

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MOST_GAMES = 10_000
_AXES = ("rules", "decks", "penetration", *PLAY_OPTIONS)


class Sweep(Saved):
    """One row for each game of the grid."""

    _kind = "sweep"

    @property
    def summary(self) -> pd.DataFrame:
        """A tidy table: a `vary_` column for each axis, then the figures of a run."""
        return frame([scalars(row) for row in self._document["rows"]])

    def plot_ev(self, ax: Axes | None = None) -> Axes:
        """Each game's EV with its 95% interval: the first axis across, a line for each of the others."""
        from bjsim.plots import sweep

        return sweep.grid(ax, self._document["rows"], self._document["axes"], self._document["title"])

    def _csv_tables(self) -> dict[str, Records]:
        return {"summary.csv": [scalars(row) for row in self._document["rows"]]}

    def _figures(self) -> dict[str, Callable[[], Figure]]:
        from bjsim.plots.style import alone

        return {"ev.png": lambda: alone(self.plot_ev)}

    def _page(self) -> Page:
        rows, axes = self._document["rows"], self._document["axes"]
        counts = any("count" in row for row in rows)
        lines = [
            [
                *(row[f"vary_{axis}"] for axis in axes),
                with_error(row["ev"], row["ev_se"]),
                percent(row["house_edge"], decimals(row["ev_se"])),
                f"{row['sd'] or 0:.3f}",
            ]
            + [f"{row['score']:.1f}" if row["score"] else "-"] * counts
            for row in rows
        ]
        header = [*(axis.replace("_", " ").capitalize() for axis in axes), "EV ± error", "House edge", "Deviation"]
        dealt = f"{counted(len(rows), 'game')}, {counted(sum(row['rounds'] for row in rows), 'round')}"
        subtitle = f"{dealt}, {rows[0]['estimator']} estimator, {self._provenance()}"
        return Page(
            self._document["title"],
            subtitle,
            [],
            [Grid(header + ["SCORE"] * counts, lines, len(axes))],
            [PARTIAL] * self.partial,
        )


def sweep(
    rules: Rules | PathLike = "",
    vary: Mapping[str, Iterable[Any]] | Iterable[tuple[str, Iterable[Any]]] = (),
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
) -> Sweep:
    """Simulate every combination, as in `vary={"decks": [1, 2, 6], "rules": ["s17", "h17+ls"]}`.

    An axis is `rules`, `decks`, `penetration`, or any of `play`, which is `simulate`'s `strategy`, `count`,
    `indices`, `ramp`, `true_count`, `deck_estimate`, `others` and `spots`. A row has the figures that
    `simulate` gives for its game with the same seed and estimator; here that is `expected` by default.
    """
    base, goal, expected = as_rules(rules), read_goal(hands, precision), uses_expected(estimator, True)
    axes = _axes(vary.items() if isinstance(vary, Mapping) else vary)
    games = []
    for values in itertools.product(*axes.values()):
        labels = {axis: _label(value) for axis, value in zip(axes, values, strict=True)}
        try:
            game, way = _game(base, play, zip(axes, values, strict=True))
            games.append((labels, checked(game, way, expected=expected), way))
        except InputError as error:
            raise InputError(
                f"With {', '.join(f'{axis}={label}' for axis, label in labels.items())}: {error}"
            ) from None
    work = Work(goal, seed, jobs, executor, checkpoint, resume, progress)
    described = (
        [labels, rules_figures(one.rules), play_figures(one), play_inputs(one), solved_name(way.strategy)]
        for labels, one, way in games
    )
    digest = hashlib.sha256(json.dumps(list(described)).encode()).hexdigest()
    with work.started({"the grid": digest, "expected": expected}, len(games)):
        for labels, seating, way in games[len(work.rows) :]:
            job = work.job(seated(seating, way))
            dealt = work.deal(job)
            row = {f"vary_{axis}": label for axis, label in labels.items()} | run_figures(job, dealt) | work.figures
            work.rows.append(row | {"seconds": dealt.seconds, "version": VERSION})
            if work.interrupted:
                break
    title = f"Varying {' and '.join(axes)} from {describe(base)}"
    figures = rules_figures(base) | work.figures | {"seconds": sum(row["seconds"] for row in work.rows)}
    own = {one.chart.name: play_inputs(one) for _, one, way in games if not solved_name(way.strategy)}
    return work.finish(
        Sweep(figures | {"title": title, "axes": [*axes], "rows": work.rows, "inputs": own}, work.checkpoint)
    )


def _axes(vary: Iterable[tuple[str, Iterable[Any]]]) -> dict[str, list[Any]]:
    """`rules` may come again, as `rules_2` and so on, to cross one rule with another."""
    axes: dict[str, list[Any]] = {}
    for typed, values in vary:
        name = one_of("thing to vary", typed.replace("-", "_"), _AXES)
        if name in axes and name != "rules":
            raise InputError(f"{name} is varied twice. List its values once.")
        name = f"rules_{sum(axis.startswith('rules') for axis in axes) + 1}" if name in axes else name
        axes[name] = [value.strip() for value in values.split(",")] if isinstance(values, str) else list(values)
        if not axes[name] or any(isinstance(value, str) and not value for value in axes[name]):
            raise InputError(f"A value of {name} is empty. Write it like --vary decks=1,2,6.")
    if not axes:
        raise InputError("There is nothing to vary. Add something like --vary decks=1,2,6.")
    if (games := math.prod(map(len, axes.values()))) > MOST_GAMES:
        raise InputError(f"That makes {games:,} games, and the limit is {MOST_GAMES:,}. Vary less.")
    return axes


def _game(base: Rules, play: dict[str, Any], choices: Iterable[tuple[str, Any]]) -> tuple[Rules, Play]:
    settings, play = settings_of(base), dict(play)
    for axis, value in sorted(choices, key=lambda choice: not choice[0].startswith("rules")):
        if axis.startswith("rules"):
            settings |= settings_of(value) if isinstance(value, Rules) else read_rules(value, {}, base.game)
        else:
            (play if axis in PLAY_OPTIONS else settings)[axis] = value
    uncut = Rules(**{key: value for key, value in settings.items() if key != "penetration"})
    # A fresh or infinite shoe in the grid has no cut card.
    return Rules(**settings) if uncut.cut else uncut, play_from(play)


def _label(value: Any) -> str:
    return str(
        getattr(value, "name", None) or getattr(value, "__name__", "table" if hasattr(value, "itertuples") else value)
    )
