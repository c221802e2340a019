"""A result's folder: saved whole or not at all, and never over another."""

import os
import shutil
import time
from contextlib import suppress
from itertools import count
from pathlib import Path

from bjsim.errors import InputError
from bjsim.inputs.files import PathLike, expand, scratch_folder, writing

RESULT, CHECKPOINT, REPORT = "result.json", "checkpoint.json", "report.html"
_OUR_FILES = (
    RESULT,
    CHECKPOINT,
    "summary.csv",
    "by_upcard.csv",
    "by_hand.csv",
    "outcomes.csv",
    "by_count.csv",
    REPORT,
    "by_penetration.csv",
    "side_bets.csv",
)
_OUR_PICTURES = (
    "ev.png",
    "bust_rate.png",
    "by_count.png",
    "differences.png",
    "fan.png",
    "by_penetration.png",
    "side_bets.png",
    "tables.png",
)


def check_unused(folder: PathLike) -> Path:
    """Refuse a folder that holds a result or cannot be written. Leaves nothing behind."""
    path = expand(folder)
    with writing(folder):
        if (path / CHECKPOINT).exists():
            raise InputError(f"{folder} holds unfinished work. Add --resume to finish it, or name another folder.")
        if any((path / name).exists() for name in _OUR_FILES + _OUR_PICTURES):
            raise InputError(f"{folder} already holds a result, which is never overwritten. Name another folder.")
    check_writable(path)
    return path


def check_writable(folder: Path) -> None:
    """Refuse a folder that cannot be made or written. Leaves nothing behind."""
    with writing(folder):
        nearest = next(place for place in (folder.absolute(), *folder.absolute().parents) if os.path.lexists(place))
        scratch_folder(nearest).rmdir()


def new_folder(parent: Path, kind: str) -> Path:
    """Make a folder named for the time, such as `results/run-20250131-154500`."""
    name = f"{kind}-{time.strftime('%Y%m%d-%H%M%S')}"
    with writing(parent):
        parent.mkdir(parents=True, exist_ok=True)
        for number in count(1):
            with suppress(FileExistsError):
                (path := parent / (name if number == 1 else f"{name}-{number}")).mkdir()
                break
    return path


def write_files(folder: Path, files: dict[str, bytes], *, claimed: bool = False) -> None:
    """Stage every file, then move them in; `result.json` last, as the sign that all are there.

    A folder that a checkpoint has `claimed` may hold that same work's partial result, which is replaced.
    """
    made, moved = not folder.exists(), []
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        staging = scratch_folder(folder)
        try:
            for name, content in files.items():
                (staging / name).write_bytes(content)
            for name in sorted(files, key=lambda name: name == RESULT):
                if not claimed:
                    (folder / name).touch(exist_ok=False)  # fails if another process got here first
                    moved.append(folder / name)
                (staging / name).replace(folder / name)
        except BaseException:
            for path in moved:
                path.unlink(missing_ok=True)
            raise
        finally:
            shutil.rmtree(staging, ignore_errors=True)
            if made and not any(folder.iterdir()):
                folder.rmdir()
