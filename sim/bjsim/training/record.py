"""`Logbook`: the answers so far, and the file that each new one is added to."""

import csv
import io
import os
import sys
import time
from pathlib import Path

from bjsim.errors import InputError
from bjsim.inputs.files import PathLike, as_text, check_writable, expand, is_file, saving_into, writing
from bjsim.inputs.grid import as_text_cell
from bjsim.player.reading.record import COLUMNS, MOST_ANSWERS, Answer, Answers, answer_in, read_record


class Logbook:
    """The record that answers are added to. Without a path it is the user's own, in their data folder."""

    def __init__(self, path: PathLike | None, game: str) -> None:
        self.path = _usual_path() if path is None else expand(path)
        self._game = game
        if self.path.is_dir():
            raise InputError(f"{self.path} is a folder. Name a CSV file for the record.")
        self._file = read_record(self.path) if is_file(self.path) else Answers([])
        self._header = self._file.header
        self._size_in_utf_8 = 0  # as this logbook left it
        self.answers = [one for one in self._file.rows if one.is_for(game)]
        self.of_other_games = len(self._file.rows) - len(self.answers)

    @property
    def is_a_sample(self) -> bool:
        """Whether a drill chose the hands, so that those which it never asked may be played wrongly too."""
        return "time" in self._header

    def check_room(self, more: int) -> None:
        """Refuse, before the first question, a record that cannot take so many more answers."""
        if len(self._file.rows) + more > MOST_ANSWERS:
            raise InputError(f"{self.path} would pass the limit of 1e6 answers. Name another with `record=`.")
        check_writable(self.path.parent, self.path)
        with writing(self.path):
            if self.path.exists():
                self.path.open("ab").close()

    def add(self, **cells: object) -> Answer:
        """Add an answer to the file's end, in one write under a lock, so that drills can share it."""
        cells |= {"time": time.strftime("%Y-%m-%d %H:%M:%S"), "game": self._game}
        row = [cells.get(column, "") for column in COLUMNS]
        with writing(self.path):
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self._save_as_utf_8()
            with self.path.open("a+b", buffering=0) as file:
                if sys.platform != "win32":
                    import fcntl

                    fcntl.flock(file, fcntl.LOCK_EX)
                size = file.seek(0, os.SEEK_END)
                file.seek(max(size - 1, 0))
                text = io.StringIO()
                if file.read() not in (b"", b"\n", b"\r"):  # the last line was cut short
                    text.write("\n")
                writer = csv.writer(text, delimiter=self._file.separator, lineterminator="\n")
                if not size or self._header != COLUMNS:
                    writer.writerow(COLUMNS)
                writer.writerow(map(as_text_cell, row))
                file.write(text.getvalue().encode())
                self._size_in_utf_8 = file.tell()
        self._header = COLUMNS
        self.answers.append(answer_in(*map(str, row)))
        return self.answers[-1]

    def _save_as_utf_8(self) -> None:
        """Rewrite a record that a spreadsheet has saved in another encoding, since answers are added in UTF-8."""
        if not is_file(self.path) or self.path.stat().st_size == self._size_in_utf_8:
            return
        content = self.path.read_bytes()
        if b"\0" in content or content.decode(errors="ignore").encode() != content:
            target = self.path.resolve()
            with saving_into(target.parent, replace=True) as staging:
                (staging / target.name).write_text(as_text(content, self.path), encoding="utf-8-sig", newline="")


def _usual_path() -> Path:
    from platformdirs import user_data_path

    try:
        return user_data_path("bjsim") / "drills.csv"
    except (RuntimeError, KeyError, OSError):
        raise InputError("There is no home folder to keep the record in. Name a file with `record=`.") from None
