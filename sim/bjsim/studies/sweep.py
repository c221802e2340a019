"""`sweep`: a grid of games."""

import hashlib
import itertools
import json
import math
import os
from collections.abc import Iterable, Mapping
from typing import Any

from bjsim.answers.saved import rules_figures
from bjsim.answers.sweep import Sweep
from bjsim.errors import InputError, one_of, warn
from bjsim.inputs.numbers import Number
from bjsim.rulebook.rules import Rules, RulesLike, describe, read_rules, settings_of
from bjsim.rulebook.words import CHOICES, PRESETS, split_words
from bjsim.solver.strategies import solved_name
from bjsim.version import VERSION
from bjsim.work.figures import Tallied
from bjsim.work.options import Play, Running, accepts, check_names, names_in, take, take_rules
from bjsim.work.preparing import prepared
from bjsim.work.running import Work, uses_expected
from bjsim.work.seating import Request, play_figures, play_inputs, read_play

MOST_GAMES = 10_000
_AXES = ("rules", "decks", "penetration", *names_in(Play))


@accepts(Play, Running)
def sweep(
    rules: RulesLike = "",
    vary: Mapping[str, Any] | Iterable[tuple[str, Any] | str] = (),
    hands: Number | None = None,
    seed: Number | None = None,
    **options: Any,
) -> Sweep:
    """Simulate every combination, as in `vary={"decks": [1, 2, 6], "rules": ["s17", "h17+ls"]}`.

    An axis is `rules`, `decks`, `penetration`, or any of `simulate`'s options of play. A row has the figures
    that `simulate` gives for its game with the same seed and estimator; here that is `expected` by default.
    """
    options = check_names(options, sweep) | {"hands": hands, "seed": seed}
    axes = _axes(vary)
    for name in (axis for axis in axes if options.get(axis) is not None):
        warn(f"{name} is varied, so --{name.replace('_', '-')} has no effect.")
    fixed = {name: options[name] for name in ("decks", "penetration") if options.get(name) is not None}
    base, running = take_rules(rules, options), take(Running, options)
    games: list[tuple[dict[str, str], Request]] = []
    for chosen in itertools.product(*(list(zip(_labels(values), values, strict=True)) for values in axes.values())):
        labels = {axis: label for axis, (label, _) in zip(axes, chosen, strict=True)}
        values = {axis: value for axis, (_, value) in zip(axes, chosen, strict=True)}
        try:
            play = take(Play, options | values)
            games.append(
                (labels, read_play(_rules_with(base, fixed, values), play, expected=uses_expected(running, True)))
            )
        except InputError as error:
            raise InputError(
                f"With {', '.join(f'{axis}={label}' for axis, label in labels.items())}: {error}"
            ) from None
    work = Work(running)
    with work.started({"the grid": _digest(games), "expected": games[0][1].seating.expected}, len(games)):
        left = games[len(work.rows) :]
        with prepared([request for _, request in left], work.jobs) as seatings:
            for (labels, _), seating in zip(left, seatings, strict=True):
                job = work.job(seating)
                progress = work.deal(job)
                row = {f"vary_{axis}": label for axis, label in labels.items()} | Tallied(job, progress).figures()
                work.rows.append(row | work.figures | {"seconds": progress.seconds, "version": VERSION})
                if work.interrupted:
                    break
    varied = dict.fromkeys("rules" if axis.startswith("rules") else axis.replace("_", " ") for axis in axes)
    document = rules_figures(base) | work.figures | {"seconds": sum(row["seconds"] for row in work.rows)}
    document |= {"title": f"Varying {' and '.join(varied)} from {describe(base)}", "axes": [*axes], "rows": work.rows}
    return work.finish(
        Sweep(
            document | {"inputs": _own_inputs(games), "tables": {"fixed": _fixed(fixed, games[0][1])}}, work.checkpoint
        )
    )


def _axes(vary: Any) -> dict[str, list[Any]]:
    """`rules` may come again, as `rules_2` and so on, to cross one rule with another."""
    listed = (
        vary.items()
        if isinstance(vary, Mapping)
        else vary
        if isinstance(vary, Iterable) and not isinstance(vary, str)
        else [vary]
    )
    axes: dict[str, list[Any]] = {}
    for axis in listed:
        typed, values = (
            axis.partition("=")[::2]
            if isinstance(axis, str)
            else axis
            if isinstance(axis, tuple | list) and len(axis) == 2
            else (axis, "")
        )
        name = one_of("thing to vary", str(typed).replace("-", "_"), _AXES)
        if name in axes and name != "rules":
            raise InputError(f"{name} is varied twice. List its values once.")
        if name in axes:
            name = f"rules_{sum(axis.startswith('rules') for axis in axes) + 1}"
        axes[name] = _values(name, values)
    if not axes:
        raise InputError("There is nothing to vary. Add something like --vary decks=1,2,6.")
    if (games := math.prod(map(len, axes.values()))) > MOST_GAMES:
        raise InputError(f"That makes {games:,} games, and the limit is {MOST_GAMES:,}. Vary less.")
    return axes


