"""Four float32 numbers that compiled code handles as one, in the processor's vector registers.

Lanes add, subtract, multiply and divide with each other and with plain numbers, and `lanes[i]` is
one of them. They exist only inside kernels. An index is into the flat memory of a contiguous
array, and is not checked.
"""

import operator
from collections.abc import Callable, Iterable, Iterator
from functools import partial, reduce
from typing import Any

from llvmlite import ir
from numba import types
from numba.core.cgutils import get_or_insert_function, int32_t, pack_array, unpack_tuple, voidptr_t
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

Lanes = Any
Quad = tuple[Lanes, Lanes, Lanes, Lanes]

STEPS = 128
"""`sample` tells this many places between two texels apart, so that a weight fits in a byte."""


def _whole(bits: int, count: int) -> Any:
    return ir.VectorType(ir.IntType(bits), count)


_VECTOR, _INTEGERS = ir.VectorType(ir.FloatType(), 4), _whole(32, 4)
_FAST = ("fast",)


class _LanesType(types.Type):  # type: ignore[misc]
    pass


_LANES = _LanesType("Lanes")
_QUAD = types.UniTuple(_LANES, 4)


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _VECTOR)


def _instruction(result: Any, *wanted: Any) -> Callable[[Any], Any]:
    """Turn `emit(builder, *values)` into a function that kernels can call."""

    def decorate(emit: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            given = unpack_tuple(builder, values[0])
            return emit(builder, *_convert(context, builder, given, signature.args[0], wanted))

        def typed(_: Any, *arguments: Any) -> Any:
            return result(types.StarArgTuple.from_types(arguments)), generate

        return intrinsic(typed)

    return decorate


def _convert(context: Any, builder: Any, values: Any, kinds: Any, wanted: Any) -> Iterator[Any]:
    """Make each value the `wanted` type.

    A number fills all four lanes, and an array (`None`) becomes the address of its first element.
    """
    for value, kind, want in zip(values, kinds, wanted, strict=True):
        if want is None:
            yield context.make_array(kind)(context, builder, value).data
        elif want is _LANES and kind is not _LANES:
            yield _repeat(builder, context.cast(builder, value, kind, types.float32))
        else:
            yield context.cast(builder, value, kind, want)


def _gather(builder: Any, *numbers: Any) -> Any:
    vector = ir.VectorType(numbers[0].type, len(numbers))(None)
    for lane, number in enumerate(numbers):
        vector = builder.insert_element(vector, number, ir.IntType(32)(lane))
    return vector


def _repeat(builder: Any, number: Any) -> Any:
    return _gather(builder, *[number] * 4)


def _pick(builder: Any, lanes: Iterable[int], one: Any, other: Any = None) -> Any:
    """A vector of some lanes of `one` and `other`, counted on from the one to the other."""
    picked = list(lanes)
    return builder.shuffle_vector(one, other or one, _whole(32, len(picked))(picked))


def _load(builder: Any, array: Any, index: Any, kind: Any = _VECTOR) -> Any:
    address = builder.bitcast(builder.gep(array, [index]), kind.as_pointer())
    return builder.load(address, align=1, typ=kind)


def _store(builder: Any, array: Any, index: Any, value: Any) -> None:
    address = builder.bitcast(builder.gep(array, [index]), value.type.as_pointer())
    builder.store(value, address, align=1)


lanes = _instruction(_LANES, *[types.float32] * 4)(_gather)
load = _instruction(_LANES, None, types.intp)(_load)
store = _instruction(types.none, None, types.intp, _LANES)(_store)


@_instruction(types.none, None, types.intp)
def fetch(builder: Any, array: Any, index: Any) -> None:
    """Start to bring a number into the cache, to be read soon."""
    address = builder.bitcast(builder.gep(array, [index]), voidptr_t)
    kind = ir.FunctionType(ir.VoidType(), [voidptr_t, *[int32_t] * 3])
    read_and_keep_data = map(int32_t, (0, 3, 1))
    function = get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    builder.call(function, [address, *read_and_keep_data])


@_instruction(_LANES, _LANES, _LANES, _LANES, _LANES)
def where_greater(builder: Any, one: Any, other: Any, then: Any, otherwise: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", one, other, flags=_FAST), then, otherwise)


@_instruction(_QUAD, _LANES, _LANES, _LANES, _LANES)
def transposed(builder: Any, a: Any, b: Any, c: Any, d: Any) -> Any:
    """The first lanes of four values, their second lanes, and so on."""
    quad = [a, b, c, d]
    for _ in range(2):
        halves = (0, 4, 1, 5), (2, 6, 3, 7)
        quad = [_pick(builder, half, quad[i], quad[i + 2]) for i in (0, 1) for half in halves]
    return pack_array(builder, quad)


@_instruction(types.none, None, types.intp, types.uint32, _LANES, _LANES)
def mark_greater(builder: Any, array: Any, index: Any, mark: Any, one: Any, other: Any) -> None:
    """Of four numbers in a uint32 array, set those to `mark` whose lane is greater in `one`."""
    greater = builder.fcmp_ordered(">", one, other, flags=_FAST)
    held = _load(builder, array, index, _INTEGERS)
    _store(builder, array, index, builder.select(greater, _repeat(builder, mark), held))


@_instruction(_LANES, None, types.intp)
def unlike_bits(builder: Any, array: Any, index: Any) -> Any:
    """For each column of 4 x 4 numbers in a uint32 array, the bits that they do not all share."""
    starts = (builder.add(index, index.type(4 * row)) for row in range(4))
    first, *others = (_load(builder, array, start, _INTEGERS) for start in starts)
    unlike = reduce(builder.or_, (builder.xor(first, other) for other in others))
    return builder.uitofp(unlike, _VECTOR)


@_instruction(types.UniTuple(_LANES, 3), None, types.intp)
def load_pixels(builder: Any, array: Any, index: Any) -> Any:
    """The red, the green and the blue of four pixels of three bytes."""
    pixels = _load(builder, array, index, _whole(8, 12))
    colours = (_pick(builder, range(colour, 12, 3), pixels) for colour in range(3))
    return pack_array(builder, [builder.uitofp(colour, _VECTOR) for colour in colours])


@_instruction(types.none, None, types.intp, _LANES, _LANES, _LANES)
def store_pixels(builder: Any, array: Any, index: Any, *colours: Any) -> None:
    """Store four pixels of three bytes, from red, green and blue between 0 and 255."""
    pixels = _INTEGERS([0] * 4)
    for place, colour in enumerate(colours):
        moved = builder.shl(builder.fptosi(colour, _INTEGERS), _INTEGERS([8 * place] * 4))
        pixels = builder.or_(pixels, moved)
    filled = (byte for byte in range(16) if byte % 4 < 3)
    _store(builder, array, index, _pick(builder, filled, builder.bitcast(pixels, _whole(8, 16))))


@_instruction(_QUAD, None, types.uint32, types.uint32, _LANES, _LANES)
def sample(builder: Any, texture: Any, height: Any, width: Any, u: Any, v: Any) -> Any:
    """The colours at four places of a (height, width, 4) uint8 texture, each mixed of four texels.

    They run from 0 to 255 times `STEPS` squared. Whole numbers take half the work of floats.
    """

    def split(place: Any, size: Any) -> tuple[Any, Any]:
        """The texel before each place, which is inside whatever the place, and the steps on."""
        steps = builder.fptosi(builder.fmul(place, _VECTOR([STEPS] * 4)), _INTEGERS)
        texel = builder.udiv(steps, _INTEGERS([STEPS] * 4))
        last = _repeat(builder, builder.sub(size, size.type(2)))
        texel = builder.select(builder.icmp_unsigned("<", texel, last), texel, last)
        return texel, builder.urem(steps, _INTEGERS([STEPS] * 4))

    def mix(one: Any, other: Any, steps: Any, lane: int) -> Any:
        bits, count = one.type.element.width, one.type.count
        weighted = []
        for values, weights in (one, builder.sub(_INTEGERS([STEPS] * 4), steps)), (other, steps):
            narrow = builder.bitcast(weights, _whole(bits, 128 // bits))
            weight = _pick(builder, [lane * 32 // bits] * count, narrow)
            wide = (builder.zext(each, _whole(2 * bits, count)) for each in (values, weight))
            weighted.append(builder.mul(*wide))
        return builder.add(*weighted)

    (columns, right), (rows, down) = split(u, width), split(v, height)
    texels = builder.add(builder.mul(rows, _repeat(builder, width)), columns)
    long, colours = ir.IntType(64), []
    for lane in range(4):
        upper = builder.zext(builder.extract_element(texels, long(lane)), long)
        starts = upper, builder.add(upper, builder.zext(width, long))
        pairs = (_load(builder, texture, builder.mul(i, long(4)), _whole(8, 8)) for i in starts)
        pair = mix(next(pairs), next(pairs), down, lane)
        mixed = mix(_pick(builder, range(4), pair), _pick(builder, range(4, 8), pair), right, lane)
        colours.append(builder.sitofp(mixed, _VECTOR))
    return pack_array(builder, colours)


def _call(name: str, count: int, result: Any = _LANES) -> Any:
    def emit(builder: Any, *values: Any) -> Any:
        kind = ir.FunctionType(_VECTOR if result is _LANES else ir.FloatType(), [_VECTOR] * count)
        function = get_or_insert_function(builder.module, kind, f"llvm.{name}.v4f32")
        return builder.call(function, values, fastmath=_FAST)

    return _instruction(result, *[_LANES] * count)(emit)


least, greatest, root = _call("minnum", 2), _call("maxnum", 2), _call("sqrt", 1)
lowest, highest = (_call(f"vector.reduce.{name}", 1, types.float32) for name in ("fmin", "fmax"))
"""The least and the greatest of the four lanes."""


def _teach(operation: Any, emit: Any, result: Any, *wanted: Any) -> None:
    """Make an operator work on lanes. An `overload` would compile a function for each use."""

    @type_callable(operation)  # type: ignore[untyped-decorator]
    def typed(_: Any) -> Any:
        return lambda one, other: result if _LANES in (one, other) else None

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return emit(builder, *_convert(context, builder, values, signature.args, wanted))

    for kinds in (_LANES, _LANES), (_LANES, types.Number), (types.Number, _LANES):
        lower_builtin(operation, *kinds)(generate)


for _name, _llvm in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
    for _operation in getattr(operator, _name), getattr(operator, "i" + _name):
        _teach(_operation, partial(getattr(ir.IRBuilder, _llvm), flags=_FAST), *[_LANES] * 3)
_teach(operator.getitem, ir.IRBuilder.extract_element, types.float32, _LANES, types.int32)
