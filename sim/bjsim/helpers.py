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
    """Runs a module that calls `serve`. It starts at once, so that its imports overlap our own work."""

    def __init__(self, module: str, but: tuple[str, ...] = ()) -> None:
        """`but` are variables of the environment that it must not have."""
        environment = {name: value for name, value in os.environ.items() if name not in but}
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", module],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=environment | {"PYTHONPATH": os.pathsep.join(sys.path)},
        )

    def ask(self, question: Any) -> Future[Any]:
        """Just once. If it fails, so does the future."""
        answer, asked = Future[Any](), pickle.dumps(question)

        def wait() -> None:
            try:
                answer.set_result(pickle.loads(self._process.communicate(asked)[0].partition(_MARK)[2]))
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
    """In the helper. It leaves at once, as there is nothing to clear up."""
    found = answer(pickle.load(sys.stdin.buffer))
    sys.stdout.buffer.write(_MARK + pickle.dumps(found))
    sys.stdout.flush()
    os._exit(0)
