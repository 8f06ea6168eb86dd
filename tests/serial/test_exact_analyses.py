"""Typology, ranking and representability of serial and directional models, against brute force."""

import math
import random
from collections import Counter

import numpy as np
import pytest

import stressdsl
from stressdsl.analysis.typology.theory import Theory
from stressdsl.prosody.compiler import Compiler
from tests.serial_oracles import BruteForce, random_model, with_patterns

# Whether gen is serial, and whether constraints may be directional.
KINDS = [(True, True), (True, False), (False, True)]


def drawn(seed, **options):
    serial, directional = KINDS[seed % len(KINDS)]
    fixed = "always C0 >> C1 >> C2" if seed % 5 == 0 else ""
    return random_model(random.Random(seed), serial=serial, directional=directional, extra=fixed, **options)


def signature(parses, brute):
    """What a typology keeps of a word's outputs, however many tie."""
    return frozenset(map(brute.heard, parses)), len(parses), frozenset(parses if len(parses) <= 10 else ())


def signatures(language):
    return tuple(
        (frozenset(one.forms), one.parse_count, frozenset(one.parses if one.parse_count <= 10 else ()))
        for one in language.winners.values()
    )


def meets(order, conditions, names):
    place = {names[constraint]: rank for rank, constraint in enumerate(order)}
    return all(min(map(place.get, one.above)) < min(map(place.get, one.below)) for one in conditions)


@pytest.mark.parametrize("seed", range(30))
def test_each_ranking_meets_the_conditions_of_just_the_language_that_it_gives(seed):
    brute = BruteForce(model := drawn(seed))
    found, counts = stressdsl.typology(model), Counter()
    for order, language in brute.rankings().items():
        (given,) = (
            one
            for one in found.languages
            for analysis in one.analyses
            if meets(order, analysis.conditions, model.constraints)
        )
        assert signatures(given) == tuple(signature(parses, brute) for parses in language)
        counts[id(given)] += 1
    assert [counts[id(one)] for one in found.languages] == [
        sum(analysis.ranking_count for analysis in one.analyses) for one in found.languages
    ]
    assert found.runs[0].language_count == len(counts)


@pytest.mark.parametrize("seed", range(10))
def test_serial_hg_has_the_language_of_any_weights_and_weights_for_each_language(seed):
    brute = BruteForce(model := random_model(random.Random(seed), directional=False))
    found = stressdsl.typology(model, "hg")

    def under(weights):
        return tuple(signature(parses, brute) for parses in brute.weighted(np.array(weights)))

    for language in found.languages:
        assert all(under(list(one.weights.values())) == signatures(language) for one in language.analyses)
    sampled = np.exp(np.random.default_rng(seed).normal(0, 1.5, (40, 4)))
    assert set(map(under, sampled)) <= set(map(signatures, found.languages))


def some_languages(brute, seed):
    """Overt ones: a few that rankings give, and a few that take each word's forms from any of those."""
    draw = random.Random(seed)
    given = sorted(
        {brute.overt(one) for one in brute.rankings().values()}, key=lambda one: list(map(sorted, one))
    )
    mixed = [tuple(draw.choice(given)[word] for word in range(len(given[0]))) for _ in range(3)]
    single = [tuple(frozenset([draw.choice(sorted(forms))]) for forms in one) for one in mixed]
    return draw.sample(given, min(3, len(given))) + mixed + single


@pytest.mark.parametrize("seed", range(100, 121))
def test_rank_finds_strata_conditions_and_smallest_conflicts(seed):
    brute = BruteForce(model := drawn(seed))
    languages = [one for one in some_languages(brute, seed) if all(len(forms) == 1 for forms in one)]
    if not languages:
        return
    rankings = {order: brute.overt(one) for order, one in brute.rankings().items()}
    found = stressdsl.rank(with_patterns(model, languages), conditions=True)
    for language, answer in zip(languages, found.values(), strict=True):
        right = [{w for w, own in enumerate(one) if own == language[w]} for one in rankings.values()]
        giving = {order for order, one in rankings.items() if one == language}
        assert answer.rankable == bool(giving)
        if not giving:
            conflict = {model.words.index(word) for word in answer.conflict}
            assert not any(conflict <= words for words in right)
            pairs = [{one, other} for one in range(len(language)) for other in range(len(language))]
            smaller = (words for words in pairs if len(words) < len(conflict))
            assert all(any(words <= own for own in right) for words in smaller)
            continue
        level = {model.constraints.index(name): n for n, own in enumerate(answer.strata) for name in own}
        assert {one for one in rankings if sorted(one, key=level.get) == list(one)} <= giving
        meeting = {order for order in rankings if meets(order, answer.conditions, model.constraints)}
        assert giving == meeting if answer.conditions_are_complete else giving <= meeting
        for one, other in np.ndindex(4, 4):
            if all(order.index(one) < order.index(other) for order in giving):
                assert all(order.index(one) < order.index(other) for order in meeting)


