"""What a user waits for: whole commands on large jobs, in CPU seconds, and how each grows with its size.

Run: python benchmarks/waiting.py [--against ANOTHER_CHECKOUT] [--only WORD]
"""

from __future__ import annotations

import argparse
import contextlib
import math
import os
import tempfile
from itertools import product
from pathlib import Path
from typing import NamedTuple

from large_lexicon import lexicon
from workloads import cpu_seconds

TESAR_SMOLENSKY = "use tesar-smolensky; con tesar-smolensky\n"
LEXICON = """table Lexicon { file = "words.csv"; heavy = {long, diphthong, closed}; count = none }
words { list = Lexicon }; pattern Data { forms Lexicon }; gen { heard = primary }
"""
FILES = {
    "lexicon": TESAR_SMOLENSKY + LEXICON,
    "swept": TESAR_SMOLENSKY + LEXICON + "sweep rate in {0.01, 0.1, 1}\n",
    "words": TESAR_SMOLENSKY + "words { syllables = 2..9; heavy = 0.. }; pattern P { primary 2 from right }",
    "patterns": """
        words { syllables = 2..7; heavy = 0..1 }; gen { stresses = 1; feet = none }
        constraint Main(edge in {left, right}) = align primary edge; constraint WSP = *[heavy&unstressed]
        param widest = 15
        pattern P(k in 1..widest, other in 1..5, edge in {left, right}, side in {left, right}) {
          primary heavy within k from edge else other from side
        }
        study { trials = 2 }""",
    "ngrams": "use ngrams; con Gram; gen { feet = none; stresses = 0..; primary = none }",
    "gordon": "use gordon; con gordon; gen { feet = none }",
}
EDITS = """constraint Final = *[stressed #]
constraint Initial = *[# unstressed]
weight Final = 3
constraint Clash = *[stressed stressed]
gen { stresses = 1..3 }
constraint Final = *[footed #]
learner { data = 50 }
drop Clash
"""


def constraints(count: int) -> str:
    classes = ["stressed", "unstressed", "primary", "footed", "unfooted", "secondary", "any"]
    forms = [
        "*[{} {}]",
        "*[# {} {}]",
        "*[{} {} #]",
        "window {}&{} within 2 from left",
        "*[{} any {}]",
        "*[( {} {} )]",
    ]
    made = [form.format(first, second) for first, second, form in product(classes, classes, forms)]
    return "".join(f"constraint C{n} = {made[n * 11 % len(made)]}\n" for n in range(count))


class Job(NamedTuple):
    name: str
    command: str
    typed: str = ""
    larger: tuple[float, str, str] | None = None  # by what factor, with which options, and what is typed
    is_refused: bool = False
    is_first: bool = False  # no compiled code is at hand


JOBS = [
    Job("tableau, on a lexicon read before", "tableau lexicon.stress w7 --top 3 --weights Parse=1"),
    Job("check, on that lexicon", "check lexicon.stress"),
    Job("REPL on it, with eight edits", "repl lexicon.stress", EDITS),
    Job("REPL on it, with a sweep", "repl swept.stress", EDITS),
    Job("simulate on it, with hidden feet", "simulate lexicon.stress --seed 1"),
    Job("150 constraints typed in the REPL", "repl", constraints(150), (1.9, "", constraints(285))),
    Job("300 patterns, 2 learners each", "simulate patterns.stress --seed 1", "", (4, "--set widest=60", "")),
    Job("identify, 1,020 words", "identify words.stress", "", (8, "--set syllables=2..12", "")),
    Job("OT typology of 28 n-grams", "typology ngrams.stress"),
    Job("refusing Gordon's HG typology", "typology gordon.stress --framework hg", is_refused=True),
    Job("the very first simulate", "simulate counting --seed 1", is_first=True),
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", type=os.path.abspath)
    parser.add_argument("--only", default="")
    options = parser.parse_args()
    print(f"{'CPU seconds':36}{'here':>7}{'other':>7}{'ratio':>7}{'larger':>13}")
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        os.environ["STRESSDSL_CACHE"] = str(Path(folder, "cache"))
        Path("words.csv").write_text(lexicon(120_000), encoding="utf-8")
        for name, text in FILES.items():
            Path(f"{name}.stress").write_text(text)
        for checkout in {None, options.against}:  # compiles the kernels, and reads the lexicon once
            cpu_seconds(["simulate", "lexicon.stress", "--trials", "1", "--data", "1"], "", checkout)
        for name, command, typed, larger, is_refused, is_first in JOBS:
            if options.only not in name:
                continue
            settings = {"NUMBA_CACHE_DIR": str(Path(folder, "compiled"))} if is_first else {}
            own = cpu_seconds(command.split(), typed, None, is_refused, **settings)
            theirs = math.nan
            if options.against:
                theirs = cpu_seconds(command.split(), typed, options.against, is_refused, **settings)
            grown = ""
            if larger:
                grown = f"{larger[0]}×: {cpu_seconds(f'{command} {larger[1]}'.split(), larger[2]):.1f}"
            print(f"{name:36}{own:7.2f}{theirs:7.2f}{theirs / own:7.1f}{grown:>13}", flush=True)


if __name__ == "__main__":
    main()
