"""Lets a kernel hand its tuples of arrays on by address.

Numba passes a tuple as all its arrays' pointers, shapes and strides: hundreds of arguments a call here,
which cost more than most callees do, and most of the time to compile.
"""

from __future__ import annotations

from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.types.containers import BaseNamedTuple
from numba.core.typing.templates import AttributeTemplate
from numba.extending import infer_getattr, intrinsic, lower_getattr_generic, models, register_model


class _Reference(types.Type):
    def __init__(self, referent: Any):
        self.referent = referent
        super().__init__(f"{referent.instance_class.__name__}Reference")

    @property
    def key(self) -> Any:
        return self.referent


@register_model(_Reference)
class _Pointer(models.PrimitiveModel):
    def __init__(self, manager: Any, reference: _Reference):
        super().__init__(manager, reference, manager.lookup(reference.referent).get_value_type().as_pointer())


@infer_getattr
class _Fields(AttributeTemplate):
    key = _Reference

    def generic_resolve(self, reference: _Reference, name: str) -> Any:
        field = reference.referent[reference.referent.fields.index(name)]
        return _Reference(field) if isinstance(field, BaseNamedTuple) else field


@lower_getattr_generic(_Reference)
def _load_field(context: Any, builder: Any, reference: _Reference, pointer: Any, name: str) -> Any:
    place = reference.referent.fields.index(name)
    address = cgutils.gep_inbounds(builder, pointer, 0, place)
    if isinstance(reference.referent[place], BaseNamedTuple):  # it is handed on by address too
        return address
    field = builder.load(address)
    field.set_metadata("invariant.load", builder.module.add_metadata([]))  # so that it can leave loops
    return field


@intrinsic
def by_address(typing_context: Any, named_tuple: Any) -> Any:
    """A stand-in for the named tuple, with the same fields, valid until the calling function returns."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pointer = cgutils.alloca_once_value(builder, arguments[0])
        # An empty instruction that yields the pointer keeps invariant loads from moving above the store.
        return builder.asm(
            ir.FunctionType(pointer.type, [pointer.type]), "", "=r,0,~{memory}", [pointer], True
        )

    return _Reference(named_tuple)(named_tuple), generate
