"""What typed statements do. Each test saves the session and reads the file with the ordinary loader."""

from pathlib import Path

import pytest

import stressdsl
from stressdsl.api.workspace.document import Document, removal
from stressdsl.bundled import bundled
from stressdsl.repl.command_table import FIRST_STEPS
from stressdsl.repl.entries import entries
from stressdsl.repl.interpreter import Interpreter

BASE = ("words { syllables = 2..5 }", *FIRST_STEPS[:-1])


@pytest.fixture
def model_after(repl):
    def run(*lines, fails=False):
        repl(*lines, "save out --overwrite", fails=fails)
        return stressdsl.load("out.stress").model

    return run


def test_a_definition_replaces_its_namesake_in_place(model_after):
    expected = stressdsl.loads("\n".join(BASE).replace("*[stressed )]", "*[( unstressed]")).model
    assert model_after(*BASE, "constraint Trochee = *[( unstressed]") == expected


@pytest.mark.parametrize(
    "block", ["learner { data = 7; rate = 2 }", "learner {\n  data = 7 // few\n}", "learner {}"]
)
def test_a_setting_changes_alone(model_after, block):
    learner = model_after(*BASE, block, "learner { data = 7 }", "learner { RATE = 0.5; noise = 3 }").learner
    assert (learner.data, learner.rates[0], learner.noise) == (7, 0.5, 3)


def test_words_and_selections_replace(model_after):
    model = model_after(*BASE, "con Trochee", "con Parse", "patterns Warao", "words { list = { LH } }")
    assert (model.constraints, model.words, [one.name for one in model.patterns]) == (
        ("Parse",),
        ("LH",),
        ["Warao"],
    )


@pytest.mark.parametrize(
    "mistake",
    [
        "constraint Parse = *[unfoted]",
        "constraint Parse = ",
        "pattern Warao { feet trochee from left }",
        "pattern New { primary 1 from left",
        "con Nothing",
        "use nothing",
        "learner { rate = -1 }",
        "learner { rate = 1; rate = 2 }",
        "words { syllables = 2..20; heavy = 0.. }",
        "weight Parse = 1e7",
        "weight",
        "load missing",
        "drop Nothing",
        "tableau LXL",
        "tableau LL top",
        "why 2",
        "learn",
        "learn Warao 0",
        "simulate --trails 3",
        "nonsense",
        "}",
        ";)",
        "\x1b[2J",
    ],
)
def test_a_mistake_fails_the_script_and_changes_nothing(model_after, mistake):
    assert model_after(*BASE, mistake, "", "help undo", fails=True) == stressdsl.loads("\n".join(BASE)).model


def test_errors_name_the_line_and_never_reach_the_terminal_raw(repl):
    said = repl("// a comment", "", "constraint X = *[stresed]", 'show "\x1b[2J"', fails=True)
    assert "line 3: error: there is no syllable class `stresed`" in said
    assert "\x1b" not in said


def test_a_library_can_be_used_before_con(model_after):
    model = model_after("constraint Own = *[stressed #]", "use staubs2014", "constraint New = *[# stressed]")
    assert model.constraints[-3:] == ("Trochee", "Own", "New")
    assert model_after("use staubs2014", "con Iamb").constraints == ("Iamb",)
    assert model_after("use staubs2014", "drop staubs2014").constraints == ()


def test_patterns_that_stop_fitting_wait_and_come_back(model_after):
    study = (*BASE, "pattern Final { primary 1 from right }", "compare Warao with flip(Final)")
    study += ("study { observed = { Pintupi: 3, Final: 1 } }",)
    narrowed = model_after(*study, "gen { stresses = 1 }")
    assert [one.name for one in narrowed.patterns] == ["Final", "flip(Final)"]
    assert model_after(*study, "gen { stresses = 1 }", "gen { stresses = 1.. }") == model_after(*study)


def test_a_value_ends_the_sweep_that_would_hide_it(repl):
    repl(
        *BASE,
        "param p = 1",
        "learner { rate = p }",
        "sweep p in {1, 2}",
        "save swept",
        "param p = 3",
        "save one",
    )
    assert [run.learner.rates[0] for run in stressdsl.load("swept").runs] == [1, 2]
    assert [run.learner.rates[0] for run in stressdsl.load("one").runs] == [3]


def test_weights_are_saved_and_outlive_their_constraints(model_after):
    model = model_after(
        *BASE,
        "weight AlignFt = 1, Parse 2.5",
        "drop Trochee",
        "constraint AlignFt(e in {left}) = align foot e",
    )
    assert dict(zip(model.constraints, model.grammars[0].weights, strict=True)) == {
        "Parse": 2.5,
        "AlignFt(left)": 1,
    }


