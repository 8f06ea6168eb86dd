"""Tableaux typeset for a paper."""

import shutil
import subprocess
from pathlib import Path

import pytest

import stressdsl
from stressdsl.report.paper_tableaux import paper_layout
from tests.shell import shell

pytestmark = pytest.mark.usefixtures("in_own_folder")
LISTED = """constraints A, B, "C_%"
tableau x { win: {B: 1, "C_%": 1}, "<i>": {A: 2}, late: {B: 3} }
grammar G = A >> B >> "C_%"
"""


def test_fatal_marks_shading_and_comparison():
    listed = stressdsl.tableau(stressdsl.loads(LISTED), "x", "G", candidates=["<i>", "late"])
    layout = paper_layout(listed, False, True, None)
    assert layout.rows == [["win", "", "*", "*"], ["<i>", "*!*", "", ""], ["late", "", "**!*", ""]]
    assert (layout.best, layout.shaded_from) == ([True, False, False], [3, 2, 3])
    assert paper_layout(listed, True, True, None).rows[1:] == [
        ["<i>", "2 W", "L", "L"],
        ["late", "", "3 W", "L"],
    ]
    assert "&lt;i&gt;" in stressdsl.typeset(listed, "html") and r"C\_\%" in stressdsl.typeset(listed)


def test_a_word_s_own_syllables():
    command = "tableau counting LLLL --candidate (20)(10) --format html --syllables "
    assert "(à.la)(bá.ma)" in shell(command + "a.la.ba.ma")
    assert "is not 4 syllables" in shell(command + "a.la", 1)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs TeX")
def test_the_latex_compiles_and_fits_the_page():
    Path("x.stress").write_text(LISTED, encoding="utf-8")
    shell("tableau x.stress x --grammar G --out a.tex")
    shell("tableau tesar-smolensky-languages LLLLLLL --grammar Parse=1 --comparative --out b.tex")
    shell("fit counting --tokens 100 --tests --restarts 0 --sigma 10 --out fit")
    Path("paper.tex").write_text(
        r"\documentclass{article}\usepackage{graphicx,colortbl,pifont,booktabs}"
        r"\begin{document}\input{a}\input{b}\input{fit/weights}\end{document}"
    )
    done = subprocess.run(["pdflatex", "-interaction=nonstopmode", "paper"], capture_output=True)
    assert done.returncode == 0 and b"Overfull" not in done.stdout
