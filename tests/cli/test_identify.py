import json
from pathlib import Path

import pytest

from tests.shell import shell

pytestmark = pytest.mark.usefixtures("in_own_folder")


def test_identify_reads_a_table_that_marks_only_main_stress():
    Path("few.csv").write_text("word,stress\nLLLL,1000\nLLLLL,10000\n", encoding="utf-8")

    def exact(options):
        matches = json.loads(shell(f"identify few.csv --json {options}"))["matches"]
        return {one["pattern"] for one in matches if not one["mismatches"]}

    assert "Fixed(left,1)" in exact("") and "Pintupi" in exact("--set heard=primary") - exact("")
