"""The patterns and languages of Heinz (2007), against a sample of his database and figures counted from it.

`benchmarks/heinz.py` makes the full check, for anyone who has the database.
"""

import math
from collections import Counter
from functools import cache
from itertools import product
from pathlib import Path

import pytest

import stressdsl
from stressdsl.analysis.statistics import edge_statistics, observed_in
from stressdsl.api.explanations import forms_of, forms_of_one

LINES = Path(__file__).with_name("heinz_forms.tsv").read_text(encoding="utf-8").splitlines()
SAMPLE = dict(line.split("\t") for line in LINES if not line.startswith("#"))
# The languages of each of the 26, counted from the database by a program of its own.
BANE_RIGGLE = [74, 69, 60, 17, 15, 15, 12, 8, 7, 7, 3, 3, 3, *[1] * 13]


@cache
def model(text="patterns heinz"):
    return stressdsl.loads(f"use heinz\n{text}").model


def forms(pattern, words):
    return {word: dict(own) for word, own in forms_of_one(model(), pattern, words).forms.items()}


def words_up_to(length, letters):
    return ["".join(word) for size in range(1, length + 1) for word in product(letters, repeat=size)]


@pytest.mark.parametrize("name", SAMPLE)
def test_a_rule_gives_the_forms_of_the_database(name):
    entries = dict(entry.split(":") for entry in SAMPLE[name].split())
    variants = {word: [] if given == "-" else given.split("~") for word, given in entries.items()}
    expected = {word: {form: pytest.approx(1 / len(own)) for form in own} for word, own in variants.items()}
    assert forms(name, list(entries)) == expected


def test_there_are_109_patterns_and_422_languages():
    every = model("patterns heinz; study { observed = Heinz2007 }")
    assert [one.name for one in every.patterns] == list(SAMPLE) and len(SAMPLE) == 109
    counts = {one.name: one.count for one in every.plan.observed}
    assert sum(counts.values()) == len(every.languages) == 422
    assert counts == Counter(language.pattern for language in every.languages)
    assert {source.year for language in every.languages for source in language.sources} == {2007}


def test_the_groups_have_the_degrees_of_weight_that_their_names_say():
    groups = model().groups
    assert [len(groups[name]) for name in ("OneWeight", "TwoWeights", "ThreeWeights")] == [38, 51, 18]
    words = words_up_to(3, "LHS")
    for group, degrees in (("OneWeight", "LLL"), ("TwoWeights", "LHH"), ("ThreeWeights", "LHS")):
        for name in groups[group]:
            own = forms(name, words)
            assert all(own[word] == own[word.translate(str.maketrans("LHS", degrees))] for word in words), (
                name
            )
    for name in groups["ThreeWeights"]:
        own = forms(name, words)
        assert any(own[word] != own[word.replace("S", "H")] for word in words), name


def test_the_26_are_the_patterns_that_ignore_weight_and_give_each_word_one_form():
    patterns = [model().pattern(name) for name in model().groups["OneWeight"]]
    languages = Counter()
    for pattern in patterns:
        if all(len(own) == 1 for own in pattern.forms.values()):
            languages[pattern.signature] += len(model().languages_of(pattern.name))
    assert sorted(languages.values(), reverse=True) == BANE_RIGGLE
    chosen = model("patterns WeightBlind; study { observed = BaneRiggle }")
    assert {chosen.pattern(one.name).signature: one.count for one in chosen.plan.observed} == languages
    assert len(chosen.patterns) == 26 and len(chosen.languages) == 306
    assert all(len(chosen.languages_of(one.name)) == one.count for one in chosen.plan.observed)
    ceiling = sum(one.count * math.log(one.count / 306) for one in chosen.plan.observed) / 306
    assert ceiling == pytest.approx(-2.23, abs=0.005)


def test_19_of_the_26_have_a_distinct_flip():
    pairs = zip(forms_of(model(), ["WeightBlind"]), forms_of(model(), ["flip(WeightBlind)"]), strict=True)
    distinct = {one.name for one, flipped in pairs if one.forms != flipped.forms}
    assert len(distinct) == 19
    assert distinct == set(model().groups["WeightBlind"]) - set(model().groups["SingleStress"])


def test_the_counts_of_fixed_stress_are_those_of_the_dissertation():
    published = stressdsl.loads("use counts; patterns Fixed; study { observed = Heinz }").model  # Table 3.7
    ours = model("patterns WeightBlind; study { observed = BaneRiggle }")
    counts = {ours.pattern(one.name).signature: one.count for one in ours.plan.observed}
    for one in published.plan.observed:
        assert counts.get(published.pattern(one.name).signature, 0) == one.count


def test_gordon_s_constraints_miss_three_of_the_26():
    text = "use heinz; use gordon; gen { feet = none }; patterns WeightBlind; con gordon except AlignX2"
    study = stressdsl.loads(f"{text}; sweep con in {{ {{AlignX2(left)}}, {{AlignX2(right)}} }}")
    assert set(stressdsl.typology(study).missed) == {"Bhojpuri", "Biangai", "IcuaTupi"}


def test_ten_patterns_vary():
    """The database has HindiKelkar as an eleventh."""
    words = words_up_to(5, "LH")
    assert sum(not one.is_categorical for one in forms_of(model(), ["heinz"], words)) == 10


def test_a_completed_pattern_keeps_its_forms_and_stresses_every_word():
    words = words_up_to(4, "LH")
    pairs = zip(
        forms_of(model(), ["heinz"], words), forms_of(model(), ["complete(heinz)"], words), strict=True
    )
    for one, completed in pairs:
        assert all(completed.forms.values()), one.name
        assert all(completed.forms[word] == own for word, own in one.forms.items() if own), one.name
    assert forms("complete(LatinClassical)", ["LHH"]) == {"LHH": {"010": 1}}


@pytest.mark.parametrize("words", ["", "heavy = 0..", "heavy = 0..; superheavy = 0.."])
def test_all_of_it_loads_with_any_weights_and_prints_as_the_same_model(words):
    first = model(f"patterns heinz; words {{ syllables = 1..3; {words} }}; study {{ observed = Heinz2007 }}")
    second = stressdsl.loads(str(first)).model
    assert (second, second.languages, second.citations) == (first, first.languages, first.citations)


def test_edge_statistics_agree_with_counting_the_database_s_strings():
    observed = observed_in(stressdsl.load("edge-ngrams"))
    assert (len(observed.counts), sum(observed.counts.values())) == (95, 407)
    found = edge_statistics(observed.patterns, observed.counts, resamples=2000, seed=1).distributions
    slopes = [found[name].regression_over_words.slope.value for name in ("uniform", "exponential")]
    assert slopes == pytest.approx([0.389, 0.582], abs=0.0005)
