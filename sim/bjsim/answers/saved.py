"""Results that can be saved. Each is a view of one JSON document, so a loaded one is the same as a new one."""

from __future__ import annotations

import copy
import json
import warnings
from abc import abstractmethod
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from bjsim.display.page import Grid, Presented
from bjsim.errors import InputWarning
from bjsim.inputs.files import PathLike, expand
from bjsim.inputs.grid import records_as_csv
from bjsim.rulebook.descriptions import plain_rules
from bjsim.rulebook.rules import Rules, game_of
from bjsim.storage.checkpoint import Checkpoint
from bjsim.storage.folder import REPORT, RESULT, check_unused, write_files
from bjsim.storage.formats import FORMAT_VERSION
from bjsim.version import VERSION

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

Records = list[dict[str, Any]]


class Saved(Presented):
    """Each annotated attribute of a subclass is the document's figure of that name."""

    _kind: ClassVar[str]
    _unprinted: ClassVar[tuple[str, ...]] = ("inputs", "tables")
    seed: int
    seconds: float  # the computing alone
    partial: bool  # stopped by Ctrl-C

    def __init__(self, document: dict[str, Any], checkpoint: Checkpoint | None = None) -> None:
        self._document: dict[str, Any] = {
            "format_version": FORMAT_VERSION,
            "kind": self._kind,
            "version": VERSION,
        } | document
        self._checkpoint = checkpoint
        for kind in (Saved, type(self)):
            for name in kind.__annotations__:
                if not name.startswith("_"):
                    setattr(self, name, self._document[name])

    def to_dict(self) -> dict[str, Any]:
        """What `--format json` prints."""
        return copy.deepcopy({key: value for key, value in self._document.items() if key not in self._unprinted})

    def save(self, folder: PathLike) -> Path:
        """Write `result.json`, `report.html`, the CSV tables and the charts. An earlier result is never overwritten."""
        claim = self._checkpoint
        claim = claim if claim and claim.folder.resolve() == expand(folder).resolve() else None
        path = claim.folder if claim else check_unused(folder)
        write_files(path, {name: make() for name, make in files_of(self).items()}, claimed=claim is not None)
        if claim and not self.partial:
            claim.release()
            self._checkpoint = None
        return path

    def _provenance(self) -> str:
        return f"seed {self.seed}, {self.seconds:.2f} s"

    def _rules_in_words(self) -> dict[str, list[str]]:
        """For the report, by heading."""
        return {"The rules": rules_in_words(rules_from(self._document))}

    def _more_grids(self) -> dict[str, Grid]:
        """Tables that the report has beyond the page's, by heading."""
        return {}

    @abstractmethod
    def _command(self) -> list[str]:
        """The words after `bjsim` that repeat it."""

    @abstractmethod
    def _csv_tables(self) -> dict[str, Records]:
        """By file name, `summary.csv` first."""

    @abstractmethod
    def _figures(self) -> dict[str, Callable[[], Figure]]:
        """By file name."""


def files_of(result: Saved) -> dict[str, Callable[[], bytes]]:
    """How to make each of a result's files."""
    from bjsim.display.plots.style import picture
    from bjsim.display.report import report_html

    def table(records: Records) -> bytes:
        return records_as_csv(records).encode(errors="backslashreplace")

    def report() -> bytes:
        drawn = {name: draw() for name, draw in pictures.items()}
        version = result._document["version"]
        text = report_html(
            result._page(), result._rules_in_words(), result._more_grids(), drawn, result._command(), version
        )
        return text.encode(errors="backslashreplace")

    pictures: dict[str, Callable[[], bytes]] = {
        name: cache(partial(picture, draw)) for name, draw in result._figures().items()
    }
    files: dict[str, Callable[[], bytes]] = {
        RESULT: lambda: (json.dumps(result._document, indent=1, allow_nan=False) + "\n").encode()
    }
    files |= {name: partial(table, records) for name, records in result._csv_tables().items()}
    return files | pictures | {REPORT: report}


def summary_records(result: Saved) -> Records:
    """What `--format csv` prints."""
    return result._csv_tables()["summary.csv"]


def frame(records: Records, index: str | list[str] | None = None) -> pd.DataFrame:
    """A DataFrame in which a missing figure is NaN."""
    import pandas as pd

    table = pd.DataFrame([{key: float("nan") if v is None else v for key, v in one.items()} for one in records])
    return table.set_index(index) if index and records else table


def rules_figures(rules: Rules) -> dict[str, Any]:
    """The keys that name a game."""
    decks = rules.decks if isinstance(rules.decks, int) else "inf"
    return {"game": rules.game, "rules": str(rules), "decks": decks, "penetration": rules.cut}


def rules_from(figures: dict[str, Any]) -> Rules:
    """The inverse of `rules_figures`."""
    if not isinstance(figures["rules"], str) or set(figures["rules"]) & set("./\\"):  # words, never a path to read
        raise ValueError("the rules are not words")
    with warnings.catch_warnings(action="ignore", category=InputWarning):  # a stored cut is surely cards
        return Rules.parse(figures["rules"], game=figures["game"], penetration=figures["penetration"])


def rules_in_words(rules: Rules) -> list[str]:
    """With the shuffle."""
    game = game_of(rules)
    if rules.cut:
        return [
            *plain_rules(game),
            f"The shoe is shuffled once {rules.cut} of its {int(sum(game.deck) * rules.decks)} cards are dealt.",
        ]
    return [*plain_rules(game), "Every round is dealt from a full shoe."] if rules.fresh else plain_rules(game)
