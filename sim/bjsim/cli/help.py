"""Help in groups, the everyday options first; and `bjsim help`."""

import inspect
import textwrap
from collections.abc import Callable
from typing import Any

import click

from bjsim.errors import unknown
from bjsim.rulebook.games import all_games
from bjsim.rulebook.words import CHOICES, PRESETS

_FIRST = ("rules", "decks", "hands")
# By parameter. Any that is in none of these is listed first.
_GROUPS = {
    "The table": (
        "game penetration hole_card shoe others seat spots table table_min table_max side_bet side_ramp side_stake"
    ),
    "Counting": "count indices ramp start true_count deck_estimate side_count enter leave abandon quiz",
    "Being human": "errors miscount cover",
    "Money": "unit rounds_per_hour walk_minutes expenses chip steps resize kelly sit_out_below most_spots",
    "Dealing and saving": "seed precision estimator jobs executor java_seed style no_save resume",
}
# Whom the options that a short help leaves out are for, by one of their parameters.
_FOR_WHOM = {"true_count": "the counter's", "executor": "the cluster's"}
_SHOWS_ALL = "bjsim.shows_all_options"  # a key of the context's `meta`
_COMMANDS = {
    "Start here": "run compare play",
    "What a game costs, and how to play it": "solve hand strategy side-bet sweep",
    "Counting and money": "scout ramp risk indices drill",
    "Rounds and saved results": "deal replay report",
}


class Grouped(click.Command):
    """A command whose help lists its `everyday` options, by parameter. With --help-all it lists all, by subject."""

    def __init__(self, *arguments: Any, everyday: str = "", **keywords: Any) -> None:
        super().__init__(*arguments, **keywords)
        self.everyday = everyday.split()
        if everyday:
            shown = "Show every option, by subject."
            flag = click.Option(["--help-all"], is_flag=True, is_eager=True, expose_value=False, help=shown)
            flag.callback = _show_all_options
            self.params.append(flag)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        options = {one.name or "": one for one in self.get_params(ctx) if isinstance(one, click.Option)}
        if self.everyday and not ctx.meta.get(_SHOWS_ALL):
            _write_options(ctx, formatter, "Options", [options[name] for name in self.everyday])
            whose = [words for name, words in _FOR_WHOM.items() if name in options]
            among = f", {' and '.join(whose)} among them" if whose else ""
            formatter.write_paragraph()
            formatter.write_text(f"`{ctx.command_path} --help-all` shows every option{among}.")
            return
        group_of = {name: title for title, names in _GROUPS.items() for name in names.split()}
        names = sorted(options, key=lambda name: (name.startswith("help"), name not in _FIRST))
        for title in ("Options", *_GROUPS):
            own = [options[name] for name in names if group_of.get(name, "Options") == title]
            _write_options(ctx, formatter, title, own)


def _write_options(ctx: click.Context, formatter: click.HelpFormatter, title: str, options: list[click.Option]) -> None:
    if records := [record for option in options if (record := option.get_help_record(ctx))]:
        with formatter.section(title):
            formatter.write_dl(records, col_max=24)


def _show_all_options(ctx: click.Context, _: click.Parameter, is_asked: bool) -> None:
    if is_asked:
        ctx.meta[_SHOWS_ALL] = True
        click.echo(ctx.get_help())
        ctx.exit()


class Listed(click.Group):
    """A group whose commands are listed by subject, each with its whole first sentence."""

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        group_of = {name: title for title, names in _COMMANDS.items() for name in names.split()}
        commands = commands_of(self, ctx)
        order = [*group_of, *commands]
        others = "Help" if ctx.parent is None else "Commands"
        for title in (*_COMMANDS, others):
            names = sorted((one for one in commands if group_of.get(one, others) == title), key=order.index)
            if names:
                with formatter.section(title):
                    formatter.write_dl([(name, _summary(commands[name])) for name in names])


def command(name: str | None = None, everyday: str = "") -> Callable[[Callable[..., Any]], Grouped]:
    """Make a command as `click.command` does. Its help has only the `everyday` options, if any are named."""
    return click.command(name, cls=Grouped, everyday=everyday)


@click.command("help")
@click.argument("topic", metavar="[COMMAND|rules]", nargs=-1)
@click.pass_context
def show_help(ctx: click.Context, topic: tuple[str, ...]) -> None:
    """Explain a command, or list the words for rules.

    \b
    Examples:
      bjsim help run
      bjsim help rules
    """
    if topic == ("rules",):
        click.echo(_rule_words())
        return
    ctx = ctx.find_root()
    for name in topic:
        known = commands_of(ctx.command, ctx)
        if name not in known:
            raise unknown("command", name, known, "`bjsim help` lists them.")
        ctx = click.Context(known[name], ctx, name)
    click.echo(ctx.get_help())


def commands_of(group: click.Command, ctx: click.Context) -> dict[str, click.Command]:
    """Return a group's commands by name. A plain command has none."""
    if not isinstance(group, click.Group):
        return {}
    return {name: found for name in group.list_commands(ctx) if (found := group.get_command(ctx, name))}


def _summary(command: click.Command) -> str:
    return " ".join(inspect.cleandoc(command.help or "").partition("\n\n")[0].split())


def _rule_words() -> str:
    switches = [choice.summary for choice in CHOICES.values() if choice.summary and " " not in choice.summary]
    lines = {
        choice.title: choice.summary or " ".join(choice.words)
        for choice in CHOICES.values()
        if choice.summary not in switches
    }
    lines |= {
        "more, each off by default": " ".join(switches) + " (no before one turns it off)",
        "presets": " ".join(PRESETS),
    }
    lines |= {f"--game {name}": " ".join(game.variants) for name, game in all_games().items() if game.variants}
    wrapped = (
        textwrap.fill(words, 78, initial_indent=f"  {title:27}", subsequent_indent=" " * 29, break_on_hyphens=False)
        for title, words in lines.items()
    )
    example = "8 decks, dealer hits soft 17, blackjack pays 6 to 5, no DAS, 75%"
    phrases = f"Phrases are read too, and the heading says what was understood:\n  {example}"
    return "\n".join(["Rule words, each default first:", *wrapped, "", phrases])
