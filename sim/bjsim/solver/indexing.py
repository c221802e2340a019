"""Finds index plays by solving the average shoe at each count, at several depths.

Averaged over all the shoes with a given count, cards come much as they do from a full shoe whose ranks are
tilted to the same density. Play values are smooth in that tilt, so a few solves a depth are interpolated
over every count, each weighted by how often it comes.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from bjsim.rulebook.cards import ACE, TEN, UPCARDS, VALUES
from bjsim.rulebook.game import Action, Question
from bjsim.rulebook.rules import Rules, full_shoe
from bjsim.solver.charting import Charting
from bjsim.solver.hands import Floats, Integers, Shoe, all_hands
from bjsim.solver.layout import DOUBLE, HIT, PLAYS, SPLIT, STAND, SURRENDER, Layout, layout_for
from bjsim.solver.tree import Tree
from bjsim.strategy.codes import resolve
from bjsim.strategy.completing import Rows
from bjsim.strategy.counts import Counter
from bjsim.strategy.indices import MOST_INDEX, Index
from bjsim.strategy.labels import Label, exact_label, total_label
from bjsim.strategy.ramps import Ramp

_DEPTHS, _SOLVES_A_DEPTH, _FEWEST_CARDS = 4, 5, 12
_SIGMAS, _MOST_COUNTS = 4.0, 161
_INSURE, _DECLINE = len(PLAYS), len(PLAYS) + 1
_ACTIONS = (*PLAYS, Action.INSURE, Action.DECLINE)


class _Choice(NamedTuple):
    """A possible index: `play` in place of `other`, for a hand and an upcard."""

    hand: Label | None
    upcard: int
    play: int
    other: int
    charted: bool  # the chart makes `play`


def find_indices(rules: Rules, counter: Counter, chart: Rows, ramp: Ramp) -> list[Index]:
    """Every departure from the chart that gains, with its worth at the ramp's bets, best first."""
    layout, tags, full = layout_for(rules, tuple(VALUES)), np.array(counter.tags), np.array(full_shoe(rules))
    pairs = np.array([family.pair for family in layout.families])[layout.family]
    held = all_hands().counts[layout.hand] + (pairs[:, None] == np.array(VALUES))  # with the other split card
    # Hands that play alike and move the count alike are summed before the counts are spread over them.
    groups, group = np.unique(np.stack([layout.situation, held @ tags, held.sum(1)], 1), axis=0, return_inverse=True)
    choices = _choices(rules, layout, chart)
    members = {choice: np.flatnonzero(np.isin(groups[:, 0], situations)) for choice, situations in choices.items()}
    low, high = counter.usual_range(int(rules.decks))
    low, high = max(low, -MOST_INDEX), min(high, MOST_INDEX)
    gains = {choice: np.zeros(high - low + 1) for choice in choices}
    for depth in range(_DEPTHS):
        unseen = max(round(full.sum() - (rules.cut or 0) * (depth + 0.5) / _DEPTHS), _FEWEST_CARDS)
        shoes, running, weights = _shoes_at(full, tags, unseen)
        bets = [ramp.bet(count) for count in counter.reading(counter.start + running, unseen).tolist()]
        weights *= np.array(bets)[:, None] / _DEPTHS
        worth = np.stack([_worth(rules, shoe, chart, group.ravel(), len(groups)) for shoe in shoes])
        for choice, rows in members.items():
            column = choice.upcard - 1
            gain = weights @ (worth[:, choice.play, rows, column] - worth[:, choice.other, rows, column])
            dealt = groups[rows, 2] + 1
            after = _running_after(full, tags, unseen, running, groups[rows, 1] + tags[column], dealt)
            readings = counter.reading(counter.start + after, np.maximum(unseen - dealt, 1))
            gains[choice] += np.bincount(readings.clip(low, high).ravel() - low, gain.ravel(), high - low + 1)
    found = [_best_index(choice, gain, low) for choice, gain in gains.items()]
    return sorted((index for index in found if index.worth), key=lambda index: -(index.worth or 0))


def _choices(rules: Rules, layout: Layout, chart: Rows) -> dict[_Choice, list[int]]:
    """Each possible index, with the situations that it would decide."""
    choices: dict[_Choice, list[int]] = {}
    for situation, questions in enumerate(layout.questions):
        for question in questions:
            for choice in _options(rules, chart, question):
                choices.setdefault(choice, []).append(situation)
    if rules.insurance:
        choices[_Choice(None, ACE, _INSURE, _DECLINE, False)] = layout.situation[layout.roots[0]].tolist()
    return choices


