"""What `typology` and `search` print about the observed languages."""

import json
import re
from pathlib import Path

import pytest

from tests.analysis.test_scoring import COUNTS, EDGES, GORDON
from tests.shell import shell

SWEEP = "sweep con in { {Left, Right}, {Left, Right, NonFinal} }"


@pytest.fixture(autouse=True)
def files(in_own_folder):
    texts = {"gordon": GORDON, "edges": EDGES + COUNTS, "swept": EDGES + COUNTS + SWEEP}
    for name, text in texts.items():
        Path(f"{name}.stress").write_text(text, encoding="utf-8")


@pytest.mark.parametrize(
    ("line", "answer"),
    [
        ("typology gordon.stress", "the constraints cover 305 of the 306 observed languages"),
        ("search gordon.stress", "all 12 constraints are needed to cover 305 of the 306 observed languages"),
        ("typology bigram-typology", "the constraints give 38 languages"),
        ("typology edges.stress --family At", "The members of At cover 15 of the 16 observed languages"),
        ("typology swept.stress", "The best of the 2 theories covers 13 of the 16 observed languages"),
        ("search swept.stress", "all 3 constraints are needed to cover 13 of the 16 observed languages"),
    ],
)
def test_the_answer_comes_first_and_all_fits_on_one_screen(line, answer):
    lines = shell(line).splitlines()
    assert answer in lines[0]
    assert len(lines) <= 45 and max(map(len, lines)) <= 120
    assert not any("~" in one for one in lines)


def test_full_shows_all_that_one_screen_leaves_out():
    brief, full = shell("typology gordon.stress"), shell("typology gordon.stress --full")
    assert "more rows with --full" in brief and "more rows" not in full
    assert all(f"\nLanguage{number}" in full for number in range(1, 303))
    assert full.count("says that A or B outranks") == 1


def test_search_names_the_constraints_of_every_size_and_what_would_help():
    shown = shell("search edges.stress")
    assert re.search("The best subset is 1=Left, 2=(Right, 3=NonFinal|NonFinal, 3=Right)", shown)
    assert "3     13         2         1              yes    1–3" in shown
    assert "none, because" in shown
    found = json.loads(shell("search edges.stress --size 1 --json"))
    (best,) = found["best"]
    assert best.items() >= {"size": 1, "constraints": ["Left"], "languages": 9, "exact": True}.items()


def test_a_sweep_has_a_row_and_a_pair_of_bars_for_each_theory():
    shown = shell("typology swept.stress --plot theories.svg")
    assert shown.index("13 of 16    2 of 4") < shown.index(" 9 of 16    1 of 4")
    drawn = Path("theories.svg").read_text("utf-8")
    assert all(f">{text}<" in drawn for text in ("con={Left, Right}", "13", "9", "Patterns overgenerated"))
    assert "already exists" in shell("typology swept.stress --plot theories.svg", 1)
    assert "no observed counts" in shell("typology counting --plot other.svg", 1)
