"""The rows of a chart, and the ways people label them."""

import re
from typing import NamedTuple

from bjsim.errors import InputError
from bjsim.rulebook.cards import ACE, Hand, name_of, value_of

HARD, SOFT, PAIR, EXACT, SURRENDER = "hard", "soft", "pair", "exact", "surrender"
MOST_COUNTED_CARDS = 9

_KINDS = {
    **dict.fromkeys(("h", "hard"), HARD),
    "soft": SOFT,
    **dict.fromkeys(("p", "pair", "pairs", "pair of", "split", "splits", "splitting", "pair splitting"), PAIR),
    **dict.fromkeys(("surrender", "surrenders", "late surrender", "early surrender", "sur"), SURRENDER),
}
_KIND = "|".join(sorted([*_KINDS, "s"], key=len, reverse=True))
_CARD = r"(10|11|[2-9atjqk]|ace)"
_UPWARDS = r"\+|(?:or|and|&) (?:more|higher|above|over|up)"
_DOWNWARDS = r"-|(?:or|and|&) (?:less|fewer|lower|below|under)"
_CARD_COUNT = re.compile(
    rf"(.+?)(?:[ ,]*\(| of |,? with |, ?| )(\d|two|three|four|five|six|seven) ?({_UPWARDS})?"
    rf"(?: ?(cards?))?(?: ({_UPWARDS}))?\)?"
)
_TOTALS = {HARD: range(2, 23), SURRENDER: range(4, 22), SOFT: range(12, 22)}


class Label(NamedTuple):
    """A row: `hard 16`, `soft 18`, `pair 8`, `T,2`, or `hard 16 (3+ cards)`."""

    kind: str
    value: int  # the total; the paired card; or the lower of two exact cards
    higher: int = 0  # the other exact card
    cards: int = 0  # for a total, the number of cards that the row is limited to
    or_more: bool = False

    def __str__(self) -> str:
        if self.kind == PAIR:
            return f"pair {name_of(self.value)}"
        if self.kind == EXACT:
            first, second = (ACE, self.higher) if self.value == ACE else (self.higher, self.value)
            return f"{name_of(first)},{name_of(second)}"
        return f"{self.kind} {self.value}" + f" ({self.cards}{'+' * self.or_more} cards)" * bool(self.cards)

    @property
    def is_exception(self) -> bool:
        return self.kind == EXACT or bool(self.cards)


def total_label(hand: Hand) -> Label:
    """The row of a hand's total."""
    return Label(SOFT if hand.soft else HARD, hand.total)


def exact_label(hand: Hand) -> Label:
    """The row of just these two cards."""
    return Label(PAIR, hand.pair) if hand.pair else Label(EXACT, hand.lowest, hand.hard - hand.lowest)


def chart_order(label: Label) -> tuple[int, ...]:
    """Hard, soft, pairs with aces last, then the exceptions."""
    kind = (HARD, SOFT, PAIR, EXACT).index(label.kind)
    value = 11 if label.value == ACE else label.value
    return (label.is_exception, kind, value + label.higher, label.value, label.cards, label.or_more)


def section_of(text: str) -> str | None:
    """The kind of the rows under a heading such as `Soft totals`."""
    words = re.sub(r"\b(player'?s?|your|totals?|hands?|strategy|table|chart)\b|[^a-z0-9 ]", " ", text.lower())
    heading = " ".join(words.split())
    return _KINDS.get(heading) if len(text) > 1 else None


