"""Which row of a sheet is the header, and which of its columns are constraints."""

import re

import pytest

import stressdsl
from stressdsl import StressError
from stressdsl.formats.tableau_files import read_tableaux

PLAIN = [
    "input,output,freq,Onset,Max",
    "apa,apa,7,1,0",
    "apa,pa,2,0,1",
    "apa,p,0,0,2",
    "ita,ita,1,1,0",
    "ita,ta,5,0,1",
    "ita,t,0,0,2",
]
OTSOFT = [",,,Onset,Max", *PLAIN[1:]]
UNKNOWN_HEADINGS = ["Word,Form,freq,Onset,Max", *PLAIN[1:]]


@pytest.fixture
def read(tmp_path):
    def read(lines, **options):
        (tmp_path / "t.csv").write_text("\n".join(lines) + "\n", encoding="utf-8")
        return read_tableaux(tmp_path / "t.csv", **options)

    return read


def with_column(lines, place, heading, cells):
    """`cells` has spaces between them, and `_` for a blank."""
    rows = [line.split(",") for line in lines]
    added = [heading, *(cell.strip("_") for cell in cells.split())]
    return [",".join([*row[:place], cell, *row[place:]]) for row, cell in zip(rows, added, strict=True)]


WORDS, OUTPUTS = "father father father stone stone stone", "apa pa p ita ta t"
LABELS = {
    "dotted numbers first": (PLAIN, 0, "Cand#", "1.1 1.2 1.3 2.1 2.2 2.3"),
    "numbers with gaps": (PLAIN, 1, "Candidate #", "1 2 4 1 3 4"),
    "numbers of tableaux": (PLAIN, 0, "input no.", "1 1 1 2 2 2"),
    "numbers under ID": (PLAIN, 0, "ID", "1 2 3 1 2 3"),
    "numbers from pandas": (PLAIN, 0, "Unnamed: 0", "0 1 2 5 6 7"),
    "numbers from R": (PLAIN, 0, "X", "1 2 3 4 5 6"),
    "numbers among the constraints": (PLAIN, 4, "No.", "1 2 3 1 2 3"),
    "numbers under any heading": (PLAIN, 5, "Zeile", "1 2 3 4 5 6"),
    "numbers before unknown headings": (UNKNOWN_HEADINGS, 0, "Nr", "1 2 3 1 2 3"),
    "numbers between unknown headings": (UNKNOWN_HEADINGS, 1, "Cand#", "1 2 3 1 2 3"),
    "numbers before OTSoft's columns": (OTSOFT, 0, "", "1 2 3 4 5 6"),
    "letters of candidates": (PLAIN, 1, "label", "a b c a b c"),
    "a pointing hand": (PLAIN, 1, "", "☞ _ _ _ ☞ _"),
    "words among the names": (PLAIN, 1, "lexeme", WORDS),
    "words before the frequencies": (PLAIN, 2, "lexeme", WORDS),
    "words at the end": (OTSOFT, 5, "source", "Kager _ _ _ _ _"),
    "a gloss between unknown headings": (UNKNOWN_HEADINGS, 1, "Gloss", WORDS),
    "the candidates again": (OTSOFT, 5, "Candidate", OUTPUTS),
    "the inputs again": (OTSOFT, 5, "Input", "apa _ _ ita _ _"),
    "an empty column among the names": (PLAIN, 1, "lexeme", "_ _ _ _ _ _"),
    "an empty column": (PLAIN, 4, "", "_ _ _ _ _ _"),
    "an empty column before the frequencies": (PLAIN, 2, "", "_ _ _ _ _ _"),
}


@pytest.mark.parametrize("name", LABELS)
def test_a_column_that_only_labels_the_rows_is_no_constraint(read, name):
    found = read(with_column(*LABELS[name]))
    assert found == read(PLAIN)
    assert len(found.summary.ignored) == 1


def test_candidates_in_digits_are_not_violations_where_they_are_repeated(read):
    lines = [",,,Iamb,H,Output", "LL,10,3,1,2.5,10", "LL,01,1,0,0,01"]
    assert read(lines, ignore=("H",)).constraints == ("Iamb",)


@pytest.mark.parametrize(
    ("heading", "cells"),
    [
        ("Id", "0 1 2 0 1 2"),
        ("ID", "1 2 3 1 2 3"),
        ("AllFeetLeft", "1 2 3 1 2 3"),
        ("No(coda)", "1 2 1 2 1 2"),
    ],
)
def test_a_constraint_may_count_upward(read, heading, cells):
    assert read(with_column(PLAIN, 5, heading, cells)).constraints == ("Onset", "Max", heading)


def test_constraints_and_frequencies_may_stand_before_the_names(read):
    first = read(["Id,Max,input,output,freq", "1,0,apa,apa,7", "0,1,apa,pa,2"])
    assert first.constraints == ("Id", "Max")
    counted = read(["count,input,output,Max", "1,apa,apa,0", "2,apa,pa,1", "3,apa,p,2"])
    assert counted.tableaux[0].frequencies == {"apa": 1, "pa": 2, "p": 3}


def test_inputs_and_candidates_may_be_known_only_by_number(read):
    found = read(["Input#,Cand#,freq,Max", "1,1,3,0", "1,2,1,1", "2,1,0,0", "2,2,1,1"])
    assert [tableau.frequencies for tableau in found.tableaux] == [{"1": 3, "2": 1}, {"2": 1}]


def test_ignore_none_keeps_running_numbers_as_a_constraint(read):
    lines = with_column(PLAIN, 5, "Cost", "1 2 3 4 5 6")
    assert read(lines, ignore=()).constraints == ("Onset", "Max", "Cost")


