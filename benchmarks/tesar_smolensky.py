"""How many of Tesar & Smolensky's 124 languages `fit` and each online learner get right.

Run: python benchmarks/tesar_smolensky.py

A learner succeeds if, after its data and with no noise, every word's best candidates all have the
language's form. Learners and `fit` see only overt forms. All settings not named are the example's.
"""

from __future__ import annotations

import time

import click
import numpy as np

import stressdsl
from stressdsl.array_types import Floats
from stressdsl.engine.cohort import Cohort
from stressdsl.engine.setup import prepare
from stressdsl.lattice.paths import optimal_arcs
from stressdsl.model import Model, Pattern

EXAMPLE = "tesar-smolensky-languages"
LEARNERS = [
    ("maxent", "sga", "sampled"),
    ("maxent", "sga", "best"),
    ("maxent", "winnow", "sampled"),
    ("maxent", "batch", "sampled"),
    ("noisy_hg", "sga", "sampled"),
    ("noisy_hg", "sga", "best"),
    ("stochastic_ot", "gla", "sampled"),
    ("stochastic_ot", "gla", "best"),
    ("stochastic_ot", "magri", "sampled"),
    ("stochastic_ot", "magri", "best"),
]
WINNOW_RATE = 0.01  # from weights of 10, its first steps are then as long as the others'


def arcs_agreeing(model: Model, pattern: Pattern) -> np.ndarray:
    lattices = model.space.lattices
    labels = np.zeros((len(model.words), lattices.lengths.max()), int)
    for row, ((form, _),) in zip(labels, model.encoded(pattern), strict=True):
        row[: len(form)] = form
    word = np.searchsorted(lattices.first_state, lattices.source, side="right") - 1
    return labels[word, lattices.position[lattices.source]] == lattices.label


def succeeded(model: Model, agreeing: np.ndarray, weights: Floats) -> bool:
    ranked = model.learner.grammar == "stochastic_ot"
    strata = np.eye(len(weights))[np.argsort(-weights, kind="stable")] if ranked else [weights]
    return bool(agreeing[optimal_arcs(model.space.lattices, strata)].all())


def success_by_language(model: Model, trials: int, seed: int) -> Floats:
    setup = prepare(model.space.lattices, model.frequencies, model.learner)
    shares = []
    for pattern in model.patterns:
        cohort = Cohort(setup, f"{seed} {pattern.name}", range(trials))
        cohort.learn(cohort.taught_by(model.encoded(pattern)), model.learner.data)
        agreeing = arcs_agreeing(model, pattern)
        shares.append(np.mean([succeeded(model, agreeing, weights) for weights in cohort.weights]))
    return np.array(shares)


def report_fit() -> None:
    began = time.process_time()
    fits = stressdsl.fit(stressdsl.load(EXAMPLE)).values()
    seconds = time.process_time() - began
    first = sum(bool(fit.learned) and fit.start == "weights of 1" for fit in fits)
    click.echo(f"fit learns {sum(bool(fit.learned) for fit in fits)} of {len(fits)} in {seconds:.1f} CPU s")
    click.echo(f"For {first}, the first climb from weights of 1 is kept.\n")


@click.command(help=__doc__)
@click.option("--trials", type=click.IntRange(1), default=3, show_default=True, help="For each language.")
@click.option("--data", type=click.IntRange(1), default=10_000, show_default=True, help="For each learner.")
@click.option("--seed", default=0, show_default=True)
def main(trials: int, data: int, seed: int) -> None:
    report_fit()
    click.echo("| grammar | update | parse | success | languages learned every time | CPU s |")
    click.echo("| --- | --- | --- | --- | --- | --- |")
    for grammar, update, parse in LEARNERS:
        settings = {"grammar": grammar, "update": update, "parse": parse, "data": data}
        model = stressdsl.load(
            EXAMPLE, settings | ({"rate": WINNOW_RATE} if update == "winnow" else {})
        ).model
        began = time.process_time()
        shares = success_by_language(model, 1 if update == "batch" else trials, seed)  # batch draws nothing
        cells = f"{shares.mean():.0%} | {(shares == 1).sum()} | {time.process_time() - began:.1f}"
        click.echo(f"| {grammar} | {update} | {parse} | {cells} |")


if __name__ == "__main__":
    main()
