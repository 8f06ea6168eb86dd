import math

import pytest

from stressdsl.errors import StressError
from stressdsl.formats.tableau_files import read_tableaux
from stressdsl.formats.tableaux import rows as tableau_rows
from stressdsl.formats.tables import table_file
from stressdsl.prosody.tableaux import Candidate, Tableau, Tableaux

DEVOICING = Tableaux(
    ("*Voice, coda", "Id[voi]"),
    (
        Tableau(
            "béd", (Candidate("béd", "béd", (1, 0)), Candidate("bét", "bét", (0, 1))), {"béd": 1, "bét": 3}
        ),
        Tableau("da", (Candidate("da", "da", (0, 0)), Candidate("ta", "ta", (0, 2))), {"da": 0.5}),
    ),
)
NAMES = "\t\t\t*Voice, coda\tId[voi]\n"
BODY = "béd\tbéd\t1\t1\n\tbét\t3\t\t1\nda\tda\t0.5\n\tta\t\t\t2\n"
OTSOFT = NAMES + "\t\t\t*V\tId\n" + BODY
CSV_HEADER = 'Input,Output,Frequency,"*Voice, coda",Id[voi]\n'
CSV = CSV_HEADER + "béd,béd,1,1,0\nbéd,bét,3,0,1\nda,da,0.5,0,0\nda,ta,0,0,2\n"
HGR = "input\toutput\thidden\tprobability\tA\n"
HGR += "LL\t10\t(10)\t0.75\t0\nLL\t01\t(01)\t0.25\t1\nLL\t10\t(1)0\t0.75\t2\n\n"
PRICKETT = 'UR,SR,p,HR,A\n"LL"\n,10,0.75,,\n,,,"(10)",0\n,,,(1)0,2,\n,01,0.25\n,,,(01),1\n'
PRAAT = (
    r"""File type = "ooTextFile"
Object class = "OTGrammar 2"

<MaximumEntropy>
0 ! leak
2 constraints
constraint [1]: "F\s{T}
""bin"""
    + '"""'
    + r""" 1.5 1.7 1 ! 3 "comments"
"B" -2 -2 1
1 fixed rankings
   1 2
2 tableaus
input [1]: "|L L|" 3
   candidate [1]: "[L1 L] \-> /(L1) L/" 1 0
   candidate [2]: "[L1 L] \-> /(L1 L)/" 0 0
   candidate [3]: "[L L1] \-> /(L L1)/" 0 1
"|L|" 1 "[L1] \-> /(L1)/" 1 0
"""
)


def praat(kind, body):
    return f'File type = "ooTextFile"\nObject class = "{kind}"\n\n{body}\n'


@pytest.fixture
def read(tmp_path):
    def read(text, data=None, encoding="utf-8"):
        (tmp_path / "file").write_bytes(text.encode(encoding))
        (tmp_path / "data").write_bytes((data or "").encode(encoding))
        return read_tableaux(tmp_path / "file", tmp_path / "data" if data else None)

    return read


SAME_TABLEAUX = {
    "two headers": OTSOFT,
    "no abbreviations": NAMES + BODY,
    "CRLF and trailing tabs": OTSOFT.replace("\n", "\t\t\r\n"),
    "bare CR": OTSOFT.replace("\n", "\r").rstrip(),
    "blank lines": OTSOFT.replace("\n", "\n\n\t\t\n"),
    "title": "Final devoicing, 2 words\n\n" + OTSOFT,
    "margin": "".join("\t" + line for line in OTSOFT.splitlines(keepends=True)),
    "labelled headers": OTSOFT.replace("\t\t\t*", "UR\tSR\tFreq\t*"),
    "negative": NAMES + "béd\tbéd\t1\t-1\nbéd\tbét\t3\t0\t−1\nda\tda\t.5\nda\tta\t0\t0\t-2\n",
    "stars": NAMES + "béd\tbéd\t1\t*\n\tbét\t3\t\t*\nda\tda\t50%\n\tta\t\t\t*!*\n",
    "tableau repeated": OTSOFT.replace("\t3\t", "\t1\t") + "béd\tbéd\t0\t1\n\tbét\t2\t\t1\n",
    "OT-Help": OTSOFT + "[end of tableaux]\n[minimal weight]\t1\t\t2\t1\n",
    "maxent.ot": CSV,
    "notes": CSV.replace("]\n", "],Notes\n").replace("0,0,2", "0,0,2,never heard"),
    "accents apart": CSV.replace("béd,bét", "be\u0301d,be\u0301t"),
    "row numbers": "".join(f'"{n or ""}",{line}' for n, line in enumerate(CSV.splitlines(keepends=True))),
    "no-break space": OTSOFT.replace(" ", "\xa0"),
    "maxent.ot with blanks": CSV_HEADER + "béd,béd,1,1,\n,bét,3,,1\nda,da,0.5,,\n,ta,,,2\n",
    "inputs apart": CSV_HEADER + "béd,béd,1,1,0\nda,da,0.5,0,0\nbéd,bét,3,0,1\nda,ta,0,0,2\n",
    "semicolons": "sep=;\n" + OTSOFT.replace("\t", ";").replace("0.5", "0,5"),
    "hgR": "input\toutput\tprobability" + NAMES[2:] + BODY.replace("é", "&eacute;"),
}


