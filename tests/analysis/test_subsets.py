"""The search for the best subsets of a pool, against brute force and the figures of an independent run."""

import random
from functools import cache
from itertools import combinations
from math import comb

import pytest

import stressdsl
from stressdsl.analysis.optimality.bit_sets import bits
from stressdsl.analysis.subsets import best as best_module
from stressdsl.analysis.subsets.additions import fewest_to_add
from stressdsl.analysis.subsets.blocks import every_choice, subset_at
from stressdsl.analysis.subsets.pool import ConstraintPool
from stressdsl.analysis.typology.theory import Theory
from stressdsl.prosody.compiler import Compiler
from tests.serial_oracles import BruteForce, random_model, with_patterns

WORLD = "use heinz; use gordon; gen { feet = none }; patterns WeightBlind; study { observed = BaneRiggle }\n"
GORDON = WORLD + "con gordon\n"
POOL = 5


def main_stress(language):
    return tuple(frozenset(form.replace("2", "0") for form in forms) for forms in language)


class RandomPool:
    """Patterns that some subsets give, some with ties, and what every subset gives by another route."""

    def __init__(self, seed):
        draw = random.Random(seed)
        self.framework = "hg" if seed % 3 == 2 else "ot"
        extra = "always C0 >> C1 >> C2" if seed % 5 == 0 else ""
        options = {"serial": seed % 2, "directional": seed % 3 == 0, "constraints": POOL, "extra": extra}
        self.bare = random_model(draw, **options)
        self.brute, self.given = BruteForce(self.bare), cache(self._given)
        every = {one for subset in range(2**POOL) for one in self.given(subset)}
        in_order = sorted(every, key=lambda one: (sum(map(len, one)), [sorted(forms) for forms in one]))
        self.languages = draw.sample(in_order[:14], min(6, len(in_order)))
        self.languages.append(tuple(draw.choice(in_order[:6])[word] for word in range(len(self.bare.words))))
        self.full = [draw.randint(0, 4) for _ in self.languages]
        self.unreported = [draw.choice([0, 0, 2]) for _ in self.languages]
        self.full[0] += 1
        records = [
            f"language L{place}x{n} {{ pattern = P{place}{'; secondary = unreported' * (n >= full)} }}"
            for place, (full, more) in enumerate(zip(self.full, self.unreported, strict=True))
            for n in range(full + more)
        ]
        model = with_patterns(self.bare, self.languages)
        counted = f"study {{ observed = languages({', '.join(one.name for one in model.patterns)}) }}"
        text = "\n".join([model.origin.source.text, *records, counted])
        self.model = stressdsl.loads(text, model.origin.overrides).model

    def _given(self, subset):
        """In OT by trying every ranking, and in HG by listing the typology."""
        kept, fixed = list(bits(subset)), self.bare.learner.fixed_rankings
        if self.framework == "hg":
            theory = Theory(self.bare.space, "hg", fixed).with_constraints(kept)
            listed = theory.search.languages(lambda share: None)
            return {tuple(frozenset(one.forms) for one in winners) for winners, _ in listed}
        bound = [one for one in kept if fixed and one < 3]
        rankings = self.brute.rankings(kept).items()
        return {self.brute.overt(own) for order, own in rankings if [c for c in order if c in bound] == bound}

    def gives(self, subset, language, main_only):
        if main_only:
            return main_stress(language) in set(map(main_stress, self.given(subset)))
        return language in self.given(subset)

    def covered(self, subset):
        return sum(
            full * self.gives(subset, language, False) + more * self.gives(subset, language, True)
            for language, full, more in zip(self.languages, self.full, self.unreported, strict=True)
        )

    def most(self, size):
        return max(self.covered(sum(1 << c for c in kept)) for kept in combinations(range(POOL), size))


random_pool = cache(RandomPool)
SEEDS = range(30)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_proof_is_true_of_every_subset_that_it_settles(seed):
    pool = random_pool(seed)
    theory = Theory(pool.model.space, pool.framework, pool.model.learner.fixed_rankings)
    for language, pattern in zip(pool.languages, pool.model.patterns, strict=True):
        for main_only in (False, True):
            prover = theory.prover(pattern.forms, main_only)
            truth = [pool.gives(subset, language, main_only) for subset in range(2**POOL)]
            for subset in random.Random(seed).sample(range(2**POOL), 2**POOL):
                proof = prover.ask(subset)
                assert proof.settles(subset)
                assert {truth[other] for other in range(2**POOL) if proof.settles(other)} == {proof.gives}


@pytest.mark.parametrize("seed", SEEDS)
def test_the_best_subsets_of_a_random_pool_are_those_of_brute_force(seed, monkeypatch):
    pool = random_pool(seed)
    if seed % 4 < 2:  # as if the pool were large
        monkeypatch.setattr(best_module, "BLOCK", 2)
        monkeypatch.setattr(best_module, "FEW", 5)
        monkeypatch.setattr(best_module, "PATIENCE", 1)
    for one in ConstraintPool(pool.model, pool.framework).best(range(1, POOL + 1), 60):
        subset = sum(1 << pool.model.constraints.index(name) for name in one.constraints)
        assert one.exact and subset.bit_count() == one.size
        assert one.languages == pool.covered(subset) == pool.most(one.size)


