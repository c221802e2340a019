"""`solve`, `hand` and `strategy`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

import bjsim
from bjsim.analysis.page import Grid, Page, percent
from bjsim.cli import options
from bjsim.cli.output import note, show
from bjsim.inputs.files import check_new_file
from bjsim.inputs.grid import scalars
from bjsim.rulebook.rules import describe
from bjsim.strategy.library import COUNTS, INDICES, shipped, summary_of

if TYPE_CHECKING:
    from bjsim.strategy.chart import Strategy

_shoe = click.option("--shoe", metavar="COUNTS", help="Ten counts of cards, ace first, in place of the full shoe.")
_out = click.option("--out", metavar="FILE", help="Save the chart as .csv, or draw it as .png, .svg or .pdf.")


@click.command(epilog=options.RULE_WORDS)
@options.together(options.game, _shoe)
@click.option("--strategy", default="basic", metavar="NAME|FILE", help="Value this chart, and list its wrong cells.")
@click.option("--dealer", is_flag=True, help="Add the dealer's outcomes by upcard.")
@click.option("--removal", is_flag=True, help="Add the effects of removal.")
@options.together(_out, options.output_format)
def solve(
    strategy: str, shoe: str | None, dealer: bool, removal: bool, out: str | None, style: str, **typed: Any
) -> None:
    """Find the best chart and the exact EV off the top, or audit a chart.

    \b
    Examples:
      bjsim solve --rules h17,ls --out card.pdf
      bjsim solve --rules h17 --strategy never-bust
    """
    from bjsim.solver.named import solved_name

    rules = options.take_rules(typed)
    _check_out(out)
    solution = bjsim.solve(rules, strategy, shoe=shoe)
    figures, audited = solution.to_dict(dealer=dealer, removal=removal), not solved_name(strategy)
    facts = [(f"EV of {solution.strategy.name}", percent(solution.chart_ev, 4, signed=True))]
    if solved_name(strategy) != "basic":
        facts.append(("EV of basic", percent(solution.basic_ev, 4, signed=True)))
    facts.append(("EV of perfect play", f"{percent(solution.ev, 4, signed=True)}  (composition-dependent)"))
    grids, notes = ([], []) if audited else _chart(solution.strategy)
    if audited:
        wrong = [
            [one["hand"], one["upcard"], one["played"], one["best"], f"{one['cost_per_100']:.5f}"]
            for one in figures["mistakes"]
        ]
        facts.append(("Wrong cells", str(len(wrong))))
        grids += [Grid(["Hand", "Upcard", "Plays", "Best", "Cost in bets per 100 rounds"], wrong, 4)] * bool(wrong)
        notes += [f"Assumed: {assumption}." for assumption in solution.strategy.assumptions]
    if dealer:
        rows = [[one["upcard"], *map(percent, list(one.values())[1:])] for one in figures["dealer"]]
        grids.append(Grid(["Upcard", "17", "18", "19", "20", "21", "Bust", "Natural"], rows))
    if removal:
        grids.append(
            Grid(
                ["Removed", "Change in EV"],
                [[card, percent(effect, 4, signed=True)] for card, effect in figures["removal"].items()],
            )
        )
    subtitle = f"Exact, off the top{f' of the shoe {shoe}' if shoe else ''}, never insuring; {solution.seconds:.2f} s"
    summary = scalars(figures)
    records = [summary | mistake for mistake in figures["mistakes"]] or [summary]
    show(style, Page(describe(rules, shuffle=False), subtitle, facts, grids, notes), figures, records)
    _save(solution.strategy, out)


@click.command(epilog=options.RULE_WORDS)
@click.argument("cards", nargs=-1, required=True)
@click.option("--up", required=True, metavar="CARD", help="The dealer's upcard.")
@click.option("--seen", default="", metavar="CARDS", help="Other cards that have left the shoe.")
@options.together(options.game, _shoe, options.output_format)
def hand(cards: tuple[str, ...], up: str, seen: str, shoe: str | None, style: str, **typed: Any) -> None:
    """Give the exact EV of each legal action on one hand.

    \b
    Example:
      bjsim hand T,6 --up T --seen 5,5,4
    """
    rules, held = options.take_rules(typed), ",".join(cards)
    advice = bjsim.hand(rules, held, up, seen=seen, shoe=shoe)
    early = advice.before_peek or {}
    ranked = sorted(advice.ev, key=lambda action: -(early or advice.ev)[action])
    rows = [[action, *(percent(ev[action], 4, signed=True) for ev in (advice.ev, early) if ev)] for action in ranked]
    grid = Grid(["Action", "EV, % of the bet", *["Before the peek"] * bool(early)], rows)
    notes = ["Early surrender is decided before the peek."] * bool(early)
    subtitle = f"{held} against {up}" + f", having seen {seen}" * bool(seen)
    records = [{"action": action, "ev": advice.ev[action], "best": action == advice.best} for action in ranked]
    show(
        style,
        Page(describe(rules, shuffle=False), subtitle, [("Best", advice.best)], [grid], notes),
        advice.to_dict(),
        records,
    )


@click.group()
def strategy() -> None:
    """List the strategies, or show one as it was understood.

    \b
    Example:
      bjsim strategy show basic --rules h17
    """


@strategy.command("list")
@options.output_format
def list_strategies(style: str) -> None:
    """List the charts, counts and index plays that go by name.

    \b
    Example:
      bjsim strategy list
    """
    from bjsim.solver.named import known_strategies

    kinds = {"strategies": known_strategies()}
    kinds |= {
        kind: {name: summary_of(path) for name, path in shipped(folder).items()}
        for kind, folder in (("counts", COUNTS), ("indices", INDICES))
    }
    document: dict[str, list[dict[str, Any]]] = {
        kind: [{"name": name, "description": text} for name, text in names.items()] for kind, names in kinds.items()
    }
    for entry in document["counts"]:
        count = bjsim.Count.load(entry["name"])
        entry |= {
            "betting_correlation": count.betting_correlation,
            "insurance_correlation": count.insurance_correlation,
        }
    counts = [
        [one["name"], one["description"], f"{one['betting_correlation']:.2f}", f"{one['insurance_correlation']:.2f}"]
        for one in document["counts"]
    ]
    grids = [
        Grid(["--strategy", ""], [list(entry) for entry in kinds["strategies"].items()], 2),
        Grid(["--count", "", "BC", "IC"], counts, 2),
        Grid(["--indices", ""], [list(entry) for entry in kinds["indices"].items()], 2),
    ]
    records = [{"kind": kind} | entry for kind, entries in document.items() for entry in entries]
    show(
        style,
        Page("Built in", "Each of these options also takes a file of your own.", [], grids, []),
        document,
        records,
    )


@strategy.command("show", epilog=options.RULE_WORDS)
@click.argument("source", metavar="NAME|FILE")
@options.together(options.game, _out, options.output_format)
def show_strategy(source: str, out: str | None, style: str, **typed: Any) -> None:
    """Print or draw a chart, with whatever was assumed in reading it.

    \b
    Example:
      bjsim strategy show basic --rules h17 --out card.png
    """
    from bjsim.solver.named import chart_for, solved_name
    from bjsim.strategy.chart import lines_of

    rules = options.take_rules(typed)
    _check_out(out)
    chart = chart_for(rules, source)
    grids, notes = _chart(chart)
    notes += [f"Assumed: {assumption}." for assumption in chart.assumptions]
    header, *lines = lines_of(chart)
    records = [dict(zip(header, line, strict=True)) for line in lines]
    page = Page(chart.name, describe(rules, shuffle=False) if solved_name(source) else "", [], grids, notes)
    show(style, page, {"name": chart.name, "rows": records, "assumptions": list(chart.assumptions)}, records)
    _save(chart, out)


def _chart(chart: Strategy) -> tuple[list[Grid], list[str]]:
    from bjsim.strategy.chart import legend_of, lines_of

    header, *lines = lines_of(chart)
    return [Grid(header, lines, is_chart=True)], [
        "; ".join(f"{code} {meaning}" for code, meaning in legend_of(chart).items())
    ]


def _check_out(out: str | None) -> None:
    from bjsim.strategy.chart import check_chart_suffix

    if out is not None:
        check_chart_suffix(out)
        check_new_file(out)


def _save(chart: Strategy, out: str | None) -> None:
    if out is not None:
        note(f"Saved {chart.save(out)}")
