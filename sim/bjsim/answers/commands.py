"""The command line that repeats a saved result, rebuilt from its document."""

from typing import Any

from bjsim.player.library import CHARTS, COUNTS, INDICES, shipped
from bjsim.rulebook.games import USUAL_GAME

_USUAL = {
    "strategy": "basic",
    "others": 0,
    "spots": 1,
    "ramp": "0:1",
    "side_ramp": "0:1",
    "true_count": "floor",
    "deck_estimate": "exact",
}
_PLAY = (
    "strategy",
    "count",
    "indices",
    "ramp",
    "true_count",
    "deck_estimate",
    "side_count",
    "enter",
    "leave",
    "abandon",
)
_SEATS = ("others", "spots", "side_ramp")


def flags(values: dict[str, Any]) -> list[str]:
    """Those that are not None. A value that starts with a minus is joined to its flag."""
    words = []
    for name, value in values.items():
        if value is not None:
            flag, text = f"--{name.replace('_', '-')}", f"{value:.12g}" if isinstance(value, float) else str(value)
            words += [f"{flag}={text}"] if text.startswith("-") else [flag, text]
    return words


def game_flags(document: dict[str, Any]) -> list[str]:
    """The game, its rules and its cut."""
    game = None if document["game"] == USUAL_GAME else document["game"]
    return flags({"game": game, "rules": document["rules"] or None, "penetration": document["penetration"]})


def play_values(figures: dict[str, Any], inputs: dict[str, Any]) -> dict[str, Any]:
    """The options of play that are not the default. The user's own tables go by their files' names."""
    values = {name: figures.get(name) for name in (*_PLAY, *_SEATS)}
    if values["strategy"] not in ("basic", "composition", *shipped(CHARTS)):
        values["strategy"] = f"{values['strategy']}.csv"
    if values["count"] and values["count"] not in shipped(COUNTS):
        values["count"] = (
            ",".join(f"{tag:g}" for tag in inputs["tags"]) if "tags" in inputs else f"{values['count']}.csv"
        )
    if values["indices"]:
        parts = values["indices"].split("+")
        values["indices"] = "+".join(
            part if part in shipped(INDICES) or part.startswith("solved") else f"{part}.csv" for part in parts
        )
    values |= inputs.get("typed", {})
    return {name: None if value == _USUAL.get(name) else value for name, value in values.items()}


def side_bet_flags(figures: dict[str, Any]) -> list[str]:
    """One for each."""
    return [word for name in figures.get("side_bet", "").split() for word in ("--side-bet", name)]


def size_flags(document: dict[str, Any], estimator: str | None) -> list[str]:
    """How much was dealt, and the seed."""
    return flags(
        {
            "hands": document["hands"],
            "precision": document["precision"],
            "estimator": estimator,
            "seed": document["seed"],
        }
    )
