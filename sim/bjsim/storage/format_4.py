"""Brings a result of format 3 up to format 4.

bjsim 2.0 changed some defaults. What an earlier release took for granted is written out here, so that an old
result's plan, and the command that repeats it, still mean what was dealt.
"""

import math
from typing import Any


def to_format_4(document: dict[str, Any]) -> dict[str, Any]:
    """Change a document in place, and return it."""
    options = document["typed"]["options"]
    if document["kind"] == "run":
        options.setdefault("estimator", document["estimator"])
        total = math.fsum(row["net"] * row["rounds"] for row in document["tables"]["outcomes"])
        document["plain_ev"] = total / document["rounds"]
        document["plain_ev_se"] = document["ev_se"] if document["estimator"] == "plain" else None
    return document
