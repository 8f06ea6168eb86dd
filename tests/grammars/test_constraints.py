"""Each constraint set on parses whose violations were counted from the written definitions."""

from itertools import permutations

import pytest

from stressdsl.api.loading import load, loads
from stressdsl.bundled import bundled
from stressdsl.prosody.notation import read_parse

LIBRARY = bundled("grammars")  # by path, since an example may have the same name
STAUBS = "AlignFt(left) AlignFt(right) AlignHead(left) AlignHead(right) FtBin Clash Lapse Iamb Trochee"
TABLEAUX = {
    "staubs2014": (
        STAUBS,
        {
            # AlignHead in the first two is also in Staubs (2014), Table 2.8.
            "LLLLL (10)(20)0": "2 4 0 4 0 0 1 2 0",
            "LLLLL (20)(10)0": "2 4 2 2 0 0 1 2 0",
            "LLLLL 0(01)(2)0": "4 3 2 2 1 1 1 1 2",
            "HL (1)0": "0 1 0 1 1 0 0 1 1",
        },
    ),
    "staubs2016": (
        STAUBS + " WSP NonFinSyll NonFinFt NonInitSyll NonInitFt",
        {
            "HLLHL 0(01)(2)0": "4 3 2 2 1 1 1 1 2 1 0 0 0 0",
            "LHLH (10)(20)": "2 2 0 3 0 0 0 2 0 2 0 1 1 1",
            "LLH (02)(1)": "2 1 2 0 1 1 0 1 2 0 1 1 0 1",
        },
    ),
    "head-foot": (
        "AlignHeadFt(left) AlignHeadFt(right)",
        {"LLLLL (20)(10)0": "2 1", "LLLLL 0(01)(2)0": "1 2"},
    ),
    "tesar-smolensky": (
        "WSP FootNonFin Iambic Parse FtBin WordFootLeft WordFootRight MainLeft MainRight"
        " AllFeetLeft AllFeetRight NonFinal",
        {
            "HLLLH 0(01)(2)0": "2 2 0 2 1 1 1 1 2 4 3 0",
            "HLH (2)(10)": "1 1 1 0 0 0 0 1 0 1 2 1",
            "LLL (10)0": "0 0 1 1 0 0 1 0 1 0 1 0",
        },
    ),
    "gordon": (
        "AlignX1(left) AlignX1(right) AlignX2(left) AlignX2(right) AlignEdges NonFinality Clash Lapse"
        " ExtLapse LapseLeft LapseRight ExtLapseRight",
        {
            "LLLLLLLL 00210000": "5 9 1 0 2 0 1 4 2 1 1 1",
            "LLLLL 10202": "6 6 0 2 0 1 0 0 0 0 0 0",
            "LLL 100": "0 2 0 0 1 0 0 1 0 0 1 0",
        },
    ),
    "kager2001": (
        "Lapse LapseAtEnd LapseAtPeak InitialLapse Clash ClashAtEdge ClashAtPeak AlignWordLeft AlignWordRight"
        " EndRule(left) EndRule(right) Parse FtBin Trochee Iamb",
        {
            "LLLLLLL (10)(20)(20)0": "1 0 1 0 0 0 0 0 1 0 2 1 0 0 3",
            "LLLLLLL (10)0(20)(20)": "1 1 0 0 0 0 0 0 0 0 2 1 0 0 3",
            "LLLLLLL (10)(20)0(20)": "1 1 1 0 0 0 0 0 0 0 2 1 0 0 3",
            "LLLLLL 0(02)(1)(02)": "1 1 1 1 1 1 1 1 0 1 1 1 1 2 0",
            "LLLLL (2)(20)(10)": "0 0 0 0 1 0 0 0 0 2 0 0 1 0 2",
            "LLL (01)(2)": "0 0 0 0 1 0 1 0 0 0 1 0 1 1 0",
        },
    ),
    "kager2012": (
        "HdBin AlignHdLeft AlignHdRight HdTrochee HdIamb Parse AlignWordLeft AlignWordRight NonFinality"
        " FaithAccent WSP",
        {
            "ALLH 0((10)0)": "0 0 1 0 1 1 1 0 0 1 1",
            "LLBL (0(01))0": "0 1 0 1 0 1 0 1 0 0 0",
            "BLL 0(0(1))": "1 1 0 0 1 1 1 0 1 1 1",
            "LL (01)": "0 0 0 1 0 0 0 0 1 0 0",
        },
    ),
    "alber-prince": (
        "Parse Iamb Trochee AFL AFR",
        {"LLLLL (10)(10)0": "1 2 0 2 4", "LLLLL (1)(01)(01)": "0 1 3 4 6"},
    ),
    "stanton2016": (
        "Align(left) Align(right) NonFinality Lapse LapseLeft LapseRight ExtLapse ExtLapseLeft ExtLapseRight",
        {
            "LLLLL 00100": "2 2 0 2 1 1 0 0 0",
            "LLLLL 00001": "4 0 1 3 1 0 2 1 0",
            "LLLL 1000": "0 3 0 2 0 1 1 0 1",
        },
    ),
}


