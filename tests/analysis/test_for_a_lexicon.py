"""What a fit says of a lexicon's items, and its shortcuts for a large one."""

import math
from pathlib import Path
from random import Random

import pytest

import stressdsl
from stressdsl.analysis.fitting import likelihood, newton
from tests import oracles
from tests.shell import shell

pytestmark = pytest.mark.usefixtures("in_own_folder")

STUDY = """table T { file = "words.csv"; heavy = {closed} }
words { list = T }; pattern P { forms T }; gen { stresses = 1; feet = none }
constraint Main(edge in {left, right}) = align primary edge
constraint WSP = *[heavy&unstressed]
"""


def write_words(rows, seed=0):
    random, lines = Random(seed), ["word,ipa,size,count"]
    for number in range(rows):
        syllables = random.choices(["pa", "paː", "pan", "pant", "spi"], k=random.randint(2, 5))
        main = random.choices(range(len(syllables)), [len(one) ** 3 for one in syllables])[0]
        syllables[main] = "ˈ" + syllables[main]
        lines.append(f"w{number},{'.'.join(syllables)},{random.gauss(0, 1):.2f},{random.randint(1, 5)}")
    Path("words.csv").write_text("\n".join(lines), encoding="utf-8")


@pytest.mark.parametrize("feet", ["none", "yes"])
def test_the_share_that_is_right_is_that_of_brute_force(feet):
    write_words(80)
    fit = stressdsl.fit(stressdsl.loads(STUDY, {"feet": feet}), sigma=3, restarts=0)["P"]
    credits = []
    for item in fit.items:
        forms = oracles.form_probabilities(oracles.listing(fit.model, item.word), list(fit.weights.values()))
        best = [form for form, p in forms.items() if math.isclose(p, max(forms.values()))]
        assert fit.likeliest[item.word] in best
        credits.append(((item.form in best) / len(best), item.tokens))
    assert fit.accuracy == pytest.approx(sum(credit for credit, _ in credits) / 80)
    assert fit.token_accuracy == pytest.approx(sum(credit * count for credit, count in credits) / fit.tokens)


def test_criteria_of_weight_are_compared_on_the_same_rows():
    write_words(200)
    fits = stressdsl.fit(stressdsl.loads(STUDY + "sweep table.heavy in { {long}, {closed}, {long, closed} }"))
    criteria = [by_pattern["P"].aic for _, by_pattern in fits.by_run]
    assert [one.differences["aic"] for one in fits.standings] == pytest.approx(
        [a - min(criteria) for a in criteria]
    )
    assert len(set(criteria)) == 3 and not fits.nested


def test_wug_responses_stand_beside_the_predictions():
    write_words(50)
    Path("s.stress").write_text(STUDY)
    wugs = "word,ipa,count\nwug,ˈta.pan,3\nwug,ta.ˈpan,9\nbik,ˈbi.ka,5\n"
    Path("wugs.csv").write_text(wugs, encoding="utf-8")
    fit = stressdsl.fit("s.stress", predict="wugs.csv")["P"]
    assert fit.observed == {"wug": {"10": 0.25, "01": 0.75}, "bik": {"10": 1}}
    counts = {("wug", "10"): 3, ("wug", "01"): 9, ("bik", "10"): 5}
    score = sum(count * math.log(fit.predictions[item][form]) for (item, form), count in counts.items())
    assert fit.predicted_log_likelihood == pytest.approx(score)
    assert "01 (0.750), 10 (0.250)" in shell("fit s.stress --predict wugs.csv --out fitted")
    assert "WSP" in Path("fitted/weights.svg").read_text("utf-8") and Path("fitted/predictions.pdf").exists()


@pytest.mark.parametrize("options", [{}, {"negative": True}, {"sigma": 0.1}, {"folds": 2}])
def test_the_shortcuts_for_a_large_lexicon_change_no_result(options, monkeypatch):
    write_words(600)
    text = STUDY.replace("{left, right}", "{right}") + "constraint Coda = *[unstressed] times coda times size"
    plain = stressdsl.fit(stressdsl.loads(text), **options)["P"]
    monkeypatch.setattr(likelihood, "LARGE", 100)
    monkeypatch.setattr(likelihood, "ARCS_AT_ONCE", 50)
    monkeypatch.setattr(newton, "SAMPLE_ARCS", 500)
    monkeypatch.setattr("scipy.optimize.minimize", None)
    quick = stressdsl.fit(stressdsl.loads(text), **options)["P"]
    assert quick.weights == pytest.approx(plain.weights, abs=1e-5)
    errors = [[error or 0 for error in one.standard_errors.values()] for one in (quick, plain)]
    assert errors[0] == pytest.approx(errors[1], rel=1e-4)
    assert (quick.log_likelihood, quick.accuracy) == pytest.approx((plain.log_likelihood, plain.accuracy))
