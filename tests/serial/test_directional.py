"""Directional constraints: where their violations lie, and how exactly they compare candidates."""

import random
import re

import pytest

import stressdsl
from stressdsl import StressError
from tests import oracles, random_models
from tests.prosody import test_syllable_structure as structure
from tests.serial_oracles import BruteForce
from tests.shell import shell

FEET = """
gen { primary = none; stresses = 0.. }
words { syllables = 2..5 }
constraint Parse = *[unfooted] from left
constraint Trochee = *[( any{0,1} stressed )] from right
constraint NonFinality = *[footed #]
pattern Pintupi { feet trochee from left }
"""


@pytest.mark.parametrize("seed", range(24))
def test_the_automata_place_violations_where_the_marks_are(seed):
    draw = random.Random(seed)
    text = random_models.richer_model(draw, 3) if seed % 2 else random_models.model_and_mirror(draw, 3)[0]
    text = re.sub(
        r"(?m)^constraint .*", lambda line: f"{line[0]} from {draw.choice(['left', 'right'])}", text
    )
    brute = BruteForce(model := stressdsl.loads(text).model)
    for word in model.words:
        rows = stressdsl.tableau(model, word).rows
        assert {row.parse for row in rows} == set(oracles.candidates(model, word))
        for row in draw.sample(rows, min(len(rows), 25)):
            assert [placed.counts for placed in row.places] == brute.scores(word, row.parse)
    assert stressdsl.loads(str(model)).model == model


def longest_word(edge):
    """The two best candidates both violate the place nearest the edge, and differ only at the farthest."""
    near, far = ("[# stressed]", "[stressed #]")[:: 1 if edge == "left" else -1]
    form = ("0" + "1" * 59)[:: 1 if edge == "left" else -1]
    text = f"""
    gen {{ feet = none; primary = none; stresses = 0.. }}
    words {{ syllables = 60 }}
    constraint Near = *{near}
    constraint Far = *{far}
    constraint Stress = *[unstressed] from {edge}
    pattern P {{ forms {{ {"L" * 60}: "{form}" }} }}
    learner {{ grammar = stochastic_ot; rate = 1; noise = 0.01
              start = {{ Near: 100, Stress: 50, Far: 52 }} }}
    """
    return stressdsl.loads(text).model, form


@pytest.mark.parametrize("edge", ["left", "right"])
def test_the_comparison_is_exact_in_a_word_of_sixty_syllables(edge):
    model, form = longest_word(edge)
    word, ranking = model.words[0], "Near >> Stress >> Far"
    rival = form[:-1] + "0" if edge == "left" else "0" + form[1:]
    assert stressdsl.winners(model, ranking)[word] == (form,)
    rows = stressdsl.tableau(model, word, ranking, top=2).rows
    assert [(row.overt, row.wins) for row in rows] == [(form, True), (rival, False)]
    assert stressdsl.why(model, word, rival, ranking).deciding_stratum == 1
    assert stressdsl.rank(model)["P"].strata == (("Near",), ("Stress",), ("Far",))
    assert stressdsl.rankings_for(model) == {"P": 1}
    assert len(stressdsl.typology(model).languages) == 4


@pytest.mark.parametrize("edge", ["left", "right"])
def test_a_learner_compares_exactly_in_a_word_of_sixty_syllables(edge):
    run = stressdsl.simulate(longest_word(edge)[0], trials=4, data=20, seed=1).run
    assert run.error["P"].value == 0
    # One or two errors put Stress above Far, and each moves both by the rate.
    near, far, stress = (weight.value for weight in run.weights["P"].values())
    assert (near, far + stress) == (100, 102)
    assert 51 <= stress <= 52


def test_directional_alignment_takes_long_words():
    text = (
        "gen { primary = none }\nconstraint Left = align foot left from right\nconstraint Parse = *[unfooted]"
    )
    (best,) = stressdsl.tableau(stressdsl.loads(text), "L" * 40, "Parse >> Left", top=1).rows
    assert {place: n for place, n in best.placed(0).by_syllable.items() if n} == {
        n + 1: n for n in range(2, 40, 2)
    }


