"""A chart and its index plays, answering the game's questions."""

from bjsim.player.chart import Chart, code_for, insures, rows_of, thresholds_of
from bjsim.player.codes import resolve
from bjsim.player.index import Index
from bjsim.player.indices import Indices, plays_of
from bjsim.player.labels import Label, exact_label, label_for, total_label
from bjsim.rulebook.events import EVERY_PLAY, Action, Question
from bjsim.rulebook.rules import Rules, game_of


class ChartPlayer:
    """A chart with its indices, which decides in a casino's order: surrender, split, double, then hit or stand."""

    def __init__(self, rules: Rules, chart: Chart, indices: Indices | None = None) -> None:
        self._rules = rules
        self._chart = chart
        self._double_after_split = rules.double_after_split
        self._indices: dict[tuple[Label | None, int], dict[Action, Index]] = {}
        for play in plays_of(indices):
            self._indices.setdefault((play.hand, play.column), {})[play.subject] = play

    def indices_for(self, question: Question) -> dict[Action, Index]:
        """Return the index plays that bear on a question, by subject. A pair's own come before its total's."""
        hand, upcard, actions, may_split, wager = question
        if not self._indices or Action.INSURE in actions:
            return self._indices.get((None, upcard), {})
        if self._has_its_own_row(question):
            return {}
        pair = self._indices.get((exact_label(hand), upcard), {}) if may_split else {}
        return self._indices.get((total_label(hand, wager), upcard), {}) | pair

    def _has_its_own_row(self, question: Question) -> bool:
        """Return whether the chart plays a hand by its number of cards, in a game whose rules read that number.

        A total's index was not made for such a hand: four cards of 16 are one card from a five-card Charlie.
        """
        row = label_for(rows_of(self._chart), question.hand, question.may_split, question.wager)
        if row.cards <= 2:
            return False
        game = game_of(self._rules).by_hand()
        return game is not None and game.reads_number_of_cards

    def thresholds(self, question: Question) -> list[int]:
        """Return the counts at which the answer may change, rising."""
        return sorted(
            {*thresholds_of(self._chart), *(index.threshold for index in self.indices_for(question).values())}
        )

    def choose(self, question: Question, count: int = 0) -> Action:
        """Return one of the question's actions."""
        actions = question.actions
        indices = self.indices_for(question)
        if Action.INSURE in actions and indices:
            return indices[Action.INSURE].play(count)
        if Action.INSURE in actions and insures(self._chart, question, count):
            return Action.INSURE
        if Action.DECLINE not in actions:
            return self._play(question, indices, count)
        if Action.SURRENDER in actions:
            plays = tuple(play for play in EVERY_PLAY if play is not Action.SPLIT or question.may_split)
            if self._play(question._replace(actions=plays), indices, count) is Action.SURRENDER:
                return Action.SURRENDER
        return Action.DECLINE

    def _play(self, question: Question, indices: dict[Action, Index], count: int) -> Action:
        actions = question.actions
        code = code_for(self._chart, question, count)
        charted = resolve(code, actions, self._double_after_split)
        if not indices:
            return charted
        without_surrender = tuple(action for action in actions if action is not Action.SURRENDER)
        move = resolve(code, without_surrender, self._double_after_split)
        surrenders = charted is Action.SURRENDER
        index = indices.get(Action.SURRENDER)
        # A total's surrender index does not break up a pair that the chart splits.
        spares_pair = index and move is Action.SPLIT and index.hand == total_label(question.hand, question.wager)
        if index and Action.SURRENDER in actions and not spares_pair:
            move = index.play(count)
            surrenders = move is Action.SURRENDER
        if surrenders:
            return Action.SURRENDER
        for subject in (Action.SPLIT, Action.DOUBLE, Action.STAND):
            index = indices.get(subject)
            if index and index.play(count) in actions:
                move = index.play(count)
            elif index and subject is Action.DOUBLE:  # too late to double: make the index's other play
                move = index.below if index.at_or_above is Action.DOUBLE else index.at_or_above
            if move is subject and (index or subject is Action.SPLIT):
                break
        return move if move in actions else resolve("H", actions, self._double_after_split)
