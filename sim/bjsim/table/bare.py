"""A round for one bet with nothing told, several times as fast as `Round`. It can be told afterwards."""

from decimal import Decimal
from functools import lru_cache
from typing import Any

from bjsim.rulebook.cards import Card
from bjsim.rulebook.events import Action, DealerFinished, Finished, Insured, Need, Question, Split
from bjsim.rulebook.game import Game
from bjsim.table.round import Round, by_suit
from bjsim.table.shoe import Shoe
from bjsim.table.view import Happening

_STEPS_KEPT = 1 << 16


@lru_cache(maxsize=_STEPS_KEPT)
def _after(game: Game[Any], state: Any, step: int | Action) -> tuple[Any, Any, Question | None]:
    """Return the state that a card's value or a move leads to, its events, and its question if it has one."""
    state, events = game.act(state, step) if isinstance(step, Action) else game.take(state, step)
    return state, events, game.question(state) if state.need is Need.DECISION else None


class BareRound:
    """It is dealt to its first `question`, which is None once it is over."""

    def __init__(self, game: Game[Any], shoe: Shoe) -> None:
        self._game = game
        self._shoe = shoe
        self._state = game.start()
        self.question: Question | None = None
        self.hand: list[Card] = []  # the one in play, or the last
        self.dealer: list[Card] = []
        self.face_down: list[Card] = []
        self.net = 0.0
        self._waiting: list[Card] = []  # the first cards of split hands
        self._owed: list[tuple[float, ...]] = []
        self._steps: list[Card | Action | Happening | None] = []  # None turns the hole card
        self._play_on(None)

    def act(self, move: Action) -> None:
        """Make a legal move, and play on to the next real choice."""
        self._play_on(move)

    def told(self) -> tuple[Round, list[Happening]]:
        """Return the same round in full."""
        playing = Round(self._game, Decimal(1), 0, [], Decimal(0))
        story = list[Happening]()
        for step in self._steps:
            if isinstance(step, Happening):
                story.append(step)
            elif step is None:
                story += playing.reveal()
            else:
                story += playing.take(step) if isinstance(step, Card) else playing.act(step)
        return playing, story

    def _play_on(self, move: Action | None) -> None:
        while (need := self._state.need) is not Need.NOTHING:
            step: int | Action
            if self.question:
                if move is None and len(self.question.actions) > 1:
                    return
                step = move or self.question.actions[0]
                move = None
                self._steps.append(step)
            elif need is Need.REVEAL:
                step = self.dealer[-1].value
                self.face_down = []
                self._steps.append(None)
            else:
                step = self._draw(need).value
            self._state, events, self.question = _after(self._game, self._state, step)
            for event in events:
                self._follow(event)
        if self._shoe.end_round():
            self._steps.append(Happening("shuffle", detail="The cards are shuffled."))

    def _draw(self, need: Need) -> Card:
        if news := self._shoe.restock():
            self._steps.append(Happening("shuffle", detail=f"The shoe is dry: {news}."))
        self._steps.append(card := self._shoe.draw())
        if need is Need.PLAYER_CARD:
            self.hand.append(card)
        else:
            self.dealer.append(card)
            if need is Need.HOLE_CARD or self._game.is_unseen(self._state):
                self.face_down.append(card)
        return card

    def _follow(self, event: object) -> None:
        if isinstance(event, Finished):
            self._owed.append(by_suit(event, self.hand).payoffs if event.suited else event.payoffs)
            self.hand = [self._waiting.pop()] if self._waiting else self.hand
        elif isinstance(event, DealerFinished):
            self.net = round(sum([payoffs[event.outcome] for payoffs in self._owed]), 12) + 0.0
        elif isinstance(event, Insured):
            self._owed.append(event.payoffs)
        elif isinstance(event, Split):
            self._waiting.append(self.hand.pop())
