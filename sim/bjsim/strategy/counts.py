"""Card counts: their tags, and how a running count becomes the number that a player acts on."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from pathlib import Path
from statistics import correlation
from typing import Any, TypeAlias

from bjsim.errors import InputError, one_of
from bjsim.inputs.files import PathLike, is_file, plain
from bjsim.inputs.grid import Row, read_grid
from bjsim.inputs.numbers import Number, exact
from bjsim.rulebook.cards import DECK, VALUES, name_of, value_of
from bjsim.rulebook.rules import Rules, is_endless
from bjsim.strategy.library import COUNTS, locate

ROUNDINGS = ("floor", "truncate", "round")
DECK_ESTIMATES = {"exact": 1, "half": 26, "full": 52}  # unseen cards are judged to the nearest so many
MOST_TAG = 20
_FIX = "Give ten tags, ace first, like -1,1,1,1,1,1,0,0,0,-1."


@dataclass(frozen=True)
class Count:
    """A counting system. `Count.load` takes a name, a file or ten tags, ace first."""

    name: str = field(compare=False)
    tags: tuple[Fraction, ...]
    start: int | None = None  # an unbalanced count's first running count, if not the usual one

    @classmethod
    def load(cls, source: CountLike) -> Count:
        """A shipped count such as `"hi-lo"`, the user's file, or tags as text or numbers."""
        if isinstance(source, Count):
            return source
        if isinstance(source, str) and re.match(r"\s*[-+−]?\.?\d[\d./]*[ ,;]", source) and not is_file(source):
            return _from_list(re.findall(r"[^\s,;]+", plain(source)), "The tag list", "custom")
        if isinstance(source, Iterable) and not isinstance(source, str):
            return _from_list([str(tag) for tag in source], "The tag list", "custom")
        path = locate(source, COUNTS, "count")
        return _from_grid(read_grid(path), str(path))

    @property
    def balanced(self) -> bool:
        """Whether a whole deck counts to zero. If not, bets and plays go by the running count."""
        return _per_deck(self) == 0

    @property
    def betting_correlation(self) -> float:
        """Against the effects of removal for basic strategy at one deck, S17 and no DAS."""
        return _correlation(self.tags, _removal_effects())

    @property
    def insurance_correlation(self) -> float:
        """Against a count of the tens alone."""
        return _correlation(self.tags, [0] * 9 + [-1])


CountLike: TypeAlias = Count | PathLike | Iterable[Number]


