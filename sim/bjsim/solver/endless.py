"""Solves a game that is dealt from an endless supply, by walking its own transitions."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

from bjsim.player.labels import Rows, total_label, total_labels
from bjsim.rulebook.events import Action, Finished, Need, Question
from bjsim.rulebook.game import Game, Step
from bjsim.solver.charts import Mistake

_CODES = {Action.STAND: "S", Action.HIT: "H"}


class EndlessSolver:
    """The solver for games with no hidden card, whose hands are decided when they finish."""

    def __init__(self, game: Game[Any], answer: Callable[[Question], dict[Action, float]] | None = None) -> None:
        """Solve a game. An `answer` gives the chance of each move; without one, every decision is the best."""
        self._game = game
        self._answer = answer
        self._values: dict[Any, float] = {}
        self.ev = self.value(game.start())

    def value(self, state: Any) -> float:
        """Return the worth of the rest of the round."""
        if state not in self._values:
            self._values[state] = sum(chance * self._worth(step) for chance, step in self._steps(state))
        return self._values[state]

    def plays(self, state: Any) -> dict[Action, float]:
        """Return the worth of each action that is due."""
        return {action: self._worth(self._game.act(state, action)) for action in self._game.question(state).actions}

    def decisions(self) -> dict[Any, float]:
        """Return the states with a choice of play, and the chance of coming to each."""
        reach: dict[Any, float] = defaultdict(float, {self._game.start(): 1.0})
        for state in reversed(list(self._values)):  # a state was valued after all that follow it
            for chance, (after, _) in self._steps(state):
                reach[after] += reach[state] * chance
        asked = [state for state in reach if state.need is Need.DECISION]
        return {state: reach[state] for state in asked if Action.STAND in self._game.question(state).actions}

    def chart(self) -> Rows:
        """Return the best play of each total."""
        upcards = self._game.columns.numbers
        cells = {label: ["S"] * len(upcards) for label in total_labels(self._game.columns)}
        for state in self.decisions():
            hand, upcard, *_ = self._game.question(state)
            cells[total_label(hand)][upcards.index(upcard)] = _CODES[self._best(state)]
        return {label: tuple(codes) for label, codes in cells.items()}

    def mistakes(self, choose: Callable[[Question], Action]) -> list[Mistake]:
        """Return where `choose` loses against the best play, most costly first."""
        found = []
        for state, chance in self.decisions().items():
            question = self._game.question(state)
            plays = self.plays(state)
            played = choose(question)
            best = self._best(state)
            if (cost := chance * (plays[best] - plays[played])) > 1e-12:
                found.append(Mistake(total_label(question.hand), question.column, _CODES[played], _CODES[best], cost))
        return sorted(found, key=lambda mistake: -mistake.cost)

    def _best(self, state: Any) -> Action:
        plays = self.plays(state)
        if Action.DECLINE in plays:
            return Action.DECLINE
        return max(plays, key=lambda action: (round(plays[action], 12), action is Action.STAND))

    def _steps(self, state: Any) -> list[tuple[float, Step[Any]]]:
        game = self._game
        if state.need is Need.NOTHING:
            return []
        if state.need is Need.DECISION:
            moves = self._answer(game.question(state)) if self._answer else {self._best(state): 1.0}
            return [(chance, game.act(state, move)) for move, chance in moves.items()]
        return [(cards / sum(game.deck), game.take(state, value)) for value, cards in enumerate(game.deck, 1)]

    def _worth(self, step: Step[Any]) -> float:
        after, events = step
        return sum(event.payoffs[0] for event in events if isinstance(event, Finished)) + self.value(after)
