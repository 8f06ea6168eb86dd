"""The named languages against forms seen in the sources that their comments name.

In attested_forms.tsv the transcriptions are the sources', with stress marks normalised; the weights and
digits are model-labelled from them. A language that ignores weight is written with L throughout. `marked` is
what the source shows: `all` stresses with their levels, the `main` stress, or the `places` of stress.
"""

import csv
from functools import cache
from itertools import product
from pathlib import Path

import pytest

from stressdsl.api.loading import load, loads
from stressdsl.bundled import bundled

LIBRARY = bundled("grammars")  # by path, since an example may have the same name
LANGUAGE_FILES = ("languages", "accent-languages")
AS_MARKED = {"all": "2", "main": "0", "places": "1"}
with Path(__file__).with_name("attested_forms.tsv").open(encoding="utf-8", newline="") as table:
    ROWS = list(csv.DictReader(table, delimiter="\t"))


@cache
def forms(language, words):
    uses = "".join(f"use {library}\n" for library in LANGUAGE_FILES)
    listed = ", ".join(f"{word}: 1" for word in words)
    model = loads(f"{uses}patterns {language}\nwords {{ list = {{ {listed} }} }}").model
    return {word: form for word, (form,) in model.pattern(language).forms.items()}


def words_up_to(length, letters="LH"):
    return tuple("".join(word) for size in range(1, length + 1) for word in product(letters, repeat=size))


@pytest.mark.parametrize("row", ROWS, ids=lambda row: f"{row['language']}-{row['weights']}")
def test_attested_form(row):
    words = tuple(sorted({other["weights"] for other in ROWS if other["language"] == row["language"]}))
    form = forms(row["language"], words)[row["weights"]]
    assert form.replace("2", AS_MARKED[row["marked"]]) == row["form"], row["transcription"]


def test_every_language_has_attested_forms():
    declared = {
        pattern.name for library in LANGUAGE_FILES for pattern in load(LIBRARY[library]).model.patterns
    }
    assert declared == {row["language"] for row in ROWS}


@pytest.mark.parametrize("library", LANGUAGE_FILES)
def test_every_word_gets_one_main_stress(library):
    words = words_up_to(3, "LHS" if library == "languages" else "LHAB")
    model = loads(
        f"use {library}\npatterns {library}\nwords {{ list = {{ {': 1, '.join(words)}: 1 }} }}"
    ).model
    assert {form.count("1") for one in model.patterns for (form,) in one.forms.values()} == {1}


# The rules as descriptions state them, without feet. Each gives the place of main stress.
def latin(word):
    return max(0, len(word) - (2 if word[-2:-1] == "H" else 3))


def cairene(word):
    if len(word) == 1 or word[-1] == "S":
        return len(word) - 1
    if word[-2] != "L":
        return len(word) - 2
    lights_before_penult = len(word[:-2]) - len(word[:-2].rstrip("L"))
    return len(word) - 2 - lights_before_penult % 2


def selkup(word):
    return max(0, word.rfind("H"))


def hindi(word):
    moras = ["LHS".index(letter) + 1 for letter in word]
    moras[-1] -= 1
    return max(range(len(word)), key=lambda place: (moras[place], place))


@pytest.mark.parametrize(
    ("rule", "letters"), [(latin, "LH"), (cairene, "LHS"), (selkup, "LH"), (hindi, "LHS")]
)
def test_steps_agree_with_the_descriptive_rule(rule, letters):
    words = words_up_to(5, letters)
    expected = {word: "".join(str(int(place == rule(word))) for place in range(len(word))) for word in words}
    assert forms(rule.__name__.title(), words) == expected
