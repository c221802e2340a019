"""`run`, `compare`, `sweep` and `report`."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import bjsim
from bjsim.cli import options
from bjsim.cli.output import note, show
from bjsim.errors import InputError

if TYPE_CHECKING:
    from bjsim.analysis.running import Finished
    from bjsim.analysis.saved import Saved

_RESULTS = Path("results")


@click.command(epilog=options.RULE_WORDS)
@options.together(options.dealt_game, options.strategy, options.size, options.counting())
@options.together(options.unit, options.pace, options.saving)
def run(**typed: Any) -> None:
    """Simulate a game, and save tables and charts.

    \b
    Examples:
      bjsim run --rules h17 --decks 6 --hands 1e7
      bjsim run --rules vegas-strip --precision 0.001%
      bjsim run --count hi-lo --indices illustrious-18 --ramp 0:1,1:2,2:4,3:8,4:12
    """
    rules = options.take_rules(typed)
    _work("run", typed, lambda **rest: bjsim.simulate(rules, **rest))


@click.command(epilog=options.RULE_WORDS)
@click.argument("strategies", nargs=-1, required=True)
@options.together(options.dealt_game, options.size, options.counting(multiple=True), options.saving)
def compare(strategies: tuple[str, ...], **typed: Any) -> None:
    """Play strategies on the same shoes, each against the first.

    Give --count, --indices or --ramp once for all, or once for each strategy in turn, with `none`
    for one that goes without. The estimator is `expected` by default.

    \b
    Examples:
      bjsim compare basic composition mimic-dealer --decks 2
      bjsim compare basic basic --count hi-lo --indices none --indices illustrious-18
    """
    rules = options.take_rules(typed)
    entries = [{"strategy": strategy} for strategy in strategies]
    for name in ("count", "indices", "ramp"):
        values = typed.pop(name)
        if len(values) not in (0, 1, len(entries)):
            raise InputError(f"--{name} is given {len(values)} times. Give it once, or once for each strategy.")
        for entry, value in zip(entries, values * len(entries), strict=False):
            entry[name] = value
    _work("compare", typed, lambda **rest: bjsim.compare(rules, entries, **rest))


@click.command(epilog=options.RULE_WORDS)
@click.option(
    "--vary", metavar="NAME=A,B,...", multiple=True, help="An axis of the grid. + joins words into one value."
)
@options.together(options.dealt_game, options.strategy, options.size, options.counting(), options.saving)
def sweep(vary: tuple[str, ...], **typed: Any) -> None:
    """Simulate a grid of games, each with its own basic strategy.

    Vary rules, decks, penetration, strategy, count, indices, ramp, true-count, deck-estimate, others
    or spots. The estimator is `expected` by default.

    \b
    Example:
      bjsim sweep --vary decks=1,2,6 --vary rules=s17,h17+ls --hands 1e6
    """
    rules = options.take_rules(typed)
    axes = [(name, values) for name, _, values in (axis.partition("=") for axis in vary)]
    _work("sweep", typed, lambda **rest: bjsim.sweep(rules, axes, **rest))


@click.command()
@click.argument("folder")
@options.output_format
@click.option("--out", metavar="DIR", help="Draw everything afresh in this new folder.")
def report(folder: str, style: str, out: str | None) -> None:
    """Show a saved result, and redraw any of its tables and charts that are missing.

    \b
    Example:
      bjsim report results/first
    """
    from bjsim.analysis.folder import check_unused
    from bjsim.analysis.loading import redraw

    result = bjsim.load(folder)
    if out is not None:
        check_unused(out)
    show_saved(style, result)
    if out is not None:
        note(f"Saved in {result.save(out)}")
    elif drawn := redraw(result, folder):
        note(f"Redrew {', '.join(drawn)}")


def show_saved(style: str, result: Saved) -> None:
    """Print any result that can be saved."""
    from bjsim.analysis.page import page_of
    from bjsim.analysis.saved import summary_records

    show(style, page_of(result), result.to_dict(), summary_records(result))


def finished_or_partial(compute: Callable[[], Finished]) -> Finished:
    """The result, which after Ctrl-C is marked partial."""
    try:
        return compute()
    except KeyboardInterrupt as stop:
        if not hasattr(stop, "result"):
            raise
        partial: Finished = stop.result
        return partial


def _work(kind: str, typed: dict[str, Any], compute: Callable[..., Saved]) -> None:
    """Check the place to save, compute, print, and then save."""
    from bjsim.analysis.folder import check_writable, new_folder

    style, out, no_save = typed.pop("style"), typed.pop("out"), typed.pop("no_save")
    if no_save and out is not None:
        raise InputError("--out saves and --no-save does not. Choose one.")
    saves_anyway = style == "table" and not no_save and out is None
    if saves_anyway:
        check_writable(_RESULTS)
    result = finished_or_partial(lambda: compute(checkpoint=out, progress=True, **options.given(typed)))
    try:
        show_saved(style, result)
    finally:  # a closed pipe must not lose the result
        if saves_anyway or out is not None:
            note(f"\nSaved in {result.save(new_folder(_RESULTS, kind) if out is None else out)}")
    if result.partial:
        note("Stopped early." + " Add --resume to the same command to finish." * (out is not None))
        raise SystemExit(130)
