"""`play` and `replay`."""

from typing import Any

import click

import bjsim
from bjsim.cli import options
from bjsim.cli.output import show
from bjsim.errors import InputError, warn
from bjsim.inputs.numbers import whole
from bjsim.work.options import Play


@click.command(epilog=options.RULE_WORDS)
@options.together(options.dealt_game, options.seed)
@options.text("--cards", metavar="CARDS", help='Stack the shoe, as "A 6 K 5".')
@options.text("--java-seed", metavar="N", help="In twentyone, draw as java.util.Random(N) does.")
@options.text("--bankroll", metavar="MONEY", help="What you start with.  [default: 100]")
@options.text("--bet", metavar="MONEY", help="Deal at once with this bet.")
@options.text("--name", metavar="TEXT", help="What the table calls you.")
@options.text("--rounds", metavar="N", help="Stop after so many.")
@click.option("--setup", is_flag=True, help="Ask for a name and the rules first.")
@click.option("--coach", is_flag=True, help="Point out wrong moves, and what they cost.")
@options.flags(Play, only=["count", "start", "indices", "true_count", "deck_estimate", "side_bet"])
@options.text("--side-stake", metavar="MONEY", help="What goes on each side bet.  [default: the main bet]")
@click.option("--quiz", is_flag=True, help="Ask for the running count instead of showing it.")
def play(**typed: Any) -> None:
    """Play at a table in the terminal.

    At any prompt: b for the bankroll, ? for a hint, q to leave. With --count the coach and the hints go by
    the indices solved for that count and game, unless --indices names others, or none.

    \b
    Examples:
      bjsim play
      bjsim play --coach --count hi-lo --rules h17,ls
      bjsim play --game showdown --name Ada
    """
    from bjsim.cli.prompts import sit_down

    rules = options.take_rules(typed)
    if typed["count"] is None and any(
        typed[name] for name in ("indices", "start", "true_count", "deck_estimate", "quiz")
    ):
        raise InputError("Indices, true counts and the quiz go by a count. Add one, such as --count hi-lo.")
    if typed["side_stake"] is not None and typed["side_bet"] is None:
        raise InputError("--side-stake sizes a side bet. Add one, such as --side-bet 21+3.")
    if typed["seed"] is not None and (typed["cards"] is not None or typed["java_seed"] is not None):
        warn("The cards are given another way, so --seed has no effect.")
    if typed["rounds"] is not None:
        typed["rounds"] = whole(typed["rounds"], "Rounds", 1, 10**15)
    raise SystemExit(sit_down(rules, typed))


@click.command(epilog=options.RULE_WORDS)
@options.text("--cards", required=True, metavar="CARDS", help="In the order dealt: player, dealer, player, dealer, ...")
@options.text(
    "--actions", metavar="LETTERS", help="h s d p r i: hit, stand, double, split, surrender or rescue, insure."
)
@options.together(options.flags(Play, only=["strategy", "side_bet"]), options.game, options.output_format)
def replay(cards: str, actions: str | None, style: str, **typed: Any) -> None:
    """Tell one round card by card. Without --actions, the strategy plays.

    \b
    Example:
      bjsim replay --cards "8 6 8 T 3 9 T 2" --actions "p d s"
    """
    from bjsim.table.replay import show_replay

    rules = options.take_rules(typed)
    if actions is not None and typed["strategy"] == "basic":
        warn("The actions say how the hand is played, so the strategy is not used. Leave out one or the other.")
    told = bjsim.replay(rules, cards, actions, **options.given(typed))
    show(style, show_replay(told, rules, bool(typed["side_bet"])))
