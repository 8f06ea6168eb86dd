"""How time and memory grow with the job, each case in a process of its own; and how fast commands start.

Run: python benchmarks/scaling.py     (Linux)
"""

from __future__ import annotations

import json
import os
import resource
import signal
import statistics
import subprocess
import sys
import tempfile
import time
import timeit
from functools import partial

import pexpect
from workloads import FEET

import stressdsl
from stressdsl.engine.cohort import Cohort
from stressdsl.model import Model
from stressdsl.simulation.experiment import setup_of

BASE = FEET.replace("data = 10000", "data = 1000")
QUANTITY = BASE + "constraint WSP = *[heavy&unstressed]; con WSP\n"
MORE_CONSTRAINTS = """
constraint Out(c in {stressed, footed, primary}, k in 1..15, e in {left, right}) = window c within k from e
con Out
"""
MORE_PATTERNS = (
    "pattern More(k in 1..%d) { feet trochee from left; primary 1 + k - 8 * floor(k / 8) from left }\n"
)
CASES = {
    **{f"one word of {n} syllables": (BASE, {"syllables": n, "trials": 3000}) for n in (10, 20, 40)},
    "2-30 syllables": (BASE, {"syllables": "2..30"}),
    "light and heavy, 2-7": (QUANTITY, {"syllables": "2..7", "heavy": "0.."}),
    "light and heavy, 2-10": (QUANTITY, {"syllables": "2..10", "heavy": "0.."}),
    "10 constraints, 3 patterns": (BASE + MORE_PATTERNS % 2, {}),
    "100 constraints": (BASE + MORE_PATTERNS % 2 + MORE_CONSTRAINTS, {}),
    "30 patterns": (BASE + MORE_PATTERNS % 29, {}),
    "10,000 trials": (BASE, {"trials": 10_000}),
    "100,000 trials": (BASE, {"trials": 100_000}),
    "10,000 trials, saved": (BASE, {"trials": 10_000}),
    "100,000 trials, saved": (BASE, {"trials": 100_000}),
}
COMMANDS = ("tableau counting LLL", "check perfect-grids", "check counting")


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def compile_and_learn(model: Model) -> tuple[int, float, float]:
    """The arcs, the seconds to compile them, and the nanoseconds of learning for each datum."""
    began = time.perf_counter()
    setup, teacher = setup_of(model), model.encoded(model.patterns[0])
    compiled = time.perf_counter()

    def learn() -> None:
        cohort = Cohort(setup, "", range(300))
        cohort.learn(cohort.taught_by(teacher), model.learner.data)

    seconds = min(timeit.repeat(learn, number=1, repeat=5))
    return len(setup.packed.target), compiled - began, seconds / 300 / model.learner.data * 1e9


def measure(name: str) -> None:
    stressdsl.simulate(stressdsl.loads(BASE), trials=1)
    idle = peak_megabytes()
    model = stressdsl.loads(*CASES[name]).model
    figures = compile_and_learn(model)
    with tempfile.TemporaryDirectory() as folder:
        out = folder if "saved" in name else None
        seconds = timeit.timeit(lambda: stressdsl.simulate(model, seed=1, jobs=1, out=out), number=1)
    print(json.dumps([len(model.words), *figures, seconds, peak_megabytes(), peak_megabytes() - idle]))


def python(*arguments: str, **environment: str) -> None:
    subprocess.run(
        [sys.executable, *arguments], env=os.environ | environment, capture_output=True, check=True
    )


def until_the_prompt(state: str) -> None:
    environment = os.environ | {"XDG_STATE_HOME": state, "TERM": "xterm"}
    terminal = pexpect.spawn(sys.executable, ["-m", "stressdsl", "repl", "counting"], env=environment)
    terminal.expect("stress>")
    terminal.kill(signal.SIGKILL)


def start_up(folder: str) -> None:
    starts = {
        "import numpy, lark, rich": partial(python, "-c", "import numpy, lark, rich"),
        **{command: partial(python, "-m", "stressdsl", *command.split()) for command in COMMANDS},
        "repl counting, to the prompt": partial(until_the_prompt, folder),
    }
    rounds = [[timeit.timeit(start, number=1) for start in starts.values()] for _ in range(15)]
    times = [statistics.median(column) for column in zip(*rounds, strict=True)]
    print("\nwhole process, median of 15")
    for name, taken in zip(starts, times, strict=True):
        print(f"{name:28}{taken:7.3f} s{taken / times[0]:6.1f}×")
    simulate = partial(python, "-m", "stressdsl", "simulate", "counting", NUMBA_CACHE_DIR=folder)
    print(
        "simulate counting: {:.1f} s at first, {:.1f} s again".format(
            *timeit.repeat(simulate, number=1, repeat=2)
        )
    )


def main() -> None:
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
    print(f"{'':28}  words     arcs  compile s  ns/datum  simulate s  peak MB  added MB")
    for name in CASES:
        printed = subprocess.run([sys.executable, __file__, name], stdout=subprocess.PIPE, check=True).stdout
        print("{:28}{:7,}{:9,}{:11.2f}{:10.0f}{:12.2f}{:9.0f}{:10.0f}".format(name, *json.loads(printed)))
    with tempfile.TemporaryDirectory() as folder:
        start_up(folder)


if __name__ == "__main__":
    measure(sys.argv[1]) if sys.argv[1:] else main()
