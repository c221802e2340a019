"""A real scheduler and two worker processes, on loopback."""

import re
import shutil
import socket
import threading
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import bjsim.strategies
import pytest
from distributed import Client, LocalCluster

import bjsim
from tests.examples import figures


@pytest.mark.slow
def test_a_cluster_gives_the_figures_of_one_thread_even_if_a_worker_is_killed(tmp_path, caplog):
    import psutil

    options = {"hands": 6e7, "seed": 1, "count": "hi-lo"}
    alone = figures(bjsim.simulate(jobs=1, **options))
    settings = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": str(tmp_path), "silence_logs": 50}
    with LocalCluster(n_workers=2, threads_per_worker=1, **settings) as cluster, Client(cluster) as client:
        assert figures(bjsim.simulate(executor=client, **options)) == alone
        bjsim.simulate(executor=client, precision="0.01%", estimator="plain", seed=1)  # which sends too much ahead
        time.sleep(1)
        assert not [record for record in caplog.records if record.exc_info]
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


def test_a_worker_with_other_rules_is_refused(tmp_path, monkeypatch):
    package = Path(bjsim.__file__).parent
    shutil.copytree(package, tmp_path / "bjsim", ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copytree(Path(bjsim.strategies.__file__).parent, tmp_path / "bjsim" / "strategies", dirs_exist_ok=True)
    dealer = tmp_path / "bjsim" / "rulebook" / "games" / "casino" / "dealer.py"
    dealer.write_text(dealer.read_text().replace("hand.total < 17", "hand.total < 18"))
    monkeypatch.syspath_prepend(tmp_path)  # which a spawned process inherits
    with (
        ProcessPoolExecutor(1, get_context("spawn")) as other,
        pytest.raises(bjsim.InputError, match="another version"),
    ):
        bjsim.simulate(hands=1e4, executor=other)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.slow
def test_workers_that_join_later_are_waited_for_and_a_dead_scheduler_loses_nothing(tmp_path):
    settings = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": str(tmp_path), "silence_logs": 60}
    options = {"hands": 4e8, "seed": 1, "checkpoint": tmp_path / "work"}
    cluster = LocalCluster(n_workers=0, threads_per_worker=1, processes=False, protocol="tcp", **settings)

    def join_and_then_die():
        time.sleep(4.5)
        cluster.scale(1)
        for _ in range(3000):
            if re.search(r'"rounds": [1-9]', (tmp_path / "work" / "checkpoint.json").read_text()):
                break
            time.sleep(0.01)
        cluster.close()

    (fate := threading.Thread(target=join_and_then_die)).start()
    with (
        pytest.warns(bjsim.InputWarning, match="no workers"),
        pytest.raises(bjsim.InputError, match=r"cluster at .* failed.*`resume=True`"),
    ):
        bjsim.simulate(executor=cluster.scheduler_address, **options)
    fate.join()
    assert figures(bjsim.simulate(resume=True, **options)) == figures(bjsim.simulate(hands=4e8, seed=1))
