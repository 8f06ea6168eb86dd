"""The REPL shows what an edit changed."""

import re

START = (
    "words { syllables = 2..3 }",
    "gen { stresses = 1; feet = none }",
    "constraint Left = align primary left",
    "constraint Right = align primary right",
    "pattern Initial { primary 1 from left }",
    "pattern Final { primary 1 from right }",
    "learner { data = 20 }; study { trials = 100 }",
)


def after(printed, mark):
    return " ".join(printed.split(mark, 1)[1].split())


def test_a_bare_ranking_sets_the_grammar_and_its_tableaux_mark_what_is_fatal(repl):
    printed = repl(*START, "Right >> Left", "LLL")
    assert "The winners are those of Final." in printed
    assert re.search(r"☞ +001 +001 +· +\*\*\n +010 +010 +\*! +\*\n +100 +100 +\*!\* +·", printed)


def test_redefining_a_constraint_or_gen_lists_the_winners_that_change(repl):
    printed = repl(*START, "Left >> Right", "constraint Left = align primary right", "gen { stresses = 2 }")
    assert re.search("LL 10 01 LLL 100 001", after(printed, "Redefined constraint Left."))
    assert re.search("LL 01 21 LLL 001 021 and 201 tie", after(printed, "Set stresses"))


def test_a_transcription_stands_for_a_word(repl):
    printed = repl(*START, "Left >> Right", "/ta.ma/", "ta.ma.pa", "why ta.ma 01")
    assert printed.count("☞") == 4  # three tableaux, and one legend
    assert "01 loses to 10 on Left" in printed


def test_a_second_simulation_has_the_same_seed(repl):
    printed = repl(*START, "simulate", "simulate", "learner { data = 400 }", "simulate")
    assert len(set(re.findall(r"The seed is (\d+)", printed))) == 1
    assert "data was 20 and is now 400" in " ".join(printed.split())
    assert printed.count("These figures are as in the last simulation.") == 1
    assert after(printed, "Before and after, on the same seed").count(" easier") == 3  # twice, and the legend
    assert printed.count("Accuracy is the chance") == 1


def test_a_second_fit_and_typology_show_before_and_after(repl):
    printed = repl(*START, "fit", "typology", "drop Right", "fit", "typology")
    fitted, typology = printed.split("Before and after")[1:]
    assert re.search("Final: learned +yes +no", fitted)
    assert re.search("gives Final +yes +no", typology)
    assert "The typology loses 1 pattern of overt forms:\n  01, 001" in typology


def test_why_says_what_makes_a_pattern_hard(repl):
    printed = repl(*START, "study { seed = 1 }", "why is Final hard to learn?")
    assert "400 learners of Final" in printed
    assert re.search(r"LL +01 +Right +10 +Left", printed)


def test_a_new_constraint_is_reviewed_alone_with_the_same_warnings(repl):
    printed = repl(*START, "constraint Idle = *[stressed stressed]", "constraint Short = *[# any stressed #]")
    assert "`Idle` never tells two candidates of a word apart" in printed
    assert "`Short` never" not in printed  # though the longest word does not show it at work


def test_a_second_typology_shows_the_change_in_coverage_even_without_the_list(repl):
    observed = "study { observed = { Initial: 9, Final: 4 } }"
    printed = repl(*START, observed, "search", "typology", "drop Right", "typology --no-list")
    assert "cover 13 of the 13 observed languages." in printed
    assert re.search("observed languages covered +13 +9", printed.split("Before and after")[1])
    assert "The typology loses" not in printed
