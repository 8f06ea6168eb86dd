"""`score`, against closed forms and against folds that are worked out one at a time."""

import json
import math
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

import stressdsl
from stressdsl import StressError
from stressdsl.analysis.statistics import held_out
from stressdsl.report.plots.held_out import held_out_plot
from stressdsl.simulation.prediction.iterated import GENERATIONS_SHOWN
from tests.shell import shell

THEORY = """
words { syllables = 2..4 }; gen { stresses = 1; feet = none }
constraint Left = align primary left; constraint Right = align primary right
constraint NonFinal = *[stressed #]
pattern Initial { primary 1 from left }; pattern Penult { primary 2 from right }
pattern Final { primary 1 from right }
param p = 0
mishear [stressed #] as shift left with p
learner { data = 60; start = normal(2, 2) }
study { observed = languages(Initial, Penult, Final); trials = 40; seed = 1 }
"""
PATTERNS = ("Initial", "Penult", "Final")
FAMILIES = {"A": (5, 1, 0), "B": (0, 4, 1), "C": (2, 0, 2), "D": (1, 1, 0)}
SWEEPS = "sweep theory in { Three: {con: {Left, Right, NonFinal}}, Two: {con: {Left, Right}} }\n"
SWEEPS += "sweep p in {0, 0.5}\n"


def text_of(families=FAMILIES, more=""):
    records = (
        f'language "{family} {pattern} {number}" {{ pattern = {pattern}; family = "{family}" }}\n'
        for family, counts in families.items()
        for pattern, count in zip(PATTERNS, counts, strict=True)
        for number in range(count)
    )
    return THEORY + "".join(records) + more


def scored(families=FAMILIES, more="", set=None, **options):
    return stressdsl.score(stressdsl.loads(text_of(families, more), set), **options)


def log_likelihood(counts, probabilities):
    return sum(count * math.log(own) for count, own in zip(counts, probabilities, strict=True))


def by_hand(predictions):
    """Holds out each family in turn, and tries every prediction with every unexplained share."""
    mixtures = [
        [(1 - step / 100) * share + step / 300 for share in shares]
        for shares in predictions
        for step in range(1, 101)
    ]
    scores = {}
    for family, counts in FAMILIES.items():
        rest = [sum(own[place] for name, own in FAMILIES.items() if name != family) for place in range(3)]
        best = max(mixtures, key=lambda mixture, rest=rest: log_likelihood(rest, mixture))
        scores[family] = log_likelihood(counts, best)
    return scores


def family_totals(found):
    return {family.name: family.score * family.languages for family in found.families}


def test_the_baselines_have_their_closed_forms():
    (sample,) = scored().samples
    assert (sample.observed, sample.families) == ({"Initial": 8, "Penult": 6, "Final": 3}, 4)
    assert sample.equal_shares == pytest.approx(-math.log(3))
    assert sample.observed_shares == pytest.approx(-stats.entropy([8, 6, 3]))
    rests = {"A": (3, 5, 3), "B": (8, 2, 2), "C": (6, 6, 1), "D": (7, 5, 3)}
    total = sum(
        log_likelihood(FAMILIES[name], [(count + 0.5) / (sum(rest) + 1.5) for count in rest])
        for name, rest in rests.items()
    )
    assert sample.other_families.value == pytest.approx(total / 17)


def test_rankings_are_scored_by_their_shares():
    # Of the six rankings, the three with Left above Right give initial stress. The two with Right on top give
    # final stress, and only NonFinal >> Right >> Left gives the penult.
    (sample,) = scored().samples
    assert family_totals(sample.rankings) == pytest.approx(by_hand([(3 / 6, 1 / 6, 2 / 6)]))


def test_patterns_with_the_same_forms_share_their_rankings():
    more = "pattern Twin { like Initial }\nlanguage Other { pattern = Twin }"
    observed = {"observed": "languages(Initial, Twin, Final)", "con": "{Left, Right}"}
    (sample,) = scored({"A": (9, 0, 20), "B": (1, 0, 1)}, more, observed).samples
    # Left >> Right gives both twins, so their shares are 1/4 each, beside 1/2 for final stress.
    assert sample.rankings.choice.unexplained == 0.01
    expected = log_likelihood((10, 1, 21), [0.99 * share + 0.01 / 3 for share in (1 / 4, 1 / 4, 1 / 2)])
    assert sample.rankings.fitted_score == pytest.approx(expected / 32)


