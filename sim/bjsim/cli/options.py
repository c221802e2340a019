"""The options that commands share. Values stay text: the API reads and checks them."""

from collections.abc import Callable, Sequence
from dataclasses import fields
from functools import wraps
from typing import Any, TypeVar, cast

import click

from bjsim.errors import InputError
from bjsim.rulebook.games import USUAL_GAME, all_games
from bjsim.rulebook.rules import Rules
from bjsim.work import options as declared

Command = TypeVar("Command", bound=Callable[..., Any])
_DEALING = ("run", "compare")


def text(
    *names: str, metavar: str, help: str, joins: bool = False, required: bool = False
) -> Callable[[Command], Command]:
    """An option with a value. Given again, it is a list if it `joins`; else another value is refused."""

    def gathered(context: click.Context, option: click.Parameter, values: tuple[str, ...]) -> Any:
        if len(set(values)) > 1 and not joins:
            several = " To try each in turn, use `bjsim sweep --vary`." if context.info_name in _DEALING else ""
            raise InputError(f"{names[0]} is given as {' and as '.join(dict.fromkeys(values))}. Keep one.{several}")
        return list(values) if joins and len(values) > 1 else values[-1] if values else None

    return click.option(*names, metavar=metavar, help=help, multiple=True, callback=gathered, required=required)


def together(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    """Several options as one decorator."""

    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def flags(
    *groups: type, only: Sequence[str] = (), but: Sequence[str] = (), lists: Sequence[str] = ()
) -> Callable[[Command], Command]:
    """The options of some declarations in `work/options.py`. `lists` may be given several times here."""
    made: list[Callable[[Any], Any]] = []
    for one in (one for group in groups for one in fields(group)):
        if one.metadata and one.name not in but and (one.name in only or not only):
            names = [f"--{name}" for name in (one.metadata["flag"] or one.name.replace("_", "-")).split()]
            about, joins = one.metadata["help"], one.metadata["joins"] or one.name in lists
            if one.default is False:
                made.append(click.option(*names, one.name, is_flag=True, help=about))
            else:
                about += "" if one.default is None else f"  [default: {one.default}]"
                made.append(text(*names, one.name, metavar=one.metadata["metavar"], help=about, joins=joins))
    return together(*made)


def given(options: dict[str, Any]) -> dict[str, Any]:
    """Only what the user typed, so that the API's defaults are the only ones."""
    return {name: value for name, value in options.items() if value is not None}


def take_rules(options: dict[str, Any]) -> Rules:
    """Take the game's options out, as `Rules`."""
    return declared.take_rules(options.pop("rules"), options)


def take_plan(typed: dict[str, Any]) -> dict[str, Any]:
    """For a command that has no study: what was typed over any plan, with the game as `rules`."""
    like, table = typed.pop("like"), typed.pop("table")
    if like is None and table is None:
        return {"rules": take_rules(typed)} | typed
    from bjsim.work.plans import with_plan

    unset = dict.fromkeys(name for name in typed if name not in declared.RULE_KEYWORDS)
    return unset | with_plan(like, table, typed, typed)


def rule_arguments(command: Command) -> Command:
    """Words after the command's name are rules, as if they came after any --rules."""

    @wraps(command)
    def with_rules(words: tuple[str, ...], **typed: Any) -> Any:
        given = [typed["rules"]] if isinstance(typed["rules"], str) else typed["rules"] or []
        return command(**typed | ({"rules": [*given, " ".join(words)] if given else " ".join(words)} if words else {}))

    return cast(Command, click.argument("words", metavar="[RULES]", nargs=-1)(with_rules))


which_game = text(
    "--game", metavar="NAME|FILE.py", help=f"{', '.join(all_games())}, or your own.  [default: {USUAL_GAME}]"
)
game = together(
    which_game,
    text(
        "--rules",
        metavar="WORDS|FILE",
        help='Such as h17,ls or "8 decks, no DAS"; or a TOML file. See `bjsim help rules`.',
        joins=True,
    ),
    text("--decks", metavar="N", help="1 to 12, or inf."),
)
read_game = together(
    game, text("--hole-card", metavar="READ", help="What you learn of it: exact, or groups such as T or 2-5/6-9.")
)
dealt_game = together(
    read_game,
    text("--penetration", metavar="CUT", help="75%, 0.75, 4.5/6, or cards, as 234 or 78/104.  [default: 75%]"),
)
plan = together(
    text("--from", "like", metavar="FOLDER", help="Take the game, player and bets of a saved run or scout."),
    text("--table", metavar="NAME", help="With --from, another of a scout's tables than the best."),
)
shoe = text("--shoe", metavar="COUNTS", help="Ten counts of cards, ace first, in place of the full shoe.")
chart_out = text("--out", metavar="FILE", help="Save the chart as .csv, or draw it as .png, .svg or .pdf.")
seed = flags(declared.Running, only=["seed"])
output_format = click.option(
    "--format",
    "style",
    type=click.Choice(["table", "json", "csv"], case_sensitive=False),
    default="table",
    show_default=True,
    help="What goes to stdout.",
)
saving = together(
    output_format,
    text("--out", metavar="DIR", help="Checkpoint and save here.  [default: a new folder in results/]"),
    click.option("--no-save", is_flag=True, help="Only print."),
)
