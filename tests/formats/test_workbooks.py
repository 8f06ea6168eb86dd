"""What a workbook holds besides its cells' values: merged cells, formulas, hidden sheets and long numbers."""

import zipfile

import openpyxl
import pytest

from stressdsl import StressError
from stressdsl.formats.tableau_files import read_tableaux
from stressdsl.formats.tables.table_file import open_table
from stressdsl.formats.word_table import read_word_table

HEADER = ["Input", "Output", "Frequency", "Onset", "Max"]
ROWS = [HEADER, ["apa", "apa", 4, 2, 0], ["apa", "pa", 3, 2, 1], ["apa", "p", 1, 1, 1]]


@pytest.fixture
def xlsx(tmp_path):
    def xlsx(rows, *merged, **other_sheets):
        """`other_sheets` gives the visibility of each. They come before the main sheet."""
        book = openpyxl.Workbook()
        main = book.active
        for row in rows:
            main.append(row)
        for cells in merged:
            main.merge_cells(cells)
        for name, state in other_sheets.items():
            other = book.create_sheet(name, 0)
            other.append([name, "=1+1"])
            other.sheet_state = state
        book.active = main
        book.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return xlsx


def rewritten(path, old, new):
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    assert any(old in part for part in parts.values())
    with zipfile.ZipFile(path, "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, part.replace(old, new))
    return path


def ods(path, rows):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    content = (
        f"<office:document-content {spaces}><office:body><office:spreadsheet>"
        f'<table:table table:name="Data">{rows}</table:table>'
        "</office:spreadsheet></office:body></office:document-content>"
    )
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", content)
    return path


def ods_cell(text, attributes=""):
    opening = f'<table:table-cell office:value-type="string" {attributes}>'
    return f"{opening}<text:p>{text}</text:p></table:table-cell>"


def ods_row(*cells):
    return f"<table:table-row>{''.join(cells)}</table:table-row>"


@pytest.mark.parametrize("merged", [["D2:D3"], ["D4:E4"], ["A2:A4"], ["D2:D3", "E3:E4"]])
def test_a_merged_cell_counts_for_all_that_it_covers(xlsx, merged):
    assert read_tableaux(xlsx(ROWS, *merged)) == read_tableaux(xlsx(ROWS))


def test_merged_titles_and_headings(xlsx):
    groups = [*HEADER[:3], "Constraints"]
    path = xlsx([["Elision"], [], groups, *ROWS], "A1:E2", "A3:A4", "B3:B4", "C3:C4", "D3:E3")
    assert read_tableaux(path) == read_tableaux(xlsx(ROWS))


def test_a_row_that_is_merged_with_the_next_is_counted_once(xlsx):
    path = xlsx([*ROWS[:2], [], *ROWS[2:]], *(f"{column}2:{column}3" for column in "ABCDE"))
    assert read_tableaux(path) == read_tableaux(xlsx(ROWS))


def test_merged_inputs_still_mark_where_each_tableau_begins(xlsx):
    path = xlsx([*ROWS, ["apa", "a", 1, 0, 2]], "A2:A3", "A4:A5")
    with pytest.raises(StressError, match="second tableau"):
        read_tableaux(path)
    assert [len(one.candidates) for one in read_tableaux(path, repeats="separate").tableaux] == [2, 2]


def test_a_merged_tag_belongs_to_each_of_its_words(xlsx):
    rows = [
        ["word", "stress", "class"],
        ["LL", "10", "native"],
        ["LH", "10"],
        ["HL", "10"],
        ["LL", "01", "loan"],
    ]
    table = read_word_table(xlsx(rows, "C2:C4"), letters="LH", tags=("class",))
    assert list(table.values("class")) == ["native", "native", "native", "loan"]


def test_merged_cells_in_an_ods_file(tmp_path):
    gap = '<table:table-row table:number-rows-repeated="2"><table:table-cell/></table:table-row>'
    twice = 'table:number-columns-repeated="2"'
    first = ods_row(ods_cell("a", twice), ods_cell("tall", 'table:number-rows-spanned="2"'))
    second = ods_row(ods_cell("b", twice), "<table:covered-table-cell/>")
    rows = open_table(ods(tmp_path / "book.ods", gap + first + second)).rows
    assert [(row.line, row.cells) for row in rows] == [(3, ("a", "a", "tall")), (4, ("b", "b", "tall"))]


WITH_FORMULA = [*ROWS[:2], ["apa", "pa", 3, "=1+1", 1], ROWS[3]]


def test_a_formula_with_no_stored_result_is_refused(xlsx, tmp_path):
    with pytest.raises(StressError, match=r"(?s):3:1.*formula whose result is not stored.*save it"):
        read_tableaux(xlsx(WITH_FORMULA))
    rows = ods_row(ods_cell("a")) + ods_row(ods_cell("b"), '<table:table-cell table:formula="of:=1+1"/>')
    with pytest.raises(StressError, match=r":2:1.*formula"):
        open_table(ods(tmp_path / "book.ods", rows))


def stored(path, result):
    with zipfile.ZipFile(path) as archive:  # openpyxl's spelling of an empty element depends on lxml
        empty = b"<v />" if b"<v />" in archive.read("xl/worksheets/sheet1.xml") else b"<v></v>"
    return rewritten(path, empty, b"<v>%s</v>" % result)


def test_a_stored_result_is_read_unless_it_is_a_script_s_placeholder(xlsx):
    assert read_tableaux(stored(xlsx(WITH_FORMULA), b"2")) == read_tableaux(xlsx(ROWS))
    zero = stored(xlsx(WITH_FORMULA), b"0")
    with pytest.raises(StressError, match="formula"):
        read_tableaux(zero)
    saved_by_a_spreadsheet = rewritten(zero, b'fullCalcOnLoad="1"', b"")
    assert read_tableaux(saved_by_a_spreadsheet).tableaux[0].candidates[1].violations == (0, 1)


def test_a_formula_may_give_empty_text(xlsx):
    path = rewritten(xlsx(WITH_FORMULA), b'<c r="D3">', b'<c r="D3" t="str">')
    assert read_tableaux(path).tableaux[0].candidates[1].violations == (0, 1)


def test_hidden_sheets_are_read_only_by_name(xlsx):
    path = xlsx(ROWS, Lookup="hidden", Solver="veryHidden")
    assert read_tableaux(path).constraints == ("Onset", "Max")
    with pytest.raises(StressError, match=r"\[Lookup\]"):
        read_tableaux(path, sheet="Lookup")
    with pytest.raises(StressError, match=r"several sheets: `Draft`, `Sheet`\n.*sheet = "):
        read_tableaux(xlsx(ROWS, Lookup="hidden", Draft="visible"))


def test_stress_too_long_for_a_number_is_refused(xlsx):
    def read(form):
        (row,) = read_word_table(xlsx([["stress"], [form]]), letters="LH")
        return row.form

    assert read(int("20" * 7 + "1")) == "20" * 7 + "1"
    assert read("20" * 9 + "1") == "20" * 9 + "1"
    with pytest.raises(StressError, match=r"(?s)first 15 digits.*as text"):
        read(int("20" * 9 + "1"))
    with pytest.raises(StressError):
        read(int("1" + "0" * 17 + "2"))


def test_other_huge_numbers_do_not_stop_a_sheet(xlsx):
    rows = [[*HEADER, "eH"], *([*row, 2.35385266837e17] for row in ROWS[1:])]
    assert read_tableaux(xlsx(rows), ignore=("eH",)) == read_tableaux(xlsx(ROWS))
