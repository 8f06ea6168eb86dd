import pytest

import stressdsl
from stressdsl import loads

FAMILIES = """
gen { stresses = 1 }
constraint Main(edge in {left, right}) = align primary edge
constraint A = *[stressed #]
constraint B = *[# stressed]
pattern Fixed(edge in {left, right}, k in 1..3) { primary k from edge }
"""


def weights(text):
    model = loads(text).model
    return dict(zip(model.words, model.frequencies, strict=True))


def test_a_length_s_weight_is_split_among_its_words_and_blocks_add_up():
    assert weights("") == {"L" * n: 2.0**-n for n in range(2, 9)}
    assert weights("words { syllables = 2; heavy = 0..1; frequency = 3 }\nwords { list = { lh: 2, H } }") == {
        "LL": 1,
        "LH": 3,
        "HL": 1,
        "H": 1,
    }
    assert list(weights("words { syllables = 2..5; heavy = 0..; frequency = count }").values()) == [1] * 60
    assert len(weights("words { syllables = 60; heavy = 59.. }")) == 61


def test_ngrams_1_to_3_are_28_constraints_that_can_be_picked_by_name():
    assert len(loads("constraints G = ngrams 1..3").model.constraints) == 28
    assert loads("constraints G = ngrams 1..3\ncon G(#10), G(010), G(0#)").model.constraints == (
        "G(#10)",
        "G(010)",
        "G(0#)",
    )


@pytest.mark.parametrize(
    ("selection", "expected"),
    [
        ("Fixed(_, 2)", "Fixed(left,2) Fixed(right,2)"),
        ("Fixed(right, 2..3), Fixed(right, 1 + 1)", "Fixed(right,2) Fixed(right,3)"),
        ("Fixed except Fixed(left, _), Fixed(_, {1, 3})", "Fixed(right,2)"),
        ('"Fixed(left,1)", mirror(Fixed(left, 2))', "Fixed(left,1) mirror(Fixed(left,2))"),
    ],
)
def test_selecting_members(selection, expected):
    assert [
        pattern.name for pattern in loads(f"{FAMILIES}patterns {selection}").model.patterns
    ] == expected.split()


def test_use_brings_names_but_no_words_or_settings(tmp_path):
    (tmp_path / "sub").mkdir()
    (tmp_path / "sub" / "outer.stress").write_text(
        'use "inner"\nconstraint A = *[heavy]\nwords { syllables = 3 }\nlearner { data = 5 }'
    )
    (tmp_path / "sub" / "inner.stress").write_text("constraint A = *[unfooted]\nconstraint B = *[footed]")
    model = loads('use "sub/outer.stress"\ncon outer, inner.A, B', folder=tmp_path).model
    assert model.constraints == ("outer.A", "inner.A", "B")
    assert (len(model.words), model.learner.data) == (7, 1000)
    with pytest.raises(stressdsl.StressError, match="more than one library"):
        loads('use "sub/outer.stress"\ncon A', folder=tmp_path)


def test_sweeps_multiply_and_set_ends_one():
    text = (
        FAMILIES
        + "param p = 0\nmishear [stressed #] as drop with p\nsweep p in 0..0.3 by 0.1\nsweep rate in {1, 2}"
    )
    runs = loads(text).runs
    assert [(run.mishearings[0].probability, run.learner.rates[0]) for run in runs] == [
        (p, r) for p in (0, 0.1, 0.2, 0.3) for r in (1, 2)
    ]
    assert [run.params for run in loads(text, {"p": 0.7}).runs] == [{"rate": 1}, {"rate": 2}]
    assert loads(text, {"p": 0.7}).model.mishearings[0].probability == 0.7
    assert all(run.space is runs[0].space for run in runs)