def read_label(text: str, section: str = HARD, letter_s: str | None = None) -> list[Label]:
    """The rows that a label stands for; none if it is not a hand.

    `section` is the kind of a bare number. `letter_s` is the kind of `s9`, if the file settles it.
    """
    text = " ".join(text.lower().replace("_", " ").strip(" :").split())
    counted = _CARD_COUNT.fullmatch(text)
    if counted and (counted[3] or counted[4]) and (totals := read_label(counted[1], section, letter_s)):
        cards = value_of(counted[2]) or 0
        if not 2 <= cards <= MOST_COUNTED_CARDS or any(label.kind not in (HARD, SOFT) for label in totals):
            raise InputError(f"in {text!r}, only a hard or soft total takes a number of cards, from 2 to 9")
        return [label._replace(cards=cards, or_more=bool(counted[3] or counted[5])) for label in totals]
    text = re.sub(r"^[(\[](.*)[)\]]$", r"\1", text)
    named = re.fullmatch(rf"({_KIND})(?: totals?| hands?)?[ :-]*(.+)", text)
    if not named and (reverse := re.fullmatch(r"(.+?) ?\(?(hard|soft|pair)\)?", text)):
        return _rows(reverse[1], reverse[2], named=True)
    if not named:
        return _rows(text, section, named=False)
    if named[1] != "s":
        return _rows(named[2], _KINDS[named[1]], named=True) or _rows(text, section, named=False)
    if re.match(r"1[2-9]|2[01]", named[2]):
        return _rows(named[2], SOFT, named=True)
    if value_of(named[2]) and PAIR not in (section, letter_s):
        raise InputError(f"{text!r} could be a soft hand or a pair to split. Write it like 'soft 18' or 'pair 9'")
    return _rows(named[2], PAIR, named=True)


def _rows(text: str, kind: str, *, named: bool) -> list[Label]:
    if kind == PAIR and (value := value_of(text) or value_of(re.sub("'?s$", "", text))):
        return [Label(PAIR, value)]
    if text == "aces" or re.fullmatch(r"(10|[2-9])'?s", text):
        return _rows(text, PAIR, named=True)
    if text in ("bj", "blackjack", "natural"):
        return [Label(SOFT, 21)]
    if kickers := re.fullmatch(rf"a[ ,]?{_CARD} ?(?:(\+)|(?:-|to) ?(?:a[ ,]?)?{_CARD})", text):
        first, last = sorted((value_of(kickers[1]) or 0, value_of(kickers[3] or "t") or 0))
        return [Label(EXACT, ACE, kicker) for kicker in range(max(first, 2), last + 1)]
    two = re.fullmatch(rf"{_CARD} ?([-,/+& ]?) ?{_CARD}", text)
    if two and (cards := _two_cards(two, kind, named)):
        low, high = cards
        if kind == SURRENDER:
            return [Label(SURRENDER, low, high)] if low == high else []
        return [Label(PAIR, low) if low == high else Label(EXACT, low, high)]
    totals = _totals(text, kind)
    if totals and not set(totals) <= set(_TOTALS.get(kind, ())):
        advice = {SOFT: "Count the ace as 11: A,7 is 'soft 18'", PAIR: "Write a pair like 'pair 8' or '8,8'"}
        raise InputError(f"{text!r} is not a {kind} hand. {advice.get(kind, 'Totals run from 4 to 21')}")
    return [Label(kind, total) for total in totals]


def _two_cards(found: re.Match[str], kind: str, named: bool) -> tuple[int, int] | None:
    low, high = sorted((value_of(found[1]) or 0, value_of(found[3]) or 0))
    numeric = found[1].isdigit() and found[3].isdigit()
    if numeric and found[2] in ("", "-") and low != high:  # "12" is a total and "5-8" a range
        return None
    return None if found[0] == "22" and named and kind == HARD else (low, high)


def _totals(text: str, kind: str) -> range:
    least, most = (12 if kind == SOFT else 4), 21
    text = text.replace("≥", ">=").replace("≤", "<=")
    if found := re.fullmatch(r"(\d\d?)(?: ?(?:-|to|\.\.) ?(\d\d?))?", text):
        first, last = sorted((int(found[1]), int(found[2] or found[1])))
        return range(first, last + 1)
    if found := re.fullmatch(rf"(\d\d?) ?(?:{_UPWARDS})|>(=?) ?(\d\d?)", text):
        return range(int(found[1] or found[3]) + (found[2] == ""), most + 1)
    if found := re.fullmatch(rf"(\d\d?) ?(?:{_DOWNWARDS})|<(=?) ?(\d\d?)", text):
        return range(least, int(found[1] or found[3]) + (found[2] != ""))
    return range(0)
