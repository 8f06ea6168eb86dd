"""Pearson's chi-squared tests on counts of languages."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import product

import numpy as np

from stressdsl.analysis.statistics.common import check_amounts, seed_for
from stressdsl.array_types import Floats
from stressdsl.errors import StressError, suggest
from stressdsl.estimates import batch_sizes
from stressdsl.result import Result, Tables

SMALL_EXPECTED = 5
_MAX_SIMULATED_TOTAL = 1_000_000
_MEMBER = re.compile(r"(.+?)\(([^()]*)\)")

CrossTable = Mapping[str, Mapping[str, float]]


@dataclass(frozen=True)
class ChiSquared(Result):
    """`simulated_p` does not assume large cells; it needs whole counts, and is None without them."""

    statistic: float
    df: int
    p: float
    simulated_p: float | None
    observed: dict[str, dict[str, float]]
    expected: dict[str, dict[str, float]]
    residuals: dict[str, dict[str, float]]
    small_cells: int
    left_out: tuple[str, ...]
    seed: int
    resamples: int

    def tables(self) -> Tables:
        return {
            "cells": lambda: (
                {"row": row, "column": column, "observed": count, "expected": self.expected[row][column]}
                for row, cells in self.observed.items()
                for column, count in cells.items()
            )
        }


def families(counts: Mapping[str, float]) -> dict[str, dict[tuple[str, ...], float]]:
    """The counts of members such as `Fixed(left,1)`, by family and then by arguments."""
    found: dict[str, dict[tuple[str, ...], float]] = {}
    for name, count in counts.items():
        if member := _MEMBER.fullmatch(name):
            found.setdefault(member[1], {})[tuple(part.strip() for part in member[2].split(","))] = count
    return found


def contingency_table(
    counts: Mapping[str, float], family: str | None = None, *, rows: int = 1, columns: int = 2
) -> dict[str, dict[str, float]]:
    """Cross two parameters of a family, numbered from 1, summing over any others."""
    check_amounts(counts)
    crossable = {name: cells for name, cells in families(counts).items() if min(map(len, cells)) > 1}
    if family is None and len(crossable) == 1:
        (family,) = crossable
    if not crossable:
        raise StressError(
            "a contingency table needs counts of a family with two parameters, like Fixed(left,1)"
        )
    if family not in crossable:
        choice = f"Choose one of: {', '.join(crossable)}."
        if family is None:
            raise StressError("several families have counts", hint=choice)
        raise StressError(
            f"`{family}` is not a family that has counts and two parameters",
            hint=suggest(family, crossable) or choice,
        )
    cells = crossable[family]
    parameters = min(map(len, cells))
    if rows == columns or not (1 <= rows <= parameters and 1 <= columns <= parameters):
        raise StressError(
            f"rows and columns must be two different parameters of `{family}`, from 1 to {parameters}"
        )
    table: dict[str, dict[str, float]] = {}
    for arguments, count in cells.items():
        row, column = arguments[rows - 1], arguments[columns - 1]
        if "_" in (row, column):
            raise StressError(
                f"the count of `{family}({','.join(arguments)})` covers several cells of the table, and "
                "each cell needs its own"
            )
        table.setdefault(row, {})[column] = table.get(row, {}).get(column, 0) + count
    return table


def independence_test(table: CrossTable, *, resamples: int = 10_000, seed: int | None = None) -> ChiSquared:
    """Test whether rows and columns are independent, without Yates's correction.

    Rows and columns of zeros say nothing about independence, and are left out.
    """
    from scipy.stats import random_table

    all_columns = list(dict.fromkeys(column for row in table.values() for column in row))
    for row, column in product(table, all_columns):
        if column not in table[row]:
            raise StressError(f"the cell ({row}, {column}) has no count", hint="Write 0 if it is unattested.")
    check_amounts({f"({row}, {column})": table[row][column] for row, column in product(table, all_columns)})
    rows = [row for row in table if any(table[row].values())]
    columns = [column for column in all_columns if any(table[row][column] for row in rows)]
    if min(len(rows), len(columns)) < 2:
        raise StressError("a test of independence needs languages in at least two rows and two columns")
    observed = np.array([[table[row][column] for column in columns] for row in rows], dtype=float)
    row_totals, column_totals = observed.sum(axis=1), observed.sum(axis=0)
    expected = np.outer(row_totals, column_totals) / observed.sum()
    left_out = [one for one in table if one not in rows] + [one for one in all_columns if one not in columns]

    def draw(rng: np.random.Generator, size: int) -> Floats:
        return random_table.rvs(
            row_totals.astype(int), column_totals.astype(int), size=size, random_state=rng
        )

    df = (len(rows) - 1) * (len(columns) - 1)
    return _test(rows, columns, observed, expected, df, tuple(left_out), draw, resamples, seed)


def goodness_of_fit(
    counts: Mapping[str, float],
    shares: Mapping[str, float] | None = None,
    *,
    resamples: int = 10_000,
    seed: int | None = None,
) -> ChiSquared:
    """Test counts against shares fixed beforehand, on any scale (default: equal), as a one-column table."""
    check_amounts(counts)
    if len(counts) < 2:
        raise StressError("a test of fit needs at least two counts")
    shares = dict.fromkeys(counts, 1.0) if shares is None else shares
    for name in counts:
        if not 0 < shares.get(name, 0) < np.inf:
            raise StressError(f"`{name}` needs an expected share above 0")
    observed = np.array([[count] for count in counts.values()], dtype=float)
    chances = np.array([shares[name] for name in counts], dtype=float)
    chances /= chances.sum()

    def draw(rng: np.random.Generator, size: int) -> Floats:
        return rng.multinomial(int(observed.sum()), chances, size)[..., None].astype(float)

    expected = chances[:, None] * observed.sum()
    return _test(list(counts), ["languages"], observed, expected, len(counts) - 1, (), draw, resamples, seed)


def _test(
    rows: list[str],
    columns: list[str],
    observed: Floats,
    expected: Floats,
    df: int,
    left_out: tuple[str, ...],
    draw: Callable[[np.random.Generator, int], Floats],
    resamples: int,
    seed: int | None,
) -> ChiSquared:
    from scipy.stats import chi2

    seed = seed_for(resamples, seed)

    def statistic(tables: Floats) -> Floats:
        return ((tables - expected) ** 2 / expected).sum(axis=(-2, -1))

    def labelled(cells: Floats) -> dict[str, dict[str, float]]:
        return {
            row: dict(zip(columns, line, strict=True)) for row, line in zip(rows, cells.tolist(), strict=True)
        }

    found = float(statistic(observed))
    simulated_p = None
    if (observed == observed.round()).all() and observed.sum() <= _MAX_SIMULATED_TOTAL:
        rng = np.random.default_rng(seed)
        drawn = (statistic(draw(rng, size)) for size in batch_sizes(resamples, observed.size))
        as_extreme = sum(int((one >= found * (1 - 1e-9)).sum()) for one in drawn)
        simulated_p = (as_extreme + 1) / (resamples + 1)
    return ChiSquared(
        statistic=found,
        df=df,
        p=float(chi2.sf(found, df)),
        simulated_p=simulated_p,
        observed=labelled(observed),
        expected=labelled(expected),
        residuals=labelled((observed - expected) / np.sqrt(expected)),
        small_cells=int((expected < SMALL_EXPECTED).sum()),
        left_out=left_out,
        seed=seed,
        resamples=resamples,
    )
