"""Who deals the chunks: threads here, the caller's executor, or a dask.distributed cluster."""

import logging
import os
from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, NamedTuple

from bjsim.errors import InputError
from bjsim.inputs.numbers import Number, whole

MOST_JOBS = 4096
_CONNECT_SECONDS, _WORKER_SECONDS = 4, 10


class Workers(NamedTuple):
    """An executor, and how many chunks to keep under way on it."""

    executor: Executor
    window: int


def count_jobs(jobs: Number | None) -> int:
    """As given, or all the cores that this process may use."""
    if jobs is not None:
        return whole(jobs, "Jobs", 1, MOST_JOBS)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def workers_for(jobs: int, executor: Any = None) -> Iterator[Workers]:
    """`executor` is None, a `concurrent.futures` executor, a dask client, or a scheduler's address."""
    if executor is None:
        pool = ThreadPoolExecutor(jobs, "bjsim")
        try:
            yield Workers(pool, 2 * jobs)
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
    elif isinstance(executor, str):
        with _connect(executor) as client:
            yield _on_cluster(client)
    elif hasattr(executor, "get_executor"):
        yield _on_cluster(executor)
    elif hasattr(executor, "submit"):
        yield Workers(executor, 2 * jobs)
    else:
        raise InputError(
            f"An executor is a concurrent.futures executor, a dask client or an address, not {executor!r}."
        )


def _on_cluster(client: Any) -> Workers:
    try:
        client.wait_for_workers(1, timeout=_WORKER_SECONDS)
    except TimeoutError:
        address = client.scheduler.address
        raise InputError(f"The scheduler has no workers. Start some with: dask worker {address}") from None
    return Workers(client.get_executor(pure=False), 3 * sum(client.nthreads().values()))


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise InputError('A scheduler needs dask.distributed: pip install "dask[distributed]".') from None
    logger = logging.getLogger("distributed")
    level = logger.level
    logger.setLevel(logging.CRITICAL)  # it would log a traceback beside our own message
    try:
        return Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError):
        raise InputError(
            f"No scheduler answers at {address}. Start one with `dask scheduler`, and give its tcp://HOST:PORT."
        ) from None
    finally:
        logger.setLevel(level)
