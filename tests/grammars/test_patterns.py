"""The pattern families and the counts, against the tables of Staubs (2014) and forms written out."""

import pytest

from stressdsl.api.loading import load, loads
from stressdsl.bundled import bundled

LIBRARY = bundled("grammars")  # by path, since an example may have the same name
FORMS = {
    "fixed": {
        "Fixed(left,1)": "10 100 1000 10000",
        "Fixed(left,3)": "01 001 0010 00100",
        "Fixed(right,2)": "10 010 0010 00010",
        "Fixed(right,3)": "10 100 0100 00100",
    },
    "dual": {
        "DualLeft(1,1,0)": "12 102 1002 10002",
        "DualLeft(1,2,1)": "10 100 1020 10020",
        "DualLeft(1,3,0)": "10 100 1200 10200",
        "DualRight(1,1,1)": "01 201 2001 20001",
        "DualRight(2,1,0)": "10 210 2010 20010",
        "DualRight(3,1,1)": "10 100 0100 20100",
    },
    "iterative": {
        "Binary(trochee,left)": "10 100 1020 10200",
        "Binary(trochee,right)": "10 010 2010 02010",
        "Binary(iamb,left)": "01 010 0102 01020",
        "Binary(iamb,right)": "01 001 0201 00201",
        "Degenerate(trochee,left)": "10 102 1020 10202",
        "Degenerate(trochee,right)": "10 210 2010 22010",
        "Degenerate(iamb,left)": "01 012 0102 01022",
        "Degenerate(iamb,right)": "01 201 0201 20201",
    },
    "bidirectional": {
        "BidirectionalLeft(trochee)": "10 100 1020 10020 102020 1002020",
        "BidirectionalLeft(iamb)": "01 010 0102 01002 010202 0100202",
        "BidirectionalRight(trochee)": "10 010 2010 20010 202010 2020010",
        "BidirectionalRight(iamb)": "01 001 0201 02001 020201 0202001",
    },
}


@pytest.mark.parametrize(
    ("library", "name"), [(library, name) for library in FORMS for name in FORMS[library]]
)
def test_forms(library, name):
    forms = load(LIBRARY[library]).model.pattern(name).forms
    for form in FORMS[library][name].split():
        assert forms["L" * len(form)] == {form: 1}


def test_windows_stress_the_heavy_syllable_inside_and_the_default_outside():
    model = load(LIBRARY["windows"]).model
    assert len(model.patterns) == 28
    for pattern in model.patterns:
        family, edge, size = pattern.name.replace("(", ",").rstrip(")").split(",")
        inwards = 1 if edge == "left" else -1
        for word, (form,) in pattern.forms.items():
            window = word[::inwards][: int(size)]
            default = 0 if family == "Window" else len(window) - 1
            assert form[::inwards].index("1") == (window.index("H") if "H" in window else default)


def test_perfect_grids_are_those_without_clash_or_lapse():
    model = load(LIBRARY["iterative"]).model
    beats = {
        one.name: " ".join(form for (form,) in one.forms.values()).replace("2", "1") for one in model.patterns
    }
    perfect = {name for name, forms in beats.items() if "00" not in forms and "11" not in forms}
    assert set(model.groups["PerfectGrid"]) == perfect


def observed(counts, patterns):
    model = loads(f"use counts\npatterns {patterns}\nstudy {{ observed = {counts} }}").model
    return {observation.patterns: observation.count for observation in model.plan.observed}


@pytest.mark.parametrize(
    ("counts", "percentages"),  # printed beside the counts in Table 3.7
    [
        ("Hyman", [37.3, 3.9, 0.0, 31.7, 25.2, 2.0]),
        ("Gordon", [30.8, 6.1, 0.0, 31.8, 27.8, 3.5]),
        ("Heinz", [30.9, 5.4, 0.0, 33.2, 26.9, 3.6]),
        ("WALS", [32.6, 5.7, 0.4, 18.1, 39.0, 4.3]),
    ],
)
def test_fixed_counts_give_the_published_percentages(counts, percentages):
    found = observed(counts, "Fixed")
    in_order = [found[f"Fixed({edge},{k})",] for edge in ("left", "right") for k in (1, 2, 3)]
    assert [round(100 * count / sum(in_order), 1) for count in in_order] == percentages


def test_iterative_counts_are_those_of_table_3_13():
    found = observed("StressTyp", "iterative")
    table = [
        found[f"{family}({foot},{edge})",]
        for foot in ("trochee", "iamb")
        for edge in ("left", "right")
        for family in ("Binary", "Degenerate")
    ]
    assert table == [33, 22, 34, 4, 13, 3, 2, 3]


@pytest.mark.parametrize(("counts", "family"), [("Kager", "Window"), ("KagerFar", "FarWindow")])
def test_window_counts_add_up_to_those_by_size(counts, family):
    found = observed(counts, family)
    assert [found[f"{family}(right,{k})",] for k in (2, 3)] == [82, 38]
    sums = [found[f"{family}(left,{k})",] + found[f"{family}(right,{k})",] for k in (2, 3)]
    assert [*sums, 0] == list(observed("KagerBySize", "Window").values())
