"""Reads the rules that a list of tables has in columns of their own, such as `BJ pays` and `Surrender`."""

import re
from contextlib import suppress
from functools import lru_cache

from bjsim.errors import InputError, quietly
from bjsim.inputs.grid import heading_words, named_by
from bjsim.rulebook.games import USUAL_GAME, game_named
from bjsim.rulebook.phrases import read_phrases, speaks_of_rules
from bjsim.rulebook.rules_file import words_for
from bjsim.rulebook.sources import settings_said
from bjsim.rulebook.words import CHOICES, FIELD_OF

_OF_THE_GAME = (
    r"\b(decks?|pen|penetration|cut|dealt|min|max|minimum|maximum|limits?|spread|pace|speed|rounds|hands|shuffl\w+"
    r"|expenses?|costs?|comps?|tips?|others)\b"
)
# Columns that hold one rule each, by its key in a rules file. A rule's own word or key is a heading too.
_RULE_HEADINGS = {
    "natural_pays": r"(bj|blackjacks?|naturals?)( pays?| payout| payoff)?|pays|payout",
    "surrender": r"surr?(ender)?",
    "hit_soft_17": r"(dealer )?(hits? )?soft 17|dealer",
    "double_after_split": r"double after split(ting)?",
    "resplit_aces": r"re ?split aces",
}
_FOR_ANY_RULE = r"(\w+ )?(rules?|options?|extras?|variants?|variations?|type|shuffle)( \d)?|number \d+"
_FOR_NOTES = r"notes?|comments?|remarks?"
# What a heading may have in brackets without changing its meaning.
_UNITS = r"(?i)\((\W*|usd|eur|gbp|cad|aud|dollars|euros|decks|cards|(\w+ )?dealt|y(es)?/no?|.*(per |/)h(ou)?r?)\)"
_CELL_WORDS = {
    **dict.fromkeys(("y", "x", "1", "true"), "yes"),
    **dict.fromkeys(("n", "-", "0", "false"), "no"),
    **dict.fromkeys(("hit", "hits"), "h17"),
    **dict.fromkeys(("stand", "stands"), "s17"),
}


def every_word(heading: str) -> str:
    """Return a heading's words, with any in brackets that are more than its unit."""
    heading = re.sub(r"(?i)^cut ?\(decks\)", "cut off", heading)
    return heading_words(re.sub(_UNITS, "", heading).replace("(", " "))


def rule_in(heading: str, cell: str, words: str) -> str | None:
    """Return the words that a cell of another column adds to the rules; None if the column is not for a rule."""
    said = every_word(heading)
    own = _words_in(cell)
    if (own and re.fullmatch(_FOR_ANY_RULE, said)) or (_is_only_rules(cell) and re.fullmatch(_FOR_NOTES, said)):
        return cell
    keys = _words_in(said)
    key = named_by(_RULE_HEADINGS, said) or "".join(keys) or said.replace(" ", "_")
    field = FIELD_OF.get(key, key)
    headed = {field, *(FIELD_OF[word] for word in keys if word in FIELD_OF)}  # `DAS/RSA` heads two rules
    if own and all(FIELD_OF.get(word) in headed for word in own):
        return cell
    if field not in CHOICES:
        return _rule_of_both(said, cell)
    value = re.sub(r"^(\d) ?(?:to|/|-) ?(\d)$", r"\1:\2", cell.lower())
    value = _CELL_WORDS.get(value, value)
    if value == "no" and key in ("ls", "es", "es10"):
        return ""  # it may have another kind
    if key == "surrender" and value == "yes":
        value = _surrender_in(words)
    try:
        return ",".join(words_for(key, value))
    except InputError as error:
        if rule := _rule_of_both(said, cell):
            return rule
        raise InputError(f"under {heading!r}: {error}") from None


def _rule_of_both(heading: str, cell: str) -> str | None:
    """Return the one rule that a heading and its cell state together, as `Split aces` and `one card` do."""
    words = _words_in(f"{heading}: {cell}")
    if len(words) != 1 or words in (_words_in(cell), _words_in(heading)):
        return None
    return words[0]


def bears_on_figures(heading: str, cell: str) -> bool:
    """Return whether a cell that is not understood may bear on a table's figures, and so is no mere note."""
    is_of_the_game = speaks_of_rules(heading) or re.search(_OF_THE_GAME, every_word(heading)) is not None
    return is_of_the_game or speaks_of_rules(cell) or _is_only_rules(cell)


def _is_only_rules(cell: str) -> bool:
    """Return whether a cell can be nothing but rules. `Downtown` may be a place, and `10:30` a time."""
    words = _words_in(cell)
    return bool(words) and all(word in FIELD_OF for word in words)


def _surrender_in(words: str) -> str:
    with quietly():
        return str(settings_said(words, {}).get("surrender", "late"))


@lru_cache(maxsize=4096)
def _words_in(cell: str) -> tuple[str, ...]:
    """Return the words of a cell that holds rules and nothing else: no cut, and no name of a game."""
    with suppress(InputError):
        said = read_phrases(cell, game_named(USUAL_GAME))
        return () if said.settings else tuple(said.words)
    return ()


def is_rule(cell: str) -> bool:
    """Return whether a cell holds rules, or a survey's codes."""
    with suppress(InputError):
        return bool(_words_in(cell) or read_phrases(cell, game_named(USUAL_GAME)).aside)
    return False
