import ast
import inspect
import json
import re
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import stressdsl
from stressdsl import StressError
from stressdsl.analysis import statistics
from stressdsl.result import Result

ROOT = Path(__file__).parents[1]
FUNCTIONS = """find_languages identify rank search typeset write_fits
    derive diff fit list_tableaux load loads marks open_results rankings_for representability
    reproduce review score simulate tableau typology why why_hard winners write_report"""
RESULTS = """BestSubsets FoundLanguages HeldOutScores Identification PatternRanking Rankings
    ChiSquared ComparativeTableau Correlates Derivation Difference Difficulty EdgeStatistics Fit Fits
    LengthFit Marking RankingCounts Replication Representabilities Representability Resampling Results Run
    SerialComparison SerialTableau Tableaux Typology Warnings Winners WordTableau"""
OTHERS = "AttestedLanguage Citation Estimate Model StressError Study __version__"

STUDY = """words { syllables = 2..3 }
gen { stresses = 1; feet = none }
param edge = left
constraint Main = align primary edge
constraint Parse = *[unfooted]
pattern First { primary 1 from edge }
pattern Second { primary 2 from left }
pattern Initial { primary 1 from left }
learner { data = 5 }
study { trials = 3; seed = 1 }
claim "1" { says = "<b>Few</b> errors"; order = error(First) < 9 }
"""
CALLS = {
    "derive": ("First", "LLL"),
    "diff": ("First", "Second"),
    "fit": (),
    "identify": ("First",),
    "list_tableaux": (),
    "marks": ("(10)0",),
    "rank": (),
    "rankings_for": (),
    "representability": (),
    "review": (),
    "simulate": (),
    "tableau": ("LL",),
    "typology": (),
    "why": ("LL", "01", "Main=1"),
    "winners": ("Main >> Parse",),
}
COVER_A_SWEEP = {"fit", "rank", "representability", "simulate", "typology"}


def call(name, study):
    return getattr(stressdsl, name)(study, *CALLS[name])


def test_the_public_names_are_these_and_the_reference_has_each():
    assert stressdsl.__all__ == sorted(f"{FUNCTIONS} {RESULTS} {OTHERS}".split())
    reference = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")
    for name in stressdsl.__all__:
        assert getattr(stressdsl, name) and re.search(f"`{name}[`(]", reference), name
    for name in FUNCTIONS.split():
        for parameter in inspect.signature(getattr(stressdsl, name)).parameters.keys() - {
            "model",
            "progress",
        }:
            assert re.search(rf"`{name}\([^`]*\b{parameter}\b", reference), (name, parameter)


def test_the_reference_s_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "api.md").read_text("utf-8"), re.DOTALL)
    assert len(examples) >= 4 and all("assert" in example for example in examples)
    exec("\n".join(examples), {})


@pytest.mark.parametrize("name", CALLS)
def test_a_path_a_study_and_a_model_give_the_same(name, tmp_path):
    path = tmp_path / "study.stress"
    path.write_text(STUDY, encoding="utf-8")
    study = stressdsl.load(path)
    found = [call(name, given).to_json() for given in (path, str(path), study, study.model)]
    unnamed = [{**one, "name": ""} if isinstance(one, dict) else one for one in found]
    assert all(one == unnamed[0] for one in unnamed)


def test_a_bundled_name_will_do():
    assert list(stressdsl.fit("counting", restarts=0)) == ["NonCounting", "Counting", "Bidirectional"]


@pytest.mark.parametrize("name", sorted(CALLS.keys() - {"review"}))
def test_a_sweep_is_covered_or_refused(name):
    swept = stressdsl.loads(STUDY + "sweep edge in {left, right}")
    if name in COVER_A_SWEEP:
        assert len(call(name, swept).runs) == 2
    else:
        with pytest.raises(StressError, match="the runs of this sweep over edge differ"):
            call(name, swept)
        assert call(name, stressdsl.loads(STUDY + "sweep rate in {1, 2}")) == call(
            name, stressdsl.loads(STUDY)
        )


