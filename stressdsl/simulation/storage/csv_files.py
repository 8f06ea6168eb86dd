"""The CSV files of a result folder."""

from __future__ import annotations

import csv
import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import IO

import numpy as np

from stressdsl.engine.settings import Chains
from stressdsl.errors import StressError
from stressdsl.files import whole_file, write_together
from stressdsl.formats.tables.delimited import shielded
from stressdsl.model import Study
from stressdsl.result import Record, run_columns
from stressdsl.simulation.results import Results, Run
from stressdsl.simulation.running import Finished
from stressdsl.simulation.storage.tables import TABLES

Loader = Callable[[str], dict[str, np.ndarray] | None]
_READ_AS_MISSING = frozenset(("NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "None"))  # by R or pandas


def csv_text(table: Iterable[Record]) -> str:
    """Empty for a table without rows."""
    records, text = list(table), io.StringIO()
    header = list(dict.fromkeys(chain.from_iterable(records)))
    if records:
        _write(text, header, (map(_cell, map(record.get, header)) for record in records))
    return text.getvalue()


def summary_tables(results: Results, names: Iterable[str] = TABLES) -> dict[str, str]:
    """The text of each file that follows from the results alone."""
    return {f"{name}.csv": text for name in names if (text := csv_text(results.tables()[name]()))}


def write_tables(
    folder: Path, study: Study, results: Results, finished: Sequence[Finished], load: Loader
) -> None:
    """Writes every CSV file of a result folder."""
    texts = summary_tables(results) | {"forms.csv": csv_text(_forms(study, results))}
    write_together({folder / name: text for name, text in texts.items() if text})
    constraints = list(dict.fromkeys(name for run in results.runs for name in run.constraints))
    ending = ["error", "accuracy", "nearest", "matches_a_pattern", "data_to_criterion"]
    ending += [f"weight_{name}" for name in constraints]
    for name, of_chains in (("learners.csv", False), ("chain_learners.csv", True)):
        own = [[batch for batch in batches if bool(batch[1]) == of_chains] for batches in finished]
        numbering = ["chain", "generation", "agent"] if of_chains else ["trial"]
        header = [*run_columns(0, results.runs[0].params), "teacher", *numbering, *ending]
        if any(own):
            with whole_file(folder / name) as file:  # row by row, since there can be millions
                _write(file, header, _learners(results, own, constraints, load))


@lru_cache(maxsize=1024, typed=True)  # most cells of a long table repeat
def _cell(value: object) -> str:
    if isinstance(value, str):
        return f"'{value}" if value in _READ_AS_MISSING else shielded(value)
    return "" if value is None else str(value + 0.0 if isinstance(value, float) else value)  # never -0.0


def _write(file: IO[str], header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    csv.writer(file).writerows(chain([map(_cell, header)], rows))


def _forms(study: Study, results: Results) -> Iterator[Record]:
    """In square brackets, a form keeps its leading zeros in R, pandas and spreadsheets alike."""
    for number, (model, run) in enumerate(zip(study.runs, results.runs, strict=True)):
        lead = run_columns(number, run.params)
        for pattern in model.patterns:
            for word, forms in pattern.forms.items():
                for form, share in forms.items():
                    described = {"pattern": pattern.name, "word": word, "word_share": run.words[word]}
                    yield lead | described | {"form": f"[{form}]", "probability": share}


def _learners(
    results: Results, finished: Sequence[Finished], constraints: Sequence[str], load: Loader
) -> Iterator[list[object]]:
    for number, (run, batches) in enumerate(zip(results.runs, finished, strict=True)):
        for teacher, chains, numbers, name in sorted(
            batches, key=lambda batch: list(run.error).index(batch[0])
        ):
            rows = load(name)
            if rows is None:
                raise StressError(
                    "a saved batch has gone missing", hint="The same command computes it again."
                )
            lead = [*map(_cell, run_columns(number, run.params).values()), _cell(teacher)]
            for numbering, measures in zip(
                _numbering(numbers, chains), _measures(run, rows, constraints), strict=True
            ):
                yield [*lead, *numbering, *measures]


def _numbering(numbers: range, chains: Chains | None) -> list[tuple[int, ...]]:
    if chains is None:
        return [(trial + 1,) for trial in numbers]
    generations, agents = range(1, chains.generations + 1), range(1, chains.population + 1)
    return [
        (chain + 1, generation, agent) for generation in generations for chain in numbers for agent in agents
    ]


def _measures(run: Run, rows: dict[str, np.ndarray], constraints: Sequence[str]) -> Iterator[list[object]]:
    nearest: list[list[str]] = [[] for _ in rows["error"]]
    for learner, pattern in rows["nearest"].tolist():
        nearest[learner].append(run.patterns[pattern])
    columns = [run.constraints.index(name) if name in run.constraints else None for name in constraints]
    measured = (rows[name].tolist() for name in ("error", "accuracy", "matched", "reached", "weights"))
    for names, error, accuracy, matched, reached, weights in zip(nearest, *measured, strict=True):
        own = [None if column is None else weights[column] for column in columns]
        criterion = reached if reached >= 0 else None
        yield [error, accuracy, _cell(" | ".join(names)), bool(matched), criterion, *own]
