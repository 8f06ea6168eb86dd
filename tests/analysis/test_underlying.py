"""Hidden accents and lengths, against brute force and against the languages of Tesar (2014)."""

from itertools import product
from pathlib import Path
from random import Random

import numpy as np
import pytest
from scipy.optimize import minimize

import stressdsl
from stressdsl import StressError
from tests.shell import shell

pytestmark = pytest.mark.usefixtures("in_own_folder")

TESAR = """
table T { file = "words.csv"; heavy = {long}; morphemes = "gloss"; root = first }
words { list = T }; pattern P { forms T }
gen { stresses = 1; feet = none; underlying = {accented, heavy} }
constraint NoLong = *[heavy]; constraint WSP = *[heavy&unstressed]
constraint MainLeft = align primary left; constraint MainRight = align primary right
constraint IdentStress = *[accented&unstressed] + *[!accented&stressed]
constraint IdentLength = *[lengthened] + *[shortened]
"""
KINDS = list(product([0, 1], [0, 1]))  # accented, long


def tesar_violations(underlying, main, lengths):
    (accents, longs), other = zip(*underlying, strict=True), 1 - main
    changed = sum(a != b for a, b in zip(longs, lengths, strict=True))
    return sum(lengths), lengths[other], main, other, 1 - accents[main] + accents[other], changed


def tesar_languages():
    """By trying every ranking, with nothing of the package."""
    from itertools import permutations

    outputs, found = list(product([0, 1], KINDS)), set()
    tableaux = [{one: tesar_violations(word, *one) for one in outputs} for word in product(KINDS, KINDS)]
    for order in permutations(range(6)):
        found.add(tuple(min(outputs, key=lambda one: [rows[one][c] for c in order]) for rows in tableaux))
    return sorted(found)


LANGUAGES = tesar_languages()


def test_there_are_24_languages():
    assert len(LANGUAGES) == 24


@pytest.mark.parametrize("language", LANGUAGES, ids=range(len(LANGUAGES)))
def test_each_of_tesar_s_languages_is_learned(language):
    names, lines = list(product(range(4), range(4))), ["ipa,gloss"]
    for (root, suffix), (main, lengths) in zip(names, language, strict=True):
        first, second = ("ˈ" * (main == n) + one + "ː" * lengths[n] for n, one in enumerate(["pa", "ka"]))
        lines.append(f"{first}.-{second},r{root}-s{suffix}")
    Path("words.csv").write_text("\n".join(lines), encoding="utf-8")
    fit = stressdsl.fit(stressdsl.loads(TESAR))["P"]
    assert fit.learned
    learned, weights = fit.underlying_features, list(fit.weights.values())
    for (root, suffix), output in zip(names, language, strict=True):
        word = [(learned["accented"][name], learned["heavy"][name]) for name in (f"r{root}", f"s{suffix}")]
        assert output == min(
            product([0, 1], KINDS), key=lambda one: np.dot(weights, tesar_violations(word, *one))
        )
    # The true underlying forms fit perfectly, so each must be the one learned or be left open.
    for number, true in enumerate(KINDS):
        for name, (feature, place) in product([f"r{number}", f"s{number}"], zip(learned, true, strict=True)):
            assert place in fit.underlying_left_open[feature].get(name, [learned[feature][name]])


