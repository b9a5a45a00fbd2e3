"""Four float32 numbers that compiled code handles as one, in the processor's vector registers.

Lanes add, subtract, multiply and divide with each other and with plain numbers, and `lanes[i]` is
one of them. They exist only inside kernels.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core.cgutils import get_or_insert_function, unpack_tuple
from numba.extending import intrinsic, models, overload, register_model

Lanes = Any

_VECTOR = ir.VectorType(ir.FloatType(), 4)
_BYTES = ir.VectorType(ir.IntType(8), 4)
_FAST = ("fast",)


class _LanesType(types.Type):  # type: ignore[misc]
    pass


_LANES = _LanesType("Lanes")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _VECTOR)


def _instruction(result: Any, *wanted: Any) -> Callable[[Any], Any]:
    """Turn `emit(builder, *values)` into a function that kernels can call.

    Each argument is first made the `wanted` type: a number fills all four lanes, and an array
    (`None`) becomes the address of its first element.
    """

    def convert(context: Any, builder: Any, value: Any, kind: Any, want: Any) -> Any:
        if want is None:
            return context.make_array(kind)(context, builder, value).data
        if want is _LANES and kind is not _LANES:
            return _gather(builder, *[context.cast(builder, value, kind, types.float32)] * 4)
        return context.cast(builder, value, kind, want)

    def decorate(emit: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            given = zip(unpack_tuple(builder, values[0]), signature.args[0], wanted, strict=True)
            return emit(builder, *(convert(context, builder, *each) for each in given))

        def typed(_: Any, *arguments: Any) -> Any:
            return result(types.StarArgTuple.from_types(arguments)), generate

        return intrinsic(typed)

    return decorate


def _gather(builder: Any, *numbers: Any) -> Any:
    vector = ir.Constant(_VECTOR, None)
    for lane, number in enumerate(numbers):
        vector = builder.insert_element(vector, number, ir.IntType(32)(lane))
    return vector


def _address(builder: Any, array: Any, index: Any, kind: Any) -> Any:
    return builder.bitcast(builder.gep(array, [index]), kind.as_pointer())


lanes = _instruction(_LANES, *[types.float32] * 4)(_gather)


@_instruction(_LANES, None, types.intp)
def load(builder: Any, array: Any, index: Any) -> Any:
    """Four numbers from a flat index of a contiguous float32 array."""
    return builder.load(_address(builder, array, index, _VECTOR), align=4, typ=_VECTOR)


@_instruction(_LANES, None, types.intp)
def load_bytes(builder: Any, array: Any, index: Any) -> Any:
    """Four numbers from a flat index of a contiguous uint8 array."""
    loaded = builder.load(_address(builder, array, index, _BYTES), align=1, typ=_BYTES)
    return builder.uitofp(loaded, _VECTOR)


@_instruction(types.none, None, types.intp, _LANES)
def store(builder: Any, array: Any, index: Any, values: Any) -> None:
    builder.store(values, _address(builder, array, index, _VECTOR), align=4)


@_instruction(_LANES, _LANES, _LANES, _LANES, _LANES)
def where_greater(builder: Any, one: Any, other: Any, then: Any, otherwise: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", one, other, flags=_FAST), then, otherwise)


def _call(name: str, count: int) -> Any:
    def emit(builder: Any, *values: Any) -> Any:
        kind = ir.FunctionType(_VECTOR, [_VECTOR] * count)
        function = get_or_insert_function(builder.module, kind, f"llvm.{name}.v4f32")
        return builder.call(function, values, fastmath=_FAST)

    return _instruction(_LANES, *[_LANES] * count)(emit)


least, greatest, root = _call("minnum", 2), _call("maxnum", 2), _call("sqrt", 1)


def _teach(operation: Any, instruction: Any) -> None:
    @overload(operation, jit_options={"forceinline": True})  # type: ignore[untyped-decorator]
    def choose(one: Any, other: Any) -> Any:
        if _LANES in (one, other):
            return lambda one, other: instruction(one, other)
        return None

    choose.__annotations__.clear()


def _arithmetic(name: str) -> Any:
    return _instruction(_LANES, _LANES, _LANES)(
        lambda builder, one, other: getattr(builder, name)(one, other, flags=_FAST)
    )


for _name, _llvm in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
    _teach(getattr(operator, _name), _arithmetic(_llvm))
    _teach(getattr(operator, "i" + _name), _arithmetic(_llvm))
_teach(
    operator.getitem, _instruction(types.float32, _LANES, types.int32)(ir.IRBuilder.extract_element)
)
