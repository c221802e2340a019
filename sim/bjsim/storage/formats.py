"""The versions of `result.json`: what each must hold, and how an older one is brought up to date."""

import json
import math
from typing import Any, NoReturn

FORMAT_VERSION = 2

# A shape is a dict of the keys that must be there, a list of the one shape of its items, or the types of a value.
_NUMBER, _TEXT = (int, float), (str,)
_MAYBE = (*_NUMBER, type(None))
_SPREAD = {"rounds": _NUMBER, "ev": _MAYBE, "ev_se": _MAYBE, "sd": _MAYBE}
_BUSTS = {"player_bust_rate": _MAYBE, "dealer_bust_rate": _MAYBE}
_RUN = (
    _SPREAD
    | _BUSTS
    | {"ev": _NUMBER, "strategy": _TEXT, "estimator": _TEXT, "shoes": _NUMBER, "spots": _NUMBER, "others": _NUMBER}
)
_SHAPES: dict[str, dict[str, Any]] = {
    "run": _RUN
    | {
        "inputs": {"chart": [_TEXT]},
        "tables": {
            "by_upcard": [_SPREAD | _BUSTS | {"upcard": _TEXT}],
            "by_hand": [_SPREAD | {"hand": _TEXT, "upcard": _TEXT}],
            "outcomes": [{"net": _NUMBER, "rounds": _NUMBER, "frequency": _NUMBER}],
            "convergence": [{"rounds": _NUMBER, "ev": _NUMBER, "ev_se": _MAYBE}],
        },
    },
    "compare": {
        "strategies": [_RUN | {"name": _TEXT, "difference": _NUMBER, "difference_se": _MAYBE}],
        "tables": {
            "by_upcard": [_SPREAD],
            "differences": [dict.fromkeys(("strategy", "hand", "upcard", "first", "play"), _TEXT)],
        },
    },
    "sweep": {"rows": [_RUN], "axes": [_TEXT]},
    "risk": {
        "ruin": _NUMBER,
        "tables": {"fan": [dict.fromkeys(("rounds", "p5", "p25", "p50", "p75", "p95"), _NUMBER)], "paths": [[_NUMBER]]},
    },
    "scout": {"tables": [{"name": _TEXT, "win_per_hour": _NUMBER, "win_per_hour_se": _MAYBE}]},
}
_COUNTED = {
    "ramp": _TEXT,
    "true_count": _TEXT,
    "by_count": [_SPREAD | {"true_count": _NUMBER, "frequency": _NUMBER, "bet": _NUMBER}],
    "inputs": {"tags": [_NUMBER], "start": _NUMBER, "count_range": [_NUMBER]},
}
_BY_DEPTH = {
    "by_penetration": [_SPREAD | {"penetration": _NUMBER, "score": _MAYBE}],
    "tables": {
        "stances": [{"true_count": _NUMBER, "seated": (bool,), "bet": _NUMBER, "spots": _NUMBER}],
        "by_depth": {
            name: [_NUMBER] for name in ("depth", "stance", "rounds", "net", "squares", "score", "score_squares")
        },
    },
}


class DamagedError(ValueError):
    """A document that is not as bjsim writes them. The message says where."""


def read_document(content: bytes) -> dict[str, Any] | None:
    """Checked and up to date; None if its format is newer than this release. `format_version` stays as stored."""
    document: dict[str, Any] = json.loads(content, parse_constant=_not_a_number, parse_float=_finite)
    _check(document, {"format_version": (int,), "kind": _TEXT, "version": _TEXT}, "")
    if document["format_version"] > FORMAT_VERSION:
        return None
    _check(document, _SHAPES[document["kind"]], "")
    if document["kind"] == "run" and "count" in document:
        _check(document, _COUNTED, "")
        _check(document, _BY_DEPTH if document["format_version"] > 1 else {}, "")
    if document["format_version"] == 1 and document["kind"] == "run":
        _add_played_rate(document)
    return document


def _add_played_rate(run: dict[str, Any]) -> None:
    """Format 1 took its rates over all rounds, those sat out too. They stay as stored, and are marked."""
    sat_out = math.fsum(row["frequency"] for row in run.get("by_count", ()) if not row["bet"])
    run.setdefault("played_rate", 1 - sat_out)
    if sat_out:
        run["rates_include_unplayed"] = True


def _check(value: Any, shape: Any, place: str) -> None:
    if not isinstance(value, shape if isinstance(shape, tuple) else type(shape)):
        raise DamagedError(f"{place or 'it'} is of the wrong kind")
    if isinstance(shape, dict):
        for key, inner in shape.items():
            if key not in value:
                raise DamagedError(f"{place}.{key} is missing".lstrip("."))
            _check(value[key], inner, f"{place}.{key}".lstrip("."))
    elif isinstance(shape, list):
        for item in value:
            _check(item, shape[0], place)


def _not_a_number(word: str) -> NoReturn:
    raise DamagedError(f"it holds {word}")


def _finite(text: str) -> float:
    return number if math.isfinite(number := float(text)) else _not_a_number(text)
