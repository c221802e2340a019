"""`hand`: the exact EV of each move in one position."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from typing import Any

from bjsim.errors import InputError
from bjsim.inputs.numbers import Number, whole
from bjsim.rulebook.cards import Cards, Known, hand_of, name_of
from bjsim.rulebook.events import Action, Position, Question
from bjsim.rulebook.game import CardGame, Game
from bjsim.rulebook.rules import RulesLike, as_rules, game_of
from bjsim.solver.endless import Endless
from bjsim.solver.hands import Pool, pool_of, read_pool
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


def hand(
    rules: RulesLike,
    cards: Cards,
    upcard: str | int,
    *,
    seen: Cards = "",
    shoe: str | Iterable[int] | None = None,
    doubled: Number = 0,
    split: bool = False,
) -> Advice:
    """Value the moves of `cards` against `upcard`, with those and the `seen` cards out of the shoe.

    Where both of the dealer's cards show, `upcard` is both. The last `doubled` cards came by doubling.
    With `split` it is the new hand of a split of its first card, which under `freebets` is a free hand.
    """
    rules = as_rules(rules)
    game = game_of(rules).by_hand()
    held_cards = game_of(rules).read_cards(cards)
    held = [card.value for card in held_cards]
    doubles = whole(doubled, "The number of doubles", 0, max(len(held) - 2, 0))
    if game is None:
        if seen or shoe is not None or doubles or split:
            raise InputError(f"The game {rules.game} has no shoe, doubles or splits. Give the numbers alone.")
        return _without_cards(game_of(rules), held, upcard)
    dealers, others = game.read_cards(upcard if isinstance(upcard, list) else str(upcard)), game.read_cards(seen or "")
    shown, gone = tuple(sorted(card.value for card in dealers)), [card.value for card in others] + held[:1] * split
    if len(held) < 2 or shown not in game.showings():
        dealer = (
            "one for the dealer, like T,6 against T" if (1,) in game.showings() else "both of the dealer's, like T,6"
        )
        raise InputError(f"Give two cards or more for the hand and {dealer}.")
    position = _position(game, held, game.showings()[shown], doubles, split)
    full = pool_of(rules) if shoe is None else read_pool(rules, shoe)
    for value, left in enumerate(full.without([*held, *shown, *gone]).cards, 1):
        if left < 0:
            raise InputError(
                f"The shoe has only {full.cards[value - 1]} of {name_of(value)}. Check the cards or decks."
            )
    if not full.without(gone).lasts_a_round():
        raise InputError("Too few cards are left to finish the round. Name fewer as seen.")
    known = Known(tuple(held_cards), (*dealers, *others))
    _check_suits(game, known)
    return advise(game, full.without(gone), Start(tuple(held), position), shown, known)


def _check_suits(game: CardGame[Any], known: Known) -> None:
    for card, times in Counter(card for card in (*known.held, *known.others) if card.suit).items():
        if game.suits_matter and times > game.rules.decks:
            raise InputError(f"The shoe has only {game.rules.decks} of {card}{card.suit.lower()}. Check the cards.")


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


def _position(game: CardGame[Any], held: list[int], upcard: int, doubles: int, split: bool) -> Position:
    """Play the cards in, so that a hand which the rules would not have dealt is refused."""
    position = Position(hand_of(held[:2]), upcard)
    if split:
        pair = Position(hand_of(held[:1] * 2), upcard)
        if Action.SPLIT not in game.plays(pair):
            raise InputError("These rules do not split that pair. Leave out --split.")
        position = Position(position.hand, upcard, game.split(pair)[1], held[0], hands=2)
    if hand_of(held).total > 21 or 0 < game.rules.charlie < len(held):
        raise InputError(f"That hand is over already, with {hand_of(held).total} in {len(held)} cards.")
    for size in range(len(held) - doubles, len(held)):
        position = position._replace(hand=hand_of(held[:size]))
        if Action.DOUBLE not in game.plays(position):
            raise InputError(f"These rules do not double the first {size} of those cards. Check their order.")
        position = position._replace(wager=game.doubled(position))
    return position._replace(hand=hand_of(held))


def _without_cards(game: Game[Any], held: list[int], upcard: str | int) -> Advice:
    dealer = whole(upcard, "The dealer's total", game.columns.numbers[0], game.columns.numbers[-1])
    best = Endless(game)
    for state in best.decisions():
        question = game.question(state)
        if (question.hand.cards, question.hand.total, question.upcard) == (len(held), sum(held), dealer):
            return advice_from(dict(reversed(best.plays(state).items())))
    raise InputError(f"In {game.name} the choice comes with two numbers. Give them like 5,6.")
