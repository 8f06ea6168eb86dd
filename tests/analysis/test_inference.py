"""Errors, priors, tests and predictions, against closed forms, simulation and maxent.ot's figures."""

import math
from collections import Counter

import numpy as np
import pytest
from scipy.stats import chi2

import stressdsl
from stressdsl import StressError
from stressdsl.analysis.fitting.likelihood import Datum, Likelihood
from stressdsl.analysis.fitting.predictions import form_probabilities

TWO_WORDS = """constraints A, B
tableau x { a: {}, b: {A: 1} }
tableau y { a: {}, b: {A: 1, B: 1} }
words { list = { x: 100, y: 50 } }
pattern P { forms { x: {a: 70, b: 30}, y: {a: %s, b: %s} } }
"""
FEET = """words { list = { LL: 400, LLL: 400, LLLL: 400, LHL: 400 } }
gen { stresses = 1 }
constraint Trochee = *[stressed )]
constraint Right = align foot right
constraint WSP = *[heavy&unstressed]
"""


def fitted(text, folder=".", **options):
    return stressdsl.fit(stressdsl.loads(text, folder=folder), **options)["P"]


def test_errors_are_those_of_log_odds():
    fit = fitted(TWO_WORDS % (45, 5))
    errors = {"A": math.sqrt(1 / 70 + 1 / 30), "B": math.sqrt(1 / 70 + 1 / 30 + 1 / 45 + 1 / 5)}
    assert fit.standard_errors == pytest.approx(errors, rel=1e-4)
    assert fit.intervals["A"][1] == pytest.approx(math.log(7 / 3) + 1.96 * errors["A"], abs=1e-3)


def test_a_weight_at_its_bound_has_no_error_unless_it_may_be_negative():
    bounded, free = fitted(TWO_WORDS % (20, 30)), fitted(TWO_WORDS % (20, 30), negative=True)
    assert bounded.at_bound == ("B",)
    assert bounded.standard_errors == {"A": pytest.approx(math.sqrt(1 / 90 + 1 / 60), rel=1e-4), "B": None}
    assert free.weights["B"] == pytest.approx(math.log(2 / 3) - math.log(7 / 3), abs=1e-4)
    assert free.standard_errors["B"] == pytest.approx(math.sqrt(1 / 70 + 1 / 30 + 1 / 20 + 1 / 30), rel=1e-4)


@pytest.mark.parametrize(
    ("counts", "options"), [((50, 0), {}), ((0, 50), {"negative": True}), ((50, 0), {"sigma": "A=1e6"})]
)
def test_a_diverging_weight_has_no_error_and_spares_the_others(counts, options):
    fit = fitted(TWO_WORDS % counts, **options)
    assert fit.diverging == ("B",)
    assert fit.standard_errors == {"A": pytest.approx(math.sqrt(1 / 70 + 1 / 30), rel=1e-3), "B": None}


@pytest.mark.parametrize("sigma", [None, 1, 100])
def test_weights_of_which_only_the_difference_matters_are_named(sigma):
    text = TWO_WORDS.replace("a: {}, b: {A: 1, B: 1}", "a: {C: 1}, b: {B: 1}").replace("A, B", "A, B, C")
    fit = fitted(text % (45, 5), sigma=sigma)
    assert fit.indistinguishable == (("B", "C"),) and not fit.status("A")
    assert fit.standard_errors["B"] is None if sigma is None else fit.standard_errors["B"] > sigma / 2


def overt_shares(model, word, weights):
    shares = Counter()
    for row in stressdsl.tableau(model, word, weights).rows:
        shares[row.overt] += row.probability
    return shares


def test_with_hidden_feet_the_information_is_the_hessian_and_intervals_cover():
    model, truth = stressdsl.loads(FEET).model, {"Trochee": 1.0, "Right": 0.8, "WSP": 1.2}
    shares = {word: overt_shares(model, word, truth) for word in model.words}
    random, covered = np.random.default_rng(0), []
    for _ in range(60):
        drawn = {
            w: dict(zip(own, random.multinomial(400, list(own.values())).tolist(), strict=True))
            for w, own in shares.items()
        }
        fit = fitted(FEET + f"pattern P {{ forms {drawn} }}", restarts=0)
        covered += [low <= truth[name] <= high for name, (low, high) in fit.intervals.items()]
    assert 0.9 <= np.mean(covered) <= 0.985

    data = [Datum(model.space.numbers[f.word], tuple(map(int, f.form)), f.tokens) for f in fit.forms]
    likelihood, at = Likelihood(model.space.lattices, data), np.array([2.0, 0.3, 1.0])
    slopes = [
        likelihood.with_gradient(at - h)[1] - likelihood.with_gradient(at + h)[1] for h in np.eye(3) * 1e-5
    ]
    assert likelihood.information(at) == pytest.approx(np.array(slopes) / 2e-5, rel=1e-5)


