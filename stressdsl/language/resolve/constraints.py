"""Resolves constraint declarations."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from contextlib import nullcontext, suppress
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

from stressdsl import limits
from stressdsl.errors import Problems, StressError
from stressdsl.language.resolve.memo import Memo
from stressdsl.language.resolve.scopes import Declared, Scope, select
from stressdsl.language.resolve.sequences import FOOT_KINDS, Sequences
from stressdsl.language.resolve.values import Value
from stressdsl.language.syntax.parser import Node
from stressdsl.prosody.constraints.alignment import Align, AlignWith, Feet, Units
from stressdsl.prosody.constraints.combined_terms import ByColumns, Conjunction, Scaled
from stressdsl.prosody.constraints.conditions import TagCondition
from stressdsl.prosody.constraints.sequences import Sequence, Slot
from stressdsl.prosody.constraints.terms import Ban, Constraint, Edge, Require, Term, Window
from stressdsl.prosody.phones import PARTS
from stressdsl.prosody.syllables import ANY, Named

EDGES: tuple[Edge, ...] = ("left", "right")
_SIMPLE_FORMS = ("ban", "require", "window", "align", "align_with")


def _conditions(declared: Declared) -> tuple[TagCondition, ...]:
    if declared.body.kind != "terms" or not declared.body.node.children[-1].children:
        return ()
    return tuple(
        TagCondition(
            tag.word(),
            frozenset(one.word("a tag's value") for one in values.items()),
            condition.span,
            is_negated=condition.kind == "negated_condition",
        )
        for condition in declared.body.parts[-1].parts
        for tag, values in [condition.parts]
    )


def _direction(declared: Declared) -> Edge | None:
    given = declared.body.parts[-2].parts if declared.body.kind == "terms" else []
    return given[0].choice(EDGES) if given else None


def declared_conditions(scope: Scope) -> Iterator[TagCondition]:
    """Whether or not their constraints are in `con`, so that every run of a sweep has the same words."""
    for owner in (scope, *scope.libraries):
        for declared in owner.single("constraint"):
            with suppress(StressError):  # it is reported when the constraint is resolved
                yield from _conditions(declared)


@lru_cache(10_000)
def _stands_alone(body: Node) -> bool:
    """Whether the definition surely names no other constraint."""
    return body.kind == "terms" and all(term.kind in _SIMPLE_FORMS for term in body.children[:-2])


def _is_foot(value: Value) -> bool:
    return value.kind == "foot" or value.is_word("foot")


def _feet(foot: Value, kinds: tuple[Any, ...]) -> Feet:
    return Feet(foot.parts[0].choice(kinds)) if foot.kind == "foot" and foot.parts[0] else Feet()


def _scaled(factor: float, term: Term) -> Term:
    if isinstance(term, ByColumns):
        return replace(term, term=Scaled(factor, term.term))
    return Scaled(factor, term)


def _multiplied(term: Term, by: Value) -> Term:
    """`times` a part of the syllable, or a column."""
    if by.is_word(*PARTS):
        if gradient := term.by_phones(by.choice(PARTS)):
            return gradient
        raise by.error(
            f"this constraint cannot count the phones of the {by.word()}",
            "`times onset`, `times nucleus` or `times coda` can be used once, after `*[...]`, `window`, "
            "or an `align` of a class with a word edge.",
        )
    column = by.word("`onset`, `nucleus`, `coda` or a column's name")
    if isinstance(term, ByColumns):
        return replace(term, columns=(*term.columns, column))
    return ByColumns(term, (column,), by.span)


class Constraints:
    def __init__(self, sequences: Sequences, memo: Memo, context: Hashable):
        """`context` stands for all that the name of a class or a parameter could mean."""
        self._read, self._memo, self._context = sequences, memo, context
        self._done: dict[Declared, Constraint] = {}

    def resolve(self, declared: Declared, depth: int = 0) -> Constraint:
        if declared not in self._done:
            make = partial(self._constraint, declared, depth)
            key = self._context, declared.name, declared.body.node
            self._done[declared] = self._memo.get(key, make) if _stands_alone(declared.body.node) else make()
        return self._done[declared]

    def _constraint(self, declared: Declared, depth: int) -> Constraint:
        # An equal term from another run has its automaton worked out already.
        terms = tuple(map(self._memo.shared, self._terms(declared, depth)))
        return Constraint(declared.name, terms, declared.span, _conditions(declared), _direction(declared))

    def _terms(self, declared: Declared, depth: int) -> tuple[Term, ...]:
        if declared.form == "listed_constraints":
            hint = f"Define it, as in `constraint {declared.name} = *[stressed stressed]`, or add tableaux."
            raise StressError(
                f"`{declared.name}` has no definition, and the file lists no tableaux", declared.span, hint
            )
        if declared.form == "ngram":
            gram = declared.arguments[0]
            slots = tuple(
                Slot(Named("stressed" if digit == "1" else "unstressed")) for digit in gram.strip("#")
            )
            return (Ban(Sequence(slots, gram.startswith("#"), gram.endswith("#"))),)
        terms: list[Term] = []
        with Problems() as problems:
            for part in declared.body.parts[:-2]:
                # A circle must end at once.
                with nullcontext() if part.kind == "reference" else problems.noted():
                    terms += self._summed(part, depth)
                if len(terms) > limits.TERMS:
                    raise StressError(
                        f"once the constraints that it names are expanded, `{declared.name}` has more than "
                        f"{limits.TERMS:,} terms",
                        declared.span,
                    )
        return tuple(terms)

    def _summed(self, term: Value, depth: int) -> list[Term]:
        """A simple form that stress.lark has under `term` is read by the method of its name."""
        if term.kind == "reference":
            return self._named(term, depth)
        if term.kind == "scaled":
            factor = term.parts[0].number("a constraint's factor", -limits.WEIGHT, limits.WEIGHT)
            factor = int(factor) if factor % 1 == 0 else factor
            return [_scaled(factor, one) for one in self._summed(term.parts[1], depth)]
        if term.kind == "multiplied":
            return [_multiplied(one, term.parts[1]) for one in self._summed(term.parts[0], depth)]
        if term.kind == "conjunction":
            first, second = (self._conjunct(part, depth) for part in term.parts[:2])
            domain = term.parts[2]
            if not (domain.is_word("syllable") or _is_foot(domain)):
                raise domain.mismatch("`syllable` or `foot`")
            return [Conjunction(first, second, _feet(domain, FOOT_KINDS) if _is_foot(domain) else None)]
        return [getattr(self, f"_{term.kind}")(*term.parts)]

    def _named(self, name: Value, depth: int) -> list[Term]:
        if depth > limits.NESTING:
            raise name.error(f"`{name.span.text}` is defined in terms of itself, or nested too deeply")
        terms: list[Term] = []
        for other in select("constraint", name):
            if _conditions(other):
                raise name.error(
                    f"`{other.name}` has a `when`, so it cannot be part of another constraint",
                    "Put `when` at the end of the whole sum.",
                )
            if edge := _direction(other):
                raise name.error(
                    f"`{other.name}` is directional, so it cannot be part of another constraint",
                    f"Put `from {edge}` at the end of the whole sum.",
                )
            terms += self.resolve(other, depth + 1).terms
        return terms

    def _conjunct(self, term: Value, depth: int) -> Ban:
        match self._summed(term, depth):
            case [Ban(exceptions=(), contexts=(), times=None) as ban]:
                return ban
        raise term.error(
            "each side of `and` must be a single `*[...]`, without `in`, `unless` or `times`, so that "
            "each violation lies in one place",
            "For example: *[heavy&unstressed] and *[footed #] within foot",
        )

    def _ban(self, banned: Value, contexts: Value, unless: Value) -> Ban:
        return Ban(self._read.sequence(banned), self._contexts(unless), self._contexts(contexts))

    def _contexts(self, listed: Value) -> tuple[Sequence, ...]:
        return tuple(self._read.sequence(context, context=True) for context in listed.parts)

    def _require(self, sequence: Value) -> Require:
        return Require(self._read.sequence(sequence))

    def _window(self, target: Value, size: Value, edge: Value) -> Window:
        described = self._read.syllable_class(target)
        return Window(described, size.integer("a window's size", 1, limits.SYLLABLES), edge.choice(EDGES))

    def _align(self, target: Value, edge: Value, by: Value) -> Align:
        aligned = self._units(target, ("primary", *FOOT_KINDS))
        if by and _is_foot(by) and not any(by.parts) and (own := by.scope.find("class", "foot")):
            return Align(aligned, edge.choice(EDGES), self._read.declared_class(own))
        return Align(aligned, edge.choice(EDGES), self._units(by, FOOT_KINDS) if by else ANY)

    def _align_with(self, target: Value, edge: Value, of: Value) -> AlignWith:
        aligned = self._units(target, ("primary", *FOOT_KINDS))
        return AlignWith(aligned, edge.choice(EDGES), self._read.syllable_class(of))

    def _units(self, value: Value, kinds: tuple[Any, ...]) -> Units:
        return _feet(value, kinds) if _is_foot(value) else self._read.syllable_class(value)
