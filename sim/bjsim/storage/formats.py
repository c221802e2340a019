"""The version of `result.json`, and the reading of its text."""

import json
import math
from typing import Any, NoReturn

from bjsim.storage.json_records import DamagedError, JsonRecord

FORMAT_VERSION = 4


class Stamp(JsonRecord):
    """What every format starts with."""

    format_version: int
    kind: str
    version: str


def parse(content: bytes) -> Any:
    """Read JSON, refusing any number that is not finite."""
    return json.loads(content, parse_constant=_not_a_number, parse_float=_finite)


def _not_a_number(word: str) -> NoReturn:
    raise DamagedError(f"it holds {word}")


def _finite(text: str) -> float:
    return number if math.isfinite(number := float(text)) else _not_a_number(text)
