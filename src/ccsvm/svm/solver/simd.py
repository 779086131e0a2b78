"""A vector of floats as a numba type, because numba vectorises neither `exp` nor `argmax`.

The code is plain LLVM vector arithmetic, which LLVM maps to whatever the processor has.
Scalars are accepted wherever a vector is. Offsets count elements of a C-contiguous array.
"""

import math
import operator
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils, codegen, config
from numba.extending import lower_builtin, models, register_model, type_callable
from numpy.polynomial import chebyshev

# The width is part of the compiled code, so it must follow the target that numba keys its cache
# on. That is not the host when NUMBA_CPU_NAME or NUMBA_CPU_FEATURES is set.
_TARGET_FEATURES = getattr(config, "CPU_FEATURES", None)
if _TARGET_FEATURES is None:
    _TARGET_FEATURES = codegen.get_host_cpu_features()
# Two registers' worth, so that consecutive operations do not wait for each other.
VECTOR_BYTES = 128 if "+avx512f" in _TARGET_FEATURES.split(",") else 64
FLOATS, DOUBLES = VECTOR_BYTES // 4, VECTOR_BYTES // 8
SQUARE = 8  # the side of what `transpose` turns: a register of float32 on AVX2
_INDEX = ir.IntType(32)
intrinsic: Callable[..., Any] = extending.intrinsic  # its own hints keep the `typing` argument


@cache
def lanes(dtype: Any) -> int:
    """The number of values in a vector."""
    return VECTOR_BYTES // np.dtype(dtype).itemsize


def padded(count: int) -> int:
    """`count` rounded up to whole vectors of either precision."""
    return count + -count % FLOATS


class Vector(types.Type):
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        self.lanes = lanes(dtype.name)
        super().__init__(f"Vector({dtype}, {self.lanes})")


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: Vector) -> None:
        element = manager.lookup(vector.dtype).get_value_type()
        super().__init__(manager, vector, ir.VectorType(element, vector.lanes))


def _broadcast(context: Any, builder: Any, value: Any, kind: Any, vector: Vector) -> Any:
    if isinstance(kind, Vector):
        return value
    empty = ir.Constant(context.get_value_type(vector), ir.Undefined)
    scalar = context.cast(builder, value, kind, vector.dtype)
    first = builder.insert_element(empty, scalar, _INDEX(0))
    return builder.shuffle_vector(first, empty, ir.VectorType(_INDEX, vector.lanes)(None))


def _call(builder: Any, name: str, *values: Any) -> Any:
    kind = values[0].type
    signature = ir.FunctionType(kind, [kind] * len(values))
    is_vector = isinstance(kind, ir.VectorType)
    suffix = f"v{kind.count}{kind.element.intrinsic_name}" if is_vector else kind.intrinsic_name
    full_name = f"llvm.{name}.{suffix}"
    return builder.call(
        cgutils.get_or_insert_function(builder.module, signature, full_name), values
    )


def _define(function: Any, emit: Callable[..., Any], *operands: Any) -> Any:
    """Make `function` work lane by lane, as the instructions that `emit` builds."""

    def result_type(a: Any, b: Any = None, c: Any = None, d: Any = None) -> Any:
        return a if isinstance(a, Vector) else None

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pairs = zip(values, signature.args, strict=True)
        return emit(builder, *(_broadcast(context, builder, *p, signature.args[0]) for p in pairs))

    type_callable(function)(lambda context: result_type)
    lower_builtin(function, Vector, *operands)(lower)
    return function


def _lanewise(emit: Callable[..., Any]) -> Any:
    def only_in_numba(*vectors: Any) -> None:
        raise TypeError(f"{emit.__name__} works only in compiled code")

    return _define(only_in_numba, emit, types.VarArg(types.Any))


