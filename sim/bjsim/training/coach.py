"""`Coach`: judges a player's moves at a table, keeps the count, and explains the result."""

import threading
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from bjsim.errors import InputError
from bjsim.player.counts import CardCounter, CountLike
from bjsim.player.decisions import Player
from bjsim.player.indices import Indices, IndicesLike
from bjsim.player.statement import CountKept
from bjsim.rulebook.events import Action
from bjsim.rulebook.rules import full_shoe
from bjsim.table.table import Table, question_at, read_action, side_bets_at, side_stake_at
from bjsim.table.view import Happening, Stake

_SOLVING = threading.Lock()  # not the coach's own, which could then not be copied


class Lesson(NamedTuple):
    """The right move, each move's EV in bets, and the index play behind it, if any."""

    right: str
    ev: dict[str, float]
    reason: str = ""


class Correction(NamedTuple):
    """A wrong move, and what it cost on average, in money."""

    move: str
    lesson: Lesson
    cost: float


class Coach:
    """Deal and act through the coach, in place of the table. `corrections` has the wrong moves so far.

    Without a count the right move has the best exact EV. With one it is that of `basic` and the indices,
    which are those solved for this count and game unless others, or `"none"`, are given.
    """

    def __init__(
        self,
        table: Table,
        count: CountLike | None = None,
        indices: IndicesLike | None = None,
        *,
        true_count: str = "floor",
        deck_estimate: str = "exact",
        start: int | None = None,
    ) -> None:
        if not isinstance(table, Table):
            raise InputError(f"A coach sits at a bjsim.Table, not at {table!r:.60}.")
        if count is None and (indices is not None or start is not None):
            raise InputError("Indices and a start go by a count. Add one, such as hi-lo.")
        self._table = table
        self._counter = (
            None if count is None else CardCounter.at(table.rules, count, true_count, deck_estimate, None, start)
        )
        self._indices: IndicesLike = "solved" if indices is None else indices
        self._own_indices: Indices | None = None
        self._player: Player | None = None
        self.corrections: list[Correction] = []
        self._judged = 0  # of those, how many are from finished rounds
        self._main_bets: list[Stake] = []
        self._side_bets: list[Stake] = []
        self._won = Decimal(0)
        self._opening = Stake(0.0, 0, ())  # of the round in play, on one spot and before any further bet
        if self._counter and indices is not None:
            self._check_indices(self._counter, indices)
            if start is None and not _is_none(indices):
                self._counter.warn_of_an_unpublished_start(table.rules.decks)

    def counts(self) -> tuple[float, int]:
        """The running count, and the count to act on."""
        if self._counter is None:
            raise InputError("This coach keeps no count. Give it one, such as hi-lo.")
        unseen = self._table.unseen
        seen = [full - left for full, left in zip(full_shoe(self._table.rules), unseen, strict=True)]
        running = self._counter.running(seen)
        return running / self._counter.scale, self._counter.reading(running, sum(unseen))

    def lesson(self) -> Lesson:
        """On the decision that is due."""
        advice = self._table.hint(counting=self._counter is not None)
        if self._counter is None:
            return Lesson(advice.best, advice.ev)
        actions = tuple(map(read_action, self._table.legal_actions))
        question = question_at(self._table)._replace(actions=actions)
        if Action.DECLINE not in actions:
            question = question._replace(may_split=Action.SPLIT in actions)
        player, count = self._by_the_count(), self.counts()[1]
        right, reason = player.choose(question, count), ""
        for index in player.indices_for(question).values():
            if index.play(count) is right and index.play(2 * index.threshold - 1 - count) in actions:
                reason = f"{question.word(index.at_or_above)} at {index.threshold:+d} or more; the count is {count:+d}"
        return Lesson(question.word(right), advice.ev, reason)

    def deal(self, bet: Decimal | float | None = None, *, side_stake: Decimal | float | None = None) -> list[Happening]:
        """As `Table.deal`."""
        table = self._table
        count, shoe = (self.counts()[1], table.unseen) if self._counter else (0, full_shoe(table.rules))
        told = table.deal(bet, side_stake=side_stake)
        del self.corrections[self._judged :]
        self._opening = Stake(float(table.bet), count, shoe)
        self._close_round()
        return told

    def act(self, move: str, amount: Decimal | float = 0) -> list[Happening]:
        """As `Table.act`, noting a wrong move."""
        table, bet = self._table, self._table.bet
        word = question_at(table).word(read_action(move)) if table.in_round else move
        lesson = self.lesson() if word in table.legal_actions and Action.BET not in table.legal_actions else None
        told = table.act(move, amount)
        if lesson and word != lesson.right:
            cost = max(lesson.ev[lesson.right] - lesson.ev[word], 0)
            if self._counter or cost >= 1e-12:
                self.corrections.append(Correction(word, lesson, float(bet) * cost))
        self._close_round()
        return told

    def explain(self) -> dict[str, Decimal]:
        """The finished rounds' result, as the sum of the game's edge, the side bets', the mistakes, and luck.

        With a count, the edges are those of the shoes that the bets were made into, so they may favour the player.
        """
        from bjsim.training.edges import main_win, side_win

        rules, player = self._table.rules, self._by_the_count() if self._counter else None
        parts = {"House edge": main_win(rules, self._main_bets, player)}
        for bet in side_bets_at(self._table):
            parts[f"{bet.name.partition('=')[0]}'s edge"] = side_win(rules, self._side_bets, bet)
        parts["Mistakes"] = -sum(correction.cost for correction in self.corrections[: self._judged])
        rounded = {name: round(Decimal(amount), 2) for name, amount in parts.items()}
        return rounded | {"Luck": self._won - sum(rounded.values())}

    def _check_indices(self, counter: CardCounter, indices: IndicesLike) -> None:
        """Now, so that a bad file or a warning does not come in the middle of a hand."""
        from bjsim.solver.index_sets import check_indices, indices_for, is_solved

        if is_solved(indices):
            check_indices(indices)
        elif not _is_none(indices):
            self._own_indices = indices_for(self._table.rules, counter, indices)

    def _close_round(self) -> None:
        """Only a finished round counts."""
        table = self._table
        if not table.in_round:
            self._judged = len(self.corrections)
            opening = self._opening if self._opening.money else Stake(float(table.bet), 0, full_shoe(table.rules))
            spots = len({hand.seat for hand in table.hands if hand.seat >= table._others})
            self._main_bets.append(opening._replace(money=opening.money * spots))
            self._side_bets.append(opening._replace(money=float(side_stake_at(table))))
            self._won += (table.net or 0) + (table.side_net or 0)

    def _by_the_count(self) -> Player:
        from bjsim.solver.index_sets import indices_for, is_solved
        from bjsim.solver.strategies import chart_for

        with _SOLVING:
            if self._player is None:
                rules = self._table.rules
                assert self._counter is not None
                indices = self._own_indices
                if is_solved(self._indices):
                    indices = indices_for(rules, self._counter, self._indices)
                self._player = Player(rules, chart_for(rules, "basic"), indices)
        return self._player


def solve_ahead(coach: Coach) -> None:
    """Start on the coach's indices, which take some seconds, while the player thinks."""
    if coach._counter:
        threading.Thread(target=coach._by_the_count, daemon=True).start()


def counter_of(coach: Coach) -> CardCounter | None:
    """The count that the coach keeps."""
    return coach._counter


def count_in_words(coach: Coach) -> str:
    """Without waiting for indices to be solved."""
    if coach._counter is None:
        return ""
    kept = CountKept.of(coach._counter, coach._own_indices)
    is_solving = coach._own_indices is None and not _is_none(coach._indices)
    return (replace(kept, indices=str(coach._indices), index_count=None) if is_solving else kept).words()


def finished_mistakes(coach: Coach) -> int:
    """How many wrong moves the finished rounds had."""
    return coach._judged


def _is_none(indices: object) -> bool:
    return isinstance(indices, str) and indices.strip().lower() == "none"
