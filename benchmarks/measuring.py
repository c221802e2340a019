"""Interleaved timing, and tables of its results."""

import json
import re
import shlex
import subprocess
import time
from collections.abc import Callable, Iterable, Mapping
from statistics import median
from typing import Any, TypeVar

Value = TypeVar("Value")


def interleave(cases: Mapping[str, Callable[[], Value]], repeats: int) -> dict[str, list[Value]]:
    """Run every case once to warm it, then all in turn, forwards and backwards, so that noise hits them alike."""
    for case in cases.values():
        case()
    orders = list(cases), list(reversed(cases))
    passes = [{name: cases[name]() for name in orders[number % 2]} for number in range(repeats)]
    return {name: [one[name] for one in passes] for name in cases}


def spread(values: Iterable[float], scale: float = 1, digits: int = 2) -> str:
    """The median, then the least and the most."""
    scaled = [value * scale for value in values]
    return "{:,.{n}f} ({:,.{n}f}–{:,.{n}f})".format(median(scaled), min(scaled), max(scaled), n=digits)


def ratios(tops: Iterable[float], bottoms: Iterable[float]) -> list[float]:
    """Pass by pass."""
    return [top / bottom for top, bottom in zip(tops, bottoms, strict=True)]


def table(title: str, header: list[str], rows: Iterable[Iterable[object]]) -> None:
    """Print Markdown."""
    lines = [header, ["---"] * len(header), *rows]
    print(f"\n### {title}\n", *("| " + " | ".join(map(str, line)) + " |" for line in lines), sep="\n", flush=True)


def run_peer(command: str) -> dict[str, Any]:
    """Run another program, which prints a JSON object with `ev`. Without `seconds`, its wall time counts."""
    began = time.perf_counter()
    printed = subprocess.run(shlex.split(command), capture_output=True, text=True, check=True).stdout
    seconds = time.perf_counter() - began
    found = re.search(r"\{.*\}", printed, re.S)
    if not found:
        raise SystemExit(f"`{command}` printed no JSON object.")
    return {"seconds": seconds} | json.loads(found[0])
