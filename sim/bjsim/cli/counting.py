"""`ramp`, `risk` and `indices`."""

from typing import Any

import click

import bjsim
from bjsim.analysis.page import Grid, Page, page_of
from bjsim.cli import options
from bjsim.cli.output import note, show
from bjsim.cli.simulating import finished_or_partial, show_saved
from bjsim.errors import InputError
from bjsim.inputs.files import check_new_file
from bjsim.inputs.grid import scalars
from bjsim.rulebook.rules import describe

_SIZING = ("spread", "kelly", "ruin", "chip", "sit_out_below")


@click.command(epilog=options.RULE_WORDS)
@click.argument("folder", required=False)
@click.option("--spread", metavar="N", help="The top bet over the least, as 12 or 1-12.  [default: 12]")
@click.option("--bankroll", metavar="MONEY", help="Size the bets to this.")
@click.option("--kelly", metavar="SHARE", help="The fraction of the Kelly bet.  [default: 0.5]")
@click.option("--ruin", metavar="RISK", help="A lifetime risk of ruin, as 5%, in place of --kelly.")
@click.option("--chip", metavar="MONEY", help="Bets are whole chips.  [default: 5]")
@click.option("--sit-out-below", metavar="COUNT", help="Bet nothing under this count.")
@click.option("--ramp", metavar="COUNT:BET,...", help="Price this ramp instead of finding the best.")
@options.together(options.unit, options.pace, options.dealt_game, options.strategy, options.count(), options.indices())
@options.together(options.judging, options.seats, options.size, options.output_format)
def ramp(folder: str | None, style: str, **typed: Any) -> None:
    """Find the bets with the best SCORE, or price a ramp.

    FOLDER is a saved run with a count, and then nothing is dealt. Without it the game is dealt first,
    with hi-lo unless --count says otherwise.

    \b
    Examples:
      bjsim ramp --indices illustrious-18 --spread 12 --bankroll 20000 --ruin 5%
      bjsim ramp results/counted --ramp 0:1,2:4,4:8 --unit 25
    """
    from bjsim.analysis.ramp import check_request

    sizing = options.given({name: typed.pop(name) for name in _SIZING})
    pricing = options.given({name: typed.pop(name) for name in ("ramp", "unit")})
    shared = options.given({name: typed.pop(name) for name in ("bankroll", "rounds_per_hour")})
    if pricing and (sizing or "ramp" not in pricing):
        raise InputError(
            "--ramp and --unit price given bets; --spread, --chip, --kelly and --ruin find new ones. Choose one kind."
        )
    check_request(**sizing | pricing | shared)
    if folder is None:
        rules = options.take_rules(typed)
        usual: dict[str, Any] = {"count": "hi-lo", "estimator": "expected", "ramp": pricing.get("ramp")}
        result = finished_or_partial(lambda: bjsim.simulate(rules, progress=True, **usual | options.given(typed)))
    elif extra := options.given(typed):
        name = next(iter(extra)).replace("executor", "scheduler").replace("_", "-")
        raise InputError(f"The saved result settles the game, so --{name} does not apply. Leave out one or the other.")
    elif not isinstance(result := bjsim.load(folder), bjsim.Result):
        raise InputError(f"{folder} is not a single run. Save one with: bjsim run --count hi-lo --out DIR")
    betting = bjsim.price_ramp(result, **pricing | shared) if pricing else bjsim.best_ramp(result, **sizing | shared)
    show(style, page_of(betting), betting.to_dict(), [scalars(betting.to_dict())])
    if folder is None and result.partial:
        raise SystemExit(130)


@click.command(epilog=options.RULE_WORDS)
@click.option("--bankroll", metavar="MONEY", help="What you start with.  [default: 1000]")
@click.option("--unit", "--bet", metavar="MONEY", help="The base bet.  [default: 10]")
@click.option("--rounds", metavar="N", help="The length of a trip.  [default: 1000]")
@click.option("--trips", metavar="N", help="How many trips to play.  [default: 10000]")
@click.option("--progression", metavar="NAME", help="flat, martingale, paroli or dalembert.  [default: flat]")
@click.option("--table-min", metavar="MONEY", help="The table's least bet.  [default: your own least]")
@click.option("--table-max", metavar="MONEY", help="The table's largest bet.")
@click.option("--stop-loss", metavar="MONEY", help="Leave after losing this much.")
@click.option("--goal", metavar="MONEY", help="Leave after winning this much.")
@options.together(
    options.dealt_game, options.strategy, options.counting(), options.seed, options.jobs, options.output_format
)
@click.option("--out", metavar="DIR", help="Save the figures and a fan chart here.")
def risk(style: str, out: str | None, **typed: Any) -> None:
    """Follow a bankroll through dealt trips: ruin, goals and drawdowns.

    \b
    Examples:
      bjsim risk --bankroll 500 --unit 10 --rounds 400 --out results/weekend
      bjsim risk --progression martingale --table-max 500 --goal 200
    """
    from bjsim.analysis.folder import check_unused

    rules = options.take_rules(typed)
    if out is not None:
        check_unused(out)
    result = finished_or_partial(lambda: bjsim.risk(rules, progress=True, **options.given(typed)))
    show_saved(style, result)
    if out is not None:
        note(f"\nSaved in {result.save(out)}")
    elif style == "table":
        note("\nAdd --out DIR to save this with a fan chart.")
    if result.partial:
        raise SystemExit(130)


@click.command(epilog=options.RULE_WORDS)
@options.together(options.dealt_game, options.count(), options.ramp(), options.judging)
@click.option("--top", metavar="N", help="Keep only the N most valuable.")
@click.option("--out", metavar="FILE", help="Save them as a CSV file for --indices.")
@options.output_format
def indices(style: str, out: str | None, **typed: Any) -> None:
    """Generate the index plays of a count, ranked by what each is worth.

    The count is hi-lo unless --count says otherwise. With --ramp, a play is worth more at big bets.

    \b
    Example:
      bjsim indices --count zen --rules h17 --top 20 --out zen.csv
    """
    from bjsim.strategy.indices import index_lines

    rules = options.take_rules(typed)
    if out is not None:
        check_new_file(out)
    found = bjsim.generate_indices(rules, **options.given(typed))
    header, *lines = index_lines(found)
    records = [dict(zip(header, line, strict=True)) for line in lines]
    rows = [
        [hand, upcard, above, below, f"{count:+d}", f"{100 * worth:.4f}"]
        for hand, upcard, count, above, below, worth in lines
    ]
    grid = Grid(["Hand", "Upcard", "At or above", "Below", "Index", "Units per 100 rounds"], rows, 4)
    bets = f"the ramp {typed['ramp']}" if typed["ramp"] else "flat bets"
    page = Page(describe(rules), f"{found.name}: departures from basic, and their worth at {bets}", [], [grid], [])
    show(style, page, {"game": rules.game, "rules": str(rules), "penetration": rules.cut, "indices": records}, records)
    if out is not None:
        note(f"Saved {found.save(out)}")
