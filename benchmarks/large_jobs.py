"""Jobs that are large in one dimension, at one size and at a larger one.

Run: python benchmarks/large_jobs.py [ANOTHER CHECKOUT]     (to compare with, at the first size)
"""

from __future__ import annotations

import contextlib
import math
import os
import sys
import tempfile
from itertools import product
from pathlib import Path

from workloads import cpu_seconds

TESAR_SMOLENSKY = "use tesar-smolensky; con tesar-smolensky\npattern P { primary 2 from right }\n"
FILES = {
    "words": TESAR_SMOLENSKY + "words { syllables = 2..9; heavy = 0.. }",
    "patterns": """
        gen { stresses = 1 }; constraint Main(edge in {left, right}) = align primary edge
        param copies = 5
        pattern P(k in 1..50, copy in 1..copies, edge in {left, right}) { primary k from edge }
        learner { data = 10 }; study { trials = 2 }""",
    "rates": TESAR_SMOLENSKY
    + """
        words { syllables = 2..10; heavy = 0.. }; gen { stresses = 1 }
        param step = 0.01; sweep rate in step..1 by step""",
    "ngrams": "use ngrams; con Gram; gen { feet = none; stresses = 0..; primary = none }",
}


def typed(patterns: int) -> str:
    return "".join(f"pattern P{n} {{ primary {n % 8 + 1} from left }}\n" for n in range(patterns))


# The name, the command, what makes it larger and by how much, and what is typed at each size.
JOBS = [
    ("Stochastic OT, 3 × 200 learners", "simulate counting --set grammar=stochastic_ot --trials 200",
     "--trials 2000", 10),
    ("1,020 words, 1,000 learners", "simulate words.stress", "--set syllables=2..11", 4),
    ("500 patterns, 2 learners each", "simulate patterns.stress", "--set copies=20", 4),
    ("check, 2,044 words × 100 rates", "check rates.stress", "--set step=0.001", 10),
    ("500 patterns typed in the REPL", "repl", "", 4),
    ("OT typology of 28 n-grams, as JSON", "typology ngrams.stress --json", None, None),
]  # fmt: skip


def main() -> None:
    other = os.path.abspath(sys.argv[1]) if sys.argv[1:] else None
    print(f"{'CPU seconds':36}{'here':>7}{'other':>7}{'ratio':>7}{'larger':>11}")
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for name, text in FILES.items():
            Path(f"{name}.stress").write_text(text)
        for checkout, grammar in product({None, other}, ("maxent", "stochastic_ot")):  # compiles the kernels
            cpu_seconds(
                ["simulate", "counting", "--trials", "1", "--set", f"grammar={grammar}"], "", checkout
            )
        cpu_seconds(["typology", "ngrams.stress", "--set", "syllables=2..5"])
        for name, command, larger, factor in JOBS:
            entries = 500 * (command == "repl")
            own = cpu_seconds(command.split(), typed(entries))
            theirs = cpu_seconds(command.split(), typed(entries), other) if other else math.nan
            grown = (
                f"{factor}×: {cpu_seconds(f'{command} {larger}'.split(), typed(entries * factor)):.1f}"
                if factor
                else ""
            )
            print(f"{name:36}{own:7.1f}{theirs:7.1f}{theirs / own:7.1f}{grown:>11}", flush=True)


if __name__ == "__main__":
    main()
