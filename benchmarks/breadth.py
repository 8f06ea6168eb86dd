"""Every command through the shell, the REPL and Python, on a small input and a large one.

Run: python benchmarks/breadth.py [WORD IN A CASE'S NAME]

Figures are CPU seconds. The shell's are for the whole process. The REPL's are for the command in a session
that has loaded the file, and Python's for the call on a loaded study; both have their libraries imported.
"""

from __future__ import annotations

import contextlib
import io
import os
import random
import shlex
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from workloads import cpu_seconds

import stressdsl
from stressdsl.analysis.statistics.edge_ngrams import edge_statistics
from stressdsl.formats.tableau_files import write_tableaux
from stressdsl.model import Study
from stressdsl.repl.interpreter import Interpreter

SMALL = """
use staubs2016; use counts
words { syllables = 2..5 }; gen { stresses = 1 }
con staubs2016 except WSP, Clash
patterns Fixed
learner { data = 100; start = normal(10, 10) }; study { trials = 1000; observed = WALS }
claim "1" { says = "Initial stress is easier"; order = error(Fixed(left, 1)) < error(Fixed(left, 3)) }
"""
# A made-up lexicon of 20,000 rows, with tags and hidden secondary stress.
LARGE = """
use tesar-smolensky
table Lexicon { file = "lexicon.csv"; item = "word"; tags = {pos} }
words { list = Lexicon }; gen { heard = primary }
constraint NounFinal = *[stressed #] when pos = N
constraint HeavyDip = *[heavy] and *[unstressed] within foot
con tesar-smolensky, NounFinal, HeavyDip
pattern Spoken { forms Lexicon }
pattern Latin { extrametrical 1 from right; primary heavy within 1 from right else 2 from right }
pattern Fixed(edge in {left, right}, k in 1..2) { primary k from edge }
learner { start = normal(10, 10) }; study { trials = 1000; observed = { Spoken: 5, Latin: 20, Fixed: 200 } }
claim "1" { says = "Initial stress is easier"; order = error(Fixed(left, 1)) < error(Latin) }
"""
# Typologies and listed tableaux grow with the candidates, so their large input has other dimensions.
RICH = """
use martinez-paricio-kager
words { syllables = 2..7 }; gen { recursion = one }
con martinez-paricio-kager except MainLeft, MainRight, UnaryLeft, UnaryRight
constraint Main = align primary left; con Main
pattern Ternary { feet iamb from left skipping 1; primary leftmost }
"""
FILES = {"small": SMALL, "large": LARGE, "rich": RICH}


def edges(study: Study) -> object:
    patterns = {one.name: one.forms for one in study.model.patterns}
    return edge_statistics(patterns, dict.fromkeys(patterns, 10))


# The name, the large input, the shell's arguments after the file, what the REPL is told, and the call.
CASES: list[tuple[str, str, str, str | None, Callable[[Study], object]]] = [
    ("simulate", "large", "--seed 1", "simulate --seed 1", lambda study: stressdsl.simulate(study, seed=1)),
    ("simulate, OT", "large", "--seed 1 --trials 100 --set grammar=stochastic_ot",
     "simulate --seed 1 --trials 100 grammar=stochastic_ot",
     lambda study: stressdsl.simulate(overridden(study, grammar="stochastic_ot"), seed=1, trials=100)),
    ("simulate, saved", "large", "--seed 1 --trials 100 --out shell",
     "simulate --seed 1 --trials 100 --out repl",
     lambda study: stressdsl.write_report(stressdsl.simulate(study, seed=1, trials=100, out="call"), "call")),
    ("reproduce", "large", "--no-variants", None, lambda study: stressdsl.reproduce(study, variants=False)),
    ("check", "large", "", "check", stressdsl.representability),
    ("fit", "large", "", "fit", stressdsl.fit),
    ("rank", "rich", "", "rank", stressdsl.rank),
    ("typology", "rich", "", "typology", stressdsl.typology),
    ("tableau", "rich", "LLLLL", "tableau LLLLL", lambda study: stressdsl.tableau(study, "LLLLL")),
    ("patterns", "large", "", "forms", lambda study: [one.forms for one in study.model.patterns]),
    ("show", "large", "--resolved", "show", lambda study: str(study.model)),
    ("export", "rich", "--format prickett --pattern PATTERN", None,
     lambda study: write_tableaux(stressdsl.list_tableaux(study, study.model.patterns[0].name), "prickett")),
    ("identify", "large", "", "identify --pattern PATTERN",
     lambda study: stressdsl.identify(study, study.model.patterns[0].name)),
    ("stats edges", "large", "", None, edges),
]  # fmt: skip


def overridden(study: Study, **settings: str) -> Study:
    return stressdsl.load(f"../{study.name}.stress", settings)


def write_inputs(folder: Path) -> None:
    draw = random.Random(1)
    for name, rows, longest in (("small", 10, 4), ("large", 20_000, 7)):
        lines = ["word,weights,stress,pos"]
        for number in range(rows):
            word = "".join(draw.choices("LLH", k=draw.randint(2, longest)))
            place = max(0, len(word) - (2 if word[-2] == "H" or draw.random() < 0.2 else 3))
            lines.append(
                f"w{number},{word},{'0' * place}1{'0' * (len(word) - place - 1)},{draw.choice('NV')}"
            )
        (folder / f"{name}.csv").write_text("\n".join(lines))
    for name, text in FILES.items():
        (folder / f"{name}.stress").write_text(text.replace("lexicon.csv", "large.csv"))


def in_process(action: Callable[[], object]) -> float:
    began = time.process_time()
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
        action()
    return time.process_time() - began


def in_repl(file: str, typed: str) -> float:
    printed = io.StringIO()
    with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(printed):
        interpreter = Interpreter()
        assert interpreter.run_script([f"load {file}"]), printed.getvalue()
        began = time.process_time()
        assert interpreter.run_script([typed]), printed.getvalue()
        return time.process_time() - began


def main() -> None:
    print(f"{'':16}{'small: shell':>14}{'REPL':>7}{'Python':>8}{'large: shell':>16}{'REPL':>7}{'Python':>8}")
    with tempfile.TemporaryDirectory() as folder:
        write_inputs(Path(folder))
        for name, large, arguments, typed, call in (
            case for case in CASES if all(word in case[0] for word in sys.argv[1:])
        ):
            figures = []
            for size in ("small", large):
                os.chdir(tempfile.mkdtemp(dir=folder))
                file = f"../{size}.stress"
                study = stressdsl.load(file)
                pattern, given = (
                    study.model.patterns[0].name,
                    f"../{size}.csv" if name == "identify" else file,
                )
                command = [
                    *name.split(",")[0].split(),
                    given,
                    *shlex.split(arguments.replace("PATTERN", pattern)),
                ]
                if size == "small":
                    in_process(partial(call, study))  # imports, and loads the kernels
                    os.chdir(tempfile.mkdtemp(dir=folder))
                    study = stressdsl.load(file)
                figures += [
                    f"{cpu_seconds(command):{14 if size == 'small' else 16}.1f}",
                    f"{in_repl(file, typed.replace('PATTERN', pattern)):7.2f}" if typed else " " * 7,
                    f"{in_process(partial(call, study)):8.2f}",
                ]
            print(f"{name:16}{''.join(figures)}", flush=True)
        os.chdir(Path(folder).parent)


if __name__ == "__main__":
    main()
