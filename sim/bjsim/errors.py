"""Errors meant for users: each message gives the cause, the place and the fix."""

import warnings
from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """An option, file or move that cannot be used. The command line exits 2 on it."""


class IllegalActionError(InputError):
    """A move or bet that the table refuses. The round is as it was."""


class OutOfCardsError(InputError):
    """A stacked shoe has no card left. The round is as it was."""


class InputWarning(UserWarning):
    """Input that was used, but may not mean what was meant; or figures that are too weak to act on."""


def warn(message: str) -> None:
    """A Python warning, which the command line prints to stderr."""
    warnings.warn(message, InputWarning, stacklevel=3)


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
