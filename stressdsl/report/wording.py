"""Numbers and lists in words."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence

from rich.cells import cell_len, set_cell_size

from stressdsl.estimates import Estimate
from stressdsl.model import Model, Params
from stressdsl.model.spelling import quote_name
from stressdsl.report.document import Stacked


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listed(items: Sequence[str], mark: str = ",") -> list[str]:
    """As phrases: each but the last has the mark after it."""
    return [*(item + mark for item in items[:-1]), *items[-1:]]


def clipped(text: str, width: int) -> str:
    """For a table's cell."""
    return text if cell_len(text) <= width else set_cell_size(text, width - 1).rstrip() + "…"


def params_text(params: Params) -> str:
    return " ".join(f"{name}={value}" for name, value in params.items())


def sizes(model: Model) -> str:
    parts = {"word": model.words, "constraint": model.constraints, "pattern": model.patterns}
    return ", ".join(counted(len(things), noun) for noun, things in parts.items())


def weight_phrases(weights: Mapping[str, float]) -> list[str]:
    """As `--weights` takes them, heaviest first."""
    heaviest = sorted(weights.items(), key=lambda entry: -entry[1])
    return listed([f"{quote_name(name)}={weight}" for name, weight in heaviest if weight]) or ["any weights"]


def digits_for(estimate: Estimate, most: int = 4) -> int:
    """Enough decimals to show the interval's width to one or two figures."""
    width = estimate.high - estimate.low
    return min(most, max(0, 1 - math.floor(math.log10(width)))) if width > 0 else min(most, 3)


def interval(estimate: Estimate, digits: int | None = None) -> str:
    digits = digits_for(estimate) if digits is None else digits
    return f"{estimate.low:,.{digits}f} to {estimate.high:,.{digits}f}"


def with_interval(estimate: Estimate, digits: int | None = None) -> str:
    digits = digits_for(estimate) if digits is None else digits
    if estimate.low == estimate.high:
        return f"{estimate.value:,.{digits}f}"
    return f"{estimate.value:,.{digits}f} ({interval(estimate, digits)})"


def percent(share: float, digits: int = 1) -> str:
    """Never rounds something to nothing, or to everything."""
    step = 10 ** -(digits + 2)
    if 0 < share <= step / 2:
        return f"<{step:.{digits}%}"
    return f">{1 - step:.{digits}%}" if 1 - step / 2 <= share < 1 else f"{share:.{digits}%}"


def in_table(name: str) -> str:
    return f"The table `{name}` has them all."


def stacked(estimate: Estimate, digits: int) -> Stacked:
    return Stacked(f"{estimate.value:,.{digits}f}", interval(estimate, digits))


def share_range(share: Estimate) -> str:
    return f"{percent(share.low)} to {percent(share.high)}"


def stacked_share(share: Estimate) -> Stacked:
    return Stacked(percent(share.value), share_range(share))
