"""Solves and compiles the games of a long list on several cores at once.

That work is Python, so threads cannot share it. Helper processes take games from the end of the list and leave
their tables in the cache, where this process finds them when it gets there. If a helper fails, only time is lost.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from bjsim.engine.compiler.compiled import compile_seating
from bjsim.engine.seating import Seating
from bjsim.work.seating import Request

_GAMES_A_HELPER, _MOST_HELPERS = 2, 7
_AHEAD = 64  # games; the cache must not have to drop them before they are dealt
_PACKAGES = str(Path(__file__).parents[2])


@contextmanager
def prepared(requests: list[Request], jobs: int) -> Iterator[Iterator[Seating]]:
    """The seatings, in order. A game with indices is worth a helper by itself."""
    heavy = any(request.play.indices is not None for request in requests)
    helpers = min(jobs - 1, len(requests) // (1 if heavy else _GAMES_A_HELPER) - 1, _MOST_HELPERS)
    shared = requests[1:_AHEAD][::-1]
    with ExitStack() as stack:
        for number in range(helpers):
            with suppress(OSError, pickle.PicklingError, AttributeError, TypeError):  # a lambda does not travel
                _start_helper(pickle.dumps(shared[number::helpers]), stack)
        yield (request.seated() for request in requests)


def _start_helper(requests: bytes, stack: ExitStack) -> None:
    helper = subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"PYTHONPATH": os.pathsep.join([_PACKAGES, *filter(None, [os.environ.get("PYTHONPATH")])])},
    )
    feeding = threading.Thread(target=helper.communicate, args=(requests,), daemon=True)
    feeding.start()
    stack.callback(feeding.join)
    stack.callback(helper.kill)


if __name__ == "__main__":
    for _booking in pickle.load(sys.stdin.buffer):
        compile_seating(_booking.seated())
