"""Checks that are too slow for the test suite. Exits with 1 if any fails.

Run: python benchmarks/verify.py [learners] [coverage] [splitting]     (`learners` needs Praat)
"""

from __future__ import annotations

import sys
import time
from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np
from scipy import stats
from workloads import FEET, FINAL, WINDOWS, learn_in_praat

import stressdsl
from stressdsl.engine.batches import batches, run_batch
from stressdsl.engine.cohort import Cohort
from stressdsl.engine.reference import ListedCandidates, ReferenceLearner
from stressdsl.estimates import Estimate
from stressdsl.model import Model
from stressdsl.simulation.experiment import setup_of
from stressdsl.simulation.prediction.rare import RareTally, rare_outcomes

Check = tuple[str, bool]
SIGNIFICANCE = 0.001
LEARNERS = 4000
SLOW_IN_PRAAT = FINAL, "noisy_hg", "resampled"
BRUTE_FORCE = 6_000_000
UNLUCKY_START = """
constraints A, B
tableau x { a: {A: 1}, b: {B: 1} }
pattern PA { forms { x: a } }; pattern PB { forms { x: b } }
learner { data = 0; start = { A: normal(20, 1), B: normal(26, 1) } }
"""


def kernel_weights(model: Model, learners: int) -> np.ndarray:
    cohort = Cohort(setup_of(model), "verify", range(learners))
    cohort.learn(cohort.taught_by(model.encoded(model.pattern(model.teachers[0].name))), model.learner.data)
    return cohort.weights


def plain_weights(model: Model, learners: int) -> np.ndarray:
    random, data, shares = np.random.default_rng(1), [], []
    for word, frequency in zip(model.words, model.frequencies, strict=True):
        rows = stressdsl.tableau(model, word).rows
        listing = ListedCandidates(
            np.array([row.violations for row in rows], float), [row.overt for row in rows]
        )
        for form, share in model.pattern(model.teachers[0].name).forms[word].items():
            data.append((listing, form))
            shares.append(frequency * share)
    weights = []
    for _ in range(learners):
        learner = ReferenceLearner(model.learner, random)
        for datum in random.choice(len(data), model.learner.data, p=np.array(shares) / sum(shares)):
            learner.hear(*data[datum])
        weights.append(learner.weights)
    return np.array(weights)


def same_distribution(name: str, ours: np.ndarray, theirs: np.ndarray) -> Check:
    """Kolmogorov-Smirnov on each weight and on random sums of them, with Bonferroni's correction."""
    views = np.hstack([np.eye(ours.shape[1]), np.random.default_rng(1).normal(size=(ours.shape[1], 10))])
    least = stats.ks_2samp((ours @ views).round(6), (theirs @ views).round(6)).pvalue.min()
    corrected = min(1, least * views.shape[1])
    return f"{name}: p = {corrected:.2g}", corrected > SIGNIFICANCE


