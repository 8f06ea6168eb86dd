import re
from pathlib import Path

import pytest

from stressdsl.api.workspace.vocabulary import vocabulary
from stressdsl.bundled import bundled
from stressdsl.editor import glossary
from stressdsl.editor.completion import complete
from stressdsl.editor.hover import hover
from stressdsl.language.resolve.structure import STRUCTURE_CLASSES
from stressdsl.language.syntax.tokens import KEYWORDS, STATEMENT_KEYWORDS
from stressdsl.prosody.syllables import BUILT_IN_CLASSES

TEXT = """\
use fixed
// Against adjacent stresses.
constraint "*Clash" = *[stressed stressed]
constraint Broken = *[stressed
class Prominent = heavy | stressed
grammar G = { "*Clash": 1 }
pattern Naïve { primary 1 from left }
"""
NAMES = vocabulary(TEXT, Path())


def offered(before):
    return {one.text for one in complete(TEXT + before, NAMES)[1]}


@pytest.mark.parametrize(
    ("before", "expected"),
    [
        ("", STATEMENT_KEYWORDS),
        ("con", {"con", "constraint", "constraints"}),
        ("param p = 1; lea", {"learner"}),
        ("constraint ", set()),
        ("constraint X = a", {"align"}),
        ("constraint X = align foot ", {"left", "right"}),
        ("constraint X(edge in {left}) = align foot e", {"edge"}),
        ("constraint X = *[( pr", {"primary", "prefix", "Prominent"}),
        ("constraint X = *[any]\n  un", set()),
        ("constraint X = *[any] un", {"unless"}),
        ("con cl", {'"*Clash"'}),
        ('con "*C', {'"*Clash"'}),
        ("patterns Naï", {"Naïve"}),
        ("patterns Fixed(", {"left", "right", "_"}),
        ("patterns flip(", {"Naïve", "Fixed"}),
        ("pattern P {\n  primary 1 from left\n  f", {"feet", "foot", "forms"}),
        ("pattern P { feet ", {"trochee", "iamb", "moraic"}),
        ("pattern P { feet moraic iamb ", {"from"}),
        ("pattern P { feet iamb from left d", {"degenerate"}),
        ("pattern P { re", {"remove", "repeatedly"}),
        ("pattern P { optionally feet ", {"trochee", "iamb", "moraic"}),
        ("pattern P { optionally primary an", {"any", "anywhere"}),
        ("pattern P { unattested ", {"when", "unless"}),
        ("pattern P { unattested when [# Pro", {"Prominent"}),
        ("pattern P { remove secondaries from l", {"light", "lengthened", "long"}),
        ("patterns com", {"complete"}),
        ("language X { s", {"source", "secondary"}),
        ("language X { pattern = N", {"Naïve"}),
        ("pattern P { winners of ", {'"*Clash"', "G"}),
        ("learner {\n  rate = 1\n  s", {"start", "schedule", "samples"}),
        ("learner { data = 1; grammar = ", {"maxent", "noisy_hg", "stochastic_ot"}),
        ("learner { rate = { ", {'"*Clash"'}),
        ("mishear [stressed #] as shift ", {"left", "right", "with"}),
        ("use fi", {"fixed"}),
        ("// con", set()),
        ("con = = ", set()),
    ],
)
def test_what_is_offered(before, expected):
    assert offered(before) == expected


@pytest.mark.parametrize("name", ["staubs2014", "iterative", "kager2001"])
def test_every_keyword_in_a_real_file_is_offered_where_it_stands(name):
    text = re.sub("//.*", "", bundled("grammars")[name].read_text("utf-8"))
    text = re.sub(r'= ".*"', '= ""', text)  # a title's words are no keywords
    words = [word for word in re.finditer(r"(?<![\w\"-])[a-z]+\b", text) if word[0] in KEYWORDS]
    assert words
    for word in words:
        assert word[0] in {one.text for one in complete(text[: word.start() + 1], [])[1]}, text[: word.end()]


def test_the_glossary_knows_what_the_language_does():
    assert set(glossary.STATEMENTS) == STATEMENT_KEYWORDS
    assert set(glossary.KEYWORDS) <= KEYWORDS
    assert set(glossary.CLASSES) == {*BUILT_IN_CLASSES, *STRUCTURE_CLASSES, "nucleus", "morpheme", "heavy"}


@pytest.mark.parametrize(
    ("marked", "said"),
    [
        ('con "*Cl|ash"', "Against adjacent stresses."),
        ("patterns |Fixed", "From fixed."),
        ("gen { prim|ary = none }", "exactly one primary"),
        ("constraint X = *[prim|ary]", "The syllable with main stress"),
        ("pattern P { prim|ary leftmost }", "As a step"),
    ],
)
def test_hover_gives_the_sense_that_fits(marked, said):
    _, meanings = hover(TEXT + marked.replace("|", ""), len(TEXT) + marked.index("|"), NAMES)
    assert [said in meaning.description for meaning in meanings] == [True]


def test_there_is_no_hover_in_a_comment():
    assert hover("// pattern", 5, []) is None
