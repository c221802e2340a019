"""`play` and `replay`."""

from typing import Any

import click

import bjsim
from bjsim.analysis.page import Page
from bjsim.cli import options
from bjsim.cli.output import show
from bjsim.errors import InputError
from bjsim.inputs.numbers import whole
from bjsim.rulebook.rules import describe


@click.command(epilog=options.RULE_WORDS)
@options.together(options.dealt_game, options.seed)
@click.option("--cards", metavar="CARDS", help='Stack the shoe, as "A 6 K 5".')
@click.option("--java-seed", metavar="N", help="In twentyone, draw as java.util.Random(N) does.")
@click.option("--bankroll", metavar="MONEY", help="What you start with.  [default: 100]")
@click.option("--bet", metavar="MONEY", help="Deal at once with this bet.")
@click.option("--name", help="What the table calls you.")
@click.option("--rounds", metavar="N", help="Stop after so many.")
@click.option("--setup", is_flag=True, help="Ask for a name and the rules first.")
@click.option("--coach", is_flag=True, help="Point out wrong moves, and what they cost.")
@options.together(options.count(), options.indices(), options.judging)
@click.option("--quiz", is_flag=True, help="Ask for the running count instead of showing it.")
def play(**typed: Any) -> None:
    """Play at a table in the terminal.

    At any prompt: b for the bankroll, ? for a hint, q to leave. With --count hi-lo the coach plays the
    Illustrious 18 and the Fab 4, unless --indices says otherwise.

    \b
    Examples:
      bjsim play
      bjsim play --coach --count hi-lo --rules h17,ls
      bjsim play --game showdown --name Ada
    """
    from bjsim.cli.sitting import sit_down

    rules = options.take_rules(typed)
    if typed["count"] is None and any(typed[name] for name in ("indices", "true_count", "deck_estimate", "quiz")):
        raise InputError("Indices, true counts and the quiz go by a count. Add one, such as --count hi-lo.")
    if typed["rounds"] is not None:
        typed["rounds"] = whole(typed["rounds"], "Rounds", 1, 10**15)
    raise SystemExit(sit_down(rules, typed))


@click.command(epilog=options.RULE_WORDS)
@click.option("--cards", required=True, metavar="CARDS", help="In the order dealt: player, dealer, player, dealer, ...")
@click.option("--actions", metavar="LETTERS", help="h s d p r i: hit, stand, double, split, surrender, insure.")
@options.together(options.strategy, options.game, options.output_format)
def replay(cards: str, actions: str | None, strategy: str | None, style: str, **typed: Any) -> None:
    """Tell one round card by card. Without --actions, the strategy plays.

    \b
    Example:
      bjsim replay --cards "8 6 8 T 3 9 T 2" --actions "p d s"
    """
    rules = options.take_rules(typed)
    told = bjsim.replay(rules, cards, actions, strategy=strategy or "basic")
    story = [*told.story, "", f"Net {told.net:+g} bets; {told.cards_used} cards used."]
    record = {"net": told.net, "cards_used": told.cards_used, "actions": " ".join(told.actions)}
    show(style, Page(describe(rules, shuffle=False), "", [], [], story), told.to_dict(), [record])
