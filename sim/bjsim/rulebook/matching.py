"""Finds the phrase of the phrase book that some terms begin with."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import chain
from typing import NamedTuple

from bjsim.rulebook.phrase_book import ACES, DETAILS, PERMISSIONS, REFUSE, RULES
from bjsim.rulebook.vocabulary import BRACKET, JOINS, OR, STOP

DENIED = ("denied", "alldenied")
_NEGATIONS = {"not", *DENIED}
_MARKS = ([*_NEGATIONS, "yes"], ["granted"], ["be"], [BRACKET])  # any phrase may have one of each
_MARK_WORDS = frozenset(chain(*_MARKS))
_NEVER_FIRST = (*DENIED, "yes", BRACKET)
_NEVER_LAST = (*JOINS, "not", "be")


class Phrase(NamedTuple):
    """Some words of the vocabulary that state one rule."""

    words: list[str]
    meaning: str
    denial: str | None = None  # what it would mean if it were denied
    subject: str = ""
    is_detail: bool = False
    join: str = STOP  # what stands before it: one of JOINS, or nothing
    typed: str = ""

    @property
    def is_denied(self) -> bool:
        return self.meaning == self.denial

    @property
    def is_permission(self) -> bool:
        return self.subject in PERMISSIONS and self.denial is not None


class _Entry(NamedTuple):
    """One phrase of the book. Each of its slots takes one word, and the first few are needed."""

    names: frozenset[str]  # its words, without the marks
    slot_of: dict[str, int]
    needed: int
    starts_a_clause: bool
    phrase: Phrase


def first_phrase(words: list[str], join: str, last: Phrase | None) -> Phrase | None:
    """Return the longest phrase that some words begin with. It may be a detail of the last phrase."""
    subject = last.subject if last else ""
    is_after_a_denial = last is not None and last.is_denied
    if is_after_a_denial and subject != ACES:  # what is not there has no details
        subject = ""
    found: list[Phrase] = []
    first_unmarked = next((word for word in words if word not in _MARK_WORDS), "")
    for entry in _entries_naming(words[0], first_unmarked):
        if not entry.phrase.is_detail or entry.phrase.subject == subject:
            found += _fits(entry, words, join)
    if is_after_a_denial and not join:  # `no surrender on a blackjack` does not deny all surrender
        found = [phrase for phrase in found if phrase.meaning]
    most = max((len(phrase.words) for phrase in found), default=0)
    longest = [phrase for phrase in found if len(phrase.words) == most]
    details = [phrase for phrase in longest if phrase.is_detail]
    if last and details:
        return _detail_or_rule(details[0], longest[0], last)
    return longest[0] if longest else None


def _detail_or_rule(detail: Phrase, rule: Phrase, last: Phrase) -> Phrase:
    """Return what is meant by some words that may be a detail of the last phrase. `rule` may be the detail again."""
    if detail.join:
        is_attached = detail.join in (BRACKET, OR) or "be" in detail.words or rule.meaning == detail.meaning
    else:
        is_attached = last.subject != ACES  # in `3 hands split aces get one card`, the aces are not of the 3 hands
    if is_attached:
        return detail
    is_no_detail = detail.meaning == REFUSE  # `insurance, 6:5`
    is_settled = {"resplit", "ace"} <= set(last.words)  # `resplit aces, no doubling`
    is_a_remark = detail.join == STOP and not rule.meaning  # `split aces get one card; doubling allowed`
    if detail.join and (is_no_detail or is_settled or is_a_remark):
        return rule
    return Phrase(detail.words, f"doubt={last.subject}")


def _fits(entry: _Entry, words: list[str], join: str) -> Iterator[Phrase]:
    """Yield the entry's phrase for each run of the first words that fills its needed slots."""
    filled: dict[int, str] = {}
    for length, word in enumerate(words, 1):
        slot = entry.slot_of.get(word, entry.slot_of.get(_shape(word)))
        if slot is None or slot in filled:
            return
        filled[slot] = word
        needed = [filled[slot] for slot in range(entry.needed) if slot in filled]
        if word in _NEVER_FIRST and not needed:
            return
        if word in _NEVER_LAST or len(needed) < entry.needed:
            continue
        others = set(filled.values()) - set(needed)
        ends_a_clause = length == len(words) or words[length] in JOINS
        if BRACKET in others and not ends_a_clause:  # the rest of a bracket may change what its start means
            continue
        if entry.starts_a_clause and not join and others.isdisjoint({*_NEGATIONS, "granted", "yes"}):
            continue
        meaning = entry.phrase.denial if others & _NEGATIONS else entry.phrase.meaning
        if meaning is not None:
            yield entry.phrase._replace(words=words[:length], meaning=_with_figure(meaning, needed), join=join)


@lru_cache(maxsize=4096)
def _shape(word: str) -> str:
    """Return a word with `#` for each of its numbers."""
    return re.sub(r"\d+|(?<!\d)(?=\.\d)", "#", word)


def _with_figure(meaning: str, words: list[str]) -> str:
    """Return a meaning with the first figure of some words filled in."""
    if "{" not in meaning:
        return meaning
    figure = re.findall(r"[\d.][\d.:/%-]*", " ".join(words))[0]
    return meaning.format(*re.findall(r"[\d.]+", figure), figure=figure)


@lru_cache(maxsize=4096)
def _entries_naming(*words: str) -> list[_Entry]:
    """Return the entries that name any of some words. No others need be tried."""
    return [entry for entry in _entries() if not entry.names.isdisjoint([*words, *map(_shape, words)])]


@cache
def _entries() -> list[_Entry]:
    """Return each phrase of the book, with the details last."""
    entries = []
    for book in (RULES, DETAILS):
        for subject, meanings in book.items():
            for phrases, meaning in meanings.items():
                stated, slash, denial = meaning.partition(" / ")
                phrase = Phrase([], stated, denial if slash else None, subject, is_detail=book is DETAILS)
                entries += [_entry(written, phrase) for written in phrases.split(", ")]
    return entries


def _entry(written: str, phrase: Phrase) -> _Entry:
    needed, _, optional = written.strip("^)").partition("(")
    slots = [words.split("|") for words in [*needed.split(), *optional.split()]]
    slot_of: dict[str, int] = {}
    for slot, words in enumerate([*slots, *_MARKS]):
        for word in words:
            slot_of.setdefault(word, slot)
    return _Entry(frozenset(chain(*slots)), slot_of, len(needed.split()), written.startswith("^"), phrase)