@pytest.mark.parametrize("seed", range(200, 212))
def test_check_agrees_with_the_serial_hg_typology_and_its_weights_derive_the_pattern(seed):
    brute = BruteForce(model := random_model(random.Random(seed), directional=False))
    typology = {
        tuple(map(frozenset, one.forms.values())) for one in stressdsl.typology(model, "hg").languages
    }
    languages = some_languages(brute, seed)[-3:]
    verdicts = stressdsl.representability(with_patterns(model, languages))
    for language, verdict in zip(languages, verdicts.values(), strict=True):
        assert verdict.representable == (language in typology)
        if verdict.representable:
            assert brute.overt(brute.weighted(np.array(list(verdict.weights.values())))) == language


@pytest.mark.parametrize("seed", range(300, 316))
def test_a_theory_and_its_subsets_count_the_rankings_that_give_exactly_some_forms(seed, monkeypatch):
    serial, directional = [*KINDS, (False, False)][seed % 4]
    brute = BruteForce(model := random_model(random.Random(seed), serial=serial, directional=directional))
    languages, whole = some_languages(brute, seed), Theory(model.space)
    model.space.compile()
    monkeypatch.delattr(Compiler, "compile")
    for kept in ([0, 1, 2, 3], [3, 0, 2], [1], []):
        theory = whole.with_constraints(kept)
        given = [brute.overt(one) for one in brute.rankings(kept).values()]
        for language in languages:
            forms = dict(zip(model.words, language, strict=True))
            assert theory.ranking_count(forms) == given.count(language)
            assert theory.gives(forms) == (language in given)
            last = {model.words[-1]: language[-1]}
            assert theory.ranking_count(last) == sum(one[-1] == language[-1] for one in given)
        assert theory.ranking_count({}) == math.factorial(len(kept))
        assert not theory.gives({model.words[0]: ["3"]})


@pytest.mark.parametrize("seed", range(400, 410))
def test_a_theory_in_hg_gives_just_the_languages_of_its_typology(seed):
    brute = BruteForce(model := random_model(random.Random(seed), serial=seed % 2, directional=False))
    typology = {
        tuple(map(frozenset, one.forms.values())) for one in stressdsl.typology(model, "hg").languages
    }
    theory = Theory(model.space, "hg")
    for language in [*typology, *some_languages(brute, seed)]:
        assert theory.gives(dict(zip(model.words, language, strict=True))) == (language in typology)


def test_a_fixed_ranking_holds_through_a_constraint_that_a_subset_leaves_out():
    model = random_model(random.Random(1), extra="always C0 >> C1 >> C2")
    theory = Theory(model.space, "ot", model.learner.fixed_rankings).with_constraints([2, 3, 0])
    assert list(theory.framework.fixed) == [(2, 0)]
    assert theory.ranking_count({}) == 3


@pytest.mark.parametrize(
    ("con", "serial", "parses", "stresses"),
    [("Directional", "yes", 179, 154), ("Counting", "yes", 263, 230), ("Directional", "no", 145, 125)],
)
def test_lamont_s_typologies_have_the_published_sizes(con, serial, parses, stresses):
    text = (
        f"use lamont2022\ncon {con}\nwords {{ syllables = 2..9 }}\ngen {{ primary = none; stresses = 0.. }}"
    )
    found = stressdsl.typology(stressdsl.loads(text, {"serial": serial}))
    assert (len(found.languages), found.overt_count) == (parses, stresses)
    assert not any(one.has_ties for one in found.languages)


def test_a_sweep_pools_the_languages_that_serial_and_parallel_gen_share():
    text = (
        "use lamont2022\ncon Counting\ngen { primary = none; stresses = 0.. }\nwords { syllables = 2..5 }\n"
    )
    pooled = stressdsl.typology(stressdsl.loads(text + "sweep serial in {no, yes}"))
    for run, serial in enumerate(["no", "yes"]):
        alone = stressdsl.typology(stressdsl.loads(text, {"serial": serial}))
        assert [one.winners for one in pooled.languages if run in one.runs] == [
            one.winners for one in alone.languages
        ]
    assert {frozenset(one.runs) for one in pooled.languages} >= {frozenset({0, 1}), frozenset({1})}
