"""The serial and directional learners, against exact answers and against their plain twins."""

import numpy as np
import pytest
from scipy import stats

import stressdsl
from stressdsl.engine.cohort import Cohort
from stressdsl.engine.reference import ListedCandidates, ReferenceLearner
from stressdsl.engine.serial_reference import SerialReferenceLearner
from stressdsl.simulation.experiment import setup_of, teacher_of
from tests.serial_oracles import BruteForce

MODEL = """
gen { serial = yes }
words { list = { LL: 1, LHL: 2, LLLL: 2 } }
constraint Left = align foot left
constraint Main = align primary right
constraint Iamb = *[( stressed] EDGE
constraint Trochee = *[stressed )]
constraint Parse = *[unfooted] EDGE
constraint WSP = *[heavy&unstressed]
pattern P { forms { LL: "01", LHL: {"010": 3, "201": 1}, LLLL: "0201" } }
pattern Q { primary 1 from left }
grammar G = { Left: 0.5, Main: 1, Iamb: 2, Parse: 2 }
learner { start = { Left: 1.4, Main: 1.7, Iamb: 2.1, Trochee: 1.9, Parse: 2.3, WSP: 1.6 }; rate = 0.1 }
"""


def load(extra="", edge="", **settings):
    return stressdsl.loads(MODEL.replace("EDGE", edge) + extra, settings).model


def cohort_of(model, learners, teacher=None):
    cohort = Cohort(setup_of(model), "key", range(learners))
    return cohort, cohort.taught_by(teacher_of(model, teacher or model.teachers[0]))


def starts(model):
    return np.array([start.mean for start in model.learner.starts])


def assert_mean_step_is_the_gradient(model, weights, taught):
    """`taught` has each word's forms with their chances."""
    brute, frequencies = BruteForce(model), np.array(model.frequencies) / sum(model.frequencies)

    def likelihood(at):
        own = [brute.chances(word, at, brute.heard) for word in model.words]
        by_word = [
            sum(p * np.log(one[f]) for f, p in forms.items()) for one, forms in zip(own, taught, strict=True)
        ]
        return frequencies @ by_word

    slopes = [
        (likelihood(starts(model) + step) - likelihood(starts(model) - step)) / 2e-5
        for step in 1e-5 * np.eye(6)
    ]
    steps = (weights - starts(model)) / model.learner.rates
    errors = steps.std(axis=0) / len(steps) ** 0.5
    assert errors.max() < 0.1 * np.abs(slopes).max()
    assert (np.abs(steps.mean(axis=0) - slopes) < 4 * errors).all()


def test_the_mean_update_of_a_maxent_learner_is_the_gradient_of_the_likelihood():
    cohort, teaching = cohort_of(model := load(), 100_000)
    cohort.learn(teaching, 1)
    assert_mean_step_is_the_gradient(model, cohort.weights, model.patterns[0].forms.values())


def test_the_same_holds_with_several_teachers_who_have_grammars():
    cohort, _ = cohort_of(model := load(rate=1e-6), 100)
    grammars = np.array([[0.5, 1, 2, 0, 2, 0], [0, 0, 0, 3, 1, 2], [2, 0.2, 0, 0, 4, 0]])
    cohort.learn(cohort.taught_by_grammars(np.tile(grammars, (100, 1, 1))), 1000)
    brute = BruteForce(model)
    each = [[brute.chances(word, one, brute.heard) for one in grammars] for word in model.words]
    taught = [{form: np.mean([one[form] for one in own]) for form in own[0]} for own in each]
    assert_mean_step_is_the_gradient(model, starts(model) + (cohort.weights - starts(model)) / 1000, taught)


def listings(model):
    brute = BruteForce(model)
    found = list(map(brute.listing, model.words))
    if model.space.is_serial:
        return found
    finished = [[stage for stage, form in enumerate(one.forms) if form] for one in found]
    return [
        ListedCandidates(one.violations[kept], [one.forms[stage] for stage in kept])
        for one, kept in zip(found, finished, strict=True)
    ]


RANKED = {"grammar": "stochastic_ot", "rate": 0.5}


@pytest.mark.parametrize(
    "settings",
    [
        {"rate": 0.3},
        {"rate": 0.3, "parse": "best", "update": "winnow"},
        {"rate": 0.5, "update": "gla", "extra": "mishear [stressed #] as shift left with 0.5"},
        RANKED | {"edge": "from right"},
        RANKED | {"edge": "from left", "parse": "best", "update": "magri"},
        RANKED | {"edge": "from left", "parse": "best", "serial": "no"},
        {"grammar": "noisy_hg", "rate": 0.3, "parse": "best", "extra": "always Parse >> Left"},
    ],
    ids=str,
)
def test_the_kernel_ends_with_the_weights_of_its_plain_twin(settings):
    model, random, data = load(**settings), np.random.default_rng(0), 3
    listed, plain = listings(model), []
    for _ in range(400):
        learner = (SerialReferenceLearner if model.space.is_serial else ReferenceLearner)(
            model.learner, random
        )
        for word in random.choice(3, data, p=[0.2, 0.4, 0.4]):
            forms = model.patterns[0].forms[model.words[word]]
            form = random.choice(list(forms), p=list(forms.values()))
            for rule in model.mishearings:
                site = rule.site(model.space.inputs[word], form)
                if site is not None and random.random() < rule.probability:
                    form = learner.mishear(listed[word], form, site, rule.action)
            learner.hear(listed[word], form)
        plain.append(learner.weights)
    cohort, teaching = cohort_of(model, 4000)
    cohort.learn(teaching, data)
    sums = np.c_[np.eye(6), random.normal(size=(6, 4))]
    ours, theirs = ((np.array(weights) @ sums).round(6).T for weights in (cohort.weights, plain))
    assert min(stats.ks_2samp(*pair, method="asymp").pvalue for pair in zip(ours, theirs, strict=True)) > 1e-4


