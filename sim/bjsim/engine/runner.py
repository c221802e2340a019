"""Hands chunks to an executor, and adds them up in shoe order until the goal is met."""

import time
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Executor, Future, wait
from typing import NamedTuple, TypeVar

from bjsim.engine.chunks import Chunk, Job, deal_chunk, rounds_a_shoe
from bjsim.engine.jit import source_digest
from bjsim.engine.progress import Progress

Value = TypeVar("Value")


class Goal(NamedTuple):
    """Stop at so many rounds, or sooner once every standard error is within `precision`."""

    hands: int
    precision: float | None = None

    def share_done(self, job: Job, progress: Progress) -> float:
        """1 or more when the goal is met; before that, an estimate."""
        share = progress.rounds / self.hands
        if self.precision is None or progress.shoes < 2:
            return share
        seatings = range(len(job.seatings))
        estimates = [figure(job, one) for one in seatings for figure in (progress.estimate, progress.difference)]
        worst = max(estimate.error or 0 for estimate in estimates)
        return max(share, (self.precision / worst) ** 2 if worst else 1.0)


def run(job: Job, goal: Goal, progress: Progress, executor: Executor, window: int) -> Iterator[Progress]:
    """Yield the progress after each chunk, with at most `window` chunks under way.

    What is sent ahead affects only the time: a chunk that turns out to pass the goal is dealt again.
    """
    pending: deque[tuple[Future[Chunk], int]] = deque()
    began, ahead = time.perf_counter() - progress.seconds, progress.shoes

    def send(first_shoe: int, wanted: int | None) -> Future[Chunk]:
        return executor.submit(deal_chunk, job, first_shoe, wanted, source_digest())

    try:
        while (share := goal.share_done(job, progress)) < 1:
            wanted = goal.hands - progress.rounds
            if not pending:
                pending.append((send(ahead, wanted), wanted))
                ahead += job.chunk_size(ahead)
            shoes, rounds = (progress.shoes, progress.rounds) if progress.shoes else (1, rounds_a_shoe(job.seatings[0]))
            while len(pending) < window:
                after = ahead + job.chunk_size(ahead)
                if ahead * share >= shoes or after * rounds >= goal.hands * shoes:
                    break
                pending.append((send(ahead, None), 0))
                ahead = after
            future, limit = pending.popleft()
            chunk = result_of(future)
            if not limit and chunk.rounds > wanted:
                chunk = result_of(send(progress.shoes, wanted))
            progress = progress.after(job, chunk, time.perf_counter() - began)
            yield progress
    finally:
        for future, _ in pending:
            future.cancel()


def result_of(future: Future[Value]) -> Value:
    """Wait in short spells: on Windows, Ctrl-C does not end a long one."""
    while not wait([future], timeout=0.2).done:
        pass
    return future.result()
