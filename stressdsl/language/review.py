"""Warnings: things in a valid model that are probably not what its author meant."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace
from functools import cache

from stressdsl.engine.settings import Chains
from stressdsl.errors import Diagnostic, Span, suggest
from stressdsl.language.idle_rules import idle_rules
from stressdsl.language.loading import statements_of
from stressdsl.language.lookup import Lookup
from stressdsl.model import Model, Study
from stressdsl.model.spelling import quote_name
from stressdsl.phrases import in_words, quoted, some
from stressdsl.progress import Progress, Task
from stressdsl.prosody.constraints.conditions import VALUES_SEARCHED
from stressdsl.prosody.constraints.writing import ConstraintWriter
from stressdsl.prosody.spaces import StressSpace
from stressdsl.prosody.syllables import Syllable
from stressdsl.result import Result, Tables

NAMES_SHOWN = 6


class Warnings(Result, list[Diagnostic]):
    def to_json(self) -> list[str]:
        return list(map(str, self))

    def tables(self) -> Tables:
        return {
            "warnings": lambda: (
                {"place": str(one.span or ""), "message": one.message, "hint": one.hint} for one in self
            )
        }


def review(study: Study, *, progress: Progress | None = None) -> Warnings:
    """The warnings of every run, each once, and those about settings that do nothing in any run.

    It compiles the lattices, and so raises StressError for a model past the limits.
    """
    task = Task(progress, "Compiling words", sum(len(run.words) for run in study.runs))
    found: list[Diagnostic] = []
    for run in study.runs:
        run.space.compile(task.advance)
        found += [*_unmet_conditions(run), *_idle_constraints(run), *_twin_patterns(run)]
        found += _patterns_outside_gen(run)
    found += [*_idle_sweeps(study), *_idle_lineage(study), *idle_rules(study)]
    return Warnings({str(one): one for one in found}.values())


def _idle_sweeps(study: Study) -> Iterator[Diagnostic]:
    for statement in statements_of(study, "sweep"):
        name = statement.children[0].text
        firsts: dict[tuple[object, ...], Model] = {}  # by the values of the other sweeps
        others = [tuple(value for key, value in run.params.items() if key != name) for run in study.runs]
        alike = all(firsts.setdefault(key, run) == run for key, run in zip(others, study.runs, strict=True))
        if alike and len(firsts) < len(study.runs):
            hint = "A `param` does nothing until a setting or a declaration uses it."
            is_param = name in Lookup(study.model).declared("param")
            message = f"sweeping `{name}` changes nothing: every value gives the same model"
            yield Diagnostic(message, statement.children[0].span, hint if is_param else None, "warning")


def _idle_lineage(study: Study) -> Iterator[Diagnostic]:
    plans = [run.plan for run in study.runs]
    if any(plan.lineage != Chains() for plan in plans) and not any(plan.has_chains for plan in plans):
        yield Diagnostic(
            "`generations`, `population` and `interaction` describe chains, and no chains are run",
            next((statement.span for statement in statements_of(study, "study")), None),
            "Add `chains = 100` to the study.",
            "warning",
        )


def _listing(names: Iterable[str]) -> str:
    shown = list(map(quoted, names))
    return some(shown, NAMES_SHOWN - 1) if len(shown) > NAMES_SHOWN else in_words(shown)


def _unmet_conditions(model: Model) -> Iterator[Diagnostic]:
    """For words that are listed outright. With a lexicon, a value that no row has is an error."""
    conditions = [condition for constraint in model.space.constraints for condition in constraint.conditions]
    for tag in dict.fromkeys(condition.tag for condition in conditions):
        given = {one for word in model.space.inputs for one in word.tags if one.name == tag}
        known = {one.value for one in given} | model.criteria.tag_values.get(tag, set())
        stands_for_several = any(one.and_others for one in given)
        for condition in conditions:
            missing = sorted(condition.values - known) if condition.tag == tag else []
            if missing and not (stands_for_several and condition.values & known):
                hint = suggest(missing[0], known) if len(known) < VALUES_SEARCHED else None
                yield Diagnostic(f"no word's `{tag}` is {_listing(missing)}", condition.span, hint, "warning")


def _patterns_outside_gen(model: Model) -> Iterator[Diagnostic]:
    for pattern in model.patterns:
        if pattern.outside_gen:
            yield replace(pattern.outside_gen.errors[0], severity="warning")


def _idle_constraints(model: Model) -> Iterator[Diagnostic]:
    space = model.space
    unmatched = _unmatched_classes(space.with_syllables()) if space.has_syllables else {}
    by_cause: dict[tuple[Span, str | None], list[str]] = {}
    spans, lattices = Lookup(model).constraint_spans(), space.compile()
    totals = lattices.totals(lattices.vectors.sum(axis=0)).tolist()
    for span, name, tells_apart in zip(spans, model.constraints, totals, strict=True):
        if name in unmatched or not (tells_apart or space.hidden_underlying):
            by_cause.setdefault((span, unmatched.get(name)), []).append(name)
    for (span, syllable_class), names in by_cause.items():
        if syllable_class:
            message = f"no syllable of any candidate is `{syllable_class}`, which {_listing(names)} looks for"
            hint = "Check `words` and `gen`: by default no word has a heavy syllable."
            yield Diagnostic(message, span, hint, "warning")
        else:
            verb = "tell" if len(names) > 1 else "tells"
            message = f"{_listing(names)} never {verb} two candidates of a word apart"
            yield Diagnostic(message, span, None, "warning")


def _unmatched_classes(space: StressSpace) -> dict[str, str]:
    columns, hidden = space.syllable_columns, space.gen.underlying.features
    bases = columns.examples({probe for constraint in space.constraints for probe in constraint.probes()})
    bases += [base._replace(features=base.features | hidden) for base in bases if hidden]
    possible = [Syllable(base, role) for base in bases for role in space.gen.roles]
    is_matched = cache(lambda described: any(map(described.matches, possible)))
    return {
        constraint.name: ConstraintWriter(quote_name).syllable_class(probe.of)
        for constraint in space.constraints
        for probe in constraint.probes()
        if not is_matched(probe.of)
    }


def _twin_patterns(model: Model) -> Iterator[Diagnostic]:
    by_forms: dict[Hashable, list[str]] = defaultdict(list)
    for pattern in model.patterns if len(model.patterns) > 1 else ():
        by_forms[pattern.signature].append(pattern.name)
    for names in by_forms.values():
        if len(names) > 1:
            hint = "Learners nearest to them are split equally. Longer words may tell them apart."
            message = f"{_listing(names)} give every word the same form"
            yield Diagnostic(message, model.pattern(names[1]).span, hint, "warning")