def test_a_tableau_shows_where_each_violation_falls(tmp_path):
    (file := tmp_path / "feet.stress").write_text(FEET)
    line = (
        f"tableau '{file}' LLLLL --grammar 'Trochee >> Parse' --candidate '(10)0(10)' --candidate '(01)000'"
    )
    assert [row.split()[-3:] for row in shell(line).splitlines()[2:5]] == [
        ["·", "····*", "·"],
        ["·", "··*!··", "*"],
        ["*!····", "··***", "·"],
    ]
    assert re.findall(r">([.*!]{5,})<", shell(f"{line} --format html")) == [
        "....*",
        "..*!..",
        "*!....",
        "..***",
    ]
    assert "··*··" not in (compared := shell(f"{line} --comparative"))
    assert "..*.. W" in compared
    (row,) = stressdsl.tableau(stressdsl.loads(FEET), "LLLLL", candidates=["(01)000"]).to_json()["candidates"]
    assert row["places"] == {"Parse": {"3": 1, "4": 1, "5": 1}, "Trochee": {"1": 1}}
    assert row["violations"] == [3, 1, 0]


def test_marks_say_which_syllable_a_match_lies_on():
    marking = stressdsl.marks(stressdsl.loads(FEET), "0(01)", constraints="*[footed footed] from left")
    assert [one["syllable"] for one in marking.to_json()["marks"]] == [3]
    assert "━━▲" in marking._repr_html_()


def test_the_best_few_of_too_many_candidates_are_those_of_the_whole_list(monkeypatch):
    brute = BruteForce(model := stressdsl.loads(FEET).model)
    monkeypatch.setattr("stressdsl.limits.TABLEAU_ROWS", 40)
    rows = stressdsl.tableau(model, "LLLLL", "Parse >> Trochee >> NonFinality", top=30).rows
    every = sorted(brute.scores("LLLLL", parse) for parse in oracles.all_parses(model.space.gen, 5))
    assert [brute.scores("LLLLL", row.parse) for row in rows] == every[:30]


@pytest.mark.parametrize("serial", ["no", "yes"])
@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda model: stressdsl.tableau(model, "LL", "Parse=1"), "this grammar gives it a weight"),
        (lambda model: stressdsl.why(model, "LL", "10", "Parse=2"), "this grammar gives it a weight"),
        (lambda model: stressdsl.winners(model, "Parse=1"), "this grammar gives it a weight"),
        (lambda model: stressdsl.winners(model, "{Parse, NonFinality}"), "Parse >> NonFinality"),
        (lambda model: stressdsl.tableau(model, "LL", "{Parse, Trochee}"), "Parse >> Trochee"),
        (lambda model: stressdsl.typology(model, "hg"), "Harmonic Grammar weighs every constraint"),
        (stressdsl.representability, "Use `rank`"),
        (stressdsl.fit, "fitting finds a weight"),
        (stressdsl.list_tableaux, "a file of tableaux"),
        (stressdsl.simulate, "grammar = stochastic_ot"),
    ],
)
def test_a_weight_on_a_directional_constraint_is_refused(call, message, serial):
    with pytest.raises(StressError, match=re.escape(message)):
        call(stressdsl.loads(FEET, {"serial": serial}))


def test_an_update_that_counts_violations_is_refused():
    with pytest.raises(StressError, match="goes by the number of violations"):
        stressdsl.simulate(stressdsl.loads(FEET, {"grammar": "stochastic_ot", "update": "sga"}))


def test_weights_that_leave_the_directional_constraints_out_are_allowed():
    rows = stressdsl.tableau(stressdsl.loads(FEET), "LL", "NonFinality=1").rows
    assert [row.probability for row in rows] == pytest.approx([0.28806] * 2 + [0.10597] * 4, abs=1e-5)


@pytest.mark.parametrize("seed", range(12))
def test_phones_morphemes_contexts_and_times_are_placed_too(seed, tmp_path):
    draw = random.Random(seed)
    items = structure.write_lexicon(draw, tmp_path, 4)
    terms = [f"{structure.random_term(draw)} from {draw.choice(['left', 'right'])}" for _ in range(3)]
    text = "".join(f"constraint C{n} = {term}\n" for n, term in enumerate(terms))
    model = structure.load(tmp_path, text, draw.choice(["feet = none", "stresses = 1..2"]))
    for item in items:
        for row in stressdsl.tableau(model, item).rows[::3]:
            marking = stressdsl.marks(model, row.parse, item)
            for (name, marks), placed in zip(marking.marks.items(), row.places, strict=True):
                expected = dict.fromkeys(placed.by_syllable, 0)
                for mark in marks:
                    expected[marking.lies_on(name, mark)] += mark.violations
                assert placed.by_syllable == expected
