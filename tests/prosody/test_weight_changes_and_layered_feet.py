"""Changes of weight, stressless and layered feet, scaling and conjunction."""

from random import Random

import pytest
from click.testing import CliRunner

import stressdsl
from stressdsl.cli.main import cli
from stressdsl.engine.cohort import Cohort
from stressdsl.errors import StressError
from stressdsl.language.lookup import Lookup
from stressdsl.simulation.experiment import setup_of
from tests import oracles, random_models

IAMBIC = """
words { syllables = 2..4; heavy = 0..1 }
gen { lengthening = yes; shortening = yes }
constraint Iamb = *[( stressed]; constraint Parse = *[unfooted]; constraint FtBin = *[( any )]
constraint SWP = *[stressed&light]; constraint WSP = *[unstressed&heavy]; constraint Final = *[lengthened #]
constraint Dep = *[lengthened]; constraint Max = *[shortened]
constraint Left = align foot left; constraint Main = align primary left by foot
pattern Lengthening { feet iamb from left; primary leftmost; lengthen stressed in [_ any] }
pattern Shortening { feet trochee from right; primary rightmost; shorten stressed in [( _ light )] }
"""


@pytest.mark.parametrize("seed", range(60))
def test_lattices_agree_with_brute_force_and_print_as_themselves(seed):
    random = Random(seed)
    model = stressdsl.loads(random_models.richer_model(random)).model
    assert stressdsl.loads(str(model)).model == model
    weights, taught, own = [random.uniform(0, 2) for _ in model.constraints], {}, {}
    for word in model.words:
        expected, rows = oracles.candidates(model, word), stressdsl.tableau(model, word).rows
        assert sorted((row.parse, row.overt) for row in rows) == sorted(expected.items())
        for row in rows:
            assert row.violations == pytest.approx(oracles.violations(model, word, row.parse))
        assert stressdsl.marks(model, random.choice(rows).parse, word).why_no_candidate is None
        own[word] = oracles.form_probabilities(oracles.listing(model, word), weights)
        taught[word] = random.choice(rows).overt
    listed = ", ".join(f'{word}: "{form}"' for word, form in taught.items())
    model = stressdsl.loads(f"{model}\npattern P {{ forms {{ {listed} }} }}".replace("patterns {}", "")).model
    cohort = Cohort(setup_of(model), "key", range(1))
    cohort.weights[0] = weights
    errors = [sum((p - (form == taught[word])) ** 2 for form, p in own[word].items()) for word in model.words]
    assert cohort.measure(cohort.taught_by(model.encoded(Lookup(model).pattern("P")))).errors[
        0
    ] == pytest.approx(errors)


@pytest.mark.parametrize(
    ("constraint", "word", "parse", "violations"),
    [
        ("align minimal foot right", "LLLLL", "((10)0)(20)", 3),
        ("align maximal foot right", "LLLLL", "((10)0)(20)", 2),
        ("align nonminimal foot left", "LLLLL", "(10)(0(20))", 2),
        ("align primary foot right by foot", "LLLLLL", "(10)0((20)0)", 2),
        ("align primary right by maximal foot", "LLLLLL", "(10)0((20)0)", 1),
        ("*[foot foot]", "LLLLL", "(10)(20)(2)", 2),
        ("require [# nonminimal foot]", "LLLLL", "(10)((20)0)", 1),
        ("*[unary foot]", "LLL", "(1)((2)0)", 2),
        ("0.5 * *[unfooted] + 3 * align foot left", "LLLL", "0(10)0", 4),
        ("*[heavy] and *[unstressed] within syllable", "HLHH", "(10)(20)", 1),
        ("*[heavy] and *[unstressed] within foot", "HLLLH", "(10)(20)0", 1),
        ("*[heavy] and *[any #] within foot", "HLHL", "(10)(20)", 1),
        ("*[light] and *[light] within foot", "HLLL", "(10)(20)", 1),
        ("*[adjunct] and *[stressed] within minimal foot", "LLL", "((10)0)", 0),
        ("*[heavy] + *[lengthened] + *[shortened]", "LHH", "(1+0-)0", 4),
    ],
)
def test_violations_worked_out_from_the_definitions(constraint, word, parse, violations):
    text = f"gen {{ recursion = one; lengthening = yes; shortening = yes }}\nconstraint C = {constraint}"
    assert stressdsl.marks(stressdsl.loads(text), parse, word).violations == {"C": violations}


@pytest.mark.parametrize(
    ("parse", "word", "why"),
    [
        ("(10)(00)", "LLLL", "not allow the foot that has syllable 4"),
        ("(100)", "LLL", "not allow the foot"),
        ("10", "LL", "syllable 1 is stressed, but is not in a foot"),
        ("(20)", "LL", "no primary"),
        ("(1+0)", "LL", "`lengthening = yes`"),
        ("(1+0)", "HL", "heavy already"),
    ],
)
def test_marks_says_why_a_parse_is_no_candidate(parse, word, why):
    assert why in stressdsl.marks(stressdsl.loads("constraint C = *[unfooted]"), parse, word).why_no_candidate


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "constraint C = A and B within foot\nconstraint A = align foot left\nconstraint B = *[heavy]",
            "must be a single",
        ),
        ("constraint C = *[heavy] and *[light] within word", "`syllable` or `foot`"),
        ("constraint C = *[minimal stressed]", "must follow it"),
        ("constraint C = (10^7) * *[heavy]", "factor"),
        ("constraint C = 2 * C", "in terms of itself"),
        ("pattern P { primary 1 from left; lengthen stressed }", "`lengthening = yes`"),
        ("gen { hidden_weight = closed }", "closed"),
    ],
)
def test_mistakes_are_named(text, message):
    with pytest.raises(StressError, match=message):
        stressdsl.loads(text)


