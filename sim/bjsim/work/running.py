"""What every long computation shares: its goal, workers, progress bar, checkpoints and Ctrl-C."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from typing import Any, TypeVar

from bjsim.answers.asked import Asked, CommandLine
from bjsim.answers.saved import SavedResult
from bjsim.display.progress import progress_bar
from bjsim.engine.runner.chunks import Job
from bjsim.engine.runner.schedule import Goal, run
from bjsim.engine.runner.sums import Sums
from bjsim.engine.runner.workers import WorkersLostError, count_jobs, workers_for
from bjsim.engine.table_setup import TableSetup
from bjsim.errors import InputError, one_of, warn, warnings_so_far
from bjsim.inputs.numbers import positive, seed_or_random, whole
from bjsim.storage.checkpoint import Checkpoint
from bjsim.storage.formats import FORMAT_VERSION, Document
from bjsim.storage.json_records import JsonRecord, Kind, from_json, to_json
from bjsim.version import VERSION
from bjsim.work.figures import RunSummary
from bjsim.work.options import Running
from bjsim.work.preparing import prepared
from bjsim.work.seating import Request

MOST_HANDS, USUAL_HANDS = 10**15, 10**7
_FINEST_PRECISION = 1e-9
_CHECKPOINT_SECONDS = 1.0

Answer = TypeVar("Answer", bound=SavedResult[Any])
Asking = TypeVar("Asking", bound=Asked)


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during a run. `result` has the rounds that were finished, and is marked partial."""

    def __init__(self, result: Any) -> None:
        super().__init__()
        self.result = result


def read_goal(running: Running, usual_hands: int = USUAL_HANDS) -> Goal:
    """With a precision, the hands are only a cap."""
    if running.precision is None:
        return Goal(usual_hands if running.hands is None else whole(running.hands, "Hands", 1, MOST_HANDS))
    error = positive(running.precision, "The precision", "0.001%")
    if not _FINEST_PRECISION <= error < 1:
        raise InputError(f"A precision of {running.precision} is out of range. Give a standard error such as 0.001%.")
    return Goal(MOST_HANDS if running.hands is None else whole(running.hands, "Hands", 1, MOST_HANDS), error)


def uses_expected(running: Running) -> bool:
    """Return whether the EV comes from the expected-value estimator."""
    return one_of("estimator", running.estimator, ("plain", "expected")) == "expected"


