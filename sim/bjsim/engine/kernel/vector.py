"""Portable vector code: Python operators that emit LLVM vector instructions.

Plain numba widens 16-bit arithmetic to 64 bits. A `stage` keeps every lane as narrow as it is written.
Only generic LLVM operations are used, so each CPU gets its own instructions and the same results.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from bjsim.engine.kernel.machine_code import prefetch, this_machine
from bjsim.engine.kernel.memory import LANES, LEDGER_WIDTH

_BYTE, _INDEX, _LONG = ir.IntType(8), ir.IntType(32), ir.IntType(64)
_INTERLEAVED = [0, 1, 2, 3, 8, 9, 10, 11, 4, 5, 6, 7, 12, 13, 14, 15]  # 16 lanes, as unpacking leaves them
_REGISTER_LANES = 32 if "+avx512bw" in this_machine()[2] else 16  # of 16 bits each


def _operator(whole: str, real: str = "") -> Callable[[Vector, Vector | int], Vector]:
    def apply(left: Vector, right: Vector | int) -> Vector:
        name = real if isinstance(left.value.type.element, ir.FloatType) else whole
        return Vector(left.builder, getattr(left.builder, name)(left.value, left.alike(right)))

    return apply


def _comparison(symbol: str) -> Callable[[Vector, Vector | int], Vector]:
    def compare(left: Vector, right: Vector | int) -> Vector:
        return Vector(left.builder, left.builder.icmp_signed(symbol, left.value, left.alike(right)))

    return compare


class Vector:
    """One value in each of some lanes. Comparisons are signed, and `>>` shifts in zeros."""

    def __init__(self, builder: Any, value: Any) -> None:
        self.builder, self.value, self.width = builder, value, value.type.count

    __add__, __sub__, __mul__ = _operator("add", "fadd"), _operator("sub", "fsub"), _operator("mul", "fmul")
    __and__, __or__, __xor__ = _operator("and_"), _operator("or_"), _operator("xor")
    __lshift__, __rshift__, __truediv__ = _operator("shl"), _operator("lshr"), _operator("", "fdiv")
    __lt__, __ge__, equals = _comparison("<"), _comparison(">="), _comparison("==")

    def alike(self, other: Vector | int) -> Any:
        return other.value if isinstance(other, Vector) else ir.Constant(self.value.type, [other] * self.width)

    def to(self, bits: int, *, signed: bool = False) -> Vector:
        """Narrow or widen. A true comparison becomes 1, or -1 if `signed`."""
        wider = self.builder.sext if signed else self.builder.zext
        cast = wider if bits > self.value.type.element.width else self.builder.trunc
        return Vector(self.builder, cast(self.value, ir.VectorType(ir.IntType(bits), self.width)))

    def halves(self) -> tuple[Vector, Vector]:
        """The same bits as two 16-bit vectors, in memory order: bits move within each 16 lanes."""
        pieces = self.builder.bitcast(self.value, ir.VectorType(ir.IntType(16), 2 * self.width))
        places = [lane // 16 * 32 + lane % 16 for lane in range(self.width)]
        first, second = (_shuffle(self.builder, pieces, pieces, [n + place for place in places]) for n in (0, 16))
        return Vector(self.builder, first), Vector(self.builder, second)

    def low_and_high(self) -> tuple[Vector, Vector]:
        """Each lane's own two 16-bit parts. With AVX-512 this takes fewer shuffles than narrowing twice."""
        pieces = self.builder.bitcast(self.value, ir.VectorType(ir.IntType(16), 2 * self.width))
        low, high = (_shuffle(self.builder, pieces, pieces, list(range(part, 2 * self.width, 2))) for part in (0, 1))
        return Vector(self.builder, low), Vector(self.builder, high)

    def real(self) -> Vector:
        return Vector(self.builder, self.builder.sitofp(self.value, ir.VectorType(ir.FloatType(), self.width)))

    def choose(self, if_true: Vector | int, if_false: Vector | int) -> Vector:
        """Lane by lane, by a comparison."""
        model = if_true if isinstance(if_true, Vector) else if_false
        assert isinstance(model, Vector)
        return Vector(self.builder, self.builder.select(self.value, model.alike(if_true), model.alike(if_false)))

    def below(self, other: Vector | int) -> Vector:
        """Unsigned `<`."""
        return Vector(self.builder, self.builder.icmp_unsigned("<", self.value, self.alike(other)))


