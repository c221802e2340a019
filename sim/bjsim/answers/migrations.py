"""Brings a result of an earlier format up to today's. No figure changes."""

import copy
import math

from bjsim.answers.format_4 import to_format_4
from bjsim.storage.json_records import Document

# Formats 1 and 2 did not keep the options as they were typed, so they are found again under these keys.
_OF_PLAY = (
    *("strategy", "count", "indices", "ramp", "true_count", "deck_estimate", "side_count"),
    *("enter", "leave", "abandon", "others", "spots", "side_ramp"),
)
_OF_THE_WORK = ("game", "rules", "penetration", "hands", "precision", "estimator", "seed")
_OF_MONEY = ("unit", "rounds_per_hour", "bankroll", "trips", "table_min", "table_max", "stop_loss", "goal")


def up_to_date(document: Document) -> Document:
    """Return a copy of an earlier format's document, as today's format has it."""
    document = copy.deepcopy(document)
    if document["format_version"] < 3:
        document = _to_format_3(document)
    return to_format_4(document)


def _to_format_3(document: Document) -> Document:
    kind = document["kind"]
    inputs = document["inputs"]
    warnings: list[str] = []
    if kind == "sweep":
        document["title"] = document["title"].replace(" and rules_2", "").replace(" and rules_3", "")
    if kind == "scout":
        document |= inputs["play"] | document
        for table in document["tables"]:
            shared = {key: document[key] for key in ("seed", "partial", "bankroll")} | inputs["play"]
            table |= shared | {"estimator": inputs["estimator"] or "expected"} | table
            table |= {"win_per_100": 100 * table["ev"] * table["unit"], "sd_per_100": 10 * table["sd"] * table["unit"]}
    elif kind == "compare":
        for row, own in zip(document["strategies"], inputs, strict=True):
            _add_to_a_run(row, own, warnings)
    else:
        for run in document.get("rows", [document]):
            _add_to_a_run(run, inputs if run is document else {}, warnings)
    return {"warnings": list(dict.fromkeys(warnings)), "typed": _typed(document), **document}


def _add_to_a_run(run: Document, inputs: Document, warnings: list[str]) -> None:
    if "tags" in inputs:
        run |= {"start": inputs["start"], "index_count": max(len(inputs.get("index_plays", ())) - 1, 0)}
    if "win_rate" in run and "played_rate" not in run:
        sat_out = math.fsum(row["frequency"] for row in run.get("by_count", ()) if not row["bet"])
        run["played_rate"] = 1 - sat_out
        if sat_out:
            warnings.append("In this result of bjsim 1.0, the rates count a round that was sat out as a push.")


def _typed(document: Document) -> Document:
    def of_play(run: Document, inputs: Document) -> Document:
        side_bets = run["side_bet"].split() if "side_bet" in run else None
        return {name: run.get(name) for name in _OF_PLAY} | {"side_bet": side_bets, **inputs.get("typed", {})}

    kind = document["kind"]
    inputs = document["inputs"]
    arguments = []
    options = {name: document.get(name) for name in (*_OF_THE_WORK, *_OF_MONEY)}
    if kind == "compare":
        ways = [of_play(*each) for each in zip(document["strategies"], inputs, strict=True)]
        arguments = [way.pop("strategy") for way in ways]
        options |= {name: next((way[name] for way in ways if way[name]), None) for name in ways[0]}
        for name in ("count", "indices", "ramp"):
            options[name] = options[name] and [way[name] or "none" for way in ways]
    elif kind == "sweep":
        rows = document["rows"]
        fixed = document.get("tables", {}).get("fixed", {})
        options |= of_play(rows[0], {}) | {"estimator": rows[0]["estimator"], "penetration": None} | fixed
        axes = {axis: dict.fromkeys(row[f"vary_{axis}"].replace(",", "+") for row in rows) for axis in document["axes"]}
        options = {name: value for name, value in options.items() if name not in axes or name == "rules"}
        options["vary"] = [f"{axis.rstrip('_0123456789')}={','.join(values)}" for axis, values in axes.items()]
    elif kind == "scout":
        arguments = [inputs["file"]]
        options |= of_play(document, {}) | inputs["sizing"] | {"estimator": inputs["estimator"]}
        options |= {"others": None, "ramp": None}
    else:
        options |= of_play(document, inputs) | {"rounds": document.get("trip_rounds")}
        options["progression"] = document.get("progression")
    given = {name: value for name, value in options.items() if value not in (None, "")}
    return {
        "arguments": arguments,
        "options": {name: one if isinstance(one, list) else str(one) for name, one in given.items()},
    }
