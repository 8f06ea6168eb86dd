"""Reading a value as the kind of thing that its place calls for."""

from __future__ import annotations

import math
import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from stressdsl import limits
from stressdsl.errors import Problems, Span, StressError, suggest
from stressdsl.language.syntax.parser import Node
from stressdsl.language.syntax.slips import UNNAMED_BLOCKS, block_with
from stressdsl.model.schedule import FUNCTIONS, NO_NUMBER, OPERATORS
from stressdsl.model.spelling import number_text
from stressdsl.phrases import in_words, quoted

if TYPE_CHECKING:
    from stressdsl.language.resolve.scopes import Scope

Choice = TypeVar("Choice", bound=str)

_STEPS = ("plus", "minus", "multiply", "divide")  # each is an operand, with how it joins those before it
_ARITHMETIC = {"number", "sum", "product", "negative", "power"}


@dataclass(frozen=True, eq=False)
class Value:
    """A piece of syntax, with the names that it can see."""

    node: Node
    scope: Scope
    variables: Mapping[str, Value] = field(default_factory=dict)  # of the family member it belongs to

    def __bool__(self) -> bool:
        return bool(self.node)

    @property
    def kind(self) -> str:
        return self.node.kind

    @property
    def span(self) -> Span:
        return self.node.span

    @property
    def parts(self) -> list[Value]:
        return [Value(child, self.scope, self.variables) for child in self.node.children]

    def error(self, message: str, hint: str | None = None) -> StressError:
        return StressError(message, self.span, hint)

    def mismatch(self, wanted: str, hint: str | None = None) -> StressError:
        meant = self.dereference()
        if meant.kind == "phrase" and hint is None:
            hint = "Is a comma or a `;` missing?"
        origin = "" if meant is self else f" (as `{self.span.text}`)"
        return meant.error(
            f"expected {wanted}{origin}, not {quoted(' '.join(meant.span.text.split()))}", hint
        )

    def _definition(self) -> Value | None:
        if self.kind not in ("name", "reference") or self.node.children or self.node.quoted:
            return None
        return self.variables.get(self.node.text) or self.scope.param(self.node)

    def dereference(self) -> Value:
        """The value that a parameter or a family's variable stands for. Any other value is itself."""
        value = self
        for _ in range(limits.NESTING):
            definition = value._definition()
            if definition is None:
                return value
            value = definition
        raise self.error(f"`{self.node.text}` is defined in terms of itself")

    def word(self, wanted: str = "a name") -> str:
        """The text of a name, of a phrase, or of digits as they are typed."""
        meant = self.dereference()
        if meant.kind == "phrase":
            for part in meant.parts:
                if part.dereference().kind == "phrase":  # perhaps this very one
                    raise part.error(f"expected one word here, but `{part.node.text}` stands for two")
            return " ".join(part.word() for part in meant.parts)
        if meant.kind not in ("name", "reference", "number", "ngram") or meant.node.children:
            raise self.mismatch(wanted)
        return meant.node.text

    def is_word(self, *words: str) -> bool:
        meant = self.dereference()
        is_bare = meant.kind in ("name", "reference") and not meant.node.quoted
        return is_bare and meant.node.text.lower() in words

    def choice(self, options: Collection[Choice]) -> Choice:
        wanted = in_words(list(map(quoted, options)), "or")
        word = self.word(wanted)
        for option in options:
            if option == word.lower():
                return option
        raise self.mismatch(wanted, suggest(word, [*options, *self.variables]))

    def arithmetic(self, **known: Any) -> Any:
        """The value of the expression, with `known` names standing for numbers or arrays. It may be NaN."""
        with np.errstate(all="ignore"):
            return self._evaluate(known, {}, 0)

    def evaluate(self, **known: Any) -> Any:
        """The same, but only if it is finite."""
        result = self.arithmetic(**known)
        if not (math.isfinite(result) if isinstance(result, float) else np.isfinite(result).all()):
            raise self.error(NO_NUMBER)
        return result

    def _evaluate(self, known: Mapping[str, Any], done: dict[Node, Any], depth: int) -> Any:
        node = self.node
        if node.kind == "number":
            return np.float64(node.text)
        if depth > 3 * limits.NESTING:
            raise self.error("this is defined in terms of itself, or through too many parameters")
        if node.kind in ("name", "reference") and not node.children and node.text in known:
            return known[node.text]
        if definition := self._definition():
            if definition.node not in done:
                done[definition.node] = definition._evaluate(known, done, depth + 1)
            return done[definition.node]
        if node.kind in _ARITHMETIC or (node.kind == "reference" and node.children):
            operands = [(part.parts[0] if part.kind in _STEPS else part) for part in self.parts]
            return self._combine([operand._evaluate(known, done, depth + 1) for operand in operands])
        names = [*known, *self.variables, *self.scope.param_names()]
        hint = suggest(node.text, names) or (
            "If you meant a subtraction, put spaces around the minus sign." if "-" in node.text else None
        )
        raise self.mismatch("a number", hint)

    def _combine(self, operands: list[Any]) -> Any:
        if self.kind in OPERATORS:
            return OPERATORS[self.kind][1](*operands)
        if self.kind != "reference":
            total = operands[0]
            for step, operand in zip(self.node.children[1:], operands[1:], strict=True):
                total = OPERATORS[step.kind][1](total, operand)
            return total
        if self.node.text not in FUNCTIONS:
            raise self.mismatch("a number", suggest(self.node.text, FUNCTIONS))
        arity, function = FUNCTIONS[self.node.text]
        if len(operands) != arity:
            raise self.error(f"`{self.node.text}` takes {'one number' if arity == 1 else 'two numbers'}")
        return function(*operands)

    def number(self, what: str, low: float = 0, high: float = math.inf, **known: Any) -> float:
        number = float(self.evaluate(**known))
        if not low <= number <= high:
            bounds = f"from {low:,.12g} to {high:,.12g}"
            bounds = f"at least {low:,.12g}" if number < low and high > 1 else bounds
            hint = _mistyped_range(self.dereference().span)
            raise self.dereference().error(f"{what} must be {bounds}, not {number:,.12g}", hint)
        return number + 0.0

    def integer(self, what: str, low: int = 0, high: float = math.inf) -> int:
        number = self.number(what, low, high)
        if number % 1:
            raise self.dereference().error(f"{what} must be a whole number, not {number:g}")
        return int(number)

    def bounds(self, what: str, low: int, high: int) -> tuple[int, int | None]:
        """Of a range or a single number; None for no upper bound."""
        meant = self.dereference()
        if meant.kind != "range":
            return self.integer(what, low, high), self.integer(what, low, high)
        first, last, step = meant.parts
        if step:
            raise step.error(f"{what} takes a plain range, without `by`")
        least, most = first.integer(what, low, high), last.integer(what, low, high) if last else None
        if most is not None and most < least:
            raise meant.error("this range runs backwards", f"Write {most}..{least}.")
        return least, most

    def integers(self, what: str, low: int, high: int) -> list[int]:
        """Of a number, a list or a range; an open range runs up to `high`."""
        meant = self.dereference()
        if meant.kind == "list" or (meant.kind == "range" and meant.parts[2]):
            return sorted({item.integer(what, low, high) for item in self.items(high + 1)})
        least, most = self.bounds(what, low, high)
        return list(range(least, (high if most is None else most) + 1))

    def items(self, most: int = limits.FAMILY_MEMBERS) -> list[Value]:
        """The members of a list or a range; any other value alone."""
        meant = self.dereference()
        if meant.kind == "range":
            return [meant._literal(number) for number in meant._range(most)]
        if meant.kind != "list":
            return [self]
        for entry in meant.parts:
            if entry.parts[1] or entry.parts[2]:
                raise entry.error("expected a plain list here, without `:`")
        return [entry.parts[0] for entry in meant.parts]

    def _range(self, most: int) -> Iterable[float]:
        first, last, by = self.parts
        if not last:
            raise self.error("this range needs an end")
        start, end, step = first.evaluate(), last.evaluate(), by.number("the step", 1e-12) if by else 1
        if not by and (start % 1 or end % 1):
            raise self.error(
                "a range of fractions needs `by`, with the size of each step", "For example: 0..0.5 by 0.1"
            )
        if end < start:
            raise self.error("this range runs backwards")
        if end - start >= most * step:
            raise self.error(f"this range has more than {most:,} values")
        return (round(float(start + step * n), 12) for n in range(int((end - start) / step + 1e-9) + 1))

    def _literal(self, number: float) -> Value:
        return Value(Node("number", (), self.span, number_text(number)), self.scope)

    def entries(self, example: str) -> list[tuple[Value, Value]]:
        meant = self.dereference()
        if meant.kind != "list":
            raise self.mismatch(f"a list such as {example}")
        for entry in meant.parts:
            if entry.parts[1] or not entry.parts[2]:
                raise entry.error(f"expected an entry with a colon, as in {example}")
        return [(entry.parts[0], entry.parts[2]) for entry in meant.parts]

    def label(self, depth: int = 0) -> str:
        """How the value is shown in a member's name, or as the value of a sweep."""
        meant = self.dereference()
        node = meant.node
        if depth > 2:
            return "".join(node.span.text.split())
        if node.kind in _ARITHMETIC:
            try:
                return number_text(round(float(meant.evaluate()), 12))
            except StressError:  # an expression in `n` or `t`
                pass
        if node.kind == "reference" and node.children:
            return f"{node.text}({','.join(part.label(depth + 1) for part in meant.parts)})"
        return node.text or " ".join(node.span.text.split())


