"""Serial GEN beside parallel GEN, and beside Lamont's own program, in CPU time.

Run: python benchmarks/serial.py [CHECKOUT OF aphonologist/directionalHSfooting]

A typology's time includes reading the file and compiling its constraints, but not starting Python.
"""

from __future__ import annotations

import contextlib
import io
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import stressdsl

ROUNDS = 5
LAMONT = "use lamont2022\nwords { syllables = 2..9 }\ngen { primary = none; stresses = 0..; serial = yes }\n"
TAUGHT = "pattern Pintupi { feet trochee from left; primary leftmost }\nlearner { data = 1000; start = 10 }\n"
RANKED = {"grammar": "stochastic_ot"}
LEARNERS = [  # the name, the constraints, the settings and the number of learners
    ("MaxEnt", "Counting", {}, 2000),
    ("MaxEnt, with main stress", "Counting", {"primary": "one", "stresses": "1.."}, 1000),
    ("Stochastic OT, parse = best", "Counting", RANKED | {"parse": "best"}, 1000),
    ("Stochastic OT", "Counting", RANKED, 1000),
    ("Stochastic OT, directional", "Directional", RANKED, 1000),
]


def seconds(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return time.process_time() - began


def our_typology() -> None:
    assert len(stressdsl.typology(stressdsl.loads(LAMONT + "con Directional")).languages) == 179


def his_typology(checkout: Path) -> None:
    """His script chooses the theory by a line near its top."""
    script = (checkout / "typologizer.py").read_text(encoding="utf-8")
    with contextlib.redirect_stdout(io.StringIO()):
        exec(script.replace("parallel = True", "parallel = False"), {})


def typologies(checkout: Path | None) -> None:
    our_typology()
    if checkout is None:
        ours = statistics.median(seconds(our_typology) for _ in range(ROUNDS))
        print(f"Lamont's serial typology: {ours:.2f} s")
        return
    sys.path.insert(0, str(checkout))
    rounds = [(seconds(our_typology), seconds(partial(his_typology, checkout))) for _ in range(ROUNDS)]
    ours, his = map(statistics.median, zip(*rounds, strict=True))
    shares = sorted(one / other for one, other in rounds)
    print(f"Lamont's serial typology: {ours:.2f} s, and {his:.2f} s by his program")
    print(f"as a share of his: {statistics.median(shares):.3f} ({shares[0]:.3f} to {shares[-1]:.3f})")


def learners() -> None:
    print(f"{'data a second, measuring included':36}{'serial':>12}{'parallel':>12}")
    for name, con, settings, trials in LEARNERS:
        speeds: dict[str, list[float]] = {"yes": [], "no": []}
        for _ in range(3):
            for serial, own in speeds.items():
                model = stressdsl.loads(f"{LAMONT}{TAUGHT}con {con}", settings | {"serial": serial}).model
                stressdsl.simulate(model, trials=1, data=1)
                spent = seconds(partial(stressdsl.simulate, model, trials=trials, seed=1, jobs=1))
                own.append(trials * model.learner.data / spent)
        print(f"{name:36}" + "".join(f"{statistics.median(own):12,.0f}" for own in speeds.values()))


if __name__ == "__main__":
    typologies(Path(sys.argv[1]) if sys.argv[1:] else None)
    learners()
