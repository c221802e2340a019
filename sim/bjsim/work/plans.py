"""Reads a call's keywords, over the saved result that `like=` names."""

from collections.abc import Collection, Mapping
from typing import Any

from bjsim.errors import InputError, quietly
from bjsim.options.options import Options, without_none


def read_options(keywords: Mapping[str, Any], *, leave_out: Collection[str] = (), **parameters: Any) -> Options:
    """Return a call's options. With a plan, they fall back on all its values but those to `leave_out`."""
    given = without_none({**keywords, **parameters})
    if "like" not in given:
        if "table" in given:
            raise InputError("`table=` names a table of a saved scout. Add `like=` with its folder.")
        return Options.of(given)
    from bjsim.answers.loading import load
    from bjsim.answers.result import Result
    from bjsim.answers.scouting import Scouting
    from bjsim.options.plan import over_plan

    saved = given["like"] if hasattr(given["like"], "to_dict") else load(given["like"])
    if not isinstance(saved, Result | Scouting):
        raise InputError("`like=` takes a saved run or a saved scout, and this is neither.")
    if not given.get("rules"):
        given.pop("rules", None)
    return over_plan(saved._plan(given), given, leave_out)


def has_a_ramp(keywords: Mapping[str, Any]) -> bool:
    """Return whether the plan that some keywords name has bets that go by the count."""
    of_the_plan = {name: keywords.get(name) for name in ("like", "table", "game")}
    with quietly():
        ramp = read_options(of_the_plan).fallbacks.get("ramp")
    return ramp is not None and len(ramp.steps) > 1