def _mistyped_range(number: Span) -> str | None:
    """`2-5` and `2...5` are grammatical, but their numbers are -3 and .5."""
    if dashed := re.fullmatch(r"(\d+)[-−–](\d+)", number.text):
        return f"This is a subtraction. A range is written {dashed[1]}..{dashed[2]}."
    if number.source.text.endswith("...", 0, number.start + 1):
        return "A range is written with two dots, not three."
    return None


def settings_of(blocks: Iterable[Value], keys: Collection[str], block: str) -> dict[str, Value]:
    """The settings of these blocks by key, each of which may be given once."""
    found: dict[str, Value] = {}
    by_lower_case = {key.lower(): key for key in keys}
    with Problems() as problems:
        for name, value in (setting.parts for settings in blocks for setting in settings.parts):
            with problems.noted():
                key = by_lower_case.get(name.node.text.lower())
                if key is None:
                    hint = suggest(name.node.text, keys) or f"Its settings are {', '.join(keys)}."
                    if block in UNNAMED_BLOCKS and (home := block_with(name.node.text)):
                        hint = f"It belongs in the `{home}` block."
                    raise name.error(f"`{block}` has no setting `{name.node.text}`", hint)
                if key in found:
                    raise name.error(
                        f"`{key}` is set twice", f"It is first set on line {found[key].span.line}."
                    )
                found[key] = value
    return found
