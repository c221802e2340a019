"""A progress bar, for a terminal or a notebook."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event, Thread

_REDRAW_SECONDS = 0.2


@contextmanager
def progress_bar(wanted: bool, doing: str = "Dealing") -> Iterator[Callable[[float], None]]:
    """With the time left; to be told the share done."""
    if wanted and "ipykernel" in sys.modules and not sys.stderr.isatty():
        yield from _in_a_notebook(doing)
    elif wanted and sys.stderr.isatty():
        yield from _in_a_terminal(doing)
    else:
        yield lambda share: None


def _in_a_terminal(doing: str) -> Iterator[Callable[[float], None]]:
    """Drawn by a thread, and only once the work has lasted, so that a short job never waits to import rich."""
    over, done = Event(), 0.0

    def tell(share: float) -> None:
        nonlocal done
        done = share

    def draw() -> None:
        if over.wait(_REDRAW_SECONDS):
            return
        from rich import progress
        from rich.console import Console

        columns = (doing, progress.BarColumn(), progress.TaskProgressColumn(), progress.TimeRemainingColumn(), "left")
        with progress.Progress(*columns, console=Console(stderr=True), transient=True, auto_refresh=False) as bar:
            task = bar.add_task("", total=1)
            while not over.wait(_REDRAW_SECONDS):
                bar.update(task, completed=done, refresh=True)

    drawing = Thread(target=draw, daemon=True)
    drawing.start()
    try:
        yield tell
    finally:
        over.set()
        drawing.join()


def _in_a_notebook(doing: str) -> Iterator[Callable[[float], None]]:
    """Plain HTML, which needs no widgets."""
    from IPython import get_ipython
    from IPython.display import display

    def bundle(share: float, words: str) -> dict[str, str]:
        return {
            "text/html": f"{doing} <progress value='{share:.3f}'></progress> {words}",
            "text/plain": f"{doing}: {words}",
        }

    handle = display(bundle(0, "0%"), raw=True, display_id=True) if get_ipython() else None
    began = drawn = time.monotonic()

    def tell(share: float) -> None:
        nonlocal drawn
        if handle and share and time.monotonic() - drawn > _REDRAW_SECONDS:
            drawn = time.monotonic()
            handle.update(bundle(share, f"{share:.0%}, {(drawn - began) * (1 - share) / share:.0f} s left"), raw=True)

    yield tell
    if handle:
        handle.update(bundle(1, f"done in {time.monotonic() - began:.1f} s"), raw=True)
