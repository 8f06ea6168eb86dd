"""Steps that test the word, vary or repeat, and the words that a language lacks."""

import re
from itertools import product

import pytest

import stressdsl
from stressdsl.api.explanations import forms_of_one


def study(steps, words="syllables = 2..3", more=""):
    return stressdsl.loads(f"words {{ {words} }}\ngen {{ stresses = 0.. }}\npattern P {{ {steps} }}\n{more}")


def forms(steps, word, pattern="P", more=""):
    model = study(steps, more=f"patterns {{}}\n{more}").model
    return dict(forms_of_one(model, pattern, [word]).forms[word])


@pytest.mark.parametrize(
    ("steps", "word", "expected"),
    [
        ("primary 1 from left; primary 1 from right when [heavy #]", "LH", "21"),
        ("primary 1 from left; primary 1 from right when [heavy #]", "HL", "10"),
        ("primary 1 from left; primary 1 from right unless [heavy #] or [# heavy]", "HL", "10"),
        ("primary 1 from left; primary 1 from right unless [heavy #] or [# heavy]", "LL", "21"),
        ("primary 1 from left; secondary 1 from right when [heavy] when 3.. syllables", "HL", "10"),
        ("primary 1 from left; secondary 1 from right when [heavy] unless [heavy #]", "HLL", "102"),
        ("feet trochee from left; primary 1 from right when [unfooted]; primary leftmost", "LLL", "102"),
        ("extrametrical 1 from right; primary 1 from left when [heavy #]", "LLH", "100"),
        ("primary 1 from left; secondary light in [stressed any _]", "LLLLL", "10200"),
        ("primary 1 from left; repeatedly secondary light in [stressed any _]", "LLLLLLH", "1020200"),
        ("primary 1 from left; extrametrical 1 from right; secondary any in [any _]", "LLL", "120"),
        ("repeatedly extrametrical 1 from right if light; primary 1 from right", "LHLLL", "01000"),
        (
            "primary 1 from left; repeatedly secondary leftmost unstressed unless [secondary{2}]",
            "LLLL",
            "1220",
        ),
        ("secondary any; primary leftmost; remove secondaries from light", "LHLH", "1202"),
        ("secondary any; primary leftmost; remove secondaries from heavy in [_ #]", "LHLH", "1220"),
        ("feet trochee from left skipping 1 if light; primary leftmost", "LLHLLLL", "1020020"),
        ("feet trochee from left skipping 0..1; primary leftmost", "LLLLL", "10200 10020"),
        ("feet trochee from left skipping 0..1 if light; primary leftmost", "LLHLL", "10200"),
        ("feet iamb from right skipping 1..2; primary rightmost", "LLLLLL", "002001 020001"),
        ("primary 1 from left; optionally secondary 1 from right", "LLL", "100 102"),
        ("primary 1 from left; optionally secondary 1 from left", "LLL", "100"),
        (
            "primary 1 from left; optionally secondary 2 from left; optionally secondary any",
            "LLL",
            "100 120 122",
        ),
        ("extrametrical 1 from right; primary anywhere", "LLLL", "1000 0100 0010"),
        ("primary 1 from left; secondary anywhere", "LLL", "100 120 102"),
        ("primary anywhere; unattested when [primary #]", "LLL", "100 010"),
        ("primary 1 from left; unattested when [heavy heavy]; secondary heavy", "HHL", ""),
        ('unattested when [heavy]; forms { HL: "01" }', "HL", "01"),
        ("primary 1 from left; forms { HL: none }", "HL", ""),
    ],
)
def test_steps(steps, word, expected):
    variants = expected.split()
    assert forms(steps, word) == {form: pytest.approx(1 / len(variants)) for form in variants}


def test_an_optional_step_divides_the_shares_that_a_listing_gives():
    found = forms('forms { LLL: {"100": 3, "001": 1} }; optionally secondary 1 from right', "LLL")
    assert found == {"100": 0.375, "102": 0.375, "001": 0.25}


def test_listed_variants_that_fall_together_add_up():
    found = forms('forms { LL: {"12": 1, "10": 1, "01": 1} }; remove secondaries', "LL")
    assert found == pytest.approx({"10": 2 / 3, "01": 1 / 3})


@pytest.mark.parametrize("length", range(2, 12))
def test_variable_skipping_gives_every_mixture_of_binary_and_ternary_intervals(length):
    every = ("1" + "".join(rest) for rest in product("02", repeat=length - 1))
    expected = {form for form in every if re.fullmatch("10(0?20)*0{0,2}", form)}
    assert forms("feet trochee from left skipping 0..1; primary leftmost", "L" * length).keys() == expected


VARYING = "primary 1 from left; optionally secondary heavy in [_ #]; unattested when [# heavy]"


