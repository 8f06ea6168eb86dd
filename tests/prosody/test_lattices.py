from random import Random

import numpy as np
import pytest

import stressdsl
from stressdsl.engine.reference import probabilities
from stressdsl.prosody.notation import parse_text, read_parse
from tests import oracles, random_models


def counts(gen, lengths="1..8"):
    return stressdsl.loads(
        f"words {{ syllables = {lengths} }}; gen {{ {gen} }}"
    ).model.space.lattices.candidate_counts


def test_candidate_counts_are_the_known_ones():
    assert counts("") == [1, 6, 24, 88, 300, 984, 3136, 9792]
    assert counts("stresses = 1") == [1, 4, 7, 10, 13, 16, 19, 22]
    assert counts("feet = none", "60") == [60 * 2**59]
    assert counts("feet = none; primary = none; stresses = 0..") == [2**n for n in range(1, 9)]


@pytest.mark.parametrize("seed", range(120))
def test_lattice_and_listing_agree_on_violations_and_probabilities(seed):
    random = Random(seed)
    model = stressdsl.loads(random_models.model_and_mirror(random)[0]).model
    weights = random_models.weights(random, len(model.constraints))
    for word in model.words:
        parses, listed = oracles.all_parses(model.space.gen, len(word)), oracles.listing(model, word)
        rows = stressdsl.tableau(model, word, dict(zip(model.constraints, weights, strict=True))).rows
        by_parse = {row.parse: row for row in rows}
        assert sorted(parses) == sorted(row.parse for row in rows)
        assert [list(by_parse[parse].violations) for parse in parses] == listed.violations.tolist()
        expected = probabilities(listed.violations, np.array(weights))
        assert [by_parse[parse].probability for parse in parses] == pytest.approx(expected, abs=1e-9)
        assert np.all(np.diff([row.harmony for row in rows]) < 1e-6)


@pytest.mark.parametrize("seed", range(120, 200))
def test_a_mirrored_model_gives_mirrored_violations(seed):
    model, mirror = (stressdsl.loads(text).model for text in random_models.model_and_mirror(Random(seed)))
    for word in model.words:
        seen = {
            random_models.mirrored(row.parse): row.violations for row in stressdsl.tableau(model, word).rows
        }
        assert seen == {row.parse: row.violations for row in stressdsl.tableau(mirror, word[::-1]).rows}


@pytest.mark.parametrize("seed", range(200, 230))
def test_a_random_model_prints_as_itself(seed):
    model = stressdsl.loads(random_models.model_and_mirror(Random(seed))[0]).model
    assert stressdsl.loads(str(model)).model == model


@pytest.mark.parametrize(
    ("definition", "word", "parse", "expected"),
    [
        ("*[unstressed unstressed]", "LLLLL", "(10)000", 3),
        ("*[( any )]", "LLLL", "(1)(2)(20)", 2),
        ("*[( any any )]", "LLLL", "(1)(2)(20)", 1),
        ("*[) (]", "LLLLL", "(1)(2)0(20)", 1),
        ("*[(]", "LLLLL", "(1)(2)0(20)", 3),
        ("*[stressed stressed]", "LLL", "(01)(2)", 1),
        ("*[primary any* !stressed{2}]", "LLLLLL", "(10)0(20)0", 2),
        ("*[stressed any{0,2} stressed]", "LLLLL", "(1)(20)(2)(2)", 5),
        ("*[# any any #]", "LLL", "(10)0", 0),
        ("*[heavy&!stressed|secondary]", "HHL", "(10)(2)", 2),
        ("*[unstressed unstressed] unless [primary _] or [_ #]", "LLLLLLLLL", "(10)0(20)0(20)0", 1),
        ("*[unstressed] unless [( stressed _ )]", "LLLLL", "(10)0(02)", 2),
        ("*[( ( any any ) any )]", "LLLLLL", "((10)0)(0(20))", 1),
        ("*[adjunct )]", "LLLLLL", "((10)0)(0(20))", 1),
        ("require [# (]", "LLL", "0(10)", 1),
        ("align foot left", "LLLLL", "0(20)(10)", 4),
        ("align foot right", "LLLL", "((10)0)0", 3),
        ("align primary foot left", "LLLL", "00(01)", 2),
        ("align primary left", "LLLL", "00(01)", 3),
        ("align primary right by secondary", "LLLLLL", "(10)(20)(20)", 2),
        ("window stressed within 2 from right", "LLLLL", "(20)(20)(1)", 2),
    ],
)
def test_violations_worked_out_from_the_definitions(definition, word, parse, expected):
    model = stressdsl.loads(f"gen {{ recursion = one }}\nconstraint C = {definition}").model
    rows = stressdsl.tableau(model, word, form=oracles.overt(parse)).rows
    assert next(row.violations for row in rows if row.parse == parse) == (expected,)
    assert oracles.violations(model, word, parse) == [expected]
    assert parse_text(read_parse(parse)) == parse


def test_the_best_candidates_of_a_long_word_are_found_without_listing_the_rest():
    model = stressdsl.loads("use staubs2014; con staubs2014").model
    weights = '{"AlignFt(left)": 0.01, "AlignHead(left)": 9, Trochee: 9, FtBin: 9, Lapse: 9}'
    assert stressdsl.tableau(model, "L" * 31, weights, top=2).rows[0].parse.startswith("(10)(20)")
    with pytest.raises(stressdsl.StressError, match="the limit is 50,000"):
        stressdsl.tableau(model, "L" * 31)


def test_too_much_work_is_refused_even_with_few_states(monkeypatch):
    text = "constraint W(k in 1..30) = window stressed within k from left\nwords { syllables = 2..%d }"
    monkeypatch.setattr(stressdsl.limits, "VIOLATION_COUNTS", 50_000)
    stressdsl.loads(text % 4).model.space.compile()
    with pytest.raises(stressdsl.StressError, match=r"2:1: .* 30 constraints are .*more than 50,000"):
        stressdsl.loads(text % 30).model.space.compile()
