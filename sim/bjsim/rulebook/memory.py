"""What a round remembers of a hand. It comes from the rules themselves.

There are 3,083 hands, but most rules see only a total. So a fact that a round has forgotten is put to the rules as a
marker, which raises if it is read. Then the round remembers more, and asks again from the start.
"""

import operator
from collections.abc import Callable
from typing import Any, NamedTuple, NoReturn, TypeVar

from bjsim.rulebook.cards import Hand

Built = TypeVar("Built")

MOST_CARDS = 23  # more than any hand has
_FEW_VALUES = 5  # past this, trying one more card at a time costs more than keeping them all
_ARITHMETIC = "add sub mul truediv floordiv mod divmod pow and or xor lshift rshift"
_OTHER_READS = "hash index float neg abs round iter len getitem contains getattr repr format"


class Forgotten(BaseException):
    """A rule read a marker. No `Exception`, so that a rule's own `except` cannot hide it."""

    def __init__(self, fact: str, needed: int = 0) -> None:
        self.fact = fact
        self.needed = needed


class Marker:
    """A stand-in for a forgotten fact.

    For a number of `least` or more, it answers the comparisons that this settles.
    """

    def __init__(self, fact: str, least: int = 0) -> None:
        self.fact = fact
        self.least = least

    def _read(self, *_: object) -> NoReturn:
        raise Forgotten(self.fact, 2 * self.least)

    def __eq__(self, other: object) -> bool:
        size = len(other) if self.fact == "values" and isinstance(other, tuple) else other
        if isinstance(size, int) and size < self.least:
            return False
        raise Forgotten(self.fact, size + 1 if isinstance(size, int) else 0)

    def __bool__(self) -> bool:
        return self.least > 0 or self._read()


def _comparison(compare: Callable[[Any, Any], bool]) -> Callable[[Marker, Any], bool]:
    def settled(marker: Marker, other: Any) -> bool:
        if not isinstance(other, int | float) or marker.fact == "values":
            marker._read()
        if (answer := compare(marker.least, other)) != compare(float("inf"), other):
            raise Forgotten(marker.fact, int(other))
        return answer

    return settled


for _name in ("lt", "le", "gt", "ge"):
    setattr(Marker, f"__{_name}__", _comparison(getattr(operator, _name)))
for _name in _ARITHMETIC.split():
    setattr(Marker, f"__r{_name}__", Marker._read)
for _name in f"{_ARITHMETIC} {_OTHER_READS}".split():
    setattr(Marker, f"__{_name}__", Marker._read)


class Memory(NamedTuple):
    """How much is kept of a hand, beside its total and softness."""

    cards: int = 3  # a longer hand counts as this many
    values: int = 2  # those of a hand of up to this many cards are kept; fewer than `cards`

    def key(self, hand: Hand, *, drawing: bool = False) -> tuple[Any, ...]:
        """Return what is kept of a hand. One that is `drawing` keeps only what will still be kept after its card."""
        hard, soft, cards, values = hand
        to_come = 1 if drawing else 0
        return hard, soft, min(cards, self.cards - to_come), values if cards + to_come <= self.values else None

    def masked(self, hand: Hand) -> Hand:
        """Return a hand as the rules are asked about it, with a marker for each fact that is not kept."""
        cards: Any = hand.cards if hand.cards < self.cards else Marker("cards", self.cards)
        values: Any = hand.values if hand.cards <= self.values else Marker("values", min(hand.cards, self.cards))
        return Hand(hand.hard, hand.soft, cards, values)


def with_least_memory(build: Callable[[Memory], Built], cards: int) -> Built:
    """Call `build` with more and more, until no rule reads what it has forgotten."""
    memory = Memory(cards)
    while True:
        try:
            return build(memory)
        except Forgotten as lack:
            if lack.fact == "cards":
                memory = memory._replace(cards=min(max(lack.needed, memory.cards + 1), MOST_CARDS))
            else:
                values = memory.values + 1 if memory.values < _FEW_VALUES else MOST_CARDS - 1
                memory = Memory(max(memory.cards, values + 1), values)
