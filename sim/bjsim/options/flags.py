"""How the command line spells the API's keywords and functions.

A message is written for Python, as in "Add `count="hi-lo"`" or "use `sweep()`". The command line, and the report that
has a command to repeat a result, pass it through `in_flags`.
"""

import re

from bjsim.display.page import Page
from bjsim.options import keywords

_FLAGS = {"like": "--from", "executor": "--scheduler", "checkpoint": "--out"}
_COMMANDS = {
    "simulate": "run",
    "best_ramp": "ramp",
    "load": "report",
    "side_bet": "side-bet",
    "generate_indices": "indices",
    "Strategy.plot": "strategy show",
    "help(Rules)": "help rules",
}
_SAME_NAME = ("solve", "sweep", "drill")
_OTHER_KEYWORDS = ("record", "cards", "first_card", "hole", "split", "doubled", "vary", "out")
_KEYWORDS = {
    *_OTHER_KEYWORDS,
    *keywords.options_in(keywords.CompareKeywords, keywords.RiskKeywords, keywords.ScoutKeywords),
    *keywords.options_in(keywords.LeadingKeywords),
}

_SWITCHES = {name for name, option in keywords.options_in(keywords.RiskKeywords).items() if not option.metavar}


def flag_for(keyword: str) -> str:
    """Return a keyword's flag, such as `--walk-minutes` for `walk_minutes`."""
    return _FLAGS.get(keyword, f"--{keyword.replace('_', '-')}")


def words_for(keyword: str, value: str) -> list[str]:
    """Return the words that give an option a value. One that starts with a minus is joined to its flag."""
    if keyword in _SWITCHES:
        return [flag_for(keyword)] if value == "True" else []
    if value.startswith("-"):
        return [f"{flag_for(keyword)}={value}"]
    return [flag_for(keyword), value]


def in_flags(message: str) -> str:
    """Return a message with its keywords as flags, and its functions as commands."""
    return re.sub(r"`([^`]+)`", lambda found: _spelt(found[1]) or found[0], message)


def page_in_flags(page: Page) -> Page:
    """Return a page whose facts, headings, notes and warnings speak of flags."""
    return page._replace(
        subtitle=in_flags(page.subtitle),
        facts=[(label, in_flags(text)) for label, text in page.facts],
        grids=[grid._replace(header=list(map(in_flags, grid.header))) for grid in page.grids],
        notes=list(map(in_flags, page.notes)),
        warnings=list(map(in_flags, page.warnings)),
    )


def _spelt(code: str) -> str | None:
    function = code.removesuffix("()")
    if function in _COMMANDS and code.endswith(")"):
        return f"`bjsim {_COMMANDS[function]}`"
    if function in _SAME_NAME and code.endswith(")"):
        return f"`bjsim {function}`"
    keyword, equals, value = code.partition("=")
    if not equals or keyword not in _KEYWORDS:
        return None
    if value in ("", "True"):
        return flag_for(keyword)
    value = value.strip('"')
    if "," in value and "=" not in value:
        return f"{flag_for(keyword)}={value}"
    return " ".join(words_for(keyword, value))
