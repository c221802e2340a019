"""Numbers from 1 to 11, all shown, with three bets a round."""

import math
from typing import Any, ClassVar, NamedTuple

from bjsim.inputs.numbers import whole
from bjsim.rulebook.cards import Card, Cards, Hand, words_in
from bjsim.rulebook.columns import BY_TOTAL, Columns
from bjsim.rulebook.events import Action, DealerFinished, Finished, Need, Opened, Question
from bjsim.rulebook.game import Game, Step

_PLAYER = Need.PLAYER_CARD
_DEALER = Need.DEALER_CARD
_ASK = Need.DECISION
_TURNS = (_PLAYER, _DEALER, _ASK, _PLAYER, _DEALER, _ASK, _ASK, _PLAYER, Need.NOTHING)
# Places in _TURNS; other questions are bets.
_BOTH_DEALT = 4
_HIT_OR_STAND = 6
_LAST_NUMBER = 7
_OVER = 8


class NumbersState(NamedTuple):
    """A place in `_TURNS` and the two totals."""

    turn: int = 0
    player: int = 0
    dealer: int = 0

    @property
    def need(self) -> Need:
        return _TURNS[self.turn]


class TwentyOne(Game[NumbersState]):
    """You and the dealer get two numbers each, from 1 to 11, and you may add to your bet after each.

    You may then take one more number. You win all your bets with a total of 21 or less that is above the dealer's.
    Otherwise you lose them: the dealer wins ties, and cannot bust.
    """

    name = "twentyone"
    title = "Twenty-one"
    defaults: ClassVar[dict[str, Any]] = {"decks": math.inf}
    starting_names = tuple(f"hard {total}" for total in range(2, 23))

    def pack(self) -> tuple[Card, ...]:
        return tuple(Card(number, str(number)) for number in range(1, 12))

    @property
    def columns(self) -> Columns:
        return BY_TOTAL

    @classmethod
    def read_cards(cls, cards: Cards) -> list[Card]:
        numbers = [whole(word, "A number in twentyone", 1, 11) for word in words_in(cards)]
        return [Card(number, str(number)) for number in numbers]

    def total(self, hand: Hand) -> int:
        return hand.hard

    def start(self) -> NumbersState:
        return NumbersState()

    def take(self, state: NumbersState, card: int) -> Step[NumbersState]:
        turn, player, dealer = state
        if turn == _LAST_NUMBER:
            return self._settle(player + card, dealer)
        if state.need is _PLAYER:
            return NumbersState(turn + 1, player + card, dealer), ()
        opened = (Opened(0, f"hard {player}", dealer + card),) if turn == _BOTH_DEALT else ()
        return NumbersState(turn + 1, player, dealer + card), opened

    def question(self, state: NumbersState) -> Question:
        actions = (Action.HIT, Action.STAND) if state.turn == _HIT_OR_STAND else (Action.BET, Action.DECLINE)
        return Question(Hand(state.player, cards=2), state.dealer, actions)

    def act(self, state: NumbersState, action: Action) -> Step[NumbersState]:
        if action is Action.STAND:
            return self._settle(state.player, state.dealer)
        return state._replace(turn=state.turn + 1), ()

    def _settle(self, player: int, dealer: int) -> Step[NumbersState]:
        wins = dealer < player <= 21  # which a dealer's 21 or 22 rules out
        payoffs = self.whatever_the_dealer_has(1 if wins else -1)
        finished = Finished(0, payoffs, "Player Wins" if wins else "Dealer Wins", bust=player > 21)
        return NumbersState(_OVER), (finished, DealerFinished(0, played=True, bust=dealer > 21))
