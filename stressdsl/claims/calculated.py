"""The measures that need no learners: of a model's constraints, patterns and counts, or of a user's data."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cache, cached_property, partial
from pathlib import Path

from stressdsl.analysis import statistics
from stressdsl.analysis.representability import verdict_on
from stressdsl.analysis.statistics.edge_ngrams import EdgeComparison, EdgeTests, Regression
from stressdsl.analysis.tableau import tableau
from stressdsl.analysis.typology import rankings_for, typology
from stressdsl.analysis.typology.properties import Property
from stressdsl.claims.arrays import IntervalArray, Number, Unavailable
from stressdsl.claims.measures import Pools, measure
from stressdsl.claims.simulated import of_pattern
from stressdsl.errors import StressError
from stressdsl.formats.language_sample import read_language_sample
from stressdsl.formats.word_table import read_word_table
from stressdsl.language.lookup import Lookup
from stressdsl.model import Model, Pattern, Study
from stressdsl.model.spelling import quote_name

DataFile = tuple[str, Path | None]  # the parameter that names it, and its path if one is given
RESAMPLES = 50_000


class Calculator:
    """Works out one model's measures, and keeps the analyses that several of them share."""

    def __init__(self, model: Model, seed: int, share: float):
        self._model, self._seed = model, seed
        self._study = Study("", "", (model,))
        self._resamples = max(1000, round(RESAMPLES * share))
        self._patterns = {pattern.name: pattern for pattern in model.patterns}
        self._verdict = cache(lambda name: verdict_on(model, self._patterns[name]))
        self._typology = cache(partial(typology, self._study, ties=False))
        self._sample = cache(read_language_sample)

    def _each(self, patterns: Sequence[str], compute: Callable[[Pattern], Number | None]) -> IntervalArray:
        def one(name: str) -> Number:
            found = compute(of_pattern(self._patterns, name))
            if found is None:
                raise Unavailable(f"it is undefined for {name}")
            return found

        return IntervalArray.each("pattern", patterns, one)

    @measure("model", "constraints patterns")
    def violations(self, constraints: Sequence[str], patterns: Sequence[str]) -> IntervalArray:
        """The fewest over the parses of the pattern's likeliest form."""
        places = {name: place for place, name in enumerate(self._model.constraints)}
        if missing := [name for name in constraints if name not in places]:
            raise StressError(f"`{missing[0]}` is not in `con` here", hint="Add it there.")

        def of_word(pattern: Pattern, word: str) -> IntervalArray:
            forms = pattern.forms[word]
            likeliest = max(forms, key=forms.__getitem__)
            rows = tableau(self._model, self._model.space.word(word), form=likeliest).rows
            fewest = ((name, min(row.violations[places[name]] for row in rows)) for name in constraints)
            return IntervalArray.along("constraint", fewest)

        words = self._model.words
        return self._each(patterns, lambda one: IntervalArray.each("word", words, partial(of_word, one)))

    @measure("model", "patterns")
    def representable(self, patterns: Sequence[str]) -> IntervalArray:
        return self._each(patterns, lambda one: verdict_on(self._model, one, explain=False).representable)

    @measure("model", "patterns")
    def margin(self, patterns: Sequence[str]) -> IntervalArray:
        return self._each(patterns, lambda pattern: self._verdict(pattern.name).margin)

    @measure("model", "patterns")
    def radius(self, patterns: Sequence[str]) -> IntervalArray:
        return self._each(patterns, lambda pattern: self._verdict(pattern.name).radius)

    @measure("model", "patterns")
    def mistake_bound(self, patterns: Sequence[str]) -> IntervalArray:
        return self._each(patterns, lambda pattern: self._verdict(pattern.name).mistake_bound)

    @measure("model", "framework [constraints]")
    def languages(self, framework: str, obeyed: Sequence[str] = ()) -> IntervalArray:
        if not obeyed:
            return IntervalArray.of(self._typology(framework).overt_count)
        wanted = Property(Lookup(self._model).constraints(", ".join(map(quote_name, obeyed))), is_obeyed=True)
        found = typology(self._study, framework, ties=False, properties=lambda model: [wanted])
        return IntervalArray.of(found.overt_count)

    @measure("model", "framework")
    def structures(self, framework: str) -> IntervalArray:
        """Like `languages`, but those that differ only in their feet count separately."""
        return IntervalArray.of(len(self._typology(framework).languages))

    @measure("model", "patterns framework")
    def generated(self, patterns: Sequence[str], framework: str) -> IntervalArray:
        return self._each(patterns, lambda pattern: pattern.name not in self._typology(framework).missed)

    @cached_property
    def _observed(self) -> statistics.Observed:
        return statistics.observed_in(self._model)

    @measure("model", "pools", unit="languages")
    def observed(self, pools: Pools) -> IntervalArray:
        counts = self._observed.counts
        if missing := [name for members in pools.values() for name in members if name not in counts]:
            raise StressError(f"`observed` has no count for `{missing[0]}`")
        return IntervalArray.each("pattern", pools, lambda label: sum(counts[name] for name in pools[label]))

    @cached_property
    def _independence(self) -> statistics.ChiSquared:
        table = statistics.contingency_table(self._observed.stated)
        return statistics.independence_test(table, resamples=1, seed=self._seed)

    @measure("model")
    def chi_squared(self) -> IntervalArray:
        return IntervalArray.of(self._independence.statistic)

    @measure("model", "patterns", unit="languages")
    def expected(self, patterns: Sequence[str]) -> IntervalArray:
        def cell(pattern: Pattern) -> float | None:
            row, _, column = pattern.name.rstrip(")").partition("(")[2].partition(",")
            return self._independence.expected.get(row, {}).get(column)

        return self._each(patterns, cell)

    @measure("model", "patterns")
    def entropy(self, patterns: Sequence[str]) -> IntervalArray:
        frequencies = dict(zip(self._model.words, self._model.frequencies, strict=True))
        return self._each(patterns, lambda pattern: statistics.trigram_entropy(pattern.forms, frequencies))

    @measure("model", "patterns")
    def confusability(self, patterns: Sequence[str]) -> IntervalArray:
        lengths = statistics.confusability({name: pattern.forms for name, pattern in self._patterns.items()})
        return self._each(patterns, lambda pattern: lengths[pattern.name])

    @cached_property
    def _rankings(self) -> dict[str, int]:
        return rankings_for(self._model)

    @measure("model", "patterns")
    def rankings(self, patterns: Sequence[str]) -> IntervalArray:
        return self._each(patterns, lambda pattern: self._rankings[pattern.name])

    @cached_property
    def _edges(self) -> statistics.EdgeStatistics:
        return statistics.edge_statistics(self._observed.patterns, self._observed.counts, seed=self._seed)

    def _by_lengths(self, compute: Callable[[EdgeTests], Number]) -> IntervalArray:
        tests = self._edges.distributions
        return IntervalArray.each("lengths", tests, lambda name: compute(tests[name]))

    @measure("model", "ngrams", unit="difference in the share of words")
    def edge(self, ngrams: Sequence[str]) -> IntervalArray:
        return self._by_lengths(lambda tests: _differences(tests.against_chance, ngrams))

    @measure("model", "ngrams")
    def tendency(self, ngrams: Sequence[str]) -> IntervalArray:
        signs = {"favoured": 1, "disfavoured": -1, "": 0}
        return IntervalArray.each("ngram", ngrams, lambda one: signs[self._edges.tendencies.get(one, "")])

    def _left(self, ngrams: Sequence[str]) -> Sequence[str]:
        if right := [ngram for ngram in ngrams if ngram not in self._edges.pairs]:
            raise StressError(f"name the left edge of the pair: {right[0][::-1]}, not {right[0]}")
        return ngrams

    @measure("model", "ngrams", unit="difference in the share of words")
    def asymmetry(self, ngrams: Sequence[str]) -> IntervalArray:
        return self._by_lengths(lambda tests: _differences(tests.left_against_right, self._left(ngrams)))

    @measure("model", "ngrams")
    def side(self, ngrams: Sequence[str]) -> IntervalArray:
        signs, sides = {"left": 1, "right": -1, "": 0}, self._edges.asymmetries
        return IntervalArray.each("ngram", self._left(ngrams), lambda one: signs[sides.get(one, "")])

    @measure("model", "unit")
    def slope(self, unit: str) -> IntervalArray:
        return self._by_lengths(lambda tests: _regression(tests, unit).slope)

    @measure("model", "unit")
    def r_squared(self, unit: str) -> IntervalArray:
        return self._by_lengths(lambda tests: _regression(tests, unit).r_squared)

    def _length_fit(self, file: DataFile) -> statistics.LengthFit:

        counts = statistics.length_counts(
            (len(row.word), row.count) for row in read_word_table(_path(file), letters="LH")
        )
        lengths = [word.length for word in self._model.space.inputs]
        return statistics.fit_word_lengths(counts, min(lengths), max(lengths))

    @measure("model", "file", unit="share")
    def lengths(self, file: DataFile) -> IntervalArray:
        return IntervalArray.along("syllables", self._length_fit(file).observed.items())

    @measure("model", "file", unit="share")
    def fitted_lengths(self, file: DataFile) -> IntervalArray:
        return IntervalArray.along("syllables", self._length_fit(file).fitted.items())

    @measure("model", "file feature values", unit="languages")
    def balanced(self, file: DataFile, feature: str, values: Sequence[str]) -> IntervalArray:
        """The exact means of `resampled`, which are the same for both methods."""
        return self.resampled(file, feature, values, "uniform").without_intervals()

    @measure("model", "file feature values method", unit="languages")
    def resampled(
        self, file: DataFile, feature: str, values: Sequence[str], method: statistics.resampling.Method
    ) -> IntervalArray:

        sample = self._sample(_path(file), feature)
        names = [sample.value_named(value) for value in values]
        found = statistics.resample(sample, method=method, resamples=self._resamples, seed=self._seed)
        by_depth = (IntervalArray.each("value", names, one.counts.__getitem__) for one in found.divisions)
        return IntervalArray.along("depth", enumerate(by_depth, 1))


def _differences(comparisons: Mapping[str, EdgeComparison], ngrams: Sequence[str]) -> IntervalArray:
    return IntervalArray.each("ngram", ngrams, lambda ngram: comparisons[ngram].difference)


def _regression(tests: EdgeTests, unit: str) -> Regression:
    found = tests.regression_over_words if unit == "words" else tests.regression_over_languages
    if found is None:
        raise Unavailable("one side of the regression never varies")
    return found


def _path(file: DataFile) -> Path:
    name, path = file
    if path is None:
        raise Unavailable(f"it needs data that are not bundled: give --file {name}=PATH")
    return path