def test_steps_lengthen_and_shorten_and_survive_flip_and_mirror():
    model = stressdsl.loads(
        IAMBIC + "pattern Flip = flip(Lengthening); pattern Mirror = mirror(Lengthening)"
    ).model
    forms = {one.name: [next(iter(one.forms[word])) for word in ("LLLL", "LLHL")] for one in model.patterns}
    assert forms["Lengthening"] == ["01+02", "01+02"]
    assert forms["Shortening"] == ["2010", "201-0"]
    assert (forms["Flip"][0], forms["Mirror"][0]) == ("02+01", "201+0")


def test_hidden_weight_decides_stress_and_is_not_heard():
    model = stressdsl.loads("""
        syllable C = closed
        words { list = {LCL, LLC} }
        gen { hidden_weight = closed }
        constraint WeightByPosition = *[closed&light]
        pattern P { lengthen closed in [_ any]; primary rightmost heavy else 1 from left }""").model
    assert model.patterns[0].forms == {"LCL": {"010": 1}, "LLC": {"100": 1}}
    rows = stressdsl.tableau(model, "LC", form="01").to_json()["candidates"]
    assert {(row["parse"], row["weights"], row["violations"][0]) for row in rows} == {
        (parse, weights, int(weights == "LL")) for parse in ("0(1)", "(01)") for weights in ("LL", "LH")
    }


def test_mishearing_moves_the_stress_and_leaves_the_length():
    text = (
        IAMBIC
        + """pattern Heard { forms { LLL: "10+0" } }
        mishear [stressed&heavy] as shift left with 1
        teachers Lengthening; patterns Lengthening, Heard
        constraint Initial = *[# unstressed]; constraint Second = *[# any light]"""
    )
    run = stressdsl.simulate(stressdsl.loads(text, {"syllables": 3, "heavy": 0}), seed=1, trials=20).run
    assert run.outcomes["Lengthening"][0].forms == {"LLL": "10+0"}


@pytest.mark.parametrize(
    "command",
    [
        "simulate FILE --trials 5 --data 20 --out OUT",
        "simulate FILE --trials 5 --data 20 --set grammar=stochastic_ot",
        "tableau FILE LH --accents",
        "tableau FILE LH --form 1+0- --json",
        "patterns FILE --accents",
        "check FILE",
        "fit FILE",
        "rank FILE",
        "typology FILE --set syllables=2",
        "show FILE --resolved",
        "stats edges FILE --set observed={Lengthening:3,Shortening:2}",
    ],
)
def test_every_command_takes_changes_of_weight(tmp_path, command):
    (tmp_path / "iambic.stress").write_text(IAMBIC)
    arguments = [
        {"FILE": str(tmp_path / "iambic.stress"), "OUT": str(tmp_path / "out")}.get(one, one)
        for one in command.split()
    ]
    result = CliRunner().invoke(cli, arguments, catch_exceptions=False)
    assert (result.exit_code, bool(result.stdout)) == (0, True), result.output


def test_the_repl_shows_changes_of_weight(tmp_path):
    (tmp_path / "iambic.stress").write_text(IAMBIC)
    typed = "marks (01+)0 LLL\nwhy LLL 01+0\nderive Lengthening LLL\nlearn Lengthening 3\nmarks (00)(10)\n"
    result = CliRunner().invoke(cli, ["repl", str(tmp_path / "iambic.stress")], input=typed)
    assert result.exit_code == 0, result.output
    assert "(01+)0" in result.output
    assert "is not a candidate" in result.output


def test_a_file_s_own_names_come_before_the_newer_words():
    model = stressdsl.loads("""
        syllable V = lengthened
        class minimal = light; class foot = heavy
        words { list = {VH} }
        constraint A = *[lengthened]; constraint B = *[minimal foot]
        constraint C = align primary right by foot""")
    assert list(stressdsl.marks(model, "(1)0", "VH").violations.values()) == [1, 1, 1]


def test_layered_feet_give_cayuvava_and_chugach():
    model = stressdsl.loads("""
        use martinez-paricio-kager
        use languages
        gen { recursion = one }
        words { syllables = 2..9 }
        con martinez-paricio-kager
        pattern Dactyls { winners of Cayuvava }
        pattern Amphibrachs { winners of Chugach }
        pattern ByRule { feet iamb from left skipping 1; feet iamb from left; primary leftmost }
        patterns Dactyls, Cayuvava, Amphibrachs, ByRule""").model
    dactyls, cayuvava, amphibrachs, by_rule = (pattern.forms for pattern in model.patterns)
    assert (dactyls, amphibrachs) == (cayuvava, by_rule)


def test_scaling_a_constraint_scales_its_fitted_weight():
    text = """words { list = {LL} }; constraint C = %s * *[stressed #]
        pattern P { forms { LL: {"10": 9, "01": 1} } }"""
    one, other = (stressdsl.fit(stressdsl.loads(text % k))["P"].weights["C"] for k in (1, 0.25))
    assert other == pytest.approx(4 * one, rel=1e-3)
