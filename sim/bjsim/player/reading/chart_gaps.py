"""Turns a chart's lines into a full table, making only the customary assumptions."""

import re

from bjsim.errors import InputError
from bjsim.player.codes import INSURING, SPLITS, WITHOUT_DOUBLE_AFTER_SPLIT, with_fallback
from bjsim.player.labels import (
    EXACT,
    HARD,
    INSURANCE,
    PAIR,
    SURRENDER,
    Label,
    Rows,
    hand_for,
    in_order,
    total_label,
    total_labels,
)
from bjsim.player.reading.charts import Line
from bjsim.rulebook.cards import ACE, VALUES
from bjsim.rulebook.columns import Columns

_SPLIT_OR = {code: conditional for conditional, code in WITHOUT_DOUBLE_AFTER_SPLIT.items()}


def complete(lines: list[Line], columns: Columns, source: str) -> tuple[Rows, list[str]]:
    """Return every row of the chart, and what was assumed."""
    assumed: dict[str, None] = {}
    written = _by_label(lines)
    rows = {label: _cells(label, line, assumed) for label, line in written.items() if label.kind != SURRENDER}
    _fill_totals(rows, columns, source, assumed)
    surrenders = {label: line for label, line in written.items() if label.kind == SURRENDER}
    for label, line in surrenders.items():
        if not label.higher:
            _add_surrender(rows, Label(HARD, label.value), line, columns)
    if columns.aces_and_pairs:
        for value in VALUES:
            _fill_pair(rows, value, written, columns, assumed)
    for label, line in surrenders.items():
        if label.higher:
            _add_surrender(rows, Label(PAIR, label.value), line, columns)
    wanted = set(total_labels(columns))
    kept = [label for label in rows if label in wanted or label.kind == PAIR or label.is_exception or label.wager]
    return in_order({label: rows[label] for label in kept}), list(assumed)


def _by_label(lines: list[Line]) -> dict[Label, Line]:
    stated = {label for line in lines for label in line.labels}
    written: dict[Label, Line] = {}
    for line in lines:
        for label in line.labels:
            # "A,7" is the row for soft 18, unless the chart has that row as well.
            if label.kind == EXACT and label.value == ACE and total_label(hand_for(label)) not in stated:
                label = total_label(hand_for(label))
            earlier = written.setdefault(label, line)
            if earlier is line:
                continue
            for one in (earlier, line):
                if re.fullmatch(r"(10|[2-9]) ?- ?(10|[2-9])", one.text) and len(one.labels) > 1:
                    raise InputError(
                        f"{one.place}: {one.text!r} could be two cards or a range of totals, and {label} has "
                        "another row. Write two cards with a comma, and give each total one row."
                    )
            if earlier.codes != line.codes:
                raise InputError(
                    f"{line.place}: {label} has two answers, here and in {earlier.place.rsplit(', ')[-1]}. "
                    "Keep one, or label the rows hard, soft and pair."
                )
    return written


def _cells(label: Label, line: Line, assumed: dict[str, None]) -> tuple[str, ...]:
    if label.wager == INSURANCE:
        if not set(line.codes) <= set(INSURING):
            raise InputError(f"{line.place}: insurance is taken or not. Mark it with Y or N.")
        return line.codes
    hand = hand_for(label)
    if label.kind != PAIR and (code := next((c for c in line.codes if c in (*SPLITS, "Y", "N", "Y/N")), None)):
        raise InputError(
            f"{line.place}: {label} has {code}, but only a pair is split. Use H, S, Dh, Ds, Rh or Rs, "
            "and put splits in rows like 'pair 7'."
        )
    if "doubled" in label.wager:  # in most games it cannot be hit
        return tuple({"D": "Ds", "R": "Rs"}.get(code, code) for code in line.codes)
    if "D" in line.codes:
        assumed["a bare double falls back to hit, or to stand on soft 18 and above"] = None
    if "R" in line.codes:
        assumed["a bare surrender falls back to hit, to stand on 17, and to split on eights"] = None
    return tuple(with_fallback(code, hand.total, hand.soft, hand.pair) for code in line.codes)


def _fill_totals(rows: Rows, columns: Columns, source: str, assumed: dict[str, None]) -> None:
    missing = [label for label in total_labels(columns) if label not in rows]
    hits = [label for label in missing if label.value <= (8 if label.kind == HARD else 12)]
    stands = [label for label in missing if label.value >= (18 if label.kind == HARD else 20)]
    if needed := [label for label in missing if label not in hits + stands]:
        raise InputError(f"{source} has no row for {', '.join(map(str, needed))}. Add what is missing.")
    for labels, code, verb in ((hits, "H", "hit"), (stands, "S", "stand")):
        rows |= dict.fromkeys(labels, (code,) * len(columns.numbers))
        if labels:
            assumed[f"rows left out {verb}: {', '.join(map(str, labels))}"] = None


def _fill_pair(rows: Rows, value: int, written: dict[Label, Line], columns: Columns, assumed: dict[str, None]) -> None:
    label = Label(PAIR, value)
    total = total_label(hand_for(label))
    as_total = rows.get(total._replace(cards=2)) or rows.get(total._replace(cards=2, or_more=True)) or rows[total]
    if label not in rows:
        assumed["a pair without a row plays its total"] = None
    cells = []
    for upcard, code, plain in zip(columns.names, rows.get(label, as_total), as_total, strict=True):
        if code in ("Y", "N", "Y/N"):
            assumed["Y splits, N plays the total, and Y/N splits if doubling after a split is allowed"] = None
        if code == "Y/N" and plain not in _SPLIT_OR:
            raise InputError(
                f"{written[label].place}: {label} against {upcard} is Y/N, but {total} is {plain} there. "
                "Write Ph, Ps or Pd."
            )
        cells.append({"Y": "P", "N": plain, "Y/N": _SPLIT_OR.get(plain, "")}.get(code, code))
    rows[label] = tuple(cells)


def _add_surrender(rows: Rows, label: Label, line: Line, columns: Columns) -> None:
    cells = []
    for upcard, mark, code in zip(columns.names, line.codes, rows[label], strict=True):
        surrender = {"H": "Rh", "S": "Rs", "P": "Rp"}.get(code, code)
        if mark in ("Y", "R", surrender) and surrender.startswith("R"):
            cells.append(surrender)
        elif mark in ("N", code) and not code.startswith("R"):
            cells.append(code)
        else:
            raise InputError(
                f"{line.place}: {label} against {upcard} has two answers: {mark} here and {code} "
                "in its own row. Mark a surrender row with Y or N, over a hit, stand or split."
            )
    rows[label] = tuple(cells)
