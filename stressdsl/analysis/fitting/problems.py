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
from stressdsl.analysis.fitting.residuals import FittedForm, items_of, misfits
from stressdsl.analysis.fitting.results import Fit
from stressdsl.analysis.fitting.serial import likelihood_of
from stressdsl.analysis.fitting.uncertainty import uncertainty
from stressdsl.analysis.listing import has_proportions
from stressdsl.array_types import Floats
from stressdsl.errors import StressError
from stressdsl.model import Model, Pattern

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
        self._likelihood = likelihood = likelihood_of(model.space, _data(model, pattern, tokens))
        self.main = Optimiser(likelihood, method)
        # A likelihood ratio compares maxima of the likelihood, so a prior has no part in it.
        self._unpenalised: Optimiser | None = None if method.prior else self.main
        if method.prior and self._has_counts and (tests or is_compared):
            self._unpenalised = Optimiser(likelihood, replace(method, prior=None), self.main.best.weights)
        self._reduced: dict[int, Optimiser] = {}  # without each constraint that has any weight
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
        deviances = 2 * likelihood.tokens * (np.log(likelihood.shares) - logs)
        figures = np.c_[likelihood.tokens, likelihood.shares, np.exp(logs), deviances].tolist()
        forms = tuple(
            FittedForm(model.words[word], model.space.decode(word, form), *row)
            for (word, form, _), row in zip(likelihood.data, figures, strict=True)
        )
        items, known = items_of(model, self.pattern, forms), uncertainty(likelihood, weights, method)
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
            forms=forms,
            misfits=tuple(misfits(forms, items)),
            start=best.start,
            starts=self.main.starts,
            starts_agreeing=self.main.agreeing,
            is_global=self.main.is_global,
            converged=best.converged,
            has_counts=self._has_counts,
            model=model,
            items=tuple(items),
            tests={name: self._test(place) for place, name in enumerate(names)} if self._tests else None,
            greatest_log_likelihood=float(self._unpenalised.best.objective) if self._unpenalised else None,
        )

    def _test(self, constraint: int) -> RatioTest:
        full = self._unpenalised
        assert full
        reduced = self._reduced[constraint] if full.best.weights[constraint] else full
        dropped = [self.model.constraints[place] for place in full.method.without(constraint).dropped]
        return ratio_test(dropped, float(full.best.objective - reduced.best.objective), full.method.negative)


def _data(model: Model, pattern: Pattern, tokens: float | None) -> list[Datum]:
    by_word = zip(model.counts_of(pattern), model.encoded(pattern), strict=True)
    data = [
        Datum(word, form, count * share)
        for word, (count, forms) in enumerate(by_word)
        for form, share in forms
        if count * share > 0
    ]
    if not data:
        raise StressError(f"`{pattern.name}` has no form for any word that is heard", pattern.span)
    factor = tokens / sum(datum.tokens for datum in data) if tokens else 1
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
