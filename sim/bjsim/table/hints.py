"""Exact advice on a round in play, from what the player can see and nothing else."""

from collections import Counter

from bjsim.rulebook.cards import Known
from bjsim.rulebook.events import Action
from bjsim.rulebook.rules import Rules, game_of
from bjsim.solver.advice import Advice, advice_from, advise
from bjsim.solver.endless import Endless
from bjsim.solver.hands import Pool, pool_of
from bjsim.solver.layout import Start
from bjsim.table.round import Round
from bjsim.table.view import Holding


def hint_for(rules: Rules, playing: Round, legal: tuple[Action, ...], unseen: tuple[int, ...] | None) -> Advice:
    """A split hand is valued by itself. Insurance and a further bet are valued by what they add."""
    game, in_play = game_of(rules).by_hand(), playing.game.by_hand()
    if game is None or in_play is None:
        plays = Endless(playing.game).plays(playing.state)
        return advice_from({Action.DECLINE: 0.0, Action.BET: plays[Action.BET]} if Action.BET in legal else plays)
    held, shown = _values(playing.hands[playing.active]), _values(playing.dealer)
    left = pool_of(rules).without([card.value for card in playing.seen])
    if unseen and not left.endless and Pool(unseen).lasts_a_round():
        left = Pool(unseen)
    cards = [max(count, 0) for count in left.cards]  # stacked cards may be more than the decks hold
    for value in () if left.endless else (*held, *shown):
        cards[value - 1] += 1
    pool, start = Pool(tuple(cards), left.endless), Start(held, in_play.position(playing.state))
    own = Counter(filter(None, playing.hands[playing.active].cards))
    known = Known(tuple(own.elements()), tuple((Counter(playing.seen) - own).elements()))
    if Action.DECLINE not in legal or Action.INSURE in legal:
        return advise(game, pool, start, tuple(sorted(shown)), known, legal)
    advice = advise(game, pool, start, shown, known)
    values = dict(advice.before_peek or advice.ev)
    surrender = values.pop(Action.SURRENDER)
    return advice_from({Action.DECLINE: max(values.values()), Action.SURRENDER: surrender})


def _values(holding: Holding) -> tuple[int, ...]:
    return tuple(card.value for card in holding.cards if card)
