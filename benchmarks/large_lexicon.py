"""`fit` on a made-up lexicon of 200,000 rows with twelve constraints, beside a plain conditional logit.

Each is a whole process that is given the same file, and nothing is cached for it.
Run: python benchmarks/large_lexicon.py [ROWS]     (Linux)
"""

from __future__ import annotations

import json
import math
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from random import Random

ONSETS = ["", "", *"ptkbdgmnlrsf" * 2, "pr", "tr", "kl", "st", "br", "str", "sp"]
NUCLEI = [*"aeiou" * 3, "aː", "iː", "oː", "ai", "au"]
CODAS = [*[""] * 14, *"nmlrstk", "nt", "st", "rk", "ns"]
STUDY = """table Lexicon { file = "words.csv"; tags = {logfreq} }
words { list = Lexicon }
gen { stresses = 1; feet = none }
pattern Data { forms Lexicon }
constraint Right = align primary right
constraint NonFinal = *[stressed #]
constraint Weight(part in {onset, nucleus, coda}, k in 0..2) = *[unstressed] in [_ any{k} #] times part
"""
LAST_CONSTRAINTS = {
    "coda": "*[unstressed] in [_ any{3} #] times coda",
    "logfreq": "align primary right times logfreq",  # with which nearly every row is a word of its own
}


def lexicon(rows: int) -> str:
    random, lines = Random(1), ["word,ipa,logfreq"]
    for number in range(rows):
        length, logfreq = random.choice([2, 3, 3, 3, 4, 4, 5, 6]), round(random.gauss(2, 1.5), 3)
        syllables = [list(map(random.choice, (ONSETS, NUCLEI, CODAS))) for _ in range(length)]
        appeal = [
            math.exp(
                (0.3 * len(onset) + 0.5 * len(nucleus) + len(coda)) * (after < 3)
                - after * (0.5 + logfreq / 10)
            )
            for after, (onset, nucleus, coda) in enumerate(reversed(syllables))
        ]
        random.choices(syllables[::-1], appeal)[0].insert(0, "ˈ")
        lines.append(f"w{number},{'.'.join(map(''.join, syllables))},{logfreq}")
    return "\n".join(lines)


def run(arguments: list[str], folder: str) -> tuple[str, float, float]:
    """Its output, its seconds and its peak megabytes."""
    with tempfile.TemporaryDirectory() as cache:
        began, environment = time.perf_counter(), os.environ | {"STRESSDSL_CACHE": cache}
        process = subprocess.Popen(
            [sys.executable, *arguments],
            cwd=folder,
            env=environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        assert process.stdout
        output = process.stdout.read().decode()
        _, status, usage = os.wait4(process.pid, 0)
        assert status == 0
        return output, time.perf_counter() - began, usage.ru_maxrss / 1024


def main() -> None:
    peer = str(Path(__file__).with_name("conditional_logit.py").resolve())
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "words.csv").write_text(lexicon(int(sys.argv[1]) if sys.argv[1:] else 200_000), "utf-8")
        for name, definition in LAST_CONSTRAINTS.items():
            Path(folder, "s.stress").write_text(f"{STUDY}constraint Last = {definition}\n")
            commands = [peer, "words.csv", name], ["-m", "stressdsl", "fit", "s.stress"]
            turns = [[run(command, folder) for command in commands] for _ in range(3)]
            theirs, ours = (min(own, key=lambda one: one[1]) for own in zip(*turns, strict=True))
            assert f"{math.trunc(json.loads(theirs[0])['log_likelihood']):,}." in ours[0]
            print(
                f"times {name}: stressdsl {ours[1]:.1f} s in {ours[2]:.0f} MB; the logit {theirs[1]:.1f} s "
                f"in {theirs[2]:.0f} MB; {theirs[1] / ours[1]:.2f} times as fast"
            )


if __name__ == "__main__":
    main()
