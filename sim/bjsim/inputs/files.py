"""Users' files: read whatever their encoding, written without loss."""

import math
import os
import secrets
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeAlias

from bjsim.errors import InputError

PathLike: TypeAlias = str | os.PathLike[str]

MOST_BYTES = 2**20
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "latin_1"]
_TYPOGRAPHY = str.maketrans(
    dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-")
    | dict.fromkeys("\u201c\u201d", '"')
    | dict.fromkeys("\u2018\u2019", "'")
    | dict.fromkeys("\ufeff\u200b\x1a", "")
)


def expand(path: PathLike) -> Path:
    """The path, with a leading `~` expanded where it names a home folder."""
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"A path is text or a Path, not {path!r:.60}.")
    return Path(os.path.expanduser(path))  # noqa: PTH111 (Path.expanduser raises on "~draft.csv")


def is_file(path: PathLike) -> bool:
    """Whether something readable may be there. False, not an error, for text that is no path."""
    return os.path.exists(expand(path)) and not os.path.isdir(expand(path))  # noqa: PTH110, PTH112


def read_bytes(path: PathLike) -> bytes:
    """A strategy, rules, count or index file, within the size limit."""
    try:
        with expand(path).open("rb") as file:
            content = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    if len(content) > MOST_BYTES:
        raise InputError(f"{path} is over the limit of 1 MB. Is it the right file?")
    return content


def decode(content: bytes, path: PathLike) -> str:
    """Text with `\\n` line ends and plain quotes, dashes and spaces."""
    from charset_normalizer import from_bytes

    readings = [one for one in from_bytes(content, cp_isolation=_ENCODINGS, threshold=math.inf) if "\0" not in str(one)]
    # A table has too few words for the library's ranking by language, so the commoner encoding wins.
    found = min(
        readings, key=lambda one: ("utf_8" not in one.could_be_from_charset, "16" in one.encoding), default=None
    )
    if found is None:
        raise InputError(f"{path} is not a text file. Save it as CSV or plain text.")
    return plain(str(found)).replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def plain(text: str) -> str:
    """Undo a word processor's typography, and full-width letters."""
    return unicodedata.normalize("NFKC", text).translate(_TYPOGRAPHY)


@contextmanager
def writing(path: PathLike) -> Iterator[None]:
    """Report a failure to write as bad input."""
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot write to {path}: {error.strerror}. Choose another place.") from None


def scratch_folder(parent: Path) -> Path:
    """Make a hidden folder. Not by `tempfile`, which on Windows tries without end where it may not write."""
    folder = parent / f".saving-{secrets.token_hex(8)}"
    folder.mkdir()
    return folder


def check_new_file(path: PathLike) -> Path:
    """Refuse, before any long work, a file that exists or cannot be made."""
    target = expand(path)
    with writing(path):
        if target.exists():
            raise InputError(f"{path} already exists and is never overwritten. Choose another name.")
        target.parent.mkdir(parents=True, exist_ok=True)
        scratch_folder(target.parent).rmdir()
    return target


def write_new_file(path: PathLike, content: bytes) -> Path:
    """Write all of a new file, or none of it."""
    target = check_new_file(path)
    with writing(path):
        file = target.open("xb")
        try:
            with file:
                file.write(content)
        except BaseException:
            target.unlink()
            raise
    return target
