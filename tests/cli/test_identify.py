import json
from pathlib import Path

import pytest

import stressdsl
from tests.shell import shell

pytestmark = pytest.mark.usefixtures("in_own_folder")


def test_identify_reads_a_table_that_marks_only_main_stress():
    Path("few.csv").write_text("word,stress\nLLLL,1000\nLLLLL,10000\n", encoding="utf-8")

    def exact(options):
        matches = json.loads(shell(f"identify few.csv --json {options}"))["matches"]
        return {one["pattern"] for one in matches if not one["mismatches"]}

    assert "Fixed(left,1)" in exact("") and "Pintupi" in exact("--set heard=primary") - exact("")


def exact_matches(rows):
    Path("forms.csv").write_text("word,stress\n" + "\n".join(rows.split()), encoding="utf-8")
    matches = json.loads(shell("identify forms.csv --json"))["matches"]
    return {one["pattern"]: one for one in matches if not one["mismatches"] and one["library"] == "heinz"}


def test_identify_names_real_languages():
    found = exact_matches("LLL,010 LLLLL,20010 LLLLLLL,2020010")
    assert found["Piro"]["languages"] == ["Lenakel (verbs)", "Piro", "Polish (per Booij and Rubach)"]
    assert "Polish (per Booij and Rubach)" in shell("identify forms.csv")


def test_only_a_language_whose_secondary_stress_was_not_reported_is_compared_on_main_stress_alone():
    found = exact_matches("LLLL,1022 LLLLL,12220")["Afrikaans"]
    assert (found["languages"], found["main_stress_only"]) == (["Mantjiltjara", "Mayi"], True)
    found = exact_matches("LLLL,1000 LLLLL,10000")["Afrikaans"]
    assert (len(found["languages"]), found["main_stress_only"]) == (69, False)
    assert "Afrikaans" not in exact_matches("LLLL,2100 LLLLL,12220")


def test_a_word_that_a_language_lacks_is_compared_with_its_rule():
    assert "LatinClassical" in exact_matches("LHH,010 LLLL,0100")
    assert "LatinClassical" not in exact_matches("LHH,001 LLLL,0100")


def test_far_patterns_are_left_out_unless_they_are_asked_for():
    text = "words { syllables = 2..6; heavy = 0.. }; pattern P { primary 2 from right }"
    Path("p.stress").write_text(text, encoding="utf-8")
    every = stressdsl.identify("p.stress").matches
    near = tuple(one for one in every if one.mismatches <= 10)
    assert stressdsl.identify("p.stress", near_only=True).matches == near != every
    printed = shell("identify p.stress")
    assert printed.startswith(f"{sum(not one.mismatches for one in every)} patterns in the library fit every")
    assert every[-1].pattern not in printed
    assert every[-1].pattern in shell("identify p.stress --top 10")