@pytest.mark.parametrize("heard", ["all", "primary"])
def test_predicted_forms_sum_over_their_parses(heard):
    model = stressdsl.loads(FEET, {"stresses": "1..", "heard": heard}).model
    (found,) = form_probabilities(
        model.space.of_word(model.space.read_word("LHLLH")), np.array([1.0, 0.5, 2.0])
    )
    assert found == pytest.approx(dict(overt_shares(model, "LHLLH", "Trochee=1, Right=0.5, WSP=2")))
    assert list(found.values()) == sorted(found.values(), reverse=True)


# The toy problem of maxent.ot's vignette (Mayer, Tan & Zuraw 2024), whose figures these tests quote.
VIGNETTE = """constraints C1, C2, C3
tableau one { a: {C1: 1, C3: 1}, b: {C2: 1} }
tableau two { a: {C3: 1}, b: {C2: 1} }
words { list = { one: 2, two: 1 } }
pattern P { forms { one: {a: 1, b: 1}, two: a } }
"""


def test_the_vignette_s_priors():
    fit = fitted(VIGNETTE + "con C1, C2", sigma=1)
    assert [*fit.weights.values(), fit.log_likelihood] == pytest.approx([0.105, 0.316, -1.945], abs=5e-4)
    assert fitted(VIGNETTE + "con C1, C2", sigma=10).log_likelihood == pytest.approx(-1.444645, abs=1e-6)


def test_the_vignette_s_comparisons():
    study = stressdsl.loads(VIGNETTE + "sweep con in {{}, {C2}}")
    fits = stressdsl.fit(study, folds=0)
    (nested,) = fits.nested
    assert nested.test.dropped == ("C2",)
    assert (nested.test.p_chi_squared, nested.test.p) == pytest.approx((0.239, 0.239 / 2), abs=5e-4)
    assert [run["P"].aic for run in fits.runs] == pytest.approx([8.159, 8.773], abs=5e-4)
    assert fits.standings[0].shares["aic"] == pytest.approx(0.576, abs=5e-4)
    # The vignette's prose gives this share to the smaller model, but k ln n - 2 ln L favours the larger.
    assert fits.standings[1].shares["bic"] == pytest.approx(0.536, abs=5e-4)
    doubled = stressdsl.fit(study, tokens=6, folds=0)
    assert doubled.standings[0].shares["aicc"] == pytest.approx(0.974, abs=5e-4)


def test_dropping_a_constraint_is_the_g_test():
    observed, expected = np.array([70, 30, 45, 5]), np.outer([100, 50], [115, 35]).ravel() / 150
    statistic = 2 * observed @ np.log(observed / expected)
    test = fitted(TWO_WORDS % (45, 5), tests=True).tests["B"]
    assert (test.statistic, test.p) == pytest.approx((statistic, chi2.sf(statistic, 1) / 2), rel=1e-5)
    assert fitted(TWO_WORDS % (45, 5), tests=True, negative=True).tests["B"].p == pytest.approx(2 * test.p)


def test_constraints_that_share_only_a_name_are_not_nested():
    text = FEET + "param e = left\nconstraint Main = align primary e\npattern P { primary 2 from right }\n"
    study = stressdsl.loads(text + "sweep e in {left, right}\nsweep con in {{}, {WSP}}")
    fits = stressdsl.fit(study, sigma=1, folds=0, restarts=0)
    edges = [[fits.runs[run - 1].params["e"] for run in (one.smaller, one.larger)] for one in fits.nested]
    assert edges == [["left", "left"], ["right", "right"]]


