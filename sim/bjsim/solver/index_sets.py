"""Turns whatever names a set of indices into the plays for a game and a count."""

import os
import re
from dataclasses import replace
from functools import lru_cache
from typing import Any

from bjsim.defaults import usual_spread
from bjsim.errors import InputError, warn
from bjsim.inputs.numbers import whole
from bjsim.player.card import MOVING, CardNotes, read_notes
from bjsim.player.counts import CardCounter, Count
from bjsim.player.index import Index, Purpose
from bjsim.player.indices import (
    Indices,
    IndicesLike,
    joined,
    parts_of,
    plays_of,
    purposes_of,
    tags_text,
    warn_if_misapplied,
)
from bjsim.player.labels import Label
from bjsim.player.library import INDICES, shipped
from bjsim.player.ramps import Ramp
from bjsim.rulebook.columns import column_name
from bjsim.rulebook.events import Action
from bjsim.rulebook.games import USUAL_GAME
from bjsim.rulebook.rules import Rules, any_shoe, game_of, with_overrides
from bjsim.solver.strategies import chart_for
from bjsim.storage.cache import cached_for

_LEAST_WORTH = 1e-6  # a dollar in a million bet
_CLEARLY = 0.01  # of a bet, over ten true counts
_USUAL_RAMP = ((0, 1), (1, 2), (2, 4), (3, 8), (4, 12))  # by Hi-Lo's true count


def is_solved(source: IndicesLike | None) -> bool:
    """Whether it takes a solve."""
    return any(_solved_name(part) for part in _parts(source)) if source is not None else False


def is_built_in(source: IndicesLike) -> bool:
    """Return whether every part of it is solved or shipped, and none is the user's own."""
    return all(_solved_name(part) or _is_shipped(part) for part in _parts(source))


def _is_shipped(part: IndicesLike) -> bool:
    return isinstance(part, str) and part.strip().lower() in shipped(INDICES)


def indices_for(rules: Rules, counter: CardCounter, source: IndicesLike, ramp: Ramp | None = None) -> Indices:
    """`solved` is all the indices of this count and game, and `solved-18` the best so many at the ramp's bets."""
    if not is_solved(source):
        indices = Indices.load(source)
        warn_if_misapplied(indices, counter, rules)
        if not all(isinstance(part, str) and part.lower() in shipped(INDICES) for part in _parts(source)):
            warn_if_reversed(indices, counter.count, rules)
        return indices
    sets = []
    for part in _parts(source):
        if found := _solved_name(part):
            most = whole(found[1], "The number after solved-", 1, 10**4) if found[1] else None
            weights = usual_ramp(counter, rules) if ramp is None or len(ramp.steps) == 1 else ramp
            sets.append(generated(rules, counter, weights if most else Ramp(), most, found[0]))
        else:
            sets.append(indices_for(rules, counter, part))
    return joined(sets)


def warn_if_reversed(indices: Indices, count: Count, rules: Rules) -> None:
    """Whatever a file's layout, a play that is made at high counts should gain from them."""
    rules = any_shoe(rules)

    def solve() -> dict[tuple[Label, int], dict[Action, float]]:
        from bjsim.solver.indices import gains_from_the_count

        return gains_from_the_count(rules, count.tags)

    gains = cached_for(rules, ("gains from the count", count.tags), solve)
    for hand, upcard, threshold, above, below, worth in plays_of(indices):
        # Deep in a small shoe a play can turn round, so one that the solver found for a trifle is let be.
        gain = gains.get((hand, upcard), {}) if hand and (worth or 1) > 10 * _LEAST_WORTH else {}
        if above in gain and below in gain and gain[above] - gain[below] < -_CLEARLY:
            warn(
                f"In {indices.name}, {hand} against {column_name(upcard)} is read as {above} at {threshold:+d} or "
                f"more and {below} below. The solver has it the other way: high counts favour {below}."
            )