def _splat(builder: Any, scalar: Any, width: int) -> Vector:
    one = builder.insert_element(ir.Constant(ir.VectorType(scalar.type, width), None), scalar, _INDEX(0))
    return Vector(builder, _shuffle(builder, one, one, [0] * width))


def _shuffle(builder: Any, left: Any, right: Any, order: list[int]) -> Any:
    return builder.shuffle_vector(left, right, ir.Constant(ir.VectorType(_INDEX, len(order)), order))


def _multiply_pairs(builder: Any, left: Any, right: Any) -> Any:
    """Sixteen signed 16-bit products, neighbours added into eight 32-bit sums."""
    products = (Vector(builder, left).to(32, signed=True) * Vector(builder, right).to(32, signed=True)).value
    return builder.add(*(_shuffle(builder, products, products, list(range(side, 16, 2))) for side in (0, 1)))


def _permute(builder: Any, items: Any, order: Any) -> Any:
    """Sixteen bytes in an order known only at run time. LLVM makes this one byte shuffle."""
    permuted = ir.Constant(items.type, None)
    for byte in map(_INDEX, range(16)):
        item = builder.extract_element(items, builder.extract_element(order, byte))
        permuted = builder.insert_element(permuted, item, byte)
    return permuted


class Block:
    """An array inside a stage. `memory[row]` is the current lanes of a row of LANES items."""

    def __init__(self, builder: Any, before: Any, data: Any, item: Any, first_lane: Any, width: int) -> None:
        self._builder, self._data, self._item, self._first_lane, self._width = builder, data, item, first_lane, width
        self._before = before  # the code that leads to the loop over lanes

    def __getitem__(self, row: int) -> Vector:
        pointer = self._pointer(self._place(row * LANES), ir.VectorType(self._item, self._width))
        return Vector(self._builder, self._builder.load(pointer, align=1))

    def __setitem__(self, row: int, vector: Vector) -> None:
        place = self._place(row * LANES)
        self._builder.store(vector.value, self._pointer(place, vector.value.type), align=1)

    def item(self, place: int) -> Vector:
        """One item, in every lane. It is read once, before the first lanes, so the stage must not write it."""
        with self._builder.goto_block(self._before):
            return _splat(self._builder, self._builder.load(self._pointer(_LONG(place), self._item)), self._width)

    def dot(self, places: Block, row: int, extra: Block, weights: list[Vector]) -> Vector:
        """For 16 lanes: the ten 16-bit items from each lane's place, plus `extra`'s, times the weights, summed.

        Items stay in pairs, and lanes within their 128 bits, so that a shuffle is one instruction, and so is
        a pair's multiply and add.
        """
        assert self._width == len(_INTERLEAVED)
        builder, sums = self._builder, []
        starts = [places._index(places._place(row * LANES + lane)) for lane in range(16)]
        for lanes in (_INTERLEAVED[:8], _INTERLEAVED[8:]):
            total = ir.Constant(ir.VectorType(_INDEX, 8), None)
            for first, pair in zip(range(0, 10, 2), self._five_pairs([starts[lane] for lane in lanes]), strict=True):
                added = _splat(builder, builder.load(extra._pointer(_LONG(first), _INDEX), align=1), 8).value
                items = builder.add(*(builder.bitcast(one, weights[0].value.type) for one in (pair, added)))
                order = [lane + side for lane in lanes for side in (0, 16)]
                factors = _shuffle(builder, weights[first].value, weights[first + 1].value, order)
                total = builder.add(total, _multiply_pairs(builder, items, factors))
            sums.append(total)
        return Vector(builder, _shuffle(builder, sums[0], sums[1], [_INTERLEAVED.index(lane) for lane in range(16)]))

    def _five_pairs(self, starts: list[Any]) -> list[Any]:
        """The five 32-bit words from each of eight places, as a vector for each word."""
        builder = self._builder
        fours = [builder.load(self._pointer(start, ir.VectorType(_INDEX, 4)), align=1) for start in starts]
        words = [_shuffle(builder, fours[i], fours[i + 4], list(range(8))) for i in range(4)]
        for step, order in ((1, [0, 8, 1, 9, 4, 12, 5, 13]), (2, [0, 1, 8, 9, 4, 5, 12, 13])):  # a transpose
            partners = [(words[i], words[i + step]) for i in range(4) if not i & step]
            words = [_shuffle(builder, a, b, [i + half for i in order]) for a, b in partners for half in (0, 2)]
        fifth = ir.Constant(words[0].type, None)
        for lane, start in enumerate(starts):
            word = builder.load(self._pointer(builder.add(start, _LONG(8)), _INDEX), align=1)
            fifth = builder.insert_element(fifth, word, _INDEX(lane))
        return [*words, fifth]

    def look_up(self, row: int, table: Block, places_row: int) -> None:
        """`self[row] = table[self[places_row]]`, in 32 bits and stored in fours: measured faster than a gather."""
        builder = self._builder
        for lane in range(0, self._width, 4):
            four = ir.Constant(ir.VectorType(_INDEX, 4), None)
            for one in range(4):
                place = self._index(self._place(places_row * LANES + lane + one))
                four = builder.insert_element(four, builder.load(table._pointer(place, _INDEX)), _INDEX(one))
            builder.store(four, self._pointer(self._place(row * LANES + lane), four.type), align=1)

    def prefetch(self, places: Block, row: int) -> None:
        """Ask for the item at each lane's place to be brought into the cache, without waiting for it."""
        for lane in range(self._width):
            prefetch(self._builder, self._pointer(places._index(places._place(row * LANES + lane)), _BYTE))

    def mark(self, row: int, chosen: Vector) -> None:
        """Store a comparison in a row of bits."""
        builder, piece = self._builder, ir.IntType(self._width)
        place = builder.udiv(self._place(row * LANES), _LONG(self._width))
        pieces = builder.bitcast(self._data, piece.as_pointer())
        builder.store(builder.bitcast(chosen.value, piece), builder.gep(pieces, [place]))

    def _place(self, offset: int) -> Any:
        return self._builder.add(self._first_lane, _LONG(offset))

    def _index(self, place: Any) -> Any:
        return self._builder.zext(self._builder.load(self._pointer(place, _INDEX)), _LONG)

    def _pointer(self, place: Any, kind: Any) -> Any:
        return self._builder.bitcast(self._builder.gep(self._data, [place]), kind.as_pointer())


