"""Searching the library for a language."""

import json

import pytest

import stressdsl
from tests.shell import shell


def names(*arguments, **options):
    return [one.name for one in stressdsl.find_languages(*arguments, **options).languages]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("FINNISH", ["Finnish"]),
        ("Pirahã", ["Piraha"]),
        ("cairene arabic", ["Arabic, Cairene", "Cairene Arabic"]),
        ("kuuku-ya'u", ["Kuuku-Ya?u"]),
        ("hun", ["Hungarian"]),
        ("ces", ["Czech"]),
        ("Estonian", ["Estonian", "Finnish"]),
    ],
)
def test_a_language_is_found_by_its_name_its_code_or_its_pattern(text, expected):
    assert names(text) == expected


def test_a_language_of_just_that_name_comes_first():
    assert names("Au")[0] == "Au" and "Araucanian" in names("Au")


def test_a_family_is_whole_although_the_database_has_two_labels_for_it():
    assert {"Finnish", "Komi"} <= set(names(family="uralic"))


def test_the_command_gives_the_record_the_rule_and_the_source():
    found = json.loads(shell("languages Mantjiltjara --json"))
    (record,) = found["languages"]
    assert (record["family"], record["code"], record["main_stress_only"]) == ("Australian", "mpj", True)
    assert stressdsl.loads(record["rule"]).model.pattern(record["pattern"]).forms["LLL"] == {"100": 1}
    assert [(one["authors"], one["year"]) for one in found["sources"]] == [("Jeffrey Heinz", 2007)]
    assert "`use heinz` and `patterns Estonian`" in shell("languages Finnish")


def test_a_file_s_sources_are_listed():
    assert "Matthew Gordon. 2002. A factorial typology" in shell("show correlates --sources")


@pytest.mark.parametrize(
    ("name", "family", "message"),
    [
        ("Pintoopi", "", "Did you mean `Pintupi`"),
        ("Finnish", "Dravidian", "no language `Finnish` in the family `Dravidian`"),
        ("", "Uralik", "Did you mean `Uralic`"),
        ("***", "", "no language `\\*\\*\\*`"),
    ],
)
def test_a_search_that_finds_nothing_says_so(name, family, message):
    with pytest.raises(stressdsl.StressError, match=message):
        stressdsl.find_languages(name, family=family)