@dataclass(frozen=True)
class Counter:
    """A count in use at one game. Running counts are whole numbers of 1/`scale`."""

    count: Count
    rounding: str
    deck_estimate: str
    scale: int
    tags: tuple[int, ...]
    start: int

    @classmethod
    def at(cls, rules: Rules, source: CountLike, rounding: str = "floor", deck_estimate: str = "exact") -> Counter:
        count = Count.load(source)
        if rules.cut is None:
            shoe = "an infinite deck never changes" if is_endless(rules) else "a fresh shoe is full for every round"
            raise InputError(
                f"Counting cannot help here: {shoe}, so earlier cards say nothing about the next. "
                "Use a casino game with 1 to 12 decks and a cut card."
            )
        scale = math.lcm(*(tag.denominator for tag in count.tags))
        usual_start = -_per_deck(count) * (int(rules.decks) - 1)
        return cls(
            count,
            one_of("way to round the true count", rounding, ROUNDINGS),
            one_of("deck estimate", deck_estimate, DECK_ESTIMATES),
            scale,
            tuple(int(tag * scale) for tag in count.tags),
            int(scale * (usual_start if count.start is None else count.start)),
        )

    def running(self, seen: Sequence[int]) -> int:
        """The running count after seeing so many cards of each value."""
        return self.start + sum(tag * cards for tag, cards in zip(self.tags, seen, strict=True))

    def reading(self, running: Any, unseen: Any) -> Any:
        """The true count, or an unbalanced count's running count. Takes integers or arrays of them."""
        top, bottom = running, self.scale + 0 * unseen
        if self.count.balanced:
            step = DECK_ESTIMATES[self.deck_estimate]
            steps = (unseen + step // 2) // step
            top, bottom = 52 * running, self.scale * step * (steps + (steps == 0))
        if self.rounding == "round":
            return (2 * top + bottom) // (2 * bottom)
        return (top + (top < 0) * (bottom - 1) * (self.rounding == "truncate")) // bottom

    def usual_range(self, decks: int) -> tuple[int, int]:
        """The readings that get a row of their own in a result; the end rows hold the tails."""
        reach = max(1, round(10 * max(map(abs, self.count.tags))))
        if self.count.balanced:
            return -reach, reach
        ends = (self.start // self.scale, self.start // self.scale + int(_per_deck(self.count) * decks))
        return min(ends) - reach, max(ends) + 2 * reach


def _per_deck(count: Count) -> Fraction:
    return sum((tag * cards for tag, cards in zip(count.tags, DECK, strict=True)), Fraction())


def _correlation(tags: Sequence[Fraction], effects: Sequence[float]) -> float:
    def by_card(values: Sequence[Any]) -> list[float]:
        return [float(value) for value, cards in zip(values, DECK, strict=True) for _ in range(cards)]

    return correlation(by_card(tags), by_card(effects))


@cache
def _removal_effects() -> list[float]:
    return [float(cell) for cell in read_grid(COUNTS / "_removal.csv")[-1].cells[1:]]


def _tag(text: str, place: str) -> Fraction:
    top, slash, bottom = re.sub(r"^([+-]?\d+),(\d\d?)$", r"\1.\2", text).partition("/")
    tag = exact(top, place, "-1 or 0.5")
    if slash and (divisor := exact(bottom, place, "1/2")):
        tag /= divisor
    if abs(tag) > MOST_TAG or 100 % tag.denominator or (slash and not divisor):
        raise InputError(f"{place} is {text}. Keep tags within ±{MOST_TAG}, with two decimals at most.")
    return tag


def _checked(count: Count, place: str) -> Count:
    if len(set(count.tags)) == 1:
        raise InputError(f"{place} gives every card the same tag, which says nothing about the shoe. {_FIX}")
    return count


def _from_list(words: list[str], place: str, name: str) -> Count:
    if len(words) == 13 and len(set(words[9:])) == 1:
        words = words[:10]
    if len(words) != 10:
        raise InputError(f"{place} has {len(words)} tags. {_FIX}")
    tags = tuple(_tag(word, f"{place}: the tag of {name_of(value)}") for value, word in enumerate(words, 1))
    if tags[0] > 0 > tags[8] and tags[9] <= 0 and tags[8] <= tags[9] and tags[7] >= tags[8]:
        raise InputError(f"{place} seems to start at the 2. {_FIX} A file with card labels may have any order.")
    return _checked(Count(name, tags), place)


def _from_grid(rows: list[Row], source: str) -> Count:
    """Cards in a row with their tags below, or in a column with their tags beside; `start` may follow."""
    rows = [Row(place, [cell for cell in cells if cell]) for place, cells in rows if not cells[0].startswith("#")]
    starts = [row for row in rows if row.cells[0].lower() == "start"]
    count = _tags_in([row for row in rows if row not in starts], source)
    for place, cells in starts:
        start = exact(" ".join(cells[1:]), f"{place}: the start", "-20")
        if count.balanced or start.denominator != 1 or abs(start) > 1000 or len(starts) > 1:
            raise InputError(f"{place}: only an unbalanced count takes a start: one whole number within ±1000.")
        count = Count(count.name, count.tags, int(start))
    return count


def _tags_in(rows: list[Row], source: str) -> Count:
    wide = [row for row in rows if len(row.cells) >= 10 or sum(map(_is_number, row.cells)) >= 3]
    if len(wide) == 1:
        return _from_list(wide[0].cells, wide[0].place, Path(source).stem)
    if len(wide) > 2 and any(row.cells not in (wide[0].cells, wide[1].cells) for row in wide):
        raise InputError(f"{wide[2].place}: a count has one row of tags. Keep one.")
    if wide:
        cards = [cell for cell in wide[0].cells if value_of(cell)]
        tags = wide[1].cells[not _is_number(wide[1].cells[0]) :]
        if len(tags) != len(cards):
            raise InputError(
                f"{wide[1].place}: there are {len(tags)} tags for {len(cards)} cards. Give one each, 0 too."
            )
        entries = [(wide[1].place, card, tag) for card, tag in zip(cards, tags, strict=True)]
    else:
        entries = [(place, cells[0], " ".join(cells[1:])) for place, cells in rows if value_of(cells[0])]
    found: dict[int | None, Fraction] = {}
    for place, card, text in entries:
        tag = _tag(text, f"{place}: the tag of {card}")
        if found.setdefault(value_of(card), tag) != tag:
            raise InputError(f"{place}: {card} has another tag than a card of the same value. Make them the same.")
    if missing := [name_of(value) for value in VALUES if value not in found]:
        raise InputError(f"{source} has no tag for {', '.join(missing)}. Write rows 'card,A,2,...,T' and 'tag,...'.")
    return _checked(Count(Path(source).stem, tuple(found[value] for value in VALUES)), source)


def _is_number(cell: str) -> bool:
    return re.match(r"[-+]?\.?\d", cell) is not None
