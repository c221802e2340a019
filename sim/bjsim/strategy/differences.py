"""Where two charts really play differently, under some rules."""

from bjsim.rulebook.game import Action
from bjsim.rulebook.games.casino import Casino
from bjsim.rulebook.rules import Rules, build_game
from bjsim.strategy.chart import label_for
from bjsim.strategy.codes import resolve
from bjsim.strategy.completing import Rows, hand_for
from bjsim.strategy.labels import EXACT, PAIR, chart_order

_DRAWING = (Action.HIT, Action.STAND)


def differing_cells(rules: Rules, first: Rows, other: Rows) -> list[dict[str, str]]:
    """`Rh` and `H` are no difference at a table without surrender."""
    game, cells = build_game(rules), []
    for label in sorted(first.keys() | other.keys(), key=chart_order):
        hand = hand_for(label)
        for column, upcard in enumerate(game.upcards):
            legal = game.opening_plays(hand, upcard) if isinstance(game, Casino) else _DRAWING
            if label.kind == PAIR and Action.SPLIT not in legal:
                continue
            later = label.kind not in (PAIR, EXACT) and Action.HIT in legal  # a total is also played on more cards
            codes = [rows[label_for(rows, hand, may_split=True)][column] for rows in (first, other)]
            plays = [
                [resolve(code, on, rules.double_after_split) for on in (legal, *[_DRAWING] * later)] for code in codes
            ]
            if plays[0] != plays[1]:
                cells.append(
                    {"hand": str(label), "upcard": game.upcard_name(upcard), "first": codes[0], "play": codes[1]}
                )
    return cells