@pytest.mark.parametrize(
    "cells", ["x _ xx _ x _", "W L e W L e", "TRUE FALSE TRUE TRUE FALSE TRUE", "1 one 0 0 0 0"]
)
def test_unreadable_violations_are_not_passed_over_as_text(read, cells):
    with pytest.raises(StressError, match=r'(?s)is not a number.*ignore = \{"Dep"\}'):
        read(with_column(PLAIN, 5, "Dep", cells))


WORKING = ["mu,sigma,L1,0.3,0.1", "0,10,L2,0.4,0.2"]


@pytest.mark.parametrize("table", [PLAIN, OTSOFT, UNKNOWN_HEADINGS])
@pytest.mark.parametrize(
    ("above", "weights"),
    [
        ([*WORKING, ",,weights:,1.5,4", ",,,,"], (1.5, 4)),
        ([",,weights,1.5,4", *WORKING], (1.5, 4)),
        ([*WORKING, ",,,1.5,4"], (1.5, 4)),
        (WORKING, None),
        ([",,sigma:,10,10"], None),
    ],
)
def test_the_header_is_found_below_a_solver_s_working(read, table, above, weights):
    found = read([*above, *table])
    assert (found.tableaux, found.weights) == (read(PLAIN).tableaux, weights)
    assert read([f",{line}" for line in [*above, *table]]) == found


@pytest.mark.parametrize(
    "lines",
    [
        ["Hiatus, elision, and so on, in two words", *PLAIN],
        [",,,Markedness,Faithfulness", *PLAIN],
        [*PLAIN[:4], PLAIN[0], *PLAIN[4:]],
        [OTSOFT[0], "input,output,freq", *PLAIN[1:]],
    ],
)
def test_other_rows_of_headings(read, lines):
    assert read(lines) == read(PLAIN)


def test_a_candidate_called_output_is_not_the_header(read):
    assert read([",,,Max", "input,output,1,0", "input,other,0,1"]).constraints == ("Max",)


@pytest.mark.parametrize(
    ("lines", "advice", "setting"),
    [
        (["Hiatus, elision, and so on, in two words", *UNKNOWN_HEADINGS], "header = N", "header = 2"),
        (with_column(PLAIN, 0, "Example", "12 12 12 15 15 15"), None, 'ignore = {"Example"}'),
        (with_column(PLAIN, 5, "dictionary row", "12 12 12 95 95 95"), None, 'ignore = {"dictionary row"}'),
        (with_column(PLAIN, 5, "-23.2917", "_ _ _ _ _ _"), None, 'ignore = {"-23.2917"}'),
        (with_column(PLAIN, 3, "", "3 1 4 1 5 9"), None, "ignore = {4}"),
        (with_column(PLAIN, 5, "Max", "3 1 4 1 5 9"), None, "ignore = {6}"),
        (with_column(PLAIN, 5, "ok", "y n n n y n"), None, 'ignore = {"ok"}'),
        ([PLAIN[0], PLAIN[1] + ",,0.25", *PLAIN[2:]], None, "ignore = {6, 7}"),
        (with_column(PLAIN, 2, "Parse", "(apa) (pa) p (ita) (ta) t"), None, "hidden = none"),
    ],
)
def test_a_refusal_names_the_setting_that_cures_it(read, tmp_path, lines, advice, setting):
    with pytest.raises(StressError, match=re.escape(advice or setting)):
        read(lines)
    text = f'table T {{ file = "t.csv"; {setting} }}; tableaux T'
    assert stressdsl.loads(text, folder=tmp_path).model.constraints == ("Onset", "Max")


def test_two_columns_of_names_are_not_told_apart_by_place(read):
    lines = with_column(["input,Form,freq,Onset,Max", *PLAIN[1:]], 1, "Stem", WORDS)
    with pytest.raises(StressError, match=r"(?s)`Stem`, `Form` could each be the candidates.*form = "):
        read(lines)
    assert read(lines, form="Form") == read(PLAIN)


def test_overt_forms_beside_the_candidates_are_asked_about(read):
    lines = ["input,candidate,surface,freq,Iamb", "ta,(táta),táta,3,1", "ta,(tá)ta,táta,3,0"]
    with pytest.raises(StressError, match='form = "surface" and hidden = "candidate"'):
        read(lines)
    assert read(lines, form="surface", hidden="candidate").tableaux[0].frequencies == {"táta": 3}


def test_advice_keeps_what_is_already_ignored(read):
    lines = with_column(with_column(PLAIN, 5, "H", "1 2 4 1 2 4"), 6, "ok", "y n n n y n")
    with pytest.raises(StressError, match=re.escape('ignore = {"H", "ok"}')):
        read(lines, ignore=("H",))


@pytest.mark.parametrize(
    ("lines", "options", "advice"),
    [
        (["input,output,Max", "a,b,1"], {}, "count = none"),
        (["input,output,O,Notes", "a,b,1,x"], {"ignore": ("Notes",)}, "count = none"),
        ([*PLAIN, "ita,a,many,1,1"], {}, 'count = "HEADING"'),
        ([*PLAIN, "apa,pa,1,3,3"], {}, "repeats = separate"),
        (["input,output,shape,freq,A", "a,b,left,1,0", "a,b,right,1,1"], {}, 'hidden = "shape"'),
        (["input,output,freq,tab.prob,A", "a,b,1,4,0", "a,c,1,5,1"], {}, 'ignore = {"tab.prob"}'),
        (PLAIN, {"header": 40}, "header = N"),
    ],
)
def test_other_refusals_name_their_settings(read, lines, options, advice):
    with pytest.raises(StressError, match=re.escape(advice)):
        read(lines, **options)
