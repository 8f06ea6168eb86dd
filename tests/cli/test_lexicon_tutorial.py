import random
import re
from pathlib import Path

import pytest

from tests.shell import shell

pytestmark = pytest.mark.usefixtures("in_own_folder")


def test_the_lexicon_tutorial_runs_on_a_made_up_dictionary():
    draw, entries = random.Random(0), []
    for number in range(300):
        heavy = [draw.random() < 0.4 for _ in range(draw.choice([2, 3, 4]))]
        main = max(0, len(heavy) - (2 if heavy[-2] else 3)) if number % 5 else draw.randrange(len(heavy))
        phones = (f"T {'EY' if long else 'AH'}{int(place == main)}" for place, long in enumerate(heavy))
        entries.append(f"word{number} {' '.join(phones)}")
    loans = ["entrepreneur", "restaurateur", "depardieu", "pirouette"]
    entries += [f"{loan} K AH2 T EY0 T AH0 L AH1" for loan in loans]
    Path("cmudict.dict").write_text("\n".join(entries), encoding="utf-8")

    page, printed = (Path(__file__).parents[2] / "docs" / "lexicon-tutorial.md").read_text("utf-8"), []
    for kind, name, body in re.findall(r"(?s)```(\w*) ?(\S*)\n(.*?)```", page):
        if name:
            with open(name, "a", encoding="utf-8") as file:
                file.write(body)
        elif kind == "sh":
            printed.append(shell(body.removeprefix("stressdsl ")))
    assert len(printed) == 6 and "95% interval" in printed[0] and "if dropped" in printed[3]
    exceptions = [row for row in Path("first/residuals.csv").read_text("utf-8").splitlines() if "True" in row]
    assert all(any(loan in row for row in exceptions) for loan in loans)
    assert re.search(r"tamapa +100 ", printed[4]) and re.search(r"tamanpa +010 ", printed[4])
    assert r"m\'{a}n" in Path("tamanpa.tex").read_text("utf-8")
