import math
from collections import Counter, defaultdict
from itertools import permutations, product

import numpy as np
import pytest

import stressdsl
from stressdsl import limits
from stressdsl.analysis.optimality import bit_sets
from tests.exact_models import COUNTING, FEET, candidates, listed_text, separable

SMALL_FEET = f"""{FEET}
words {{ syllables = 2..5 }}
con AlignFtL, AlignHeadR, FtBin, Lapse, Iamb, Trochee
pattern Final {{ primary 1 from right }}
pattern Trochees {{ feet trochee from left; primary rightmost }}
"""
BIGRAMS = """
use ngrams
con Bigrams
words { syllables = 1..6 }
gen { feet = none; stresses = 0..; primary = none }
"""
GORDON = "use gordon\ncon gordon\ngen { feet = none }\n"


def winning(listed, grammar):
    """By word, the best violations and the forms that have them. `grammar` turns violations into a key."""
    language = []
    for forms, violations in listed.values():
        best = violations[np.lexsort(grammar(violations).T[::-1])[0]]
        language.append((tuple(best), frozenset(forms[(violations == best).all(axis=1)])))
    return tuple(language)


def forms_of(language):
    return [frozenset(forms) for forms in language.forms.values()]


@pytest.mark.parametrize("text", [SMALL_FEET, *(listed_text(seed, 5, 5, 3, most=2) for seed in range(8))])
def test_ot_agrees_with_trying_every_ranking(text):
    model = stressdsl.loads(text).model
    listed, names = candidates(model), model.constraints
    expected = defaultdict(set)
    for order in permutations(range(len(names))):
        expected[winning(listed, lambda v, order=order: v[:, order])].add(order)
    found = stressdsl.typology(model)
    assert len(found.languages) == len(expected)
    every = set().union(*expected.values())
    for language in found.languages:
        (analysis,) = language.analyses
        order = [names.index(name) for stratum in analysis.ranking for name in stratum]
        generated = winning(listed, lambda v, order=order: v[:, order])
        assert [forms for _, forms in generated] == forms_of(language)
        assert analysis.ranking_count == len(expected[generated])

        def meets(order, conditions=analysis.conditions):
            place = {names[constraint]: rank for rank, constraint in enumerate(order)}
            return all(min(map(place.get, c.above)) < min(map(place.get, c.below)) for c in conditions)

        assert set(filter(meets, every)) == expected[generated]
    counts = Counter()
    for language, orders in expected.items():
        counts[tuple(forms for _, forms in language)] += len(orders)
    rankings = {p.name: counts[tuple(map(frozenset, p.forms.values()))] for p in model.patterns}
    assert stressdsl.rankings_for(model) == rankings
    assert set(found.missed) == {name for name, count in rankings.items() if not count}


@pytest.mark.parametrize(
    "text", [SMALL_FEET.replace("2..5", "2..4"), *(listed_text(seed, 3, 3, 3, most=4) for seed in range(8))]
)
def test_hg_agrees_with_a_linear_program_for_every_choice_of_winners(text):
    model = stressdsl.loads(text).model
    listed, choices = candidates(model), []
    for _, violations in listed.values():
        distinct = np.unique(violations, axis=0)
        beaten = {tuple(v): np.delete(distinct, n, axis=0) - v for n, v in enumerate(distinct)}
        choices.append({vector: rows for vector, rows in beaten.items() if separable(rows, 1)})
    expected = {
        vectors
        for vectors in product(*choices)
        if separable(np.vstack([rows[vector] for rows, vector in zip(choices, vectors, strict=True)]), 1)
    }
    found, generated = stressdsl.typology(model, "hg"), []
    assert list(found.runs[0].contenders.values()) == list(map(len, choices))
    for language in found.languages:
        weights = np.array(list(language.analyses[0].weights.values()))
        best = winning(listed, lambda v, weights=weights: v @ weights[:, None])
        assert [forms for _, forms in best] == forms_of(language)
        generated.append(tuple(vector for vector, _ in best))
    assert sorted(generated) == sorted(expected)


def test_bigrams_as_staubs_counted_them():
    study = stressdsl.loads(BIGRAMS)
    assert [len(stressdsl.typology(study, kind, ties=False).languages) for kind in ("ot", "hg")] == [22, 52]


