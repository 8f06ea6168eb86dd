import sys

import pytest

import stressdsl
from stressdsl.report import notebook
from tests.report.simulated import FIXED, GRID, HOSTILE, SWEPT, simulated

pytest.importorskip("pandas")


def test_results_and_runs_become_frames():
    results = simulated(SWEPT)
    errors = results.frame().set_index(["param_rate", "teacher"])
    assert errors.loc[(0.1, "Fixed(left,2)"), "error"] == results.runs[2].error["Fixed(left,2)"].value
    assert results.runs[1].frame("transitions").groupby("teacher")["count"].sum().tolist() == [20] * 4
    with pytest.raises(stressdsl.StressError, match="no table `error`"):
        results.frame("error")


def test_a_tableau_keeps_leading_zeros_and_a_constraint_named_like_a_column():
    study = stressdsl.loads(FIXED + "constraint overt = *[# stressed]")
    frame = stressdsl.tableau(study, "LLL", {"Main(right)": 1}).frame()
    assert frame["overt"].tolist() == ["001", "010", "100"]
    assert frame["violations of overt"].tolist() == [0, 0, 1]
    assert frame["probability"].sum() == pytest.approx(1)


def test_a_missing_pandas_is_explained(monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(stressdsl.StressError, match=r"\.\[frames\]"):
        simulated(SWEPT).frame()


def test_displays_have_tables_and_plots_and_keep_names_as_text():
    lone = simulated(GRID + 'pattern "<script>" { primary 1 from left }\nstudy { trials = 3 }')
    shown = lone._repr_html_()
    assert shown.count("data:image/png;base64,iVBOR") == 1 and "<table>" in shown
    assert lone.run._repr_html_().count("data:image/png;base64,iVBOR") == 2
    assert "<script>" not in shown and "&lt;script&gt;" in shown
    assert "easiest first" in notebook.as_text(lone.run)
    assert "&lt;b&gt;&amp;" in stressdsl.tableau(stressdsl.loads(HOSTILE), "LL")._repr_html_()


def test_a_long_tableau_is_cut_short():
    tableau = stressdsl.tableau(stressdsl.loads("constraint Parse = *[unfooted]"), "LLLLL")
    assert tableau._repr_html_().count("<tr>") == 1 + notebook.MOST_ROWS
    assert f"60 of {len(tableau.frame())} candidates" in notebook.as_text(tableau)


def test_typologies_fits_and_verdicts():
    study = stressdsl.loads(FIXED)
    typology = stressdsl.typology(study)
    assert sorted(typology.frame()["LLLL"]) == ["0001", "0010", "1000"]
    assert "Patterns missed: Fixed(left,2)" in typology._repr_html_()

    verdicts = stressdsl.representability(study)
    assert verdicts.frame()["representable"].tolist() == [True, False, True, True]
    assert "Fixed(right,2)" in verdicts._repr_html_()

    fits = stressdsl.fit(study, restarts=1)
    weights = fits.frame().set_index(["pattern", "constraint"])["weight"]
    assert weights["Fixed(left,1)", "Main(left)"] == fits["Fixed(left,1)"].weights["Main(left)"]
    assert fits.frame("fits")["learned"].tolist() == [True, False, True, True]
    assert "no finite optimum" in fits["Fixed(left,1)"]._repr_html_()
