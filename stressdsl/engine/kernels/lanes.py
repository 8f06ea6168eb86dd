"""Lanes: eight numbers that a kernel treats as one, so that the processor works on them side by side.

Arithmetic and comparisons on lanes read as they do on numbers, and a number beside them stands for the same
in every lane. So one function can serve for both. They are LLVM's vector types, which it maps to whatever
the machine has: AVX-512, AVX2, SSE or NEON.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.imputils import lower_cast
from numba.core.typeconv import Conversion
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

LANES = 8
Lanes = Any  # in annotations: lanes, or in shared code a number
Rows = Any  # what `in_lanes` gives, or in shared code a plain array

_INT = ir.IntType(32)


class _Lanes(types.Type):
    def __init__(self, element: Any):
        self.element = element
        super().__init__(f"Lanes({element})")

    def unify(self, context: Any, other: Any) -> Any:
        return self if isinstance(other, types.Number) else None

    def can_convert_from(self, context: Any, other: Any) -> Any:
        return Conversion.safe if isinstance(other, types.Number) else None


class _Rows(types.Type):
    def __init__(self) -> None:
        super().__init__("RowsOfLanes")


FLOATS = _Lanes(types.float64)


@register_model(_Lanes)
class _Vector(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: _Lanes):
        super().__init__(manager, lanes, ir.VectorType(manager.lookup(lanes.element).get_value_type(), LANES))


@register_model(_Rows)
class _Pointer(models.PrimitiveModel):
    def __init__(self, manager: Any, rows: _Rows):
        super().__init__(manager, rows, ir.VectorType(ir.DoubleType(), LANES).as_pointer())


@lower_cast(types.Number, _Lanes)
def _broadcast(context: Any, builder: Any, number_type: Any, lanes: _Lanes, number: Any) -> Any:
    empty = ir.Constant(context.get_value_type(lanes), ir.Undefined)
    first = builder.insert_element(empty, context.cast(builder, number, number_type, lanes.element), _INT(0))
    return builder.shuffle_vector(first, empty, ir.Constant(ir.VectorType(_INT, LANES), None))


def _lanes_among(*operands: Any) -> Any:
    return next((operand for operand in operands if isinstance(operand, _Lanes)), None)


def _define(operation: Any, on_floats: str, on_integers: str, symbol: str = "") -> None:
    """Gives lanes a binary operator, by the names of LLVM's instructions. A comparison has a symbol."""

    def result_type(left: Any, right: Any) -> Any:
        lanes = _lanes_among(left, right)
        return _Lanes(types.boolean) if lanes and symbol else lanes

    def generate(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        lanes = _lanes_among(*signature.args)
        both = [context.cast(builder, *pair, lanes) for pair in zip(operands, signature.args, strict=True)]
        instruction = getattr(builder, on_floats if isinstance(lanes.element, types.Float) else on_integers)
        return instruction(symbol, *both) if symbol else instruction(*both)

    type_callable(operation)(lambda context: result_type)
    for operands in ((_Lanes, _Lanes), (_Lanes, types.Number), (types.Number, _Lanes)):
        lower_builtin(operation, *operands)(generate)


for _name, _instructions in {
    "add": ("fadd", "add"),
    "sub": ("fsub", "sub"),
    "mul": ("fmul", "mul"),
    "truediv": ("fdiv", ""),
    "and": ("", "and_"),
    "or": ("", "or_"),
    "xor": ("", "xor"),
    "lshift": ("", "shl"),
    "rshift": ("", "lshr"),
}.items():
    _define(getattr(operator, f"__{_name}__"), *_instructions)
    _define(getattr(operator, f"__i{_name}__"), *_instructions)
for _name, _symbol in {"lt": "<", "le": "<=", "gt": ">", "ge": ">=", "eq": "=="}.items():
    _define(getattr(operator, _name), "fcmp_ordered", "icmp_signed", _symbol)


def lowered(result: Any, *arguments: Any) -> Callable[[Callable[..., Any]], Any]:
    """For intrinsics: pairs a signature with code that takes the builder and the values."""
    return lambda generate: (result(*arguments), lambda _, builder, __, values: generate(builder, *values))


@intrinsic
def where(typing_context: Any, test: Any, if_so: Any, otherwise: Any) -> Any:
    """`if_so if test else otherwise`, lane by lane."""
    lanes = _lanes_among(if_so, otherwise) or (FLOATS if isinstance(test, _Lanes) else types.float64)
    return lowered(lanes, test, lanes, lanes)(lambda builder, *values: builder.select(*values))


@intrinsic
def lane_of(typing_context: Any, lanes: Any, lane: Any) -> Any:
    return lowered(lanes.element, lanes, types.int64)(
        lambda builder, *values: builder.extract_element(*values)
    )


@intrinsic
def lane_numbers(typing_context: Any) -> Any:
    numbers = ir.Constant(ir.VectorType(ir.IntType(64), LANES), list(range(LANES)))
    return lowered(_Lanes(types.uint64))(lambda builder: numbers)


@intrinsic
def count_true(typing_context: Any, tests: Any) -> Any:
    return lowered(types.int64, tests)(
        lambda builder, value: builder.zext(
            builder.ctpop(builder.bitcast(value, ir.IntType(LANES))), ir.IntType(64)
        )
    )


@intrinsic
def converted(typing_context: Any, lanes: Any, to: Any) -> Any:
    """The same values in another type: a narrower integer, a float for a signed integer, or a wider float."""
    result = _Lanes(to.instance_type)
    is_float = [isinstance(one.element, types.Float) for one in (lanes, result)]
    instruction = ("trunc", "sitofp", "fpext")[sum(is_float)]

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return getattr(builder, instruction)(values[0], context.get_value_type(result))

    return result(lanes, to), generate


@intrinsic
def reinterpreted(typing_context: Any, value: Any, to: Any) -> Any:
    """The same bits in another type of that size, for lanes or a number."""
    result = _Lanes(to.instance_type) if isinstance(value, _Lanes) else to.instance_type

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.bitcast(values[0], context.get_value_type(result))

    return result(value, to), generate


@intrinsic
def square_root(typing_context: Any, lanes: Any) -> Any:
    def generate(builder: Any, value: Any) -> Any:
        name = f"llvm.sqrt.v{LANES}f{lanes.element.bitwidth}"
        kind = ir.FunctionType(value.type, [value.type])
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), [value])

    return lowered(lanes, lanes)(generate)


@intrinsic
def in_lanes(typing_context: Any, array: Any, first: Any) -> Any:
    """A contiguous array of rows of `LANES` floats, indexed so that its first row has the number `first`."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        data = context.make_array(array)(context, builder, values[0]).data
        return builder.gep(builder.bitcast(data, context.get_value_type(_Rows())), [builder.neg(values[1])])

    return _Rows()(array, types.int64), generate


@type_callable(operator.getitem)
def _type_of_row(context: Any) -> Any:
    return lambda rows, row: FLOATS if isinstance(rows, _Rows) else None


@type_callable(operator.setitem)
def _type_of_storing(context: Any) -> Any:
    return lambda rows, row, value: types.none if isinstance(rows, _Rows) else None


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.gep(values[0], [context.cast(builder, values[1], signature.args[1], types.int64)])


@lower_builtin(operator.getitem, _Rows, types.Integer)
def _load(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.load(_address(context, builder, signature, values), align=8)


@lower_builtin(operator.setitem, _Rows, types.Integer, types.Any)
def _store(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    lanes = context.cast(builder, values[2], signature.args[2], FLOATS)
    builder.store(lanes, _address(context, builder, signature, values), align=8)
    return context.get_dummy_value()