@pytest.mark.parametrize("name", SAME_TABLEAUX)
def test_every_way_of_saving_gives_the_same_tableaux(read, name):
    assert read(SAME_TABLEAUX[name]) == DEVOICING


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "latin-1"])
def test_encodings(read, encoding):
    assert read(OTSOFT, encoding=encoding) == DEVOICING


@pytest.mark.parametrize("form", ["ˈɸɨː.ɾə̃ʔ", "σ́σ̀", "“é” – ñ", '"pa.ta', r"k\a'.la", "'stad", "#ta#"])
def test_forms_are_kept_as_written(read, form):
    (tableau,) = read(f"\t\t\tA\nx\t{form}\t1\n\ty\t0\t1\n").tableaux
    assert [candidate.overt for candidate in tableau.candidates] == [form, "y"]


def test_a_point_among_decimal_commas_may_part_thousands(read):
    text = "\t\t\tA\nx\ty\t1.200\t1\n\tz\t12.5\n"
    assert read(text).tableaux[0].frequencies == {"y": 1.2, "z": 12.5}
    with pytest.raises(StressError, match="thousands separator"):
        read(text.replace("12.5", "12,5"))


def test_a_negative_column_among_positive_ones_is_a_reward(read):
    assert read("\t\t\tA\tB\nx\ty\t1\t1\t-2\n").tableaux[0].candidates[0].violations == (1, -2)


@pytest.mark.parametrize("text", [HGR, PRICKETT, PRICKETT.replace("\n", "\r\n")])
def test_a_probability_belongs_to_the_overt_form(read, text):
    (tableau,) = read(text).tableaux
    assert tableau.frequencies == {"10": 0.75, "01": 0.25}
    assert set(tableau.candidates) == {
        Candidate("(10)", "10", (0,)),
        Candidate("(1)0", "10", (2,)),
        Candidate("(01)", "01", (1,)),
    }


def test_praat_grammar(read):
    tableaux = read(PRAAT)
    assert tableaux.constraints == ('F\\s{T} "bin"', "B")
    assert tableaux.weights == (1.5, -2)
    assert tableaux.tableaux[0].candidates[0] == Candidate("(L1) L", "L1 L", (1, 0))


@pytest.mark.parametrize(
    ("strategy", "weights"),
    [
        ("OptimalityTheory", None),
        ("LinearOT", (1.5, 0)),
        ("PositiveHG", (1.5, 1)),
        ("ExponentialHG", (math.exp(1.5), math.exp(-2))),
    ],
)
def test_weights_follow_the_decision_strategy(read, strategy, weights):
    assert read(PRAAT.replace("MaximumEntropy", strategy)).weights == weights


@pytest.mark.parametrize(
    "data",
    [
        praat("Distributions", '1 "x" 3 "[L1 L]" 2 "[L1]" 1 "[L L1]" 0'),
        praat("Strings", '3 "[L1 L]" "[L1]" "L1 L]"'),
        praat("PairDistribution", '2 pairs\n"|L L|" "[L1 L]" 2\n"|L|" "[L1] \\-> /(L1)/" 1'),
    ],
)
def test_praat_data(read, data):
    assert [tableau.frequencies for tableau in read(PRAAT, data).tableaux] == [{"L1 L": 2}, {"L1": 1}]


def test_data_that_name_a_parse_leave_nothing_hidden(read):
    name = r"[L1 L] \-> /(L1) L/"
    tableau = read(PRAAT, praat("PairDistribution", f'1 "|L L|" "{name}" 4')).tableaux[0]
    assert tableau.frequencies == {name: 4}
    assert len({candidate.overt for candidate in tableau.candidates}) == 3


def test_jarosz_dialect(read):
    grammar = praat("OTGrammar", '1 "A" 1 100 0 1 "|L-L|" 3 "[L1-L]" 0 "[L1-L]" 1 "[L-L1]" 2')
    data = '"ooTextFile"\t\nPairDistribution\nDescription: 1 word\n1 pairs\n"x"\t"[L1-L]"\t\t18\t1,3\t|L-L|'
    (tableau,) = read(grammar, data).tableaux
    assert [candidate.parse for candidate in tableau.candidates] == ["[L1-L] #1", "[L1-L] #2", "[L-L1]"]
    assert tableau.frequencies == {"[L1-L]": 18}


