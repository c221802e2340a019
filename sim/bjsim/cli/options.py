"""The options that commands share. The API reads and checks their values."""

from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any, TypeVar, cast

import click

from bjsim.errors import InputError
from bjsim.inputs.user_code import is_python_file
from bjsim.options.flags import flag_for, in_flags
from bjsim.options.keywords import GameKeywords, LeadingKeywords, RiskKeywords, options_in
from bjsim.rulebook.games import all_games
from bjsim.rulebook.words import SURVEY_CODES

Command = TypeVar("Command", bound=Callable[..., Any])
_DEALING = ("run", "compare")
_NO_FLAG = ("progress", "checkpoint")  # a command always shows progress, and its --out is the checkpoint
_OTHER_FLAGS: dict[tuple[type, str], list[str]] = {(RiskKeywords, "unit"): ["--bet"]}


def text(
    *names: str, metavar: str, help: str, joins: bool = False, required: bool = False
) -> Callable[[Command], Command]:
    """Make an option with a value. Given again, it is a list if it `joins`; else another value is refused."""

    def gathered(context: click.Context, option: click.Parameter, values: tuple[str, ...]) -> Any:
        if len(set(values)) > 1 and not joins:
            several = " To try each in turn, use `bjsim sweep --vary`." if context.info_name in _DEALING else ""
            raise InputError(f"{names[0]} is given as {' and as '.join(dict.fromkeys(values))}. Keep one.{several}")
        if joins and len(values) > 1:
            return list(values)
        return values[-1] if values else None

    return click.option(*names, metavar=metavar, help=help, multiple=True, callback=gathered, required=required)


def together(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    """Join several options into one decorator."""

    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def flags(
    *groups: type, only: Sequence[str] = (), but: Sequence[str] = (), lists: Sequence[str] = ()
) -> Callable[[Command], Command]:
    """Make a flag of each keyword of some classes in `options/keywords.py`. Those in `lists` may come several times."""
    made: list[Callable[[Any], Any]] = []
    for name, option in options_in(*groups).items():
        if name in (*but, *_NO_FLAG) or (only and name not in only):
            continue
        names = [flag_for(name), *_OTHER_FLAGS.get((groups[-1], name), ()), name]
        about = in_flags(option.meaning)
        if not option.metavar:
            made.append(click.option(*names, is_flag=True, help=about))
            continue
        if option.default is not None:
            about += f"  [default: {in_flags(str(option.default))}]"
        made.append(text(*names, metavar=option.metavar, help=about, joins=option.repeats or name in lists))
    return together(*made)


def leading(*names: str) -> Callable[[Command], Command]:
    """Make the flags of options that the API takes as its first parameters."""
    return flags(LeadingKeywords, only=names)


def rule_arguments(command: Command) -> Command:
    """Take the words after a command's name as its game, or as rules that come after any --rules."""

    @wraps(command)
    def with_rules(words: tuple[str, ...], **flags: Any) -> Any:
        if words and _names_a_game(words):
            game, *rest = words
            if flags["game"] not in (None, game):
                raise InputError(f"The game is given as {game} and as {flags['game']}. Keep one.")
            flags["game"] = game
            words = tuple(rest)
        if words:
            given = [flags["rules"]] if isinstance(flags["rules"], str) else flags["rules"] or []
            flags["rules"] = [*given, " ".join(words)] if given else " ".join(words)
        return command(**flags)

    return cast(Command, click.argument("words", metavar="[GAME] [RULES]", nargs=-1)(with_rules))


def _names_a_game(words: tuple[str, ...]) -> bool:
    if words[0] in SURVEY_CODES and len(words) > 1:
        return False
    return words[0] in all_games() or is_python_file(words[0])


game = together(leading("rules"), flags(GameKeywords, only=["game", "decks"]))
shoe = text("--shoe", metavar="COUNTS", help="Ten counts of cards, ace first, in place of the full shoe.")
chart_out = text("--out", metavar="FILE", help="Save the chart as .csv, or draw it as .png, .svg or .pdf.")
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
