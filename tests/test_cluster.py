"""A real scheduler and two worker processes, on loopback."""

import socket
import threading
import time

import pytest
from distributed import Client, LocalCluster

import bjsim
from tests.examples import figures


def test_a_cluster_gives_the_figures_of_one_thread_even_if_a_worker_is_killed(tmp_path):
    import psutil

    options = {"hands": 2e8, "seed": 1, "count": "hi-lo"}
    alone = figures(bjsim.simulate(jobs=1, **options))
    settings = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": str(tmp_path), "silence_logs": 50}
    with LocalCluster(n_workers=2, threads_per_worker=1, **settings) as cluster, Client(cluster) as client:
        assert figures(bjsim.simulate(executor=client, **options)) == alone
        killed = []

        def kill_a_busy_worker():
            for _ in range(2000):
                busy = [address for address, tasks in client.processing().items() if len(tasks) > 1]
                if busy:
                    psutil.Process(
                        next(nanny.pid for nanny in cluster.workers.values() if nanny.worker_address == busy[0])
                    ).kill()
                    killed.append(busy[0])
                    return
                time.sleep(0.01)

        killer = threading.Thread(target=kill_a_busy_worker)
        killer.start()
        survived = bjsim.simulate(executor=cluster.scheduler_address, **options)
        killer.join()
    assert killed
    assert figures(survived) == alone


def test_an_unreachable_scheduler_is_a_clear_error(cli, tmp_path):
    with socket.socket() as ours:  # bound but not listening: a port that surely refuses
        ours.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        assert f"No scheduler answers at {address}" in cli(f"run --scheduler {address} --out first", status=2).stderr
    assert not list(tmp_path.iterdir())


def test_a_worker_with_another_engine_is_refused():
    from bjsim.engine.chunks import Job, deal_chunk

    with pytest.raises(bjsim.InputError, match="another version"):
        deal_chunk(Job((), 1), 0, None, engine=0)
