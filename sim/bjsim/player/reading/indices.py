"""Index plays as people keep them: in columns, in a grid like a chart's, or as a typed list."""

import re
from collections.abc import Callable
from contextlib import suppress
from itertools import pairwise, product, takewhile
from typing import NamedTuple

from bjsim.errors import InputError, unknown
from bjsim.inputs.grid import Row, read_grid, stacked, warn_of_unused
from bjsim.inputs.numbers import exact, whole
from bjsim.player.codes import read_code, resolve
from bjsim.player.functions import MOST_COUNT
from bjsim.player.index import COLUMNS, Index, Purpose
from bjsim.player.labels import EXACT, HARD, PAIR, SOFT, SURRENDER, Label, hand_for, total_label
from bjsim.player.library import CHARTS, shipped
from bjsim.player.reading.chart_gaps import complete
from bjsim.player.reading.charts import Header, header_in, read_lines, warn_if_a_play
from bjsim.player.reading.labels import read_label, read_upcard, section_of
from bjsim.rulebook.cards import ACE, UPCARDS
from bjsim.rulebook.events import Action

_MOVES = {"H": Action.HIT, "S": Action.STAND, "D": Action.DOUBLE, "P": Action.SPLIT, "R": Action.SURRENDER}
_FIX = f"Start with the row '{','.join(COLUMNS)}', then rows like 'hard 16,T,0,stand,hit'."
_HEADINGS = {
    "hand": r"(player_?s?_|your_)?(hand|total)(_vs?_.*)?|player|situation|spot|hands",
    "upcard": r"(dealer_?s?_)?(up_?card|card|up)|dealer(_shows)?|vs|versus|against",
    "index": r"index(_number)?|indices|(tc|(true_|running_)?count)(_needed|_required)?|threshold|trigger|tc_index",
    "at_or_above": r"at_or_above|above",
    "below": r"below",
    "usual": r"otherwise|else|from|instead_of|(basic|book|usual|normal|default|chart)(ly|_strategy|_play|_action)*",
    "play": r"((index|new|counter_?s?|deviation)_)?(play|action|move)|deviation|decision|do|(\w+_)?to",
    "for_tags": r"for_tags",
    "for_rules": r"for_rules",
    "for_start": r"for_start",
    "worth": r"worth",
}
_OTHERWISE = r"else|otherwise|instead of|rather than|not|normally|usually|book|basic(?: strategy)?"
_INSURANCE = r"(?:take )?(?:insurance|insure|ins)\b"
_VERSUS = r"(?:vs?\.?|versus|against)"
_UPCARD = "(?:10|11|ace|ten|[2-9atjqk])"
_UPCARDS = rf"{_UPCARD}(?:(?:[/,-]| ?/ ?| (?:or|and|&) ){_UPCARD}(?![\w+]))*"
_ROWS_THAT_TELL = 40
_TYPED = re.compile(rf"(?:\d+[.)] )?(.+?) ?{_VERSUS} ?(?:dealer'?s? |an? (?=\w))?({_UPCARDS})\b(.*)")
_NUMBER = re.compile(r"(<=|≤|<|>=|≥|>)? ?([+-]?\d+(?:\.\d+)?)([+-](?!\d))?")
_DOWNWARDS = r"(?:or|and) (?:below|less|lower|under|fewer)|at or below"
_UPWARDS = r"(?:or|and) (?:above|more|higher|over|up|greater)|at or above"
_USUAL = "a play that is not named is a split for a pair, a double for hard 11 or less and soft hands, else a stand"
_TWO_PLAYS = (
    "of two plays in no known order, a hit is for the low counts; or else the index is the departure from basic"
)


class IndexFile(NamedTuple):
    """The plays of one file, each with its place."""

    plays: list[tuple[str, Index]]
    assumptions: list[str]
    purpose: Purpose | None


def read_indices(rows: list[Row], name: str) -> IndexFile:
    """Titles and notes are passed over. A row that looks like a play and cannot be read is refused."""
    reader = _Reader(name)
    rows = [part for row in stacked(rows) for part in _typed_side_by_side(row)]
    for place, row in enumerate(rows, 1):
        try:
            reader.read(row, rows[place : place + _ROWS_THAT_TELL])
        except InputError as error:
            raise InputError(f"{row.place}: {str(error).rstrip('.')}.") from None
    warn_of_unused(name, "column", reader.unused)
    if not reader.plays:
        raise InputError(f"{rows[0].place}: no index plays follow. {_FIX}")
    return IndexFile(reader.plays, list(reader.assumed), reader.purpose)


