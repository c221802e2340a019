"""`replay`: one round from given cards."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from bjsim.errors import IllegalActionError
from bjsim.inputs.files import PathLike
from bjsim.rulebook.cards import Cards, words_in
from bjsim.rulebook.game import Action
from bjsim.rulebook.rules import Rules
from bjsim.strategy.player import Player
from bjsim.table.table import Table, question_at, read_action

if TYPE_CHECKING:
    from bjsim.solver.named import StrategyLike


@dataclass(frozen=True)
class Replay:
    """A round's result in bets, and its story card by card."""

    net: float
    cards_used: int
    actions: tuple[str, ...]
    story: tuple[str, ...]

    def to_dict(self) -> dict[str, Any]:
        """What `bjsim replay --format json` prints."""
        return {"net": self.net, "cards_used": self.cards_used, "actions": [*self.actions], "story": [*self.story]}


def replay(
    rules: Rules | PathLike,
    cards: Cards,
    actions: str | Iterable[str] | None = None,
    *,
    strategy: StrategyLike = "basic",
) -> Replay:
    """Deal `cards` in order. Without `actions` the strategy plays; with them, an offer not taken is declined."""
    table = Table(rules, cards=cards)
    script = [read_action(word) for word in words_in(actions or "")]
    player = None
    if actions is None:
        from bjsim.solver.named import chart_for

        player = Player(table.rules, chart_for(table.rules, strategy))
    told, taken, used = table.deal(), [], 0
    while table.in_round:
        question = question_at(table)
        coming = script[used] if used < len(script) else None
        if player:
            move = player.choose(question)
        elif Action.DECLINE in question.actions and coming not in question.actions:
            move = Action.DECLINE
        elif coming:
            move, used = coming, used + 1
        else:
            holding = table.hands[table.active or 0].label
            raise IllegalActionError(
                f"An action is missing for the hand of {holding}: {' or '.join(question.actions)}."
            )
        try:
            told += table.act(move)
        except IllegalActionError as error:
            raise IllegalActionError(f"Action {used}: {error}") from None
        taken += [str(move)] * (move is not Action.DECLINE)
    if used < len(script):
        raise IllegalActionError(
            f"The round is over before action {used + 1}, {script[used]}. Take out what is left over."
        )
    return Replay(float(table.net or 0), table.cards_used, tuple(taken), tuple(map(str, told)))
