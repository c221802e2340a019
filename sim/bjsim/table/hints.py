"""Exact advice on a round in play, from what the player can see and nothing else."""

from bjsim.rulebook.cards import TEN
from bjsim.rulebook.game import Action
from bjsim.solver.advice import Advice, advice_from, advise
from bjsim.solver.endless import Endless
from bjsim.solver.hands import Shoe
from bjsim.solver.named import deals_cards, shoe_of
from bjsim.table.round import Round


def hint_for(playing: Round, legal: tuple[Action, ...], unseen: tuple[int, ...] | None) -> Advice:
    """A split hand is valued by itself. Insurance and a further bet are valued by what they add."""
    rules = playing.game.rules
    if not deals_cards(rules):
        plays = Endless(playing.game).plays(playing.state)
        return advice_from({Action.DECLINE: 0.0, Action.BET: plays[Action.BET]} if Action.BET in legal else plays)
    hand = playing.hands[playing.active]
    held = [card.value for card in hand.cards if card]
    upcard = next(card.value for card in playing.dealer.cards if card)
    shown = [card.value for one in (*playing.hands, playing.dealer) for card in one.cards if card]
    left = shoe_of(rules).without(shown)
    if unseen and not left.endless and Shoe(unseen).lasts_a_round():
        left = Shoe(unseen)
    cards = [max(count, 0) for count in left.cards]  # stacked cards may be more than the decks hold
    if Action.INSURE in legal:
        return advice_from({Action.DECLINE: 0.0, Action.INSURE: 1.5 * cards[TEN - 1] / sum(cards) - 0.5})
    for value in () if left.endless else (*held, upcard):
        cards[value - 1] += 1
    shoe, hands = Shoe(tuple(cards), left.endless), sum(other.seat == hand.seat for other in playing.hands)
    if Action.DECLINE not in legal:
        return advise(rules, shoe, held, upcard, legal, hands)
    advice = advise(rules, shoe, held, upcard)
    playing_on = max(ev for action, ev in (advice.before_peek or advice.ev).items() if action != Action.SURRENDER)
    return advice_from({Action.DECLINE: playing_on, Action.SURRENDER: -0.5})