def learners() -> Iterator[Check]:
    short = {"syllables": "2..5", "data": 200}
    for name, text, settings in (
        ("feet", FEET, short | {"start": "normal(3, 3)"}),
        ("windows", WINDOWS, {"start": "normal(10, 10)", "data": 500}),
        ("Winnow, best parse", FEET, short | {"update": "winnow", "parse": "best"}),
        ("Noisy HG", FEET, short | {"grammar": "noisy_hg", "data": 50}),
        (
            "Stochastic OT, Magri",
            FEET,
            short | {"grammar": "stochastic_ot", "update": "magri", "parse": "best", "data": 50},
        ),
    ):
        model = stressdsl.loads(text, settings).model
        yield same_distribution(
            f"kernel and plain learner, {name}", kernel_weights(model, 20_000), plain_weights(model, LEARNERS)
        )
    for name, text in (("feet", FEET), ("windows", WINDOWS)):
        # Praat lets weights go negative, and skips a datum whose form it fails to draw in 1,000 tries.
        # These weights stay above 0, and low enough for every form to be likely.
        model = stressdsl.loads(text, short | {"start": 1, "rate": 0.005}).model
        ours = kernel_weights(model, 20_000)
        assert ours.min() > 0
        yield same_distribution(f"kernel and Praat, {name}", ours, learn_in_praat(model, LEARNERS)[1])
    for (name, text), grammar, parse in product(
        (("feet", FEET), ("single stress", FINAL)), ("noisy_hg", "stochastic_ot"), ("best", "resampled")
    ):
        model = stressdsl.loads(text, short | {"start": 10, "grammar": grammar, "parse": parse}).model
        ours = kernel_weights(model, 20_000)
        assert ours.min() > 0
        # Praat is slow where a form often fails to come out.
        theirs = learn_in_praat(model, LEARNERS // (10 if (text, grammar, parse) == SLOW_IN_PRAAT else 1))[1]
        yield same_distribution(f"kernel and Praat, {name}, {grammar}, {parse}", ours, theirs)
    changed = kernel_weights(stressdsl.loads(FEET, short | {"rate": 0.11}).model, LEARNERS)
    report, same = same_distribution(
        "control, which must differ: rate 0.11 against 0.1",
        kernel_weights(stressdsl.loads(FEET, short).model, 20_000),
        changed,
    )
    yield report, not same


def covering(name: str, estimates: list[Estimate], truth: float) -> Check:
    """Fails if the coverage is credibly below 93%."""
    covered = sum(estimate.low <= truth <= estimate.high for estimate in estimates)
    plausible = stats.binom.cdf(covered, len(estimates), 0.93) > SIGNIFICANCE
    return (
        f"{name}: {covered / len(estimates):.1%} of {len(estimates)} intervals cover {truth:.4g}",
        plausible,
    )


def coverage() -> Iterator[Check]:
    text = (
        FINAL.replace("; teachers Fixed(right, 1)", "")
        + """
        use counts; mishear [stressed #] as shift left with 0.4; compare Fixed(right, 1) with Fixed(left, 3)
        study { observed = WALS }"""
    )
    study = stressdsl.loads(text, {"start": "normal(10, 10)", "data": 300})
    truth = stressdsl.simulate(study, seed=0, trials=300_000).run
    runs = [stressdsl.simulate(study, seed=seed, trials=200).run for seed in range(1, 401)]
    for name, read in {
        "error, final stress": lambda run: run.error["Fixed(right,1)"],
        "error, initial stress (skewed)": lambda run: run.error["Fixed(left,1)"],
        "a difference in error": lambda run: run.comparisons[0].difference,
        "a final weight": lambda run: run.weights["Fixed(right,1)"]["NonFinSyll"],
        "a common transition": lambda run: run.transitions["Fixed(right,1)"]["Fixed(right,2)"],
        "an uncommon transition": lambda run: run.transitions["Fixed(right,2)"]["Fixed(left,2)"],
        "the predicted count of penultimate stress": lambda run: run.prediction.counts["Fixed(right,2)"],
        "the predicted count of initial stress": lambda run: run.prediction.counts["Fixed(left,1)"],
    }.items():
        yield covering(name, list(map(read, runs)), read(truth).value)


def split(model: Model, outcomes: Sequence[int], seed: int) -> RareTally:
    setup, teacher = setup_of(model), model.encoded(model.pattern(model.teachers[0].name))
    tally = RareTally(outcomes)
    for numbers in (range(1), range(4000)):
        for batch in batches(setup, teacher, str(seed), numbers, tally.ladder):
            tally.add(run_batch(batch))
    return tally


def judged(name: str, tallies: list[RareTally], column: int, truth: float, doubt: float) -> Iterator[Check]:
    """`doubt` is the standard error of `truth`."""
    values = np.array([tally.shares[column] for tally in tallies])
    report = (
        f"{name}: splitting {values.mean():.2e} ± {stats.sem(values):.1e}, truth {truth:.2e} ± {doubt:.1e}"
    )
    yield report, abs(values.mean() - truth) < 3.3 * np.hypot(stats.sem(values), doubt)
    yield covering(name, [tally.estimates()[column] for tally in tallies], truth)


def worth(tallies: list[RareTally], column: int) -> float:
    """How many counted learners would vary as little."""
    values = np.array([tally.shares[column] for tally in tallies])
    return values.mean() / values.var(ddof=1)


def splitting() -> Iterator[Check]:
    """Against a closed form; and against brute force, seeking all the rare outcomes at once as by default."""
    toy = stressdsl.loads(UNLUCKY_START).model
    tallies = [split(toy, [1], seed) for seed in range(400)]
    yield from judged("a start on the wrong side", tallies, 0, stats.norm.cdf(-6 / 2**0.5), 0)
    spent = np.mean([tally.learners for tally in tallies])
    yield f"  {spent:,.0f} learners are worth {worth(tallies, 0):,.0f} counted", worth(tallies, 0) > spent

    model = stressdsl.loads(WINDOWS, {"start": "normal(10, 10)", "patterns": "Window"}).model
    began = time.process_time()
    run = stressdsl.simulate(model, seed=1, trials=BRUTE_FORCE).run
    each_counted = (time.process_time() - began) / BRUTE_FORCE
    counts = np.array([share.count for share in run.transitions["Window(right,3)"].values()])
    outcomes, began = rare_outcomes(counts), time.process_time()
    tallies = [split(model, outcomes, seed) for seed in range(80)]
    each_split = (time.process_time() - began) / len(tallies)
    spent = np.mean([tally.learners for tally in tallies])
    for column, count in enumerate(counts[list(outcomes)]):
        if count >= 30:
            name = f"Window(right,3) learned as {run.patterns[outcomes[column]]}"
            yield from judged(name, tallies, column, count / BRUTE_FORCE, count**0.5 / BRUTE_FORCE)
            counted = worth(tallies, column)
            gain = counted * each_counted / each_split
            yield (
                f"  {spent:,.0f} learners are worth {counted:,.0f} counted: {gain:.1f}× at equal time",
                gain > 1,
            )


def main() -> int:
    parts = {part.__name__: part for part in (learners, coverage, splitting)}
    failed = False
    for name in sys.argv[1:] or parts:
        for report, passed in parts[name]():
            print("ok    " if passed else "FAILED", report, flush=True)
            failed |= not passed
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
