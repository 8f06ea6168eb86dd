"""Works out what a claim or a figure measures."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, cast

import numpy as np

from stressdsl.claims import arrays
from stressdsl.claims.arrays import IntervalArray, Unavailable
from stressdsl.claims.calculated import Calculator
from stressdsl.claims.measures import LEARNER_BASES, MEASURES
from stressdsl.claims.quantities import Quantity
from stressdsl.claims.run_cache import Need, RunCache, Selection
from stressdsl.claims.simulated import of_pattern
from stressdsl.errors import StressError, blaming
from stressdsl.language.readings import NamedOverrides
from stressdsl.model import Model
from stressdsl.simulation.results import Run

_OPERATIONS = {"plus": np.add, "minus": np.subtract, "multiply": np.multiply, "divide": np.divide}


def evaluate(term: Quantity, cache: RunCache, settings: NamedOverrides | None = None) -> IntervalArray:
    """The value of a quantity, running whatever learners it needs."""
    with blaming(term.span), np.errstate(all="ignore"):
        found = _evaluate(term, cache, settings or {})
    if not np.isfinite(found.cells).all():
        raise Unavailable("it gives no finite number")
    return found


def look_over(term: Quantity, cache: RunCache, settings: NamedOverrides | None = None) -> None:
    """Finds settings and patterns that cannot be used, before any learner has run."""
    settings = {**(settings or {}), **(term.arguments[1] if term.kind == "at" else {})}
    for inner in term.arguments:
        if isinstance(inner, Quantity):
            look_over(inner, cache, settings)
    if term.basis in LEARNER_BASES:
        for model in cache.select(settings).models:
            known = {one.name: one for one in (*model.patterns, *model.teachers)}
            with blaming(term.span):
                for name in term.patterns:
                    of_pattern(known, name)


def inequalities(
    order: Quantity, cache: RunCache, settings: NamedOverrides | None = None
) -> list[tuple[IntervalArray, str, IntervalArray]]:
    """Each neighbouring pair of a comparison, aligned, with `<` or `>` between them."""
    if order.kind == "at":
        return inequalities(order.arguments[0], cache, {**(settings or {}), **order.arguments[1]})
    signs, *sides = order.arguments
    with blaming(order.span):
        pairs = map(arrays.aligned, pairwise(evaluate(side, cache, settings) for side in sides))
        return [(a, "<" if sign == "less" else ">", b) for sign, (a, b) in zip(signs, pairs, strict=True)]


def truth(left: IntervalArray, sign: str, right: IntervalArray) -> IntervalArray:
    return arrays.below(left, right) if sign == "<" else arrays.below(right, left)


def _evaluate(term: Quantity, cache: RunCache, settings: NamedOverrides) -> IntervalArray:
    kind = term.kind
    if kind == "at":
        return evaluate(term.arguments[0], cache, {**settings, **term.arguments[1]})
    if kind == "comparison":  # 1 where all of its inequalities hold
        links = arrays.aligned([truth(*link) for link in inequalities(term, cache, settings)])
        return IntervalArray(links[0].axes, np.min([link.cells for link in links], axis=0))
    if term.basis == "model":
        selection = cache.select(settings)
        calculators = (_calculator(model, cache) for model in selection.models)
        return _over(selection, [MEASURES[kind].compute(one, *term.arguments) for one in calculators])
    if term.basis in LEARNER_BASES:
        selection = cache.select(settings)
        runs = zip(selection.models, cache.runs(selection), strict=True)
        return _over(selection, [_simulated(term, model, run, cache) for model, run in runs])
    parts: list[Any] = [
        evaluate(one, cache, settings) if isinstance(one, Quantity) else one for one in term.arguments
    ]
    if kind == "number":
        return IntervalArray.of(parts[0])
    if kind == "list":
        labels, *members = parts
        nested = any("item" in member.axes for member in members)
        return IntervalArray.along("row" if nested else "item", zip(labels, members, strict=True))
    if kind in _OPERATIONS:
        return arrays.combined(_OPERATIONS[kind], *parts)
    return MEASURES[kind].compute(*parts)


def _simulated(term: Quantity, model: Model, run: Run, cache: RunCache) -> IntervalArray:
    measure = MEASURES[term.kind]
    cache.used[id(model), cast(Need, measure.basis)] = model
    # The run is kept too, so that its id is not given to another.
    _, found = cache.kept(
        (id(run), term.kind, repr(term.arguments)), lambda: (run, measure.compute(run, *term.arguments))
    )
    return found.without_intervals() if id(model) in cache.held_exact else found


def _calculator(model: Model, cache: RunCache) -> Calculator:
    return cache.kept(id(model), lambda: Calculator(model, cache.options.seed, cache.options.share))


def _over(selection: Selection, by_run: Sequence[IntervalArray]) -> IntervalArray:
    """With an axis for each sweep."""
    stacked = IntervalArray.along("", enumerate(by_run))
    inner = {name: labels for name, labels in stacked.axes.items() if name}
    if both := [name for name in inner if name in selection.axes]:
        raise StressError(
            f"`{both[0]}` is swept, and is also an axis of this measure", hint="Choose one with `at`."
        )
    axes = selection.axes | inner
    return IntervalArray(axes, stacked.cells.reshape(*map(len, axes.values()), 3))
