"""Each case is a process of its own, since a test runner may have threads."""

import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="nothing is forked elsewhere")

PROGRAM = """
import os, threading
from bjsim.cli.forking import forked

here = os.getpid()

def make():
    if os.getpid() == here:
        return b"here"
    {in_the_copy}
    return b"copy" * 100_000  # more than a pipe holds

{before}
first, second = forked(make), forked(make)
print(*[(wait()[:4].decode(), len(wait())) for wait in (second, first)])
"""


@pytest.mark.parametrize(
    ("before", "in_the_copy", "made"),
    [
        ("", "", ("copy", 400_000)),
        ("", "raise ValueError", ("here", 4)),
        ("", "os.kill(os.getpid(), 9)", ("here", 4)),
        ("threading.Thread(target=threading.Event().wait, daemon=True).start()", "", ("here", 4)),
    ],
)
def test_what_a_copy_cannot_make_is_made_here(before, in_the_copy, made):
    program = PROGRAM.format(before=before, in_the_copy=in_the_copy)
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert (done.stdout, done.stderr) == (f"{made} {made}\n", "")
