"""Scoring a theory against the observed languages: figures of independent runs, and small worked cases."""

import math

import pytest

import stressdsl
from stressdsl import limits
from stressdsl.analysis import typology as factorial
from stressdsl.analysis.frameworks import framework_named
from stressdsl.analysis.typology import parallel, sampling
from stressdsl.analysis.typology.theory import Theory

WORLD = "use heinz; patterns WeightBlind; study { observed = BaneRiggle }\n"
GORDON = WORLD + "use gordon; con gordon; gen { feet = none }\n"
# Of the 6 rankings, the 3 with Left above Right give initial stress, NonFinal >> Right >> Left gives
# penultimate stress, and the 2 with Right on top give final stress.
EDGES = """words { syllables = 2..4 }
gen { feet = none; stresses = 1 }
constraint Left = align primary left
constraint Right = align primary right
constraint NonFinal = *[stressed #]
pattern At(edge in {left, right}, n in 1..2) { primary n from edge }
pattern Both { primary 1 from left; secondary 1 from right }
"""
COUNTS = "study { observed = { At(left, 1): 9, At(right, 2): 4, At(left, 2): 2, Both: 1 } }\n"


def test_gordon_s_constraints_with_one_edge_of_main_stress_at_a_time():
    found = stressdsl.typology(stressdsl.loads(GORDON + "sweep con in {AlignX2(left), AlignX2(right)}"))
    score, fit = found.score, found.score.share_fit
    assert found.to_json()["coverage"] == {"patterns": 23, "languages": 303}
    assert (score.overt_count, score.overgenerated_count) == (152, 152 - 23)
    assert score.missed == {"Bhojpuri": 1, "IcuaTupi": 1, "Biangai": 1}
    figures = fit.spearman, fit.log_likelihood, fit.log_likelihood_if_alike
    assert figures == pytest.approx((0.436, -3.377, -5.024), abs=5e-4)


def test_each_of_lamont_s_typologies_covers_the_same_number():
    sweep = "sweep serial in {yes, no}; sweep con in {Directional, Counting}"
    study = stressdsl.loads(WORLD + "use lamont2022; gen { primary = none; stresses = 0.. }\n" + sweep)
    for listed in (True, False):
        covered = [run.score.coverage for run in stressdsl.typology(study, listed=listed).runs]
        assert [(one.patterns, one.languages) for one in covered] == [(18, 296)] * 4


def test_a_small_theory_is_scored_as_worked_by_hand():
    found = stressdsl.typology(stressdsl.loads(EDGES + COUNTS))
    score = found.score
    assert (score.coverage.patterns, score.coverage.languages, score.observed.languages) == (2, 13, 16)
    assert score.missed == {"At(left,2)": 2, "Both": 1}
    assert list(score.outside_gen) == ["Both"]
    assert score.share_fit.shares == pytest.approx({"At(left,1)": 3 / 6, "At(right,2)": 1 / 6})
    assert score.share_fit.log_likelihood == pytest.approx((9 * math.log(3 / 6) + 4 * math.log(1 / 6)) / 13)
    # Final stress is declared but not observed. It is like peninitial stress in disyllables.
    (group,) = score.overgenerated
    assert (group.pattern, group.languages[0].forms) == ("At(left,2)", {"LLL": ("001",), "LLLL": ("0001",)})
    assert found.frame("overgenerated")["forms"].tolist() == ["LLL 001; LLLL 0001"]


def test_a_family_of_patterns_is_a_theory_whose_grammars_are_its_members():
    constraints, family = stressdsl.typology(
        stressdsl.loads(EDGES + COUNTS), families=["At"], beside=True
    ).runs
    assert (constraints.score.coverage.languages, family.score.coverage.languages) == (13, 15)
    assert (family.score.missed, family.score.overgenerated_count) == ({"Both": 1}, 1)
    assert family.score.share_fit.log_likelihood == pytest.approx(math.log(1 / 4))


@pytest.mark.parametrize("framework", ["ot", "hg"])
def test_coverage_is_known_where_the_languages_are_too_many_to_list(framework, monkeypatch):
    study = stressdsl.loads(EDGES + COUNTS)
    whole = stressdsl.typology(study, framework)
    monkeypatch.setattr(limits, "LANGUAGES", 2)
    found = stressdsl.typology(study, framework)
    assert (found.is_listed, found.languages, found.score.overgenerated) == (False, (), None)
    assert (found.coverage, found.missed) == (whole.coverage, whole.missed)
    with pytest.raises(stressdsl.StressError, match="more than 2 languages"):
        stressdsl.typology(study, framework, listed=True)


def test_a_slow_list_is_given_up_unless_it_is_asked_for(monkeypatch):
    monkeypatch.setattr(factorial, "LISTING_SECONDS", 0)
    study = stressdsl.loads(EDGES + COUNTS)
    found = stressdsl.typology(study)
    assert (found.is_listed, found.coverage.languages) == (False, 13) and "--list" in found.why_unlisted
    assert stressdsl.typology(study, listed=True).is_listed


@pytest.mark.parametrize(
    ("framework", "extra"),
    [
        ("ot", ""),
        ("hg", ""),
        ("ot", "always Clash >> Lapse >> AlignEdges"),
        ("hg", "always Clash >> Lapse >> AlignEdges"),
        ("ot", "constraint Early = *[unstressed] from left; con Early"),
    ],
)
def test_sampled_grammars_find_nearly_all_of_the_languages_and_never_more(framework, extra, monkeypatch):
    monkeypatch.setattr(sampling, "MOST_AT_ONCE", 300)
    text = "use gordon; gen { feet = none }; words { syllables = 2..5 }\n"
    model = stressdsl.loads(text + f"con AlignX1, AlignEdges, Clash, Lapse, NonFinality\n{extra}").model
    fixed = model.learner.fixed_rankings
    count = len(stressdsl.typology(model, framework).languages)
    tableaux = Theory(model.space, framework, fixed).search._fronts_of_short_words()
    found = sampling.languages_found(tableaux, framework_named(framework, model.space, fixed), count)
    assert 0.9 * count <= found <= count


def test_with_many_constraints_a_sample_refuses_the_typology_and_spares_one_within_the_limit(monkeypatch):
    monkeypatch.setattr(parallel, "MANY_CONSTRAINTS", 2)
    study = stressdsl.loads(EDGES + "patterns At")
    monkeypatch.setattr(limits, "LANGUAGES", 3)
    assert len(stressdsl.typology(study).languages) == 3
    monkeypatch.setattr(limits, "LANGUAGES", 2)
    with pytest.raises(stressdsl.StressError, match=r"more than 2 languages, which is the limit(?!, by)"):
        stressdsl.typology(study)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"beside": True}, "no family of patterns"),
        ({"families": ["Nowhere"]}, "no pattern `Nowhere`"),
        ({"families": ["At"], "obeying": "Left"}, "has no parses"),
        ({"listed": False, "ties": False}, "only if the typology is listed"),
    ],
)
def test_options_that_do_not_go_together_are_refused(options, cause):
    with pytest.raises(stressdsl.StressError, match=cause):
        stressdsl.typology(stressdsl.loads(EDGES + COUNTS), **options)
