"""How a run's errors and counts move when each assumption is changed."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from stressdsl.estimates import Estimate
from stressdsl.phrases import some
from stressdsl.report.document import Block, Cell, Columns, Paragraph, Phrases, Plots
from stressdsl.report.wording import listed, stacked
from stressdsl.simulation.results import Run, Sensitivity

_MOST_COLUMNS = 8  # of errors, and of counts

Order = tuple[str, str]  # the first is less than the second


def clear_orders(estimates: Mapping[str, Estimate]) -> list[Order]:
    """The pairs whose intervals are apart, without those that follow from two others."""
    ordered = sorted(estimates, key=lambda name: estimates[name].value)
    orders = []
    for place, name in enumerate(ordered):
        above = [other for other in ordered[place + 1 :] if estimates[name].high < estimates[other].low]
        lowest = min((estimates[other].high for other in above), default=0)
        orders += [(name, other) for other in above if estimates[other].low <= lowest]
    return orders


def _holds(order: Order, estimates: Mapping[str, Estimate]) -> bool | None:
    """None if the intervals overlap."""
    if not set(order) <= set(estimates):
        return None
    less, more = (estimates[name] for name in order)
    return True if less.high < more.low else False if more.high < less.low else None


def sensitivity_view(run: Run, changes: Sequence[Sensitivity]) -> Iterator[Block]:
    fit = run.prediction
    original = Sensitivity.of("as given", run)
    kinds = {"error": 3, "counts": 0} if fit else {"error": 3}
    columns = [(kind, name) for kind in kinds for name in list(getattr(original, kind))[:_MOST_COLUMNS]]
    orders = {kind: clear_orders(getattr(original, kind)) for kind in kinds}
    rows = []
    for one in (original, *changes):
        cells: list[Cell] = [one.change]
        for kind, name in columns:
            estimate = getattr(one, kind).get(name)
            cells.append(stacked(estimate, kinds[kind]) if estimate else "")
        if fit:
            cells.append(stacked(one.sse, 0) if one.sse else "")
        for kind in kinds:
            kept = sum(_holds(order, getattr(one, kind)) is True for order in orders[kind])
            cells.append(f"{kept} of {len(orders[kind])}")
        rows.append(cells)
    headers = [f"{kind.removesuffix('s')}: {name}" for kind, name in columns]
    headers += ["squared error", "error orders", "count orders"] if fit else ["orders"]
    note = "Orders: of the neighbouring pairs that are clearly ordered as given, how many clearly stay so."
    yield Plots(("sensitivity",))
    yield Columns(
        ["change", *headers], rows, 1, "With each assumption changed", note, range(1, len(columns) + 1)
    )
    for kind in kinds:
        verdicts = {
            order: {one.change: _holds(order, getattr(one, kind)) for one in changes}
            for order in orders[kind]
        }
        survivors = [" < ".join(order) for order, found in verdicts.items() if all(found.values())]
        what = "errors" if kind == "error" else "counts"
        yield Paragraph(f"Orders of {what} that survive every change: {some(survivors) or 'none'}.", "strong")
        for order, found in list(verdicts.items())[: 2 * _MOST_COLUMNS]:
            if reversing := [change for change, holds in found.items() if holds is False]:
                yield Phrases([f"{' < '.join(order)} is reversed by:", *listed(reversing, ";")], indent=2)
