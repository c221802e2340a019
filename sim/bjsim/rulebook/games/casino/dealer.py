"""The deck and the dealer: what is shown, when the dealer peeks and draws, and how the hand can end."""

from functools import cached_property
from itertools import combinations_with_replacement

from bjsim.rulebook.cards import ACE, PACK, TEN, VALUES, Card, Hand, hand_of
from bjsim.rulebook.columns import BY_HAND, BY_UPCARD, EXPOSED_NATURAL, Columns, exposed_column
from bjsim.rulebook.game import CardGame, State

BUST, NATURAL, UNPLAYED = "bust", "blackjack", "unplayed"  # the outcomes that are not totals


class DealerRules(CardGame[State]):
    """The dealer's side of the casino game."""

    def pack(self) -> tuple[Card, ...]:
        return tuple(card for card in PACK if card.face != "T" or self.rules.deck_size == 52)

    def dealer_draws(self, hand: Hand) -> bool:
        return hand.total < 17 or (hand.total == 17 and hand.soft and self.rules.hit_soft_17)

    @cached_property
    def outcomes(self) -> tuple[str, ...]:
        hands = [Hand(hard, soft, 3) for hard in range(2, 22) for soft in (False, True) if hard + 10 * soft <= 21]
        totals = {hand.total for hand in hands if not self.dealer_draws(hand)}
        if self.rules.push_22:
            totals.add(22)
        return (*map(str, sorted(totals)), BUST, NATURAL, UNPLAYED)

    def dealer_ending(self, dealer: Hand, aim: int = 0) -> int | None:
        if dealer.twenty_one_in_two:
            return self.natural_outcome
        if dealer.total <= 21 and self.dealer_draws(dealer):
            return None
        return self.outcomes.index(str(dealer.total) if str(dealer.total) in self.outcomes else BUST)

    @cached_property
    def natural_outcome(self) -> int:
        return self.outcomes.index(NATURAL)

    def dealer_table(self) -> dict[str, int]:
        return {name: place for place, name in enumerate(self.outcomes) if name != UNPLAYED}

    @cached_property
    def exposed(self) -> bool:
        return self.rules.peek == "exposed"

    @cached_property
    def has_hole_card(self) -> bool:
        return self.rules.peek in (True, "ace")

    def peeks_under(self, upcard: int) -> bool:
        return upcard in {True: (ACE, TEN), "ace": (ACE,)}.get(self.rules.peek, ())

    def forfeit(self, upcard: int) -> float | None:
        return -1 if self.peeks_under(upcard) or self.rules.peek in ("obo", "exposed") else None

    @property
    def columns(self) -> Columns:
        return BY_HAND if self.exposed else BY_UPCARD

    @property
    def starting_columns(self) -> Columns:
        if self.exposed:
            return BY_HAND._replace(numbers=(*BY_HAND.numbers, EXPOSED_NATURAL), names=(*BY_HAND.names, "BJ"))
        return BY_UPCARD

    def showings(self) -> dict[tuple[int, ...], int]:
        if self.exposed:
            return {cards: exposed_column(hand_of(cards)) for cards in combinations_with_replacement(VALUES, 2)}
        return super().showings()
