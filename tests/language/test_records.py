"""Records of languages, citations, and the counts that are taken from them."""

import pickle
import re

import pytest

import stressdsl
from stressdsl import AttestedLanguage, Citation
from stressdsl.bundled import bundled

TEXT = """
words { syllables = 2..3 }
pattern Initial { primary 1 from left }
pattern Short { like Initial; unattested when 3 syllables }
pattern Final { primary 1 from right }
source Book { authors = "A. Author"; year = 1990; title = "Stress"; published = "A Press" }
language One { pattern = Initial; family = "First Family"; code = one; source = Book }
language "Two, North" { pattern = Initial; secondary = unreported; note = "Nouns only." }
language Three { pattern = Short }
"""
BOOK = Citation("Book", "Stress", "A. Author", 1990, "A Press")


def counts(model):
    return {one.name: one.count for one in model.plan.observed}


def test_a_model_has_the_records_of_its_patterns_as_plain_data():
    model = pickle.loads(pickle.dumps(stressdsl.loads(TEXT + "patterns Initial, Final").model))
    first, second = model.languages
    assert first == AttestedLanguage("One", "Initial", "First Family", "one", (BOOK,))
    assert second == AttestedLanguage("Two, North", "Initial", main_stress_only=True, note="Nouns only.")
    assert (first.compared("1020"), second.compared("1020")) == ("1020", "1000")
    assert model.languages_of("Final") == () and model.with_patterns(["Final"]).languages == ()
    assert list(map(str, model.citations)) == ["A. Author. 1990. Stress. A Press."]


def test_counts_come_from_the_records():
    model = stressdsl.loads(TEXT + "study { observed = languages(Initial, Short, Final) }").model
    assert counts(model) == {"Initial": 2, "Short": 1, "Final": 0}


def test_a_language_goes_with_the_pattern_that_it_is_counted_under():
    chosen = "patterns Initial, Final; study { observed = { Initial: languages(Initial, Short), Final: 7 } }"
    model = stressdsl.loads(TEXT + chosen).model
    assert counts(model) == {"Initial": 3, "Final": 7}
    assert [one.name for one in model.languages_of("Initial")] == ["One", "Two, North", "Three"]
    assert stressdsl.loads(str(model)).model.languages == model.languages


@pytest.mark.parametrize("observed", ["languages(Short)", "languages(complete(Short))", "{ Short: 1 }"])
def test_a_completed_pattern_has_the_languages_and_the_count_of_the_original(observed):
    model = stressdsl.loads(TEXT + f"patterns complete(Short); study {{ observed = {observed} }}").model
    assert counts(model) == {"complete(Short)": 1}
    assert model.languages == (AttestedLanguage("Three", "complete(Short)"),)


def test_a_language_of_one_s_own_does_not_change_a_library_s_counts():
    text = "use heinz; patterns WeightBlind; language Mine { pattern = Cora }; study { observed = %s }"
    assert counts(stressdsl.loads(text % "BaneRiggle").model)["Cora"] == 8
    assert counts(stressdsl.loads(text % "languages(Cora, Garawa)").model) == {"Cora": 8, "Garawa": 1}


def test_namesakes_from_two_libraries_are_told_apart():
    model = stressdsl.loads("use heinz; use languages; patterns heinz.Garawa, languages.Garawa").model
    assert [one.name for one in model.languages] == ["heinz.Garawa", "languages.Garawa"]
    assert stressdsl.loads(str(model)).model.languages == model.languages


def test_a_real_language_that_gen_lacks_is_missed_and_no_mistake():
    text = "gen { stresses = 1 }; constraint C = *[stressed #]; pattern P { secondary any; primary leftmost }"
    with pytest.raises(stressdsl.StressError, match="not a candidate"):
        stressdsl.loads(text)
    assert stressdsl.typology(stressdsl.loads(text + "; language Real { pattern = P }")).missed == ("P",)


def test_the_library_s_files_agree_on_each_work_that_they_cite():
    cited = {one for path in bundled("grammars").values() for one in stressdsl.load(path).model.citations}
    assert len({one.name for one in cited}) == len(cited) > 10
    shared = stressdsl.loads("use staubs2014; use staubs2016; con staubs2016").model.citations
    assert [one.name for one in shared] == ["Staubs2014", "Staubs2016"]


@pytest.mark.parametrize("library", ["languages", "accent-languages", "heinz"])
def test_every_pattern_of_a_library_of_languages_has_a_record(library):
    model = stressdsl.load(bundled("grammars")[library]).model
    assert {one.pattern for one in model.languages} == {one.name for one in model.patterns}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("language Four { family = F }", "the language `Four` needs a `pattern`"),
        ("language Four { pattern = Finale }", "Did you mean `Final`"),
        (
            "language Four { pattern = {Initial, Final} }",
            "this names 2 patterns, but a language has only one",
        ),
        ("language Four { pattern = Final; famly = F }", "Did you mean `family`"),
        ("language Four { pattern = Final; family = {F, G} }", "expected some text in quotes"),
        ("language Four { pattern = Final; source = Boko }", "there is no source `Boko`"),
        ("language Four { pattern = Final; secondary = no }", "expected `reported` or `unreported`"),
        ("language One { pattern = Final }", "the language `One` is declared twice"),
        ("source Paper { year = 2000 }", "the source `Paper` needs a `title`"),
        ("source Paper { title = T; year = 19.5 }", "a year must be a whole number"),
        ("patterns One", "`One` is a language. Its pattern is `Initial`."),
        ("patterns Final; study { observed = languages(Initial) }", "has a count, but is not in `patterns`"),
        ("study { observed = languages(Final) }", "these counts add up to 0 languages"),
    ],
)
def test_a_mistake_is_named(line, message):
    with pytest.raises(stressdsl.StressError, match=re.escape(message)) as raised:
        stressdsl.loads(TEXT + line)
    assert raised.value.diagnostics[0].span.line == TEXT.count("\n") + 1
