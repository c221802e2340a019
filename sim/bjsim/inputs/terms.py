"""Splits what a person wrote into known terms. A reader then accounts for every one, or refuses."""

import re
from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

UNKNOWN = "unknown"
_WHOLE_WORD = r"(?:(?<![a-z])|(?![a-z]))"  # a term neither starts nor ends inside a word


class Term(NamedTuple):
    """Some words of a text, and the kind of thing that they are."""

    kind: str
    text: str
    start: int = 0  # its place in the text


class Vocabulary:
    """The kinds of term that a reader knows, each with a pattern for its words. The first that fits wins."""

    def __init__(self, patterns: Mapping[str, str]) -> None:
        self._patterns = {**patterns, UNKNOWN: r"[\w']+|\S"}

    def split(self, text: str) -> list[Term]:
        """Return the terms of a text in small letters. A word that fits no pattern is of the kind UNKNOWN."""
        return [Term(str(found.lastgroup), found[0], found.start()) for found in self._compiled.finditer(text)]

    @cached_property
    def _compiled(self) -> re.Pattern[str]:
        kinds = "|".join(f"(?P<{kind}>{pattern})" for kind, pattern in self._patterns.items())
        return re.compile(f"(?:{kinds}){_WHOLE_WORD}")
