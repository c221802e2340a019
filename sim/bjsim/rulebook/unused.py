"""Finds the members of a user's game that nothing reads, since they are most likely rules with a wrong name."""

from collections.abc import Iterator
from difflib import get_close_matches
from types import CodeType, FunctionType
from typing import Any

from bjsim.errors import InputError
from bjsim.rulebook.words import CHOICES

Member = tuple[type, str, Any]  # the class that defines it, its name and its value
_SETTINGS = ("defaults", "choices", "variants", "shows_upcard")


def refuse_unused_members(kind: Any, members: list[Member], used: list[Member]) -> None:
    """Refuse a method that no rule calls, and an attribute that looks like a setting and is read by no rule.

    `members` are those of the game's own classes, and `used` are the ones that bjsim itself asks for.
    """
    names = {name for _, name, _ in used}
    waiting = [value for *_, value in used]
    visited: set[FunctionType] = set()
    while waiting:
        for function in set(_functions_in(waiting.pop())) - visited:
            visited.add(function)
            read = set(_names_in(function.__code__))
            names |= read
            waiting += [value for _, name, value in members if name in read]
            waiting += [cell.cell_contents for cell in function.__closure__ or ()]
            waiting += [function.__globals__[name] for name in read & function.__globals__.keys()]
    for owner, name, value in members:
        if name not in names and owner.__module__ not in ("abc", "typing"):
            _refuse(kind, name, value)


def _refuse(kind: Any, name: str, value: Any) -> None:
    if function := next(_functions_in(value), None):
        place = f"{function.__code__.co_filename}, line {function.__code__.co_firstlineno}"
        meant = get_close_matches(name, kind.open_rules, 1, cutoff=0.8)
        fix = f"Did you mean {meant[0]!r}?" if meant else f"The rules are: {', '.join(kind.open_rules)}."
        raise InputError(f"{place}: {name} is no rule of {kind.__name__}, and no rule calls it. {fix}")
    if name in CHOICES:
        raise InputError(f"{kind.__name__} sets {name}, which nothing reads. Put it in defaults = {{{name!r}: ...}}.")
    if meant := get_close_matches(name, [*kind.open_rules, *_SETTINGS], 1, cutoff=0.8):
        raise InputError(f"{kind.__name__} sets {name}, which nothing reads. Did you mean {meant[0]!r}?")


def _functions_in(value: Any) -> Iterator[FunctionType]:
    """Yield the function that a member is, and any that it wraps, as a property or a decorator does."""
    if isinstance(value, FunctionType):
        yield value
    if isinstance(value, type):
        return
    for wrapped in {"__wrapped__", "fget", "func"}.intersection(dir(value)):
        yield from _functions_in(getattr(value, wrapped))


def _names_in(code: CodeType) -> Iterator[str]:
    """Yield the attributes and globals that some code reads, and its strings, which `getattr` may read."""
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)
        elif isinstance(constant, str):
            yield constant