def looks_like_indices(rows: list[Row]) -> bool:
    """As opposed to a chart, whose cells have no signed numbers."""
    return any(
        _columns_in(row.cells)
        or _is_typed_play(" ".join(row.cells).lower())
        or any(re.fullmatch(r"[+-]\d+[+-]?|\d+[+-]", cell) for cell in row.cells[1:])
        for row in rows
    )


class _Reader:
    def __init__(self, name: str) -> None:
        self.plays: list[tuple[str, Index]] = []
        self.assumed: dict[str, None] = {}
        self.purpose: Purpose | None = None
        self.unused: list[str] = []  # headings
        self._headings: list[str] = []
        self._name = name
        self._section = HARD
        self._columns: dict[str, int] = {}
        self._grid: Header | None = None

    def read(self, row: Row, below: list[Row]) -> None:
        filled = [cell for cell in row.cells if cell]
        text = " ".join(filled).lower()
        text = re.sub(r"^#(\d+)[.):]?", r"\1.", text)
        if text.startswith("#") and not _columns_in(row.cells):
            return
        if grid := header_in(row.cells):
            self._grid = grid
            self._columns = {}
            self._section = _heading(" ".join(row.cells[: grid.start])) or self._section
        elif columns := _columns_in(row.cells, below):
            self._grid = None
            self._columns = columns
            self._headings = row.cells
        elif self._columns and _holds_a_play(filled, under_header=True):
            cells = {name: row.cells[place] if place < len(row.cells) else "" for name, place in self._columns.items()}
            self.plays += [(row.place, play) for play in self._from_columns(cells, self._other_plays(row.cells))]
        elif self._grid and len(filled) > 1 and (read_label(filled[0], self._section) or _is_insurance(text)):
            self.plays += [(row.place, play) for play in self._from_grid(row.cells, self._grid)]
        elif re.search(r"\d", text) and (_is_insurance(text) or _is_typed_play(text)):
            self.plays += [(row.place, play) for play in self._from_text(text)]
        elif not self._grid and _holds_a_play(filled, under_header=False):
            raise InputError(f"There is no header above this play. {_FIX}")
        elif len(filled) == 1 or not self._grid:
            self._section = _heading(text) or (HARD if self._section == SURRENDER else self._section)
            warn_if_a_play(row)
        else:
            warn_if_a_play(row)

    def _other_plays(self, cells: list[str]) -> str:
        """Return the plays in columns whose headings are not known. What else is there is not used."""
        others = [(place, cell) for place, cell in enumerate(cells) if cell and place not in self._columns.values()]
        named = sum(column in self._columns for column in ("at_or_above", "below", "usual", "play"))
        plays = [cell for _, cell in others if read_code(cell) in _MOVES][: max(2 - named, 0)]
        headings = dict(enumerate(self._headings))
        self.unused += [headings.get(place) or f"number {place + 1}" for place, cell in others if cell not in plays]
        return " ".join(plays)

    def _from_columns(self, cells: dict[str, str], other_plays: str) -> list[Index]:
        if cells.get("for_tags") and re.fullmatch(r"[\w:,-]+", cells.get("for_rules", "")):
            start = float(exact(cells["for_start"], "The start", "-20")) if cells.get("for_start") else None
            self.purpose = Purpose(self._name, cells["for_tags"].strip("()"), cells["for_rules"], start)
        hand = cells["hand"].lower()
        index = cells["index"].lower()
        if "at_or_above" in cells and "below" in cells and "upcard" in cells:
            return [_stated(hand, one, index, cells["at_or_above"], cells["below"]) for one in _each(cells["upcard"])]
        said = f"{index} {cells.get('play') or cells.get('at_or_above', '')} {other_plays}".lower()
        if _is_insurance(hand):
            return [self._insurance(index)]
        if otherwise := cells.get("below") or cells.get("usual"):
            said += f" else {_move(re.split('[/,]', otherwise)[0])}"
        if "upcard" not in cells:
            return self._from_text(f"{hand} : {said}")
        return [self._play(hand, _upcard(upcard), said) for upcard in _each(cells["upcard"])]

    def _from_text(self, text: str) -> list[Index]:
        if _is_insurance(text):
            return [self._insurance(re.sub(rf"^\d+[.)] |{_VERSUS} ?(an )?(ace|a|11)\b", "", text))]
        found = _TYPED.fullmatch(text)
        if not found:
            raise InputError(f"{text!r} does not name a hand and an upcard. Write it like '16 v 10: 0'")
        verb, _, rest = re.sub(r" (down )?((on|with) )?(an? (?=\d\d))?", " ", found[1], count=1).partition(" ")
        starts_with_a_verb = len(verb) > 2 and read_code(verb) and read_label(rest)  # "stand on 16 v 10"
        hand, said = (rest, f"{verb} {found[3]}") if starts_with_a_verb else (found[1], found[3])
        upcards = found[2]
        if not _NUMBER.search(said):  # in "12 v 2,3" the 3 is the index
            upcards, said = re.split(r"\W", upcards)[0], said + " " + " ".join(re.split(r"(?=\W)", upcards)[1:])
        return [self._play(hand, _upcard(upcard), said) for upcard in _each(upcards)]

    def _from_grid(self, cells: list[str], grid: Header) -> list[Index]:
        start = max(grid.start, 1)
        hand = " ".join(cell for cell in cells[:start] if cell).lower()
        marked = [(upcard, cell.lower()) for upcard, cell in zip(grid.upcards, cells[start:], strict=False)]
        marked = [(upcard, cell) for upcard, cell in marked if re.search(r"\d", cell)]
        if _is_insurance(hand):
            return [self._insurance(cell) for _, cell in marked]
        if any(re.search(r"\d-", cell) for _, cell in marked):
            self.assumed["-3- departs from the chart at -3 and below, and 0- below zero"] = None
        return [self._play(hand, upcard, cell) for upcard, cell in marked]

    def _insurance(self, said: str) -> Index:
        threshold, upwards = _threshold(said)
        if upwards is False:
            raise InputError("Insurance is taken at high counts. Write it like 'Insurance: +3'")
        return Index(None, ACE, threshold, Action.INSURE, Action.DECLINE)

    def _play(self, hand: str, upcard: int, said: str) -> Index:
        """`said` has the count, and may name the play."""
        label = _label(hand, PAIR if self._section == PAIR else SOFT if self._section == SOFT else HARD)
        threshold, upwards = _threshold(said)
        said, *alternative = re.split(rf"\b(?:{_OTHERWISE})\b\W*(\w+)", said, maxsplit=1)
        named = _moves_in(" ".join([said, *alternative[1:]]))
        others = _moves_in(" ".join(alternative[:1]))
        usual = Action.SURRENDER if self._section == SURRENDER else _usual_play(label)
        if len(named) > 1 and not others:
            self.assumed[_TWO_PLAYS] = None
            return _checked(Index(label, upcard, threshold, *_high_and_low(label, upcard, named, threshold, upwards)))
        if not named and others and others[0] is not usual:
            self.assumed[_USUAL] = None
            named = [usual]
        if not named:
            self.assumed["a play under a heading for surrender is one" if usual is Action.SURRENDER else _USUAL] = None
            return _checked(Index(label, upcard, threshold, usual, _other_play(label, upcard, usual)))
        play = named[0]
        other = others[0] if others else None
        if upwards is False:
            return _checked(
                Index(label, upcard, threshold, other or (usual if usual is not play else Action.HIT), play)
            )
        if play is Action.HIT and not upwards:
            raise InputError(
                f"{label} is hit at {threshold}, which could mean at that count and below, or only below. "
                "Write the play for high counts with its index, or write 'hit below'"
            )
        if other is None:
            self.assumed["below its index a hand is hit, or stands if it is strong enough"] = None
        return _checked(Index(label, upcard, threshold, play, other or _other_play(label, upcard, play)))


