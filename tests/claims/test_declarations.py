import re
from pathlib import Path

import pytest

import stressdsl
from stressdsl.claims.declarations import declarations_of
from stressdsl.claims.measures import MEASURES
from stressdsl.model.settings import SETTINGS

PAGE = (Path(__file__).parents[2] / "docs" / "claims.md").read_text(encoding="utf-8")
MODEL = "pattern Final { primary 1 from right }\nparam p = 0\nparam loop = loop + 1\n"


def claim(settings):
    return f'claim "Here" {{ says = "So"; {settings} }}'


@pytest.mark.parametrize(
    ("statement", "blamed", "message"),
    [
        ('claim "Here" { order = sse < 1 }', '"Here"', "has no `says`"),
        ('claim "Here" { says = "So" }', '"Here"', "has no `order`"),
        ('claim "Here" { says = so; order = sse < 1 }', "so", "words in quotes"),
        (claim("measure = sse; paper = 1"), '"Here"', "has no `within`"),
        (claim("measure = sse; paper = sse; within = 0"), "sse", "cannot be measured"),
        (claim("measure = sse; paper = 1; within = -1"), "-1", "at least 0"),
        (claim("ordre = sse < 1"), "ordre", "Did you mean `order`"),
        (claim("order = sse"), "sse", "expected a comparison"),
        (claim("order = eror(Final) < 1"), "eror(Final)", "Did you mean `error`"),
        (claim("order = error(Finale) < 1"), "Finale", "Did you mean `Final`"),
        (claim("order = Final < 1"), "Final", "as in error(Final)"),
        (claim("order = error(Final, Final) < 1"), "error(Final, Final)", "is written `error(patterns)`"),
        (claim("order = measure < 1"), "measure", "there is no measure"),
        (claim("order = sse at {q: 1} < 1"), "q", "no parameter or setting `q`"),
        (claim("order = sse at 3 < 1"), "3", "expected a list"),
        (claim("order = share(Final, 1.5) < 1"), "1.5", "whole number"),
        (claim("order = edge(#111) < 1"), "#111", "expected `#0`"),
        (claim("order = loop < 1"), "loop", "in terms of itself"),
        ('figure "F" { says = "So" }', '"F"', "has no `show`"),
        ('figure "F" { says = "So"; show = sse; against = sse; x = p }', "p", "already says"),
        ("reading R { }", "R", "changes nothing"),
        ("reading R { strat = 0 }", "strat", "Did you mean `start`"),
        ("reading R { p = 1 }; reading R { p = 2 }", "R", "declared twice"),
    ],
)
def test_a_mistake_has_its_place_and_cause(statement, blamed, message):
    with pytest.raises(stressdsl.StressError, match=re.escape(message)) as raised:
        stressdsl.loads(MODEL + statement)
    assert raised.value.diagnostics[0].span.text == blamed


def test_parameters_that_double_are_refused_quickly():
    doubling = "".join(f"param x{n + 1} = x{n} + x{n}\n" for n in range(35))
    with pytest.raises(stressdsl.StressError, match="too long"):
        stressdsl.loads(f"param x0 = sse\n{doubling}" + claim("order = x35 < 1"))


def test_a_comparison_may_break_after_its_sign():
    (found,) = declarations_of(stressdsl.loads(MODEL + claim("order = error(Final) <\n 1"))).claims
    assert found.order.text == "error(Final) < 1"


def test_claims_leave_the_model_as_it_is():
    assert stressdsl.loads(MODEL + claim("order = sse < 1")).model == stressdsl.loads(MODEL).model


def test_the_page_names_every_measure_and_setting():
    for name in (*MEASURES, *SETTINGS["claim"], *SETTINGS["figure"]):
        assert re.search(rf"`{name}[`( ]", PAGE), name
