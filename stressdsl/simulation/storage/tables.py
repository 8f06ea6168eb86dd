"""One run's results as tidy tables, with one observation a row."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from stressdsl.estimates import estimate_columns
from stressdsl.result import Record, attributes

if TYPE_CHECKING:
    from stressdsl.simulation.results import Outcome, Run


def _nested(by_teacher: Mapping[str, Mapping[str, Any]], key: str, name: str) -> Iterator[Record]:
    for teacher, estimates in by_teacher.items():
        for inner, estimate in estimates.items():
            count = {"count": estimate.count} if hasattr(estimate, "count") else {}
            yield {"teacher": teacher, key: inner, **estimate_columns(name, estimate), **count}


def _errors(run: Run) -> Iterator[Record]:
    for teacher, error in run.error.items():
        record: Record = {"teacher": teacher, "trials": run.trials[teacher]}
        record["representable"] = run.representable.get(teacher)
        record |= estimate_columns("error", error) | estimate_columns("accuracy", run.accuracy[teacher])
        record |= estimate_columns("unlisted", run.unlisted[teacher])
        for name, stable in (("stable", run.stable), ("chain_stable", run.chain_stable)):
            record |= estimate_columns(name, stable[teacher]) if stable else {}
        if run.criterion:
            record |= estimate_columns("reached", run.criterion[teacher].reached)
            record |= estimate_columns("data_to_criterion", run.criterion[teacher].data)
        yield record


def _curves(run: Run) -> Iterator[Record]:
    by_data: Any = {
        name: dict(zip(run.curves.data, line, strict=True)) for name, line in run.curves.error.items()
    }
    return _nested(by_data, "data", "error")


def _trajectories(run: Run) -> Iterator[Record]:
    if run.trajectories:
        for kind, lines in (("pattern", run.trajectories.shares), ("group", run.trajectories.group_shares)):
            for name, line in lines.items():
                for generation, share in zip(run.trajectories.generations, line, strict=True):
                    point = {"kind": kind, "name": name, "generation": generation}
                    yield point | estimate_columns("share", share)


def _chains(run: Run) -> Iterator[Record]:
    for teacher, lines in run.chain_history.shares.items() if run.chain_history else ():
        for pattern, line in lines.items():
            for generation, share in enumerate(line, 1):
                yield {"teacher": teacher, "pattern": pattern, "generation": generation, "share": share}


def _predictions(run: Run) -> Iterator[Record]:
    if fit := run.prediction:
        for name, count in fit.counts.items():
            record = {"name": name, "status": fit.status, "observed": fit.observed[name]}
            record |= estimate_columns("predicted", count)
            record |= estimate_columns("gap_probability", fit.gaps.get(name))
            record |= estimate_columns("generations", fit.generations)
            record |= estimate_columns("sse", fit.sse_interval)
            record |= attributes(fit, "baseline_sse", "log_likelihood", "fit_p", "chance_best")
            yield record | {"doubts": " | ".join(doubt.kind for doubt in fit.doubts or ())}


def _outcomes(by_teacher: Mapping[str, Sequence[Outcome]] | None) -> Iterator[Record]:
    for teacher, outcomes in (by_teacher or {}).items():
        for rank, one in enumerate(outcomes, 1):
            forms = " | ".join(f"{word} {form}" for word, form in one.forms.items())
            named = {"teacher": teacher, "rank": rank, "name": one.name, "attested": " | ".join(one.attested)}
            yield named | estimate_columns("share", one.share) | {"forms": forms}


def _sensitivity(run: Run) -> Iterator[Record]:
    for one in run.sensitivity or ():
        for kind, estimates in (("error", one.error), ("count", one.counts)):
            for name, estimate in estimates.items():
                yield {"change": one.change, "kind": kind, "name": name} | estimate_columns("value", estimate)


TABLES: dict[str, Callable[[Run], Iterable[Record]]] = {
    "errors": _errors,
    "word_errors": lambda run: _nested(run.word_error, "word", "error"),
    "weights": lambda run: _nested(run.weights, "constraint", "weight"),
    "curves": _curves,
    "transitions": lambda run: _nested(run.transitions, "pattern", "share"),
    "comparisons": lambda run: (
        {"first": one.first, "second": one.second, **estimate_columns("difference", one.difference)}
        for one in run.comparisons
    ),
    "trajectories": _trajectories,
    "stationary": lambda run: (
        {"pattern": name, **estimate_columns("share", share)}
        for name, share in (run.trajectories.stationary.items() if run.trajectories else ())
    ),
    "chains": _chains,
    "predictions": _predictions,
    "outcomes": lambda run: _outcomes(run.outcomes),
    "chain_outcomes": lambda run: _outcomes(run.chain_outcomes),
    "sensitivity": _sensitivity,
    "split_transitions": lambda run: (
        {"teacher": one.teacher, "pattern": one.pattern, **estimate_columns("share", one.share)}
        for one in (run.prediction.split if run.prediction else ())
    ),
}