def violations(library, word, parse):
    space = load(LIBRARY[library]).model.space
    syllables = space.syllables(space.read_word(word), read_parse(parse))
    return {constraint.name: constraint.violations(syllables) for constraint in space.constraints}


def winners(library, ranking, settings):
    model = loads(f"use {library}\ncon {library}\n{settings}\npattern P {{ winners of {ranking} }}").model
    return " ".join(form for (form,) in model.pattern("P").forms.values())


@pytest.mark.parametrize(("library", "row"), [(name, row) for name in TABLEAUX for row in TABLEAUX[name][1]])
def test_tableau(library, row):
    names, rows = TABLEAUX[library]
    expected = dict(zip(names.split(), map(int, rows[row].split()), strict=True))
    assert violations(library, *row.split()) == expected


@pytest.mark.parametrize("form", ["1", "00", "10100", "0111001"])
def test_ngrams_count_substrings(form):
    found = violations("ngrams", "L" * len(form), form)
    assert len(found) == 28
    for name, count in found.items():
        gram = name.removeprefix("Gram(").removesuffix(")")
        assert count == sum(f"#{form}#".startswith(gram, place) for place in range(len(form) + 2))


def test_bigrams_are_the_ngrams_of_at_most_two_symbols():
    short = {name for name in load(LIBRARY["ngrams"]).model.constraints if len(name) <= len("Gram(00)")}
    assert set(loads("use ngrams\ncon Bigrams").model.constraints) == short


def test_staubs2016_repeats_the_nine_unchanged():
    assert (
        load(LIBRARY["staubs2016"]).model.space.constraints[:9]
        == load(LIBRARY["staubs2014"]).model.space.constraints
    )


def test_head_alignment_from_the_foot_can_be_swapped_in():
    model = loads("use staubs2014\nuse head-foot\ncon staubs2014, AlignHeadFt except AlignHead").model
    assert set(model.constraints) == set(STAUBS.replace("AlignHead", "AlignHeadFt").split())


@pytest.mark.parametrize(
    ("ranking", "forms"),
    [
        ("AlignWordLeft >> EndRule(left) >> LapseAtEnd", "10200 102020 1020200"),  # Pintupi
        ("AlignWordLeft >> AlignWordRight >> EndRule(left) >> LapseAtPeak", "10020 102020 1002020"),  # Garawa
        ("AlignWordLeft >> AlignWordRight >> EndRule(right) >> LapseAtPeak", "20010 202010 2020010"),  # Piro
        ("Lapse >> EndRule(right)", "02010 202010 0202010"),  # Warao
    ],
)
def test_licensing_gives_directionality_without_foot_alignment(ranking, forms):
    assert (
        winners("kager2001", f"FtBin >> Trochee >> Parse >> {ranking}", "words { syllables = 5..7 }") == forms
    )


def test_a_layered_foot_makes_a_three_syllable_window():
    ranking = "AlignWordRight >> FaithAccent >> HdBin >> Parse >> HdTrochee >> AlignHdLeft"
    settings = (
        "gen { recursion = one; stresses = 1 }\nwords { list = { LLLLA: 1, LLLAL: 1, LLALL: 1, LALLL: 1 } }"
    )
    assert winners("kager2012", ranking, settings) == "00001 00010 00100 00100"


def test_opposed_lapse_constraints_give_the_midpoint_pathology():
    settings = "gen { feet = none; stresses = 1 }\nwords { syllables = 3..7 }"
    forms = winners("stanton2016", "ExtLapseLeft >> ExtLapseRight >> Align(left)", settings)
    assert forms == "100 0100 00100 100000 1000000"


def test_ngx_is_sparse_or_dense_with_either_foot_at_either_edge():
    rankings = [" >> ".join(ranking) for ranking in permutations(["Parse", "Iamb", "Trochee", "AFL", "AFR"])]
    patterns = "".join(f"pattern P{n} {{ winners of {ranking} }}\n" for n, ranking in enumerate(rankings))
    settings = "use alber-prince\ncon alber-prince\ngen { primary = none }\nwords { syllables = 5 }\n"
    found = {form for pattern in loads(settings + patterns).model.patterns for form in pattern.forms["LLLLL"]}
    sparse = {"10000", "01000", "00010", "00001"}
    weakly_dense = {"10100", "01010", "00101"}  # iambs from the left sound like trochees from the right
    strongly_dense = {"11010", "10101", "01011"}
    assert found == sparse | weakly_dense | strongly_dense
