"""`Rules`: which game is dealt, and how."""

from __future__ import annotations

import html
import math
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, fields
from fractions import Fraction
from typing import Any

from bjsim.errors import InputError, one_of, unknown
from bjsim.inputs.files import PathLike, is_file
from bjsim.inputs.numbers import Number, exact, whole
from bjsim.rulebook.game import Game
from bjsim.rulebook.games import game_named
from bjsim.rulebook.rules_file import read_rules_file
from bjsim.rulebook.words import CHOICES, MOST_DECKS, read_words, split_words

MOST_SEATS, MOST_SPOTS, MOST_SEATS_AT_ONE_DECK = 7, 3, 4


@dataclass(frozen=True, init=False, repr=False)
class Rules:
    """A game and its rules. Frozen and hashable.

    `Rules(decks=2, hit_soft_17=True)` and `Rules.parse("2d,h17")` are equal. A field that is
    left out has the game's default; a field also takes its word, as in `surrender="ls"`.
    """

    game: str
    decks: float  # a whole number, or math.inf
    hit_soft_17: bool  # h17
    natural_pays: float  # 1.5 is 3:2
    peek: bool  # False is enhc: no hole card
    double: str  # "any", "9-11", "10-11" or "none"
    double_after_split: bool  # das
    max_hands: int  # sp4; 1 is nosplit
    resplit_aces: bool  # rsa
    hit_split_aces: bool  # hsa
    surrender: str  # "none", "late", "early" or "early-ten"
    insurance: bool
    charlie: int  # the number of cards that wins; 0 for none
    fresh: bool  # a full shoe for every round
    variants: tuple[str, ...]  # the game's own words, such as "dealer17"
    penetration: Number | None = field(compare=False)  # as given, so that a share follows the decks
    cut: int | None = field(init=False)  # cards before the cut card; None if there is none

    def __init__(self, *, game: str = "casino", **choices: Any) -> None:
        kind = game_named(game)
        values = {name: choice.default for name, choice in CHOICES.items()} | kind.defaults
        penetration = choices.pop("penetration", None)
        variants = choices.pop("variants", ())
        for name, given in choices.items():
            value = _checked(name, given)
            if name not in kind.choices and value != values[name]:
                own = f"Its rules are: {', '.join(kind.variants)}." if kind.variants else "Leave it out."
                raise InputError(f"The game {kind.name} has no choice of {CHOICES[name].title}. {own}")
            values[name] = value
        words = split_words(variants) if isinstance(variants, str) else variants
        values["variants"] = tuple(sorted({one_of("variant", word, kind.variants) for word in words}))
        for name, value in (values | {"game": kind.name, "penetration": penetration}).items():
            object.__setattr__(self, name, value)
        object.__setattr__(self, "cut", _cut(self, kind.reserve))
        if conflict := kind.conflict(self):
            raise InputError(conflict)

    @classmethod
    def parse(
        cls,
        rules: PathLike = "",
        *,
        game: str | None = None,
        decks: Number | None = None,
        penetration: Number | None = None,
    ) -> Rules:
        """Read words (`"h17,ls"`), a preset with words after it, or the path of a TOML file."""
        given = {"game": game, "decks": decks, "penetration": penetration}
        settings = read_rules(rules, {name: value for name, value in given.items() if value is not None})
        with _naming_file(rules):
            return cls(**settings)

    def __str__(self) -> str:
        """Words that `parse` reads back: decks, soft 17, and whatever is not the game's default."""
        kind = game_named(self.game)
        words = [
            choice.word_for(getattr(self, name))
            for name, choice in CHOICES.items()
            if name in kind.choices
            and (name in ("decks", "hit_soft_17") or getattr(self, name) != kind.defaults.get(name, choice.default))
        ]
        return ",".join([*words, *self.variants])

    def __repr__(self) -> str:
        game = f", game={self.game!r}" if self.game != "casino" else ""
        cut = f", penetration={self.cut}" if self.cut else ""
        return f"Rules.parse({str(self)!r}{game}{cut})"

    def _repr_html_(self) -> str:
        return f"<p><b>{html.escape(describe(self))}</b><br><code>{html.escape(repr(self))}</code></p>"


def settings_of(rules: Rules) -> dict[str, Any]:
    """The arguments that make these rules again."""
    return {one.name: getattr(rules, one.name) for one in fields(rules) if one.init}


def read_rules(source: PathLike, overrides: dict[str, Any], game: str = "casino") -> dict[str, Any]:
    """The arguments for `Rules` that words or a file stand for."""
    words, settings = read_rules_file(source) if _is_rules_file(source) else (split_words(os.fspath(source)), {})
    with _naming_file(source):
        variants = game_named((settings | overrides).get("game", game)).variants
        return settings | read_words(words, variants) | overrides


