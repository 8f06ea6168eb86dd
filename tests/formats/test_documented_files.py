"""Follows the pages on files and on statistics as a reader would."""

from pathlib import Path

import pytest

from tests.manual import followed

DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("formats.md", ["mine.OTGrammar"]),
        ("statistics.md", ["edges.pdf"]),
        ("how-to/other-tools.md", ["initial.txt", "codas-hgr.txt"]),
        ("how-to/paper-tableau.md", ["banana.tex", "banana.html"]),
    ],
)
def test_the_page_shows_what_its_examples_print(name, written, in_own_folder):
    page = (DOCS / name).read_text("utf-8")
    assert followed(page)[0] == page
    assert all(Path(file).stat().st_size for file in written)