def test_every_fold_chooses_among_the_runs_and_generations_that_simulate_gives():
    study = stressdsl.loads(text_of(more=SWEEPS))
    courses = []
    for run in stressdsl.simulate(stressdsl.loads(text_of(more=SWEEPS), {"observed": "none"})).runs:
        matrix = np.array([[run.transitions[one][other].value for other in PATTERNS] for one in PATTERNS])
        courses.append([np.linalg.matrix_power(matrix, n).mean(axis=0) for n in GENERATIONS_SHOWN[1:]])
    (sample,) = stressdsl.score(study).samples
    theories = {one.params["theory"]: one for one in sample.theories}
    expected = {"Three": by_hand(courses[0] + courses[1]), "Two": by_hand(courses[2] + courses[3])}
    for name, totals in expected.items():
        assert family_totals(theories[name].learners) == pytest.approx(totals, abs=1e-4)
    overall = by_hand([shares for course in courses for shares in course])
    assert family_totals(sample.learners) == pytest.approx(overall, abs=1e-4)
    assert theories["Three"].runs[1].score.value == pytest.approx(sum(by_hand(courses[1]).values()) / 17)
    gap = abs(sum(expected["Three"].values()) - sum(expected["Two"].values())) / 17
    assert [one.behind_best.value for one in sample.theories] == pytest.approx([0, gap], abs=1e-4)
    assert sample.over_rankings.value == pytest.approx(
        sample.learners.score.value - sample.rankings.score.value
    )
    assert sum(sample.learners.predicted.values()) == pytest.approx(17)


def test_a_prediction_from_chains_uses_their_generations():
    chains = {"chains": 20, "generations": 3}
    history = stressdsl.simulate(stressdsl.loads(text_of(), chains | {"observed": "none"})).run.chain_history
    course = [
        [sum(history.shares[one][other][generation] for one in PATTERNS) / 3 for other in PATTERNS]
        for generation in range(3)
    ]
    assert family_totals(scored(set=chains | {"predict": "chains"}).samples[0].learners) == pytest.approx(
        by_hand(course)
    )


def test_nothing_that_a_fold_chooses_depends_on_its_own_family():
    before, after = (
        scored(FAMILIES | {"A": own}, SWEEPS, {"trials": "auto", "budget": 120}).samples[0].learners
        for own in ((5, 1, 0), (0, 0, 40))
    )
    assert before.families[0].name == "A" and before.families[0].choice == after.families[0].choice
    assert before.families[1].choice != after.families[1].choice


def test_a_pattern_that_a_theory_rules_out_keeps_the_least_share():
    (sample,) = scored({"A": (3, 0, 0), "B": (0, 0, 1)}, set={"con": "Left"}).samples
    assert sample.rankings.families[1].score == pytest.approx(math.log(0.01 / 3))


def test_with_one_language_in_each_family_the_interval_is_student_s():
    values = np.array([-1.0, -2.5, -0.3, -1.7, -4.0])
    found = held_out.per_language(values, np.ones((5, 1)))
    assert (found.low, found.high) == pytest.approx(
        stats.t.interval(0.95, 4, values.mean(), stats.sem(values))
    )
    assert held_out.per_language(values[3:], np.ones((2, 1))).high == 0
    # More languages that only repeat their families add no precision.
    assert held_out.per_language(10 * values, np.full((5, 1), 10)).high == pytest.approx(found.high)


def test_a_language_with_no_family_is_held_out_alone():
    more = "language A { pattern = Final }; language Basque { pattern = Final }"
    sizes = Counter((one.name, one.languages) for one in scored(more=more).samples[0].learners.families)
    assert sizes == Counter([("A", 6), ("A", 1), ("Basque", 1), ("B", 5), ("C", 4), ("D", 2)])


