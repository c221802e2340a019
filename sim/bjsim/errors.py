"""Errors meant for users: each message gives the cause, the place and the fix."""

import re
import sys
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from difflib import SequenceMatcher
from itertools import takewhile
from traceback import walk_stack

_SHORTEST_HINTED = 4


class InputError(ValueError):
    """An option, file or move that cannot be used. The command line exits 2 on it."""


class IllegalActionError(InputError):
    """A move or bet that the table refuses. The round is as it was."""


class OutOfCardsError(InputError):
    """A stacked shoe has no card left. The round is as it was."""


class InputWarning(UserWarning):
    """Input that was used, but may not mean what was meant; or figures that are too weak to act on."""


_GATHERED: ContextVar[tuple[dict[str, None], ...]] = ContextVar("warnings", default=())
_SUBJECT: ContextVar[str] = ContextVar("subject", default="")


def warn(message: str, *, passing: bool = False) -> None:
    """A Python warning, which the command line prints. A result keeps it, unless it is of `passing` interest."""
    if _SUBJECT.get() and not passing:
        message = f"{_SUBJECT.get()}: {message}"
    for gathered in () if passing else _GATHERED.get():
        gathered[message] = None
    ours = takewhile(lambda one: one[0].f_globals.get("__name__", "").startswith("bjsim."), walk_stack(sys._getframe()))
    warnings.warn(message, InputWarning, stacklevel=len(list(ours)) + 1)  # at the caller's own line


@contextmanager
def gathering_warnings(*, anew: bool = False) -> Iterator[None]:
    """Keep this block's warnings for `warnings_so_far`. It joins a block around it, unless it starts `anew`."""
    token = _GATHERED.set(({},) if anew else _GATHERED.get() or ({},))
    try:
        yield
    finally:
        _GATHERED.reset(token)


@contextmanager
def quietly() -> Iterator[None]:
    """For reading again what was checked before: no warning is given or kept."""
    with warnings.catch_warnings(action="ignore", category=InputWarning), gathering_warnings(anew=True):
        yield


@contextmanager
def warnings_about(subject: str) -> Iterator[None]:
    """Start each warning of this block with the name of what it is about, such as one table of several."""
    token = _SUBJECT.set(subject)
    try:
        yield
    finally:
        _SUBJECT.reset(token)


def warnings_so_far() -> list[str]:
    """Each once."""
    return [message for gathered in _GATHERED.get() for message in gathered]


def unknown(what: str, word: object, known: Iterable[str], otherwise: str = "") -> InputError:
    """The error for a word that is none of `known`. It has a hint only where just one of them can be meant."""
    choices = list(known)
    near = {choice for choice in choices if _is_a_slip_for(str(word), choice)}
    same = {choice for choice in near if _bare(choice) == _bare(str(word))}
    hint = (same or near).pop() if len(same or near) == 1 else None
    advice = f"Did you mean {hint!r}?" if hint else otherwise or f"Choose from: {', '.join(choices)}."
    return InputError(f"Unknown {what} {word!r}. {advice}")


def _bare(word: str) -> str:
    return re.sub(r"[\s_-]", "", word.lower())


def _is_a_slip_for(word: str, choice: str) -> bool:
    """Its letters out of order, all but its number, or a letter off in a long word. Never its opposite."""
    typed, meant = _bare(word), _bare(choice)
    if typed == meant:
        return word != choice
    if len(typed) > 2 and typed[0].isalpha() and typed[0] == meant[0] and sorted(typed) == sorted(meant):
        return True
    if min(len(typed), len(meant)) < _SHORTEST_HINTED:
        return False
    if typed == meant.rstrip("0123456789"):
        return True
    if re.findall(r"\d+", typed) != re.findall(r"\d+", meant) or typed.startswith("n") != meant.startswith("n"):
        return False
    kept = sum(block.size for block in SequenceMatcher(None, typed, meant).get_matching_blocks())
    return max(len(typed), len(meant)) - kept <= (len(meant) > _SHORTEST_HINTED) + (len(meant) > 9)


def one_of(what: str, word: object, known: Iterable[str]) -> str:
    """`word` as it is spelt in `known`, whatever its letter case."""
    choices = list(known)
    spelt = str(word).strip().lower()
    if spelt not in choices:
        raise unknown(what, word, choices)
    return spelt
