"""A checkpoint: work under way, kept so that it can be finished after Ctrl-C or a crash."""

import base64
import hashlib
import io
import json
import os
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bjsim.errors import InputError
from bjsim.inputs.files import PathLike, expand, saving_into, writing
from bjsim.storage.folder import CHECKPOINT, RESULT, check_unused


class Checkpoint:
    """The file of some work under way. It also claims the folder, so that no other run saves there."""

    def __init__(self, folder: PathLike, *, resume: bool) -> None:
        self.folder = expand(folder) if resume else check_unused(folder)
        self._path = self.folder / CHECKPOINT
        self._resumed = resume
        self._content: dict[str, Any] = self._read() if resume else {"options": {}, "state": {}}

    @property
    def seed(self) -> int | None:
        seed: int | None = self._content["options"].get("seed")
        return seed

    def begin(self, options: dict[str, Any]) -> dict[str, Any]:
        """Return the state to go on from, if the options are those it was reached with."""
        options = json.loads(json.dumps(options))
        saved = self._content["options"]
        if not self._resumed:
            with writing(self.folder):
                self.folder.mkdir(parents=True, exist_ok=True)
                self._content["options"] = options
                self._path.touch(exist_ok=False)  # fails if another process got here first
            try:
                self.write({})
            except InputError:
                self.release()
                raise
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
        with (
            writing(self.folder),
            saving_into(self.folder, replace=True) as staging,
            (staging / CHECKPOINT).open("w", encoding="utf-8") as file,
        ):
            file.write(self._text())
            file.flush()
            os.fsync(file.fileno())

    def release(self) -> None:
        """Delete the checkpoint, once the work is saved or if it never got anywhere."""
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
                raise InputError(f"The work in {self.folder} is finished. `load()` opens it.") from None
            raise InputError(f"{self.folder} has no checkpoint to resume. Check the path, or start anew.") from None
        except (OSError, ValueError, KeyError, TypeError, RecursionError):
            pass
        raise InputError(f"{self._path} is damaged, and is left as it is. Start again in another folder.")


def _checksum(content: Any) -> str:
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()


def as_text(arrays: list[NDArray[Any]]) -> str:
    """Return some arrays as text that holds them exactly, for a place in JSON."""
    content = io.BytesIO()
    np.savez_compressed(content, *arrays)
    return base64.b64encode(content.getvalue()).decode()


def from_text(text: str) -> list[NDArray[Any]]:
    """Return the arrays that `as_text` was given."""
    with np.load(io.BytesIO(base64.b64decode(text))) as arrays:
        return [arrays[f"arr_{place}"] for place in range(len(arrays.files))]
