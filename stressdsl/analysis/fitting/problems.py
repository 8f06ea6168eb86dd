"""One pattern under one model, with every fit of it that is reported or compared."""

from __future__ import annotations

import heapq
import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from stressdsl.analysis.fitting.comparison import RatioTest, ratio_test
from stressdsl.analysis.fitting.likelihood import Datum
from stressdsl.analysis.fitting.method import Method
from stressdsl.analysis.fitting.optimiser import LEARNED, Optimiser
from stressdsl.analysis.fitting.predictions import predicted
from stressdsl.analysis.fitting.residuals import Residuals
from stressdsl.analysis.fitting.results import Fit
from stressdsl.analysis.fitting.serial import likelihood_of
from stressdsl.analysis.fitting.uncertainty import uncertainty
from stressdsl.analysis.fitting.validation import HeldOut, cross_validation
from stressdsl.analysis.listing import has_proportions
from stressdsl.array_types import Floats
from stressdsl.errors import StressError
from stressdsl.model import Model, NewWords, Pattern
from stressdsl.prosody.directional import refuse_weights

NEIGHBOURS = 40  # the runs of a sweep, most alike first, whose optima a run also starts from


class Problem:
    """Fits the pattern as it is made. `is_compared` says that it will be set beside other runs."""

    def __init__(
        self,
        model: Model,
        pattern: Pattern,
        method: Method,
        tokens: float | None,
        *,
        tests: bool,
        is_compared: bool,
    ):
        self.model, self.pattern, self._tests = model, pattern, tests
        self._has_counts = tokens is not None or not has_proportions(model, pattern)
        if tests and not self._has_counts:
            raise StressError(
                f"the frequencies of `{pattern.name}` are proportions, and a test needs counts",
                hint="Give the size of the sample with --tokens.",
            )
        hint = "Use `rank` to find a ranking, or leave out the constraint's `from`."
        refuse_weights(model.space.constraints, "fitting finds a weight for every constraint", hint)
        self._data, self._lexicon = _data(model, pattern, tokens), None
        if model.space.hidden_underlying:
            from stressdsl.analysis.fitting.hidden_lexicon import HiddenLexicon  # it loads the compiler

            self._lexicon = HiddenLexicon(model, self._data, method)
            self.model = self._lexicon.model
        self._likelihood = likelihood = likelihood_of(self.model.space, self._data)
        self.main = Optimiser(likelihood, method, self._lexicon.weights if self._lexicon else None)
        # A likelihood ratio compares maxima of the likelihood, so a prior has no part in it.
        self._unpenalised: Optimiser | None = None if method.prior else self.main
        if method.prior and self._has_counts and (tests or is_compared):
            self._unpenalised = Optimiser(likelihood, replace(method, prior=None), self.main.best.weights)
        self._reduced: dict[int, Optimiser] = {}  # without each constraint that has any weight
        self._relearned: dict[Optimiser, float] = {}
        self._settle()

    def _settle(self) -> None:
        """Starts each of its fits from the others' optima, until none gains."""
        improved = True
        while improved:
            full = self._unpenalised
            for place, weight in enumerate(full.best.weights) if full and self._tests else ():
                if full and weight and place not in self._reduced:
                    self._reduced[place] = Optimiser(
                        self._likelihood, full.method.without(place), full.best.weights
                    )
            fits = [*self._whole_fits, *self._reduced.values()]
            gains = [
                fit.improve_from(other.best.weights for other in fits if other is not fit)
                for fit in (fits if len(fits) > 1 else ())
            ]
            improved = any(gains)

    @property
    def _whole_fits(self) -> list[Optimiser]:
        return list(dict.fromkeys(filter(None, [self.main, self._unpenalised])))

    def optima_for(self, constraints: Sequence[str]) -> list[Floats]:
        """Its best weights, for a model with these constraints. Those that it lacks weigh 0."""
        found = []
        for fit in self._whole_fits:
            by_name = dict(zip(self.model.constraints, fit.best.weights.tolist(), strict=True))
            found.append(np.array([by_name.get(name, 0.0) for name in constraints]))
        return found

    @property
    def may_improve(self) -> bool:
        return not all(fit.is_global for fit in self._whole_fits)

    def improve_from(self, others: Sequence[Problem]) -> bool:
        """Climbs from the optima of other runs. Returns whether any led higher."""
        starts = [weights for other in others for weights in other.optima_for(self.model.constraints)]
        gains = [fit.improve_from(starts) for fit in self._whole_fits]
        if any(gains):
            self._settle()
        return any(gains)

    def fit(self) -> Fit:
        """The best weights, with all that is reported of them."""
        model, likelihood, method, best = self.model, self._likelihood, self.main.method, self.main.best
        weights, names = best.weights, model.constraints
        logs = likelihood.log_probabilities(weights)
        known, lexicon = uncertainty(likelihood, weights, method), self._lexicon
        starts, agreeing = lexicon.starts if lexicon else (self.main.starts, self.main.agreeing)
        errors = [None if math.isnan(one) or not self._has_counts else one for one in known.errors.tolist()]

        def named(groups: list[list[int]]) -> tuple[tuple[str, ...], ...]:
            return tuple(tuple(names[place] for place in group) for group in groups)

        return Fit(
            weights=dict(zip(names, weights.tolist(), strict=True)),
            standard_errors=dict(zip(names, errors, strict=True)),
            log_likelihood=float(likelihood.tokens @ logs),
            penalty=method.prior.penalty(weights) if method.prior else 0.0,
            prior=method.prior,
            negative=method.negative,
            ceiling=likelihood.ceiling,
            tokens=float(likelihood.tokens.sum()),
            learned=bool(np.exp(logs.min()) >= LEARNED) if likelihood.is_categorical else None,
            diverging=tuple(compress(names, known.diverging)),
            at_bound=tuple(compress(names, known.at_bound)),
            indistinguishable=named(known.indistinguishable),
            held_level=named(known.held_level),
            start=best.start,
            starts=starts,
            starts_agreeing=agreeing,
            is_global=self.main.is_perfect if lexicon else self.main.is_global,
            converged=best.converged,
            has_counts=self._has_counts,
            model=model,
            residuals=Residuals(model, self.pattern, weights, self._data, likelihood.shares, logs),
            parameters=len(names) + (lexicon.parameters if lexicon else 0),
            underlying_left_open=lexicon.left_open(weights) if lexicon else None,
            tests={name: self._test(place) for place, name in enumerate(names)} if self._tests else None,
            greatest_log_likelihood=self._greatest(self._unpenalised) if self._unpenalised else None,
        )

    def validated(self, found: Fit, folds: int, hold_out: HeldOut | None) -> Fit:
        """Its fit, with how well it predicts data that are held out."""
        learn = self._lexicon.held_out if self._lexicon else None
        return replace(
            found, cross_validation=cross_validation(self.main, folds, hold_out, found.residuals, learn)
        )

    def with_predictions(self, found: Fit, new: NewWords, temperature: float) -> Fit:
        """Its fit, with what that says of new words."""
        weights = self.main.best.weights
        readings = self._lexicon.readings_in(new, weights) if self._lexicon else None
        forms, observed, score = predicted(new, weights / temperature, readings)
        return replace(found, predictions=forms, observed=observed or None, predicted_log_likelihood=score)

    def _greatest(self, fit: Optimiser) -> float:
        """Another model may do better with other underlying forms than those of the main fit."""
        if self._lexicon is None or fit is self.main:
            return float(fit.best.objective)
        if fit not in self._relearned:
            self._relearned[fit] = self._lexicon.greatest_objective(fit.method)
        return max(float(fit.best.objective), self._relearned[fit])

    def _test(self, constraint: int) -> RatioTest:
        full = self._unpenalised
        assert full
        reduced = self._reduced[constraint] if full.best.weights[constraint] else full
        dropped = [self.model.constraints[place] for place in full.method.without(constraint).dropped]
        return ratio_test(dropped, self._greatest(full) - self._greatest(reduced), full.method.negative)


