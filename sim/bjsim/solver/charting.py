"""The best chart for a tree, and what another chart's cells cost.

A hand never comes to the same cell twice, so the gain from changing one cell is exactly the sum,
over the hands that reach it, of the change in their plays' values.
"""

from typing import NamedTuple

import numpy as np

from bjsim.rulebook.cards import UPCARDS, VALUES
from bjsim.rulebook.game import Action
from bjsim.solver.hands import Floats, Integers
from bjsim.solver.layout import HIT, PLAYS
from bjsim.solver.tree import Tree, Values
from bjsim.strategy.chart import label_for
from bjsim.strategy.codes import MEANINGS, PREFERENCES, resolve
from bjsim.strategy.completing import Rows, hand_for, total_labels
from bjsim.strategy.labels import EXACT, PAIR, Label, chart_order, exact_label, total_label

_CODES = [*PREFERENCES, *(code for code in MEANINGS if code not in PREFERENCES)]
_COLUMN = [UPCARDS.index(value) for value in VALUES]
_TIE_BREAK = 1e-9  # the weight of hands that are never reached, and of a code's fallback
_SWEEPS = 12  # after so many, cells change one at a time, which cannot cycle
_COMPOSITION_CARDS = 5


class Mistake(NamedTuple):
    """A cell that plays worse than the best chart's; the cost is in units a round."""

    hand: Label
    upcard: int
    played: str
    best: str
    cost: float


