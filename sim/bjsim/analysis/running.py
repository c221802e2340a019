"""What every long computation shares: its goal, workers, progress bar, checkpoints and Ctrl-C."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any, TypeVar

from bjsim.analysis.folder import Checkpoint
from bjsim.analysis.saved import Records, Saved
from bjsim.engine.chunks import Job, warm_up
from bjsim.engine.progress import Progress
from bjsim.engine.runner import Goal, run
from bjsim.engine.setup import Seating
from bjsim.engine.workers import count_jobs, workers_for
from bjsim.errors import InputError, one_of
from bjsim.inputs.files import PathLike
from bjsim.inputs.numbers import Number, positive, seed_or_random, whole
from bjsim.version import VERSION

MOST_HANDS, USUAL_HANDS = 10**15, 10**7
_FINEST_PRECISION = 1e-9
_CHECKPOINT_SECONDS = 1.0

Finished = TypeVar("Finished", bound=Saved)


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during a run. `result` has the rounds that were finished, and is marked partial."""

    def __init__(self, result: Any) -> None:
        super().__init__()
        self.result = result


def read_goal(hands: Number | None, precision: Number | None) -> Goal:
    """With a precision, the hands are only a cap."""
    error = None if precision is None else positive(precision, "The precision", "0.001%")
    if error is not None and not _FINEST_PRECISION <= error < 1:
        raise InputError(f"A precision of {precision} is out of range. Give a standard error such as 0.001%.")
    usual = USUAL_HANDS if error is None else MOST_HANDS
    return Goal(usual if hands is None else whole(hands, "Hands", 1, MOST_HANDS), error)


def uses_expected(estimator: str | None, by_default: bool) -> bool:
    """Whether the EV comes from the expected-value estimator."""
    return by_default if estimator is None else one_of("estimator", estimator, ("plain", "expected")) == "expected"


@contextmanager
def progress_bar(wanted: bool) -> Iterator[Callable[[float], None]]:
    """On a terminal's stderr: a bar with the time left, to be told the share done."""
    if not wanted:
        yield lambda share: None
        return
    from rich import progress
    from rich.console import Console

    console = Console(stderr=True)
    columns = ("Dealing", progress.BarColumn(), progress.TaskProgressColumn(), progress.TimeRemainingColumn(), "left")
    with progress.Progress(*columns, console=console, transient=True, disable=not sys.stderr.isatty()) as bar:
        task = bar.add_task("", total=1)
        yield lambda share: bar.update(task, completed=share)


class Work:
    """One or more jobs, run in turn. `rows` is for the caller's finished figures, and is checkpointed."""

    def __init__(
        self,
        goal: Goal,
        seed: Number | None,
        jobs: Number | None,
        executor: Any,
        checkpoint: PathLike | None,
        resume: bool,
        progress: bool,
    ) -> None:
        if resume and checkpoint is None:
            raise InputError("Resuming needs the folder of the unfinished work. Add --out DIR.")
        self.goal, self._jobs, self._executor, self._show = goal, count_jobs(jobs), executor, progress
        self.checkpoint = None if checkpoint is None else Checkpoint(checkpoint, resume=resume)
        self.seed = seed_or_random(self.checkpoint.seed if self.checkpoint and seed is None else seed)
        self.interrupted = False
        self.rows: Records = []
        self._under_way: dict[str, Any] | None = None
        self._written = time.monotonic()

    @property
    def figures(self) -> dict[str, Any]:
        """The keys that say what was asked for."""
        hands = None if self.goal.precision and self.goal.hands == MOST_HANDS else self.goal.hands
        return {"seed": self.seed, "hands": hands, "precision": self.goal.precision, "partial": self.interrupted}

    @contextmanager
    def started(self, options: dict[str, Any], jobs_in_all: int = 1) -> Iterator[None]:
        """`options` is all else that the figures depend on. Ctrl-C between jobs ends the block quietly."""
        with ExitStack() as stack:
            self._workers = stack.enter_context(workers_for(self._jobs, self._executor))
            if self.checkpoint:
                state = self.checkpoint.begin(options | self.figures | {"version": VERSION})
                self.rows, self._under_way = state.get("rows", []), state.get("progress")
                self._fresh = not state
            tell = stack.enter_context(progress_bar(self._show))
            self._tell: Callable[[float], None] = lambda share: tell((len(self.rows) + share) / jobs_in_all)
            try:
                yield
            except KeyboardInterrupt:
                self.interrupted = True
                if not self.rows:
                    raise
                self._keep(None)
            except InputError:
                if self.checkpoint and self._fresh:
                    self.checkpoint.release()
                raise

    def job(self, *seatings: Seating, whole_shoes: bool = False) -> Job:
        """These seatings, with the work's seed."""
        return Job(seatings, self.seed, 0 if self.goal.precision else self.goal.hands, whole_shoes)

    def deal(self, job: Job) -> Progress:
        """Run a job to the goal, or until Ctrl-C."""
        progress = Progress.from_json(job, self._under_way) if self._under_way else Progress.empty(job)
        warm_up(job)
        try:
            for progress in run(job, self.goal, progress, self._workers.executor, self._workers.window):  # noqa: B020
                if self._show:
                    self._tell(min(self.goal.share_done(job, progress), 1))
                if time.monotonic() - self._written > _CHECKPOINT_SECONDS:
                    self._keep(progress)
        except KeyboardInterrupt:
            self.interrupted = True
            with suppress(KeyboardInterrupt):
                self._keep(progress)
            if not progress.rounds:
                raise
        self._under_way = None
        return progress

    def finish(self, result: Finished) -> Finished:
        """Return the result; after Ctrl-C, raise it."""
        if self.interrupted:
            raise Interrupted(result)
        return result

    def _keep(self, progress: Progress | None) -> None:
        if self.checkpoint:
            began = time.monotonic()
            self._under_way = progress.to_json() if progress else self._under_way
            self.checkpoint.write({"rows": self.rows, "progress": self._under_way})
            self._fresh = False
            self._written = time.monotonic() + 20 * (time.monotonic() - began)  # a large one is written less often
