"""Compiling with numba, through a disk cache that may be stale, damaged or unwritable."""

import hashlib
import os
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])

# Nothing jitted allocates. Without numba's runtime, passing an array costs no atomic reference count.
_OPTIONS = {"nogil": True, "_nrt": False, "error_model": "numpy"}


def jit(function: Function) -> Function:
    """A function for other jitted code to call. Inlined: a call would copy every field of its tuples."""
    return cast(
        Function, numba.njit(no_cpython_wrapper=True, no_cfunc_wrapper=True, forceinline=True, **_OPTIONS)(function)
    )


@cache
def source_digest() -> int:
    """Changes with the engine. numba checks only an entry point's own file, so each closes over this."""
    sources = "".join(path.read_text(encoding="utf-8") for path in sorted(Path(__file__).parent.glob("*.py")))
    return int.from_bytes(hashlib.sha256(sources.encode()).digest()[:7])


class EntryPoint:
    """Decorates `make(digest)`, which returns a function of one tuple. That is compiled on its first call."""

    def __init__(self, make: Callable[[int], Callable[[Any], Any]]) -> None:
        self._make, self._lock = make, threading.Lock()
        self._compiled: Callable[[Any], Any] | None = None

    def __call__(self, *arguments: Any) -> Any:
        with self._lock:
            if self._compiled is None:
                self._compiled = _compile(self._make(source_digest()), (numba.typeof(arguments),))
        return self._compiled(arguments)


def _compile(function: Function, signature: tuple[Any]) -> Function:
    try:
        compiled = numba.njit(cache=True, no_cfunc_wrapper=True, **_OPTIONS)(function)
        folder, python = Path(compiled.stats.cache_path), "py{}{}".format(*sys.version_info)
        pattern = f"*.{function.__name__}-*.{python}*.nb[ic]"
        seal = folder / f"{function.__name__}.{python}.seal"
        # Damaged machine code would crash the process, and another release's index may name classes that
        # are gone, so both are checked before numba loads them.
        sound = seal.exists() and seal.read_bytes() == _digest(folder, pattern)
        for path in () if sound else folder.glob(pattern):
            path.unlink(missing_ok=True)
        compiled.compile(signature)
        if compiled.stats.cache_misses:
            draft = seal.with_suffix(f".{os.getpid()}")
            with suppress(OSError):
                draft.write_bytes(_digest(folder, pattern))
                draft.replace(seal)
    except (OSError, RuntimeError):  # there is no cache folder to write to, or another process is writing
        compiled = numba.njit(**_OPTIONS)(function)
        compiled.compile(signature)
    compiled.disable_compile()
    return cast(Function, compiled)


def _digest(folder: Path, pattern: str) -> bytes:
    cached = b"".join(path.read_bytes() for path in sorted(folder.glob(pattern)))
    return hashlib.sha256(cached + source_digest().to_bytes(8)).digest()
