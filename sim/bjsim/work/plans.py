"""`like=`, which is `--from`: a saved run, or a table of a saved scout, as the defaults of another question."""

import inspect
import os
from collections.abc import Collection
from functools import wraps
from typing import Any, cast

from bjsim.errors import InputError, gathering_warnings, quietly, warn
from bjsim.inputs.numbers import amount, whole
from bjsim.player.counts import Count
from bjsim.player.ramps import FLAT, Ramp
from bjsim.rulebook.rules import Rules, full_shoe, read_rules, settings_of, with_overrides
from bjsim.solver.index_sets import is_built_in
from bjsim.solver.strategies import solved_name
from bjsim.work.options import RULE_KEYWORDS, Function
from bjsim.work.seating import BY_THE_COUNT

_OF_THE_COUNT = ("count", "start", "true_count", "deck_estimate")


def plannable(function: Function) -> Function:
    """Gives a study `like` and `table`. Its `options["like"]` then has what was really given."""
    signature = inspect.signature(function)
    *own, others = signature.parameters.values()
    added = [inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None) for name in ("like", "table")]

    @wraps(function)
    def planned(*arguments: Any, like: Any = None, table: str | None = None, **options: Any) -> Any:
        if like is None and table is None:
            return function(*arguments, **options)
        given = signature.bind_partial(*arguments).arguments | options
        with gathering_warnings():
            options = with_plan(like, table, given, signature.parameters)
            folder = like if isinstance(like, str | os.PathLike) else "saved"
            return function(**options, like={"from": folder, "table": table} | given)

    planned.__signature__ = signature.replace(parameters=[*own, *added, others])  # type: ignore[attr-defined]
    return cast(Function, planned)


def with_plan(like: Any, table: str | None, given: dict[str, Any], wanted: Collection[str]) -> dict[str, Any]:
    """The given options, over those of the plan that are `wanted`. `rules` has all of the game."""
    from bjsim.answers.loading import load

    given = {name: value for name, value in given.items() if value is not None}
    if like is None:
        if table is not None:
            raise InputError("--table names a table of a saved scout. Add --from FOLDER.")
        return given
    saved = like if hasattr(like, "to_dict") else load(like)
    if not hasattr(saved, "_plan"):
        raise InputError("--from takes a saved run or a saved scout, and this is neither.")
    game, plan = saved._plan(table)
    rules = _overridden(game.as_rules(given.get("game")), given)
    _fit(plan, given, wanted, rules != game.as_rules(given.get("game")))
    if "ruin" in given:  # which asks for a bankroll
        plan.pop("bankroll", None)
    _warn_of_what_is_left(plan, given, wanted)
    rest = {name: value for name, value in given.items() if name not in RULE_KEYWORDS}
    return {name: value for name, value in plan.items() if name in wanted} | rest | {"rules": rules}


def _overridden(rules: Rules, given: dict[str, Any]) -> Rules:
    """Words change the plan's rules. Its cut stays the same share of the shoe."""
    words, overrides = given.get("rules") or "", {name: given.get(name) for name in RULE_KEYWORDS}
    if isinstance(words, Rules):
        return with_overrides(words, **overrides)
    changes = read_rules(words, {name: value for name, value in overrides.items() if value is not None}, rules.game)
    settings: dict[str, Any] = settings_of(rules) | {"penetration": None} | changes
    uncut = Rules(**settings)
    if "penetration" in changes or not (rules.cut and uncut.cut):
        return uncut
    return with_overrides(uncut, penetration=f"{rules.cut}/{sum(full_shoe(rules))}")


def _fit(plan: dict[str, Any], given: dict[str, Any], wanted: Collection[str], is_another_game: bool) -> None:
    """Change the plan so that what was solved or chosen for its game and count is made again for others."""
    chart, indices = (getattr(plan.get(name), "name", plan.get(name, "")) for name in ("strategy", "indices"))
    if solved_name(chart):
        plan["strategy"] = chart
    if indices and is_built_in(indices) and (is_another_game or given.keys() & set(_OF_THE_COUNT)):
        plan["indices"] = indices
    if str(given.get("count", "")).lower() == "none":
        for name in (*_OF_THE_COUNT, *BY_THE_COUNT, "walk_minutes"):
            plan.pop(name, None)
    elif "count" in given and "count" in plan and Count.load(given["count"]).tags != Count.load(plan["count"]).tags:
        plan.pop("start", None)
        _check_no_bets_go_by("another count", plan, given, wanted)
    elif "start" in given and "start" in plan and whole(given["start"], "--start", -1000, 1000) != plan["start"]:
        _check_no_bets_go_by("another start", plan, given, wanted)


def _check_no_bets_go_by(change: str, plan: dict[str, Any], given: dict[str, Any], wanted: Collection[str]) -> None:
    """Refuse to carry the plan's bets over to counts that mean something else."""
    by_count = [name for name in ("ramp", "side_ramp") if "," in plan.get(name, "")]
    by_count += [name for name in ("enter", "leave", "abandon") if name in plan]
    if kept := [f"--{name.replace('_', '-')}" for name in by_count if name in wanted and name not in given]:
        raise InputError(
            f"The plan's bets were made for {change}. Give {' and '.join(kept)} for the new one; "
            "`bjsim ramp --from` with a --bankroll fits a ramp."
        )


def _warn_of_what_is_left(plan: dict[str, Any], given: dict[str, Any], wanted: Collection[str]) -> None:
    if "side_bet" in plan and "side_bet" not in wanted:
        warn("The plan's side bets are left out here.")
    if "table_min" not in wanted and given.keys() & {"ramp", "unit"}:
        bets = plan | given
        unit, ramp = amount(bets.get("unit", 1), "The unit"), Ramp.parse(bets.get("ramp", str(FLAT)))
        lowest, highest = (
            amount(plan.get(name, end), name) for name, end in (("table_min", 0.01), ("table_max", 1e15))
        )
        if not all(lowest <= round(step.bet * unit, 6) <= highest for step in ramp.steps if step.bet):
            warn("Some of these bets are outside the limits of the plan's table.")


def has_a_ramp(like: Any, table: str | None) -> bool:
    """Whether a plan's bets go by the count."""
    with quietly():
        return "," in with_plan(like, table, {}, ["ramp"]).get("ramp", "")
