"""`hand`: the exact EV of each move in one position."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from bjsim.errors import InputError
from bjsim.inputs.numbers import Number, whole
from bjsim.rulebook.cards import ACE, Cards, Known, hand_of, name_of
from bjsim.rulebook.events import Action, Position
from bjsim.rulebook.game import CardGame, Game
from bjsim.rulebook.rules import RulesLike, game_of
from bjsim.solver.advice import Advice, advice_from, advise
from bjsim.solver.endless import Endless
from bjsim.solver.hands import pool_of, read_pool
from bjsim.work.options import study, take_rules


@study()
def hand(
    rules: RulesLike,
    cards: Cards,
    upcard: str | int | None = None,
    *,
    seen: Cards = "",
    shoe: str | Iterable[int] | None = None,
    doubled: Number = 0,
    split: bool = False,
    hole: str | int | None = None,
    **options: Any,
) -> Advice:
    """Value the moves of `cards` against `upcard`, with those and the `seen` cards out of the shoe.

    Where both of the dealer's cards show, `upcard` is both; where none does, leave it out. With `hole_card`, `hole`
    is any card of the group that was read. The last `doubled` cards came by doubling. With `split` it is the new
    hand of a split of its first card, which under `freebets` is a free hand.
    """
    if hole is not None and not take_rules(rules, dict(options)).hole_card:
        options["hole_card"] = "exact"
    rules = take_rules(rules, options)
    game, held_cards = game_of(rules).by_hand(), game_of(rules).read_cards(cards)
    held = [card.value for card in held_cards]
    doubles = whole(doubled, "The number of doubles", 0, max(len(held) - 2, 0))
    if game is None:
        if seen or shoe is not None or doubles or split:
            raise InputError(f"The game {rules.game} has no shoe, doubles or splits. Give the numbers alone.")
        return _without_cards(game_of(rules), held, upcard or "")
    face_up, others = game.read_cards("" if upcard is None else upcard), game.read_cards(seen or "")  # type: ignore[arg-type]
    shown, gone = [card.value for card in face_up], [card.value for card in others] + held[:1] * split
    if len(held) < 2 or len(shown) != game.sight.face_up:
        dealer = ("none for the dealer", "one for the dealer, like T,6 against T", "both of the dealer's, like T,6")
        raise InputError(f"Give two cards or more for the hand and {dealer[game.sight.face_up]}.")
    read = [card.value for card in game.read_cards("" if hole is None else str(hole))]
    if len(read) != bool(rules.hole_card):
        raise InputError("Say what was read of the hole card: give --hole with any one card of its group.")
    position = _position(game, held, shown[0] if len(shown) == 1 else 0, doubles, split)
    full = pool_of(rules) if shoe is None else read_pool(rules, shoe)
    for value, left in enumerate(full.without([*held, *shown, *gone]).cards, 1):
        if left < 0:
            raise InputError(
                f"The shoe has only {full.cards[value - 1]} of {name_of(value)}. Check the cards or decks."
            )
    if not full.without(gone).lasts_a_round():
        raise InputError("Too few cards are left to finish the round. Name fewer as seen.")
    known = Known(tuple(held_cards), (*face_up, *others))
    _check_suits(game, known)
    return advise(rules, full.without(gone), position, [*(shown or [ACE]), *read], known)


def _check_suits(game: CardGame[Any], known: Known) -> None:
    for card, times in Counter(card for card in (*known.held, *known.others) if card.suit).items():
        if game.suits_matter and times > game.rules.decks:
            raise InputError(f"The shoe has only {game.rules.decks} of {card}{card.suit.lower()}. Check the cards.")


def _position(game: CardGame[Any], held: list[int], upcard: int, doubles: int, split: bool) -> Position:
    """Play the cards in, so that a hand which the rules would not have dealt is refused."""
    position = Position(hand_of(held[:2]), upcard)
    if split:
        pair = Position(hand_of(held[:1] * 2), upcard)
        if Action.SPLIT not in game.plays(pair):
            raise InputError("These rules do not split that pair. Leave out --split.")
        position = Position(position.hand, upcard, game.split(pair)[1], held[0], hands=2)
    if hand_of(held).total > 21 or (
        len(held) > 2 and not any(_goes_on(game, position, held, at) for at in range(len(held)))
    ):
        raise InputError(f"That hand is over already, with {hand_of(held).total} in {len(held)} cards.")
    for size in range(len(held) - doubles, len(held)):
        position = position._replace(hand=hand_of(held[:size]))
        if Action.DOUBLE not in game.plays(position):
            raise InputError(f"These rules do not double the first {size} of those cards. Check their order.")
        position = position._replace(wager=game.doubled(position))
    return position._replace(hand=hand_of(held))


def _goes_on(game: CardGame[Any], first: Position, held: list[int], last: int) -> bool:
    """Whether the hand may have drawn one of its cards last. A 21 that was hit by mistake still gets its advice."""
    before = first._replace(hand=hand_of(held[:last] + held[last + 1 :]))
    return not game.finished(before).verdict


def _without_cards(game: Game[Any], held: list[int], upcard: str | int) -> Advice:
    dealer = whole(upcard, "The dealer's total", game.columns.numbers[0], game.columns.numbers[-1])
    best = Endless(game)
    for state in best.decisions():
        question = game.question(state)
        if (question.hand.cards, question.hand.total, question.column) == (len(held), sum(held), dealer):
            return advice_from(dict(reversed(best.plays(state).items())))
    raise InputError(f"In {game.name} the choice comes with two numbers. Give them like 5,6.")
