"""`Coach`: judges a player's moves at a table, keeps the count, and explains the result."""

import threading
from dataclasses import replace
from decimal import Decimal
from typing import Any, NamedTuple

from bjsim.defaults import USUAL_COUNTER
from bjsim.errors import InputError, unknown
from bjsim.inputs.numbers import amount
from bjsim.player.card import ON_A_CARD, bets_in_words
from bjsim.player.counts import CardCounter, CountLike
from bjsim.player.decisions import ChartPlayer
from bjsim.player.indices import Indices, IndicesLike, without_ten_splits
from bjsim.player.ramps import BetRules, BetState
from bjsim.player.statement import CountKept
from bjsim.player.systems import COVER_SENTENCES, NO_TEN_SPLITS, read_cover
from bjsim.rulebook.events import Action
from bjsim.rulebook.rules import full_shoe
from bjsim.solver.strategies import chart_for, solved_name
from bjsim.table.table import Table, question_at, read_action, side_bets_at, side_stake_at
from bjsim.table.view import Happening, Stake
from bjsim.training.judge import Lesson, lesson_on
from bjsim.work.options import Play, take, with_usual_counter

COACHED = ("strategy", "unit", *(name for name in ON_A_CARD if name != "spots"))
_SOLVING = threading.Lock()  # not the coach's own, which could then not be copied


class Correction(NamedTuple):
    """A wrong move, and what it cost on average, in money."""

    move: str
    lesson: Lesson
    cost: float