def _data(model: Model, pattern: Pattern, tokens: float | None) -> list[Datum]:
    if pattern.outside_gen:
        raise StressError(pattern.outside_gen.errors)
    encode, by_word = model.space.encode, enumerate(zip(model.words, model.counts_of(pattern), strict=True))
    data = [
        Datum(number, encode(number, form), count * share)
        for number, (word, count) in by_word
        for form, share in pattern.forms[word].items()
        if count * share > 0
    ]
    if not data:
        raise StressError(f"`{pattern.name}` has no form for any word that is heard", pattern.span)
    if not tokens:
        return data
    factor = tokens / sum(datum.tokens for datum in data)
    return [datum._replace(tokens=datum.tokens * factor) for datum in data]


def share_optima(problems: Sequence[Problem]) -> None:
    """Starts each run's fit of a pattern from the optima of the runs most like it, until none gains."""
    by_pattern: dict[str, list[Problem]] = {}
    for problem in problems:
        by_pattern.setdefault(problem.pattern.name, []).append(problem)
    for runs in by_pattern.values():
        neighbours = {problem: _most_alike(problem, runs) for problem in runs if problem.may_improve}
        changed = set(runs)
        while changed:
            changed = {
                problem
                for problem, others in neighbours.items()
                if problem.improve_from([other for other in others if other in changed])
            }


def _most_alike(problem: Problem, runs: Sequence[Problem]) -> list[Problem]:
    own = set(problem.model.constraints)
    others = (other for other in runs if other is not problem)
    return heapq.nsmallest(NEIGHBOURS, others, key=lambda other: len(own ^ set(other.model.constraints)))
