"""The frame of hit-or-stand card games: a subclass says who draws and who wins."""

from abc import abstractmethod
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

from bjsim.rulebook.cards import EMPTY, Hand, add, starting_name
from bjsim.rulebook.events import Action, DealerFinished, Finished, Need, Opened, Position, Question, Verdict
from bjsim.rulebook.game import CardGame, Step
from bjsim.rulebook.turn import Turn


class DuelState(NamedTuple):
    """A moment in a duel. Once the player stands, only the total is kept of the hand, as `standing`."""

    need: Need
    player: Hand = EMPTY
    dealer: Hand = EMPTY
    standing: int = 0
    verdict: Verdict | None = None  # decided, but the hole card is still to be shown
    column: int = 0


class Duel(CardGame[DuelState]):
    """A game of two cards each, player first. The player may hit, 21 stands by itself, and the dealer draws."""

    defaults: ClassVar[dict[str, Any]] = {"decks": 1, "fresh": True}
    open_rules: ClassVar[dict[str, Any]] = {
        "pack": tuple | list,
        "outright": Verdict | None,
        "dealer_draws": bool,
        "compare": Verdict,
    }

    @property
    def may_hit(self) -> bool:
        """Whether the player may hit. If not, there are no decisions, and every card is dealt face up."""
        return True

    @property
    def has_hole_card(self) -> bool:
        return self.may_hit

    @abstractmethod
    def outright(self, player: Hand) -> Verdict | None:
        """Return the verdict on a hand that ends the round by itself. Without one, a hand over 21 loses."""

    @abstractmethod
    def dealer_draws(self, dealer: Hand, player_total: int) -> bool:
        """Return whether a dealer with two cards or more, and 21 or less, takes another."""

    @abstractmethod
    def compare(self, player_total: int, dealer_total: int) -> Verdict:
        """Return the verdict when both have finished. Every dealer total over 21 comes as 22."""

    @cached_property
    def _verdicts(self) -> tuple[Verdict, ...]:
        return tuple(dict.fromkeys(self.compare(player, dealer) for player in range(2, 22) for dealer in range(2, 23)))

    @cached_property
    def outcomes(self) -> tuple[str, ...]:
        return tuple(verdict.words for verdict in self._verdicts)

    def dealer_ending(self, dealer: Hand, aim: int) -> DealerFinished | None:
        total = self.total(dealer)
        if total <= 21 and self.dealer_draws(dealer, aim):
            return None
        return DealerFinished(self._verdicts.index(self.compare(aim, min(total, 22))), played=True, bust=total > 21)

    def plays(self, position: Position) -> tuple[Action, ...]:
        hand = position.hand
        draws = self.may_hit and self.total(hand) < 21 and not self._outright(hand)
        return (Action.HIT, Action.STAND) if draws else (Action.STAND,)

    def finished(self, position: Position) -> Finished:
        if verdict := self._outright(position.hand):
            return self._decided(verdict, position.hand)
        return Finished(0, tuple(verdict.payoff for verdict in self._verdicts), aim=self.total(position.hand))

    def remembered(self, state: DuelState, turn: Turn) -> DuelState:
        if state.standing:
            return state._replace(dealer=self.dealers_turn(state.standing).stand_in(state.dealer))
        if state.player.cards > 2:
            return state._replace(player=turn.situations[turn.number(Position(state.player, 0))].example.hand)
        return state

    def position(self, state: DuelState) -> Position:
        return Position(state.player, state.dealer.hard)

    def start(self) -> DuelState:
        return DuelState(Need.PLAYER_CARD)

    def take(self, state: DuelState, card: int) -> Step[DuelState]:
        need, player, dealer, standing, verdict, column = state
        if verdict:
            return self._over(verdict, player)
        if standing:
            return self._dealer(standing, add(dealer, card))
        if need is Need.HOLE_CARD:
            return self._play(player, dealer, self.sight.column(dealer.hard, card))
        if need is Need.DEALER_CARD and not dealer.cards:
            return DuelState(Need.PLAYER_CARD, player, add(dealer, card)), ()
        if need is Need.DEALER_CARD:
            verdict = self._outright(player)
            return self._over(verdict, player) if verdict else self._dealer(self.total(player), add(dealer, card))
        player = add(player, card)
        if player.cards == 1:
            return DuelState(Need.DEALER_CARD, player), ()
        if not column:
            opened = Opened(0, starting_name(player), dealer.hard)
            return DuelState(Need.HOLE_CARD if self.may_hit else Need.DEALER_CARD, player, dealer), (opened,)
        return self._play(player, dealer, column)

    def question(self, state: DuelState) -> Question:
        return Question(state.player, state.column, self.plays(self.position(state)))

    def act(self, state: DuelState, action: Action) -> Step[DuelState]:
        if action is Action.HIT:
            return state._replace(need=Need.PLAYER_CARD), ()
        return DuelState(Need.REVEAL, EMPTY, state.dealer, self.total(state.player)), ()

    def _outright(self, player: Hand) -> Verdict | None:
        return self.outright(player) or (Verdict("Bust", -1) if self.total(player) > 21 else None)

    def _play(self, player: Hand, dealer: Hand, column: int) -> Step[DuelState]:
        if verdict := self._outright(player):
            return DuelState(Need.REVEAL, player, verdict=verdict), ()
        state = DuelState(Need.DECISION, player, dealer, column=column)
        return self.act(state, Action.STAND) if len(self.question(state).actions) == 1 else (state, ())

    def _dealer(self, standing: int, dealer: Hand) -> Step[DuelState]:
        if (ended := self.dealer_ending(dealer, standing)) is None:
            return DuelState(Need.DEALER_CARD, EMPTY, dealer, standing), ()
        return DuelState(Need.NOTHING), (self._decided(self._verdicts[ended.outcome], EMPTY), ended)

    def _over(self, verdict: Verdict, player: Hand) -> Step[DuelState]:
        return DuelState(Need.NOTHING), (self._decided(verdict, player), DealerFinished(0, played=False))

    def _decided(self, verdict: Verdict, player: Hand) -> Finished:
        payoffs = self.whatever_the_dealer_has(verdict.payoff)
        return Finished(0, payoffs, verdict.words, self.total(player) > 21, player.twenty_one_in_two)
