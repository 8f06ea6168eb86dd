import re
from pathlib import Path

import pytest

from tests.shell import shell

pytestmark = pytest.mark.usefixtures("in_own_folder")


@pytest.mark.parametrize("command", ["check", "typology", "rank"])
def test_a_sweep_leads_with_a_grid(command):
    Path("s.stress").write_text(
        """words { syllables = 2..3 }
        gen { feet = none; stresses = 1 }
        constraint Main(edge in {left, right}) = align primary edge
        pattern At(edge in {left, right}) { primary 1 from edge }
        sweep con in {{Main(left)}, {Main}}""",
        encoding="utf-8",
    )
    opening = shell(f"{command} s.stress").splitlines()[:9]
    rows = [re.search(r"(yes|no) +(yes|no) +(\d) of 2", line) for line in opening]
    assert [row.groups() for row in rows if row] == [("yes", "no", "1"), ("yes", "yes", "2")]