def _typed_side_by_side(row: Row) -> list[Row]:
    """Return a row with several plays such as `16 v 10: 0`, as a row for each."""
    starts = [place for place, cell in enumerate(row.cells) if _is_typed_play(cell.lower())]
    if len(starts) < 2:
        return [row]
    return [
        row._replace(cells=row.cells[first - starts[0] : end - starts[0]])
        for first, end in pairwise([*starts, len(row.cells) + starts[0]])
    ]


def _each(upcards: str) -> list[str]:
    """Of `5/6`, `2-4` or `5 or 6`. `10/J/Q/K` is one."""
    if read_upcard(upcards) or not re.fullmatch(_UPCARDS, upcards.lower().replace(", ", ",")):
        return [upcards]
    if (run := re.fullmatch(r"([2-9])-([2-9]|10)", upcards)) and int(run[1]) < int(run[2]):
        return [*map(str, range(int(run[1]), int(run[2]) + 1))]
    if "-" in upcards:
        return [upcards]
    return [*{read_upcard(one): one for one in re.findall(r"\w+", re.sub("(?i) (or|and) ", ",", upcards))}.values()]


def _told_by_content(cells: list[str], known: dict[str, int], below: list[Row]) -> dict[str, int]:
    """Return a column whose heading is unknown has a role, if no other could have it."""
    listed = list(takewhile(lambda row: len(row.cells) > 1 and any(map(_NUMBER.search, row.cells)), below))
    if len(cells) < 2 or any(map(_NUMBER.fullmatch, cells)) or any(_is_typed_play(cell.lower()) for cell in cells):
        return known
    plays = [
        row.cells + [""] * len(cells) for row in listed if not _is_insurance(" ".join(filter(None, row.cells)).lower())
    ]
    tests: dict[str, Callable[[str], object]] = {
        "hand": lambda cell: _is_typed_play(cell) or (_is_one_hand(cell) and not re.match("[+-]", cell)),
        "upcard": lambda cell: all(map(read_upcard, _each(cell))),
        "index": lambda cell: (
            len(_NUMBER.findall(cell)) == 1 and not re.search("hard|soft|pair|^a", cell) and not _is_typed_play(cell)
        ),
    }
    fitting = {
        role: {
            at
            for at in range(len(cells))
            if plays and at not in known.values() and all(test(row[at].lower()) for row in plays)
        }
        for role, test in tests.items()
        if role not in known
    }
    sizes = {role: len(places) for role, places in fitting.items() if places}
    ways = [way for way in product(*(fitting[role] for role in sizes)) if len(set(way)) == len(way)]
    # Where the figures alone cannot tell, a hand comes before its upcard, and that before its index.
    ways = ways if len(ways) < 2 else [way for way in ways if list(way) == sorted(way)]
    return known | dict(zip(sizes, ways[0], strict=True)) if len(ways) == 1 else known


