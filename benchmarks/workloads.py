"""The models that the benchmarks share, and running Praat on one."""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np

import stressdsl
from stressdsl.formats.tableau_files import write_distribution, write_tableaux
from stressdsl.model import Model

FEET = """
use staubs2014
constraint Parse = *[unfooted]
con staubs2014, Parse
pattern NonCounting { feet trochee from left; primary leftmost }
learner { start = 1; data = 10000 }
"""
WINDOWS = """
use staubs2014; use windows
words { heavy = 0..1 }; gen { stresses = 1 }
constraint WSP = *[heavy&unstressed]
con staubs2014, WSP
patterns Window(right, _); teachers Window(right, 3)
learner { start = 1; data = 2500 }
"""
TESAR_SMOLENSKY = """
use tesar-smolensky; con tesar-smolensky
words { syllables = 2..5; heavy = 0..; frequency = count }; words { syllables = 6..7; frequency = count }
pattern Trochees { feet trochee from right; primary rightmost }
learner { start = 1; data = 1000 }
"""
FINAL = """
use staubs2016; use fixed; con staubs2016; patterns Fixed; teachers Fixed(right, 1)
gen { stresses = 1 }
learner { start = 1; data = 1000 }
"""

# LinearOT is Praat's Harmonic Grammar in which a negative value counts as 0.
_STRATEGIES = {"maxent": "MaximumEntropy", "noisy_hg": "LinearOT", "stochastic_ot": "OptimalityTheory"}
# One learner: one plasticity, no plasticity noise, one chew.
_SCRIPT = """
random_initializeWithSeedUnsafelyButPredictably (1)
grammar = Read from file: "grammar"
Set decision strategy: "{strategy}"
data = Read from file: "data"
for learner to {learners}
    selectObject: grammar
    own = Copy: "own"
    plusObject: data
    Learn from partial outputs{parsing}: 1, {noise}, "Symmetric all", {rate}, {data}, 1, 1, 0, "no", 1, 0
    selectObject: own
    line$ = ""
    for constraint to {constraints}
        weight = Get ranking value: constraint
        line$ = line$ + " " + string$ (weight)
    endfor
    appendInfoLine: line$
    Remove
endfor
"""


def seconds_of_children() -> float:
    """The CPU time so far of the processes that this one started and waited for."""
    times = os.times()
    return times.children_user + times.children_system


def learn_in_praat(model: Model, learners: int) -> tuple[float, np.ndarray]:
    """The CPU seconds of a Praat process whose learners learn the first teacher, and their final weights."""
    starts = {name: start.mean for name, start in zip(model.constraints, model.learner.starts, strict=True)}
    tableaux = stressdsl.list_tableaux(model, model.teachers[0].name, grammar=starts)
    script = _SCRIPT.format(
        strategy=_STRATEGIES[model.learner.grammar],
        parsing="" if model.learner.parse == "best" else " (eip)",
        noise=0 if model.learner.grammar == "maxent" else model.learner.noise,
        learners=learners,
        rate=model.learner.rates[0],
        data=model.learner.data,
        constraints=len(starts),
    )
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "grammar").write_text(write_tableaux(tableaux, "praat"), encoding="utf-8")
        Path(folder, "data").write_text(write_distribution(tableaux, "Distributions"), encoding="utf-8")
        Path(folder, "learn.praat").write_text(script, encoding="utf-8")
        command = ["praat_nogui", "--no-pref-files", "--run", "learn.praat"]
        before = seconds_of_children()
        printed = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, text=True, check=True).stdout
    return seconds_of_children() - before, np.array([line.split() for line in printed.splitlines()], float)


def cpu_seconds(
    arguments: Sequence[str], typed: str = "", checkout: str | None = None, status: int = 0, **settings: str
) -> float:
    """Of one whole `stressdsl` process, from this checkout or another, with these environment variables."""
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    before = seconds_of_children()
    run = subprocess.run(
        [sys.executable, "-m", "stressdsl", *arguments],
        input=typed,
        capture_output=True,
        text=True,
        env=environment | settings | ({"PYTHONPATH": checkout} if checkout else {}),
    )
    assert run.returncode == status, run.stderr
    return seconds_of_children() - before
