"""The sums of a run so far, and the estimates that follow from them."""

import math
from typing import Any, NamedTuple

import numpy as np

from bjsim.engine.chunks import Chunk, Job, milestones
from bjsim.engine.memory import Array, Tally
from bjsim.engine.setup import compile_seating
from bjsim.rulebook.game import UNIT


class Estimate(NamedTuple):
    """A mean per round, in units. The error is taken over shoes, so it needs two."""

    mean: float
    error: float | None


class Progress(NamedTuple):
    """Immutable, so that Ctrl-C can never catch it half updated."""

    moments: Array
    tallies: tuple[Tally, ...]
    trace: Array  # [milestone, 3, 3]: the moments of (1, rounds, score) for the first seating
    seconds: float = 0.0

    @classmethod
    def empty(cls, job: Job) -> "Progress":
        width = job.columns(len(job.seatings) - 1).stop
        tallies = tuple(Tally.empty(len(seating.counts)) for seating in job.seatings)
        return cls(np.zeros((width, width)), tallies, np.zeros((0, 3, 3)))

    @property
    def shoes(self) -> int:
        return int(self.moments[0, 0])

    @property
    def rounds(self) -> int:
        """Of the first seating."""
        return int(self.moments[0, 1])

    def after(self, job: Job, chunk: Chunk, seconds: float) -> "Progress":
        """With one more chunk."""
        running = np.concatenate([self.moments[None], chunk.moments]).cumsum(0)[1:]
        kept = np.array([0, 1, job.columns(0)[-1]])
        marks = milestones()
        reached = running[marks[np.searchsorted(marks, chunk.ends)] == chunk.ends][:, kept[:, None], kept]
        tallies = (Tally(*map(np.add, *pair)) for pair in zip(self.tallies, chunk.tallies, strict=True))
        return Progress(running[-1], tuple(tallies), np.concatenate([self.trace, reached]), seconds)

    def estimate(self, job: Job, seating: int, *, flat: bool = False) -> Estimate:
        """A seating's EV at its bets, or at flat ones."""
        if (exact := _exact(job, seating)) is not None:
            return Estimate(exact, 0.0)
        columns = job.columns(seating)
        return ratio(self.moments, columns[0], columns[1 if flat else -1])

    def difference(self, job: Job, seating: int) -> Estimate:
        """A seating's EV less the first one's, paired shoe by shoe."""
        mean = self.estimate(job, seating).mean - self.estimate(job, 0).mean
        if _exact(job, seating) is not None:
            return Estimate(mean, 0.0)
        own, first = ((job.columns(one)[0], job.columns(one)[-1]) for one in (seating, 0))
        variance = sum(
            _covariance(self.moments, a, a) - _covariance(self.moments, a, b) for a, b in ((own, first), (first, own))
        )
        return Estimate(mean, _error(variance, self.shoes))

    def to_json(self) -> dict[str, Any]:
        tallies = [[array.tolist() for array in tally] for tally in self.tallies]
        return {
            "moments": self.moments.tolist(),
            "tallies": tallies,
            "trace": self.trace.tolist(),
            "seconds": self.seconds,
        }

    @classmethod
    def from_json(cls, job: Job, saved: dict[str, Any]) -> "Progress":
        tallies = (
            Tally(
                *(np.array(values, zeros.dtype).reshape(zeros.shape) for values, zeros in zip(one, empty, strict=True))
            )
            for one, empty in zip(saved["tallies"], cls.empty(job).tallies, strict=True)
        )
        return cls(
            np.array(saved["moments"]), tuple(tallies), np.array(saved["trace"]).reshape(-1, 3, 3), saved["seconds"]
        )


def ratio(moments: Array, rounds: int, score: int) -> Estimate:
    """Total score over total rounds, with the delta method's error."""
    variance = _covariance(moments, (rounds, score), (rounds, score))
    return Estimate(float(moments[0, score] / (UNIT * moments[0, rounds])), _error(variance, int(moments[0, 0])))


def _exact(job: Job, seating: int) -> float | None:
    tenths = compile_seating(job.seatings[seating]).exact
    return None if tenths is None else tenths / UNIT


def _covariance(moments: Array, first: tuple[int, int], second: tuple[int, int]) -> float:
    (rounds_a, score_a), (rounds_b, score_b) = first, second
    mean_a, mean_b = moments[0, score_a] / moments[0, rounds_a], moments[0, score_b] / moments[0, rounds_b]
    products = moments[score_a, score_b] - mean_b * moments[score_a, rounds_b]
    products -= mean_a * (moments[rounds_a, score_b] - mean_b * moments[rounds_a, rounds_b])
    return float(products / (moments[0, rounds_a] * moments[0, rounds_b]))


def _error(variance: float, shoes: int) -> float | None:
    return math.sqrt(max(variance, 0) * shoes / (shoes - 1)) / UNIT if shoes > 1 else None
