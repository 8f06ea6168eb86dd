"""Warnings about constraints that can make no difference."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache

from stressdsl.errors import Diagnostic, Span
from stressdsl.language.lookup import Lookup
from stressdsl.language.resolve.memo import Memo
from stressdsl.model import Model
from stressdsl.model.spelling import quote_name
from stressdsl.phrases import quoted_names
from stressdsl.prosody.constraints.terms import Constraint
from stressdsl.prosody.constraints.writing import ConstraintWriter
from stressdsl.prosody.spaces import Space, StressSpace
from stressdsl.prosody.syllables import Syllable

# For each constraint: whether it tells two candidates apart, and a class in it that no syllable is of.
Findings = list[tuple[bool, str | None]]


def idle_constraints(model: Model, advance: Callable[[int], None], memo: Memo | None) -> Iterator[Diagnostic]:
    space = model.space
    if memo and isinstance(space, StressSpace):
        findings = _remembered_findings(space, advance, memo)
    else:
        findings = _findings(space, advance)
    by_cause: dict[tuple[Span, str | None], list[str]] = {}
    spans = Lookup(model).constraint_spans()
    for span, name, (tells_apart, unmatched) in zip(spans, model.constraints, findings, strict=True):
        if unmatched or not (tells_apart or space.hidden_underlying):
            by_cause.setdefault((span, unmatched), []).append(name)
    for (span, syllable_class), names in by_cause.items():
        listed = quoted_names(names)
        if syllable_class:
            message = f"no syllable of any candidate is `{syllable_class}`, which {listed} looks for"
            hint = "Check `words` and `gen`. By default, no word has a heavy syllable."
            yield Diagnostic(message, span, hint, "warning")
        else:
            verb = "tell" if len(names) > 1 else "tells"
            yield Diagnostic(f"{listed} never {verb} two candidates of a word apart", span, None, "warning")


def _remembered_findings(space: StressSpace, advance: Callable[[int], None], memo: Memo) -> Findings:
    """What is found about a constraint holds until the words or GEN change."""
    known: dict[Constraint, tuple[bool, str | None]] = memo.get(replace(space, constraints=()), dict)
    new = tuple(one for one in space.constraints if one not in known)
    if not known:
        known.update(zip(new, _findings(space, advance), strict=True))
    elif new:
        alone = replace(space, constraints=new)
        # The longest word nearly always shows a constraint at work, and is the first to pass a limit.
        found = _findings(alone.of_word(max(space.inputs, key=lambda word: word.length)), lambda words: None)
        if any(unmatched or not tells_apart for tells_apart, unmatched in found):
            found = _findings(alone, advance)
        known.update(zip(new, found, strict=True))
    return [known[one] for one in space.constraints]


def _findings(space: Space, advance: Callable[[int], None]) -> Findings:
    lattices = space.compile(advance)
    unmatched = _unmatched_classes(space.with_syllables()) if space.has_syllables else {}
    totals = lattices.totals(lattices.vectors.sum(axis=0)).tolist()
    return [
        (bool(total), unmatched.get(name)) for name, total in zip(space.constraint_names, totals, strict=True)
    ]


def _unmatched_classes(space: StressSpace) -> dict[str, str]:
    columns, hidden = space.syllable_columns, space.gen.underlying.features
    bases = columns.examples({probe for constraint in space.constraints for probe in constraint.probes})
    bases += [base._replace(features=base.features | hidden) for base in bases if hidden]
    possible = [Syllable(base, role) for base in bases for role in space.gen.roles]
    is_matched = cache(lambda described: any(map(described.matches, possible)))
    return {
        constraint.name: ConstraintWriter(quote_name).syllable_class(probe.of)
        for constraint in space.constraints
        for probe in constraint.probes
        if not is_matched(probe.of)
    }
