"""Where two ways of playing really differ, under some rules."""

from bjsim.player.codes import resolve
from bjsim.player.index import Index
from bjsim.player.labels import ANY_INSURANCE, EXACT, INSURANCE, PAIR, Label, Rows, chart_order, hand_for, label_for
from bjsim.rulebook.columns import column_name, upcard_in
from bjsim.rulebook.events import LETTERS, Action, Position, Wager
from bjsim.rulebook.rules import Rules, game_of
from bjsim.storage.json_records import JsonRecord

_DRAWING = (Action.HIT, Action.STAND)


class Difference(JsonRecord):
    """One cell, with the first chart's play and the other's."""

    hand: str
    upcard: str
    first: str
    play: str


def differing_cells(rules: Rules, first: Rows, other: Rows) -> list[Difference]:
    """Return the cells that two charts play differently.

    `Rh` and `H` are no difference at a table without surrender.
    """
    game = game_of(rules)
    cells = []
    by_hand = game.by_hand()
    for label in sorted(first.keys() | other.keys(), key=chart_order):
        if label.wager == INSURANCE:
            cells += _differing_insurance(rules, label, first, other)
            continue
        hand = hand_for(label)
        wager = Wager(doubles=int("doubled" in label.wager))
        codes = [rows[label_for(rows, hand, label.kind == PAIR, label.wager)] for rows in (first, other)]
        for upcard, name, *pair in zip(game.columns.numbers, game.columns.names, *codes, strict=True):
            legal = by_hand.opening_plays(Position(hand, upcard_in(upcard), wager)) if by_hand else _DRAWING
            if label.kind == PAIR and Action.SPLIT not in legal:
                continue
            choices = [legal]
            if label.kind not in (PAIR, EXACT) and Action.HIT in legal:  # a total is also played on more cards
                choices.append(_DRAWING)
            if any(len({resolve(code, moves, rules.double_after_split) for code in pair}) > 1 for moves in choices):
                cells.append(Difference(hand=str(label), upcard=name, first=pair[0], play=pair[1]))
    return cells


def _differing_insurance(rules: Rules, label: Label, *charts: Rows) -> list[Difference]:
    columns = game_of(rules).columns
    by_hand = game_of(rules).by_hand()
    marks = [rows.get(label) or rows.get(ANY_INSURANCE) or "N" * len(columns.names) for rows in charts]
    return [
        Difference(hand=str(label), upcard=name, first=first, play=other)
        for upcard, name, first, other in zip(columns.numbers, columns.names, *marks, strict=True)
        if first != other and by_hand and by_hand.insurance(upcard_in(upcard))
    ]


def differing_indices(first: tuple[Index, ...], other: tuple[Index, ...]) -> list[Difference]:
    """Return the cells whose index plays differ. `S+4` stands at +4 or more, and `-` is no index."""
    sides = [index_marks(plays) for plays in (first, other)]
    return [
        Difference(hand=cell[0], upcard=cell[1], first=sides[0].get(cell, "-"), play=sides[1].get(cell, "-"))
        for cell in sides[0] | sides[1]
        if sides[0].get(cell) != sides[1].get(cell)
    ]


def index_marks(plays: tuple[Index, ...]) -> dict[tuple[str, str], str]:
    """Return each index's mark by row and column: `D+2` doubles from +2 up, and `R<+1` surrenders below +1."""
    marks: dict[tuple[str, str], list[str]] = {}
    for play in plays:
        cell = str(play.hand or "insurance"), column_name(play.column)
        side = "" if play.at_or_above is play.subject else "<"
        marks.setdefault(cell, []).append(f"{LETTERS[play.subject].upper()}{side}{play.threshold:+d}")
    return {cell: " ".join(sorted(texts)) for cell, texts in marks.items()}
