"""`load`: reopen a saved result."""

import json
from typing import Any

from bjsim.analysis.compare import Comparison
from bjsim.analysis.folder import CHECKPOINT, RESULT, write_files
from bjsim.analysis.page import page_of
from bjsim.analysis.result import Result
from bjsim.analysis.risk import Risk
from bjsim.analysis.saved import FORMAT_VERSION, Saved, files_of, summary_records
from bjsim.analysis.sweep import Sweep
from bjsim.errors import InputError
from bjsim.inputs.files import PathLike, expand, is_file

_KINDS: dict[str, type[Saved]] = {"run": Result, "compare": Comparison, "sweep": Sweep, "risk": Risk}
_MALFORMED = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError)


def load(folder: PathLike) -> Any:
    """The `Result`, `Comparison`, `Sweep` or `Risk` in a folder, or in its `result.json`."""
    path = expand(folder) if is_file(folder) else expand(folder) / RESULT
    try:
        document = json.loads(path.read_bytes())
        if document["format_version"] <= FORMAT_VERSION:
            result = _KINDS[document["kind"]](document)
            page_of(result), summary_records(result)  # whatever is missing shows now, not later
            return result
    except OSError as error:
        if is_file(expand(folder) / CHECKPOINT):
            raise InputError(f"The work in {folder} is unfinished. Repeat its command with --resume.") from None
        raise InputError(f"Cannot read {path}: {error.strerror}. Name a folder that bjsim saved.") from None
    except _MALFORMED:
        raise InputError(f"{path} is damaged, or is not a bjsim result. Restore it, or run it again.") from None
    raise InputError(f"{path} has a newer format than this release reads. Upgrade bjsim.")


def redraw(result: Saved, folder: PathLike) -> list[str]:
    """Make again the tables and charts that are missing from a result's folder, and name them."""
    path = expand(folder).parent if is_file(folder) else expand(folder)
    try:
        missing = {
            name: make() for name, make in files_of(result).items() if name != RESULT and not (path / name).exists()
        }
    except _MALFORMED:
        raise InputError(f"The tables in {path / RESULT} are damaged. Restore it, or run it again.") from None
    if missing:
        write_files(path, missing)
    return list(missing)
