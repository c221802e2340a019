"""Draws a result's charts in a helper, which imports matplotlib while the command still deals."""

import gc
import multiprocessing
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from bjsim.helpers import serve

_FIGURES: dict[str, Callable[[], Any]] = {}  # which a forked child inherits


def _paint(document: dict[str, Any]) -> dict[str, bytes]:
    """Each on a core of its own, where a process can be forked safely."""
    from bjsim.answers.loading import from_document

    _FIGURES.update(from_document(document)._figures())
    first, *others = _FIGURES
    if sys.platform != "linux" or not others:
        return {name: _drawn(name) for name in _FIGURES}
    with multiprocessing.get_context("fork").Pool(min(len(others), max(len(os.sched_getaffinity(0)) - 1, 1))) as pool:
        later = pool.map_async(_drawn, others, 1)
        return {first: _drawn(first)} | dict(zip(others, later.get(), strict=True))


def _drawn(name: str) -> bytes:
    from bjsim.display.plots.style import picture

    return picture(_FIGURES[name])


def _warm_up() -> None:
    import bjsim.answers.loading
    import bjsim.display.plots.run  # noqa: F401


if __name__ == "__main__":
    gc.disable()
    with suppress(AttributeError, OSError):
        os.nice(10)  # the figures come first
    _warm_up()
    serve(_paint)
