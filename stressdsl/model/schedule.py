"""Arithmetic, and the schedule of learning rates that is written in it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from stressdsl.array_types import Floats
from stressdsl.errors import Span, StressError

NO_NUMBER = "this cannot be calculated: it divides by zero, or its result is too large or undefined"
# By name: how many numbers each takes, and what it does.
OPERATORS: dict[str, tuple[int, Callable[..., Any]]] = {
    "plus": (2, np.add),
    "minus": (2, np.subtract),
    "multiply": (2, np.multiply),
    "divide": (2, np.true_divide),
    "power": (2, np.float_power),
    "negative": (1, np.negative),
}
FUNCTIONS: dict[str, tuple[int, Callable[..., Any]]] = {
    "exp": (1, np.exp),
    "log": (1, np.log),
    "sqrt": (1, np.sqrt),
    "floor": (1, np.floor),
    "min": (2, np.minimum),
    "max": (2, np.maximum),
}


@dataclass(frozen=True)
class Schedule:
    """A factor on the rates, as arithmetic in `t`, the number of data seen, and `data`."""

    text: str
    postfix: tuple[float | str, ...] = field(compare=False, repr=False)  # each operation after its operands
    span: Span | None = field(default=None, compare=False, repr=False)

    def factors(self, data: int) -> Floats:
        """One for each datum, or only one if it never changes. Raises StressError if any is out of range."""
        variables = {"t": np.arange(max(data, 1), dtype=np.float64), "data": data}
        stack: list[Any] = []
        with np.errstate(all="ignore"):
            for item in self.postfix:
                if not isinstance(item, str):
                    stack.append(np.float64(item))
                elif item in variables:
                    stack.append(variables[item])
                else:
                    count, operation = (OPERATORS | FUNCTIONS)[item]
                    stack[-count:] = [operation(*stack[-count:])]
        factors = np.atleast_1d(stack[0])
        if not np.isfinite(factors).all():
            raise StressError(NO_NUMBER, self.span)
        if factors.min() < 0 or factors.max() > 1e6:
            raise StressError("the schedule must stay between 0 and 1,000,000", self.span)
        return factors
