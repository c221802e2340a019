"""A Gymnasium environment: `gymnasium.make("bjsim.gym:bjsim/Blackjack-v0", rules="h17,ls")`."""

from typing import Any, ClassVar

import gymnasium
import numpy as np
from gymnasium import spaces

from bjsim.player.counts import CountLike
from bjsim.player.functions import MOST_COUNT, ace_high
from bjsim.player.policies import MOVES, SITUATIONS, Observation
from bjsim.rulebook.columns import BY_TOTAL, Sight
from bjsim.rulebook.events import Action
from bjsim.rulebook.rules import RulesLike, game_of, with_overrides
from bjsim.table.table import Table, question_at, read_action
from bjsim.table.view import Happening
from bjsim.training.coach import Coach

_MOST_TOTAL = 33


class BlackjackEnv(gymnasium.Env[tuple[int, ...], int]):
    """An episode is one round at a `Table`, for one bet; the reward, on its last step, is the net.

    Actions are 0 stand, 1 hit, 2 double, 3 split, 4 surrender or rescue, 5 insure and 6 decline, and
    `info["action_mask"]` has a 1 for each legal one. An illegal action is played as a stand, or as declining
    an offer, and sets `info["illegal"]`.

    An observation is (total, upcard, soft, pair, cards, situation), and with a `count` the true count follows.
    A situation is 0 for an ordinary hand, 1 free, 2 doubled, 3 free and doubled, 4 an offer of surrender,
    5 another offer, and 6 a round that is over. A round with no decision starts in 6, and takes one step.
    """

    metadata: ClassVar[dict[str, Any]] = {"render_modes": ["ansi"], "render_fps": 4}  # type: ignore[misc]

    def __init__(
        self,
        rules: RulesLike = "",
        count: CountLike | None = None,
        render_mode: str | None = None,
        *,
        start: int | None = None,
        **overrides: Any,
    ) -> None:
        """`overrides` are `game`, `decks` and `penetration`."""
        self.rules, self.render_mode, self._count = with_overrides(rules, **overrides), render_mode, count
        self._start = start
        self._game = game_of(self.rules)
        self._story: list[Happening]
        self._sit_down(0)
        self._is_seeded = False
        sizes = (_MOST_TOTAL + 1, max(11, *self._game.starting_columns.numbers) + 1, 2, 12, self._game.most_cards + 1)
        parts: list[Any] = [spaces.Discrete(size) for size in (*sizes, len(SITUATIONS))]
        if count is not None:
            parts.append(spaces.Discrete(2 * MOST_COUNT + 1, start=-MOST_COUNT))
        self.observation_space = spaces.Tuple(parts)
        self.action_space = spaces.Discrete(len(MOVES))  # type: ignore[assignment]

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[tuple[int, ...], dict[str, Any]]:
        """Deal the next round. A seed starts a new shoe; a round that was left unfinished is stood on."""
        super().reset(seed=seed)
        if seed is not None or not self._is_seeded:
            self._sit_down(int(self.np_random.integers(2**62)))
            self._is_seeded = True
        while self.table.in_round:
            self.table.act(self._fallback())
        self._story, self._is_paid = self.table.deal(), False
        return self._observation(), {"action_mask": self.action_masks()}

    def step(self, action: int) -> tuple[tuple[int, ...], float, bool, bool, dict[str, Any]]:
        if self._is_paid:
            raise gymnasium.error.ResetNeeded("The round is over. Call reset() to deal the next.")
        is_legal = 0 <= action < len(MOVES) and bool(self.action_masks()[action])
        if self.table.in_round:
            self._story += self.table.act(MOVES[action] if is_legal else self._fallback())
        self._is_paid = not self.table.in_round
        info = {"action_mask": self.action_masks(), "illegal": not is_legal}
        return self._observation(), float(self.table.net or 0), self._is_paid, False, info

    def action_masks(self) -> Any:
        """1 for each legal action."""
        legal = set(map(read_action, self.table.legal_actions)) or {Action.STAND}
        return np.array([move in legal for move in MOVES], np.int8)

    def render(self) -> Any:
        return "\n".join(map(str, self._story)) if self.render_mode else None

    def _sit_down(self, seed: int) -> None:
        self.table = Table(self.rules, seed)
        self._coach = Coach(self.table, self._count, start=self._start)
        self._story = []
        self._is_paid = True

    def _fallback(self) -> Action:
        return Action.DECLINE if Action.DECLINE in self.table.legal_actions else Action.STAND

    def _observation(self) -> tuple[int, ...]:
        seen = self._decision() if self.table.in_round else self._ending()
        if self._count is None:
            return tuple(seen)
        return (*seen, min(max(self._coach.counts()[1], -MOST_COUNT), MOST_COUNT))

    def _decision(self) -> Observation:
        hand, upcard, actions, may_split, situation = question_at(self.table)
        if Action.DECLINE in actions:
            situation = "surrender offer" if Action.SURRENDER in actions else "other offer"
        pair, cards = ace_high(hand.pair) if may_split else 0, min(hand.cards, self._game.most_cards)
        return Observation(hand.total, ace_high(upcard), int(hand.soft), pair, cards, SITUATIONS.index(situation))

    def _ending(self) -> Observation:
        """The last hand, against what showed of the dealer's during the play."""
        last, dealt = self.table.hands[-1], [card.value for card in self.table.dealer.cards if card]
        upcard = ace_high(dealt[0])
        if self._game.columns == BY_TOTAL:
            upcard = sum(dealt)
        elif (face_up := self._game.by_hand().sight.face_up) != 1:  # type: ignore[union-attr]
            upcard = Sight(face_up).shown(*dealt[:2])
        cards = min(len(last.cards), self._game.most_cards)
        return Observation(last.total, upcard, int(last.soft), 0, cards, SITUATIONS.index("over"))


gymnasium.register("bjsim/Blackjack-v0", entry_point="bjsim.gym:BlackjackEnv")