def _is_one_hand(text: str) -> bool:
    with suppress(InputError):
        return len(read_label(text)) == 1
    return False


def _columns_in(cells: list[str], below: list[Row] | None = None) -> dict[str, int]:
    """Return where each column is, if this row is a header."""
    names = [re.sub(r"[^a-z0-9]+", "_", cell.lower().replace("'", "")).strip("_") for cell in cells]
    if set(COLUMNS) <= set(names):
        if any(names.count(column) > 1 for column in COLUMNS):
            raise InputError(f"A column is named twice. {_FIX}")
        written = (*COLUMNS, "worth", "for_tags", "for_rules", "for_start")
        return {column: names.index(column) for column in written if column in names}
    columns: dict[str, int] = {}
    for place, name in enumerate(names):
        for column in (column for column, pattern in _HEADINGS.items() if re.fullmatch(pattern, name)):
            if columns.setdefault(column, place) != place and column == "index":
                raise InputError(
                    f"Two columns could be the index: {cells[columns[column]]} and {cells[place]}. Keep one"
                )
    if "hand" not in columns and "play" in columns:  # "Play" heads a column of "16 vs T"
        columns["hand"] = columns.pop("play")
    first = cells[0].lower()
    is_a_play = _is_typed_play(" ".join(cells).lower()) or _is_insurance(first) or _is_one_hand(first)
    if below and not is_a_play and not any(map(read_code, cells)):
        columns = _told_by_content(cells, columns, below)
    return columns if {"hand", "index"} <= columns.keys() else {}


def _holds_a_play(filled: list[str], under_header: bool) -> bool:
    """As opposed to a title or a note."""
    starts_with_hand = re.match(r"(hard|soft|pair) ?\w\w?\b(?<!ls)|insurance\b|\d\d?$", filled[0].lower())
    if under_header:
        return bool(starts_with_hand) or len(filled) > 2 or (len(filled) == 2 and bool(_NUMBER.search(filled[1])))
    return bool(starts_with_hand) or (
        len(filled) > 2 and any(map(read_code, filled)) and any(map(_NUMBER.match, filled))
    )


def _is_insurance(text: str) -> bool:
    return re.match(rf"(?:\d+[.)] )?{_INSURANCE}", text) is not None


def _is_typed_play(text: str) -> bool:
    found = _TYPED.fullmatch(text)
    return bool(found and re.search(r"\d|\b[atjqk][ ,-]?[atjqk]$|tens|aces", found[1]))


def _heading(text: str) -> str | None:
    return SURRENDER if re.search(r"surrender|\bfab ?(4|four)", text.lower()) else section_of(text)


