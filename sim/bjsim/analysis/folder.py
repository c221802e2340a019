"""A result's folder: saved whole or not at all, never over another, with a checkpoint while work goes on."""

import hashlib
import json
import os
import shutil
import tempfile
import time
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

from bjsim.errors import InputError
from bjsim.inputs.files import PathLike, expand, writing

RESULT, CHECKPOINT = "result.json", "checkpoint.json"
_OUR_FILES = (RESULT, CHECKPOINT, "summary.csv", "by_upcard.csv", "by_hand.csv", "outcomes.csv", "by_count.csv")
_OUR_PICTURES = ("ev.png", "bust_rate.png", "by_count.png", "differences.png", "fan.png")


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
        Path(tempfile.mkdtemp(dir=nearest)).rmdir()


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
        staging = Path(tempfile.mkdtemp(prefix=".saving-", dir=folder))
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


class Checkpoint:
    """Work under way. Its file also claims the folder, so that no other run saves there."""

    def __init__(self, folder: PathLike, *, resume: bool) -> None:
        self.folder = expand(folder) if resume else check_unused(folder)
        self._path, self._resumed = self.folder / CHECKPOINT, resume
        self._content: dict[str, Any] = self._read() if resume else {"options": {}, "state": {}}

    @property
    def seed(self) -> int | None:
        seed: int | None = self._content["options"].get("seed")
        return seed

    def begin(self, options: dict[str, Any]) -> dict[str, Any]:
        """The state to go on from, if the options are those it was reached with."""
        options, saved = json.loads(json.dumps(options)), self._content["options"]
        if not self._resumed:
            with writing(self.folder):
                self.folder.mkdir(parents=True, exist_ok=True)
                self._content["options"] = options
                with self._path.open("x", encoding="utf-8") as file:
                    file.write(self._text())
        elif changed := [key for key in options | saved if options.get(key) != saved.get(key)]:
            was = [
                f"{key} was {saved.get(key)}" if len(str(saved.get(key))) < 60 else f"{key} differs" for key in changed
            ]
            raise InputError(f"{self.folder} was started with other options: {'; '.join(was)}. Resume with the same.")
        state: dict[str, Any] = self._content["state"]
        return state

    def write(self, state: dict[str, Any]) -> None:
        """Replace the file in one step, so that a kill leaves the old state or the new."""
        self._content["state"] = state
        draft = self._path.with_name(".checkpoint.draft")
        with writing(self.folder):
            with draft.open("w", encoding="utf-8") as file:
                file.write(self._text())
                file.flush()
                os.fsync(file.fileno())
            draft.replace(self._path)

    def release(self) -> None:
        """The work is saved, or never got anywhere."""
        self._path.unlink(missing_ok=True)

    def _text(self) -> str:
        return json.dumps({"sha256": _checksum(self._content), "content": self._content})

    def _read(self) -> dict[str, Any]:
        try:
            saved = json.loads(self._path.read_bytes())
            content: dict[str, Any] = saved["content"]
            if saved["sha256"] == _checksum(content):
                return content
        except (FileNotFoundError, NotADirectoryError):
            if (self.folder / RESULT).exists():
                raise InputError(f"The work in {self.folder} is finished. `bjsim report` shows it.") from None
            raise InputError(f"{self.folder} has no checkpoint to resume. Check the path, or start anew.") from None
        except (OSError, ValueError, KeyError, TypeError, RecursionError):
            pass
        raise InputError(f"{self._path} is damaged, and is left as it is. Start again in another folder.")


def _checksum(content: Any) -> str:
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()
