"""Warnings: things in a valid model that are probably not what its author meant."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import replace

from stressdsl.engine.settings import Chains
from stressdsl.errors import Diagnostic, suggest
from stressdsl.language.idle_constraints import idle_constraints
from stressdsl.language.idle_rules import idle_rules
from stressdsl.language.loading import statements_of
from stressdsl.language.lookup import Lookup
from stressdsl.language.resolve.memo import Memo
from stressdsl.model import Model, Study
from stressdsl.phrases import quoted_names
from stressdsl.progress import Progress, Task
from stressdsl.prosody.constraints.conditions import VALUES_SEARCHED
from stressdsl.result import Result, Tables


class Warnings(Result, list[Diagnostic]):
    def to_json(self) -> list[str]:
        return list(map(str, self))

    def tables(self) -> Tables:
        return {
            "warnings": lambda: (
                {"place": str(one.span or ""), "message": one.message, "hint": one.hint} for one in self
            )
        }


def review(study: Study, *, progress: Progress | None = None, memo: Memo | None = None) -> Warnings:
    """The warnings of every run, each once, and those about settings that do nothing in any run.

    It compiles the lattices, and so raises StressError for a model past the limits. With the `memo` of a
    session, it compiles only the constraints that are new.
    """
    task = Task(progress, "Compiling words", sum(len(run.words) for run in study.runs))
    found: list[Diagnostic] = []
    for run in study.runs:
        found += [*_unmet_conditions(run), *idle_constraints(run, task.advance, memo), *_twin_patterns(run)]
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
            "`generations`, `population` and `interaction` have no effect, because the study runs no "
            "chains of learners",
            next((statement.span for statement in statements_of(study, "study")), None),
            "Add `chains = 100` to the study.",
            "warning",
        )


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
                yield Diagnostic(
                    f"no word's `{tag}` is {quoted_names(missing)}", condition.span, hint, "warning"
                )


def _patterns_outside_gen(model: Model) -> Iterator[Diagnostic]:
    for pattern in model.patterns:
        if pattern.outside_gen:
            yield replace(pattern.outside_gen.errors[0], severity="warning")


def _twin_patterns(model: Model) -> Iterator[Diagnostic]:
    by_forms: dict[Hashable, list[str]] = defaultdict(list)
    for pattern in model.patterns if len(model.patterns) > 1 else ():
        by_forms[pattern.signature].append(pattern.name)
    for names in by_forms.values():
        if len(names) > 1:
            hint = (
                "A learner that is closest to these patterns counts equally toward each. Longer words may "
                "tell them apart."
            )
            message = f"{quoted_names(names)} give every word the same form"
            yield Diagnostic(message, model.pattern(names[1]).span, hint, "warning")
