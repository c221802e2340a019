"""One round in progress: the rulebook's state, with the real cards and money beside it."""

from collections import Counter
from copy import copy
from decimal import Decimal
from typing import Any

from bjsim.rulebook.cards import Card, hand_of, in_one_suit
from bjsim.rulebook.columns import group_name
from bjsim.rulebook.events import Action, DealerFinished, Finished, Insured, Need, Peeked, Split, Wager
from bjsim.rulebook.game import Game, Step
from bjsim.rulebook.pay_tables import settle
from bjsim.rulebook.side_bets import SideBet
from bjsim.table.view import Happening, Holding

_DECLINED = {Action.INSURE: "no insurance", Action.SURRENDER: "no surrender", Action.BET: "no bet"}


class Round:
    """One round in progress. The first `others` seats are other players', and their money is not the player's."""

    def __init__(
        self, game: Game[Any], bet: Decimal, others: int, side_bets: list[SideBet], side_stake: Decimal
    ) -> None:
        self.game = game
        self.bet = bet
        self._others = others
        self._side_bets = side_bets
        self.side_stake = side_stake
        self.state = game.start()
        self.hands = [Holding(seat=seat, stake=bet) for seat in range(game.seats)]
        self.dealer = Holding()
        self.dealers_cards: list[Card] = []  # as they are, face down or not
        self.cards_used = 0
        self.net: Decimal | None = None
        self.side_net: Decimal | None = None
        self._finished: list[Finished] = []  # one for each of the first so many hands
        self._insured: list[Insured] = []
        self._dealt: list[tuple[int, Card]] = []  # each seat's cards, in the order that they came
        self._drawn: list[Card] = []  # those of them that came in play

    def copy(self) -> "Round":
        twin = copy(self)
        for name in ("hands", "_finished", "_insured", "_dealt", "_drawn", "dealers_cards"):
            setattr(twin, name, list(getattr(self, name)))
        return twin

    @property
    def active(self) -> int:
        """The place of the hand in play."""
        return len(self._finished)

    @property
    def staked(self) -> Decimal:
        """The player's own money on the table."""
        on_hands = sum(hand.stake - hand.free for hand in self.hands if hand.seat >= self._others)
        insured = sum(self._money(event.staked) for event in self._insured)
        return on_hands + insured + self.side_stake * len(self._side_bets) * (self.game.seats - self._others)

    @property
    def face_down(self) -> list[Card]:
        """The dealer's cards that are face down."""
        return [card for card, shown in zip(self.dealers_cards, self.dealer.cards, strict=True) if shown is None]

    @property
    def hidden(self) -> list[Card]:
        """The cards out of the shoe that the player has not seen: those face down, and at an offer the draws.

        A casino makes its offers before anyone draws. Here earlier seats have, which would give the hole card away.
        """
        at_an_offer = self.state.need is Need.DECISION and Action.DECLINE in self.game.question(self.state).actions
        return [*self.face_down, *(self._drawn if at_an_offer else ())]

    @property
    def seen(self) -> list[Card]:
        """The cards on the table that the player has seen."""
        cards = Counter(card for holding in self.hands for card in holding.cards if card)
        return list((cards + Counter(self.dealers_cards) - Counter(self.hidden)).elements())

    def cost(self, action: Action) -> Decimal:
        """Return the further money that an action puts at risk."""
        return self._money(self.game.cost(self.state, action))

    def is_free(self, action: Action) -> bool:
        """Return whether it raises the stake at no cost to the player."""
        return bool(self.game.wagers_after(self.state, action)) and not self.game.cost(self.state, action)

    def take(self, card: Card) -> list[Happening]:
        """Deal the card that is due."""
        need = self.state.need
        dealer = self.game.dealer_name
        self.cards_used += 1
        if need is Need.PLAYER_CARD:
            hand = self.hands[self.active] = self._with(self.hands[self.active], (*self.hands[self.active].cards, card))
            self._dealt.append((hand.seat, card))
            if self.game.is_draw(self.state):
                self._drawn.append(card)
            story = [Happening("deal", self._name(self.active), card, hand.label)]
        else:
            is_down = need is Need.HOLE_CARD or self.game.is_unseen(self.state)
            self.dealers_cards.append(card)
            self.dealer = self._with(self.dealer, (*self.dealer.cards, None if is_down else card))
            kind = "draw" if self._finished or len(self.dealers_cards) > 2 else "deal"
            story = [Happening("hole", dealer) if is_down else Happening(kind, dealer, card, self.dealer.label)]
            groups = self.game.rules.hole_card if need is Need.HOLE_CARD else ()
            story += [Happening("read", detail=group_name(group)) for group in groups if card.value in group]
        return story + self._follow(self.game.take(self.state, card.value))

    def reveal(self) -> list[Happening]:
        """Turn the dealer's cards face up."""
        story = []
        for place in (place for place, shown in enumerate(self.dealer.cards) if shown is None):
            self.dealer = self._with(self.dealer, (*self.dealers_cards[: place + 1], *self.dealer.cards[place + 1 :]))
            story.append(Happening("reveal", self.game.dealer_name, self.dealers_cards[place], self.dealer.label))
        return story + self._follow(self.game.take(self.state, self.dealers_cards[-1].value))

    def act(self, action: Action, amount: Decimal = Decimal(0)) -> list[Happening]:
        """Take a legal action; `amount` is a further bet."""
        hand = self.hands[self.active]
        question = self.game.question(self.state)
        words = _DECLINED[question.actions[0]] if action is Action.DECLINE else question.word(action)
        story = [Happening("action", self._name(self.active), detail=words)]
        wagers = self.game.wagers_after(self.state, action)
        if self.is_free(action):
            story.append(Happening("free", self._name(self.active), detail=str(action)))
        self.bet += amount
        staked = [self._staking(hand, wager) for wager in wagers] or [hand._replace(stake=hand.stake + amount)]
        self.hands[self.active] = staked[0]
        return story + self._follow(self.game.act(self.state, action), staked)

    def _follow(self, step: Step[Any], staked: list[Holding] | None = None) -> list[Happening]:
        self.state, events = step
        story = []
        for event in events:
            if isinstance(event, Finished):
                self.hands[self.active] = self.hands[self.active]._replace(verdict=event.verdict)
                self._finished.append(by_suit(event, [card for card in self.hands[self.active].cards if card]))
            elif isinstance(event, Insured) and event.seat >= self._others:
                self._insured.append(event)
            elif isinstance(event, Split):
                halves = zip(staked or [], self.hands[self.active].cards, strict=True)
                self.hands[self.active : self.active + 1] = [self._with(hand, (card,)) for hand, card in halves]
            elif isinstance(event, Peeked) and event.seat == self._others:
                story.append(Happening("peek", self.game.dealer_name, detail=self.game.natural_name.lower()))
            elif isinstance(event, DealerFinished):
                story += self._settle(event.outcome) + self._settle_side_bets(event)
        return story

    def _settle(self, outcome: int) -> list[Happening]:
        story = []
        for place, finished in enumerate(self._finished):
            net = self._money(finished.payoffs[outcome])
            hand = self.hands[place] = self.hands[place]._replace(verdict=self.game.verdict(finished, outcome), net=net)
            if hand.seat >= self._others:
                story.append(
                    Happening("verdict", self._name(place) if len(self.hands) > 1 else "", None, hand.verdict, net)
                )
        for insured in self._insured:
            net = self._money(insured.payoffs[outcome])
            story.append(Happening("verdict", detail=f"Insurance {'pays' if net > 0 else 'loses'}", amount=net))
        self.net = _sum_of(story)
        return story

    def _settle_side_bets(self, dealer: DealerFinished) -> list[Happening]:
        story = []
        for seat in range(self._others, self.game.seats):
            first_two = [card for owner, card in self._dealt if owner == seat][:2]
            for bet in self._side_bets:
                line = settle(bet, [*first_two, *self.dealers_cards], dealer)
                name = bet.name.partition("=")[0] + (f", seat {seat + 1}" if self.game.seats > 1 else "")
                words = f"{line.name} pays {line.pays:g} to 1" if line.pays > 0 else "loses" if line.pays else "pushes"
                story.append(Happening("verdict", name, None, words, self.side_stake * _exactly(line.pays)))
        self.side_net = _sum_of(story)
        return story

    def _money(self, bets: float) -> Decimal:
        return self.bet * _exactly(bets)

    def _staking(self, holding: Holding, wager: Wager) -> Holding:
        return holding._replace(stake=self._money(wager.stake), free=self._money(wager.stake - wager.own))

    def _with(self, holding: Holding, cards: tuple[Card | None, ...]) -> Holding:
        hand = hand_of(card.value for card in cards if card)
        total = self.game.total(hand)
        return holding._replace(cards=cards, total=total, soft=hand.hard < total <= 21)

    def _name(self, place: int) -> str:
        seat = self.hands[place].seat
        alike = [number for number, hand in enumerate(self.hands) if hand.seat == seat]
        names = [f"Seat {seat + 1}"] if self.game.seats > 1 else []
        if len(alike) > 1:
            names.append(f"hand {alike.index(place) + 1}")
        return ", ".join(names).capitalize() or "Player"


def by_suit(finished: Finished, cards: list[Card]) -> Finished:
    """Return a finished hand with the best pay that its cards' suits earn."""
    best = next((one for one in finished.suited if in_one_suit(cards, one.suit)), None)
    return finished._replace(payoffs=best.payoffs, bonus=best.bonus) if best else finished


def _exactly(bets: float) -> Decimal:
    """Return 1.2 as it is written, and not as a float holds it; and a zero with no minus."""
    return Decimal(f"{bets + 0:.15g}") + 0


def _sum_of(story: list[Happening]) -> Decimal:
    return sum((one.amount or Decimal(0) for one in story), Decimal(0))