class Runner:
    """One job, or one for each row of a list."""

    def __init__(self, running: Running, typed: CommandLine, usual_hands: int = USUAL_HANDS) -> None:
        if running.resume and running.checkpoint is None:
            raise InputError("Resuming needs the folder of the unfinished work. Add --out DIR.")
        if running.jobs is not None and isinstance(running.executor, str):
            warn("A cluster's own workers do the dealing, so --jobs has no effect with --scheduler.", passing=True)
        self.goal, self.jobs = read_goal(running, usual_hands), count_jobs(running.jobs)
        self._running, self._typed = running, typed
        self.checkpoint = None if running.checkpoint is None else Checkpoint(running.checkpoint, resume=running.resume)
        self.seed = seed_or_random(self.checkpoint.seed if self.checkpoint and running.seed is None else running.seed)
        self.hands = None if self.goal.precision and self.goal.hands == MOST_HANDS else self.goal.hands
        self.interrupted = False
        self.under_way: Any = None  # the checkpoint's part of an unfinished job
        self._rows: list[Document] = []  # of the finished jobs
        self._written = time.monotonic()
        self._has_nothing_to_resume = True

    def asked(self, kind: type[Asking], **more: Any) -> Asking:
        """Once the work is over."""
        typed = replace(self._typed, options=self._typed.options | {"seed": str(self.seed)})
        size: Document = {"hands": self.hands, "precision": self.goal.precision}
        return kind(seed=self.seed, partial=self.interrupted, warnings=warnings_so_far(), typed=typed, **size | more)

    @contextmanager
    def started(self, *given: JsonRecord | Document, jobs_in_all: int = 1) -> Iterator[None]:
        """`given` is all else that the figures depend on. Ctrl-C between jobs ends the block quietly."""
        with ExitStack() as stack:
            self.workers = stack.enter_context(workers_for(self.jobs, self._running.executor))
            if self.checkpoint:
                options = {key: value for part in given for key, value in to_json(part).items()}
                options |= {"seed": self.seed, "hands": self.hands, "precision": self.goal.precision}
                state = self.checkpoint.begin(options | {"version": f"{VERSION}, format {FORMAT_VERSION}"})
                self._rows, self.under_way = state.get("rows", []), state.get("progress")
                self._has_nothing_to_resume = not state
                for warning in (one for one in state.get("warnings", ()) if one not in warnings_so_far()):
                    warn(warning)
            show = stack.enter_context(progress_bar(self._running.progress))
            self._tell: Callable[[float], None] = lambda share: show((len(self._rows) + share) / jobs_in_all)
            try:
                yield
            except KeyboardInterrupt:
                self.interrupted = True
                if not self._rows:
                    raise
                self.keep(lambda: self.under_way)
            except WorkersLostError as error:
                saved = "--resume goes on" if self.checkpoint else "With --out DIR, --resume would go on"
                raise InputError(f"{error} {saved} from the last checkpoint.") from None
            except InputError:
                if self.checkpoint and self._has_nothing_to_resume:
                    self.checkpoint.release()
                raise

    def each(
        self, requests: list[Request], given: Document, kind: type[Kind], row: Callable[[int, RunSummary], Kind]
    ) -> list[Kind]:
        """Deal for each request in turn, and make a `row` of its place and its tallies."""
        with (
            self.started(given, jobs_in_all=len(requests)),
            prepared(requests[len(self._rows) :], self.jobs) as setups,
        ):
            for setup in setups:
                job = self.job(setup)
                self._rows.append(to_json(row(len(self._rows), RunSummary(job, self.deal(job)))))
                if self.interrupted:
                    break
        return [from_json(kind, finished) for finished in self._rows]

    def job(self, *setups: TableSetup, whole_shoes: bool = False) -> Job:
        """These setups, with the work's seed."""
        return Job(setups, self.seed, 0 if self.goal.precision else self.goal.hands, whole_shoes)

    def deal(self, job: Job) -> Sums:
        """Run a job to the goal, or until Ctrl-C."""
        sums = Sums.from_json(self.under_way) if self.under_way else Sums.empty(job)
        _ = job.rounds_a_shoe  # compiles, which is then neither timed nor done twice by threads
        with self.keeping(lambda: sums.to_json(), lambda: sums.rounds > 0):
            for sums in run(job, self.goal, sums, self.workers):  # noqa: B020
                self.note(lambda: min(self.goal.share_done(job, sums), 1), sums.to_json)  # noqa: B023
        if self.interrupted:
            return sums
        self.under_way = None
        if self.goal.precision:
            self._warn_if_short(job, sums, self.goal.precision)
        return sums

    @contextmanager
    def keeping(self, state: Callable[[], Any], has_any: Callable[[], bool]) -> Iterator[None]:
        """Checkpoint when the workers are lost, and at Ctrl-C, which ends the block quietly if anything is done."""
        try:
            yield
        except WorkersLostError:
            self.keep(state)
            raise
        except KeyboardInterrupt:
            self.interrupted = True
            with suppress(KeyboardInterrupt):
                self.keep(state)
            if not has_any():
                raise

    def note(self, share_done: Callable[[], float], state: Callable[[], Any]) -> None:
        """After each step: move the bar, and now and then write the checkpoint."""
        if self._running.progress:
            self._tell(share_done())
        if time.monotonic() - self._written > _CHECKPOINT_SECONDS:
            self.keep(state)

    def keep(self, state: Callable[[], Any]) -> None:
        if self.checkpoint:
            began = time.monotonic()
            self.under_way = state()
            try:
                self.checkpoint.write({"rows": self._rows, "progress": self.under_way, "warnings": warnings_so_far()})
            except InputError as error:
                if self._has_nothing_to_resume:
                    raise
                raise InputError(
                    f"{str(error).rpartition('. ')[0]}. Make room, and --resume goes on from the last checkpoint."
                ) from None
            self._has_nothing_to_resume = False
            self._written = time.monotonic() + 20 * (time.monotonic() - began)  # a large one is written less often

    def finish(self, result: Answer) -> Answer:
        """Return the result; after Ctrl-C, raise it."""
        if self.interrupted:
            raise Interrupted(result)
        return result

    def _warn_if_short(self, job: Job, sums: Sums, precision: float) -> None:
        errors = [figure(job, one).error for one in range(len(job.setups)) for figure in (sums.total, sums.difference)]
        if None in errors:
            warn(f"Stopped after {sums.rounds:,} rounds without the precision: too few of them carry a bet or differ.")
        elif (worst := max(error or 0 for error in errors)) > precision:
            warn(f"--hands stopped the run at a standard error of {100 * worst:.2g}%, short of the precision.")
