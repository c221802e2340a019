"""Casino blackjack under every rule of `Rules`, for one seat or several."""

from __future__ import annotations

from collections.abc import Callable
from enum import IntEnum
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from bjsim.rulebook.cards import ACE, EMPTY, TEN, Hand, about_to_draw, add, starting_name
from bjsim.rulebook.game import (
    EVERY_PLAY,
    UNIT,
    Action,
    DealerFinished,
    Event,
    Finished,
    Game,
    Insured,
    Money,
    Need,
    Opened,
    Outcome,
    Payoffs,
    Peeked,
    Question,
    Split,
    Step,
    whatever_the_dealer_has,
)
from bjsim.rulebook.words import CHOICES

if TYPE_CHECKING:
    from bjsim.rulebook.rules import Rules

_DOUBLE_TOTALS = {"9-11": range(9, 12), "10-11": range(10, 12)}
_INSURANCE = tuple(UNIT if outcome is Outcome.NATURAL else -UNIT // 2 for outcome in Outcome)


class Phase(IntEnum):
    """Where in the round a state is."""

    DEAL = 0
    SURRENDER_OFFER = 1
    INSURANCE_OFFER = 2
    PLAY = 3
    DOUBLE = 4
    DEALER = 5


class Owed(IntEnum):
    """What the finished hands still need from the dealer."""

    NOTHING = 0
    SECOND_CARD = 1
    WHOLE_HAND = 2


class Board(NamedTuple):
    """The table around the active hand. Finished hands leave only `owed` behind."""

    seat: int = 0
    upcard: int = 0
    natural: bool = False  # what a peek shows
    owed: Owed = Owed.NOTHING
    pair: int = 0  # the value that was split
    hands: int = 1  # how many the seat has made
    waiting: int = 0  # split hands still without their second card


class State(NamedTuple):
    """`hand` is the active player's, or the dealer's in the DEALER phase."""

    need: Need
    phase: Phase
    hand: Hand
    board: Board


_OFFERS = {
    Phase.SURRENDER_OFFER: (Action.SURRENDER, Action.DECLINE),
    Phase.INSURANCE_OFFER: (Action.INSURE, Action.DECLINE),
}
_OVER = State(Need.NOTHING, Phase.DEALER, EMPTY, Board())


@cache
def standing_payoffs(total: int, stake: int = 1) -> Payoffs:
    """What a standing hand wins against each of the dealer's outcomes."""
    signs = [(total > dealer) - (total < dealer) for dealer in range(17, 22)]
    return tuple(UNIT * stake * sign for sign in (*signs, 1, -1, 0))


class Casino(Game[State]):
    """The casino game."""

    name = "casino"
    title = "Blackjack"
    choices = (*CHOICES, "penetration")

    @classmethod
    def conflict(cls, rules: Rules) -> str:
        if rules.surrender == "late" and not rules.peek:
            return "Late surrender (ls) comes after the peek, and with enhc there is none. Use es, es10 or ns."
        return ""

    def start(self) -> State:
        return State(Need.DEALER_CARD if self.seats > 1 else Need.PLAYER_CARD, Phase.DEAL, EMPTY, Board())

    def seat(self, state: State) -> int:
        return state.board.seat

    def take(self, state: State, card: int) -> Step[State]:
        need, phase, hand, board = state
        if phase is Phase.PLAY:
            return self._play(add(hand, card), board)
        if phase is Phase.DOUBLE:
            return self._stand(add(hand, card), board, stake=2)
        if phase is Phase.DEALER:
            return self._dealer(add(hand, card), board)
        if need is Need.PLAYER_CARD:
            return self._dealt_to_player(add(hand, card), board)
        if need is Need.HOLE_CARD:
            board = Board(upcard=board.upcard, natural={board.upcard, card} == {ACE, TEN})
            if self.seats == 1:
                return self._offer_surrender(hand, board)
            return State(Need.PLAYER_CARD, phase, hand, board), ()
        hole_next = self.seats > 1 and self.rules.peek
        return State(Need.HOLE_CARD if hole_next else Need.PLAYER_CARD, phase, hand, Board(upcard=card)), ()

    def question(self, state: State) -> Question:
        _, phase, hand, board = state
        plays = self.plays(hand, board.upcard, board.pair, board.hands)
        return Question(hand, board.upcard, _OFFERS.get(phase, plays), Action.SPLIT in plays)

    def act(self, state: State, action: Action) -> Step[State]:
        _, phase, hand, board = state
        if action is Action.STAND:
            return self._stand(hand, board)
        if action is Action.SURRENDER:
            return self._finish(board, Finished(board.seat, whatever_the_dealer_has(-UNIT // 2), "Surrendered"))
        if action is Action.SPLIT:
            board = board._replace(pair=hand.pair, hands=board.hands + 1, waiting=board.waiting + 1)
            return State(Need.PLAYER_CARD, phase, add(EMPTY, board.pair), board), (Split(board.seat),)
        if action is Action.INSURE:
            owed = Owed.NOTHING if self.rules.peek else Owed.SECOND_CARD
            after, events = self._peek(hand, board._replace(owed=max(board.owed, owed)))
            return after, (Insured(board.seat, _INSURANCE), *events)
        if action is Action.DECLINE:
            return (self._offer_insurance if phase is Phase.SURRENDER_OFFER else self._peek)(hand, board)
        if not board.waiting:  # the last hand of a split draws like any other
            board = Board(board.seat, board.upcard, board.natural, board.owed)
        phase = Phase.DOUBLE if action is Action.DOUBLE else Phase.PLAY
        return State(Need.PLAYER_CARD, phase, about_to_draw(hand, self.most_cards), board), ()

    def refusal(self, state: State, action: Action) -> str:
        _, phase, hand, board = state
        if phase is not Phase.PLAY:
            return super().refusal(state, action)
        return self._objection(action, hand, board.upcard, board.pair, board.hands)

    def plays(self, hand: Hand, upcard: int, split_pair: int = 0, hands: int = 1) -> tuple[Action, ...]:
        """The legal moves of a hand, which is one of `hands` made by splitting `split_pair`."""
        if hand.total >= 21 or self.is_charlie(hand):
            return (Action.STAND,)
        return EVERY_PLAY[:2] if hand.cards > 2 else self._two_card_plays(hand, upcard, split_pair, hands)

    @cached_property
    def _two_card_plays(self) -> Callable[[Hand, int, int, int], tuple[Action, ...]]:
        return cache(lambda *position: tuple(play for play in EVERY_PLAY if not self._objection(play, *position)))

    def opening_plays(self, hand: Hand, upcard: int) -> tuple[Action, ...]:
        """What an unsplit hand may do, early surrender included."""
        early = hand.cards == 2 and hand.total < 21 and self.surrenders_early(upcard)
        return self.plays(hand, upcard) + (Action.SURRENDER,) * early

    def surrenders_early(self, upcard: int) -> bool:
        """Whether surrender is offered before the peek."""
        return upcard in {"early": (ACE, TEN), "early-ten": (TEN,)}.get(self.rules.surrender, ())

    def natural_payoffs(self) -> Payoffs:
        win = round(UNIT * self.rules.natural_pays)
        return tuple(0 if outcome is Outcome.NATURAL else win for outcome in Outcome)

    def is_charlie(self, hand: Hand) -> bool:
        return 0 < self.rules.charlie <= hand.cards

    def dealer_draws(self, hand: Hand) -> bool:
        return hand.total < 17 or (hand.total == 17 and hand.soft and self.rules.hit_soft_17)

    def _objection(self, action: Action, hand: Hand, upcard: int, split_pair: int, hands: int) -> str:
        rules = self.rules
        match action:
            case Action.HIT if split_pair == ACE and not rules.hit_split_aces:
                return "split aces take one card only (nhsa)"
            case Action.DOUBLE if rules.double == "none":
                return "this table allows no doubling (nodouble)"
            case Action.DOUBLE if hand.cards != 2:
                return "only a hand of two cards is doubled"
            case Action.DOUBLE if split_pair == ACE:
                return "split aces are never doubled"
            case Action.DOUBLE if split_pair and not rules.double_after_split:
                return "there is no double after a split (ndas)"
            case Action.DOUBLE if rules.double != "any" and hand.total not in _DOUBLE_TOTALS[rules.double]:
                return f"only hard {rules.double} is doubled at this table"
            case Action.SPLIT if rules.max_hands == 1:
                return "this table allows no splitting (nosplit)"
            case Action.SPLIT if not hand.pair:
                return "only two cards of the same value are split"
            case Action.SPLIT if hands >= rules.max_hands:
                return f"the table's limit is {rules.max_hands} hands"
            case Action.SPLIT if split_pair == ACE and not rules.resplit_aces:
                return "aces are not split again (nrsa)"
            case Action.SURRENDER if rules.surrender == "none":
                return "this table has no surrender (ns)"
            case Action.SURRENDER if hand.cards != 2 or split_pair:
                return "surrender is a first decision, never after a hit or a split"
            case Action.SURRENDER if rules.surrender != "late" and upcard in (ACE, TEN):
                early = self.surrenders_early(upcard)
                return "early surrender was declined" if early else "there is none against an ace (es10)"
            case Action.INSURE | Action.BET | Action.DECLINE:
                return "nothing is on offer now"
        return ""

    def _dealt_to_player(self, hand: Hand, board: Board) -> Step[State]:
        if hand.cards == 1:
            return State(Need.PLAYER_CARD if board.upcard else Need.DEALER_CARD, Phase.DEAL, hand, board), ()
        opened = Opened(board.seat, starting_name(hand), board.upcard)
        if self.seats == 1 and self.rules.peek:
            return State(Need.HOLE_CARD, Phase.DEAL, hand, board), (opened,)
        after, events = self._offer_surrender(hand, board)
        return after, (opened, *events)

    def _offer_surrender(self, hand: Hand, board: Board) -> Step[State]:
        if self.surrenders_early(board.upcard) and hand.total != 21:
            return State(Need.DECISION, Phase.SURRENDER_OFFER, hand, board), ()
        return self._offer_insurance(hand, board)

    def _offer_insurance(self, hand: Hand, board: Board) -> Step[State]:
        if board.upcard == ACE and self.rules.insurance:
            return State(Need.DECISION, Phase.INSURANCE_OFFER, hand, board), ()
        return self._peek(hand, board)

    def _peek(self, hand: Hand, board: Board) -> Step[State]:
        if hand.total == 21:
            owed = Owed.SECOND_CARD if board.upcard in (ACE, TEN) and not self.rules.peek else Owed.NOTHING
            return self._finish(board, Finished(board.seat, self.natural_payoffs(), natural=True), owed)
        if board.natural:
            return self._finish(board, Finished(board.seat, whatever_the_dealer_has(-UNIT)))
        after, events = self._play(hand, board)
        return after, (Peeked(board.seat),) if self.rules.peek and board.upcard in (ACE, TEN) else events

    def _play(self, hand: Hand, board: Board) -> Step[State]:
        if hand.total >= 21 or self.is_charlie(hand):
            return self._stand(hand, board)
        if board.pair == ACE and len(self.plays(hand, board.upcard, ACE, board.hands)) == 1:
            return self._stand(hand, board)
        return State(Need.DECISION, Phase.PLAY, hand, board), ()

    def _stand(self, hand: Hand, board: Board, stake: int = 1) -> Step[State]:
        if hand.total > 21:
            return self._finish(board, Finished(board.seat, whatever_the_dealer_has(-UNIT * stake), "Bust", True))
        if self.is_charlie(hand):
            return self._finish(board, Finished(board.seat, whatever_the_dealer_has(UNIT), "Charlie"))
        return self._finish(board, Finished(board.seat, standing_payoffs(hand.total, stake)), Owed.WHOLE_HAND)

    def _finish(self, board: Board, finished: Finished, owed: Owed = Owed.NOTHING) -> Step[State]:
        """On to the next split hand, the next seat or the dealer."""
        seat, upcard, natural, already_owed, pair, hands, waiting = board
        owed = max(owed, already_owed)
        events: tuple[Event, ...] = (finished,)
        if waiting:
            board = Board(seat, upcard, natural, owed, pair, hands, waiting - 1)
            return State(Need.PLAYER_CARD, Phase.PLAY, add(EMPTY, pair), board), events
        if seat + 1 < self.seats:
            return State(Need.PLAYER_CARD, Phase.DEAL, EMPTY, Board(seat + 1, upcard, natural, owed)), events
        if self.rules.peek or owed:
            need = Need.REVEAL if self.rules.peek else Need.DEALER_CARD
            return State(need, Phase.DEALER, add(EMPTY, upcard), Board(owed=owed)), events
        return _OVER, (finished, DealerFinished(Outcome.OTHER, False))

    def _dealer(self, hand: Hand, board: Board) -> Step[State]:
        played = board.owed is Owed.WHOLE_HAND
        if hand.twenty_one_in_two:
            outcome = Outcome.NATURAL
        elif not played:
            outcome = Outcome.OTHER
        elif self.dealer_draws(hand):
            return State(Need.DEALER_CARD, Phase.DEALER, about_to_draw(hand, 3), board), ()
        else:
            outcome = Outcome.BUST if hand.total > 21 else Outcome(hand.total - 17)
        return _OVER, (DealerFinished(outcome, played),)


class Classic(Casino):
    """One deck, hit or stand."""

    name = "classic"
    title = "Classic blackjack"
    defaults: ClassVar[dict[str, Any]] = {
        "decks": 1,
        "fresh": True,
        "double": "none",
        "max_hands": 1,
        "insurance": False,
    }
    money = Money(fixed_bet=True)


class DeepShoe(Casino):
    """Six decks with early surrender, dealt nearly to the end."""

    name = "shoe"
    title = "Shoe blackjack"
    defaults: ClassVar[dict[str, Any]] = {"surrender": "early"}
    reserve = 26