def _threshold(said: str) -> tuple[int, bool | None]:
    """Return the lowest count of the upper side; and which side was spoken of, if either."""
    numbers = _NUMBER.findall(said)
    if len(numbers) != 1:
        raise InputError(f"{said.strip(' :')!r} is not one index. Give a whole number, like +3")
    sign, digits, suffix = numbers[0]
    count = whole(digits, "The index", -MOST_COUNT, MOST_COUNT)
    if sign in ("<=", "≤") or (suffix == "-" and count) or re.search(_DOWNWARDS, said):
        return count + 1, False
    if sign in (">=", "≥") or suffix == "+" or re.search(_UPWARDS, said):
        return count, True
    if sign == "<" or suffix == "-" or re.search(r"\b(below|under|less)\b", said):
        return count, False
    if sign == ">" or re.search(r"\b(above|over|more|greater)\b", said):
        return count + 1, True
    return count, None


def _stated(hand: str, upcard: str, index: str, above: str, below: str) -> Index:
    count = whole(index, "The index", -MOST_COUNT, MOST_COUNT)
    if hand not in ("insurance", "insure", "ins"):
        return _checked(Index(_label(hand, HARD), _upcard(upcard), count, _move(above), _move(below)))
    if read_upcard(upcard or "A") != ACE or above.lower() not in ("insure", "") or below.lower() not in ("decline", ""):
        raise InputError("Insurance is written 'insurance,A,3,insure,decline'.")
    return Index(None, ACE, count, Action.INSURE, Action.DECLINE)


def _label(hand: str, section: str) -> Label:
    labels = read_label(hand, section)
    label = labels[0] if len(labels) == 1 else None
    if label and label.kind == EXACT and label.value == ACE:
        label = total_label(hand_for(label))
    if label is None or label.is_exception or label.kind == SURRENDER:
        raise InputError(f"{hand!r} is not one total or pair. Write it like 'hard 16', 'soft 18' or 'pair T'.")
    return label


def _upcard(text: str) -> int:
    if (upcard := read_upcard(text)) is None:
        raise InputError(f"{text!r} is not an upcard. Use 2 to 9, T or A.")
    return upcard


def _move(word: str) -> Action:
    if (code := read_code(word)) not in _MOVES:
        raise unknown("play", word, [str(action) for action in _MOVES.values()])
    return _MOVES[str(code)]


def _moves_in(text: str) -> list[Action]:
    codes = (read_code(word) for word in re.findall("[a-z]+", text))
    return list(dict.fromkeys(_MOVES[code[0]] for code in codes if code and code[0] in _MOVES))


def _high_and_low(
    label: Label, upcard: int, plays: list[Action], threshold: int, upwards: bool | None
) -> tuple[Action, Action]:
    """Of two plays that are given in no known order."""
    if Action.HIT in plays[:2]:
        return next(play for play in plays if play is not Action.HIT), Action.HIT
    chart, _ = complete(*read_lines(read_grid(shipped(CHARTS)["basic-s17"]), ""), "")
    code = dict(zip(UPCARDS, chart.get(label, ()), strict=False)).get(upcard, "S")
    charted = resolve(code, tuple(plays[:2]), double_after_split=True)
    usual, departure = plays[:2] if charted is plays[0] else plays[1::-1]
    return (departure, usual) if (threshold >= 0 if upwards is None else upwards) else (usual, departure)


def _usual_play(label: Label) -> Action:
    if label.kind == PAIR:
        return Action.SPLIT
    return Action.DOUBLE if label.kind == SOFT or label.value <= 11 else Action.STAND


def _other_play(label: Label, upcard: int, play: Action) -> Action:
    """Return what the hand does on the other side of its index."""
    if play is Action.SURRENDER and label.kind == PAIR and label.value == 8:
        return Action.SPLIT
    hand = hand_for(label)
    weak_dealer = upcard in ((4, 5, 6) if hand.total == 12 else (2, 3, 4, 5, 6))
    stands = hand.total >= 18 or (not hand.soft and (hand.total == 17 or (hand.total >= 12 and weak_dealer)))
    return Action.STAND if (stands and play is not Action.STAND) or play is Action.HIT else Action.HIT


def _checked(index: Index) -> Index:
    if index.at_or_above is index.below:
        raise InputError(f"Both plays are {index.below}. Give one for counts at or above the index, another for below.")
    if Action.SPLIT in (index.at_or_above, index.below) and index.hand and index.hand.kind != PAIR:
        raise InputError(f"{index.hand} cannot be split. Write a pair like 'pair T'.")
    return index
