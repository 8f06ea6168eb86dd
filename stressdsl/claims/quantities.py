"""Resolves what a claim or a figure measures, into a tree with every name looked up."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from stressdsl import limits
from stressdsl.analysis.statistics.edge_ngrams import NGRAMS
from stressdsl.claims import calculated, functions, simulated  # noqa: F401  (they fill MEASURES)
from stressdsl.claims.measures import MEASURES, Basis, Pools
from stressdsl.errors import Span, suggest
from stressdsl.language.readings import overrides_of
from stressdsl.language.resolve.resolver import Resolver
from stressdsl.language.resolve.scopes import select
from stressdsl.language.resolve.tables import path_of
from stressdsl.language.resolve.values import Value


@dataclass(frozen=True)
class Quantity:
    """`kind` is a measure, a function, an operator, "number", "list", "at" or "comparison"."""

    kind: str
    arguments: tuple[Any, ...]
    span: Span

    @property
    def text(self) -> str:
        return self.arguments[0].text if self.kind == "at" else " ".join(self.span.text.split())

    @property
    def patterns(self) -> list[str]:
        """Those that a measure's own arguments name."""
        named: list[str] = []
        for kind, argument in zip(MEASURES[self.kind].arguments, self.arguments, strict=False):
            for members in [argument] if kind == "patterns" else argument.values() if kind == "pools" else ():
                named += members
        return named

    @property
    def basis(self) -> Basis | None:
        return MEASURES[self.kind].basis if self.kind in MEASURES else None

    @property
    def kinds(self) -> set[str]:
        """Of this term and all within it."""
        inner = (argument.kinds for argument in self.arguments if isinstance(argument, Quantity))
        return {self.kind}.union(*inner)


class QuantityReader:
    def __init__(self, names: Resolver):
        self._names = names
        self._read = 0
        self.measure: Quantity | None = None  # what the word `measure` stands for

    def at(self, term: Quantity, settings: Value | None) -> Quantity:
        if settings is None:
            return term
        return Quantity(
            "at", (term, overrides_of(settings.entries("{ p: 0.4 }"), self._names)), settings.span
        )

    def order(self, value: Value, depth: int = 0) -> Quantity:
        meant = value.dereference()
        if meant.kind != "comparison":
            raise value.mismatch("a comparison such as `error(A) < error(B)`")
        first, *rest = meant.parts
        sides = [self.term(side, depth + 1) for side in (first, *(step.parts[0] for step in rest))]
        return Quantity("comparison", ([step.kind for step in rest], *sides), meant.span)

    def term(self, given: Value, depth: int = 0) -> Quantity:
        value = given.dereference()
        self._read = self._read + 1 if depth else 0
        if depth > limits.NESTING or self._read > limits.TERMS:
            raise given.error("this is defined in terms of itself, or is too long when written out")
        if value.kind in ("number", "power"):
            return Quantity("number", (float(value.evaluate()),), value.span)
        if value.kind == "negative":
            inner = self.term(value.parts[0], depth + 1)
            return Quantity("minus", (Quantity("number", (0.0,), value.span), inner), value.span)
        if value.kind in ("sum", "product"):
            total = self.term(value.parts[0], depth + 1)
            for step in value.parts[1:]:
                total = Quantity(step.kind, (total, self.term(step.parts[0], depth + 1)), value.span)
            if len(value.parts) > limits.NESTING:
                raise value.error(f"this has more than {limits.NESTING} parts", "Use `total` over a list.")
            return total
        if value.kind == "at":
            return self.at(self.term(value.parts[0], depth + 1), value.parts[1])
        if value.kind == "list" and value.parts:
            entries = [(entry.parts[0], entry.parts[2]) for entry in value.parts]
            labels = [key.label() if named else str(n) for n, (key, named) in enumerate(entries, 1)]
            members = [self.term(named or key, depth + 1) for key, named in entries]
            return Quantity("list", (labels, *members), value.span)
        if value.kind != "reference" or value.node.quoted:
            raise given.mismatch("a number or a measure such as `error(Initial)`")
        if value.node.text == "measure" and self.measure:
            return self.measure
        return self._call(value, depth)

    def _call(self, call: Value, depth: int) -> Quantity:
        name = call.node.text
        if name not in MEASURES:
            hint = suggest(name, MEASURES) or "docs/claims.md lists the measures."
            if name in call.scope.names("pattern"):
                hint = f"Say what is measured of it, as in error({name})."
            raise call.error(f"there is no measure `{name}`", hint)
        wanted = MEASURES[name].arguments
        if not sum("[" not in kind for kind in wanted) <= len(call.parts) <= len(wanted):
            usage = f"{name}({', '.join(wanted)})".replace("pools", "patterns") if wanted else name
            raise call.error(f"`{name}` is written `{usage}`", "Put several names in braces: {A, B}.")
        readers = _READERS | {
            "term": lambda value: self.term(value, depth + 1),
            "order": lambda value: self.order(value, depth + 1),
        }
        arguments = [
            readers[kind.strip("[]")](value) for kind, value in zip(wanted, call.parts, strict=False)
        ]
        return Quantity(name, tuple(arguments), call.span)


def _patterns(value: Value) -> tuple[str, ...]:
    for special in ("random", "none"):
        if value.is_word(special) and not value.scope.find("pattern", special):
            return (special,)
    found = tuple(declared.name for declared in select("pattern", value))
    if not found:
        raise value.error("this names no pattern")
    return found


def _pools(given: Value) -> Pools:
    value = given.dereference()
    if value.kind == "reference" and value.node.text == "each" and len(value.parts) == 1:
        return {name: (name,) for name in _patterns(value.parts[0])}
    if value.kind == "list" and value.parts:
        return {label: members for item in value.items() for label, members in _pools(item).items()}
    return {value.label(): _patterns(value)}


def _each(value: Value, read: Callable[[Value], Any]) -> tuple[Any, ...]:
    if not value.items():
        raise value.error("this list is empty")
    return tuple(map(read, value.items()))


def _generation(value: Value) -> int:
    return value.integer("a generation", 0, limits.GENERATIONS)


def _file(value: Value) -> tuple[str, Any]:
    """The name that stands for it, and its path unless it is `none`."""
    return value.node.text, None if value.is_word("none") else path_of(value)


_READERS: dict[str, Callable[[Value], Any]] = {
    "patterns": _patterns,
    "pools": _pools,
    "constraints": lambda value: tuple(declared.name for declared in select("constraint", value)),
    "generation": _generation,
    "number": lambda value: value.integer("a count", 0, 10_000),
    "words": lambda value: _each(value, Value.word),
    "generations": lambda value: _each(value, _generation),
    "framework": lambda value: value.choice(["ot", "hg"]),
    "ngrams": lambda value: _each(value, lambda item: item.choice(NGRAMS)),
    "unit": lambda value: value.choice(["words", "languages"]),
    "method": lambda value: value.choice(["uniform", "biased"]),
    "file": _file,
    "feature": lambda value: value.word('a feature such as "14A"'),
    "values": lambda value: _each(value, Value.word),
    "axis": lambda value: value.node.text or value.span.text,
}
