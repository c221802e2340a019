"""Compiling with numba. As a program, it reads a function and an example of its arguments, and writes machine code."""

import gc
import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import count
from pathlib import Path
from typing import Any, TypeVar, cast
from unittest.mock import patch

import numba
from numba import types
from numba.core.codegen import JITCodeLibrary, JITCPUCodegen
from numba.core.compiler_lock import global_compiler_lock
from numba.extending import intrinsic

from bjsim.engine.kernel.packed import WORDS, Packed
from bjsim.helpers import serve

Function = TypeVar("Function", bound=Callable[..., Any])

_NEWEST_NUMBA = (0, 68)  # whose private options are known to work, so that they need no trial


def _options() -> dict[str, Any]:
    """Return the options that every function is compiled with."""
    options = {"_nrt": False, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    if numba.version_info.short > _NEWEST_NUMBA:
        try:
            numba.njit("int64()", **options)(lambda: 0)
        except Exception:
            options = {}
    return options | {"error_model": "numpy"}


_OPTIONS = _options()


def jit(function: Function) -> Function:
    """Compile a function for other jitted code to call.

    It is inlined, as a call would copy every field of its tuples.
    """
    return cast(Function, numba.njit(forceinline=True, **_OPTIONS)(function))


def in_this_process(function: Callable[..., int], cache: Path | None) -> Callable[..., int]:
    """Compile a function by numba's public API alone, and have numba keep it in the `cache` folder, if any."""
    options = {name: value for name, value in _OPTIONS.items() if not name.endswith("wrapper")}
    usual_folder = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(cache)  # which numba reads as the function is decorated
    try:
        return cast(Callable[..., int], numba.njit(nogil=True, cache=cache is not None, **options)(function))
    finally:
        numba.config.CACHE_DIR = usual_folder


def object_code(function: Callable[..., int], example: tuple[Any, ...]) -> tuple[str, bytes]:
    """Return a symbol and its object file. The symbol takes the address of the words that `machine_code.pack` makes."""
    kind = Packed.of(example)

    def as_packed(typing_context: Any, address: Any) -> Any:
        return kind(types.int64), lambda _, builder, __, arguments: builder.inttoptr(arguments[0], WORDS)

    def unpacking(typing_context: Any, packed: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            parts = [part.read(context, builder, arguments[0]) for part in kind.parts.values()]
            return context.make_tuple(builder, signature.return_type, parts)

        return types.Tuple([part.kind for part in kind.parts.values()])(kind), emit

    at_address = intrinsic(as_packed)
    unpack = intrinsic(unpacking)
    inner = jit(function)

    def entry(address: int) -> int:
        return inner(*unpack(at_address(address)))

    with global_compiler_lock, _only_writing_code():
        compiled = numba.njit("int64(int64)", **_OPTIONS)(entry).overloads[(types.int64,)]
        compiled.library.finalize()
    symbol = compiled.fndesc.llvm_func_name
    return symbol, _optimised(compiled.library, symbol)


@contextmanager
def _only_writing_code() -> Iterator[None]:
    """Keep numba from optimising each function and making machine code of it, as all are inlined into one."""
    numbers = count(1)  # in place of the functions' addresses, by which numba tells them apart
    with ExitStack() as stack:
        for step in ("_optimize_functions", "_optimize_final_module", "_finalize_specific"):
            stack.enter_context(patch.object(JITCodeLibrary, step, lambda *_: None))
        stack.enter_context(patch.object(JITCodeLibrary, "get_pointer_to_function", lambda *_: next(numbers)))
        for step in ("set_env", "_add_module"):
            stack.enter_context(patch.object(JITCPUCodegen, step, lambda *_: None))
        yield


def _optimised(library: Any, symbol: str) -> bytes:
    """Return the object file of a library's one function, with all the others inlined."""
    module = library._final_module
    for function in module.functions:
        if not function.is_declaration and function.name != symbol:
            function.linkage = "internal"
    passes, builder = library.codegen._module_pass_manager()
    passes.run(module, builder)
    # The code must stand alone, as it is loaded without numba's helpers.
    called = re.findall(r'^declare [^@]*@"?(?!llvm\.)([\w.]+)', str(module), re.M)
    assert not called, f"the kernel calls {called}"
    return bytes(library.codegen._tm.emit_object(module))


def _answer(question: tuple[Callable[[], Callable[..., int]], tuple[Any, ...]]) -> tuple[str, bytes] | None:
    """Return the object code, or None where this numba's private API is not the one that `object_code` uses."""
    make, example = question
    try:
        return object_code(make(), example)
    except MemoryError:
        raise
    except Exception:
        return None


if __name__ == "__main__":
    gc.disable()  # the process ends with its one answer
    serve(_answer)
