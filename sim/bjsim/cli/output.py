"""Data to stdout, as a table, JSON or CSV; messages to stderr."""

from __future__ import annotations

import codecs
import io
import json
import os
import sys
from typing import TYPE_CHECKING, Any

import click

from bjsim.analysis.page import Grid, Page
from bjsim.inputs.grid import records_as_csv
from bjsim.plots.palette import PLAY_COLOURS

if TYPE_CHECKING:
    from rich.console import Console
    from rich.table import Table

_PLAIN = {"±": "+/-", "→": "->", "─": "-", "…": "..."}


def prepare_streams() -> None:
    """Never fail on a character: spell it plainly where the terminal's encoding lacks it."""

    def spell(error: UnicodeError) -> tuple[str, int]:
        assert isinstance(error, UnicodeEncodeError)
        return "".join(
            _PLAIN.get(letter) or ascii(letter)[1:-1] for letter in error.object[error.start : error.end]
        ), error.end

    codecs.register_error("bjsim", spell)
    for stream, errors in ((sys.stdout, "bjsim"), (sys.stderr, "bjsim"), (sys.stdin, "replace")):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=errors)


def console() -> Console:
    """Users' text is never markup, and only a terminal has colour or a width."""
    from rich.console import Console

    terminal = sys.stdout.isatty()
    return Console(
        markup=False,
        highlight=False,
        emoji=False,
        force_terminal=terminal,
        color_system="auto" if terminal and not os.environ.get("NO_COLOR") else None,
        width=None if terminal else 200,
    )


def note(message: str) -> None:
    """To stderr."""
    click.echo(message, err=True)


def show(style: str, page: Page, document: dict[str, Any], records: list[dict[str, Any]]) -> None:
    """The same answer in the format that was asked for."""
    if style == "json":
        print(json.dumps(document, indent=2, allow_nan=False), flush=True)
    elif style == "csv":
        print(records_as_csv(records), end="", flush=True)
    else:
        _print_page(page)


def _print_page(page: Page) -> None:
    from rich.table import Table
    from rich.text import Text

    screen = console()
    facts = Table.grid(padding=(0, 2))
    facts.add_column(no_wrap=True)
    facts.add_column(overflow="fold")
    for place, (label, text) in enumerate(page.facts):
        facts.add_row(Text(label), Text(text), style="" if place else "bold")
    with screen.capture() as captured:
        screen.print(Text(page.title, "bold"))
        screen.print(*[Text(page.subtitle, "dim")] * bool(page.subtitle), end="\n" * bool(page.subtitle))
        for part in (
            *[facts] * bool(page.facts),
            *map(_table, page.grids),
            *[Text("\n".join(page.notes))] * bool(page.notes),
        ):
            screen.print()
            screen.print(part)
    print("\n".join(line.rstrip() for line in captured.get().splitlines()), flush=True)


def _table(grid: Grid) -> Table:
    from rich import box
    from rich.table import Table
    from rich.text import Text

    table = Table(
        box=None if grid.is_chart else box.SIMPLE_HEAD,
        show_edge=False,
        pad_edge=False,
        padding=0 if grid.is_chart else (0, 1, 0, 0),
    )
    for place, heading in enumerate(grid.header):
        if grid.is_chart:
            table.add_column(Text(f" {heading:<3}" if place else heading), no_wrap=True)
        else:
            table.add_column(
                Text(heading),
                justify="left" if place < grid.labels else "right",
                no_wrap=place >= grid.labels,
                overflow="fold",
            )
    narrow = len(grid.header) > 14
    for label, *cells in grid.rows:
        if grid.is_chart:
            table.add_row(
                Text(label + " "),
                *(Text(f" {code:<{3 - narrow}}", f"black on {PLAY_COLOURS[code[0]]}") for code in cells),
            )
        else:
            table.add_row(*map(Text, (label, *cells)))
    return table
