"""What every file of the library owes its users."""

import re
from itertools import pairwise
from pathlib import Path

import pytest

from stressdsl.api.loading import load
from stressdsl.bundled import bundled

LIBRARY = bundled("grammars")


@pytest.mark.parametrize("name", LIBRARY)
def test_loads_and_compiles_with_a_one_line_summary(name):
    study = load(LIBRARY[name])
    assert study.description.splitlines()[0].endswith(".")
    assert study.model.space.compile() is not None


@pytest.mark.parametrize("name", LIBRARY)
def test_every_declaration_has_a_comment_above_it(name):
    for above, line in pairwise(LIBRARY[name].read_text(encoding="utf-8").splitlines()):
        if re.match(r"(constraints?|pattern|group|counts|class) ", line):
            assert above.startswith("//"), line


def test_the_index_names_every_file_and_language():
    index = (Path(__file__).parents[2] / "docs" / "library.md").read_text(encoding="utf-8")
    languages = [
        one.name for name in ("languages", "accent-languages") for one in load(LIBRARY[name]).model.patterns
    ]
    assert [name for name in [*LIBRARY, *languages] if f"`{name}`" not in index] == []