@pytest.mark.parametrize(
    ("pattern", "word", "expected"),
    [
        ("flip(P)", "LLH", {"100": 0.5, "201": 0.5}),
        ("flip(P)", "HLL", {}),
        ("mirror(P)", "HLL", {"001": 0.5, "201": 0.5}),
        ("mirror(P)", "LLH", {}),
        ("complete(P)", "HLL", {"100": 1}),
        ("complete(mirror(P))", "LLH", {"001": 1}),
        ("flip(complete(P))", "HLH", {"100": 0.5, "201": 0.5}),
        ("Q", "HLL", {}),
        ("complete(Q)", "HLL", {"102": 1}),
    ],
)
def test_patterns_made_from_others_keep_their_variants_and_gaps(pattern, word, expected):
    assert forms(VARYING, word, pattern, "pattern Q { like P; secondary 1 from right }") == expected


def test_a_derivation_shows_variants_and_where_the_word_is_lost():
    model = study(VARYING).model
    assert [stage.outcomes for stage in stressdsl.derive(model, "P", "LH").stages] == [
        {"10": 1},
        {"10": 0.5, "12": 0.5},
    ]
    last = stressdsl.derive(model, "P", "HL").stages[-1]
    assert (last.step, last.outcomes) == ("unattested when [# heavy]", {})


def test_a_model_prints_its_variants_and_gaps():
    model = study(VARYING, "syllables = 2; heavy = 0..").model
    assert model.pattern("P").lacks == {"HL", "HH"}
    assert stressdsl.loads(str(model)).model == model


CON = "constraint Main(edge in {left, right}) = align primary edge; constraint WSP = *[heavy&unstressed]"


def test_a_word_that_a_language_lacks_is_no_datum():
    steps = "primary leftmost heavy else 1 from left"
    lacking = study(f"{steps}; unattested when [heavy heavy]", "list = { LL: 5, LH: 3, HL: 2, HH: 9 }", CON)
    without = study(steps, "list = { LL: 5, LH: 3, HL: 2 }", CON)
    first, second = (stressdsl.fit(one, sigma=2)["P"] for one in (lacking, without))
    assert first.weights == pytest.approx(second.weights, abs=1e-4)


def test_learners_are_not_taught_by_a_pattern_that_lacks_words():
    lacking = study("primary 1 from left; unattested when 3 syllables", more=CON)
    with pytest.raises(stressdsl.StressError, match="`P` has no form for LLL"):
        stressdsl.simulate(lacking, trials=2)


def test_no_grammar_is_said_to_give_a_real_language_that_lacks_every_word():
    lacking = study(
        "primary 1 from left; unattested unless [heavy]", more=f"{CON}; language R {{ pattern = P }}"
    )
    assert any("lacks every one of the words" in one.message for one in stressdsl.review(lacking))
    assert not stressdsl.representability(lacking)["P"].representable
    assert not stressdsl.rank(lacking)["P"].rankable
    with pytest.raises(stressdsl.StressError, match="no forms to compare"):
        stressdsl.identify(lacking)


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ("secondary 2 from left in [_ #]", "a context can only follow a class"),
        ("secondary heavy in [stressed]", "a context needs exactly one `_`"),
        ("primary 1 from left when [_ heavy]", "`_` can be used only in a context"),
        ("primary anywhere else 1 from left", "`anywhere` cannot be combined"),
        ("repeatedly primary anywhere", "a single result"),
        ('repeatedly forms { LL: "10" }', "a single result"),
        ("primary 1 from left; unattested", "lacks every one of the words"),
        ("optionally unattested", "`optionally` cannot be used with `unattested`"),
        ("feet iamb from left skipping 2..1", "must be at least 2"),
        ("secondary any; repeatedly primary leftmost secondary", "never finishes with the word"),
        ("feet trochee from left skipping 0..1", "more than 5,000 variants"),
    ],
)
def test_a_mistake_is_named(steps, message):
    with pytest.raises(stressdsl.StressError, match=re.escape(message)) as raised:
        study(steps, "syllables = {2, 60}")
    assert raised.value.diagnostics[0].span.line == 3


NEW_WORDS = [
    "optionally",
    "repeatedly",
    "unattested",
    "anywhere",
    "complete",
    "language",
    "languages",
    "source",
]


@pytest.mark.parametrize("name", NEW_WORDS)
def test_these_words_are_free_for_a_user_s_own_names(name):
    text = f"""
words {{ list = {{ HLH }} }}
class {name} = heavy
constraint {name} = *[{name}&unstressed]
constraint Other = *[stressed]
grammar G = Other >>
{name}
pattern {name} {{ secondary {name}; primary leftmost {name} }}
pattern Copy {{ like {name} }}
counts {name} = {{ {name}: 2 }}
patterns Copy,
{name} except Copy
study {{ observed = {name} }}
"""
    model = stressdsl.loads(text).model
    assert model.pattern(name).forms == {"HLH": {"102": 1}}
    assert stressdsl.loads(str(model)).model == model
