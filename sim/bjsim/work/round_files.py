"""Writes dealt rounds to CSV or Parquet, a piece at a time, so that memory does not grow."""

import json
from collections.abc import Iterable, Iterator, Sequence
from importlib.util import find_spec
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bjsim.errors import InputError
from bjsim.inputs.files import PathLike, check_new_file, saving_into, writing

if TYPE_CHECKING:
    import pandas as pd


class Texts(NamedTuple):
    """A column of text, as Arrow holds one: all its bytes, and where each cell starts and the last ends."""

    letters: NDArray[np.uint8]
    offsets: NDArray[np.int64]

    def tolist(self) -> list[str]:
        lines = np.insert(self.letters, self.offsets[1:-1], ord("\n"))
        return lines.tobytes().decode().split("\n")

    def to_arrow(self) -> Any:
        import pyarrow

        buffers = pyarrow.py_buffer(self.offsets), pyarrow.py_buffer(self.letters)
        return pyarrow.LargeStringArray.from_buffers(len(self.offsets) - 1, *buffers)


Piece: TypeAlias = dict[str, Any]  # by column: an array of numbers, or `Texts`


def as_frame(pieces: Sequence[Piece]) -> "pd.DataFrame":
    """Return rounds as a DataFrame. Where pandas keeps its text in Arrow, no Python string is made."""
    import pandas as pd

    text_type = pd.Series([""]).dtype
    columns: dict[str, Any] = {}
    for name, first in pieces[0].items():
        parts = [piece[name] for piece in pieces]
        if not isinstance(first, Texts):
            columns[name] = np.concatenate(parts)
        elif getattr(text_type, "storage", None) == "pyarrow":
            import pyarrow

            columns[name] = pd.array(pyarrow.chunked_array([part.to_arrow() for part in parts]), text_type)
        else:
            columns[name] = list(chain.from_iterable(part.tolist() for part in parts))
    return pd.DataFrame(columns, copy=False)


def check_rounds_file(path: PathLike) -> Path:
    """Refuse, before any dealing, a file that cannot be written."""
    target = check_new_file(path)
    if target.suffix.lower() not in (".csv", ".parquet"):
        raise InputError(f"Rounds are written as .csv or .parquet. End {path} in one of those.")
    if target.suffix.lower() == ".parquet" and not find_spec("pyarrow"):
        raise InputError(f"Writing {path} needs pyarrow: pip install pyarrow, or write a .csv.")
    return target


def write_rounds(pieces: Iterator[Piece], path: PathLike) -> Path:
    """Write all of a file of rounds, or none of it, and return its path."""
    target = check_rounds_file(path)
    with writing(path), saving_into(target.parent) as staging, (staging / target.name).open("wb") as file:
        if target.suffix.lower() == ".csv":
            file.writelines(part.encode() for part in as_csv(pieces))
        else:
            _write_parquet(pieces, file)
    return target


def as_csv(pieces: Iterable[Piece]) -> Iterator[str]:
    """Yield rounds as CSV.

    No cell is a user's text or holds a comma, so they are simply joined, which is four times as fast.
    """
    for number, piece in enumerate(pieces):
        if not number:
            yield ",".join(piece) + "\n"
        yield "\n".join(map(",".join, zip(*map(as_words, piece.values()), strict=True))) + "\n"


def as_json(pieces: Iterable[Piece], seed: int) -> Iterator[str]:
    """Yield rounds as one JSON object, with a line for each."""
    separator = f'{{"seed": {seed}, "rounds": [\n'
    for piece in pieces:
        columns = (
            column.tolist() if isinstance(column, Texts) else np.where(np.isnan(column), None, column.astype(object))
            for column in piece.values()
        )
        yield separator + ",\n".join(
            json.dumps(dict(zip(piece, row, strict=True))) for row in zip(*columns, strict=True)
        )
        separator = ",\n"
    yield "\n]}\n"


def as_words(column: Any) -> list[str]:
    """Return a column as text, where a missing number is empty.

    It has few distinct numbers, so each is formatted once.
    """
    if isinstance(column, Texts):
        return column.tolist()
    distinct, place = np.unique(column, return_inverse=True)
    words = ["" if number != number else f"{number:.12g}" for number in distinct.tolist()]
    formatted: list[str] = np.array(words, object)[place].tolist()
    return formatted


def _write_parquet(pieces: Iterator[Piece], file: BinaryIO) -> None:
    """Write rounds to an open file, since pyarrow would take a path with a colon for a URI."""
    import pyarrow
    from pyarrow import parquet

    def in_arrow(column: Any) -> Any:
        return column.to_arrow().cast(pyarrow.string()) if isinstance(column, Texts) else column

    tables = (pyarrow.table({name: in_arrow(column) for name, column in piece.items()}) for piece in pieces)
    first = next(tables)
    with parquet.ParquetWriter(file, first.schema) as writer:
        for table in chain([first], tables):
            writer.write_table(table)
