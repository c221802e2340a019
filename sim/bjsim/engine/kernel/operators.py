"""`Value`: Python operators that write LLVM instructions, for the kernel's stages and the solver's loops alike.

Only generic operations are written, and nothing is fused or reordered. So each CPU gets its own instructions, and all
give the same bits.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NoReturn

from llvmlite import ir

_INDEX = ir.IntType(32)


def _arithmetic(whole: str | None, real: str | None = None) -> Callable[[Value, Any], Value]:
    """Return an operator that writes one instruction for whole numbers, and another for real ones."""

    def apply(left: Value, right: Any) -> Value:
        first, second = in_one_type(left.builder, left, right)
        instruction = real if _is_real(first.type) else whole
        if instruction is None:
            raise TypeError(f"This operator does not take {first.type}.")
        return Value(left.builder, getattr(left.builder, instruction)(first, second))

    return apply


def _comparison(symbol: str) -> Callable[[Value, Any], Value]:
    def compare(left: Value, right: Any) -> Value:
        first, second = in_one_type(left.builder, left, right)
        instruction = left.builder.fcmp_ordered if _is_real(first.type) else left.builder.icmp_signed
        return Value(left.builder, instruction(symbol, first, second))

    return compare


class Value:
    """A number, or a vector with a number in each lane, that is known only when the compiled code runs.

    It acts like a numpy scalar or array of its type: whole numbers wrap round, and a number is broadcast to a vector.
    Comparisons are signed, and `>>` shifts in zeros.
    """

    def __init__(self, builder: Any, value: Any) -> None:
        self.builder = builder
        self.value = value

    __add__ = __radd__ = _arithmetic("add", "fadd")
    __sub__ = _arithmetic("sub", "fsub")
    __mul__ = __rmul__ = _arithmetic("mul", "fmul")
    __truediv__ = _arithmetic(None, "fdiv")
    __and__ = _arithmetic("and_")
    __or__ = _arithmetic("or_")
    __xor__ = _arithmetic("xor")
    __lshift__ = _arithmetic("shl")
    __rshift__ = _arithmetic("lshr")
    __lt__ = _comparison("<")
    __le__ = _comparison("<=")
    __gt__ = _comparison(">")
    __ge__ = _comparison(">=")
    __eq__ = _comparison("==")  # type: ignore[assignment]
    __ne__ = _comparison("!=")  # type: ignore[assignment]

    def __bool__(self) -> NoReturn:
        raise TypeError("A Python `if` runs while the code is written, before this value is known. Use `choose`.")

    def choose(self, if_true: Any, if_false: Any) -> Value:
        """Return `np.where(self, if_true, if_false)`, where this is a comparison."""
        return Value(self.builder, self.builder.select(self.value, *in_one_type(self.builder, if_true, if_false)))

    def below(self, other: Any) -> Value:
        """Return `self < other`, with both taken as unsigned."""
        return Value(self.builder, self.builder.icmp_unsigned("<", *in_one_type(self.builder, self, other)))

    def to(self, bits: int, *, signed: bool = False) -> Value:
        """Return a vector narrowed or widened to so many bits. A true comparison becomes 1, or -1 if `signed`."""
        if bits <= self.value.type.element.width:
            cast = self.builder.trunc
        elif signed:
            cast = self.builder.sext
        else:
            cast = self.builder.zext
        return Value(self.builder, cast(self.value, ir.VectorType(ir.IntType(bits), self._lanes)))

    def real(self) -> Value:
        """Return a vector of signed whole numbers as 32-bit floats."""
        return Value(self.builder, self.builder.sitofp(self.value, ir.VectorType(ir.FloatType(), self._lanes)))

    def halves(self) -> tuple[Value, Value]:
        """Return the bits of a 32-bit vector as two 16-bit ones, in the order that takes no shuffling with AVX2.

        In numpy the two are `self.view(np.uint16).reshape(-1, 2, 16)[:, half].ravel()`.
        """
        places = [lane // 16 * 32 + lane % 16 for lane in range(self._lanes)]
        return self._pieces(places), self._pieces([place + 16 for place in places])

    def low_and_high(self) -> tuple[Value, Value]:
        """Return each lane's own low and high 16 bits. With AVX-512 this takes fewer shuffles than narrowing twice."""
        places = range(0, 2 * self._lanes, 2)
        return self._pieces(list(places)), self._pieces([place + 1 for place in places])

    @property
    def _lanes(self) -> int:
        return int(self.value.type.count)

    def _pieces(self, places: list[int]) -> Value:
        pieces = self.builder.bitcast(self.value, ir.VectorType(ir.IntType(16), 2 * self._lanes))
        return Value(self.builder, shuffle(self.builder, pieces, pieces, places))


def splat(builder: Any, scalar: Any, lanes: int) -> Value:
    """Return a vector with one number in every lane."""
    first = builder.insert_element(ir.Constant(ir.VectorType(scalar.type, lanes), None), scalar, _INDEX(0))
    return Value(builder, shuffle(builder, first, first, [0] * lanes))


def shuffle(builder: Any, left: Any, right: Any, order: list[int]) -> Any:
    """Write `np.concatenate([left, right])[order]`."""
    return builder.shuffle_vector(left, right, ir.Constant(ir.VectorType(_INDEX, len(order)), order))


def in_one_type(builder: Any, *values: Any) -> list[Any]:
    """Return some values in the widest of their types: a vector over a number, and a real number over a whole one."""
    kinds = [value.value.type for value in values if isinstance(value, Value)]
    widest = max(kinds, key=lambda kind: (_is_vector(kind), _is_real(kind), _is_double(kind)))
    return [converted(builder, value, widest) for value in values]


def converted(builder: Any, value: Any, kind: Any) -> Any:
    """Return a `Value` or a Python number as an LLVM value of some type. Whole numbers must be as wide already."""
    if not isinstance(value, Value):
        return ir.Constant(kind, [value] * kind.count if _is_vector(kind) else value)
    own = value.value.type
    if own == kind:
        return value.value
    if _is_vector(kind) and not _is_vector(own):
        return splat(builder, converted(builder, value, kind.element), kind.count).value
    if not _is_real(kind):
        raise TypeError(f"{own} is not {kind}. Use `to` first.")
    if not _is_real(own):
        return builder.sitofp(value.value, kind)
    return builder.fpext(value.value, kind) if _is_double(kind) else builder.fptrunc(value.value, kind)


def _is_vector(kind: Any) -> bool:
    return isinstance(kind, ir.VectorType)


def _is_real(kind: Any) -> bool:
    return not isinstance(getattr(kind, "element", kind), ir.IntType)


def _is_double(kind: Any) -> bool:
    return isinstance(getattr(kind, "element", kind), ir.DoubleType)
