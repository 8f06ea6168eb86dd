from collections import Counter

import numpy as np
import pytest

import stressdsl
from stressdsl import StressError
from stressdsl.lattice.paths import cheapest_first

LEXICON = """word,shape,stress,pos,class,n
table,LL,10,N,1,5
record,LL,10,N,1,2
record,LL,01,V,2,3
police,LL,01,N,2,1
"a,b]",LL,01,N,2,1
happy,LL,10,A,1,4
banana,LLL,010,N,1,2
entertain,LLL,201,V,1,2
"""
STUDY = """table Lex { file = "lex.csv"; tags = {pos, class} }
words { list = Lex }
pattern English { forms Lex }
constraint Left = align primary left
constraint Right = align primary right
constraint Final(p in {N, V}) = Right + *[unfooted] when pos = p
constraint Listed = Right when item in {police, "a,b]"}, pos = N
"""


@pytest.fixture
def load(tmp_path):
    (tmp_path / "lex.csv").write_text(LEXICON, encoding="utf-8")
    return lambda text=STUDY: stressdsl.loads(text, folder=tmp_path)


def test_items_that_behave_alike_are_one_word(load):
    model = load().model
    assert dict(zip(model.words, model.frequencies, strict=True)) == {
        "LL[pos=N]": 7,
        "LL[pos=V]": 3,
        "LL[item=a%2Cb%5D…,pos=N]": 2,
        "LL": 4,
        "LLL[pos=N]": 2,
        "LLL[pos=V]": 2,
    }
    assert stressdsl.loads(str(model)).model == model
    assert not stressdsl.review(model)


def test_a_constraint_counts_only_where_its_conditions_hold(load):
    model = load().model
    lattices = model.space.lattices
    for number, word in enumerate(model.words):
        rows = stressdsl.tableau(model, word).rows
        for row in rows:
            left, right, unfooted = row.overt.index("1"), row.overt[::-1].index("1"), 0
            depth = 0
            for mark in row.parse:
                depth += (mark == "(") - (mark == ")")
                unfooted += mark == "0" and not depth
            final = right + unfooted
            expected = (left, right, final * ("=N" in word), final * ("=V" in word), right * ("item" in word))
            assert row.violations == expected
            assert tuple(stressdsl.marks(model, row.parse, word).violations.values()) == expected
        paths = cheapest_first(lattices, number, np.zeros(5))
        assert Counter(tuple(lattices.violations(number, path)) for path in paths) == Counter(
            row.violations for row in rows
        )


def test_an_item_names_its_word(load):
    assert stressdsl.tableau(load(), "banana").word == "LLL[pos=N]"
    with pytest.raises(StressError, match="more than one word"):
        stressdsl.tableau(load(), "record")


def test_steps_and_learners_take_tagged_words(load):
    study = load(
        STUDY + "pattern First { primary 1 from left }\npattern Last = mirror(First)\n"
        "gen { heard = primary }\nmishear [primary #] as shift left with 0.1"
    )
    assert study.model.pattern("Last").forms["LLL[pos=V]"] == {"001": 1}
    assert stressdsl.simulate(study, seed=1, trials=5, data=1000).run.error["First"].value < 0.05


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("constraint X = Left when poss = N", "no tag `poss`"),
        ("constraint X = Left + Listed", "cannot be part of another"),
        ('words { list = { "LL[pos]" } }', "cannot be read"),
        ("gen { primary = none; heard = primary }", "cannot hear only the primary stress"),
    ],
)
def test_mistakes(load, line, message):
    with pytest.raises(StressError, match=message):
        load(STUDY + line)


def test_a_value_that_no_listed_word_has_is_warned_of(load):
    text = 'words { list = {LL, "LL[pos=V]"} }; constraint X = align primary left when pos in {V, Vv}'
    (warning,) = stressdsl.review(load(text))
    assert warning.message == "no word's `pos` is `Vv`"


HIDDEN = """words { syllables = 2..5 }
gen { heard = primary }
constraint Parse = *[unfooted]
constraint Trochee = *[stressed )]
constraint Feet = align foot left
constraint Last = align primary right by secondary
pattern Count { feet trochee from left; primary rightmost }
pattern Flipped = flip(Count)
"""


def test_unheard_secondaries_are_hidden_structure():
    hidden, overt = stressdsl.loads(HIDDEN).model, stressdsl.loads(HIDDEN, {"heard": "all"}).model
    assert hidden.pattern("Count").forms["LLLLL"] == {"00100": 1}
    assert hidden.pattern("Flipped").forms["LLLLL"] == {"10000": 1}
    assert {(row.parse, row.overt, row.violations) for row in stressdsl.tableau(hidden, "LLLL").rows} == {
        (row.parse, row.overt.replace("2", "0"), row.violations)
        for row in stressdsl.tableau(overt, "LLLL").rows
    }
    assert stressdsl.loads(str(hidden)).model == hidden
    # Only unheard feet can count the syllables.
    assert stressdsl.representability(hidden)["Count"].representable
    assert not stressdsl.representability(
        stressdsl.loads(
            HIDDEN + "gen { stresses = 1 }\npatterns P\n"
            'pattern P { forms {LL: "10", LLL: "100", LLLL: "0010", LLLLL: "00100"} }'
        )
    )["P"].representable
    assert stressdsl.why(hidden, "LLLL", "(20)(10)", "Parse=1").candidate.overt == "0010"
    assert stressdsl.simulate(hidden, seed=1, trials=5, data=5000).run.error["Count"].value < 0.5


def test_a_table_s_secondaries_are_not_heard(load):
    assert load(STUDY + "gen { heard = primary }").model.pattern("English").forms["LLL[pos=V]"] == {"001": 1}


def test_a_step_for_some_lengths_does_not_count_the_tags(load):
    model = load(STUDY + "pattern P { primary 1 from left; primary 1 from right when 3 syllables }").model
    forms = model.pattern("P").forms
    assert (forms["LLL[pos=V]"], forms["LL[pos=V]"]) == ({"201": 1}, {"10": 1})
