"""The order of a casino round, for one seat or several. What is allowed and what it pays are asked of the rules."""

from collections.abc import Callable
from enum import IntEnum
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

from bjsim.rulebook.cards import ACE, EMPTY, TEN, Hand, about_to_draw, add, hand_of, starting_name
from bjsim.rulebook.columns import EXPOSED_NATURAL, exposed_column, exposed_hand
from bjsim.rulebook.events import (
    Action,
    DealerFinished,
    Event,
    Finished,
    Insured,
    Need,
    Opened,
    Peeked,
    Position,
    Question,
    Split,
    Wager,
)
from bjsim.rulebook.game import Step
from bjsim.rulebook.games.casino.dealer import UNPLAYED
from bjsim.rulebook.games.casino.payoffs import LONGEST_BONUS, PayoffRules
from bjsim.rulebook.settings import Settings
from bjsim.rulebook.words import CHOICES

MOST_DEALER_CARDS = 8  # a longer bust counts as this many
_ONE_BET = Wager()


class Phase(IntEnum):
    """Where in the round a state is."""

    DEAL = 0
    SURRENDER_OFFER = 1
    INSURANCE_OFFER = 2
    PLAY = 3
    DEALER = 4


class Owed(IntEnum):
    """What the finished hands still need from the dealer."""

    NOTHING = 0
    SECOND_CARD = 1
    WHOLE_HAND = 2


class Board(NamedTuple):
    """The table around the active hand. Finished hands leave only `owed` behind."""

    seat: int = 0
    upcard: int = 0
    natural: bool = False  # the dealer is known to have one
    owed: Owed = Owed.NOTHING
    wager: Wager = _ONE_BET
    pair: int = 0  # the value that was split
    hands: int = 1  # how many the seat has made
    waiting: int = 0  # split hands still without their second card


class CasinoState(NamedTuple):
    """`hand` is the active player's, or the dealer's in the DEALER phase."""

    need: Need
    phase: Phase
    hand: Hand
    board: Board


_OFFERS = {
    Phase.SURRENDER_OFFER: (Action.SURRENDER, Action.DECLINE),
    Phase.INSURANCE_OFFER: (Action.INSURE, Action.DECLINE),
}
_OVER = CasinoState(Need.NOTHING, Phase.DEALER, EMPTY, Board())