@pytest.mark.parametrize(
    ("content", "spread"),
    [
        ("Constraint,Mu,Sigma\nB,2,0.5\nA,0,10\n", None),
        ("Priors\nconstraint;variance;mu\nA;100;0\nB;0,25;2\n", None),
        ("A\t0\t100\r\nB\t2\t0.25\r\n", "variance"),
        ("A\t0\t10\nB\t2\t0.5\n", "sigma"),
    ],
)
def test_a_prior_for_each_constraint(tmp_path, content, spread):
    (tmp_path / "prior.txt").write_bytes(content.encode())
    fit = fitted(TWO_WORDS % (45, 5), prior=tmp_path / "prior.txt", spread=spread)
    assert fit == fitted(TWO_WORDS % (45, 5), mu="B=2, else=0", sigma={"B": 0.5, "else": 10})
    weight, total = fit.weights["B"], sum(fit.weights.values())
    assert 50 / (1 + math.exp(total)) - 5 == pytest.approx((weight - 2) / 0.25, abs=1e-3)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("A\t0\t1\nB\t0\t1\n", "either sigma or sigma squared"),
        ("Constraint,Mu,Sigma\nA,0,1\n", "no row for `B`"),
        ("Constraint,Mu,Sigma\nA,0,1\nC,0,1\n", "prior.txt:3.*`C` is not in `con`"),
        ("Constraint,Mu,Sigma\nA,0,1\nB,0,0\n", "must be above 0"),
    ],
)
def test_a_faulty_prior_is_refused(tmp_path, content, message):
    (tmp_path / "prior.txt").write_text(content, encoding="utf-8")
    with pytest.raises(StressError, match=message):
        fitted(TWO_WORDS % (45, 5), prior=tmp_path / "prior.txt")


LEXICON = """table Lex { file = "lex.csv"; tags = {pos}; heavy = none }
words { list = Lex }
pattern P { forms Lex }
gen { feet = none; stresses = 1 }
constraint Left = align primary left
constraint Verb = align primary right when pos = V
"""


@pytest.fixture
def lexicon(tmp_path):
    kinds = [("ˈta.ta,N", 9), ("ta.ˈta,N", 3), ("ˈta.ta,V", 2), ("ta.ˈta,V", 6)]
    rows = [row for row, count in kinds for _ in range(count)]
    lines = (f"w{number},{row}\n" for number, row in enumerate(rows))
    (tmp_path / "lex.csv").write_text("word,ipa,pos\n" + "".join(lines), encoding="utf-8")
    return tmp_path


def test_new_words_are_predicted_by_their_tags(lexicon):
    (lexicon / "wugs.csv").write_text("word,ipa,pos\nwug,wu.ˈga,V\nblick,ˈbli.ka,N\n", encoding="utf-8")
    fit = fitted(LEXICON, lexicon, predict=lexicon / "wugs.csv")
    assert [fit.predictions[item]["10"] for item in ("wug", "blick")] == pytest.approx([0.25, 0.75], abs=1e-4)
    assert fit.predicted_log_likelihood == pytest.approx(2 * math.log(0.75), abs=1e-4)
    warm = fitted(LEXICON, lexicon, predict=lexicon / "wugs.csv", temperature=2)
    assert warm.predictions["blick"]["10"] == pytest.approx(1 / (1 + 3**-0.5), abs=1e-4)


def test_cross_validation_holds_out_items(lexicon):
    found = fitted(LEXICON, lexicon, folds=20).cross_validation
    left_out = sum(n * math.log((n - 1) / (total - 1)) for n, total in [(9, 12), (3, 12), (2, 8), (6, 8)])
    assert (found.held_out, found.log_likelihood) == ("items", pytest.approx(left_out, abs=1e-3))


def test_misfits_and_exceptions(lexicon):
    fit = fitted(LEXICON + "con Left", lexicon)
    verbs = 2 * (2 * math.log(0.25 / 0.55) + 6 * math.log(0.75 / 0.45))
    worst = fit.misfits[0]
    assert (worst.word, worst.form, worst.deviance) == ("LL[pos=V]", "01", pytest.approx(verbs, rel=1e-4))
    assert worst.share == pytest.approx(verbs / fit.deviance, rel=1e-4)
    assert {int(item[1:]) for item in worst.examples} < set(range(14, 20))
    assert fit.frame("residuals").query("exception")["form"].tolist() == ["01"] * 9


def test_the_files_of_a_fit(lexicon):
    text = LEXICON + 'constraint "=<b>50%" = *[stressed #]'
    fits, out = stressdsl.fit(stressdsl.loads(text, folder=lexicon), tests=True), lexicon / "out"
    page = stressdsl.write_fits(fits, out, captions=False).read_text("utf-8")
    assert "=&lt;b&gt;50%" in page and "<b>" not in page
    assert r"50\%" in (out / "weights.tex").read_text("utf-8")
    assert "'=<b>50%" in (out / "weights.csv").read_text("utf-8")
    assert "observed against" not in (out / "fit.svg").read_text("utf-8")
    assert overt_shares(out / "fitted.stress", "LL[pos=V]", "Fitted")["01"] == pytest.approx(0.75, abs=1e-4)
    with pytest.raises(StressError, match="is not an empty folder"):
        stressdsl.write_fits(fits, out)
