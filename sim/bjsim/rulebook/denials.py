"""Spreads a denial over a list of rules, as in `no DAS or surrender`, and refuses where it may or may not spread."""

from bjsim.errors import InputError
from bjsim.rulebook.matching import DENIED, Phrase
from bjsim.rulebook.vocabulary import AND, COLON, OR, STOP


def with_phrase(earlier: list[Phrase], last: Phrase) -> list[Phrase]:
    """Return some phrases and one more. `no A, B or C` and `A, B and C are not allowed` deny all three."""
    if last.join == OR and _is_open(last):
        head, names = _list_before(earlier, last)
        if head and _starts_denied(head) and (not names or _is_a_name(last)):
            return earlier[: len(earlier) - len(names)] + _denied([*names, last])
    if last.join in (AND, OR) and last.words[-1] == "alldenied":
        head, names = _list_before(earlier, last)
        if len(names) == 1 or (names and not head):  # else the list may start at any of its commas
            return [*earlier[: -len(names)], *_denied(names), last]
    if last.join == OR and not (earlier and earlier[-1].is_denied and last.is_denied):
        raise InputError(f"In the rules, 'or' leaves {last.typed!r} in doubt. Put commas between them.")
    if earlier and (doubted := _doubted(earlier[-1], last)):
        raise InputError(
            f"In the rules, {doubted.typed!r} could be allowed or not. Put a comma between it and its "
            f"neighbour, and write {doubted.meaning or 'nothing'} or {doubted.denial}."
        )
    return [*earlier, last]


def _list_before(earlier: list[Phrase], last: Phrase) -> tuple[Phrase | None, list[Phrase]]:
    """Return the bare names that lead up to a phrase, after whatever else stands before them in their sentence."""
    names: list[Phrase] = []
    following = last
    for phrase in reversed(earlier):
        if following.join == STOP:
            break
        if not _is_a_name(phrase):
            return phrase, names
        names.insert(0, phrase)
        following = phrase
    return None, names


def _doubted(first: Phrase, second: Phrase) -> Phrase | None:
    """Return the neighbour that the other's denial may be meant for: `no A and B`, `A and B not allowed`, `A: no B`."""
    is_answered = first.is_denied or first.words[-1] in ("granted", "yes")
    if second.join == COLON and first.denial is not None and not is_answered:
        return first
    if second.join not in ("", AND):
        return None
    if _starts_denied(first) and _is_open(second):
        return second
    if _is_open(first) and not is_answered and second.words[-1] in DENIED:
        return first
    return None


def _is_open(phrase: Phrase) -> bool:
    """Return whether a phrase is of something that may be allowed, and does not deny it."""
    return phrase.is_permission and not phrase.is_denied


def _is_a_name(phrase: Phrase) -> bool:
    """Return whether a phrase only names something that may be allowed, such as `insurance`."""
    return _is_open(phrase) and len(phrase.words) == 1


def _starts_denied(phrase: Phrase) -> bool:
    return phrase.is_denied and phrase.words[-1] not in DENIED


def _denied(phrases: list[Phrase]) -> list[Phrase]:
    return [phrase._replace(meaning=str(phrase.denial)) for phrase in phrases]
