"""Rankings that hold in every grammar: in the typology, in learning, and in Praat's files."""

import re
from dataclasses import replace
from itertools import permutations, product

import numpy as np
import pytest

import stressdsl
from stressdsl import StressError, loads
from stressdsl.api.simulating import read_model
from stressdsl.engine.reference import ListedCandidates, ReferenceLearner
from stressdsl.formats.tableau_files import read_tableaux, write_tableaux
from stressdsl.simulation.storage.folder import ResultFolder

ONE_WORD = "constraints A, B, C\ntableau x { y: {A: 1}, z: {B: 1} }\npattern P { forms { x: y } }\n"
GRAMMAR = """"ooTextFile" "OTGrammar 2" <OptimalityTheory> 0
3 "A" 104 104 1 "B" 97.5 97.5 1 "C" 90 90 1
1 1 2
1 "x" 2 "y" 1 0 0 "z" 0 1 0
"""


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("framework", ["ot", "hg"])
def test_the_typology_is_that_of_the_grammars_that_keep_to_them(seed, framework):
    marks = np.random.default_rng(seed).integers(0, 2, (3, 3, 4))
    text = "constraints A, B, C, D\nalways A >> {B, C}\n"
    for word, rows in enumerate(marks):
        cells = (", ".join(f"{c}: {n}" for c, n in zip("ABCD", row, strict=True)) for row in rows)
        text += f"tableau w{word} {{ {', '.join(f'c{n}: {{{row}}}' for n, row in enumerate(cells))} }}\n"
    every = permutations([1, 2, 4, 8]) if framework == "ot" else product(range(1, 13), repeat=4)
    expected = set()
    for costs in (marks @ weights for weights in every if weights[0] > max(weights[1:3])):
        best = [np.flatnonzero(row == row.min()) for row in costs]
        if all(len(np.unique(marks[word][tied], axis=0)) == 1 for word, tied in enumerate(best)):
            expected.add(tuple(frozenset(f"c{n}" for n in tied) for tied in best))
    found = stressdsl.typology(loads(text), framework).languages
    assert {tuple(map(frozenset, one.forms.values())) for one in found} == expected


def test_a_ranking_holds_through_a_constraint_that_is_left_out():
    model = loads(ONE_WORD + "always B >> C >> A\ncon A, B").model
    assert model.learner.fixed_rankings == ((1, 0),)
    assert loads(str(model)).model == model
    with pytest.raises(StressError, match="circle"):
        loads(ONE_WORD + "always A >> B\nalways B >> A")


@pytest.mark.parametrize("grammar", ["maxent", "noisy_hg", "stochastic_ot"])
def test_learners_keep_to_them_against_the_data(grammar):
    """Each error lowers A and raises B, which then steps down past A and pushes C before it."""
    learner = f"learner {{ grammar = {grammar}; rate = 1; data = 3; start = {{A: 150, B: 100, C: 100.5}} }}"
    model = loads(ONE_WORD + "always A >> B >> C\n" + learner).model
    reference = ReferenceLearner(model.learner, np.random.default_rng(1))
    for _ in range(3):
        reference.hear(ListedCandidates(np.array([[1.0, 0, 0], [0, 1, 0]]), ["y", "z"]), "y")
    assert reference.weights.tolist() == [147, 103, 100.5]
    far = replace(model, learner=replace(model.learner, data=60))
    weights = stressdsl.simulate(far, seed=1, trials=1).run.weights["P"]
    assert weights["A"].value < 125
    assert (weights["A"].value - weights["B"].value, weights["C"].value < weights["B"].value) == (1, True)
    for _ in range(57):
        reference.hear(ListedCandidates(np.array([[1.0, 0, 0], [0, 1, 0]]), ["y", "z"]), "y")
    assert reference.weights[0] - reference.weights[1] == 1


def test_praat_s_rankings_reach_the_learner_and_the_export(tmp_path):
    (tmp_path / "g.OTGrammar").write_text(GRAMMAR)
    text = 'tableaux "g.OTGrammar"\npattern P { winners of g }\nlearner { start = g }'
    model = loads(text, folder=tmp_path).model
    assert ([start.mean for start in model.learner.starts], *model.patterns[0].forms["x"]) == (
        [104, 97.5, 90],
        "z",
    )
    (tmp_path / "again").write_text(write_tableaux(stressdsl.list_tableaux(model, grammar="g"), "praat"))
    again = read_tableaux(tmp_path / "again")
    assert (again.ranking, again.fixed_rankings) == ((104, 97.5, 90), ((0, 1),))
    assert stressdsl.list_tableaux(model, grammar="C >> A").ranking == (80, 60, 100)


def test_a_file_s_ranking_does_not_change_which_folder_is_its_own(tmp_path):
    """Folders were written before such rankings were read."""
    for name, strategy in (("ranked", "OptimalityTheory"), ("plain", "MaximumEntropy")):
        text = GRAMMAR.replace("OptimalityTheory", strategy).replace("1 1 2\n", "0\n")
        (tmp_path / name).write_text(text if name == "ranked" else re.sub(r"104|97\.5|90", "0", text))
    plain, ranked = (loads(f'tableaux "{name}"', folder=tmp_path) for name in ("plain", "ranked"))
    assert (len(plain.model.grammars), len(ranked.model.grammars)) == (0, 1)
    ResultFolder(tmp_path / "out", plain, 7, read_model)
    assert ResultFolder(tmp_path / "out", ranked, None, read_model).seed == 7


def test_a_learner_cannot_start_from_a_negative_weight(tmp_path):
    (tmp_path / "g").write_text(GRAMMAR.replace("OptimalityTheory", "MaximumEntropy").replace("90", "-3"))
    with pytest.raises(StressError, match="`C` has the weight -3"):
        loads('tableaux "g"\nlearner { start = g }', folder=tmp_path)
