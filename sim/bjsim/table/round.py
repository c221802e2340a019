"""One round in progress: the rulebook's state, with the real cards and money beside it."""

from copy import copy
from decimal import Decimal
from typing import Any

from bjsim.rulebook.cards import DECK, Card, hand_of
from bjsim.rulebook.game import (
    UNIT,
    Action,
    DealerFinished,
    Finished,
    Game,
    Insured,
    Need,
    Outcome,
    Peeked,
    Split,
    Step,
)
from bjsim.table.view import Happening, Holding


class Round:
    """The first `others` seats are other players', and their money is not the player's."""

    def __init__(self, game: Game[Any], bet: Decimal, others: int) -> None:
        self.game, self.bet, self._others = game, bet, others
        self.state = game.start()
        self.hands = [Holding(seat=seat, stake=bet) for seat in range(game.seats)]
        self.dealer = Holding()
        self.hole: Card | None = None  # while it is face down
        self.cards_used = 0
        self.net: Decimal | None = None
        self._finished: list[Finished] = []  # one for each of the first so many hands
        self._insured: list[Insured] = []

    def copy(self) -> "Round":
        twin = copy(self)
        twin.hands, twin._finished, twin._insured = (list(self.hands), list(self._finished), list(self._insured))
        return twin

    @property
    def active(self) -> int:
        """The place of the hand in play."""
        return len(self._finished)

    @property
    def staked(self) -> Decimal:
        """The player's money on the table."""
        insured = sum(event.seat >= self._others for event in self._insured)
        return sum((hand.stake for hand in self.hands if hand.seat >= self._others), self.bet * insured / 2)

    def cost(self, action: Action) -> Decimal:
        """The further money that an action puts at risk. An insured natural cannot lose."""
        if action is Action.INSURE and self.hands[self.active].total != 21:
            return self.bet / 2
        return self.bet if action in (Action.DOUBLE, Action.SPLIT) else Decimal(0)

    def take(self, card: Card) -> list[Happening]:
        """Deal the card that is due."""
        need, dealer = self.state.need, self.game.dealer_name
        self.cards_used += need is not Need.REVEAL
        if need is Need.PLAYER_CARD:
            hand = self.hands[self.active] = self._with(self.hands[self.active], (*self.hands[self.active].cards, card))
            told = Happening("deal", self._name(self.active), card, hand.label)
        elif need is Need.HOLE_CARD:
            self.hole, self.dealer = card, self._with(self.dealer, (*self.dealer.cards, None))
            told = Happening("hole", dealer)
        else:
            cards = (*filter(None, self.dealer.cards), card)
            self.hole, self.dealer = None, self._with(self.dealer, cards)
            kind = "reveal" if need is Need.REVEAL else "draw" if self._finished or len(cards) > 2 else "deal"
            told = Happening(kind, dealer, card, self.dealer.label)
        return [told, *self._follow(self.game.take(self.state, card.value))]

    def act(self, action: Action, amount: Decimal = Decimal(0)) -> list[Happening]:
        """Take a legal action; `amount` is a further bet."""
        hand = self.hands[self.active]
        offer = self.game.question(self.state).actions[0]
        words = {Action.INSURE: "no insurance", Action.SURRENDER: "no surrender"}.get(offer, "no bet")
        told = Happening("action", self._name(self.active), detail=words if action is Action.DECLINE else str(action))
        self.bet += amount
        self.hands[self.active] = hand._replace(stake=hand.stake + amount + self.bet * (action is Action.DOUBLE))
        return [told, *self._follow(self.game.act(self.state, action))]

    def _follow(self, step: Step[Any]) -> list[Happening]:
        self.state, events = step
        told = []
        for event in events:
            if isinstance(event, Finished):
                self.hands[self.active] = self.hands[self.active]._replace(verdict=event.verdict)
                self._finished.append(event)
            elif isinstance(event, Insured):
                self._insured.append(event)
            elif isinstance(event, Split):
                pair = self.hands[self.active]
                self.hands[self.active : self.active + 1] = [self._with(pair, (card,)) for card in pair.cards]
            elif isinstance(event, Peeked) and event.seat == self._others:
                told.append(Happening("peek", self.game.dealer_name))
            elif isinstance(event, DealerFinished):
                told += self._settle(event.outcome)
        return told

    def _settle(self, outcome: Outcome) -> list[Happening]:
        told = []
        for place, finished in enumerate(self._finished):
            net = self._money(finished.payoffs[outcome])
            hand = self.hands[place]._replace(verdict=finished.verdict or _verdict(finished, outcome), net=net)
            self.hands[place] = hand
            if hand.seat >= self._others:
                told.append(Happening("verdict", self._name(place) * (len(self.hands) > 1), None, hand.verdict, net))
        for insured in self._insured:
            net = self._money(insured.payoffs[outcome])
            told.append(Happening("verdict", detail=f"Insurance {'pays' if net > 0 else 'loses'}", amount=net))
        self.net = sum((one.amount or Decimal(0) for one in told), Decimal(0))
        return told

    def _money(self, payoff: int) -> Decimal:
        return self.bet * payoff / UNIT

    def _with(self, holding: Holding, cards: tuple[Card | None, ...]) -> Holding:
        hand = hand_of(card.value for card in cards if card)
        total = self.game.total(hand)
        return holding._replace(cards=cards, total=total, soft=hand.soft and total <= 21 and self.game.deck == DECK)

    def _name(self, place: int) -> str:
        seat = self.hands[place].seat
        alike = [number for number, hand in enumerate(self.hands) if hand.seat == seat]
        names = [f"Seat {seat + 1}"] * (self.game.seats > 1) + [f"hand {alike.index(place) + 1}"] * (len(alike) > 1)
        return ", ".join(names).capitalize() or "Player"


def _verdict(finished: Finished, outcome: Outcome) -> str:
    payoff = finished.payoffs[outcome]
    if finished.natural:
        return "Blackjack" if payoff else "Push: both have blackjack"
    if outcome is Outcome.NATURAL:
        return "Dealer has blackjack"
    if outcome is Outcome.BUST:
        return "Dealer busts, Player wins"
    return "Player wins" if payoff > 0 else "Dealer wins" if payoff < 0 else "Push"
