"""Exact advice on a round in play, from what the player can see and nothing else."""

from collections import Counter

from bjsim.rulebook.cards import Known
from bjsim.rulebook.events import Action
from bjsim.rulebook.rules import Rules
from bjsim.solver.advice import Advice, advice_from, advise
from bjsim.solver.endless import EndlessSolver
from bjsim.solver.hands import Pool, pool_of
from bjsim.table.round import Round


def hint_for(rules: Rules, playing: Round, legal: tuple[Action, ...], unseen: tuple[int, ...] | None) -> Advice:
    """Return the exact EV of each legal move. A split hand is valued by itself, and an offer by what it adds."""
    if (in_play := playing.game.by_hand()) is None:
        plays = EndlessSolver(playing.game).plays(playing.moment.state)
        return advice_from({Action.DECLINE: 0.0, Action.BET: plays[Action.BET]} if Action.BET in legal else plays)
    position = in_play.position(playing.moment.state)
    left = pool_of(rules).without([card.value for card in playing.seen])
    if unseen and not left.endless and Pool(unseen).lasts_a_round():
        left = Pool(unseen)
    own = Counter(filter(None, playing.hands[playing.active].cards))
    cards = [max(count, 0) for count in left.cards]  # stacked cards may be more than the decks hold
    if not left.endless:
        for card in (*own.elements(), *filter(None, playing.dealer.cards)):
            cards[card.value - 1] += 1
    pool = Pool(tuple(cards), left.endless)
    dealer = [card.value for card in playing.dealers_cards]
    known = Known(tuple(own.elements()), tuple((Counter(playing.seen) - own).elements()))
    if Action.DECLINE not in legal or Action.INSURE in legal:
        return advise(rules, pool, position, dealer, known, legal)
    advice = advise(rules, pool, position, dealer, known)
    values = dict(advice.before_peek or advice.ev)
    insured = max(advice.insurance or 0, 0) if rules.hole_card else 0
    surrender = values.pop(Action.SURRENDER)
    return advice_from({Action.DECLINE: max(values.values()) + insured, Action.SURRENDER: surrender})
