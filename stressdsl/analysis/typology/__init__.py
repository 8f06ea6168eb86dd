"""Factorial typology: every language that some ranking or some weights give."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

from stressdsl.analysis.frameworks import FRAMEWORKS as FRAMEWORKS
from stressdsl.analysis.frameworks import Ranked
from stressdsl.analysis.typology.languages import FactorialLanguage, Typology, TypologyRun, Witness
from stressdsl.analysis.typology.properties import Property, obeys_one_of
from stressdsl.analysis.typology.theory import Theory
from stressdsl.analysis.typology.winners import Winner
from stressdsl.errors import StressError
from stressdsl.model import Model, Pattern, Study
from stressdsl.progress import Progress, Task
from stressdsl.result import Result, Tables

Overt = tuple[frozenset[str], ...]  # by word


def typology(
    study: Study,
    framework: str = "ot",
    *,
    ties: bool = True,
    properties: Callable[[Model], Sequence[Property]] = lambda model: (),
    progress: Progress | None = None,
) -> Typology:
    """Every language that some ranking or some weights give, and that has each run's `properties`."""
    framework = framework.lower()
    models = study.distinct_runs(lambda run: (run.space, run.learner.fixed_rankings))
    task = Task(progress, "Finding languages", len(models))
    words = models[0].words
    if any(model.words != words for model in models):
        raise StressError(
            "the runs of this sweep have different words, so their languages cannot be pooled",
            hint="Choose one value with --set.",
        )
    found: dict[tuple[Winner, ...], list[Witness]] = {}
    runs = []
    for number, model in enumerate(models):
        model.space.refuse_if_underlying_is_hidden("a typology")
        fixed = model.learner.fixed_rankings
        theory = Theory(model.space, framework, fixed)
        tests = [
            (obeys_one_of(model.space.with_syllables(), one.constraints), one.is_obeyed)
            for one in properties(model)
        ]
        languages = set()
        for winners, grammars in theory.search.languages(task.advance):
            is_kept = ties or all(len(winner.forms) == 1 for winner in winners)
            if is_kept and all(test(winners) == wanted for test, wanted in tests):
                found.setdefault(winners, []).append(_analysis(theory, grammars, number))
                languages.add(winners)
        contenders = {word: theory.search.contender_count(place) for place, word in enumerate(words)}
        runs.append(TypologyRun(model.params, model.constraints, contenders, len(languages), fixed))
    patterns = [pattern for run in study.runs for pattern in run.patterns]
    named = _named(words, found, patterns)
    generated = {name for language in named for name in language.patterns}
    missed = dict.fromkeys(pattern.name for pattern in patterns if pattern.name not in generated)
    by_run = (_generated(study, model, number, named) for number, model in enumerate(models))
    return Typology(framework, words, tuple(runs), named, tuple(missed), tuple(by_run))


def _generated(
    study: Study, model: Model, run: int, languages: Sequence[FactorialLanguage]
) -> dict[str, bool]:
    """A pattern's name may stand for other forms in another run, so the forms are compared."""
    own = [language for language in languages if language.patterns and run in language.runs]
    found: dict[str, bool] = {}
    for pattern in (one for other in study.runs if other.space == model.space for one in other.patterns):
        found[pattern.name] = found.get(pattern.name, True) and any(
            all(
                not forms or set(forms) == set(one.winners[word].forms)
                for word, forms in pattern.forms.items()
            )
            for one in own
            if pattern.name in one.patterns
        )
    return found


def _analysis(theory: Theory, grammars: Any, run: int) -> Witness:
    names = theory.space.constraint_names
    if not isinstance(theory.framework, Ranked):
        weights = theory.framework.weights(grammars, theory.search.base)
        return Witness(run, weights=dict(zip(names, weights.tolist(), strict=True)))
    return Witness(run, ercs=grammars, constraints=names)


def _named(
    words: Sequence[str], found: Mapping[tuple[Winner, ...], list[Witness]], patterns: Sequence[Pattern]
) -> tuple[FactorialLanguage, ...]:
    as_set: Callable[[tuple[str, ...]], frozenset[str]] = cache(frozenset)
    # Patterns are indexed by the words they speak of, since another tool's file may leave some out.
    declared: dict[tuple[int, ...], dict[Overt, dict[str, None]]] = {}
    for pattern in patterns:
        given = tuple(place for place, word in enumerate(words) if pattern.forms[word])
        forms = tuple(frozenset(pattern.forms[words[place]]) for place in given)
        declared.setdefault(given, {}).setdefault(forms, {})[pattern.name] = None
    names: dict[Overt, str] = {}
    languages = []
    for winners in sorted(
        found, key=lambda winners: ([w.forms for w in winners], [w.parses for w in winners])
    ):
        overt = tuple(as_set(winner.forms) for winner in winners)
        name = names.setdefault(overt, f"Language{len(names) + 1}")
        matches = (by_forms.get(tuple(overt[p] for p in given), ()) for given, by_forms in declared.items())
        language = FactorialLanguage(name, dict(zip(words, winners, strict=True)), tuple(found[winners]))
        languages.append(replace(language, patterns=tuple(name for match in matches for name in match)))
    return tuple(languages)


class RankingCounts(Result, dict[str, int]):
    """By pattern."""

    def tables(self) -> Tables:
        return {"rankings": lambda: ({"pattern": name, "rankings": count} for name, count in self.items())}


def rankings_for(model: Model) -> RankingCounts:
    """For each pattern, how many total rankings give exactly its forms, whatever the hidden structure."""
    model.space.refuse_if_underlying_is_hidden("counting rankings")
    theory = Theory(model.space, "ot", model.learner.fixed_rankings)

    def count(pattern: Pattern) -> int:
        rankings = theory.ranking_count(pattern.forms)
        if rankings is None:
            problem = f"the rankings that give `{pattern.name}` take too long to count"
            raise StressError(problem, pattern.span, "Use fewer constraints.")
        return rankings

    return RankingCounts((pattern.name, count(pattern)) for pattern in model.patterns)