class Charting:
    """Plays charts on a tree."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._questions = tree.layout.questions
        self._order = np.argsort(tree.layout.situation, kind="stable")
        self._starts = np.searchsorted(tree.layout.situation[self._order], np.arange(len(self._questions)))
        self._plays = self._resolved(())
        self._fallbacks = self._resolved((Action.DOUBLE, Action.SURRENDER))

    def follow(self, rows: Rows) -> Values:
        """The values of all plays under a chart."""
        return self._tree.follow(self._chosen(rows)[self._tree.layout.situation])

    def basic(self) -> Rows:
        """The total-dependent chart that no change of one cell improves."""
        labels = [*total_labels(UPCARDS), *(Label(PAIR, value) for value in UPCARDS)]
        stands_on = 17 if self._tree.layout.legal[..., HIT].any() else 0
        start: Rows = {label: ("H" if hand_for(label).total < stands_on else "S",) * 10 for label in labels}
        rows = self._improved(start, frozen=set())
        if not self._tree.layout.families[1:]:  # no pair is split, so each plays its total
            rows |= {label: rows[total_label(hand_for(label))] for label in labels if label.kind == PAIR}
        return rows

    def composition(self, basic: Rows) -> Rows:
        """`basic`, with a row for two exact cards or a number of cards wherever one gains."""
        rows = dict(basic)
        for (hand, *_), *_ in self._questions:
            if hand.cards == 2 and not hand.pair:
                rows[exact_label(hand)] = basic[total_label(hand)]
            elif 2 < hand.cards <= max(_COMPOSITION_CARDS, self._tree.rules.charlie - 1):
                rows[total_label(hand)._replace(cards=hand.cards, or_more=True)] = basic[total_label(hand)]
        rows = self._improved(rows, frozen=set(total_labels(UPCARDS)))
        kept = {label: rows[label] for label in basic}
        for label in sorted(rows.keys() - basic.keys(), key=chart_order):
            inherited = kept[label_for(kept, hand_for(label), may_split=False)]
            if rows[label] != inherited and not (label.kind == EXACT and hand_for(label).total == 21):
                kept[label] = rows[label]
        return kept

    def mistakes(self, rows: Rows, best: Rows) -> list[Mistake]:
        """The cells of `rows` that would lose if put into `best`, most costly first."""
        worth = self._worth(self.follow(best), 0)
        losses = np.take_along_axis(worth, self._chosen(best)[..., None], 2)
        losses -= np.take_along_axis(worth, self._chosen(rows)[..., None], 2)
        cost = np.zeros((len(rows), 10))
        np.add.at(cost, self._cells(rows), losses[..., 0])
        labels, found = list(rows), []
        for row, column in np.argwhere(cost > 1e-12).tolist():
            label, cell = labels[row], _COLUMN[column]
            right = best[label_for(best, hand_for(label), may_split=True)][cell]
            found.append(Mistake(label, column + 1, rows[label][cell], right, float(cost[row, column])))
        return sorted(found, key=lambda mistake: -mistake.cost)

    def _resolved(self, barred: tuple[Action, ...]) -> Integers:
        """[situation, upcard - 1, code]: the play."""
        legal, das = self._tree.layout.legal, self._tree.rules.double_after_split
        by_mask = []
        for mask in range(2 ** len(PLAYS)):
            actions = tuple(play for bit, play in enumerate(PLAYS) if mask >> bit & 1 and play not in barred)
            by_mask.append([PLAYS.index(resolve(code, actions, das)) for code in _CODES])
        plays: Integers = np.array(by_mask)[legal @ 2 ** np.arange(len(PLAYS))]
        return plays

    def _cells(self, rows: Rows) -> Integers:
        """[situation]: the row that covers it."""
        place = {label: number for number, label in enumerate(rows)}
        return np.array([place[label_for(rows, row[0].hand, row[0].may_split)] for row in self._questions])

    def _chosen(self, rows: Rows) -> Integers:
        return np.take_along_axis(self._plays, _numbered(rows)[self._cells(rows), :, None], 2)[..., 0]

    def _worth(self, values: Values, unreached: float) -> Floats:
        """[situation, upcard - 1, play]: the play's value over all the hands that get there."""
        weight = self._tree.orders(values.policy) + unreached * (self._tree.layout.family == 0)[:, None]
        weighted = (values.plays * weight).take(self._order, 1)
        worth: Floats = np.add.reduceat(weighted, self._starts, axis=1).transpose(1, 2, 0)
        return worth

    def _improved(self, rows: Rows, frozen: set[Label]) -> Rows:
        codes, cells = _numbered(rows), self._cells(rows)
        allowed = (
            np.array(
                [
                    [code in PREFERENCES and (label.kind == PAIR or code not in ("P", "Rp")) for code in _CODES]
                    for label in rows
                ]
            )
            & np.array([label not in frozen for label in rows])[:, None]
        )
        # An exception row is worth having only for what it plays, not for its fallback.
        tie_break = _TIE_BREAK * np.array([not label.is_exception for label in rows])[cells, None, None]
        for sweep in range(1000):
            chosen = np.take_along_axis(self._plays, codes[cells, :, None], 2)[..., 0]
            worth = self._worth(self._tree.follow(chosen[self._tree.layout.situation]), 0 if frozen else _TIE_BREAK)
            by_code = np.take_along_axis(worth, self._plays, 2) + tie_break * np.take_along_axis(
                worth, self._fallbacks, 2
            )
            scores = np.zeros((*codes.shape, len(_CODES)))
            np.add.at(scores, cells, by_code)
            now = np.take_along_axis(scores, codes[..., None], 2)[..., 0]
            scores = np.where(allowed[:, None], scores, -np.inf)
            gains = scores.max(2) - now
            better = gains > 1e-13 * np.abs(now) + 1e-300
            if not better.any():
                break
            if sweep >= _SWEEPS:
                better &= gains == np.where(better, gains, 0).max(0)
            codes = np.where(better, scores.argmax(2), codes)
        return {
            label: tuple(_CODES[row[upcard - 1]] for upcard in UPCARDS)
            for label, row in zip(rows, codes.tolist(), strict=True)
        }


def _numbered(rows: Rows) -> Integers:
    """[row, upcard - 1]: the code's place in `_CODES`."""
    return np.array([[_CODES.index(code) for code in codes] for codes in rows.values()])[:, _COLUMN]
