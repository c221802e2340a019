"""`ramp`, `scout`, `risk` and `indices`."""

from typing import Any

import click

import bjsim
from bjsim.cli import options
from bjsim.cli.output import note, show
from bjsim.cli.saving import finished_or_partial, work_and_save
from bjsim.display.page import shown
from bjsim.errors import InputError
from bjsim.inputs.files import check_new_file
from bjsim.rulebook.rules import describe, read_of
from bjsim.work.options import Play, Running, Sizing, Stakes, Trip, names_in

_ONLY_FOR_FITTING = ("spread", "chip", "sit_out_below", "most_spots")
_SIDE_BETS = ("side_bet", "side_ramp")


@click.command(epilog=options.RULE_WORDS)
@click.argument("folder", required=False)
@options.flags(Sizing)
@options.text("--ramp", metavar="COUNT:BET,...", help="Price this ramp instead of finding the best.")
@options.together(options.flags(Stakes), options.dealt_game)
@options.together(options.flags(Play, Running, but=["ramp", "resume", *_SIDE_BETS]), options.output_format)
def ramp(folder: str | None, style: str, **typed: Any) -> None:
    """Find the bets that win most within your risk, or price a ramp.

    FOLDER is a saved run with a count: then nothing is dealt, and --penetration is any cut up to the run's own.
    Without it the game is dealt first, with hi-lo unless --count says otherwise. --ramp with --ruin and
    no --bankroll gives the bankroll that the ramp needs.

    \b
    Examples:
      bjsim ramp --indices solved-18 --spread 25-300 --bankroll 20000 --ruin 5%
      bjsim ramp results/counted --ramp 0:1,2:4,4:8 --unit 25 --ruin 5%
    """
    from bjsim.betting.earnings import Pace
    from bjsim.betting.sizing import read_sizing
    from bjsim.studies.ramp import read_pricing

    betting = options.given({name: typed.pop(name) for name in ("ramp", "unit", *names_in(Sizing))})
    shared = options.given({name: typed.pop(name) for name in ("rounds_per_hour", "walk_minutes")})
    prices = "ramp" in betting
    if any(name in betting for name in (_ONLY_FOR_FITTING if prices else ["unit"])):
        raise InputError(
            "--ramp and --unit price given bets; --spread, --chip, --sit-out-below and "
            "--most-spots find new ones. Choose one kind."
        )
    Pace.read(shared.get("rounds_per_hour"), shared.get("walk_minutes"))
    most_spots = None if prices else read_sizing(Sizing(**betting)).most_spots
    if prices:
        read_pricing(**betting)
    if folder is None:
        result = _dealt_for_ramp(typed | shared, betting.get("ramp"), most_spots)
    else:
        shared |= options.given({"penetration": typed.pop("penetration")})
        if extra := options.given(typed):
            name = next(iter(extra)).replace("executor", "scheduler").replace("_", "-")
            raise InputError(
                f"The saved result settles the game, so --{name} does not apply. Leave out one or the other."
            )
        result = bjsim.load(folder)
    found = bjsim.price_ramp(result, **betting | shared) if prices else bjsim.best_ramp(result, **betting | shared)
    show(style, shown(found))
    if folder is None and result.partial:
        raise SystemExit(130)


def _dealt_for_ramp(typed: dict[str, Any], ramp: str | None, most_spots: int | None) -> Any:
    from bjsim.rulebook.rules import check_seats

    rules = options.take_rules(typed)
    check_seats(rules, typed["others"] or 0, most_spots or 1)
    usual: dict[str, Any] = {"count": "hi-lo", "estimator": "expected", "ramp": ramp}
    return finished_or_partial(lambda: bjsim.simulate(rules, progress=True, **usual | options.given(typed)))


@click.command(epilog=options.RULE_WORDS)
@click.argument("file")
@options.flags(Sizing)
@options.text("--rounds-per-hour", metavar="N|auto", help="For a table that does not give its own.  [default: auto]")
@options.together(options.flags(Stakes, only=["walk_minutes"]), options.which_game)
@options.together(options.flags(Play, Running, but=["ramp", "others", *_SIDE_BETS]), options.saving)
def scout(file: str, **typed: Any) -> None:
    """Rank real tables by what each wins an hour, with its own indices and best bets.

    FILE has a row for each table, under the header name,rules,penetration,min,max,others; a column
    rounds_per_hour is optional. By default the count is hi-lo, the indices are solved, and each table is dealt
    3e7 rounds with the expected estimator. --table-min and --table-max fill in what a row leaves empty.

    \b
    Example:
      bjsim scout tables.csv --bankroll 30000
    """
    work_and_save("scout", typed, lambda **rest: bjsim.scout(file, **rest))


@click.command(epilog=options.RULE_WORDS)
@options.flags(Trip)
@options.together(
    options.dealt_game, options.flags(Play, Running, but=["hands", "precision", "estimator"]), options.output_format
)
@options.text("--out", metavar="DIR", help="Checkpoint here, and save the figures with a fan chart.")
def risk(**typed: Any) -> None:
    """Follow a bankroll through dealt trips: ruin, goals and drawdowns.

    \b
    Examples:
      bjsim risk --bankroll 500 --unit 10 --rounds 400 --out results/weekend
      bjsim risk --progression martingale --table-max 500 --goal 200
    """
    rules, unsaved = options.take_rules(typed), typed["out"] is None
    work_and_save("risk", typed | {"no_save": unsaved}, lambda **rest: bjsim.risk(rules, **rest))
    if unsaved and typed["style"] == "table":
        note("\nAdd --out DIR to save this with a fan chart.")


@click.command(epilog=options.RULE_WORDS)
@options.together(
    options.dealt_game, options.flags(Play, only=["count", "start", "ramp", "true_count", "deck_estimate"])
)
@options.text("--top", metavar="N", help="Keep only the N most valuable.")
@options.text("--out", metavar="FILE", help="Save them as a CSV file for --indices.")
@options.output_format
def indices(style: str, out: str | None, **typed: Any) -> None:
    """Generate the index plays of a count, ranked by what each is worth.

    The count is hi-lo unless --count says otherwise. With --ramp, a play is worth more at big bets.

    \b
    Example:
      bjsim indices --count zen --rules h17 --top 20 --out zen.csv
    """
    from bjsim.answers.charts import show_indices
    from bjsim.player.counts import CardCounter
    from bjsim.player.indices import check_index_suffix

    rules = options.take_rules(typed)
    if out is not None:
        check_index_suffix(out)
        check_new_file(out)
    found = bjsim.generate_indices(rules, **options.given(typed))
    judging = options.given({name: typed[name] for name in ("true_count", "deck_estimate", "start")})
    counter = CardCounter.at(rules, typed["count"] or "hi-lo", **judging)
    bets = f"the ramp {typed['ramp']}" if typed["ramp"] else "flat bets"
    about = f"departures from basic, ranked by their worth at {bets}"
    named = {"game": rules.game, "rules": str(rules), "penetration": rules.cut, "hole_card": read_of(rules)}
    show(style, show_indices(found, counter, describe(rules), about, named))
    if out is not None:
        note(f"Saved {found.save(out)}")
