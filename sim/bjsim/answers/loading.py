"""`load`: reopen a saved result."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeAlias

from bjsim.answers.comparison import Comparison
from bjsim.answers.drilling import DrillReport
from bjsim.answers.result import Result
from bjsim.answers.risk import Risk
from bjsim.answers.saved import SavedResult, files_of
from bjsim.answers.scouting import Scouting
from bjsim.answers.side_bet import SideBetOdds
from bjsim.answers.sweep import Sweep
from bjsim.display.page import output_of
from bjsim.errors import InputError
from bjsim.inputs.files import PathLike, expand, is_file
from bjsim.storage.folder import CHECKPOINT, RESULT, write_files
from bjsim.storage.formats import FORMAT_VERSION, Stamp, parse
from bjsim.storage.json_records import DamagedError, Document, from_json

AnyResult: TypeAlias = Result | Comparison | Sweep | Risk | Scouting | DrillReport | SideBetOdds

_KINDS: dict[str, type[AnyResult]] = {
    kind._kind: kind for kind in (Result, Comparison, Sweep, Risk, Scouting, DrillReport, SideBetOdds)
}


def load(folder: PathLike) -> AnyResult:
    """Open a saved result.

    Args:
        folder: The folder that it was saved in, or its `result.json`.
    """
    path = expand(folder) if is_file(folder) else expand(folder) / RESULT
    try:
        content = path.read_bytes()
    except OSError as error:
        if is_file(expand(folder) / CHECKPOINT):
            raise InputError(f"The work in {folder} is unfinished. Repeat it with `resume=True`.") from None
        raise InputError(f"Cannot read {path}: {error.strerror}. Name a folder that bjsim saved.") from None
    with _damage_named(path):
        stored = parse(content)
        if from_json(Stamp, stored).format_version <= FORMAT_VERSION:
            result = from_document(stored)
            output_of(result)  # rules or words that make no sense show now
            return result
    raise InputError(f"{path} has a newer format than this release reads. Upgrade bjsim.")


def from_document(stored: Document) -> AnyResult:
    """Return the result that the content of a `result.json` stands for."""
    kind = _KINDS[stored["kind"]]
    document = stored
    if stored["format_version"] < FORMAT_VERSION:
        from bjsim.answers.migrations import up_to_date

        document = up_to_date(stored)
    record: Any = from_json(kind._content, document)
    return kind(record, stored=stored)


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
