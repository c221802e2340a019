"""`strategy list` and `strategy show`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import click

import bjsim
from bjsim.cli import options
from bjsim.cli.output import note, show
from bjsim.display.page import Grid, Page
from bjsim.errors import InputError, one_of, warn
from bjsim.inputs.files import check_new_file, is_file
from bjsim.inputs.numbers import amount
from bjsim.player.library import COUNTS, INDICES, shipped, summary_of
from bjsim.rulebook.rules import Rules, describe
from bjsim.work.options import Play, Stakes

if TYPE_CHECKING:
    from bjsim.player.chart import Strategy
    from bjsim.player.indices import Indices

chart_out = options.text("--out", metavar="FILE", help="Save the chart as .csv, or draw it as .png, .svg or .pdf.")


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
    from bjsim.solver.strategies import known_strategies

    counts, indices = (
        {name: summary_of(path) for name, path in shipped(folder).items()} for folder in (COUNTS, INDICES)
    )
    indices |= {
        "solved": "Every index play, generated for the count and the game.",
        "solved-18": "The best 18 of those, or any number.",
    }
    kinds = {"strategies": known_strategies(), "counts": counts, "indices": indices}
    document: dict[str, list[dict[str, Any]]] = {
        kind: [{"name": name, "description": text} for name, text in names.items()] for kind, names in kinds.items()
    }
    count_rows = []
    for entry in document["counts"]:
        count = bjsim.Count.load(entry["name"])
        entry |= {
            "betting_correlation": count.betting_correlation,
            "insurance_correlation": count.insurance_correlation,
        }
        count_rows.append(
            [count.name, entry["description"], f"{count.betting_correlation:.2f}", f"{count.insurance_correlation:.2f}"]
        )
    grids = [
        Grid(["--strategy", ""], [list(entry) for entry in kinds["strategies"].items()], 2),
        Grid(["--count", "", "BC", "IC"], count_rows, 2),
        Grid(["--indices", ""], [list(entry) for entry in indices.items()], 2),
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
@options.together(
    options.dealt_game, options.flags(Play, only=["indices", "count", "ramp", "true_count", "deck_estimate"])
)
@options.together(options.flags(Stakes, only=["unit"]), chart_out, options.output_format)
def show_strategy(source: str, out: str | None, style: str, **typed: Any) -> None:
    """Print or draw a chart, or list a set of indices, with whatever was assumed in reading it.

    With --indices the chart has them in its cells, and with --ramp the bets below. Solved indices are for
    hi-lo unless --count says otherwise.

    \b
    Examples:
      bjsim strategy show basic --rules h17 --out card.png
      bjsim strategy show basic --indices solved-18 --ramp 0:1,2:4,4:12 --unit 25 --out card.pdf
      bjsim strategy show illustrious-18
    """
    from bjsim.player.card import annotations_for
    from bjsim.player.chart import PICTURES, check_chart_suffix, lines_of
    from bjsim.player.counts import DECK_ESTIMATES, ROUNDINGS
    from bjsim.solver.strategies import solved_name

    shuffle = typed["penetration"]
    rules, ramp, unit = options.take_rules(typed), typed["ramp"], typed["unit"]
    check_chart_out(out)
    chart = _chart_unless_indices(rules, source)
    if chart is None:
        _show_index_set(style, _indices(rules, source, typed), out, typed)
        return
    indices = None if typed["indices"] is None else _indices(rules, typed["indices"], typed)
    if indices is None and (shuffle or any(typed[name] for name in ("count", "true_count", "deck_estimate"))):
        bjsim.Count.load(typed["count"] or "hi-lo")
        one_of("way to round the true count", typed["true_count"] or Play.true_count, ROUNDINGS)
        one_of("deck estimate", typed["deck_estimate"] or Play.deck_estimate, DECK_ESTIMATES)
        warn("The count and the penetration bear only on --indices, so they have no effect here.")
    if unit and amount(unit, "The unit") and not ramp:
        warn("--unit puts a ramp in money, so it has no effect without --ramp.")
    header, *lines = lines_of(chart)
    marks, footnotes = annotations_for([header, *lines], indices, ramp, unit)
    records = [dict(zip(header, line, strict=True)) for line in lines]
    document: dict[str, Any] = {
        "name": chart.name,
        "rows": records,
        "assumptions": [*chart.assumptions, *(indices.assumptions if indices else ())],
    }
    document |= {"indices": _index_records(indices) if indices else [], "ramp": ramp}
    grid, legend = chart_grid(chart, marks)
    notes = [legend, *footnotes, *assumed(document["assumptions"])]
    marked = [dict(zip(header, line, strict=True)) for line in grid.rows]
    show(
        style,
        Page(
            chart.name,
            describe(rules, shuffle=False) if solved_name(source) or rules != Rules() else "",
            [],
            [grid],
            notes,
        ),
        document,
        marked,
    )
    if out is not None and check_chart_suffix(out) in PICTURES:
        note(f"Saved {chart.save(out, indices=indices, ramp=ramp, unit=unit)}")
    elif out is not None:
        if indices or ramp:
            warn(f"A CSV holds the chart alone. For the indices and the ramp, end {out} in .pdf, .png or .svg.")
        note(f"Saved {chart.save(out)}")


def _chart_unless_indices(rules: Rules, source: str) -> Strategy | None:
    """A file that is not a chart may be indices. If it is neither, the error is that of the likelier."""
    from bjsim.inputs.grid import read_grid
    from bjsim.player.reading.indices import looks_like_indices
    from bjsim.solver.index_sets import is_solved
    from bjsim.solver.strategies import chart_for

    try:
        return chart_for(rules, source)
    except InputError:
        named = is_solved(source) or source.lower().partition("+")[0] in shipped(INDICES)
        if named or (is_file(source) and looks_like_indices(read_grid(source))):
            return None
        raise


def _indices(rules: Rules, source: Any, typed: dict[str, Any]) -> Indices:
    from bjsim.player.counts import CardCounter
    from bjsim.player.ramps import Ramp
    from bjsim.solver.index_sets import indices_for, is_solved

    if typed["count"] is None and rules == Rules() and not is_solved(source):
        return bjsim.Indices.load(source)
    counter = CardCounter.at(
        rules,
        typed["count"] or "hi-lo",
        typed["true_count"] or Play.true_count,
        typed["deck_estimate"] or Play.deck_estimate,
    )
    return indices_for(rules, counter, source, typed["ramp"] and Ramp.parse(typed["ramp"]))


def _show_index_set(style: str, indices: Indices, out: str | None, typed: dict[str, Any]) -> None:
    from bjsim.player.indices import check_index_suffix

    if typed["indices"] or typed["unit"]:
        raise InputError(
            f"{indices.name} is a set of indices. To see it in a chart: bjsim strategy "
            f"show basic --indices {indices.name}"
        )
    if out is not None:
        check_index_suffix(out)
    show_indices(style, indices, indices.name, "", {"name": indices.name, "assumptions": list(indices.assumptions)})
    if out is not None:
        note(f"Saved {indices.save(out)}")


def show_indices(style: str, indices: Indices, title: str, subtitle: str, document: dict[str, Any]) -> None:
    """One row a play."""
    records = _index_records(indices)
    header = ["Hand", "Upcard", "At or above", "Below", "Index", "Units per 100 rounds"]
    rows = [
        [
            one["hand"],
            one["upcard"],
            one["at_or_above"],
            one["below"],
            f"{one['index']:+d}",
            f"{100 * (one.get('worth') or 0):.4f}",
        ]
        for one in records
    ]
    width = len(header) if any("worth" in one for one in records) else -1
    grid = Grid(header[:width], [row[:width] for row in rows], 4)
    show(
        style, Page(title, subtitle, [], [grid], assumed(indices.assumptions)), document | {"indices": records}, records
    )


def _index_records(indices: Indices) -> list[dict[str, Any]]:
    from bjsim.player.indices import index_lines

    header, *lines = index_lines(indices)
    return [dict(zip(header, line, strict=True)) for line in lines]


def chart_grid(chart: Strategy, marks: dict[tuple[str, str], str]) -> tuple[Grid, str]:
    """The chart with its marks, and its legend."""
    from bjsim.player.chart import legend_of, lines_of

    header, *lines = lines_of(chart)
    rows = [
        [
            label,
            *(
                f"{code} {marks.get((label, upcard), '')}".strip()
                for upcard, code in zip(header[1:], codes, strict=True)
            ),
        ]
        for label, *codes in lines
    ]
    return Grid(header, rows, is_chart=True), "; ".join(
        f"{code} {meaning}" for code, meaning in legend_of(chart).items()
    )


def assumed(assumptions: Sequence[str]) -> list[str]:
    """As notes."""
    return [f"Assumed: {assumption}." for assumption in assumptions]


def check_chart_out(out: str | None) -> None:
    """Before any work."""
    from bjsim.player.chart import check_chart_suffix

    if out is not None:
        check_chart_suffix(out)
        check_new_file(out)
