"""What a finished hand gets against each of the dealer's outcomes."""

from bjsim.rulebook.cards import ACE, TEN, Hand
from bjsim.rulebook.events import Finished, Payoffs, Position, Suited, Wager
from bjsim.rulebook.game import State
from bjsim.rulebook.games.casino.dealer import BUST, NATURAL, UNPLAYED
from bjsim.rulebook.games.casino.moves import MoveRules

_LONG_21 = {5: (1.5, "five-card 21 pays 3:2"), 6: (2, "six-card 21 pays 2:1"), 7: (3, "21 in seven or more pays 3:1")}
LONGEST_BONUS = max(_LONG_21)


class PayoffRules(MoveRules[State]):
    """A hand wins what is staked on it, and loses the player's own money on it."""

    def natural_pays(self) -> float:
        return self.rules.natural_pays

    @property
    def suits_matter(self) -> bool:
        return self.rules.suited_natural or self.rules.bonus_21

    def finished(self, position: Position) -> Finished:
        hand, wager = position.hand, position.wager
        if hand.total > 21:
            return Finished(0, self._at_once(-wager.own, wager), "Bust", bust=True)
        if hand.twenty_one_in_two and not position.split_pair:
            suited = (Suited("", self._natural(2), "one suit pays 2:1"),) if self.rules.suited_natural else ()
            return Finished(0, self._natural(self.natural_pays()), natural=True, suited=suited, values=(ACE, TEN))
        verdict = self._outright_win(hand)

        def paying(odds: float) -> Payoffs:
            win = odds * wager.stake
            return self._at_once(win, wager) if verdict else self._standing(hand.total, win, wager)

        if not self.rules.bonus_21 or hand.total != 21 or wager.doubles:
            return Finished(0, paying(1), verdict)
        if hand.trio:
            name = "-".join(map(str, hand.trio))
            in_spades = Suited("S", paying(3), f"{name} in spades pays 3:1")
            in_one_suit = Suited("", paying(2), f"{name} in one suit pays 2:1")
            bonus = f"{name} pays 3:2"
            return Finished(0, paying(1.5), verdict, bonus=bonus, suited=(in_spades, in_one_suit), values=hand.trio)
        odds, bonus = _LONG_21.get(min(hand.cards, LONGEST_BONUS), (1, ""))
        return Finished(0, paying(odds), verdict, bonus=bonus)

    def surrendered(self, position: Position) -> Finished:
        wager = position.wager
        if wager.doubles:
            return Finished(0, self._at_once(-wager.own / 2, wager), "Rescued")
        against_natural = -0.5 if self.surrenders_early(position.upcard) else -1
        return Finished(0, self._by_natural(against_natural, -0.5), "Surrendered")

    def insurance(self, upcard: int) -> Payoffs | None:
        return self._by_natural(1, -0.5) if upcard == ACE and self.rules.insurance else None

    def is_bonus_draw(self, hand: Hand) -> bool:
        makes_a_trio = hand.lowest in (6, 7) and hand.hard - hand.lowest in (7, 8)
        return self.rules.bonus_21 and (hand.cards > 2 or makes_a_trio)

    def verdict(self, finished: Finished, outcome: int) -> str:
        payoff, dealer = finished.payoffs[outcome], self.outcomes[outcome]
        bonus = f": {finished.bonus}" if finished.bonus and payoff > 0 else ""
        if finished.natural:
            return f"Blackjack{bonus}" if payoff else "Push: both have blackjack"
        if finished.verdict and payoff == finished.payoffs[self.outcomes.index(UNPLAYED)]:
            return finished.verdict + bonus
        if dealer == NATURAL:
            return "Dealer has blackjack"
        if dealer == "22":
            return "Push: the dealer has 22"
        if dealer == BUST:
            return f"Dealer busts, Player wins{bonus}"
        if payoff > 0:
            return f"Player wins{bonus}"
        return "Dealer wins" if payoff < 0 else "Push"

    def _outright_win(self, hand: Hand) -> str:
        if self.is_charlie(hand):
            return "Charlie"
        return "21 always wins" if hand.total == 21 and self.rules.twenty_one_wins else ""

    def _natural(self, win: float) -> Payoffs:
        return self._by_natural(win if self.rules.natural_wins else 0, win)

    def _standing(self, total: int, win: float, wager: Wager) -> Payoffs:
        def against(dealer: str) -> float:
            if dealer == NATURAL:
                return self._against_natural(-wager.own, wager)
            if dealer in ("22", UNPLAYED):
                return 0
            if dealer == BUST or total > int(dealer):
                return win
            return 0 if total == int(dealer) and not self.rules.ties_lose else -wager.own

        return tuple(map(against, self.outcomes))

    def _at_once(self, payoff: float, wager: Wager) -> Payoffs:
        return self._by_natural(self._against_natural(payoff, wager), payoff)

    def _against_natural(self, usual: float, wager: Wager) -> float:
        """Under `obo` the seat loses its original bet, and all else is as if it had never been played."""
        if self.rules.peek == "obo":
            return -1 if wager.original else 0
        return usual

    def _by_natural(self, against_natural: float, otherwise: float) -> Payoffs:
        return tuple(against_natural if dealer == NATURAL else otherwise for dealer in self.outcomes)
