"""Helper processes."""

import subprocess
import sys
from pathlib import Path

import psutil

from bjsim.helpers import Helper

PARENT = """
import sys
from bjsim.helpers import Helper
sys.path.insert(0, sys.argv[1])
Helper("sleeper").ask(sys.argv[2]).result()
"""
SLEEPER = """
import os, time
from bjsim.helpers import serve

def answer(path):
    with open(path, "w") as file:
        print(os.getpid(), file=file)
    time.sleep(100)

serve(answer)
"""


def test_a_path_object_in_sys_path_reaches_the_helper(tmp_path, monkeypatch):
    (tmp_path / "doubler.py").write_text("from bjsim.helpers import serve; serve(lambda number: 2 * number)")
    monkeypatch.setattr(sys, "path", [Path(tmp_path), *sys.path])
    with Helper("doubler") as helper:
        assert helper.ask(21).result() == 42


def test_a_helper_ends_when_its_parent_is_killed(tmp_path):
    (tmp_path / "sleeper.py").write_text(SLEEPER)
    note = tmp_path / "pid"
    with subprocess.Popen([sys.executable, "-c", PARENT, tmp_path, note]) as parent:
        while not (note.exists() and note.read_text().endswith("\n")):
            assert parent.poll() is None
        helper = psutil.Process(int(note.read_text()))
        parent.kill()
    psutil.wait_procs([helper], timeout=3)
    assert not helper.is_running() or helper.status() == psutil.STATUS_ZOMBIE
