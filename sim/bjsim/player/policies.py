"""A dict from hands to moves, as a Q-table gives, read as a strategy function."""

from collections.abc import Mapping
from numbers import Integral
from typing import Any, NamedTuple

from bjsim.errors import InputError
from bjsim.player.codes import read_code
from bjsim.player.functions import HandInPlay, ace_high
from bjsim.player.labels import EXACT, PAIR, WAGERS, hand_for
from bjsim.player.reading.labels import read_label, read_upcard
from bjsim.rulebook.events import Action

# By their numbers. The first two are those of Gymnasium's own blackjack.
MOVES = (Action.STAND, Action.HIT, Action.DOUBLE, Action.SPLIT, Action.SURRENDER, Action.INSURE, Action.DECLINE)
SITUATIONS = (*WAGERS, "surrender offer", "other offer", "over")
_FIX = 'Use keys like ("hard 16", "T"), (16, 10, soft) or an observation, and moves like "hit" or 1.'


class Observation(NamedTuple):
    """What a learner sees. A shorter key leaves out the last fields."""

    total: int
    upcard: int  # an ace is 11
    soft: int = 0
    pair: int = 0  # the paired card, if it may be split
    cards: int = 0  # how many, as far as the rules care
    situation: int = 0  # a place in SITUATIONS


class Policy:
    """A strategy function. `guessed` gathers the hands that the dict left out."""

    def __init__(self, table: Mapping[Any, Any]) -> None:
        if not table:
            raise InputError(f"The strategy's dict is empty. {_FIX}")
        self._codes: dict[Observation, str] = {}
        self._exact: dict[tuple[tuple[int, ...], int], str] = {}
        self.guessed: set[tuple[int, bool, int]] = set()
        for key, value in table.items():
            nested = isinstance(value, Mapping) and not isinstance(key, tuple)  # {hand: {upcard: move}}
            for whole_key, move in (
                (((key, upcard), one) for upcard, one in value.items()) if nested else [(key, value)]
            ):
                self._add(whole_key, move)
        self._most_cards = max((seen.cards for seen in self._codes), default=0)

    def __call__(self, hand: HandInPlay, upcard: int) -> str:
        situation = WAGERS.index(f"{'free' if hand.free else ''} {'doubled' if hand.doubled else ''}".strip())
        seen = Observation(hand.total, upcard, hand.soft, hand.pair, min(hand.cards, self._most_cards), situation)
        alike = [
            seen._replace(pair=pair, cards=cards)
            for pair in (seen.pair, 0)
            for cards in (seen.cards, 0, *range(2, self._most_cards + 1))
        ]
        code = self._exact.get((hand.values, upcard)) or next(
            (self._codes[one] for one in alike if one in self._codes), ""
        )
        if not code and 12 <= hand.total < 21 and not situation:
            self.guessed.add((hand.total, hand.soft, upcard))
        if not code or (code == "P" and not hand.pair):
            code = "H" if hand.total <= (17 if hand.soft else 11) and not hand.doubled else "S"
        if self._codes.get(seen._replace(situation=SITUATIONS.index("surrender offer")), "").startswith("R"):
            return {"S": "Rs", "P": "Rp"}.get(code, "Rh")
        return code

    def _add(self, key: Any, move: Any) -> None:
        if not isinstance(key, tuple) or not 2 <= len(key) <= len(Observation._fields):
            raise InputError(f"The strategy's key {key!r} is not a hand and an upcard. {_FIX}")
        upcard, code = read_upcard(str(key[1])) or key[1], _code(move, key)
        if not all(isinstance(part, Integral) or part in (True, False) for part in (upcard, *key[2:])):
            raise InputError(f"The strategy's key {key!r} is not a hand and an upcard. {_FIX}")
        upcard = ace_high(int(upcard))
        if isinstance(key[0], Integral):
            self._codes[Observation(int(key[0]), upcard, *map(int, key[2:]))] = code
            return
        labels = read_label(",".join(map(str, key[0])) if isinstance(key[0], tuple) else str(key[0]))
        if not labels:
            raise InputError(f"In the strategy's key {key!r}, {key[0]!r} is not a hand. {_FIX}")
        for label in labels:
            hand = hand_for(label)
            if label.kind == EXACT and not hand.soft:
                self._exact[(label.higher, label.value), upcard] = code
            else:
                pair = ace_high(hand.pair) if label.kind == PAIR else 0
                self._codes[
                    Observation(hand.total, upcard, hand.soft, pair, label.cards, WAGERS.index(label.wager))
                ] = code


def _code(move: Any, key: Any) -> str:
    """A move is a word, a number, or the values of all moves, of which the best is played."""
    if isinstance(move, str):
        return "S" if move in (Action.INSURE, Action.DECLINE) else read_code(move) or move
    if isinstance(move, Integral) and 0 <= int(move) < len(MOVES):
        return _code(MOVES[int(move)], key)
    try:
        values = dict(move) if isinstance(move, Mapping) else dict(enumerate(move))
        ranked = [_code(one, key) for one in sorted(values, key=lambda one: -values[one])]
        best = ranked[0]
    except (TypeError, IndexError):
        raise InputError(f"The strategy's move {move!r} for {key!r} is not a move. {_FIX}") from None
    fallback = next((code for code in ranked if code in ("H", "S")), "")
    return best + fallback.lower() if best in ("D", "R") else best
