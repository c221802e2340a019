"""What only a terminal shows: wrapping, weight and the progress bar."""

import io

import click
import pytest

from bjsim.cli.output import show
from bjsim.display.page import Output, Page
from bjsim.display.progress import progress_bar

PAGE = Page(
    "Six decks", "Seed 1", [("Edge", "0.5%"), ("In money", "You lose $5 an hour at a ten-dollar table.")], [], []
)


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def terminal(monkeypatch):
    """Call it to put a terminal of 40 columns in place of a stream."""
    monkeypatch.setenv("COLUMNS", "40")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)

    def attach(stream):
        monkeypatch.setattr(f"sys.{stream}", screen := Terminal())
        return screen

    return attach


@pytest.mark.parametrize("setting", [None, ("NO_COLOR", "1"), ("TERM", "dumb")])
def test_a_long_fact_hangs_from_its_label(terminal, monkeypatch, setting):
    screen = terminal("stdout")
    if setting:
        monkeypatch.setenv(*setting)
    show("table", Output(PAGE, {}, []))
    assert click.unstyle(screen.getvalue()).splitlines() == [
        "Six decks",
        "Seed 1",
        "",
        "Edge      0.5%",
        "In money  You lose $5 an hour at a",
        "          ten-dollar table.",
    ]
    assert ("\x1b" in screen.getvalue()) == (setting is None)


def test_work_that_lasts_shows_its_share_done(terminal, monkeypatch):
    monkeypatch.setattr("bjsim.display.progress._QUIET_SECONDS", 0)
    screen = terminal("stderr")
    with progress_bar(True, "Solving") as tell:
        tell(0.25)
    assert "Solving" in screen.getvalue()
    assert "25%" in screen.getvalue()


def test_work_that_is_over_at_once_shows_no_bar(terminal, monkeypatch):
    monkeypatch.setattr("bjsim.display.progress._QUIET_SECONDS", 60)
    screen = terminal("stderr")
    with progress_bar(True) as tell:
        tell(1)
    assert not screen.getvalue()