class Casino(PayoffRules[CasinoState]):
    """The casino game."""

    name = "casino"
    title = "Blackjack"
    choices = (*CHOICES, "penetration")
    seats_several = True
    counts_dealers_cards = True

    def __init__(self, rules: Settings, seats: int = 1, most_cards: int = 3, dealer_plays_out: bool = False) -> None:
        counted = max(most_cards, rules.charlie, LONGEST_BONUS if rules.bonus_21 else 0)
        super().__init__(rules, seats, counted, dealer_plays_out)

    @classmethod
    def conflict(cls, rules: Settings) -> str:
        if rules.peek == "exposed" and rules.surrender.startswith("early"):
            return "Early surrender comes before the dealer's natural is known, and exposed shows it. Use ls or ns."
        if rules.double_split_aces and not rules.hit_split_aces:
            return "To double a split ace (dsa) is to draw to it, which nhsa forbids. Add hsa, or use nodsa."
        return ""

    def start(self) -> CasinoState:
        return CasinoState(Need.DEALER_CARD if self.seats > 1 else Need.PLAYER_CARD, Phase.DEAL, EMPTY, Board())

    def seat(self, state: CasinoState) -> int:
        return state.board.seat

    def is_draw(self, state: CasinoState) -> bool:
        return state.phase is Phase.PLAY

    def position(self, state: CasinoState) -> Position:
        return _position(state.hand, state.board)

    def take(self, state: CasinoState, card: int) -> Step[CasinoState]:
        need, phase, hand, board = state
        if phase is Phase.PLAY:
            return self._play(add(hand, card), board)
        if phase is Phase.DEALER:
            return self._dealer(add(hand, card), board.owed)
        if need is Need.PLAYER_CARD:
            return self._dealt_to_player(add(hand, card), board)
        if not board.upcard:
            return self._dealt_upcard(hand, card)
        return self._dealt_second_card(hand, board.upcard, card)

    def question(self, state: CasinoState) -> Question:
        _, phase, hand, board = state
        plays = self.plays(_position(hand, board))
        return Question(hand, board.upcard, _OFFERS.get(phase, plays), Action.SPLIT in plays, board.wager.kind)

    def act(self, state: CasinoState, action: Action) -> Step[CasinoState]:
        _, phase, hand, board = state
        if action is Action.STAND:
            return self._stand(hand, board)
        if action is Action.HIT:
            return self._draw(hand, board)
        if action is Action.DOUBLE:
            return self._draw(hand, board._replace(wager=self.doubled(_position(hand, board))))
        if action is Action.SURRENDER:
            given_up = self.surrendered(_position(hand, board))
            return self._finish(board, given_up._replace(seat=board.seat, staked=board.wager.own))
        if action is Action.SPLIT:
            wager, _ = self.split(_position(hand, board))
            board = board._replace(wager=wager, pair=hand.pair, hands=board.hands + 1, waiting=board.waiting + 1)
            return CasinoState(Need.PLAYER_CARD, phase, add(EMPTY, board.pair), board), (Split(board.seat),)
        if action is Action.INSURE:
            owed = Owed.NOTHING if self.has_hole_card else Owed.SECOND_CARD
            after, events = self._peek(hand, board._replace(owed=max(board.owed, owed)))
            return after, (Insured(board.seat, self.insurance(board.upcard) or ()), *events)
        if phase is Phase.SURRENDER_OFFER:
            return self._offer_insurance(hand, board)
        return self._peek(hand, board)

    def refusal(self, state: CasinoState, action: Action) -> str:
        if state.phase is not Phase.PLAY:
            return super().refusal(state, action)
        return self.objection(action, self.position(state))

    def wagers_after(self, state: CasinoState, action: Action) -> tuple[Wager, ...]:
        if action is Action.DOUBLE:
            return (self.doubled(self.position(state)),)
        return self.split(self.position(state)) if action is Action.SPLIT else ()

    def cost(self, state: CasinoState, action: Action) -> float:
        if action is Action.INSURE:  # an insured natural cannot lose
            return 0 if state.hand.twenty_one_in_two else -min(self.insurance(state.board.upcard) or ())
        wagers = self.wagers_after(state, action)
        return sum(wager.own for wager in wagers) - state.board.wager.own if wagers else 0

    def is_even_money(self, state: CasinoState) -> bool:
        if state.phase is not Phase.INSURANCE_OFFER or not state.hand.twenty_one_in_two:
            return False
        natural = self.mean_payoffs(self.finished(self.position(state)))
        return all(won + insured == 1 for won, insured in zip(natural, self.insurance(ACE) or (), strict=True))

    # The deal. One seat goes player, dealer, player, dealer; with several, the dealer's cards come first.

    @cached_property
    def _second_card(self) -> Need | None:
        """How the dealer's second card comes, if it does before the play."""
        return Need.DEALER_CARD if self.exposed else Need.HOLE_CARD if self.has_hole_card else None

    def _dealt_upcard(self, hand: Hand, upcard: int) -> Step[CasinoState]:
        need = self._second_card if self.seats > 1 and self._second_card else Need.PLAYER_CARD
        return CasinoState(need, Phase.DEAL, hand, Board(upcard=upcard)), ()

    def _dealt_second_card(self, hand: Hand, upcard: int, card: int) -> Step[CasinoState]:
        dealer = hand_of((upcard, card))
        if self.exposed:
            board = Board(upcard=exposed_column(dealer), natural=dealer.twenty_one_in_two)
        else:
            board = Board(upcard=upcard, natural=dealer.twenty_one_in_two and self.peeks_under(upcard))
        if self.seats > 1:
            return CasinoState(Need.PLAYER_CARD, Phase.DEAL, hand, board), ()
        return self._open(hand, board) if self.exposed else self._offer_surrender(hand, board)

    def _dealt_to_player(self, hand: Hand, board: Board) -> Step[CasinoState]:
        if hand.cards == 1:
            return CasinoState(Need.PLAYER_CARD if board.upcard else Need.DEALER_CARD, Phase.DEAL, hand, board), ()
        if self.seats > 1 or self._second_card is None:
            return self._open(hand, board)
        opened = () if self.exposed else (Opened(board.seat, starting_name(hand), board.upcard),)
        return CasinoState(self._second_card, Phase.DEAL, hand, board), opened

    def _open(self, hand: Hand, board: Board) -> Step[CasinoState]:
        after, events = self._offer_surrender(hand, board)
        return after, (Opened(board.seat, starting_name(hand), board.upcard), *events)

    def _offer_surrender(self, hand: Hand, board: Board) -> Step[CasinoState]:
        if self.surrenders_early(board.upcard) and hand.total != 21:
            return CasinoState(Need.DECISION, Phase.SURRENDER_OFFER, hand, board), ()
        return self._offer_insurance(hand, board)

    def _offer_insurance(self, hand: Hand, board: Board) -> Step[CasinoState]:
        if self.insurance(board.upcard):
            return CasinoState(Need.DECISION, Phase.INSURANCE_OFFER, hand, board), ()
        return self._peek(hand, board)

    def _peek(self, hand: Hand, board: Board) -> Step[CasinoState]:
        if hand.total == 21:
            return self._stand(hand, board)
        if board.natural:
            lost = self.whatever_the_dealer_has(self.forfeit(board.upcard) or 0)
            return self._finish(board, Finished(board.seat, lost))
        after, events = self._play(hand, board)
        return after, (Peeked(board.seat), *events) if self.peeks_under(board.upcard) else events

    # The play

    def _draw(self, hand: Hand, board: Board) -> Step[CasinoState]:
        if board.pair and not board.waiting:  # the last hand of a split draws like any other
            board = board._replace(pair=board.pair if self.remembers_split else 0, hands=1)
        if hand.cards > 2 or not self.is_bonus_draw(hand):
            hand = about_to_draw(hand, self.most_cards)
        return CasinoState(Need.PLAYER_CARD, Phase.PLAY, hand, board), ()

    @cached_property
    def _play(self) -> Callable[[Hand, Board], Step[CasinoState]]:
        @lru_cache(maxsize=2**15)  # the compiler comes to one total from many
        def play(hand: Hand, board: Board) -> Step[CasinoState]:
            if hand.hard > 21 or len(self.plays(_position(hand, board))) == 1:
                return self._stand(hand, board)
            return CasinoState(Need.DECISION, Phase.PLAY, hand, board), ()

        return play

    def _stand(self, hand: Hand, board: Board) -> Step[CasinoState]:
        finished = self._finished(hand, board.wager, board.pair, board.seat)
        return self._finish(board, finished, stands=not finished.verdict and not finished.natural)

    @cached_property
    def _finished(self) -> Callable[[Hand, Wager, int, int], Finished]:
        @cache
        def finished(hand: Hand, wager: Wager, pair: int, seat: int) -> Finished:
            return self.finished(Position(hand, 0, wager, pair))._replace(seat=seat, staked=wager.own)

        return finished

    def _finish(self, board: Board, finished: Finished, stands: bool = False) -> Step[CasinoState]:
        """On to the next split hand, the next seat or the dealer."""
        seat, upcard, natural, owed, _, pair, hands, waiting = board
        if stands or self.dealer_plays_out:
            owed = Owed.WHOLE_HAND
        elif self._second_card is None and upcard in (ACE, TEN) and len(set(finished.payoffs)) > 1:
            owed = max(owed, Owed.SECOND_CARD)
        events: tuple[Event, ...] = (finished,)
        if waiting:
            board = Board(seat, upcard, natural, owed, self._new_wager(pair), pair, hands, waiting - 1)
            return CasinoState(Need.PLAYER_CARD, Phase.PLAY, add(EMPTY, pair), board), events
        if seat + 1 < self.seats:
            return CasinoState(Need.PLAYER_CARD, Phase.DEAL, EMPTY, Board(seat + 1, upcard, natural, owed)), events
        after, later = self._dealers_turn(upcard, owed)
        return after, events + later

    @cached_property
    def _new_wager(self) -> Callable[[int], Wager]:
        return cache(lambda pair: self.split(Position(hand_of((pair, pair)), 0))[1])

    # The dealer

    def _dealers_turn(self, upcard: int, owed: Owed) -> Step[CasinoState]:
        if self.exposed:
            return self._dealer(exposed_hand(upcard), Owed.NOTHING if upcard == EXPOSED_NATURAL else owed)
        if not self.has_hole_card and not owed:
            return _OVER, (DealerFinished(self.outcomes.index(UNPLAYED), played=False),)
        need = Need.REVEAL if self.has_hole_card else Need.DEALER_CARD
        return CasinoState(need, Phase.DEALER, add(EMPTY, upcard), Board(owed=owed)), ()

    def _dealer(self, hand: Hand, owed: Owed) -> Step[CasinoState]:
        played, natural = owed is Owed.WHOLE_HAND, hand.twenty_one_in_two
        outcome = self.dealer_ending(hand) if played or natural else self.outcomes.index(UNPLAYED)
        if outcome is None:
            drawing = about_to_draw(hand, MOST_DEALER_CARDS if self.dealer_plays_out else 3)
            return CasinoState(Need.DEALER_CARD, Phase.DEALER, drawing, Board(owed=owed)), ()
        bust = hand.total > 21
        return _OVER, (
            DealerFinished(outcome, played, bust, natural, hand.cards if bust and self.dealer_plays_out else 0),
        )


def _position(hand: Hand, board: Board) -> Position:
    return Position(hand, board.upcard, board.wager, board.pair, board.hands)