@pytest.mark.parametrize(
    ("text", "data", "line", "cause"),
    [
        (NAMES + "a\tb\t1\tl\n", None, 2, "`l` is not a number"),
        (NAMES + "a\tb\t\tl\n", None, 2, "`l` is not a number"),
        (OTSOFT + "\tx\t1\tnan\n", None, 7, "not a number"),
        (OTSOFT + "\tx\t-1\n", None, 7, "negative"),
        (OTSOFT + "\tx\t1,200\n", None, 7, "thousands separator"),
        (OTSOFT + "\tx\t0\t1\t1\t1\n", None, 7, "has 6 cells"),
        (OTSOFT + "\tta\t0\t5\n", None, 7, "different violations on line 6"),
        (OTSOFT + "béd\tbé\t0\t5\n", None, 7, "second tableau"),
        (CSV + "DA,za,0,1,1\n", None, 6, "a mistyping of"),
        (OTSOFT + "Total\t\t4.5\n", None, 7, "no candidate"),
        (OTSOFT + "[end of tableaux]\na\tb\t1\n", None, 8, "only options"),
        (NAMES + "\tb\t1\n", None, 2, "no input"),
        (BODY, None, 1, "header is missing"),
        (NAMES, None, 1, "no candidates"),
        ("\t\t\tA\tA\n" + BODY, None, 1, "two constraints"),
        ("Input,Output,Max,Dep\na,b,1,0\n", None, 1, "could be the frequencies"),
        (CSV + 'a,"b,1\nc,d,1\n', None, 6, "cannot be split"),
        ("just words\n", None, 1, "not a file of tableaux"),
        (HGR + "LL\t10\tx\t0.5\t1\n", None, 6, "but 0.75 in an earlier row"),
        (HGR + "LL\t11\tx\t0\n", None, 6, "is missing"),
        (PRICKETT + ",11,0\n", None, 8, "no parse"),
        (PRICKETT + "L\nH\n,1,1\n,,,(1),0\n", None, 8, "no parse"),
        (PRICKETT + "L\n,,,(1),0\n", None, 9, "no overt form"),
        (PRAAT.replace('L)/" 0 0', 'L)/" 0'), None, 16, "expected a violation count"),
        (PRAAT.replace("2 tableaus", "1 tableaus"), None, 17, "more rows than it says"),
        (PRAAT.replace("2 tableaus", "999999999999 tableaus"), None, 17, "ends"),
        (praat("Strings", "0"), None, 2, "not an OTGrammar"),
        (PRAAT, praat("Strings", '1\n"[H1]"'), 5, "matches no candidate"),
        (PRAAT, praat("Strings", '1\n"[L1"'), 5, "matches both"),
        (PRAAT, praat("Distributions", '2 "a" "b" 0'), 4, "2 columns"),
        (PRAAT, praat("PairDistribution", '1\n"|H|" "[L1]" 1'), 5, "no input"),
    ],
    ids=lambda value: str(value)[-24:],
)
def test_a_bad_row_is_an_error_with_its_line(read, text, data, line, cause):
    with pytest.raises(StressError) as raised:
        read(text, data)
    (diagnostic,) = raised.value.diagnostics
    assert cause in diagnostic.message
    assert diagnostic.span.line == line


def test_files_that_are_not_tableaux(read, tmp_path):
    for action, cause in [
        (lambda: read_tableaux(tmp_path / "absent"), "cannot read"),
        (lambda: read_tableaux(tmp_path), "cannot read"),
        (lambda: read(" \n"), "is empty"),
        (lambda: read("PK\3\4\0\0"), "as a workbook"),
        (lambda: read("a\0b"), "not text"),
        (lambda: read(CSV, CSV), "cannot come from a second file"),
    ]:
        with pytest.raises(StressError, match=cause):
            action()


@pytest.mark.parametrize(
    ("module", "limit"),
    [
        (table_file, "MAX_BYTES"),
        (table_file, "MAX_LINES"),
        (tableau_rows, "MAX_CONSTRAINTS"),
        (tableau_rows, "MAX_VIOLATION_CELLS"),
    ],
)
def test_limits(read, monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 1)
    with pytest.raises(StressError, match="limit"):
        read(OTSOFT)


@pytest.mark.parametrize("ending", ["Max", "*Clash 2", "2Syllables", '"Max"', '1 Max ! "full"', "<onset>"])
@pytest.mark.parametrize("fixed", ["", "0 fixed rankings\n"])
def test_in_jarosz_s_dialect_a_name_may_end_a_constraint_s_line(read, ending, fixed):
    grammar = f'2 constraints:\nconstraint [1]: "A" 3 100 {ending}\nconstraint [2]: "B" 1 100 {ending}\n\n'
    found = read(grammar + fixed + '1 tableaus\ninput [1]: "x" 1\n\tcandidate [1]: "y" 0 2\n')
    assert (found.constraints, found.ranking) == (("A", "B"), (3, 1))
    assert found.tableaux[0].candidates[0].violations == (0, 2)
