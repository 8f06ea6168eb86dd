"""Data per second beside Praat on the same tableaux, and two cores beside one.

Run: python benchmarks/speed.py [WORD IN A CASE'S NAME]     (needs Praat's `praat_nogui`)

Our time is that of the whole `simulate` call, measuring and summing up included. Praat's is learning alone.
Both are CPU time, so that other work on the machine favours neither.
"""

from __future__ import annotations

import math
import statistics
import sys
import time
from collections.abc import Callable
from dataclasses import replace

from workloads import FEET, FINAL, TESAR_SMOLENSKY, WINDOWS, learn_in_praat

import stressdsl
from stressdsl.model import Model

ROUNDS = 3
PRAAT_SECONDS = 0.5  # in a round, so that the clock's ticks do not matter
# Praat has no channel and no chains. It gets the forms as heard, and one generation.
HEARD = FINAL.replace("teachers Fixed(right, 1)", "patterns Heard; teachers Heard") + (
    "pattern Heard { forms { "
    + ", ".join(f'{"L" * n}: {{"{"0" * (n - 1)}1": 8, "{"0" * (n - 2)}10": 2}}' for n in range(2, 9))
    + " } }"
)
NOISY = {"trials": 4000, "data": 1000, "start": 10, "noise": 2}
CASES = [  # the name, our model and its settings, and Praat's model if it differs
    ("feet, 10,000 data", FEET, {"trials": 10_000}, None),
    ("feet, 1,000 data", FEET, {"trials": 20_000, "data": 1000}, None),
    ("single-stress windows, 2,500 data", WINDOWS, {"trials": 15_000}, None),
    ("Tesar & Smolensky's 62 words, 1,000 data", TESAR_SMOLENSKY, {"trials": 10_000}, None),
    (
        "final stress misheard at 0.2, 1,000 data",
        FINAL + "mishear [stressed #] as shift left with 0.2",
        {"trials": 20_000},
        HEARD,
    ),
    ("feet, chains of 10 × 10,000 data", FEET, {"trials": 1, "chains": 600}, None),
] + [
    (f"{name}, {grammar}, parse = {parse}", text, NOISY | {"grammar": grammar, "parse": parse}, None)
    for name, text in (("feet", FEET), ("single stress", FINAL))
    for grammar in ("noisy_hg", "stochastic_ot")
    for parse in ("best", "resampled")
]


def our_speed(model: Model, jobs: int = 1, clock: Callable[[], float] = time.process_time) -> float:
    plan = model.plan
    began = clock()
    stressdsl.simulate(model, seed=1, jobs=jobs)
    return (
        ((plan.trials or 0) + plan.chains * plan.lineage.generations) * model.learner.data / (clock() - began)
    )


def praat_speed(model: Model, learners: int) -> float:
    """Learners of a single datum show what goes on starting, reading and printing."""
    idle = replace(model, learner=replace(model.learner, data=1))
    seconds = learn_in_praat(model, learners)[0] - learn_in_praat(idle, learners)[0]
    return learners * (model.learner.data - 1) / max(seconds, 0.01)


def main() -> None:
    print(f"{'data per second, median of ' + str(ROUNDS):48}{'stressdsl':>12}{'Praat':>10}  ratio (range)")
    for name, text, settings, for_praat in (
        case for case in CASES if all(word in case[0] for word in sys.argv[1:])
    ):
        model = stressdsl.loads(text, settings).model
        theirs = stressdsl.loads(for_praat or text, settings).model
        stressdsl.simulate(model, trials=1, data=1)
        data = model.learner.data
        learners = math.ceil(PRAAT_SECONDS * praat_speed(theirs, 30_000 // data) / data)
        rounds = [(our_speed(model), praat_speed(theirs, learners)) for _ in range(ROUNDS)]
        ours, praat = map(statistics.median, zip(*rounds, strict=True))
        ratios = [one / other for one, other in rounds]
        spread = f"{min(ratios):,.0f} to {max(ratios):,.0f}"
        print(
            f"{name:48}{ours:12,.0f}{praat:10,.0f}  {statistics.median(ratios):,.1f} ({spread})", flush=True
        )
    model = stressdsl.loads(FEET, {"trials": 20_000}).model
    gains = [
        our_speed(model, 2, time.perf_counter) / our_speed(model, 1, time.perf_counter) for _ in range(ROUNDS)
    ]
    spread = f"{min(gains):.2f} to {max(gains):.2f}"
    print(f"two threads over one, in wall time: {statistics.median(gains):.2f} ({spread})")


if __name__ == "__main__":
    main()
