"""A language's descent, area and place, found by heading among its cells, whatever file they are from."""

from __future__ import annotations

import math
import re
import unicodedata
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from stressdsl.errors import StressError, suggest
from stressdsl.formats.tables.refusals import BadRow
from stressdsl.model.samples import Language
from stressdsl.phrases import some

HEADINGS = {
    "id": ("id", "languageid", "language", "name", "languagename"),
    "value": ("value", "pattern", "stress", "stresspattern", "type"),
    "area": ("macroarea", "area", "region"),
    "latitude": ("latitude", "lat"),
    "longitude": ("longitude", "lon", "long", "lng"),
}
RANKS = ("family", "subfamily", "genus")
LINEAGES = ("classification", "lineage", "geneticinfo")
_LINEAGE_SEPARATORS = ">;/,"
MISSING = {"", "?", "-", "na", "n/a", "#n/a", "null"}
# Labels under which unrelated languages are filed. WALS has its creoles and sign languages under `other`.
_NO_FAMILY = re.compile(
    "(language)?isolate[sd]?(language)?|unclassified|unclassifiable|unknown|none|others?|unattested"
    "|(sign|mixed|artificial|constructed)languages?|(creoles?|pidgins?)((and)?(creoles?|pidgins?))?"
    "|speechregister|bookkeeping"
)
_MAX_DEPTH = 100
_OPTIONS = {"value": "--feature", "area": "--area"}


@dataclass(frozen=True)
class LanguageRecord:
    id: str
    value: str
    cells: Mapping[str, Any]
    other_values: tuple[str, ...] = ()


class SampleColumns:
    """The columns that classify and place a language."""

    def __init__(
        self,
        rows: Sequence[Mapping[str, Any]],
        header: Sequence[str],
        classification: Sequence[str],
        area: str | None,
        declared: Mapping[str, str],
    ):
        by_key = {key_of(heading): heading for heading in header}
        ranks = [_named_column(header, name, "--classification") for name in classification]
        ranks = ranks or [by_key[key] for key in LINEAGES if key in by_key][:1]
        ranks = ranks or [by_key[key] for key in RANKS if key in by_key]
        self._separators = {rank: _lineage_separator(rank, rows) for rank in ranks}
        self._area = column_for(header, area or declared.get("area"), "area")
        self._latitude = column_for(header, declared.get("latitude"), "latitude")
        self._longitude = column_for(header, declared.get("longitude"), "longitude")
        self._spellings: dict[str, str] = {}
        self._isolates = 0

    @property
    def used(self) -> dict[str, str]:
        found = {f"rank {depth}": rank for depth, rank in enumerate(self._separators, 1)}
        placing = {"area": self._area, "latitude": self._latitude, "longitude": self._longitude}
        return found | {role: heading for role, heading in placing.items() if heading}

    @property
    def notes(self) -> tuple[str, ...]:
        note = (
            "Each language with no family, such as an isolate or a creole, counts as its own family "
            f"({self._isolates:,} in all)."
        )
        return (note,) if self._isolates else ()

    def _spelled(self, cell: Any) -> str:
        text = text_of(cell)
        return self._spellings.setdefault(folded(text), text)

    def language(self, row: LanguageRecord) -> Language:
        """Raises BadRow."""
        levels: list[str] = []
        for rank, separator in self._separators.items():
            cell = row.cells.get(rank)
            if isinstance(cell, list) or separator:
                names = cell if isinstance(cell, list) else text_of(cell).split(separator)
                lineage = list(filter(None, map(self._spelled, names)))
                levels += lineage[1:] if levels[-1:] == lineage[:1] else lineage
            else:
                # An empty rank keeps its place, so that one depth means one rank in every language.
                levels.append(self._spelled(cell))
        if len(levels) > _MAX_DEPTH:
            raise BadRow(f"the classification has more than {_MAX_DEPTH} levels")
        north, east = _degrees(row, self._latitude, 90), _degrees(row, self._longitude, 360)
        if levels and _NO_FAMILY.fullmatch(key_of(levels[0])):
            levels[0] = f"{levels[0]} ({row.id})"
            self._isolates += 1
        location = None if north is None or east is None else (north, east)
        place = self._spelled(row.cells.get(self._area or "")) or None
        classification = tuple(levels) if any(levels) else ()
        return Language(row.id, row.value, classification, place, location, row.other_values)


def _lineage_separator(heading: str, rows: Sequence[Mapping[str, Any]]) -> str | None:
    """What parts the levels in a column of whole lineages; None for a column of one rank."""
    if not key_of(heading).endswith(LINEAGES):
        return None
    texts = [text for row in rows if isinstance(text := row.get(heading), str)]
    return max(_LINEAGE_SEPARATORS, key=lambda separator: sum(separator in text for text in texts))


def _degrees(row: LanguageRecord, column: str | None, limit: int) -> float | None:
    text = text_of(row.cells.get(column or ""))
    if not text:
        return None
    try:
        degrees = float(text.replace(",", ".").replace("−", "-").removesuffix("°"))
    except ValueError:
        degrees = math.nan
    if not abs(degrees) <= limit:
        raise BadRow(
            f"the {column} is not in degrees",
            f"Give decimal degrees from -{limit} to {limit}.",
            f"the {column} of `{row.id}` is `{text}`",
        )
    return degrees


def column_for(header: Sequence[str], name: str | None, role: str) -> str | None:
    if name is not None:
        return _named_column(header, name, _OPTIONS.get(role, "the metadata"))
    return next((heading for key in HEADINGS[role] for heading in header if key_of(heading) == key), None)


def _named_column(header: Sequence[str], name: str, option: str) -> str:
    for heading in [name] if name in header else header:
        if key_of(heading) == key_of(name):
            return heading
    hint = suggest(name, header) or f"The columns are {some(list(filter(None, header)), 20)}."
    raise StressError(f"{option} names the column `{name}`, and there is no such column", hint=hint)


def key_of(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.casefold())


def folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().rstrip(".")


def text_of(cell: Any, missing: Collection[str] = MISSING) -> str:
    text = " ".join(
        ("" if cell is None else "/".join(map(str, cell)) if isinstance(cell, list) else str(cell)).split()
    )
    return "" if text.casefold() in missing else text