def test_gordon_freely_ranked_and_with_one_main_stress_constraint_at_a_time():
    assert len(stressdsl.typology(stressdsl.loads(GORDON)).languages) == 302
    union = stressdsl.typology(stressdsl.loads(GORDON + "sweep con in {AlignX2(left), AlignX2(right)}"))
    assert ([run.language_count for run in union.runs], len(union.languages)) == ([79, 79], 152)


def test_words_with_far_too_many_candidates_to_list():
    study = stressdsl.loads("words { list = { " + "L" * 25 + ": 1 } }\n" + COUNTING)
    found = stressdsl.typology(study)
    assert sum(language.analyses[0].ranking_count for language in found.languages) == 362_880
    assert "NonCounting" not in found.missed


def test_without_constraints_everything_ties():
    study = stressdsl.loads("words { syllables = 2 }\ngen { stresses = 1 }")
    for framework in ("ot", "hg"):
        (language,) = stressdsl.typology(study, framework).languages
        assert (language.forms, language.winners["LL"].parse_count) == ({"LL": ("01", "10")}, 4)


def test_the_languages_read_back_as_patterns(tmp_path):
    found = stressdsl.typology(stressdsl.loads(BIGRAMS))
    (tmp_path / "found.stress").write_text(found.as_patterns(), encoding="utf-8")
    text = BIGRAMS + 'use "found.stress"\npatterns '
    everything = stressdsl.loads(text + "found", folder=tmp_path)
    again = stressdsl.typology(everything)
    assert [language.patterns for language in again.languages] == [(one.name,) for one in found.languages]
    assert not again.missed and not again.extra
    assert len(stressdsl.loads(text + "Untied", folder=tmp_path).model.patterns) == 22


@pytest.mark.parametrize("limit", ["LANGUAGES", "CONTENDERS", "TIED_FORMS"])
def test_limits(monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 2)
    with pytest.raises(stressdsl.StressError, match="more than 2 "):
        stressdsl.typology(stressdsl.loads(BIGRAMS))


def test_runs_with_different_words_are_not_pooled():
    with pytest.raises(stressdsl.StressError, match="different words"):
        stressdsl.typology(stressdsl.loads(FEET + "sweep syllables in {2, 3}"))


@pytest.mark.parametrize("framework", ["ot", "hg"])
def test_words_with_the_same_contest_have_the_same_winner(framework):
    study = stressdsl.loads("""
        constraints A, B, C
        tableau x { a: {A: 1}, b: {B: 1} }
        tableau y { b: {B: 1}, a: {A: 1} }
        tableau z { b: {B: 1}, c: {C: 1} }
        pattern Alike { forms { x: a, y: a, z: c } }
        pattern Unlike { forms { x: a, y: b, z: c } }
    """)
    found = stressdsl.typology(study, framework)
    assert ["".join(form for (form,) in one.forms.values()) for one in found.languages] == [
        "aab",
        "aac",
        "bbb",
        "bbc",
    ]
    assert stressdsl.rankings_for(study) == {"Alike": 2, "Unlike": 0}


def test_compiled_and_interpreted_code_give_the_same_conditions_and_counts(monkeypatch):
    study = stressdsl.loads(
        "use ngrams\nwords { syllables = 2..3 }\ngen { feet = none; stresses = 0..; primary = "
        "none }\ncon Gram"
    )
    found = []
    for patience in (math.inf, -1):
        monkeypatch.setattr(bit_sets, "PATIENCE", patience)
        found.append(stressdsl.typology(study, "ot").languages)
    assert found[0] == found[1]
    assert sum(language.analyses[0].ranking_count for language in found[1]) == math.factorial(28)


def test_a_typology_s_languages_are_selected_by_a_property():
    study = stressdsl.loads("use gordon\ngen { feet = none }\ncon gordon\nwords { syllables = 2..7 }")
    medial = "*[any{2} primary any{2}]"
    whole, near, far = (
        [one.forms for one in stressdsl.typology(study, **options).languages]
        for options in ({}, {"obeying": medial}, {"violating": medial})
    )
    assert near == [forms for forms in whole if all("1" not in form[2:-2] for (form,) in forms.values())]
    assert far == [forms for forms in whole if forms not in near] != []
