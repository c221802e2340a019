"""Compiling with numba. As a program, it reads a function and an example of its arguments, and writes machine code."""

import re
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from bjsim.engine.kernel.memory import FIXED_WIDTHS
from bjsim.helpers import serve

Function = TypeVar("Function", bound=Callable[..., Any])

_NEWEST_NUMBA = (0, 68)  # whose private options are known to work, so that they need no trial
_WORD = ir.IntType(64)


def _options() -> dict[str, Any]:
    """Return numba's options.

    Nothing jitted allocates or raises, so it needs no runtime, and passing an array is free.
    """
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
    kind = numba.typeof(example)

    def unpacking(typing_context: Any, address: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            block = builder.inttoptr(arguments[0], _WORD.as_pointer())
            return _unpacked(context, builder, kind, (builder.load(builder.gep(block, [_WORD(n)])) for n in count()))

        return kind(types.int64), emit

    unpack = intrinsic(unpacking)
    inner = jit(function)

    def entry(address: int) -> int:
        return inner(*unpack(address))

    compiled = numba.njit("int64(int64)", **_OPTIONS)(entry).overloads[(types.int64,)]
    # The code must stand alone, as it is loaded without numba's helpers.
    called = re.findall(r'^declare [^@]*@"?(?!llvm\.)([\w.]+)', compiled.library.get_llvm_str(), re.M)
    assert not called, f"the kernel calls {called}"
    return compiled.fndesc.llvm_func_name, compiled.library.serialize_using_object_code()[2][0]


def _unpacked(context: Any, builder: Any, kind: Any, words: Iterator[Any], width: int | None = None) -> Any:
    if isinstance(kind, types.BaseTuple):
        names = [f"{kind.name.partition('(')[0]}.{field}" for field in getattr(kind, "fields", range(len(kind)))]
        parts = zip(kind, map(FIXED_WIDTHS.get, names), strict=True)
        return context.make_tuple(builder, kind, [_unpacked(context, builder, part, words, n) for part, n in parts])
    if isinstance(kind, types.Array):
        array = context.make_array(kind)(context, builder)
        data = builder.inttoptr(next(words), array.data.type)
        shape = [next(words) for _ in range(kind.ndim)]
        shape[-1] = _WORD(width) if width else shape[-1]
        strides = [_WORD(kind.dtype.bitwidth // 8)]
        for size in reversed(shape[1:]):
            strides.insert(0, builder.mul(strides[0], size))
        context.populate_array(array, data=data, shape=shape, strides=strides, itemsize=strides[-1], meminfo=None)
        return array._getvalue()
    if isinstance(kind, types.Float):
        return builder.bitcast(next(words), ir.DoubleType())
    return context.cast(builder, next(words), types.int64, kind)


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
    serve(_answer)