def test_a_counted_group_has_an_equal_share_for_each_member():
    observed = {"observed": "{ Initial: languages(Initial), Late: languages(Late) }"}
    (sample,) = scored(more="group Late = Penult, Final", set=observed).samples
    assert sample.equal_shares == pytest.approx(log_likelihood((8, 9), (1 / 3, 2 / 3)) / 17)


def test_theories_follow_the_sweep_and_other_languages_are_scored_apart():
    (sample,) = scored(more=SWEEPS, by=["p"]).samples
    assert sorted((one.params["p"], len(one.runs)) for one in sample.theories) == [(0, 2), (0.5, 2)]
    assert len(scored(more=SWEEPS, by=["p", "theory"]).samples[0].theories) == 4
    surveys = "sweep survey in { All: {trials: 40}, Edges: {observed: languages(Initial, Final)} }\n"
    found = scored(more=surveys + SWEEPS)
    assert [(one.params, one.languages, len(one.theories)) for one in found.samples] == [
        ({"survey": "All"}, 17, 2),
        ({"survey": "Edges"}, 11, 2),
    ]
    sizes = {name: len(list(make())) for name, make in found.tables().items()}
    assert sizes == {"theories": 4, "runs": 8, "families": 16, "patterns": 10}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"set": {"observed": "none"}}, "the study has no `observed`"),
        ({"set": {"observed": "languages(Initial)"}}, "has only one count"),
        ({"set": {"observed": "{ Initial: 8, Final: 30 }"}}, "`Final` is 30, but the number of its"),
        ({"set": {"shares": "observed"}}, "would be in the first generation"),
        ({"more": "teachers Initial"}, "every pattern"),
        ({"families": {"A": (1, 1, 1)}}, "in one family"),
        ({"more": SWEEPS, "by": ["theroy"]}, "does not sweep `theroy`"),
        ({"jobs": 0}, "at least 1"),
        ({"time_limit": -1}, "0 or more"),
    ],
)
def test_what_cannot_be_scored_is_refused(settings, message):
    with pytest.raises(StressError, match=message):
        scored(**settings)


def test_the_command_answers_first_and_agrees_with_python(in_own_folder):
    Path("study.stress").write_text(text_of(more=SWEEPS))
    found, brief = scored(more=SWEEPS), shell("score study.stress")
    assert brief.startswith(f"Learners score {found.samples[0].learners.score.value:.2f} (")
    assert "Every run" not in brief and "theory=Two p=0.5" in shell("score study.stress --full")
    assert json.loads(shell("score study.stress --json --jobs 1")) == found.to_json()
    assert "took too long to count" in shell("score study.stress --time-limit 0 --plot scores.svg")
    assert "learners with p=0" in Path("scores.svg").read_text("utf-8")
    assert "already exists" in shell("score study.stress --plot scores.svg", code=1)


def test_many_theories_still_fit_on_a_screen(in_own_folder):
    Path("study.stress").write_text(text_of(more="sweep p in 0..0.7 by 0.02"))
    lines = shell("score study.stress --trials 2 --data 5").splitlines()
    assert len(lines) <= 40 and any("16 more rows with --full" in line for line in lines)


def test_a_name_is_only_text_in_the_plot_and_the_notebook():
    found = scored(more='sweep theory in { "$x_$ <b>": {con: Left}, Both: {con: {Left, Right}} }')
    assert "$x_$ &lt;b&gt;" in held_out_plot(found).rendered("svg").decode()
    assert "$x_$ &lt;b&gt;" in found._repr_html_()


def test_the_world_s_baselines_are_the_independent_ones():
    one_run = {"theory": "AlberPrince", "sample": "WeightBlind", "misheard": "Nothing", "data": 100}
    (sample,) = stressdsl.score(stressdsl.load("world", one_run), trials=4).samples
    assert (sample.languages, len(sample.observed)) == (306, 26)
    assert (sample.equal_shares, sample.observed_shares) == pytest.approx((-3.26, -2.23), abs=0.005)