def _is_rules_file(source: PathLike) -> bool:
    """No word has a dot or a slash."""
    return (
        not isinstance(source, str)
        or source.lower().endswith(".toml")
        or bool(re.search(r"[./\\]", source) and is_file(source))
    )


@contextmanager
def _naming_file(source: PathLike) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{source}: {error}" if _is_rules_file(source) else str(error)) from None


def as_rules(rules: Rules | PathLike) -> Rules:
    """Let words or a path stand wherever `Rules` does."""
    return rules if isinstance(rules, Rules) else Rules.parse(rules)


def build_game(rules: Rules, seats: int = 1, most_cards: int = 3) -> Game[Any]:
    """The transitions of these rules."""
    return game_named(rules.game)(rules, seats, most_cards)


def full_shoe(rules: Rules) -> tuple[int, ...]:
    """Cards of each value, ace first. An infinite deck is one deck whose cards are put back."""
    return tuple(count * (1 if is_endless(rules) else int(rules.decks)) for count in game_named(rules.game).deck)


def is_endless(rules: Rules) -> bool:
    """Whether a card's removal changes nothing."""
    return rules.decks == math.inf


def check_seats(rules: Rules, others: Number, spots: Number) -> tuple[int, int]:
    """The numbers of other players and of the player's own spots, if the table has room."""
    others, spots = whole(others, "Other players", 0, MOST_SEATS - 1), whole(spots, "Spots", 1, MOST_SPOTS)
    if others + spots > 1 and "peek" not in game_named(rules.game).choices:
        raise InputError(f"The game {rules.game} has one seat. Leave out the other players and spots.")
    most = MOST_SEATS_AT_ONE_DECK if rules.decks == 1 else MOST_SEATS
    if others + spots > most:
        table = "a one-deck table" if rules.decks == 1 else "a table"
        raise InputError(f"That makes {others + spots} seats, and the limit at {table} is {most}.")
    return others, spots


def describe(rules: Rules, *, shuffle: bool = True) -> str:
    """The rules in a line, for headings."""
    kind = game_named(rules.game)
    parts = [] if rules.game == "casino" else [kind.title]
    if len(kind.deck) == 10:
        parts.append("infinite deck" if is_endless(rules) else f"{rules.decks} deck{'s' * (rules.decks > 1)}")
    for name, choice in CHOICES.items():
        value = getattr(rules, name)
        always = name in ("hit_soft_17", "natural_pays") or (name == "double_after_split" and rules.max_hands > 1)
        if name in kind.choices and name not in ("decks", "fresh") and (always or value != choice.default):
            word = choice.word_for(value)
            parts.append(re.sub("^no|(?<=charlie)", r"\g<0> ", word) if len(word) > 4 else word.upper())
    parts += [kind.variants[word] for word in rules.variants]
    if shuffle and not is_endless(rules):
        parts.append(f"cut at {rules.cut} of {sum(full_shoe(rules))}" if rules.cut else "fresh shoe each round")
    return ", ".join(parts)


def _checked(name: str, value: Any) -> Any:
    if name not in CHOICES:
        raise unknown("rule", name, [*CHOICES, "penetration", "variants"])
    words = CHOICES[name].words
    text = str(value).strip().lower()
    if text in words:
        return words[text]
    if name == "decks":
        return math.inf if text in ("infinite", "infinity") else whole(value, "Decks (or inf)", 1, MOST_DECKS)
    for meaning in words.values():
        if meaning == value:
            return meaning
    meanings = ", ".join(dict.fromkeys(map(repr, words.values())))
    raise InputError(f"{name} cannot be {value!r}. Choose from: {meanings}.")


def _cut(rules: Rules, reserve: int | None) -> int | None:
    size = sum(full_shoe(rules))
    if rules.fresh or is_endless(rules):
        if rules.penetration is not None:
            shoe = "An infinite deck" if is_endless(rules) else "A shoe that is fresh each round"
            raise InputError(f"{shoe} has no cut card. Leave out the penetration.")
        return None
    if rules.penetration is None:
        return size - (reserve or size // 4)
    text = str(rules.penetration).strip()
    top, slash, bottom = text.partition("/")
    example = "75%, 0.75, 4.5/6 or 234 (cards)"
    number = exact(top, "Penetration", example)
    if slash:
        number /= exact(bottom, "Penetration", example) or -1
    in_cards = number.denominator == 1 and not slash and "%" not in text and (number != 1 or "." not in text)
    cut = int(number) if in_cards else math.floor(number * size + Fraction(1, 2))
    if not 1 <= cut <= size:
        raise InputError(
            f"A penetration of {text} puts the cut card outside the shoe of {size} cards. "
            f"Give a share such as 75%, or 1 to {size} cards."
        )
    return cut