def _values(name: str, given: Any) -> list[Any]:
    if isinstance(given, str):
        values: list[Any] = [value.strip() for value in given.split(",")]
        steps = [value.partition(":")[0] for value in values if value.count(":") == 1]
        if (
            name.endswith("ramp")
            and steps
            and len(values) > 1
            and (len(set(steps)) > 1 or len(steps) < len(values))
            and any(step != "0" for step in steps)
        ):
            raise InputError(
                f"Commas part the values of {name}, so each step of {given} would be a flat bet. "
                "Join a ramp's steps with +, like ramp=0:1+2:4,0:1+2:8."
            )
    else:
        alone = not isinstance(given, Iterable) or isinstance(given, Mapping) or hasattr(given, "itertuples")
        values = [given] if alone else list(given)
    if not values or any(isinstance(value, str) and not value for value in values):
        raise InputError(f"A value of {name} is empty. Write it like --vary decks=1,2,6.")
    return values


def _rules_with(base: Rules, fixed: dict[str, Any], values: dict[str, Any]) -> Rules:
    """A varied word overrides the base's. `decks` and `penetration`, fixed or varied, override any word."""
    settings, usual = settings_of(base), Rules(game=base.game)
    for value in (value for axis, value in values.items() if axis.startswith("rules")):
        changes = settings_of(value) if isinstance(value, Rules) else read_rules(value, {}, base.game)
        if isinstance(value, str) and set(split_words(value)) & set(PRESETS):
            for name in CHOICES.keys() & changes.keys() - fixed.keys():
                if getattr(usual, name) != getattr(base, name) != changes[name]:
                    word = CHOICES[name].word_for(getattr(base, name))
                    warn(f"The preset in {value} overrides {word}. To keep that, vary {value}+{word}.")
        settings |= changes
    settings |= fixed | {axis: values[axis] for axis in ("decks", "penetration") if axis in values}
    uncut = Rules(**{key: value for key, value in settings.items() if key != "penetration"})
    return Rules(**settings) if uncut.cut else uncut  # a fresh or infinite shoe in the grid has no cut card


def _labels(values: list[Any]) -> list[str]:
    """Never one for two values."""

    def label(value: Any) -> str:
        if isinstance(value, os.PathLike) or hasattr(value, "itertuples"):
            return "table" if hasattr(value, "itertuples") else os.fspath(value)
        return str(getattr(value, "name", None) or getattr(value, "__name__", value))

    labels = [label(value) for value in values]
    return [
        f"{one} ({labels[:place].count(one) + 1})" if one in labels[:place] else one for place, one in enumerate(labels)
    ]


def _digest(games: list[tuple[dict[str, str], Request]]) -> str:
    described = [
        [labels, rules_figures(seating.rules), play_figures(seating), play_inputs(seating, play)]
        for labels, (play, seating) in games
    ]
    return hashlib.sha256(json.dumps(described).encode()).hexdigest()


def _own_inputs(games: list[tuple[dict[str, str], Request]]) -> dict[str, Any]:
    """The user's charts by their names; or as they were typed, where two have one name."""
    own = [(labels, request) for labels, request in games if not solved_name(request.play.strategy)]
    charts = {(request.seating.chart.name, labels.get("strategy")) for labels, request in own}
    shared = len({name for name, _ in charts}) < len(charts)
    return {
        labels["strategy"] if shared else seating.chart.name: play_inputs(seating, play)
        for labels, (play, seating) in own
    }


def _fixed(fixed: dict[str, Any], first: Request) -> dict[str, str]:
    """What the command that repeats the sweep needs, beside its rows."""
    typed: dict[str, str] = play_inputs(first.seating, first.play)["typed"]
    penetration = first.seating.rules.penetration
    return (
        typed
        | {name: str(value) for name, value in fixed.items()}
        | ({} if penetration is None else {"penetration": str(penetration)})
    )
