"""Work in another process, for what is Python and so cannot share a core's time with a thread."""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from threading import Thread
from typing import Any, Self

_MARK = b"\0answer\0"  # whatever else the process prints comes before it


class Helper:
    """A process that runs a module which calls `serve`. It starts at once, so that its imports overlap our own work."""

    def __init__(self, module: str, but: tuple[str, ...] = ()) -> None:
        """Start the process, with all our environment `but` some variables."""
        environment = {name: value for name, value in os.environ.items() if name not in but}
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", module],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=environment | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
        )

    def ask(self, question: Any) -> Future[Any]:
        """Send the helper its one question. If the helper fails, so does the future."""
        answer = Future[Any]()
        asked = pickle.dumps(question)

        def wait() -> None:
            assert self._process.stdin and self._process.stdout
            try:
                self._process.stdin.write(asked)
                self._process.stdin.flush()  # and left open, as the sign that this process is alive
                answer.set_result(pickle.loads(self._process.stdout.read().partition(_MARK)[2]))
            except Exception as error:
                answer.set_exception(error)

        Thread(target=wait, daemon=True).start()
        return answer

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._process.kill()
        self._process.wait()
        for pipe in filter(None, (self._process.stdin, self._process.stdout)):
            with suppress(OSError, ValueError):
                pipe.close()


def serve(answer: Callable[[Any], Any]) -> None:
    """Answer the question on standard input, and end the process: at once, as there is nothing to clear up."""
    question = pickle.load(sys.stdin.buffer)
    # Windows makes other work on a pipe wait for a read of it, and loading a library touches standard input.
    lifeline = os.dup(sys.stdin.fileno())
    os.dup2(os.open(os.devnull, os.O_RDONLY), sys.stdin.fileno())
    Thread(target=_exit_with_the_parent, args=(lifeline,), daemon=True).start()
    found = answer(question)
    sys.stdout.buffer.write(_MARK + pickle.dumps(found))
    sys.stdout.flush()
    os._exit(0)


def _exit_with_the_parent(pipe: int) -> None:
    """Wait for the pipe to close, which it does however the parent ends, even by `kill -9`."""
    os.read(pipe, 1)
    os._exit(1)