def test_setting_a_weight_shows_the_winners_that_change(repl):
    start = "weights { Trochee: 50, Parse: 20, AlignFt(left): 1 }"
    said = repl(*BASE, "gen { stresses = 1 }", start, "help undo", "weight AlignFt(right) = 2").split("undo")[
        -1
    ]
    assert ["LLL", "100", "010"] in [line.split() for line in said.splitlines()]
    assert not any(line.startswith("LL ") for line in said.splitlines())


def test_undo_takes_back_each_kind_of_change(model_after):
    changes = ("weight Parse = 1", "learn Warao 20", "drop Warao", "gen { feet = none }", "load staubs2014")
    assert model_after(*BASE, *changes, *["undo"] * len(changes)) == model_after(*BASE)


def test_learning_is_repeatable_with_a_seed_and_finds_the_pattern(repl):
    lines = (*BASE, "constraint Main = align primary left", "study { seed = 1 }", "learner { rate = 1 }")
    said = repl(*lines, "learn Pintupi 3", "learn 1500", "why Pintupi")
    assert said == repl(*lines, "learn Pintupi 3", "learn 1500", "why Pintupi")
    assert "Pintupi wins in every word." in said


def test_fitted_weights_make_the_pattern_win(repl):
    said = repl(*BASE, "constraint Main = align primary right", "weights fit Warao")
    assert "The winners are those of Warao." in said


def test_listed_tableaux_can_be_explored(repl):
    said = repl(
        "constraints NoCoda, Max",
        "tableau pat { pat: {NoCoda: 1}, pa: {Max: 1} }",
        "weight Max = 4",
        "why pat pat",
    )
    assert "pat loses to pa by 6." in said


def test_lines_are_grouped_as_in_a_file():
    script = "// why\nconstraint A = *[stressed )]\n  + *[( any]\nforms\n"
    script += "pattern P {\n\nforms {LL: 10}\n}\ncon A,\n  B\nundo"
    assert [(line, text.count("\n") + 1) for line, text in entries(script.split("\n"))] == [
        (2, 3),
        (4, 1),
        (5, 4),
        (9, 2),
        (11, 1),
    ]


def test_a_piped_file_means_what_the_file_means(repl):
    text = "\ufeff" + "\r\n".join(BASE)
    repl(text, "weight Parse = 1; weights reset; save piped")
    assert stressdsl.load("piped").model == stressdsl.loads(text).model
    assert Path("piped.stress").read_text("utf-8") == "\n".join(BASE) + "\n"


def test_patterns_added_one_by_one_make_the_model_that_the_file_does():
    interpreter = Interpreter()
    lines = [
        *BASE,
        "param k = 2; sweep k in {2, 3}",
        "pattern Kth { primary k from left }",
        "pattern Faulty { primary 1 from left; forms { LL: 11 } }",
        "pattern Family(n in 1..2) { primary n from right }",
        "pattern Mirrored = mirror(Family(2))",
        "pattern Faulty { like Kth }",
    ]
    assert not interpreter.run_script(lines)
    state = interpreter.session.state
    assert state.study.runs == stressdsl.loads(state.document.text).runs
    assert [one.name for one in state.model.patterns[2:]] == [
        "Kth",
        "Family(1)",
        "Family(2)",
        "Mirrored",
        "Faulty",
    ]


def test_a_new_pattern_takes_the_place_of_a_library_s_namesake():
    lines = (
        "use fixed",
        "pattern Copy { like Fixed(left, 1) }",
        "pattern Fixed(e in {left}, k in {1}) { primary 2 from e }",
    )
    interpreter = Interpreter()
    assert interpreter.run_script(lines)
    assert interpreter.session.model.pattern("Copy").forms["LLL"] == {"010": 1}


def test_adding_a_pattern_does_not_resolve_the_others_again():
    interpreter = Interpreter()
    assert interpreter.run_script(["pattern A1 { primary 1 from left }"])
    (first,) = interpreter.session.model.patterns
    assert interpreter.run_script(["pattern B1 { primary 2 from left }"])
    assert interpreter.session.model.patterns[0] is first


@pytest.mark.parametrize("path", bundled("examples").values(), ids=lambda path: path.stem)
def test_statements_kept_across_an_edit_are_those_that_parsing_gives(path):
    document = Document(path.read_text(encoding="utf-8"))
    for statement in document.statements[::4]:
        edited = document.edited([removal(statement.span)], ["param added = 1"])
        kept, fresh = (
            [(s.kind, s.span.start, s.span.text) for s in one.statements]
            for one in (edited, Document(edited.text))
        )
        assert kept == fresh
