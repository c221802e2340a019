"""The frame of hit-or-stand card games: a subclass says who draws and who wins."""

from abc import abstractmethod
from typing import Any, ClassVar, NamedTuple

from bjsim.rulebook.cards import EMPTY, Hand, about_to_draw, add, starting_name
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


class Verdict(NamedTuple):
    """How a round ends, and what the player wins in bets (to a tenth)."""

    words: str
    payoff: float


class State(NamedTuple):
    """Once the player stands, only `standing` (the total) is kept of the hand."""

    need: Need
    player: Hand = EMPTY
    dealer: Hand = EMPTY
    standing: int = 0
    verdict: Verdict | None = None  # decided, but the hole card is still to be shown


class Duel(Game[State]):
    """Two cards each, player first. The player may hit, 21 stands by itself, and the dealer draws."""

    defaults: ClassVar[dict[str, Any]] = {"decks": 1, "fresh": True}

    @property
    def may_hit(self) -> bool:
        """If not, there are no decisions, and every card is dealt face up."""
        return True

    @abstractmethod
    def outright(self, player: Hand) -> Verdict | None:
        """The verdict on a hand that ends the round by itself. Every total over 21 must."""

    @abstractmethod
    def dealer_draws(self, dealer: Hand, player_total: int) -> bool:
        """Whether a dealer with two cards or more, and 21 or less, takes another."""

    @abstractmethod
    def compare(self, player_total: int, dealer_total: int) -> Verdict:
        """The verdict when both have finished. Every dealer total over 21 comes as 22."""

    def start(self) -> State:
        return State(Need.PLAYER_CARD)

    def take(self, state: State, card: int) -> Step[State]:
        need, player, dealer, standing, verdict = state
        if verdict:
            return self._over(verdict, player)
        if standing:
            return self._dealer(standing, add(dealer, card))
        if need is Need.HOLE_CARD:
            return self._play(player, dealer)
        if need is Need.DEALER_CARD and not dealer.cards:
            return State(Need.PLAYER_CARD, player, add(dealer, card)), ()
        if need is Need.DEALER_CARD:
            verdict = self.outright(player)
            return self._over(verdict, player) if verdict else self._dealer(self.total(player), add(dealer, card))
        player = add(player, card)
        if player.cards == 1:
            return State(Need.DEALER_CARD, player), ()
        if player.cards == 2:
            opened = Opened(0, starting_name(player), dealer.hard)
            return State(Need.HOLE_CARD if self.may_hit else Need.DEALER_CARD, player, dealer), (opened,)
        return self._play(player, dealer)

    def question(self, state: State) -> Question:
        return Question(state.player, state.dealer.hard, (Action.HIT, Action.STAND))

    def act(self, state: State, action: Action) -> Step[State]:
        if action is Action.HIT:
            return State(Need.PLAYER_CARD, about_to_draw(state.player, self.most_cards), state.dealer), ()
        return State(Need.REVEAL, EMPTY, state.dealer, self.total(state.player)), ()

    def _play(self, player: Hand, dealer: Hand) -> Step[State]:
        if verdict := self.outright(player):
            return State(Need.REVEAL, player, verdict=verdict), ()
        state = State(Need.DECISION, player, dealer)
        return self.act(state, Action.STAND) if self.total(player) == 21 else (state, ())

    def _dealer(self, standing: int, dealer: Hand) -> Step[State]:
        total = self.total(dealer)
        if total <= 21 and self.dealer_draws(dealer, standing):
            return State(Need.DEALER_CARD, EMPTY, about_to_draw(dealer, self.most_cards), standing), ()
        outcome = Outcome.BUST if total > 21 else Outcome.OTHER
        return self._over(self.compare(standing, min(total, 22)), EMPTY, DealerFinished(outcome, True))

    def _over(self, verdict: Verdict, player: Hand, dealer: DealerFinished | None = None) -> Step[State]:
        payoffs = whatever_the_dealer_has(round(UNIT * verdict.payoff))
        finished = Finished(0, payoffs, verdict.words, self.total(player) > 21, player.twenty_one_in_two)
        return State(Need.NOTHING), (finished, dealer or DealerFinished(Outcome.OTHER, False))