@pytest.mark.parametrize("seed", range(6))
def test_noisy_data_reach_the_best_of_all_lexicons(seed):
    random, sizes = Random(seed), {"a": 2, "b": 1, "x": 1, "y": 1}
    words = list(product("ab", "xy"))
    counts = {word: [random.choice([1, 2, 9]) for _ in range(sizes[word[0]] + 1)] for word in words}
    lines = ["word,stress,gloss,count"]
    for (root, suffix), own in counts.items():
        for main, count in enumerate(own):
            form = "".join(str(int(place == main)) for place in range(len(own)))
            lines.append(f"{'L' * sizes[root]}-L,{form},{root}-{suffix},{count}")
    Path("words.csv").write_text("\n".join(lines))

    def best_under(places):
        def loss(weights):
            total = weights @ weights / 2 / 25
            for (root, suffix), own in counts.items():
                accents = {places[root] - 1, len(own) - 1 if places[suffix] else -1} - {-1}
                scores = -np.array([[len(accents - {main}), main] for main in range(len(own))]) @ weights
                total -= own @ (scores - np.logaddexp.reduce(scores))
            return total

        return -minimize(loss, [1, 1], bounds=[(0, None)] * 2).fun

    lexicons = (
        dict(zip(sizes, one, strict=True)) for one in product(*(range(n + 1) for n in sizes.values()))
    )
    study = stressdsl.loads("""table T { file = "words.csv"; morphemes = "gloss" }
        words { list = T }; pattern P { forms T }; gen { stresses = 1; feet = none; underlying = accented }
        constraint Max = *[accented&unstressed]; constraint Left = align primary left""")
    fit = stressdsl.fit(study, sigma=5)["P"]
    assert fit.log_likelihood - fit.penalty == pytest.approx(max(map(best_under, lexicons)), abs=0.01)
    assert fit.log_likelihood - fit.penalty == pytest.approx(best_under(fit.underlying), abs=1e-4)
    assert fit.aic == pytest.approx(2 * (2 + 4) - 2 * fit.log_likelihood)


def test_russian_accents_are_learned_and_predict_unseen_forms():
    fit = stressdsl.fit("lexical-accent", predict="Unseen")["Russian"]
    roots = {"cow": 2, "fish": 1, "work": 2, "room": 1, "head": 0, "beard": 0, "mountain": 0, "side": 0}
    assert fit.underlying == roots | {"NOM": 1, "ACC": 0, "PL": 0, "DAT.PL": 1}
    assert fit.underlying_left_open == {"accented": {"side": (0, 1)}}
    assert fit.predictions["бородам"]["001"] > 0.99 and fit.predictions["комнатам"]["100"] > 0.99
    assert fit.predictions["сторона"]["001"] == pytest.approx(0.5, abs=0.01)


def test_held_out_words_teach_no_accents():
    """Each word is a morpheme of its own, so nothing can be known of one that is held out."""
    Path("words.csv").write_text("ipa\nˈpa.ta\npi.ˈti\nˈku.tu\nko.ˈto\n", encoding="utf-8")
    study = stressdsl.loads("""words { list = "words.csv" }; pattern P { forms "words.csv" }
        gen { stresses = 1; feet = none; underlying = accented }; constraint Max = *[accented&unstressed]""")
    fit = stressdsl.fit(study, folds=4)["P"]
    assert fit.learned and fit.underlying == {"pata": 1, "piti": 2, "kutu": 1, "koto": 2}
    assert fit.cross_validation.log_likelihood == pytest.approx(4 * np.log(0.5), abs=1e-3)


@pytest.mark.parametrize("command", ["simulate", "typology", "rank", "export --format hgr"])
def test_other_commands_wait_for_the_underlying_forms(command):
    assert "Only `fit` learns underlying forms" in shell(f"{command} lexical-accent", 1)


def test_the_fitted_file_states_them():
    assert "has no errors" in shell("check lexical-accent")
    assert "not stated" in shell("tableau lexical-accent голова")
    shell("fit lexical-accent --out fitted")
    model = stressdsl.load("fitted/fitted.stress").model
    assert stressdsl.representability(model)["Russian"].representable
    best = stressdsl.tableau(model, "/bo.ro.d-am/[morphemes=beard-DAT.PL]", "Fitted").rows[0]
    assert best.overt == "001" and stressdsl.loads(str(model)).model == model
    assert stressdsl.simulate(model, seed=1, trials=3).run.accuracy["Russian"].value > 0.8


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("long", "write `heavy`"),
        ("{accented: {X: 1}}", "has the morpheme `X`"),
        ("{accented: {L: 2}}", "`L` is too short to have a syllable number 2"),
        ("heavy", "cannot be written with a syllable that has it"),
    ],
)
def test_mistakes_are_named(setting, message):
    with pytest.raises(StressError, match=message):
        stressdsl.loads(f'words {{ list = {{"LH-L"}} }}; gen {{ underlying = {setting} }}')
