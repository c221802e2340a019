"""`solve`, `hand` and `side-bet`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

import bjsim
from bjsim.cli import options
from bjsim.cli.output import note, show
from bjsim.cli.strategies import assumed, chart_grid, chart_out, check_chart_out
from bjsim.display.page import Grid, Page, page_of, percent
from bjsim.errors import warn
from bjsim.inputs.grid import scalars
from bjsim.rulebook.cards import hand_of, parse_cards
from bjsim.rulebook.rules import Rules, describe, game_of
from bjsim.rulebook.side_bets import SIDE_BETS

if TYPE_CHECKING:
    from bjsim.solver.advice import Advice


@click.command(epilog=options.RULE_WORDS)
@options.together(options.game, options.shoe)
@options.text("--strategy", metavar="NAME|FILE", help="Value this chart, and list its wrong cells.")
@click.option("--dealer", is_flag=True, help="Add the dealer's outcomes by upcard.")
@click.option("--removal", is_flag=True, help="Add the effects of removal.")
@options.together(chart_out, options.output_format)
def solve(
    strategy: str | None, shoe: str | None, dealer: bool, removal: bool, out: str | None, style: str, **typed: Any
) -> None:
    """Find the best chart and the exact EV off the top, with what each rule adds; or audit a chart.

    \b
    Examples:
      bjsim solve --rules h17,ls --out card.pdf
      bjsim solve --rules h17 --strategy never-bust
    """
    from bjsim.player.chart import legend_of
    from bjsim.solver.strategies import solved_name

    rules, name = options.take_rules(typed), solved_name(strategy or "basic")
    check_chart_out(out)
    solution = bjsim.solve(rules, strategy or "basic", shoe=shoe)
    figures = solution.to_dict(dealer=dealer, removal=removal)
    facts = [(f"EV of {solution.strategy.name}", _ev(solution.chart_ev))]
    if name != "basic":
        facts.append(("EV of basic", _ev(solution.basic_ev)))
    facts.append(("EV of perfect play", f"{_ev(solution.ev)}  (composition-dependent)"))
    grid, legend = chart_grid(solution.strategy, {})
    grids, notes = ([grid], [legend]) if name else ([], assumed(solution.strategy.assumptions))
    if not name:
        facts.append(("Wrong cells", str(len(figures["mistakes"]))))
    insuring = "insuring only as the chart says" if "Y" in legend_of(solution.strategy) else "never insuring"
    subtitle = f"Exact, off the top{f' of the shoe {shoe}' if shoe else ''}, {insuring}; {solution.seconds:.2f} s"
    page = Page(describe(rules, shuffle=False), subtitle, facts, [*_solution_grids(figures), *grids], notes)
    show(style, page, figures, _solution_records(figures))
    if out is not None:
        note(f"Saved {solution.strategy.save(out)}")


def _ev(value: float) -> str:
    return percent(value, 4, signed=True)


def _solution_grids(figures: dict[str, Any]) -> list[Grid]:
    grids = []
    if len(figures["by_rule"]) > 1:
        rows = [
            [step["rule"], _ev(step["effect"]) if place else "", _ev(step["ev"])]
            for place, step in enumerate(figures["by_rule"])
        ]
        grids.append(Grid(["Rule, in turn", "Adds", "EV of perfect play"], rows))
    if figures["mistakes"]:
        wrong = [
            [one["hand"], one["upcard"], one["played"], one["best"], f"{one['cost_per_100']:.5f}"]
            for one in figures["mistakes"]
        ]
        grids.append(Grid(["Hand", "Upcard", "Plays", "Best", "Cost in bets per 100 rounds"], wrong, 4))
    if figures.get("dealer"):
        header = [key.removeprefix("p_").replace("blackjack", "natural").capitalize() for key in figures["dealer"][0]]
        grids.append(
            Grid(header, [[one["upcard"], *map(percent, list(one.values())[1:])] for one in figures["dealer"]])
        )
    if "removal" in figures:
        grids.append(
            Grid(["Removed", "Change in EV"], [[card, _ev(effect)] for card, effect in figures["removal"].items()])
        )
    return grids


def _solution_records(figures: dict[str, Any]) -> list[dict[str, Any]]:
    """The summary on every row: one for each wrong cell, each upcard and each removed card."""
    removal = [{"removed": card, "effect": effect} for card, effect in figures.get("removal", {}).items()]
    return [scalars(figures) | row for row in (*figures["mistakes"], *figures.get("dealer", ()), *removal) or [{}]]


@click.command(epilog=options.RULE_WORDS)
@click.argument("cards", nargs=-1, required=True)
@options.text("--up", metavar="CARD", help="The dealer's upcard; both cards, if they are exposed.", required=True)
@options.text("--seen", metavar="CARDS", help="Other cards that have left the shoe.", joins=True)
@options.text("--doubled", metavar="N", help="The last N cards came by doubling.")
@click.option("--split", is_flag=True, help="It is the new hand of a split; with freebets, a free hand.")
@options.together(options.game, options.shoe, options.output_format)
def hand(cards: tuple[str, ...], up: str, seen: str | list[str] | None, style: str, **typed: Any) -> None:
    """Give the exact EV of each legal action on one hand.

    \b
    Examples:
      bjsim hand T,6 --up T --seen 5,5,4
      bjsim hand 6,5,4 --up 9 --doubled 1 --rules spanish21
    """
    rules, held = options.take_rules(typed), ",".join(cards)
    seen = ",".join(seen) if isinstance(seen, list) else seen or ""
    advice = bjsim.hand(rules, held, up, seen=seen, **options.given(typed))
    columns = {"EV, % of the bet": advice.ev} | ({"Before the peek": advice.before_peek} if advice.before_peek else {})
    ranked = sorted(advice.ev, key=lambda action: -(advice.before_peek or advice.ev)[action])
    grid = Grid(["Action", *columns], [[action, *(_ev(ev[action]) for ev in columns.values())] for action in ranked])
    notes = ["Early surrender is decided before the peek."] if advice.before_peek else []
    notes += _suit_notes(rules, held)
    subtitle = f"{held} against {up}, having seen {seen}" if seen else f"{held} against {up}"
    records = [{"action": action, "ev": advice.ev[action], "best": action == advice.best} for action in ranked]
    if advice.insurance is not None:
        records.append({"action": "insure", "ev": advice.insurance, "best": False, "take": advice.take_insurance})
    show(
        style,
        Page(
            describe(rules, shuffle=False),
            subtitle,
            [("Best", advice.best), *_insurance(rules, held, advice)],
            [grid],
            notes,
        ),
        advice.to_dict(),
        records,
    )


def _insurance(rules: Rules, held: str, advice: Advice) -> list[tuple[str, str]]:
    if advice.insurance is None:
        return []
    is_natural = hand_of(card.value for card in parse_cards(held)).twenty_one_in_two
    even_money = is_natural and rules.natural_pays == 1.5 and not (rules.natural_wins or rules.suited_natural)
    verdict = "take it" if advice.take_insurance else "decline"
    price = f"a sure +100% against {_ev(1 - advice.insurance)}" if even_money else f"{_ev(advice.insurance)} of the bet"
    return [("Even money" if even_money else "Insurance", f"{verdict}: it is {price}")]


def _suit_notes(rules: Rules, held: str) -> list[str]:
    game = game_of(rules)
    has_suits = [bool(card.suit) for card in game.read_cards(held)]
    if game.suits_matter and len(has_suits) < 4 and not all(has_suits):
        return ["Pays that go by suit are averaged over the suits that are not given. Give them like 6s,8s."]
    return ["No pay of this game goes by suit, so the suits change nothing."] * (
        any(has_suits) and not game.suits_matter
    )


@click.command("side-bet", epilog=options.RULE_WORDS)
@click.argument("bet", metavar="[NAME[=PAYS]]", required=False)
@options.together(options.game, options.shoe, options.output_format)
def side_bet(bet: str | None, shoe: str | None, style: str, **typed: Any) -> None:
    """Give a side bet's exact odds, its effects of removal, and a count for it. With no name, list them.

    PAYS are to 1, best line first; a line may also be push or lose.

    \b
    Examples:
      bjsim side-bet lucky-ladies --decks 2
      bjsim side-bet 21+3=9/9/9/9/9
    """
    rules = options.take_rules(typed)
    if bet is not None:
        odds = bjsim.side_bet(bet, rules, shoe=shoe)
        figures = odds.to_dict()
        show(style, page_of(odds), figures, [scalars(figures) | line for line in figures["lines"]])
        return
    if shoe is not None or rules != bjsim.Rules():
        warn("The list is the same for every game. Name a bet to price it under those rules.")
    listed = [
        {"name": one.name, "pays": "/".join(f"{pays:g}" for pays in one.pays.values()), "lines": ", ".join(one.pays)}
        for one in SIDE_BETS.values()
    ]
    grid = Grid(["Bet", "Pays", "Lines, best first"], [list(row.values()) for row in listed], 3)
    show(style, Page("Side bets", "NAME=PAYS gives another pay table.", [], [grid], []), {"side_bets": listed}, listed)
