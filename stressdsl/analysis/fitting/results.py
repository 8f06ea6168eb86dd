"""What `fit` gives."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property, partial
from typing import Any

import numpy as np

from stressdsl.analysis.fitting.comparison import NestedTest, RatioTest, Standing, nested_tests, standings
from stressdsl.analysis.fitting.priors import Prior
from stressdsl.analysis.fitting.residuals import FittedForm, Item, Misfit, Residuals
from stressdsl.analysis.fitting.validation import CrossValidation
from stressdsl.estimates import NORMAL_QUANTILE
from stressdsl.model import Model
from stressdsl.prosody.patterns.recipes import Forms
from stressdsl.read_summary import ReadSummary
from stressdsl.result import ByPattern, Record, Result, Tables, attributes, plain

_TABLES = ("weights", "fits", "forms", "misfits", "residuals", "predictions", "underlying")


@dataclass(frozen=True)
class Fit(Result):
    """The MaxEnt weights that make one pattern's data most likely, and how well they fit."""

    weights: Mapping[str, float]
    standard_errors: Mapping[str, float | None]
    log_likelihood: float  # without the penalty
    penalty: float
    prior: Prior | None
    negative: bool  # whether weights were let below 0
    ceiling: float  # the log-likelihood of matching every observed share
    tokens: float
    learned: bool | None  # every form has a probability of 0.9 or more; None where forms vary
    diverging: tuple[str, ...]  # weights with no finite optimum, which are wherever the search stopped
    at_bound: tuple[str, ...]  # weights of 0
    indistinguishable: tuple[tuple[str, ...], ...]  # sets that the data cannot tell apart; or one, from 0
    held_level: tuple[tuple[str, ...], ...]  # sets that a fixed ranking keeps equal
    start: str  # from which the best weights were reached
    starts: int
    starts_agreeing: int  # how many of them reached those weights' likelihood
    is_global: bool  # known to be the best fit, and not only the best found
    converged: bool
    has_counts: bool  # False for proportions, which say nothing of the size of the sample
    model: Model = field(compare=False, repr=False)
    residuals: Residuals = field(compare=False, repr=False)
    parameters: int  # a weight for each constraint, and a place for each hidden feature of each morpheme
    # By feature, the morphemes for which several places fit as well. None if no underlying form was hidden.
    underlying_left_open: Mapping[str, Mapping[str, tuple[int, ...]]] | None = None
    tests: Mapping[str, RatioTest] | None = None  # of dropping each constraint
    greatest_log_likelihood: float | None = None  # with no prior, which is what a test compares
    cross_validation: CrossValidation | None = None
    predictions: Mapping[str, Forms] | None = None  # by new item or word
    observed: Mapping[str, Forms] | None = None  # likewise, the shares of the forms that their table gives
    predicted_log_likelihood: float | None = None  # of those forms

    @property
    def forms(self) -> tuple[FittedForm, ...]:
        return self.residuals.forms

    @property
    def items(self) -> tuple[Item, ...]:
        return self.residuals.items

    @cached_property
    def misfits(self) -> tuple[Misfit, ...]:
        return self.residuals.misfits()

    @property
    def likeliest(self) -> dict[str, str]:
        """By word, the form that the grammar prefers."""
        return self.residuals.likeliest

    @property
    def accuracy(self) -> float:
        """The share of items whose form is the grammar's likeliest."""
        return self.residuals.accuracy.items

    @property
    def token_accuracy(self) -> float:
        """The same, with each item weighed by its frequency."""
        return self.residuals.accuracy.tokens

    @property
    def underlying_features(self) -> dict[str, dict[str, int]] | None:
        """By feature and morpheme, the syllable that has it, from 1; or 0 for none."""
        space = self.model.space
        return (space.has_syllables and space.with_syllables().gen.underlying.places) or None

    @property
    def underlying(self) -> dict[str, int] | None:
        """That of the first underlying feature."""
        return next(iter((self.underlying_features or {}).values()), None)

    @property
    def prediction_correlation(self) -> float | None:
        """Between observed and predicted shares, over the forms of the new words that have observations."""
        pairs = np.array([row[2:] for row in self.observed_beside_predicted()]).reshape(-1, 2)
        return (
            float(np.corrcoef(pairs.T)[0, 1]) if len(pairs) > 2 and pairs.std(axis=0).min() > 1e-9 else None
        )

    def observed_beside_predicted(self) -> Iterator[tuple[str, str, float, float]]:
        """Each new item's forms, with both shares. A form must be observed, or have a probability of 0.01."""
        for item, observed in (self.observed or {}).items():
            predicted = (self.predictions or {})[item]
            for form in dict.fromkeys([*predicted, *observed]):
                if form in observed or predicted[form] >= 0.01:
                    yield item, form, observed.get(form, 0.0), predicted.get(form, 0.0)

    def _criterion(self, cost: float) -> float | None:
        return cost * self.parameters - 2 * self.log_likelihood if self.has_counts else None

    @property
    def aic(self) -> float | None:
        return self._criterion(2)

    @property
    def aicc(self) -> float | None:
        spare = self.tokens - self.parameters - 1
        return self._criterion(2 * self.tokens / spare) if spare > 1e-9 else None

    @property
    def bic(self) -> float | None:
        return self._criterion(math.log(self.tokens))

    @property
    def deviance(self) -> float:
        return max(0.0, 2 * (self.ceiling - self.log_likelihood))

    @property
    def intervals(self) -> dict[str, tuple[float, float] | None]:
        """Wald's, at 95%."""
        least, found = -math.inf if self.negative else 0.0, dict.fromkeys(self.weights)
        for name, weight in self.weights.items():
            if (error := self.standard_errors[name]) is not None:
                found[name] = max(least, weight - NORMAL_QUANTILE * error), weight + NORMAL_QUANTILE * error
        return found

    def status(self, constraint: str) -> str:
        """Why its weight is not to be taken at face value; empty if it is."""
        if constraint in self.diverging:
            return "no finite optimum"
        if constraint in self.at_bound:
            return "at the bound"
        for group in self.indistinguishable:
            if constraint in group:
                return "indistinguishable" if len(group) > 1 else "no effect on the fit"
        if any(constraint in group for group in self.held_level):
            return "held by a fixed ranking"
        return "not determined" if self.has_counts and self.standard_errors[constraint] is None else ""

    def _predictions(self) -> Iterator[Record]:
        for item, forms in (self.predictions or {}).items():
            observed = (self.observed or {}).get(item)
            for form in dict.fromkeys([*forms, *(observed or ())]):
                record: Record = {"item": item, "form": form, "probability": forms.get(form, 0.0)}
                yield record | {"observed": observed and observed.get(form, 0.0)} if self.observed else record

    def _underlying(self) -> Iterator[Record]:
        for feature, places in (self.underlying_features or {}).items():
            left_open = (self.underlying_left_open or {}).get(feature, {})
            for morpheme, place in places.items():
                others = " or ".join(str(other) for other in left_open.get(morpheme, ()) if other != place)
                yield {"morpheme": morpheme, "feature": feature, "syllable": place, "as_good": others}

    def _weights(self) -> Iterator[Record]:
        for name, interval in self.intervals.items():
            low, high = interval or (None, None)
            record = {"constraint": name, "weight": self.weights[name], "diverging": name in self.diverging}
            record |= {"standard_error": self.standard_errors[name], "low": low, "high": high}
            tested = attributes(self.tests[name], "statistic", "p", "p_chi_squared") if self.tests else {}
            yield record | {"status": self.status(name)} | tested

    def _residuals(self) -> Iterator[Record]:
        """A row for each item, or without a lexicon for each form, from the least expected down."""
        items: dict[tuple[str, str], list[tuple[str, float]]] = {}
        for name, word, form, tokens in self.items:
            items.setdefault((word, form), []).append((name, tokens))
        for one in sorted(self.forms, key=lambda one: one.predicted):
            likeliest = self.likeliest[one.word]
            shared = {"word": one.word, "form": one.form, "predicted": one.predicted}
            shared |= {"likeliest": likeliest, "exception": one.form != likeliest}
            for name, tokens in items.get((one.word, one.form), [("", one.tokens)]):
                yield {"item": name, "tokens": tokens, **shared}

    def tables(self) -> Tables:
        summary: tuple[str, ...] = (
            "log_likelihood",
            "learned",
            "aic",
            "aicc",
            "bic",
            "deviance",
            "is_global",
            "converged",
        )
        summary += ("starts", "starts_agreeing", "accuracy", "token_accuracy")
        return {
            "weights": self._weights,
            "fits": lambda: [attributes(self, *summary)],
            "forms": lambda: map(plain, self.forms),
            "misfits": lambda: (plain(one) | {"examples": ", ".join(one.examples)} for one in self.misfits),
            "residuals": self._residuals,
            "predictions": self._predictions,
            "underlying": self._underlying,
        }

    def to_json(self) -> dict[str, Any]:
        names = [one.name for one in fields(self) if one.repr]
        names += [
            "forms",
            "misfits",
            "intervals",
            "deviance",
            "aic",
            "aicc",
            "bic",
            "accuracy",
            "token_accuracy",
        ]
        names += ["prediction_correlation", "underlying", "underlying_features"]
        return plain(attributes(self, *names))


