"""Warnings about pattern steps and mishearing rules that can never apply."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from stressdsl.engine.reference import mishearings_of
from stressdsl.errors import Diagnostic, Span
from stressdsl.language.lookup import Lookup
from stressdsl.lattice.paths import forms_of
from stressdsl.model import Model, Pattern, Study
from stressdsl.prosody.patterns.recipes import Recipe
from stressdsl.prosody.patterns.steps import Step

FORMS_TRIED = 300  # of one word, where any candidate may be heard

# A rule, what to say if it never applies, and whether it does here.
Attempts = Iterator[tuple[Span, str, bool]]
_STEP_HINT = "Check `words`. By default, words have 2 to 8 syllables, and no syllable is heavy."
_RULE_HINT = (
    "A rule applies only if some form matches its sequence, and the misheard form is also a candidate of "
    "`gen`."
)


def idle_rules(study: Study) -> Iterator[Diagnostic]:
    """One that applies in any run, or in any member of a family, gets no warning."""
    models = study.distinct_runs(lambda run: (run.space, run.patterns, run.teachers, _rules_of(run)))
    recipes = [recipe for model in models for recipe in Lookup(model).own_recipes()]
    suspects = {recipe.span.start for recipe in recipes if any(recipe.idle_steps)}
    steps = _steps(recipe for recipe in recipes if recipe.span.start in suspects)
    for attempts, hint in ((steps, _STEP_HINT), (chain(*map(_mishearings, models)), _RULE_HINT)):
        applies: dict[tuple[Span, str], bool] = defaultdict(bool)
        for span, message, applied in attempts:
            applies[span, message] |= applied
        yield from (
            Diagnostic(text, span, hint, "warning") for (span, text), did in applies.items() if not did
        )


def _rules_of(model: Model) -> object:
    return [(rule.sequence, rule.action) for rule in model.mishearings], bool(model.plan.chains)


def _steps(recipes: Iterable[Recipe]) -> Attempts:
    for recipe in recipes:
        idle, unused = recipe.idle_steps
        for number, one in enumerate(recipe.instructions):
            if isinstance(one.action, Step):
                yield one.span, "this step has no effect on any word", number not in idle
            if isinstance(one.action, Step) and number not in idle:
                message = (
                    "in this step, a choice before an `else` is never used, because no word has such a "
                    "syllable"
                )
                yield one.span, message, number not in unused


def _mishearings(model: Model) -> Attempts:
    """A rule hears what the teachers say, and whatever the rules before it make of that."""
    space = model.space.parallel  # which has the same overt forms
    if not (model.mishearings and model.teachers):
        return
    patterns = [teacher for teacher in model.teachers if isinstance(teacher, Pattern)]
    any_form = len(patterns) < len(model.teachers) or model.plan.has_chains
    applies = [False] * len(model.mishearings)
    for number, word in enumerate(model.words):
        heard = {form for pattern in patterns for form in pattern.forms[word]}
        if any_form:
            spelled = forms_of(space.lattices, number, space.lattices.arcs_of(number))
            heard = {space.decode(number, labels) for labels in islice(spelled, FORMS_TRIED)}
        for place, rule in enumerate(model.mishearings):
            for form in list(heard):
                if (site := rule.site(space.inputs[number], form)) is None:
                    continue
                if rule.action == "reparse":  # from here on, anything may be heard
                    applies[place:] = [True] * len(applies[place:])
                    break
                results = set(mishearings_of(form, site, rule.action)) - {form}
                results = {result for result in results if not space.why_invalid(number, result)}
                applies[place] |= bool(results)
                heard |= results
        if all(applies) or len(heard) >= FORMS_TRIED:
            applies = [True] * len(applies)
            break
    for rule, applied in zip(model.mishearings, applies, strict=True):
        if rule.span:
            message = (
                f"this rule can never apply: `{rule.action}` does not change any form that learners hear"
            )
            yield rule.span, message, applied