@pytest.mark.parametrize("scale", [1, 20])
@pytest.mark.parametrize("has_grammar", [False, True])
def test_a_maxent_learner_is_measured_exactly(scale, has_grammar):
    brute = BruteForce(model := load("patterns P" if has_grammar else ""))  # few forms have a pass each
    cohort, teaching = cohort_of(model, 5, model.grammars[0] if has_grammar else None)
    cohort.weights = scale * np.random.default_rng(0).uniform(0, 2, (5, 6))
    found, quick = cohort.measure(teaching), cohort.measure(teaching, classify=False)
    assert quick.errors == pytest.approx(found.errors, abs=1e-12)
    for learner, weights in enumerate(cohort.weights):
        scores = np.zeros(len(model.patterns))
        for number, word in enumerate(model.words):
            own, taught = brute.chances(word, weights, brute.heard), model.patterns[0].forms[word]
            taught = (
                brute.chances(word, np.array(model.grammars[0].weights), brute.heard)
                if has_grammar
                else taught
            )
            error = sum((chance - taught.get(form, 0)) ** 2 for form, chance in own.items())
            assert found.errors[learner, number] == pytest.approx(error, abs=1e-10)
            assert found.accuracy[learner, number] == pytest.approx(
                sum(own[f] * p for f, p in taught.items())
            )
            labels = cohort.setup.flat.original_labels(number, found.forms[learner, number])
            assert model.space.decode(number, labels) == max(own, key=own.get)
            scores += [sum(p * np.log(own[f]) for f, p in one.forms[word].items()) for one in model.patterns]
        assert found.scores[learner, 0] == pytest.approx(scores)


def test_a_noisy_learner_s_error_is_that_of_its_rankings():
    # With equal values every ranking is as likely as any other, and without ties each gives one form.
    text = """use lamont2022; con Parse, Trochee(left), Iamb(left)
    gen { primary = none; stresses = 0..; serial = yes }; words { syllables = 3..4 }
    pattern P { feet trochee from left }
    learner { grammar = stochastic_ot; data = 0; samples = 10 }"""
    brute = BruteForce(model := stressdsl.loads(text).model)
    languages = [brute.overt(one) for one in brute.rankings().values()]
    cohort, teaching = cohort_of(model, 3000)
    errors = cohort.measure(teaching).errors
    for number, word in enumerate(model.words):
        forms = [form for language in languages for (form,) in [language[number]]]
        shares = {form: forms.count(form) / 24 for form in forms}
        exact = sum((share - (form in model.patterns[0].forms[word])) ** 2 for form, share in shares.items())
        assert errors[:, number].mean() == pytest.approx(exact, abs=4 * stats.sem(errors[:, number]))


@pytest.mark.parametrize("grammar", ["maxent", "stochastic_ot"])
def test_pausing_and_other_learners_change_nothing(grammar):
    model = load(grammar=grammar)
    (whole, teaching), paused = cohort_of(model, 6), Cohort(setup_of(model), "key", range(3, 6))
    whole.learn(teaching, 40)
    for until in (7, 8, 40):
        paused.learn(paused.taught_by(teacher_of(model, model.teachers[0])), until)
    assert (whole.weights[3:] == paused.weights).all()


@pytest.mark.parametrize("grammar", ["maxent", "stochastic_ot"])
def test_a_study_has_transitions_chains_and_a_prediction(grammar, tmp_path):
    text = """use lamont2022; con Counting
    gen { primary = none; serial = yes }; words { syllables = 2..9 }
    pattern Left { feet trochee from left }
    pattern Right { feet iamb from right }
    teachers Left, Right, random
    learner { criterion = 0.6; data = 1500; rate = 0.3; samples = 50 }
    study { trials = 12; chains = 4; generations = 2; population = 2; observed = { Left: 30, Right: 10 } }"""
    run = stressdsl.simulate(stressdsl.loads(text, {"grammar": grammar, "parse": "best"}), seed=1).run
    assert run.representable == {"Left": True, "Right": True}
    for name in ("Left", "Right"):
        assert run.transitions[name][name].value > 0.7
        assert run.outcomes[name][0].name == name
        assert run.chains[name][name].value > 0.5
        assert run.criterion[name].reached.value > 0.5
        assert run.error[name].value < run.error["random"].value
    assert run.prediction