@dataclass(frozen=True)
class Fits(ByPattern[Fit]):
    """A fit for each pattern, in each run of a sweep."""

    seed: int
    read: tuple[ReadSummary, ...] = field(default=(), compare=False, repr=False)  # the table of new words

    @cached_property
    def standings(self) -> list[Standing]:
        return list(standings([fits for _, fits in self.by_run]))

    @cached_property
    def nested(self) -> list[NestedTest]:
        return list(nested_tests([fits for _, fits in self.by_run]))

    def _standings(self) -> Iterator[Record]:
        for one in self.standings:
            differences = {f"delta_{name}": value for name, value in one.differences.items()}
            shares = {f"{name}_weight": value for name, value in one.shares.items()}
            yield attributes(one, "pattern", "run") | differences | shares

    def _nested(self) -> Iterator[Record]:
        for one in self.nested:
            test = plain(one.test) | {"dropped": " | ".join(one.test.dropped)}
            yield attributes(one, "pattern", "smaller", "larger") | test

    def tables(self) -> Tables:
        own: Tables = {name: partial(self._records, name) for name in _TABLES}
        return own | {"standings": self._standings, "nested": self._nested}

    def to_json(self) -> dict[str, Any]:
        """`fits` is of the first run. Of a sweep, `runs` has all."""
        runs = [
            {"params": dict(params), "fits": {name: one.to_json() for name, one in fits.items()}}
            for params, fits in self.by_run
        ]
        sweep = {"runs": runs, **plain(attributes(self, "standings", "nested"))} if len(runs) > 1 else {}
        return {"fits": runs[0]["fits"], **sweep, "seed": self.seed}
