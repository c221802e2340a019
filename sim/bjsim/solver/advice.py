"""The exact EV of each move in one position."""

from dataclasses import asdict, dataclass, replace
from typing import Any

from bjsim.errors import InputError
from bjsim.rulebook.cards import Known
from bjsim.rulebook.events import Action, Question
from bjsim.rulebook.game import CardGame
from bjsim.solver.hands import Pool
from bjsim.solver.layout import PLAYS, SURRENDER, Start
from bjsim.solver.tree import Tree


@dataclass(frozen=True)
class Advice:
    """The EV of each legal move, in bets, given no dealer natural if one would end the round.

    Early surrender comes before the peek. There `before_peek` has the EVs with the dealer's
    naturals in, and `best` goes by those.

    `insurance` is what that bet adds, in bets, or None where it is not offered. On a natural it is even money.
    """

    best: str
    ev: dict[str, float]
    before_peek: dict[str, float] | None = None
    insurance: float | None = None

    @property
    def take_insurance(self) -> bool:
        """Whether it gains."""
        return (self.insurance or 0) > 1e-12

    def to_dict(self) -> dict[str, Any]:
        """What `bjsim hand --format json` prints."""
        return asdict(self) | {"take_insurance": self.take_insurance}


def advice_from(ev: dict[Any, float], before_peek: dict[Any, float] | None = None) -> Advice:
    """Pick the best of some moves; the first, if they tie."""
    deciding = before_peek or ev
    best = max(deciding, key=lambda action: round(deciding[action], 12))
    early = {str(action): value for action, value in before_peek.items()} if before_peek else None
    return Advice(str(best), {str(action): value for action, value in ev.items()}, early)


def advise(
    game: CardGame[Any],
    pool: Pool,
    start: Start,
    shown: tuple[int, ...],
    known: Known,
    among: tuple[Action, ...] | None = None,
) -> Advice:
    """`pool` still holds the hand and the dealer's cards that are shown."""
    tree = Tree(game, pool, start, known)
    node, showing = int(tree.opening[0]), list(game.showings()).index(shown)
    live, peeked = float(tree.live[node, showing]), float(tree.peeked[0, showing])
    is_first = len(start.cards) == 2 and not start.position.split_pair
    insurance = float(tree.insurance[0, showing]) / (live + peeked)
    if among and Action.INSURE in among:
        return replace(advice_from({Action.DECLINE: 0.0, Action.INSURE: insurance}), insurance=insurance)
    if live <= 1e-12 * peeked:
        raise InputError("With these cards the dealer must have a natural, so there is no move.")
    question: Question = tree.layout.question(tree.layout.situation[node], showing)
    values, spared = tree.best().plays[:, node, showing].tolist(), tree.spared[:, 0, showing].tolist()
    legal = {question.word(play): place for place, play in enumerate(PLAYS) if play in (among or question.actions)}
    ev = {word: round((values[place] - spared[place]) / live, 14) for word, place in legal.items()}
    forfeited = float(tree.forfeit[showing]) * peeked
    before_peek = {word: round((values[place] + forfeited) / (live + peeked), 14) for word, place in legal.items()}
    advice = advice_from(ev, before_peek if Action.SURRENDER in ev and spared[SURRENDER] else None)
    is_offered = is_first and not among and game.insurance(start.position.upcard)
    return replace(advice, insurance=round(insurance, 14)) if is_offered else advice