class Coach:
    """Deal and act through the coach, in place of the table. `corrections` has the wrong moves so far.

    Without a count the right move has the best exact EV. With one it is that of `basic` and the indices,
    which are `solved-18` unless others, or `"none"`, are given; decks are judged to the half. With a
    `ramp` in `unit`s, `wrong_bets` has each bet that was off, with the right one. `like` is a saved plan.
    """

    def __init__(
        self,
        table: Table,
        count: CountLike | None = None,
        indices: IndicesLike | None = None,
        *,
        true_count: str = "floor",
        deck_estimate: str | None = None,
        start: int | None = None,
        like: Any = None,
        **options: Any,
    ) -> None:
        """The `options` are `strategy`, `unit`, and the rest of `simulate` that go by the count."""
        if not isinstance(table, Table):
            raise InputError(f"A coach sits at a bjsim.Table, not at {table!r:.60}.")
        for name in options.keys() - set(COACHED):
            raise unknown("option", name, COACHED)
        judged = {"true_count": true_count, "deck_estimate": deck_estimate, "start": start}
        options |= {name: value for name, value in judged.items() if value not in (None, Play.true_count)}
        if like is not None:
            from bjsim.work.plans import with_plan

            options = with_plan(
                like, None, options | {"count": count, "indices": indices, "rules": table.rules}, COACHED
            )
            count = options.get("count")
            indices = options.get("indices", count and "none")
        play, self._table = take(Play, with_usual_counter(options)), table
        if count is None and any(value is not None for value in (indices, play.start, play.ramp, play.cover)):
            raise InputError("Indices, a start, a ramp and cover go by a count. Add one, such as hi-lo.")
        judging = play.true_count, play.deck_estimate, play.side_count, play.start
        self._counter = None if count is None else CardCounter.at(table.rules, count, *judging)
        self._strategy, self._cover = play.strategy, read_cover(play.cover or ())
        self._goes_by_a_chart = count is not None or not solved_name(play.strategy)
        self._unit, self._plan = amount(options.get("unit") or 10, "The unit"), None
        if play.ramp is not None:
            from bjsim.work.seating import plan_of

            self._plan = plan_of(table.rules, play, self._counter, 1)
        self._last: tuple[BetState, float] | None = None  # the round before, in this shoe, and its net
        self.wrong_bets: list[tuple[Decimal, Decimal]] = []
        self._indices: IndicesLike = USUAL_COUNTER["indices"] if indices is None else indices
        self._own_indices: Indices | None = None
        self._player: ChartPlayer | None = None
        self.corrections: list[Correction] = []
        self._judged = 0  # of those, how many are from finished rounds
        self._main_bets: list[Stake] = []
        self._side_bets: list[Stake] = []
        self._won = Decimal(0)
        self._opening = Stake(0.0, 0, ())  # of the round in play, on one spot and before any further bet
        if self._counter and indices is not None:
            self._check_indices(self._counter, indices)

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
        if not self._goes_by_a_chart:
            return Lesson(advice.best, advice.ev)
        actions = tuple(map(read_action, self._table.legal_actions))
        question = question_at(self._table)._replace(actions=actions)
        if Action.DECLINE not in actions:
            question = question._replace(may_split=Action.SPLIT in actions)
        return lesson_on(question, self._by_the_count(), self.counts()[1] if self._counter else 0, advice.ev)

    def right_bet(self) -> Decimal | None:
        """On each spot of the next round, by the ramp; 0 to sit it out. None without a ramp."""
        return None if self._plan is None else round(Decimal(self._bet_state().bet * self._unit), 2)

    def deal(self, bet: Decimal | float | None = None, *, side_stake: Decimal | float | None = None) -> list[Happening]:
        """As `Table.deal`."""
        table = self._table
        count, shoe = (self.counts()[1], table.unseen) if self._counter else (0, full_shoe(table.rules))
        right, bet_state = self.right_bet(), self._plan and self._bet_state()
        told = table.deal(bet, side_stake=side_stake)
        if bet_state and right is not None:
            self._last = bet_state._replace(bet=bet_state.bet and float(table.bet) / self._unit), 0
            self.wrong_bets += [(table.bet, right)] * (0 != right != table.bet)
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
        # The best play with the very cards may tie with another; a chart's has no equal.
        if lesson and word != lesson.right and (self._goes_by_a_chart or lesson.cost(word) >= 1e-12):
            self.corrections.append(Correction(word, lesson, float(bet) * lesson.cost(word)))
        self._close_round()
        return told

    def explain(self) -> dict[str, Decimal]:
        """The finished rounds' result, as the sum of the game's edge, the side bets', the mistakes, and luck.

        With a count, the edges are those of the shoes that the bets were made into, so they may favour the player.
        """
        from bjsim.training.edges import main_win, side_win

        rules, player = self._table._solved_rules, self._by_the_count() if self._counter else None
        parts = {"House edge": main_win(rules, self._main_bets, player)}
        for bet in side_bets_at(self._table):
            parts[f"{bet.name.partition('=')[0]}'s edge"] = side_win(rules, self._side_bets, bet)
        parts["Mistakes"] = -sum(correction.cost for correction in self.corrections[: self._judged])
        rounded = {name: round(Decimal(amount), 2) for name, amount in parts.items()}
        return rounded | {"Luck": self._won - sum(rounded.values())}

    def _bet_state(self) -> BetState:
        assert self._plan and self._counter
        unseen, counts = self._table.unseen, self._plan.counts
        reading = self._counter.betting_reading(round(self.counts()[0] * self._counter.scale), unseen)
        last, net = self._last if self._last and unseen != full_shoe(self._table.rules) else (None, 0)
        return self._plan.after(last, net, min(max(reading, counts[0]), counts[-1]))

    def _check_indices(self, counter: CardCounter, indices: IndicesLike) -> None:
        """Now, so that a bad file or a warning does not come in the middle of a hand."""
        from bjsim.solver.index_sets import check_indices, indices_for, is_solved

        if is_solved(indices):
            check_indices(self._table.rules, counter, indices)
        elif not _is_none(indices):
            self._own_indices = indices_for(self._table.rules, counter, indices, taught=True)

    def _close_round(self) -> None:
        """Only a finished round counts."""
        table = self._table
        if not table.in_round:
            self._judged, self._last = len(self.corrections), self._last and (self._last[0], float(table.net or 0))
            opening = self._opening if self._opening.money else Stake(float(table.bet), 0, full_shoe(table.rules))
            spots = len({hand.seat for hand in table.hands if hand.seat >= table._others})
            self._main_bets.append(opening._replace(money=opening.money * spots))
            self._side_bets.append(opening._replace(money=float(side_stake_at(table))))
            self._won += (table.net or 0) + (table.side_net or 0)

    def _by_the_count(self) -> ChartPlayer:
        from bjsim.solver.index_sets import indices_for, is_solved

        with _SOLVING:
            if self._player is None:
                rules = self._table._solved_rules
                indices = self._own_indices
                if self._counter and is_solved(self._indices):
                    ramp = self._plan.ramp if self._plan else None
                    indices = indices_for(rules, self._counter, self._indices, ramp, taught=True)
                if NO_TEN_SPLITS in self._cover and indices:
                    indices = without_ten_splits(indices)
                self._player = ChartPlayer(rules, chart_for(rules, self._strategy), indices)
        return self._player


def solve_ahead(coach: Coach) -> None:
    """Start on the coach's indices, which take some seconds, while the player thinks."""
    if coach._counter:
        threading.Thread(target=coach._by_the_count, daemon=True).start()


def counter_of(coach: Coach) -> CardCounter | None:
    """The count that the coach keeps."""
    return coach._counter


def bets_coached(coach: Coach) -> str:
    """In words; empty without a ramp."""
    if (plan := coach._plan) is None:
        return ""
    return " ".join([f"{bets_in_words(plan.ramp, coach._unit)}.", *(COVER_SENTENCES[word] for word in plan.cover)])


def count_in_words(coach: Coach) -> str:
    """Without waiting for indices to be solved."""
    if coach._counter is None:
        return ""
    kept = CountKept.of(coach._counter, coach._own_indices, replace(coach._plan or BetRules(), cover=()))
    is_solving = coach._own_indices is None and not _is_none(coach._indices)
    return (replace(kept, indices=str(coach._indices), index_count=None) if is_solving else kept).words()


def finished_mistakes(coach: Coach) -> int:
    """How many wrong moves the finished rounds had."""
    return coach._judged


def _is_none(indices: object) -> bool:
    return isinstance(indices, str) and indices.strip().lower() == "none"
