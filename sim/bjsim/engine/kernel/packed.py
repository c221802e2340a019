"""`Packed`: a numba type that reads a named tuple's fields from the words that `machine_code.pack` makes of it.

numba would pass a tuple as one argument for each word of each array, some 500 in all, and writing those calls would
be most of the time that it takes to compile. This passes one address.
"""

from typing import Any, NamedTuple

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core.typing.templates import AttributeTemplate
from numba.extending import infer_getattr, lower_getattr_generic, models, register_model

from bjsim.engine.kernel.memory import FIXED_WIDTHS

_WORD = ir.IntType(64)
WORDS = _WORD.as_pointer()


class Part(NamedTuple):
    """One field: its type, the place of its first word, and the width of its last axis if that never varies."""

    kind: Any
    offset: int
    width: int | None

    def read(self, context: Any, builder: Any, words: Any) -> Any:
        """Write the code that reads this field."""
        kind = self.kind
        if isinstance(kind, Packed):
            return builder.gep(words, [_WORD(self.offset)])
        first = _word(builder, words, self.offset)
        if isinstance(kind, types.Float):
            return builder.bitcast(first, ir.DoubleType())
        if not isinstance(kind, types.Array):
            return context.cast(builder, first, types.int64, kind)
        array = context.make_array(kind)(context, builder)
        shape = [_word(builder, words, self.offset + 1 + axis) for axis in range(kind.ndim)]
        if self.width:
            shape[-1] = _WORD(self.width)
        strides = [_WORD(kind.dtype.bitwidth // 8)]
        for size in reversed(shape[1:]):
            strides.insert(0, builder.mul(strides[0], size))
        data = builder.inttoptr(first, array.data.type)
        context.populate_array(array, data=data, shape=shape, strides=strides, itemsize=strides[-1], meminfo=None)
        return array._getvalue()


class Packed(types.Type):  # type: ignore[misc]
    """The address of a tuple's words."""

    def __init__(self, name: str, parts: dict[str, Part], words: int) -> None:
        super().__init__(f"Packed{name}{words}")
        self.parts = parts
        self.words = words

    @classmethod
    def of(cls, example: tuple[Any, ...]) -> "Packed":
        """Return the type of tuples like this one."""
        name = type(example).__name__
        parts = {}
        offset = 0
        for field, value in zip(getattr(example, "_fields", map(str, range(len(example)))), example, strict=True):
            kind = cls.of(value) if isinstance(value, tuple) else numba.typeof(value)
            parts[field] = Part(kind, offset, FIXED_WIDTHS.get(f"{name}.{field}"))
            offset += kind.words if isinstance(kind, Packed) else 1 + np.ndim(value)
        return cls(name, parts, offset)


def _word(builder: Any, words: Any, offset: int) -> Any:
    """Load a word, which LLVM is told will never change, so that it can keep it in a register."""
    word = builder.load(builder.gep(words, [_WORD(offset)]))
    word.set_metadata("invariant.load", builder.module.add_metadata([]))
    return word


class _Address(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Packed) -> None:
        super().__init__(manager, kind, WORDS)


class _Fields(AttributeTemplate):  # type: ignore[misc]
    key = Packed

    def generic_resolve(self, packed: Packed, field: str) -> Any:
        return packed.parts[field].kind if field in packed.parts else None


def _read_field(context: Any, builder: Any, packed: Packed, words: Any, field: str) -> Any:
    return packed.parts[field].read(context, builder, words)


register_model(Packed)(_Address)
infer_getattr(_Fields)
lower_getattr_generic(Packed)(_read_field)