def test_sweeps_over_constraint_sets_gen_and_words():
    subsets = loads(FAMILIES + "sweep con in subsets of {A, B}").runs
    assert [run.constraints[2:] for run in subsets] == [(), ("A",), ("B",), ("A", "B")]
    assert [run.constraints for run in loads(FAMILIES + "con A\nsweep con in {B, Main(left)}").runs] == [
        ("A", "B"),
        ("A", "Main(left)"),
    ]
    gens = loads(FAMILIES + "sweep gen in { {feet: none}, {foot_size: 1..3} }").runs
    assert [run.space.lattices.candidate_counts[1] for run in gens] == [3, 10]
    assert [run.frequencies[0] for run in loads(FAMILIES + "sweep frequency in {2^-n, 1}").runs] == [0.25, 1]


def test_warnings_name_idle_constraints_unmatched_classes_and_twins():
    text = (
        FAMILIES
        + """words { syllables = 2..3 }
        constraint Clash = *[stressed stressed]; constraint WSP = *[heavy&unstressed]"""
    )
    messages = [warning.message for warning in stressdsl.review(loads(text).model)]
    assert messages == [
        "`Clash` never tells two candidates of a word apart",
        "no syllable of any candidate is `heavy&unstressed`, which `WSP` looks for",
        "`Fixed(left,1)` and `Fixed(right,3)` give every word the same form",
        "`Fixed(left,3)` and `Fixed(right,1)` give every word the same form",
    ]


def test_another_tool_s_file_becomes_a_model_whose_test_items_are_not_taught(tmp_path):
    (tmp_path / "coda.csv").write_text(
        "Input,Output,Frequency,NoCoda,Max\npat,pat,30,1,0\n,pa,10,0,1\nwug,wug,,1,0\n,wu,,0,1\n"
    )
    model = stressdsl.load(tmp_path / "coda.csv").model
    assert (model.words, model.frequencies) == (("pat", "wug"), (40, 0))
    assert model.pattern("coda").forms == {"pat": {"pat": 0.75, "pa": 0.25}, "wug": {}}
    assert loads(str(model)).model == model
    # At a higher rate the weights jitter, and their mean lies beyond ln 3.
    patient = stressdsl.load(tmp_path / "coda.csv", {"rate": 0.01, "data": 5000})
    run = stressdsl.simulate(patient, seed=1, trials=300).run
    weights = run.weights["coda"]
    assert list(run.words) == ["pat"]
    assert weights["Max"].value - weights["NoCoda"].value == pytest.approx(1.0986, abs=0.03)


def test_too_many_patterns_for_the_words_are_refused_before_any_form_is_derived():
    with pytest.raises(stressdsl.StressError, match="1,000 patterns with 2,044 words"):
        loads("words { syllables = 2..10; heavy = 0.. }; pattern P(k in 1..1000) { primary 1 from left }")


def test_a_model_saved_under_another_extension_is_told_so(tmp_path):
    (tmp_path / "mine.txt").write_text(FAMILIES, encoding="utf-8")
    with pytest.raises(stressdsl.StressError, match=r"Rename it to mine\.stress"):
        stressdsl.load(tmp_path / "mine.txt")


def test_a_phrase_cannot_contain_itself():
    with pytest.raises(stressdsl.StressError, match="`how` stands for two"):
        loads("param how = shift how; mishear [stressed] as how with 0.1")


def test_lists_that_name_one_another_twice_are_read_once():
    doubling = "".join(f"param x{n} = {{x{n + 1}, x{n + 1}}}\n" for n in range(35))
    assert loads(f"{FAMILIES}{doubling}param x35 = A; con x0").model.constraints == ("A",)
    with pytest.raises(stressdsl.StressError, match="in terms of itself"):
        loads(f"{FAMILIES}param x = {{x, x}}; con x")


@pytest.mark.parametrize(
    ("body", "last", "message"),
    [("G, G", "Nothing", "no pattern `Nothing`"), ("flip(G), mirror(G)", "Fixed", "the limit is 2,000")],
)
def test_groups_that_double_at_each_step_are_refused(body, last, message):
    groups = "".join(f"group G{n} = {body.replace('G', f'G{n + 1}')}\n" for n in range(30))
    with pytest.raises(stressdsl.StressError, match=message):
        loads(f"{FAMILIES}{groups}group G30 = {last}")
