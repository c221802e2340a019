"""Index plays: departures from the chart that go by the count."""

from __future__ import annotations

import html
import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from bjsim.errors import InputError, unknown
from bjsim.inputs.files import PathLike, is_file, write_new_file
from bjsim.inputs.grid import Row, csv_text, read_grid
from bjsim.inputs.numbers import whole
from bjsim.rulebook.cards import ACE, name_of, value_of
from bjsim.rulebook.game import Action
from bjsim.strategy.codes import read_code
from bjsim.strategy.completing import hand_for
from bjsim.strategy.labels import EXACT, PAIR, Label, read_label, total_label
from bjsim.strategy.library import INDICES, locate

if TYPE_CHECKING:
    import pandas as pd

COLUMNS = ("hand", "upcard", "index", "at_or_above", "below")
MOST_INDEX = 200
_MOVES = {"H": Action.HIT, "S": Action.STAND, "D": Action.DOUBLE, "P": Action.SPLIT, "R": Action.SURRENDER}
_FIX = f"Start with the row '{','.join(COLUMNS)}', then rows like 'hard 16,T,0,stand,hit'."


class Index(NamedTuple):
    """Two plays for one hand and upcard. Insurance has no hand."""

    hand: Label | None
    upcard: int
    threshold: int
    at_or_above: Action
    below: Action
    worth: float | None = None  # in units a round, if it was generated

    @property
    def subject(self) -> Action:
        """What it decides. A hand may have an index for each subject."""
        order = (Action.INSURE, Action.SURRENDER, Action.SPLIT, Action.DOUBLE, Action.STAND)
        return next(action for action in order if action in (self.at_or_above, self.below))

    def play(self, count: int) -> Action:
        return self.at_or_above if count >= self.threshold else self.below


@dataclass(frozen=True, repr=False)
class Indices:
    """A set of index plays. `Indices.load` takes names or files; `bjsim.generate_indices` makes new ones."""

    name: str = field(compare=False)
    _plays: tuple[Index, ...]

    @classmethod
    def load(cls, source: IndicesLike) -> Indices:
        """`"illustrious-18"`, `"fab-4"`, the user's file, or several joined with `+` or commas."""
        if isinstance(source, Indices):
            return source
        parts: list[PathLike] = [source]
        if isinstance(source, str) and not is_file(source):
            parts = [part.strip() for part in re.split("[+,]", source)]
        plays = [play for part in parts for play in _read(read_grid(locate(part, INDICES, "set of indices")))]
        return cls("+".join(Path(os.fspath(part)).stem for part in parts), _distinct(plays))

    def to_frame(self) -> pd.DataFrame:
        """One row a play."""
        import pandas as pd

        header, *lines = index_lines(self)
        return pd.DataFrame(lines, columns=header)

    def save(self, path: PathLike) -> Path:
        """Write a new CSV file, which `--indices` reads."""
        return write_new_file(path, csv_text(index_lines(self)).encode())

    def __len__(self) -> int:
        return len(self._plays)

    def __repr__(self) -> str:
        return f"<Indices {self.name!r}, {len(self)} plays>"

    def _repr_html_(self) -> str:
        return f"<b>{html.escape(self.name)}</b>{self.to_frame().to_html(index=False)}"


IndicesLike: TypeAlias = Indices | PathLike


def plays_of(indices: Indices | None) -> tuple[Index, ...]:
    """The plays, in the file's order."""
    return indices._plays if indices else ()


def index_lines(indices: Indices) -> list[list[Any]]:
    """The file's layout, header first."""
    ranked = any(play.worth is not None for play in indices._plays)
    lines: list[list[Any]] = [[*COLUMNS, *["worth"] * ranked]]
    for hand, upcard, count, above, below, worth in indices._plays:
        lines.append([str(hand or "insurance"), name_of(upcard), count, str(above), str(below), *[worth] * ranked])
    return lines


def _read(rows: list[Row]) -> list[tuple[str, Index]]:
    plays = []
    places: list[int] = []
    for row in rows:
        names = [re.sub(r"[\s-]+", "_", cell.lower()) for cell in row.cells]
        if set(COLUMNS) <= set(names):
            if any(names.count(column) > 1 for column in COLUMNS):
                raise InputError(f"{row.place}: a column is named twice. {_FIX}")
            places = [names.index(column) for column in COLUMNS]
        elif not row.cells[0].startswith("#") and _holds_a_play(row.cells, bool(places)):
            try:
                if not places:
                    raise InputError(f"There is no header above this play. {_FIX}")
                cells = [row.cells[place] if place < len(row.cells) else "" for place in places]
                plays.append((row.place, _play(*cells)))
            except InputError as error:
                raise InputError(f"{row.place}: {str(error).rstrip('.')}.") from None
    if not plays:
        raise InputError(f"{rows[0].place}: no index plays follow. {_FIX}")
    return plays


def _holds_a_play(cells: list[str], under_header: bool) -> bool:
    """As opposed to a title or a note."""
    filled = [cell for cell in cells if cell]
    starts_with_hand = re.match(r"(hard|soft|pair) ?\w\w?\b|insurance\b|\d\d?$", filled[0].lower())
    return bool(starts_with_hand) or (len(filled) > 2 and (under_header or any(map(read_code, filled))))


def _play(hand: str, upcard: str, index: str, above: str, below: str) -> Index:
    count = whole(index, "The index", -MOST_INDEX, MOST_INDEX)
    if hand.lower() in ("insurance", "insure", "ins"):
        if (
            value_of(upcard or "A") != ACE
            or above.lower() not in ("insure", "")
            or below.lower() not in ("decline", "")
        ):
            raise InputError("Insurance is written 'insurance,A,3,insure,decline'.")
        return Index(None, ACE, count, Action.INSURE, Action.DECLINE)
    labels = read_label(hand)
    label = labels[0] if len(labels) == 1 else None
    if label and label.kind == EXACT and label.value == ACE:
        label = total_label(hand_for(label))
    if label is None or label.is_exception or label.kind == "surrender":
        raise InputError(f"{hand!r} is not one total or pair. Write it like 'hard 16', 'soft 18' or 'pair T'.")
    if (value := value_of(upcard)) is None:
        raise InputError(f"{upcard!r} is not an upcard. Use 2 to 9, T or A.")
    moves = [_move(word) for word in (above, below)]
    if moves[0] == moves[1]:
        raise InputError(f"Both plays are {moves[0]}. Give one for counts at or above the index, another for below.")
    if Action.SPLIT in moves and label.kind != PAIR:
        raise InputError(f"{label} cannot be split. Write a pair like 'pair T'.")
    return Index(label, value, count, moves[0], moves[1])


def _move(word: str) -> Action:
    if (code := read_code(word)) not in _MOVES:
        raise unknown("play", word, [str(action) for action in _MOVES.values()])
    return _MOVES[str(code)]


def _distinct(plays: list[tuple[str, Index]]) -> tuple[Index, ...]:
    first: dict[tuple[Label | None, int, Action], tuple[str, Index]] = {}
    for place, play in plays:
        earlier_place, earlier = first.setdefault((play.hand, play.upcard, play.subject), (place, play))
        if earlier != play:
            raise InputError(f"{place}: this play has another index in {earlier_place}. Keep one.")
    return tuple(play for _, play in first.values())
