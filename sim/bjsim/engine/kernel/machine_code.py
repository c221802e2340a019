"""Runs jitted functions from cached machine code, so that a run need not import numba, which takes half a second."""

import ctypes
import os
import pickle
import struct
import sys
import threading
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from bjsim.storage.cache import cached, source_digest

# numba's calling convention: where to put the result, where to put an exception, then the argument.
_Entry = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_int64)
_LOCK = threading.Lock()  # LLVM is not safe in two threads


class MachineCode:
    """`make()` returns a function of arrays, numbers and tuples of those. It is compiled on the first call ever."""

    def __init__(self, name: str, make: Callable[[], Callable[..., int]]) -> None:
        self._name, self._make = name, make
        self._loaded: dict[str, Callable[[tuple[Any, ...], list[int]], int]] = {}  # by the arguments' types

    def __call__(self, *arguments: Any) -> int:
        words: list[int] = []
        signature = pack(arguments, words)
        with _LOCK:
            if signature not in self._loaded:
                try:
                    self._loaded[signature] = self._linked(arguments, signature)
                except Exception:  # a numba or llvmlite that we do not know: then each process compiles for itself
                    from bjsim.engine.kernel.jit import in_this_process

                    function = in_this_process(self._make())
                    self._loaded[signature] = lambda arguments, _: function(*arguments)
        return self._loaded[signature](arguments, words)

    def _linked(self, example: tuple[Any, ...], signature: str) -> Callable[[tuple[Any, ...], list[int]], int]:
        import llvmlite
        from llvmlite import binding

        if sys.platform == "win32":  # there, compiled code may call stack probes that only numba links
            from numba.core.registry import cpu_target

            cpu_target.target_context.refresh()
        binding.initialize_native_target()
        binding.initialize_native_asmprinter()
        machine = (binding.get_process_triple(), binding.get_host_cpu_name(), binding.get_host_cpu_features().flatten())
        key = (self._name, signature, source_digest("engine/kernel"), machine, llvmlite.__version__, _numba_setup())
        symbol, code = cached(key, lambda: self._compiled(example))
        target = binding.Target.from_triple(binding.get_process_triple()).create_target_machine()
        engine = binding.create_mcjit_compiler(binding.parse_assembly(""), target)
        engine.add_object_file(binding.ObjectFileRef.from_data(code))
        engine.finalize_object()
        entry = _Entry(engine.get_function_address(symbol))

        def call(_: object, words: list[int], holds_the_code: object = engine) -> int:
            block, result, exception = np.array(words, np.int64), ctypes.c_int64(), ctypes.c_void_p()
            if entry(ctypes.byref(result), ctypes.byref(exception), block.ctypes.data):
                raise RuntimeError(f"{self._name} failed a check of its own, such as NUMBA_BOUNDSCHECK's")
            return result.value

        return call

    def _compiled(self, example: tuple[Any, ...]) -> tuple[str, bytes]:
        """In another process, which Ctrl-C can end: in this one, llvmlite's callbacks would swallow it."""
        import subprocess

        environment = {name: value for name, value in os.environ.items() if name != "NUMBA_DISABLE_JIT"}
        done = subprocess.run(
            [sys.executable, "-P", "-m", "bjsim.engine.kernel.jit"],
            input=pickle.dumps((self._make, example)),
            capture_output=True,
            env=environment | {"PYTHONPATH": os.pathsep.join(sys.path)},
            check=True,
        )
        compiled: tuple[str, bytes] = pickle.loads(done.stdout.partition(b"\0code\0")[2])
        return compiled


def pack(value: Any, words: list[int]) -> str:
    """Append an array's address and then its shape, or a number's one word. Returns what types they were."""
    if isinstance(value, np.ndarray):
        assert value.flags.c_contiguous
        words += (value.ctypes.data, *value.shape)
        return f"{value.dtype.str}[{value.ndim}]"
    if isinstance(value, tuple):
        return f"({' '.join([pack(part, words) for part in value])})"
    if isinstance(value, float):
        words += struct.unpack("q", struct.pack("d", value))
        return "float"
    words.append(int(value))
    return "bool" if isinstance(value, bool | np.bool_) else "int"


def _numba_setup() -> object:
    """Which numba would compile, and its settings, without importing it."""
    spec = find_spec("numba")
    installed = Path(spec.origin).stat().st_mtime_ns if spec and spec.origin else 0
    settings = sorted((name, value) for name, value in os.environ.items() if name.startswith("NUMBA_"))
    return installed, [setting for setting in settings if setting[0] not in ("NUMBA_CACHE_DIR", "NUMBA_DISABLE_JIT")]
