"""`TableSetup`: a game and who plays it."""

from dataclasses import dataclass, field

from bjsim.engine.kernel.memory import SHORTEST_ROUND
from bjsim.player.chart import Chart
from bjsim.player.counts import CardCounter
from bjsim.player.errors import Errors
from bjsim.player.indices import Indices
from bjsim.player.ramps import BetRules
from bjsim.rulebook.pay_tables import PayTable
from bjsim.rulebook.rules import Rules

FRESH_ROUNDS = 64  # stand for a shoe where every round has a full one


@dataclass(frozen=True)
class TableSetup:
    """Hashable and picklable: this is what travels to a worker."""

    rules: Rules
    chart: Chart
    expected: bool = False
    counter: CardCounter | None = None
    indices: Indices | None = None
    plan: BetRules = BetRules()
    others: int = 0
    others_chart: Chart | None = None
    side_bets: tuple[PayTable, ...] = ()
    errors: Errors | None = None
    miscount: float = 0
    logs_cards: bool = False  # every card and move is an event, so that the rounds can be written out
    logs_stakes: bool = False  # each round's log has all that it staked, so that a bankroll can be held to it
    others_given: bool = field(default=False, compare=False)  # by the user; it sets the pace, and changes no card

    @property
    def most_rounds(self) -> int:
        """In one shoe."""
        return -(-self.rules.cut // SHORTEST_ROUND) if self.rules.cut else FRESH_ROUNDS
