"""Errors meant for users: each message gives the cause, the place and the fix."""

import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from difflib import get_close_matches


class InputError(ValueError):
    """An option, file or move that cannot be used. The command line exits 2 on it."""


class IllegalActionError(InputError):
    """A move or bet that the table refuses. The round is as it was."""


class OutOfCardsError(InputError):
    """A stacked shoe has no card left. The round is as it was."""


class InputWarning(UserWarning):
    """Input that was used, but may not mean what was meant; or figures that are too weak to act on."""


_GATHERED: ContextVar[tuple[dict[str, None], ...]] = ContextVar("warnings", default=())


def warn(message: str, *, passing: bool = False) -> None:
    """A Python warning, which the command line prints. A result keeps it, unless it is of `passing` interest."""
    for gathered in () if passing else _GATHERED.get():
        gathered[message] = None
    warnings.warn(message, InputWarning, stacklevel=3)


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


def warnings_so_far() -> list[str]:
    """Each once."""
    return [message for gathered in _GATHERED.get() for message in gathered]


def unknown(what: str, word: object, known: Iterable[str], otherwise: str = "") -> InputError:
    """The error for a word that is none of `known`, with the nearest right spelling."""
    choices = list(known)
    near = get_close_matches(str(word).lower(), choices, n=1, cutoff=0.55)
    advice = f"Did you mean {near[0]!r}?" if near else otherwise or f"Choose from: {', '.join(choices)}."
    return InputError(f"Unknown {what} {word!r}. {advice}")


def one_of(what: str, word: object, known: Iterable[str]) -> str:
    """`word` as it is spelt in `known`, whatever its letter case."""
    choices = list(known)
    spelt = str(word).strip().lower()
    if spelt not in choices:
        raise unknown(what, word, choices)
    return spelt
