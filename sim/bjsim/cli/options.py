"""The options that commands share. Values stay text: the API reads and checks them."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from bjsim.rulebook.games import all_games
from bjsim.rulebook.rules import Rules
from bjsim.rulebook.words import CHOICES, PRESETS
from bjsim.strategy.library import COUNTS, INDICES, shipped

Command = TypeVar("Command", bound=Callable[..., Any])

RULE_WORDS = (
    "\b\nRule words, each default first:\n"
    + "\n".join(
        f"  {choice.title:24}{'6d 1d..12d inf' if name == 'decks' else ' '.join(choice.words)}"
        for name, choice in CHOICES.items()
    )
    + f"\n  {'presets':24}{' '.join(PRESETS)}"
    + "".join(
        f"\n  {'--game ' + name:24}{' '.join(game.variants)}" for name, game in all_games().items() if game.variants
    )
)


def together(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    """Several options as one decorator."""

    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def given(options: dict[str, Any]) -> dict[str, Any]:
    """Only what the user typed, so that the API's defaults are the only ones."""
    return {name: value for name, value in options.items() if value is not None}


def take_rules(options: dict[str, Any]) -> Rules:
    """Take the game's options out, as `Rules`."""
    named = {name: options.pop(name, None) for name in ("game", "decks", "penetration")}
    return Rules.parse(options.pop("rules") or "", **named)


game = together(
    click.option("--game", metavar="NAME", help=f"{', '.join(all_games())}.  [default: casino]"),
    click.option("--rules", metavar="WORDS|FILE", help="Words such as h17,ls; a preset; or a TOML file."),
    click.option("--decks", metavar="N", help="1 to 12, or inf."),
)
dealt_game = together(
    game, click.option("--penetration", metavar="CUT", help="75%, 0.75, 4.5/6, or a number of cards.  [default: 75%]")
)
strategy = click.option("--strategy", metavar="NAME|FILE", help="See `bjsim strategy list`.  [default: basic]")
seed = click.option("--seed", metavar="N", help="Repeats a run. Without it, one is drawn and printed.")
jobs = click.option("--jobs", metavar="N", help="Threads. The figures do not depend on it.  [default: all cores]")
output_format = click.option(
    "--format",
    "style",
    type=click.Choice(["table", "json", "csv"], case_sensitive=False),
    default="table",
    show_default=True,
    help="What goes to stdout.",
)
size = together(
    click.option("--hands", metavar="N", help="Rounds, as 1e7, 10M or 10,000,000.  [default: 1e7]"),
    click.option("--precision", metavar="SE", help="Run until the standard error is this small, as 0.001%."),
    click.option("--estimator", metavar="plain|expected", help="`expected` takes the luck of the draw out of the EV."),
    seed,
    jobs,
    click.option("--scheduler", "executor", metavar="ADDRESS", help="Deal on a dask.distributed cluster."),
)
saving = together(
    output_format,
    click.option("--out", metavar="DIR", help="Checkpoint and save here.  [default: a new folder in results/]"),
    click.option("--no-save", is_flag=True, help="Only print."),
    click.option("--resume", is_flag=True, help="Finish the work in --out. Give the same options again."),
)
judging = together(
    click.option("--true-count", metavar="floor|truncate|round", help="How it is rounded.  [default: floor]"),
    click.option("--deck-estimate", metavar="exact|half|full", help="How the decks left are judged.  [default: exact]"),
)
seats = together(
    click.option("--others", metavar="N", help="Other players, who play basic.  [default: 0]"),
    click.option("--spots", metavar="N", help="Your own hands, 1 to 3.  [default: 1]"),
)
pace = click.option("--rounds-per-hour", metavar="N", help="For the figures per hour.  [default: 100]")
unit = click.option("--unit", metavar="MONEY", help="What one unit is worth.  [default: 10]")


def count(*, multiple: bool = False) -> Callable[[Command], Command]:
    return click.option(
        "--count", metavar="NAME|FILE|TAGS", multiple=multiple, help=f"{', '.join(shipped(COUNTS))}, or your own."
    )


def indices(*, multiple: bool = False) -> Callable[[Command], Command]:
    names = ", ".join(shipped(INDICES))
    return click.option(
        "--indices", metavar="NAME|FILE", multiple=multiple, help=f"{names}, or your own; join several with +."
    )


def ramp(*, multiple: bool = False) -> Callable[[Command], Command]:
    return click.option(
        "--ramp",
        metavar="COUNT:BET,...",
        multiple=multiple,
        help="Units by count, as 0:1,1:2,2:4. A bet of 0 sits out.",
    )


def counting(*, multiple: bool = False) -> Callable[[Command], Command]:
    """Everything about counting and seats."""
    return together(count(multiple=multiple), indices(multiple=multiple), ramp(multiple=multiple), judging, seats)
