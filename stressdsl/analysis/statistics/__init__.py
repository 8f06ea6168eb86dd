"""Statistics of a typology: of patterns with counts of languages, and of the samples behind the counts."""

from stressdsl.analysis.statistics.attestation import Correlates, confusability, correlates, trigram_entropy
from stressdsl.analysis.statistics.chi_squared import (
    ChiSquared,
    contingency_table,
    goodness_of_fit,
    independence_test,
)
from stressdsl.analysis.statistics.divisions import Division, by_area, by_descent, by_location
from stressdsl.analysis.statistics.edge_ngrams import (
    EdgeStatistics,
    edge_shares,
    edge_statistics,
    length_distributions,
)
from stressdsl.analysis.statistics.observed import Observed, observed_in
from stressdsl.analysis.statistics.resampling import Resampling, resample
from stressdsl.analysis.statistics.word_lengths import LengthFit, fit_word_lengths, length_counts
from stressdsl.model.samples import Language, LanguageSample

__all__ = [
    "ChiSquared",
    "Correlates",
    "Division",
    "EdgeStatistics",
    "Language",
    "LanguageSample",
    "LengthFit",
    "Observed",
    "Resampling",
    "by_area",
    "by_descent",
    "by_location",
    "confusability",
    "contingency_table",
    "correlates",
    "edge_shares",
    "edge_statistics",
    "fit_word_lengths",
    "goodness_of_fit",
    "independence_test",
    "length_counts",
    "length_distributions",
    "observed_in",
    "resample",
    "trigram_entropy",
]
