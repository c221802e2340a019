"""The games. Every file here is found and its named classes registered: adding a game edits nothing."""

import importlib
import pkgutil
from functools import cache
from typing import Any

from bjsim.errors import one_of
from bjsim.rulebook.game import Game

USUAL_GAME = "casino"


@cache
def all_games() -> dict[str, type[Game[Any]]]:
    """The games by name."""
    games = {}
    for module in pkgutil.iter_modules(__path__):
        for item in vars(importlib.import_module(f"{__name__}.{module.name}")).values():
            if isinstance(item, type) and issubclass(item, Game) and item.name:
                games[item.name] = item
    return games


def game_named(name: str) -> type[Game[Any]]:
    """The class behind `--game`."""
    return all_games()[one_of("game", name, all_games())]
