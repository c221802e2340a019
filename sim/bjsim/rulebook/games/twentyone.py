"""Numbers from 1 to 11, all shown, with three bets a round."""

import math
from typing import Any, ClassVar, NamedTuple

from bjsim.inputs.numbers import whole
from bjsim.rulebook.cards import Card, Cards, Hand, words_in
from bjsim.rulebook.game import (
    UNIT,
    Action,
    DealerFinished,
    Finished,
    Game,
    Need,
    Opened,
    Outcome,
    Question,
    Step,
    whatever_the_dealer_has,
)

_PLAYER, _DEALER, _ASK = Need.PLAYER_CARD, Need.DEALER_CARD, Need.DECISION
_TURNS = (_PLAYER, _DEALER, _ASK, _PLAYER, _DEALER, _ASK, _ASK, _PLAYER, Need.NOTHING)
_BOTH_DEALT, _HIT_OR_STAND, _LAST_NUMBER, _OVER = 4, 6, 7, 8  # places in _TURNS; other questions are bets


class State(NamedTuple):
    """A place in `_TURNS` and the two totals."""

    turn: int = 0
    player: int = 0
    dealer: int = 0

    @property
    def need(self) -> Need:
        return _TURNS[self.turn]


class TwentyOne(Game[State]):
    """A chart's columns are the dealer's totals."""

    name = "twentyone"
    title = "Twenty-one"
    defaults: ClassVar[dict[str, Any]] = {"decks": math.inf}
    deck = (1,) * 11
    upcards = tuple(range(2, 23))
    starting_names = tuple(f"hard {total}" for total in range(2, 23))

    @classmethod
    def upcard_name(cls, upcard: int) -> str:
        return str(upcard)

    @classmethod
    def read_cards(cls, cards: Cards) -> list[Card]:
        numbers = [whole(word, "A number in twentyone", 1, 11) for word in words_in(cards)]
        return [Card(number, str(number)) for number in numbers]

    def total(self, hand: Hand) -> int:
        return hand.hard

    def start(self) -> State:
        return State()

    def take(self, state: State, card: int) -> Step[State]:
        turn, player, dealer = state
        if turn == _LAST_NUMBER:
            return self._settle(player + card, dealer)
        if state.need is _PLAYER:
            return State(turn + 1, player + card, dealer), ()
        opened = (Opened(0, f"hard {player}", dealer + card),) if turn == _BOTH_DEALT else ()
        return State(turn + 1, player, dealer + card), opened

    def question(self, state: State) -> Question:
        actions = (Action.HIT, Action.STAND) if state.turn == _HIT_OR_STAND else (Action.BET, Action.DECLINE)
        return Question(Hand(state.player, cards=2), state.dealer, actions)

    def act(self, state: State, action: Action) -> Step[State]:
        if action is Action.STAND:
            return self._settle(state.player, state.dealer)
        return state._replace(turn=state.turn + 1), ()

    def _settle(self, player: int, dealer: int) -> Step[State]:
        wins = dealer < player <= 21  # which a dealer's 21 or 22 rules out
        payoffs = whatever_the_dealer_has(UNIT if wins else -UNIT)
        finished = Finished(0, payoffs, "Player Wins" if wins else "Dealer Wins", bust=player > 21)
        return State(_OVER), (finished, DealerFinished(Outcome.BUST if dealer > 21 else Outcome.OTHER, True))