for _operator, _instruction in [
    (operator.add, ir.IRBuilder.fadd),
    (operator.sub, ir.IRBuilder.fsub),
    (operator.mul, ir.IRBuilder.fmul),
    (operator.truediv, ir.IRBuilder.fdiv),
]:
    _define(_operator, _instruction, types.Any)


def _larger(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", a, b), a, b)


maximum = _lanewise(_larger)


@_lanewise
def absolute(builder: Any, a: Any) -> Any:
    return _call(builder, "fabs", a)


@_lanewise
def multiply_add(builder: Any, a: Any, b: Any, c: Any) -> Any:
    return _call(builder, "fmuladd", a, b, c)


@_lanewise
def where_greater(builder: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", a, b), then, otherwise)


def _integers(kind: Any) -> Any:
    return ir.VectorType(ir.IntType(32 if kind.element == ir.FloatType() else 64), kind.count)


@_lanewise
def with_low_bits(builder: Any, value: Any, low: Any, mask: Any) -> Any:
    """`value`, with the bits of `low` in place of those that `mask` has."""
    high, low, mask = (builder.bitcast(v, _integers(v.type)) for v in (value, low, mask))
    return builder.bitcast(builder.or_(builder.and_(high, builder.not_(mask)), low), value.type)


@_lanewise
def decay_minus_one(builder: Any, exponent: Any) -> Any:
    """`exp(min(exponent, 0)) - 1`, as `2^k * exp(r) - 1` with a polynomial in the small `r`."""
    single = exponent.type.element == ir.FloatType()
    mantissa, bias, terms = (23, 127, 6) if single else (52, 1023, 10)

    def constant(value: float, kind: Any = exponent.type) -> Any:
        return kind([value] * kind.count)

    below_zero = builder.fcmp_ordered("<", exponent, constant(0.0))
    x = _larger(builder, builder.select(below_zero, exponent, constant(0.0)), constant(-60.0))
    # Adding this rounds to an integer, and leaves the exponent field of 2^k in the low bits.
    rounder = constant(1.5 * 2.0**mantissa + bias)
    rounded = _call(builder, "fmuladd", x, constant(1 / math.log(2)), rounder)
    r = _call(builder, "fmuladd", builder.fsub(rounded, rounder), constant(-math.log(2)), x)
    series, *lower_terms = map(constant, _exp_series(terms))
    for term in lower_terms:
        series = _call(builder, "fmuladd", series, r, term)
    integers = _integers(x.type)
    shifted = builder.shl(builder.bitcast(rounded, integers), constant(mantissa, integers))
    power = builder.bitcast(shifted, x.type)
    rest = builder.fsub(power, constant(1.0))
    return _call(builder, "fmuladd", power, builder.fmul(series, r), rest)


def _exp_series(terms: int) -> list[float]:
    """Coefficients of `(exp(r) - 1) / r` for `|r| <= log(2) / 2`, from the highest power down.

    Cutting the Taylor series off in Chebyshev's basis gives the same digits with fewer terms.
    """
    reach = math.log(2) / 2
    taylor = [reach**power / math.factorial(power + 1) for power in range(20)]
    series = chebyshev.cheb2poly(chebyshev.poly2cheb(taylor)[:terms])
    return (series / reach ** np.arange(terms)).tolist()[::-1]


def _address(context: Any, builder: Any, kind: Any, values: Any, vector: Any) -> Any:
    data = context.make_array(kind)(context, builder, values[0]).data
    return builder.bitcast(builder.gep(data, [values[1]]), vector.as_pointer())


@intrinsic
def filled(typing: Any, array: Any, value: Any) -> Any:
    """A vector in the precision of `array`, with `value` in every lane."""
    vector = Vector(array.dtype)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _broadcast(context, builder, values[1], signature.args[1], vector)

    return vector(array, value), emit


@intrinsic
def load(typing: Any, array: Any, offset: Any) -> Any:
    vector = Vector(array.dtype)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address = _address(context, builder, array, values, context.get_value_type(vector))
        return builder.load(address, align=1)

    return vector(array, types.intp), emit


@intrinsic
def store(typing: Any, array: Any, offset: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        address = _address(context, builder, array, values, values[2].type)
        builder.store(values[2], address, align=1)

    return types.none(array, types.intp, Vector(array.dtype)), emit


@intrinsic
def add_to_doubles(typing: Any, array: Any, offset: Any, vector: Any) -> Any:
    """Add a vector of either precision to a float64 array."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        doubles = ir.VectorType(ir.DoubleType(), vector.lanes)
        address = _address(context, builder, array, values, doubles)
        total = builder.fadd(builder.load(address, align=1), builder.fpext(values[2], doubles))
        builder.store(total, address, align=1)

    return types.none(array, types.intp, vector), emit


@intrinsic
def transpose(
    typing: Any, source: Any, rows: Any, first: Any, column: Any, target: Any, at: Any, stride: Any
) -> Any:
    """Write a square of `source[rows[first:], column:]`, turned, to `target` from offset `at`.

    The last of `rows` stands in for those past their end.
    """

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        line, half = ir.VectorType(context.get_value_type(source.dtype), SQUARE), SQUARE // 2
        matrix = context.make_array(source)(context, builder, values[0])
        numbers = context.make_array(rows)(context, builder, values[1])
        length, intp = builder.extract_value(matrix.shape, 1), numbers.nitems.type
        lines = []
        for k in range(SQUARE):
            places = builder.add(values[2], intp(k)), builder.sub(numbers.nitems, intp(1))
            place = builder.select(builder.icmp_signed("<", *places), *places)
            row = builder.load(builder.gep(numbers.data, [place]))
            start = values[0], builder.add(builder.mul(row, length), values[3])
            lines.append(builder.load(_address(context, builder, source, start, line), align=1))
        zips = [[side + k // 2 + k % 2 * SQUARE for k in range(SQUARE)] for side in (0, half)]
        for _ in range(SQUARE.bit_length() - 1):  # so many perfect shuffles make a transpose
            lines = [
                builder.shuffle_vector(*lines[k::half], ir.VectorType(_INDEX, SQUARE)(order))
                for k in range(half)
                for order in zips
            ]
        for k, turned in enumerate(lines):
            start = values[4], builder.add(values[5], builder.mul(values[6], intp(k)))
            builder.store(turned, _address(context, builder, target, start, line), align=1)

    return types.none(source, rows, types.intp, types.intp, target, types.intp, types.intp), emit


@intrinsic
def add_square(typing: Any, total: Any, value: Any) -> Any:
    """`total + value * value` for scalars, rounded exactly as `multiply_add` rounds a lane."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _call(builder, "fmuladd", values[1], values[1], values[0])

    return total(total, total), emit


@intrinsic
def from_bits(typing: Any, array: Any, bits: Any) -> Any:
    """The number, in the precision of `array`, that is stored as the integer `bits`."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        integer = builder.trunc(values[1], ir.IntType(array.dtype.bitwidth))
        return builder.bitcast(integer, context.get_value_type(array.dtype))

    return array.dtype(array, types.int64), emit


@intrinsic
def to_bits(typing: Any, number: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.zext(builder.bitcast(values[0], ir.IntType(number.bitwidth)), ir.IntType(64))

    return types.int64(number), emit


def _reduction(combine: Callable[..., Any]) -> Any:
    """A function that combines the lanes of a vector into one value, half against half."""

    def reduce(typing: Any, vector: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            value = values[0]
            while (half := value.type.count // 2) >= 1:
                masks = (ir.VectorType(_INDEX, half)([*range(k, k + half)]) for k in (0, half))
                value = combine(builder, *(builder.shuffle_vector(value, value, m) for m in masks))
            return builder.extract_element(value, _INDEX(0))

        return vector.dtype(vector), emit

    return intrinsic(reduce)


largest, lane_sum = _reduction(_larger), _reduction(ir.IRBuilder.fadd)
