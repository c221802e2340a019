"""The best chart for a tree, and what another chart's cells cost.

A hand never comes to the same cell twice, so the gain from changing one cell is exactly the sum,
over the hands that reach it, of the change in their plays' values.
"""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from bjsim.player.codes import MEANINGS, PREFERENCES, resolve
from bjsim.player.decisions import Player
from bjsim.player.labels import (
    EXACT,
    PAIR,
    Label,
    Rows,
    chart_order,
    exact_label,
    hand_for,
    in_order,
    insurance_label,
    label_for,
    rows_of_play,
    total_label,
    total_labels,
)
from bjsim.rulebook.cards import UPCARDS, Hand
from bjsim.rulebook.events import Action
from bjsim.solver.hands import Floats, Integers
from bjsim.solver.layout import HIT, PLAYS, STAND
from bjsim.solver.tree import PlayValues, Tree

_CODES = [*PREFERENCES, *(code for code in MEANINGS if code not in PREFERENCES)]
_TIE_BREAK = 1e-9  # the weight of hands that are never reached, and of a code's fallback
_SWEEPS = 12  # after so many, cells change one at a time, which cannot cycle
_COMPOSITION_CARDS = 5
_WORTH_CARRYING = 2e-6  # of a bet, a round: less does not earn an exception its place on `basic`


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
        self._tree, layout = tree, tree.layout
        self._columns = tree.game.columns
        self._questions = [layout.question(situation) for situation in range(len(layout.positions))]
        # An exposed natural has no column. It has no decisions either, so any will do.
        numbers = self._columns.numbers
        self._column = np.array([numbers.index(upcard) if upcard in numbers else 0 for upcard in layout.upcards])
        self._order = np.argsort(layout.situation, kind="stable")
        self._starts = np.searchsorted(layout.situation[self._order], np.arange(len(self._questions)))
        self._unsplit = np.array([not family.pair for family in layout.families])[layout.family]
        self._covering: dict[tuple[Label, ...], Integers] = {}
        self._plays = self._resolved(())
        self._fallbacks = self._resolved((Action.DOUBLE, Action.SURRENDER))

    def follow(self, rows: Rows) -> PlayValues:
        """The values of all plays under a chart."""
        return self._tree.follow(self._chosen(rows_of_play(rows))[self._tree.layout.situation])

    def ev(self, rows: Rows) -> float:
        """Of a round under a chart, with any insurance that it takes."""
        values = self.follow(rows)
        return self._tree.ev(values) + sum(self._insurance_by_cell(rows, values).values())

    def players_ev(self, player: Player, count: int) -> float:
        """Of a round in which every decision is made at one count."""
        tree, layout = self._tree, self._tree.layout
        showings = range(len(layout.upcards))
        asked = [[layout.question(situation, one) for one in showings] for situation in range(len(self._questions))]
        chosen = [
            [PLAYS.index(player.choose(one, count)) if len(one.actions) > 1 else STAND for one in row] for row in asked
        ]
        values = tree.follow(np.array(chosen)[layout.situation])
        gains, offer = tree.insurance_gains(values), (Action.INSURE, Action.DECLINE)
        return tree.ev(values) + sum(
            float(gains[place, showing])
            for place, showing in np.argwhere(gains).tolist()
            if player.choose(asked[layout.situation[tree.opening[place]]][showing]._replace(actions=offer), count)
            is Action.INSURE
        )

    def basic(self) -> Rows:
        """The chart that no change of one cell improves: by totals, and by the cards where a bonus hangs on them."""
        layout = self._tree.layout
        labels = [*total_labels(self._columns), *(Label(PAIR, value) for value in UPCARDS)]
        labels += {total_label(one.hand, one.wager) for one in self._questions if one.wager and len(one.actions) > 1}
        stands_on = 17 if layout.legal[..., HIT].any() else 0
        start: Rows = {}
        for label in labels:
            hits = hand_for(label).total < stands_on and "doubled" not in label.wager
            start[label] = ("H" if hits else "S",) * len(self._columns.numbers)
        rows = self._improved(in_order(start), frozen=set())
        if draws := [one.hand for one in self._questions if self._tree.game.is_bonus_draw(one.hand)]:
            rows = self._worth_carrying(self._improved(self._with_exceptions(rows, draws), frozen=set()))
        if not layout.splits:  # no pair is split, so each plays its total
            rows |= {label: rows[total_label(hand_for(label))] for label in labels if label.kind == PAIR}
        # Without a row of its own, a free hand is played as the player's own.
        repeats = {label for label in rows if label.wager == "free" and rows[label] == rows[label._replace(wager="")]}
        if any(label.is_exception for label in rows):
            repeats = set()
        return {label: codes for label, codes in rows.items() if label not in repeats}

    def composition(self, basic: Rows) -> Rows:
        """`basic`, with a row for two exact cards or a number of cards wherever one gains."""
        rows = self._with_exceptions(basic, [question.hand for question in self._questions])
        rows = self._improved(rows, frozen=set(total_labels(self._columns)))
        kept = {label: rows[label] for label in basic}
        for label in sorted(rows.keys() - basic.keys(), key=chart_order):
            inherited = kept[label_for(kept, hand_for(label), may_split=False)]
            if rows[label] != inherited and not (label.kind == EXACT and hand_for(label).total == 21):
                kept[label] = rows[label]
        return in_order(kept)

    def mistakes(self, rows: Rows, best: Rows) -> list[Mistake]:
        """The cells of `rows` that would lose if put into `best`, most costly first."""
        insured = self._insurance_by_cell(rows, self.follow(rows))
        found = [Mistake(*cell, "Y", "N", -gain) for cell, gain in insured.items() if gain < -1e-12]
        rows, best = rows_of_play(rows), rows_of_play(best)
        worth = self._worth(self.follow(best), 0)
        losses = np.take_along_axis(worth, self._chosen(best)[..., None], 2)
        losses -= np.take_along_axis(worth, self._chosen(rows)[..., None], 2)
        cost = self._by_cell(rows, losses.clip(0) if any(label.is_exception for label in best) else losses)[..., 0]
        labels, cells, best_labels, best_cells = list(rows), self._cells(rows), list(best), self._cells(best)
        for row, column in np.argwhere(cost > 1e-12).tolist():
            # The best chart may have several rows for this one's hands: name the play of the costliest.
            by_situation = np.where(cells == row, losses[:, self._column == column, 0].sum(1), -np.inf)
            right = best[best_labels[best_cells[by_situation.argmax()]]][column]
            label, upcard = labels[row], self._columns.numbers[column]
            found.append(Mistake(label, upcard, rows[label][column], right, float(cost[row, column])))
        return sorted(found, key=lambda mistake: -mistake.cost)

    def _insurance_by_cell(self, rows: Rows, values: PlayValues) -> dict[tuple[Label, int], float]:
        """What each Y of a chart gains."""
        tree, gains = self._tree, self._tree.insurance_gains(values)
        by_cell: dict[tuple[Label, int], float] = defaultdict(float)
        for place, showing in np.argwhere(gains).tolist():
            question, column = self._questions[tree.layout.situation[tree.opening[place]]], self._column[showing]
            label = insurance_label(rows, question.hand, question.may_split)
            if label and rows[label][column] == "Y":
                by_cell[label, self._columns.numbers[column]] += float(gains[place, showing])
        return by_cell

    def _with_exceptions(self, basic: Rows, hands: list[Hand]) -> Rows:
        """With a row for each of these hands, which for now plays as before."""
        rows, most_cards = dict(basic), max(_COMPOSITION_CARDS, self._tree.game.most_cards - 1)
        for hand in hands:
            if hand.cards == 2 and not hand.pair:
                label = exact_label(hand)
            elif 2 < hand.cards <= most_cards:
                label = total_label(hand)._replace(cards=hand.cards, or_more=True)
            else:
                continue
            rows[label] = basic[label_for(basic, hand, may_split=False)]
        return in_order(rows)

    def _worth_carrying(self, rows: Rows) -> Rows:
        """Without the exceptions that gain next to nothing."""
        scores = self._by_cell(rows, np.take_along_axis(self._worth(self.follow(rows), 0), self._plays, 2))
        kept = {label: codes for label, codes in rows.items() if not label.is_exception}
        for (label, codes), by_column in zip(rows.items(), scores, strict=True):
            if label.is_exception:
                inherited = kept[label_for(kept, hand_for(label), may_split=False)]
                cells = tuple(
                    own if score[_CODES.index(own)] - score[_CODES.index(usual)] > _WORTH_CARRYING else usual
                    for own, usual, score in zip(codes, inherited, by_column, strict=True)
                )
                if cells != inherited:
                    kept[label] = cells
        return in_order(kept)

    def _resolved(self, barred: tuple[Action, ...]) -> Integers:
        """[situation, showing, code]: the play."""
        double_after_split = self._tree.game.rules.double_after_split
        by_mask = []
        for mask in range(2 ** len(PLAYS)):
            actions = tuple(play for bit, play in enumerate(PLAYS) if mask >> bit & 1 and play not in barred)
            by_mask.append([PLAYS.index(resolve(code, actions, double_after_split)) for code in _CODES])
        plays: Integers = np.array(by_mask)[self._tree.layout.legal @ 2 ** np.arange(len(PLAYS))]
        return plays

    def _cells(self, rows: Rows) -> Integers:
        """[situation]: the row that covers it."""
        if (labels := tuple(rows)) not in self._covering:
            place = {label: number for number, label in enumerate(labels)}
            covering = (label_for(rows, one.hand, one.may_split, one.wager) for one in self._questions)
            self._covering[labels] = np.array([place[label] for label in covering])
        return self._covering[labels]

    def _chosen(self, rows: Rows) -> Integers:
        """[situation, showing]: the play."""
        codes = _numbered(rows)[self._cells(rows)][:, self._column]
        return np.take_along_axis(self._plays, codes[..., None], 2)[..., 0]

    def _by_cell(self, rows: Rows, values: Floats) -> Floats:
        """From [situation, showing, ...] to sums by [row, column, ...]."""
        sums = np.zeros((len(rows), len(self._columns.numbers), values.shape[2]))
        np.add.at(sums, (self._cells(rows)[:, None], self._column), values)
        return sums

    def _worth(self, values: PlayValues, unreached: float) -> Floats:
        """[situation, showing, play]: the play's value over all the hands that get there."""
        weight = self._tree.orders(values.policy) + unreached * self._unsplit[:, None]
        weighted = (values.plays * weight).take(self._order, 1)
        worth: Floats = np.add.reduceat(weighted, self._starts, axis=1).transpose(1, 2, 0)
        return worth

    def _improved(self, rows: Rows, frozen: set[Label]) -> Rows:
        """Policy iteration: every cell takes the code that gains most, until none gains."""
        allowed = np.array([[label not in frozen and _suits(code, label) for code in _CODES] for label in rows])
        # An exception row is worth having only for what it plays, not for its fallback.
        tie_break = _TIE_BREAK * np.array([not label.is_exception for label in rows])[self._cells(rows), None, None]
        for sweep in range(1000):
            worth = self._worth(self.follow(rows), 0 if frozen else _TIE_BREAK)
            by_code = np.take_along_axis(worth, self._plays, 2)
            by_code += tie_break * np.take_along_axis(worth, self._fallbacks, 2)
            codes, scores = _numbered(rows), self._by_cell(rows, by_code)
            now = np.take_along_axis(scores, codes[..., None], 2)[..., 0]
            scores = np.where(allowed[:, None], scores, -np.inf)
            gains = scores.max(2) - now
            better = gains > 1e-13 * np.abs(now) + 1e-300
            if not better.any():
                break
            if sweep >= _SWEEPS:
                better &= gains == np.where(better, gains, 0).max(0)
            codes = np.where(better, scores.argmax(2), codes)
            rows = {label: tuple(_CODES[code] for code in row) for label, row in zip(rows, codes.tolist(), strict=True)}
        return rows


def _suits(code: str, label: Label) -> bool:
    """Whether a solved chart may have this code in this row."""
    if "doubled" in label.wager:
        return code in ("S", "Ds", "Rs")
    return code in PREFERENCES and (label.kind == PAIR or code not in ("P", "Rp"))


def _numbered(rows: Rows) -> Integers:
    """[row, column]: the code's place in `_CODES`."""
    return np.array([[_CODES.index(code) for code in codes] for codes in rows.values()])
