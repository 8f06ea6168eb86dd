"""Deriving one word for a whole group gives what deriving each would."""

from itertools import product

import pytest

import stressdsl
from stressdsl.language.library import library_patterns
from stressdsl.prosody.patterns.grouping import forms_of_all, in_groups
from stressdsl.prosody.word import Word


def words_of(recipe, lengths):
    types = recipe.space.types
    spellings = (letters for length in lengths for letters in product(list(types)[:3], repeat=length))
    return [Word.of_letters("".join(letters), types) for letters in spellings]


def test_every_pattern_of_the_library():
    for known in library_patterns():
        words = words_of(known.recipe, [1, 2, 4])
        assert forms_of_all(known.recipe, words) == list(map(known.recipe.forms, words)), known.name


@pytest.mark.parametrize(("name", "groups"), [("Alawa", 1), ("Latin", 2), ("Amele", 7)])
def test_only_what_a_pattern_looks_at_divides_words(name, groups):
    recipe = next(known.recipe for known in library_patterns() if known.name == name)
    words = [Word.of_letters("".join(letters), recipe.space.types) for letters in product("LH", repeat=6)]
    found = [group for group, _ in in_groups(recipe, words, recipe.forms)]
    assert sorted(number for group in found for number in group) == list(range(64))
    assert len(found) == groups


def test_the_nearest_patterns_are_the_first_of_them_all():
    model = stressdsl.loads(
        "words { syllables = 2..5; heavy = 0.. }\n"
        "pattern P { feet moraic trochee from left; primary rightmost else 1 from left }"
    )
    every = stressdsl.identify(model, top=1000).matches
    assert len(every) >= len(library_patterns())
    assert stressdsl.identify(model, top=7).matches == every[:7]


def test_words_that_are_merged_by_their_phones_are_identified_by_weight(tmp_path):
    rows = ["ˈta.ta.ta", "ta.ˈtan.ta", "ˈtan.ta.ta", "ta.ˈta.ta.tan", "ta.ta.ˈtan.tan"]
    (tmp_path / "words.csv").write_text(
        "word,ipa\n" + "".join(f"w{n},{row}\n" for n, row in enumerate(rows)), "utf-8"
    )
    text = 'table T { file = "words.csv"; heavy = closed }; words { list = T }; pattern P { forms T }\n'
    found = []
    for constraint in ("", "constraint Onset = *[stressed] times onset"):
        (tmp_path / "study.stress").write_text(text + constraint)
        found.append(stressdsl.identify(stressdsl.load(tmp_path / "study.stress")))
    assert found[1].word_count == 5
    assert found[1].matches == found[0].matches