def stage(body: Callable[..., None], width: int = _REGISTER_LANES) -> Any:
    """Compile `body` to run over all lanes. Jitted code calls it with one tuple of its arguments.

    Arrays arrive as `Block` and integers as 32-bit vectors. `width` lanes go at once, in as many of the
    CPU's registers as that takes; it affects only the speed.
    """

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        given = [
            (kind, context.make_array(kind)(context, builder, value).data if isinstance(kind, types.Array) else value)
            for kind, value in zip(signature.args[0], cgutils.unpack_tuple(builder, arguments[0]), strict=True)
        ]
        before = builder.block
        with cgutils.for_range_slice(builder, _LONG(0), _LONG(LANES), _LONG(width)) as (first_lane, _):
            inputs = [
                Block(builder, before, value, context.get_data_type(kind.dtype), first_lane, width)
                if isinstance(kind, types.Array)
                else _splat(builder, context.cast(builder, value, kind, types.int32), width)
                for kind, value in given
            ]
            body(*inputs)
        return context.get_dummy_value()

    def typed(typing_context: Any, arguments: Any) -> Any:
        return types.none(arguments), emit

    return intrinsic(typed)


def _append(builder: Any, out: Any, length: Any, marks: Any, chosen: Callable[[Any, Any], Any]) -> Any:
    """Append `chosen(eight, mask)` for each eight lanes, with no branch, and return the list's new length.

    It writes up to eight items past that. The marks are read 64 at a time, so that no store's address
    waits for a load: where a CPU may not guess such addresses, every later load would wait too.
    """
    count = cgutils.alloca_once_value(builder, length)
    with cgutils.for_range(builder, _LONG(LANES // 64)) as loop:
        word, length = builder.load(builder.gep(marks, [loop.index]), align=1), builder.load(count)
        for eighth in range(8):
            mask = builder.and_(builder.lshr(word, _LONG(8 * eighth)), _LONG(255))
            items = chosen(builder.add(builder.mul(loop.index, _LONG(8)), _LONG(eighth)), mask)
            builder.store(items, builder.bitcast(builder.gep(out, [length]), items.type.as_pointer()), align=1)
            length = builder.add(length, builder.ctpop(mask))
        builder.store(length, count)
    return builder.load(count)


def _marked_first(builder: Any, mask: Any, size: int) -> Any:
    """The places of the marked items' bytes, among eight items of `size` bytes. For 0b101 and 2: 0, 1, 4, 5."""
    kind = ir.VectorType(_BYTE, 8 * size)
    orders = [[byte for byte in range(8 * size) if bits >> byte // size & 1] for bits in range(256)]
    rows = [ir.Constant(kind, order + [0] * (8 * size - len(order))) for order in orders]
    name = f"marked_first_{size}"
    table = builder.module.globals.get(name) or cgutils.global_constant(
        builder, name, ir.Constant(ir.ArrayType(kind, 256), rows)
    )
    return builder.load(builder.gep(table, [_LONG(0), mask]))


def _data(context: Any, builder: Any, signature: Any, arguments: Any, place: int) -> Any:
    return context.make_array(signature.args[place])(context, builder, arguments[place]).data


def _append_marked(typing_context: Any, target: Any, length: Any, values: Any, marks: Any) -> Any:
    """Append a row's marked 16-bit values to a list, and return its new length."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        out, source, bits = (_data(context, builder, signature, arguments, place) for place in (0, 2, 3))
        source = builder.bitcast(source, ir.VectorType(_BYTE, 16).as_pointer())

        def chosen(eight: Any, mask: Any) -> Any:
            items = builder.load(builder.gep(source, [eight]), align=1)
            return _permute(builder, items, _marked_first(builder, mask, 2))

        return _append(builder, out, arguments[1], bits, chosen)

    return types.int64(target, types.int64, values, marks), emit


def _list_lanes(typing_context: Any, target: Any, marks: Any) -> Any:
    """List the marked lanes' numbers, a byte each, and say how many there are."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        out, bits = (_data(context, builder, signature, arguments, place) for place in (0, 1))

        def chosen(eight: Any, mask: Any) -> Any:
            places = builder.bitcast(_marked_first(builder, mask, 1), _LONG)
            return builder.add(places, builder.mul(eight, _LONG(0x0808080808080808)))

        return _append(builder, out, _LONG(0), bits, chosen)

    return types.int64(target, marks), emit


def _lowest_bit(typing_context: Any, word: Any) -> Any:
    """The place of a word's lowest set bit; 64 if there is none."""
    return types.uint64(types.uint64), lambda _, builder, __, arguments: builder.cttz(arguments[0], ir.IntType(1)(0))


def _vector_at(context: Any, builder: Any, signature: Any, arguments: Any, place: int) -> Any:
    """A pointer to a ledger's width of an array, by the number that follows the array among the arguments."""
    data = _data(context, builder, signature, arguments, place)
    vectors = builder.bitcast(data, ir.VectorType(ir.IntType(16), LEDGER_WIDTH).as_pointer())
    return builder.gep(vectors, [arguments[place + 1]])


def _add_vector(typing_context: Any, target: Any, target_place: Any, source: Any, source_place: Any) -> Any:
    """`target[target_place] += source[source_place]`, for arrays that are seen as such vectors."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        to, origin = (_vector_at(context, builder, signature, arguments, place) for place in (0, 2))
        builder.store(builder.add(builder.load(to, align=1), builder.load(origin, align=1)), to, align=1)
        return context.get_dummy_value()

    return types.none(target, types.uint64, source, types.uint64), emit


def _clear_vector(typing_context: Any, target: Any, place: Any) -> Any:
    """`target[place] = 0`, likewise."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        zeros = ir.Constant(ir.VectorType(ir.IntType(16), LEDGER_WIDTH), None)
        builder.store(zeros, _vector_at(context, builder, signature, arguments, 0), align=1)
        return context.get_dummy_value()

    return types.none(target, types.uint64), emit


append_marked = intrinsic(_append_marked)
list_lanes = intrinsic(_list_lanes)
lowest_bit = intrinsic(_lowest_bit)
add_vector = intrinsic(_add_vector)
clear_vector = intrinsic(_clear_vector)