@pytest.mark.parametrize("seed", SEEDS)
def test_coverage_is_the_same_with_the_list_of_languages_and_without(seed):
    pool = random_pool(seed)
    listed, unlisted = (stressdsl.typology(pool.model, pool.framework, listed=one) for one in (True, False))
    assert listed.coverage.languages == pool.covered(2**POOL - 1)
    assert (listed.coverage, listed.missed) == (unlisted.coverage, unlisted.missed)
    shares = [one.score.share_fit and one.score.share_fit.shares for one in (listed, unlisted)]
    assert shares[0] == shares[1]


@pytest.mark.parametrize("seed", SEEDS)
def test_the_fewest_constraints_to_add_are_those_of_brute_force(seed):
    pool, own = random_pool(seed), 0b00111 if seed % 5 == 0 else seed % 4
    theory = Theory(pool.model.space, pool.framework, pool.model.learner.fixed_rankings)
    for language, pattern in zip(pool.languages, pool.model.patterns, strict=True):
        helpful = [one & ~own for one in range(2**POOL) if one & own == own and language in pool.given(one)]
        added, is_exact = fewest_to_add(theory.prover(pattern.forms), own, theory.everything)
        fewest = min(map(int.bit_count, helpful), default=None)
        assert is_exact and (added is None if fewest is None else added in helpful)
        assert fewest is None or added.bit_count() == fewest


@pytest.mark.parametrize("size", [0, 1, 3, 6, 7])
def test_every_choice_of_constraints_in_a_pool_wider_than_one_word(size):
    free = [1, 5, 63, 64, 70, 127, 128]
    block = every_choice(1 << 100, free, size, 130)
    expected = {sum(1 << one for one in (100, *kept)) for kept in combinations(free, size)}
    assert {subset_at(block, place) for place in range(block.shape[1])} == expected
    assert block.shape[1] == comb(7, size)


def test_the_best_subsets_of_gordon_s_twelve_are_those_of_an_independent_run(monkeypatch):
    compiled, compile_words = [], Compiler.compile
    monkeypatch.setattr(Compiler, "compile", lambda *given: compiled.append(1) or compile_words(*given))
    found = stressdsl.search(stressdsl.loads(GORDON))
    independent = [74, 143, 203, 215, 225, 237, 250, 268, 280, 292, 304, 305]
    assert [one.languages for one in found.best] == independent
    assert all(one.exact for one in found.best)
    assert not set(found.best[5].constraints) <= set(found.best[6].constraints)
    assert len(compiled) == 2  # the pool, and the pool with the library
    seven = stressdsl.typology(stressdsl.loads(WORLD + "con " + ", ".join(found.best[6].constraints))).score
    assert (seven.coverage.languages, seven.coverage.patterns) == (250, found.best[6].patterns)
    assert seven.overgenerated == found.best[6].overgenerated != ()


def test_the_named_constraints_capture_a_missed_pattern_and_no_fewer_would():
    own = "AlignX1(left), AlignX2(left), AlignX2(right)"
    text = WORLD.replace("study { observed = BaneRiggle }", "words { syllables = 2..6 }")
    text = (
        text.replace("WeightBlind", "Afrikaans, Alawa, Cora, Garawa")
        + "study { observed = languages(Afrikaans, Alawa, Cora, Garawa) }\n"
    )
    additions = stressdsl.search(stressdsl.loads(text + f"con {own}")).additions
    assert [one.pattern for one in additions] == ["Alawa", "Cora", "Garawa"]
    assert max(len(one.constraints) for one in additions) > 1
    for one in additions:
        uses = "".join(f"use {name.partition('.')[0]}\n" for name in one.constraints)
        for count in (len(one.constraints), len(one.constraints) - 1):
            for added in combinations(one.constraints, count):
                study = stressdsl.loads(
                    f"{text}{uses}con {', '.join([*(f'gordon.{c}' for c in own.split(', ')), *added])}"
                )
                ranking = stressdsl.rank(study, patterns=[one.pattern], conditions=False)[one.pattern]
                assert one.exact and ranking.rankable == (count == len(one.constraints))


def test_with_no_time_every_size_still_has_a_subset_and_none_is_called_exact():
    found = stressdsl.search(stressdsl.loads(GORDON), size=3, time_limit=0)
    assert [(len(one.constraints), one.exact) for one in found.best] == [(1, False), (2, False), (3, False)]
    for one in found.best:
        alone = stressdsl.loads(WORLD + "con " + ", ".join(one.constraints))
        assert stressdsl.typology(alone, listed=False).coverage.languages == one.languages


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("use gordon; con gordon", {}, "no observed counts"),
        (WORLD + "con {}", {}, "`con` is empty"),
        (GORDON, {"size": 0}, "at least 1"),
        (GORDON, {"framework": "maxent"}, "no framework `maxent`"),
        (
            WORLD + "constraint D = *[stressed] from left; con D",
            {"framework": "hg"},
            "weighs every constraint",
        ),
    ],
)
def test_what_cannot_be_searched_is_refused(text, options, cause):
    with pytest.raises(stressdsl.StressError, match=cause):
        stressdsl.search(stressdsl.loads(text), **options)
