"""The data files that ship as `bjsim.strategies`."""

import os
import re
from collections.abc import Iterable
from functools import cache
from importlib import import_module
from pathlib import Path

from bjsim.errors import unknown
from bjsim.inputs.files import PathLike, is_file

CHARTS = Path(*import_module("bjsim.strategies").__path__)
COUNTS = CHARTS / "counts"
INDICES = CHARTS / "indices"


@cache
def shipped(folder: Path) -> dict[str, Path]:
    """Return a folder's files by name. Those that start with an underscore are for the package's own use."""
    return {path.stem: path for path in sorted(folder.glob("[!_]*.csv"))}


def locate(source: PathLike, folder: Path, what: str, other_names: Iterable[str] = ()) -> PathLike:
    """Return a shipped file by its name, else the user's path. A name wins: `./name` reaches a file."""
    text = os.fspath(source)
    if isinstance(source, str) and (path := shipped(folder).get(text.strip().lower())):
        return path
    if is_file(text) or re.search(r"[./\\]", text):
        return source
    raise unknown(what, text, [*other_names, *shipped(folder)])


def summary_of(path: Path) -> str:
    """Return a shipped file's first line, which says what it holds."""
    return path.read_text(encoding="utf-8").partition("\n")[0].removeprefix("# ")