def _options(rules: Rules, chart: Rows, question: Question) -> Iterator[_Choice]:
    """The indices that could decide a question, in the way that `Player` applies them."""
    hand, upcard, actions, may_split = question
    total, pair = total_label(hand), exact_label(hand) if may_split else None
    code, total_code = (chart[label][UPCARDS.index(upcard)] for label in (pair or total, total))

    def played(code: str, *barred: int) -> int:
        legal = tuple(action for action in actions if PLAYS.index(action) not in barred)
        return PLAYS.index(resolve(code, legal, rules.double_after_split))

    charted, playing_on = played(code), played(code, SURRENDER)
    if Action.SURRENDER in actions:
        label, other = (pair, SPLIT) if playing_on == SPLIT else (total, played(total_code, SURRENDER))
        if other == playing_on and (label is pair or (charted == SURRENDER) == (played(total_code) == SURRENDER)):
            yield _Choice(label, upcard, SURRENDER, other, charted == SURRENDER)
    if pair and charted != SURRENDER:
        yield _Choice(
            pair, upcard, SPLIT, played(total_code if charted == SPLIT else code, SURRENDER), charted == SPLIT
        )
    if charted == played(total_code) and charted not in (SURRENDER, SPLIT):
        if Action.DOUBLE in actions:
            yield _Choice(total, upcard, DOUBLE, played(total_code, SURRENDER, DOUBLE), charted == DOUBLE)
        if Action.HIT in actions and not total_code.startswith("D"):
            yield _Choice(total, upcard, STAND, HIT, charted == STAND)


def _shoes_at(full: Integers, tags: Integers, unseen: int) -> tuple[list[Shoe], Integers, Floats]:
    """Shoes to solve; running counts; and [count, shoe], the count's chance times the shoe's weight in it."""
    shares = full / full.sum()
    centred = tags - shares @ tags
    variance, seen = shares @ centred**2, full.sum() - unseen
    deviation = max(np.sqrt(variance * seen * unseen / (full.sum() - 1)), 1e-3)
    steepest = min(_SIGMAS * deviation / (unseen * variance), 1 / np.sqrt(variance))
    tilts = steepest * np.cos(np.pi * (np.arange(_SOLVES_A_DEPTH) + 0.5) / _SOLVES_A_DEPTH)
    cards = shares * np.exp(-tilts[:, None] * centred)
    cards *= unseen / cards.sum(1, keepdims=True)
    middle, solved = seen * (shares @ tags), (full - cards) @ tags
    reach = max(min(_SIGMAS * deviation, 1.1 * abs(solved - middle).max()), 1)
    running = np.arange(round(middle - reach), round(middle + reach) + 1, max(int(2 * reach / _MOST_COUNTS), 1))
    chance = np.exp(-(((running - middle) / deviation) ** 2) / 2)
    powers = [np.vander((counts - middle) / reach, _SOLVES_A_DEPTH) for counts in (running, solved)]
    weights = (chance / chance.sum())[:, None] * (powers[0] @ np.linalg.inv(powers[1]))
    return [Shoe(tuple(row)) for row in (cards * full.sum() / unseen).tolist()], running, weights


def _running_after(
    full: Integers, tags: Integers, unseen: int, running: Integers, moved: Integers, dealt: Integers
) -> Integers:
    """[count, hand]: the running count at which the real shoe is as rich as the tilted one is after a hand."""
    size, mean = full.sum(), full @ tags / full.sum()
    surplus = (running[:, None] - mean * (size - unseen)) * size / unseen + moved - mean * dealt
    after: Integers = np.rint(mean * (size - unseen + dealt) + surplus * (unseen - dealt) / (size - dealt)).astype(int)
    return after


def _worth(rules: Rules, shoe: Shoe, chart: Rows, group: Integers, groups: int) -> Floats:
    """[play, group, upcard - 1]: the value of each play over the hands that the chart reaches."""
    tree = Tree(rules, shoe)
    values, roots = Charting(tree).follow(chart), tree.layout.roots[0]
    plays = np.concatenate([values.plays, np.zeros((2, *values.plays.shape[1:]))])
    with_ace = all_hands().counts[tree.layout.hand[roots]] + (np.array(VALUES) == ACE)
    plays[_INSURE, roots, ACE - 1] = 1.5 * shoe.chance(with_ace + (np.array(VALUES) == TEN))
    plays[_DECLINE, roots, ACE - 1] = 0.5 * shoe.chance(with_ace)
    worth = np.zeros((groups, len(plays), 10))
    np.add.at(worth, group, (plays * tree.orders(values.policy)).transpose(1, 0, 2))
    return worth.transpose(1, 0, 2)


def _best_index(choice: _Choice, gains: Floats, low: int) -> Index:
    """`gains` are those of `choice.play`, by count from `low`."""
    from_here = gains[::-1].cumsum()[::-1][1:]
    by_side = np.stack([from_here, gains.sum() - from_here]) - gains.sum() * choice.charted
    side, place = np.unravel_index(by_side.argmax(), by_side.shape)
    above, below = (choice.other, choice.play) if side else (choice.play, choice.other)
    inside = 0 < place < len(from_here) - 1 and not (side and choice.hand is None)
    worth = float(by_side[side, place]) if inside else 0.0
    return Index(choice.hand, choice.upcard, low + int(place) + 1, _ACTIONS[above], _ACTIONS[below], max(worth, 0))
