"""`Options`: what one call was given, over the values that it falls back on."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from bjsim.options.keywords import GameKeywords
from bjsim.rulebook.rules import Rules, RulesLike, as_it_is_now, with_overrides

GAME_KEYWORDS = tuple(GameKeywords.__annotations__)


@dataclass(frozen=True)
class Options:
    """The keywords of a call, from which the records are read.

    `given` has values as the user wrote them. `fallbacks` has values that are already read: those of a saved plan, or
    those that a command chooses. An option in neither has the default of its record.
    """

    rules: Rules
    given: Mapping[str, Any]
    fallbacks: Mapping[str, Any] = field(default_factory=dict)
    given_for_the_plan: frozenset[str] = frozenset()
    to_read_again: Mapping[str, Any] = field(default_factory=dict)  # names that stand in for a plan's own tables

    @classmethod
    def of(cls, keywords: Mapping[str, Any], **parameters: Any) -> Options:
        """Return the options of a call that has no plan."""
        given = without_none({**keywords, **parameters})
        return cls(rules_of(given.get("rules"), given), given)

    def read(self, readers: Mapping[str, Callable[[Any], Any]]) -> dict[str, Any]:
        """Return the value of each of these options that has one. A value that was given goes through its reader."""
        values = {}
        for name, reader in readers.items():
            if name in self.given:
                values[name] = reader(self.given[name])
            elif name in self.to_read_again:
                values[name] = reader(self.to_read_again[name])
            elif name in self.fallbacks:
                values[name] = self.fallbacks[name]
        return values

    @property
    def chosen(self) -> frozenset[str]:
        """The options that the user chose, in this call or for its plan."""
        return self.given_for_the_plan | set(self.given)

    def has(self, name: str) -> bool:
        """Return whether an option has a value other than None, from the user or as a fallback."""
        return name in self.given or self.fallbacks.get(name) is not None

    def giving(self, **keywords: Any) -> Options:
        """Return these options with some more given. A value of None changes nothing."""
        return replace(self, given={**self.given, **without_none(keywords)})

    def assuming(self, **values: Any) -> Options:
        """Return these options with some more fallbacks, which a plan's own values override."""
        return replace(self, fallbacks={**values, **self.fallbacks})

    def without(self, *names: str) -> Options:
        """Return these options with some left at their defaults."""
        return Options(
            self.rules,
            {name: value for name, value in self.given.items() if name not in names},
            {name: value for name, value in self.fallbacks.items() if name not in names},
            self.given_for_the_plan - set(names),
            {name: value for name, value in self.to_read_again.items() if name not in names},
        )


def without_none(keywords: Mapping[str, Any]) -> dict[str, Any]:
    """Return the keywords that were given. None always stands for the default."""
    return {name: value for name, value in keywords.items() if value is not None}


def rules_of(rules: RulesLike | None, keywords: Mapping[str, Any]) -> Rules:
    """Return the rules, with any `game`, `decks`, `penetration` or `hole_card` among the keywords overriding them."""
    return as_it_is_now(with_overrides(rules, **{name: keywords.get(name) for name in GAME_KEYWORDS}))
