import re
from pathlib import Path

import pytest

import stressdsl
from stressdsl import limits
from stressdsl.api.explanations import forms_of_one

DOCS = Path(__file__).parents[2] / "docs"
PAGE, WORDS_PAGE = ((DOCS / name).read_text(encoding="utf-8") for name in ("language.md", "words.md"))
TABLES = {
    example: re.search(r"```csv\n(.*?)```", page, re.DOTALL)[1]
    for page in (PAGE, WORDS_PAGE)
    for example in re.findall(r"```stress\n(.*?)```", page, re.DOTALL)
}
EXAMPLES = list(TABLES)


def test_the_page_has_examples_with_forms():
    assert len(EXAMPLES) >= 10
    assert sum("// " in example for example in EXAMPLES) >= 8


@pytest.mark.parametrize("example", EXAMPLES, ids=range(len(EXAMPLES)))
def test_example_gives_the_forms_it_shows_and_prints_as_itself(example, tmp_path):
    (tmp_path / "words.csv").write_text(TABLES[example], encoding="utf-8")
    study = stressdsl.loads(example, folder=tmp_path)
    for name, shown in re.findall(r"^// (\S+): (.*)", example, re.MULTILINE):
        for word, form in map(str.split, shown.split(", ")):
            assert list(forms_of_one(study.model, name, [word]).forms.values()) == [{form: 1}], (name, word)
    for model in study.runs[::5]:
        assert stressdsl.loads(str(model)).model == model


def test_the_stated_limits_are_the_real_ones():
    section = PAGE.split("## Limits")[1]
    for name, limit in vars(limits).items():
        if name.isupper() and name not in ("FILE_BYTES", "LEARNERS", "SEED"):
            assert f"{int(limit):,}" in section, name
