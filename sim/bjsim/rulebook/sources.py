"""From words, phrases and rules files to the arguments of `Rules`."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeAlias

from bjsim.errors import InputError, warn
from bjsim.inputs.files import PathLike, is_file
from bjsim.rulebook.cuts import decks_named_by, in_cards
from bjsim.rulebook.game import Game
from bjsim.rulebook.games import USUAL_GAME, game_named
from bjsim.rulebook.phrases import note_aside, read_phrases
from bjsim.rulebook.rules_file import read_rules_file
from bjsim.rulebook.words import (
    CHOICES,
    checked_value,
    read_words,
)

GameLike: TypeAlias = PathLike | type[Game[Any]]

RulesSource: TypeAlias = PathLike | Sequence[PathLike]


def read_rules(source: RulesSource, overrides: dict[str, Any], game: GameLike = USUAL_GAME) -> dict[str, Any]:
    """Return the arguments for `Rules` that phrases or a file stand for. Of several sources, the later wins."""
    found: dict[str, Any] = {}
    for part in source if isinstance(source, list | tuple) else [source]:
        if not isinstance(part, str | os.PathLike):
            raise InputError(f'Rules are words like "h17,ls", the path of a TOML file, or a Rules; not {part!r:.60}.')
        text, settings = read_rules_file(part) if _is_rules_file(part) else (os.fspath(part), {})
        with naming_file(part):
            chosen = settings_said(text, found | settings | overrides, game)
        for name in {"game", "penetration", "hole_card"} & chosen.keys() & overrides.keys():
            if name != "game" or game_named(chosen[name]) is not game_named(overrides[name]):
                warn(f"The rules say {chosen[name]}, but `{name}={overrides[name]}` is used.")
        if "variants" in chosen:
            chosen["variants"] += found.get("variants", ())
        found |= settings | chosen
        if _is_rules_file(part) and "penetration" in settings | chosen:
            found["penetration"] = in_cards(found["penetration"])
    return found | overrides


def settings_said(text: str, known: dict[str, Any], game: GameLike = USUAL_GAME) -> dict[str, Any]:
    """Return what phrases set, beside what is `known` otherwise. They never name a file."""
    said = read_phrases(text, game_named(known.get("game", game)))
    kind = game_named(said.settings.get("game") or known.get("game", game))
    chosen = read_words(said.words, kind.variants) | said.settings
    note_aside(said.aside)
    decks = (known | chosen).get("decks")
    if decks is None and (named := decks_named_by(chosen.get("penetration", ""))):
        if named != CHOICES["decks"].default:
            warn(f"No decks are named, so {chosen['penetration']} is taken to be of {named} decks.")
        chosen["decks"] = named
    if behind := chosen.pop("behind", None):
        if "penetration" in chosen:
            raise InputError(f"The rules give two cuts: {chosen['penetration']}, and {behind} decks off. Keep one.")
        whole_shoe = checked_value("decks", decks or kind.defaults.get("decks", CHOICES["decks"].default))
        chosen["penetration"] = f"{whole_shoe - float(behind):g}/{whole_shoe}"
    return chosen


def _is_rules_file(source: RulesSource) -> bool:
    """Return whether some rules name a file. A phrase may have a dot or a slash too, so the file must be there."""
    if not isinstance(source, str):
        return isinstance(source, os.PathLike)
    return source.lower().endswith(".toml") or bool(re.search(r"[./\\]", source) and is_file(source))


@contextmanager
def naming_file(source: RulesSource) -> Iterator[None]:
    """Put the file's name before any error, where the rules come from one."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{source}: {error}" if _is_rules_file(source) else str(error)) from None
