"""A progress bar, for a terminal or a notebook."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

_QUIET_SECONDS = 0.2  # a short job shows no bar, and so never waits to import rich


@contextmanager
def progress_bar(wanted: bool, doing: str = "Dealing") -> Iterator[Callable[[float], None]]:
    """Yield a function that takes the share of the work that is done, and shows it on stderr with the time left."""
    is_watched = sys.stderr.isatty() or "ipykernel" in sys.modules
    began = time.monotonic()
    bar: Progress | None = None

    def show(share: float) -> None:
        nonlocal bar
        if not (wanted and is_watched) or time.monotonic() - began < _QUIET_SECONDS:
            return
        if bar is None:
            bar = stack.enter_context(_new_bar(doing))
        bar.update(bar.task_ids[0], completed=share)

    with ExitStack() as stack:
        yield show


def _new_bar(doing: str) -> "Progress":
    from rich import progress
    from rich.console import Console

    # A notebook gets the terminal's bar too, which needs no widgets.
    console = Console(stderr=True, force_terminal=True, force_jupyter=False)
    columns = (doing, progress.BarColumn(), progress.TaskProgressColumn(), progress.TimeRemainingColumn(), "left")
    bar = progress.Progress(*columns, console=console, transient=True, refresh_per_second=5, redirect_stdout=False)
    bar.add_task("", total=1)
    return bar
