"""`Work`: how much is dealt, and by whom."""

from dataclasses import dataclass
from typing import Any

from bjsim.defaults import USUAL_ESTIMATOR
from bjsim.engine.runner.workers import count_jobs
from bjsim.errors import InputError, one_of, warn
from bjsim.inputs.files import PathLike
from bjsim.inputs.numbers import Number, positive, seed_or_random, whole
from bjsim.options.options import Options

MOST_HANDS = 10**15
_FINEST_PRECISION = 1e-9


@dataclass(frozen=True)
class Work:
    """The options of a run that are not about the game, the player or the money."""

    hands: int | None = None  # with a precision, only a cap
    precision: float | None = None
    estimator: str = USUAL_ESTIMATOR
    seed: int | None = None
    jobs: int | None = None
    executor: Any = None
    checkpoint: PathLike | None = None
    resume: bool = False
    progress: bool = False

    @property
    def expected(self) -> bool:
        """Whether the EV comes from the expected-value estimator."""
        return self.estimator == "expected"


def read_work(options: Options) -> Work:
    """Return the work that some options ask for, or refuse them."""
    readers: dict[str, Any] = {
        "hands": lambda hands: whole(hands, "Hands", 1, MOST_HANDS),
        "precision": _read_precision,
        "estimator": lambda word: one_of("estimator", word, ("plain", "expected")),
        "seed": seed_or_random,
        "jobs": count_jobs,
        "executor": lambda executor: executor,
        "checkpoint": lambda folder: folder,
        "resume": bool,
        "progress": bool,
    }
    work = Work(**options.read(readers))
    if work.resume and work.checkpoint is None:
        raise InputError("Resuming needs the folder of the unfinished work. Add `checkpoint=`.")
    if work.jobs is not None and isinstance(work.executor, str):
        warn("A cluster's own workers do the dealing, so `jobs=` has no effect with `executor=`.", passing=True)
    return work


def _read_precision(precision: Number) -> float:
    error = positive(precision, "The precision", "0.001%")
    if not _FINEST_PRECISION <= error < 1:
        raise InputError(f"A precision of {precision} is out of range. Give a standard error such as 0.001%.")
    return error
