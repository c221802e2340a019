"""`load`: reopen a saved result."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from bjsim.answers.comparison import Comparison
from bjsim.answers.drilling import DrillReport
from bjsim.answers.result import Result
from bjsim.answers.risk import Risk
from bjsim.answers.saved import SavedResult, files_of
from bjsim.answers.scouting import Scouting
from bjsim.answers.sweep import Sweep
from bjsim.display.page import output_of
from bjsim.errors import InputError
from bjsim.inputs.files import PathLike, expand, is_file
from bjsim.storage.folder import CHECKPOINT, RESULT, write_files
from bjsim.storage.formats import FORMAT_VERSION, Document, Stamp, parse, up_to_date
from bjsim.storage.json_records import DamagedError, from_json

_KINDS: dict[str, type[SavedResult[Any]]] = {
    kind._kind: kind for kind in (Result, Comparison, Sweep, Risk, Scouting, DrillReport)
}


def load(folder: PathLike) -> Any:
    """The `Result`, `Comparison`, `Sweep`, `Risk`, `Scouting` or `DrillReport` in a folder, or in its `result.json`."""
    path = expand(folder) if is_file(folder) else expand(folder) / RESULT
    try:
        content = path.read_bytes()
    except OSError as error:
        if is_file(expand(folder) / CHECKPOINT):
            raise InputError(f"The work in {folder} is unfinished. Repeat its command with --resume.") from None
        raise InputError(f"Cannot read {path}: {error.strerror}. Name a folder that bjsim saved.") from None
    with _damage_named(path):
        stored = parse(content)
        if from_json(Stamp, stored).format_version <= FORMAT_VERSION:
            result = from_document(stored)
            output_of(result)  # rules or words that make no sense show now
            return result
    raise InputError(f"{path} has a newer format than this release reads. Upgrade bjsim.")


def from_document(stored: Document) -> SavedResult[Any]:
    """From the content of a `result.json`."""
    kind = _KINDS[stored["kind"]]
    return kind(from_json(kind._content, up_to_date(stored)), stored=stored)


def redraw(result: SavedResult[Any], folder: PathLike) -> list[str]:
    """Make again the files that are missing from a result's folder, and name them."""
    path = expand(folder).parent if is_file(folder) else expand(folder)
    with _damage_named(path / RESULT):
        missing = {
            name: make() for name, make in files_of(result).items() if name != RESULT and not (path / name).exists()
        }
    if missing:
        write_files(path, missing)
    return list(missing)


@contextmanager
def _damage_named(path: Path) -> Iterator[None]:
    try:
        yield
    except (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError) as error:
        where = {DamagedError: f" ({error})", KeyError: f" ({error} is missing)"}.get(type(error), "")
        raise InputError(f"{path} is damaged{where}, or is not a bjsim result. Restore it, or run it again.") from None
