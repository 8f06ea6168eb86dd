"""Serial and directional models in the REPL."""

START = [
    "words { syllables = 2..5 }",
    "gen { primary = none; stresses = 0..; serial = yes }",
    "constraint Trochee = *[( any{0,1} stressed )]",
    "pattern P { feet trochee from left }",
]


def test_a_directional_model_is_ranked_in_the_order_of_con_until_it_learns(repl):
    declared = ["constraint Parse = *[unfooted] from right", "learner { grammar = stochastic_ot }"]
    shown = repl(*START, *declared, "tableau LLL", "why P", "learn P 20")
    assert "000 → 0(10)" in shown
    assert "(10)0 loses to 0(10) on Parse." in shown
    assert "loses at step 1" in shown
    assert "20 examples from P" in shown


def test_a_serial_learner_shows_where_two_derivations_part(repl):
    declared = ["constraint Parse = *[unfooted]", "weights Parse=50, Trochee=0", "study { seed = 1 }"]
    shown = repl(*START, *declared, "learn P 10", "tableau LLL")
    assert "The two derivations part at this step." in shown
    assert "Summed over all derivations" in shown