def test_results_by_pattern_never_stand_for_one_run_of_several():
    fits = stressdsl.fit(stressdsl.loads(STUDY + "sweep edge in {left, right}"))
    with pytest.raises(StressError, match="2 runs of a sweep"):
        fits["First"]
    assert fits.runs[1].params == {"edge": "right"} and fits.runs[1]["First"].forms[0].form == "01"
    assert set(fits.frame()["param_edge"]) == {"left", "right"}


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda study: stressdsl.fit(3), "expected a bundled name, a path, a study or a model, not 3"),
        (lambda study: stressdsl.fit(study, tokens="1"), "`tokens` of fit must be a number or None, not '1'"),
        (lambda study: stressdsl.fit(study, patterns="First"), "must be a list, each a string"),
        (lambda study: stressdsl.simulate(study, trials=2.5), "`trials` of simulate must be a whole number"),
        (lambda study: stressdsl.tableau(study, 3), "`word` of tableau must be a string"),
        (lambda study: stressdsl.tableau(study, "LL", top=0), "`top` must be at least 1"),
        (
            lambda study: stressdsl.winners(study, {"Main": "x"}),
            "must map each constraint's name to a number",
        ),
        (lambda study: stressdsl.typology(study, ties="no"), "must be True or False"),
        (lambda study: stressdsl.reproduce(study.model), "declares no claim"),
        (lambda study: stressdsl.load(study), "`file` of load must be a string or a Path"),
        (lambda study: stressdsl.write_report(study, "out"), "`results` of write_report must be a Results"),
    ],
)
def test_a_wrong_argument_is_named(attempt, cause):
    with pytest.raises(StressError, match=re.escape(cause)):
        attempt(stressdsl.loads(STUDY))


def test_numpy_s_numbers_are_numbers():
    study = stressdsl.loads(STUDY)
    assert stressdsl.simulate(study, seed=np.int64(2)) == stressdsl.simulate(study, seed=2)


@pytest.mark.parametrize("name", ["fit", "list_tableaux", "representability", "simulate", "typology"])
def test_progress_is_told_the_same_way(name):
    told = []
    getattr(stressdsl, name)(stressdsl.loads(STUDY), progress=lambda *report: told.append(report))
    task, done, total = told[-1]
    assert isinstance(task, str) and done == pytest.approx(total) and total > 0


def every_result():
    study = stressdsl.loads(STUDY + "constraint Idle = *[heavy]")
    found = [call(name, study) for name in CALLS] + [stressdsl.reproduce(study, quick=True)]
    found += [
        call("fit", study)["First"],
        call("rank", study)["First"],
        call("representability", study)["First"],
        call("simulate", study).run,
        *(call(name, stressdsl.loads(STUDY, {"serial": "yes"})) for name in ("tableau", "why")),
    ]
    patterns, counts = {one.name: one.forms for one in study.model.patterns}, {"First": 9, "Second": 4}
    sample = statistics.LanguageSample.of(statistics.Language(name, name, ("family",)) for name in "ab")
    records = "language A { pattern = First }; language B { pattern = Second }"
    return [
        *found,
        stressdsl.score(stressdsl.loads(STUDY + records, {"observed": "languages(First, Second)"})),
        stressdsl.search(stressdsl.loads(STUDY, {"observed": "{First: 2, Second: 1}"})),
        stressdsl.why_hard(study, "First"),
        stressdsl.find_languages("Finnish"),
        statistics.edge_statistics(patterns, counts, seed=1),
        statistics.goodness_of_fit(counts, seed=1),
        statistics.correlates(patterns, counts, {"LL": 1, "LLL": 1}, seed=1),
        statistics.fit_word_lengths({1: 6, 2: 3, 3: 1}, 1, 3),
        statistics.resample(sample, resamples=10, seed=1),
    ]


def test_every_result_has_json_frames_and_a_display():
    class Printer(list):
        text = list.append

    results = every_result()
    assert sorted(type(one).__name__ for one in results) == sorted(RESULTS.split())
    for result in results:
        assert isinstance(result, Result) and type(result) is getattr(stressdsl, type(result).__name__)
        assert json.loads(json.dumps(result.to_json())) and len(result.frame())
        assert "<b>" not in result._repr_html_() and re.search("<(table|p)", result._repr_html_())
        result._repr_pretty_(printed := Printer(), False)
        assert printed[0].strip()


def test_no_two_classes_share_a_name():
    trees = [ast.parse(path.read_text("utf-8")) for path in (ROOT / "stressdsl").rglob("*.py")]
    names = Counter(node.name for tree in trees for node in tree.body if isinstance(node, ast.ClassDef))
    assert [name for name, times in names.items() if times > 1 and not name.startswith("_")] == []
