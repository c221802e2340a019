"""`hand`: the exact EV of each move in one position."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from bjsim.errors import InputError
from bjsim.inputs.files import PathLike
from bjsim.inputs.numbers import whole
from bjsim.rulebook.cards import Cards, hand_of, name_of
from bjsim.rulebook.game import Action
from bjsim.rulebook.rules import Rules, as_rules, build_game
from bjsim.solver.endless import Endless
from bjsim.solver.hands import Shoe
from bjsim.solver.layout import PLAYS, SURRENDER
from bjsim.solver.named import deals_cards, shoe_of
from bjsim.solver.solution import read_shoe
from bjsim.solver.tree import Tree


@dataclass(frozen=True)
class Advice:
    """The EV of each legal move, in bets, given no dealer natural if the dealer peeks.

    Early surrender comes before the peek. There `before_peek` has the EVs with the dealer's
    naturals in, and `best` goes by those.
    """

    best: str
    ev: dict[str, float]
    before_peek: dict[str, float] | None = None

    def to_dict(self) -> dict[str, Any]:
        """What `bjsim hand --format json` prints."""
        return {"best": self.best, "ev": self.ev, "before_peek": self.before_peek}


def advice_from(ev: dict[Action, float], before_peek: dict[Action, float] | None = None) -> Advice:
    """Pick the best of some moves; the first, if they tie."""
    deciding = before_peek or ev
    best = max(deciding, key=lambda action: round(deciding[action], 12))
    early = {str(action): value for action, value in before_peek.items()} if before_peek else None
    return Advice(str(best), {str(action): value for action, value in ev.items()}, early)


def hand(
    rules: Rules | PathLike,
    cards: Cards,
    upcard: str | int,
    *,
    seen: Cards = "",
    shoe: str | Iterable[int] | None = None,
) -> Advice:
    """Value the moves of `cards` against `upcard`, with those and the `seen` cards out of the shoe."""
    rules = as_rules(rules)
    game = build_game(rules)
    held = [card.value for card in game.read_cards(cards)]
    if not deals_cards(rules):
        return _without_cards(rules, held, whole(upcard, "The dealer's total", game.upcards[0], game.upcards[-1]))
    shown = [card.value for card in game.read_cards(str(upcard))]
    gone = [card.value for card in game.read_cards(seen)]
    if len(held) < 2 or len(shown) != 1:
        raise InputError("Give two cards or more for the hand and one for the dealer, like T,6 against T.")
    if hand_of(held).total > 21 or 0 < rules.charlie < len(held):
        raise InputError(f"That hand is over already, with {hand_of(held).total} in {len(held)} cards.")
    full = shoe_of(rules) if shoe is None else read_shoe(rules, shoe)
    for value, left in enumerate(full.without(held + shown + gone).cards, 1):
        if left < 0:
            raise InputError(
                f"The shoe has only {full.cards[value - 1]} of {name_of(value)}. Check the cards or decks."
            )
    if not full.without(gone).lasts_a_round():
        raise InputError("Too few cards are left to finish the round. Name fewer as seen.")
    return advise(rules, full.without(gone), held, shown[0])


def advise(
    rules: Rules, shoe: Shoe, held: list[int], upcard: int, among: tuple[Action, ...] | None = None, hands: int = 1
) -> Advice:
    """`shoe` still holds the hand and the upcard. `hands` is how many the seat has split into so far."""
    pair = hand_of(held).pair
    if hands > 1:
        rules = replace(rules, max_hands=rules.max_hands - hands + 1)
    tree = Tree(rules, shoe, [pair] if pair else [])
    node, column = tree.node(held), upcard - 1
    live, peeked = float(tree.live[node, column]), float(tree.peeked[node, column])
    if live <= 0:
        raise InputError("With the cards that are left the dealer must have a natural, so there is no move.")
    returned = tree.best().plays[:, node, column].tolist()
    legal = among or tree.layout.questions[tree.layout.situation[node]][column].actions
    ev = {play: value / live - 1 for play, value in zip(PLAYS, returned, strict=True) if play in legal}
    if Action.SURRENDER not in ev:
        return advice_from(ev)
    early = returned[SURRENDER] > live / 2
    before_peek = {play: (value + 1) * live / (live + peeked) - 1 for play, value in ev.items()}
    return advice_from(ev | {Action.SURRENDER: -0.5}, before_peek | {Action.SURRENDER: -0.5} if early else None)


def _without_cards(rules: Rules, held: list[int], dealer: int) -> Advice:
    game = build_game(rules)
    best = Endless(game)
    for state in best.decisions():
        question = game.question(state)
        if (question.hand.cards, question.hand.total, question.upcard) == (len(held), sum(held), dealer):
            return advice_from(dict(reversed(best.plays(state).items())))
    raise InputError(f"In {rules.game} the choice comes with two numbers. Give them like 5,6.")