def check_indices(source: IndicesLike) -> None:
    """Refuse a bad name or file without waiting for a solve."""
    for part in _parts(source) if is_solved(source) else [source]:
        if found := _solved_name(part):
            whole(found[1] or 1, "The number after solved-", 1, 10**4)
        else:
            Indices.load(part)


def _parts(source: IndicesLike) -> list[IndicesLike]:
    if isinstance(source, list | tuple):
        return [part for one in source for part in _parts(one)]
    return [*parts_of(source)] if isinstance(source, str | os.PathLike) else [source]


def _solved_name(part: IndicesLike) -> re.Match[str] | None:
    return re.fullmatch(r"solved(?:-(\d+))?", part.strip().lower()) if isinstance(part, str) else None


def usual_ramp(counter: CardCounter, rules: Rules) -> Ramp:
    """A counter's best plays are those at big bets: the game's usual spread, in this count's own numbers."""
    scale = counter.points_a_true_count()
    steps = [(count, bet) for count, bet in _USUAL_RAMP if bet <= usual_spread(rules.decks)]
    low, high = counter.usual_range(int(rules.decks))
    if counter.balanced:
        return Ramp.parse({round(count * scale): bet for count, bet in steps})
    # An unbalanced count has no one number for an edge: take the middle of the shoe.
    middle, per_point = (low + high) / 2 - 5 * scale, scale * rules.decks / 2
    return Ramp.parse({max(min(round(middle + count * per_point), 200), -200): bet for count, bet in steps})


def generated(rules: Rules, counter: CardCounter, ramp: Ramp, most: int | None, name: str) -> Indices:
    """The `most` plays that are worth most at the ramp's bets."""
    words = str(with_overrides(rules, game=USUAL_GAME, variants=()))
    purpose = Purpose(name, tags_text(counter.count), words, None if counter.balanced else counter.first_count)
    return Indices(name, _worthwhile(rules, counter, ramp)[:most], (), (purpose,))


@lru_cache(maxsize=32)
def _worthwhile(rules: Rules, counter: CardCounter, ramp: Ramp) -> tuple[Index, ...]:
    if game_of(rules).by_hand() is None:
        raise InputError(f"The game {rules.game} has no cards to count.")

    def solve() -> tuple[Index, ...]:
        from bjsim.solver.indices import find_indices

        found = find_indices(rules, counter, chart_for(rules, "basic"), ramp)
        return tuple(index for index in found if (index.worth or 0) >= _LEAST_WORTH)

    return cached_for(rules, ("indices", counter, ramp), solve)


def notes_for(rules: Rules, indices: Any = None, ramp: Any = None, unit: Any = None, **counting: Any) -> CardNotes:
    """For a card. Indices are solved for hi-lo, and held against it, unless a count is named."""
    if isinstance(indices, str) and indices.strip().lower() == "none":
        indices = None
    if indices is not None and (
        is_solved(indices) or (rules != Rules() and rules.cut and not isinstance(indices, Indices))
    ):
        counting = {"count": "hi-lo"} | counting
    if indices is not None and "count" in counting:
        judging = {name: value for name, value in counting.items() if name not in ("count", *MOVING)}
        counter = CardCounter.at(rules, counting["count"], **judging)
        indices = indices_for(rules, counter, indices, ramp and Ramp.parse(ramp))
    elif indices is not None and not purposes_of(indices := Indices.load(indices)):
        warn_if_reversed(indices, Count.load("hi-lo"), rules)
    return read_notes(rules, indices, ramp, unit, **counting)


def with_true_purposes(indices: Indices) -> Indices:
    """Return the plays of a saved result with the count and the game that they were made for, where that is known.

    A result marks its plays with the count and the game that it dealt. Only solved ones were made for those.
    """
    parts = indices.name.split("+")
    if all(map(_solved_name, parts)):
        return indices
    is_shipped = all(part in shipped(INDICES) for part in parts)
    return replace(indices, _purposes=purposes_of(Indices.load(parts)) if is_shipped else ())
