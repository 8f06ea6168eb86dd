"""Keeps a large table of words as it was read, since reading it again would take seconds."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from functools import cache, cached_property
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np

from stressdsl import disk_cache
from stressdsl.array_types import Array
from stressdsl.errors import Source, Span
from stressdsl.formats.tables.table_file import opened_from
from stressdsl.formats.words.options import WordOptions
from stressdsl.formats.words.table import WordTable
from stressdsl.prosody.columns import Column
from stressdsl.prosody.phones import Phone, Segments
from stressdsl.prosody.syllables import Morpheme
from stressdsl.read_summary import LeftOut, ReadSummary
from stressdsl.version import __version__

FEWEST_BYTES = 50_000  # a smaller file is read about as fast as its copy


def remembered(
    data: bytes, path: Path, sheet: str | None, options: WordOptions, read: Callable[[], WordTable]
) -> WordTable:
    """The table in a file with these bytes, from the cache if it is there and otherwise from `read`."""
    if len(data) < FEWEST_BYTES:
        return read()
    described = json.dumps([_readers(), path.suffix.lower(), sheet, asdict(options)], default=_in_order)
    key = sha256(sha256(data).digest() + described.encode()).hexdigest()[:40]
    if arrays := disk_cache.load(key):
        with suppress(KeyError, IndexError, TypeError, ValueError):  # it is some other file, under our name
            return _table_of(arrays, data, path, sheet)
    table = read()
    disk_cache.save(key, _arrays_of(table, path))
    return table


def _in_order(value: object) -> object:
    return sorted(value) if isinstance(value, frozenset) else repr(value)


@cache
def _readers() -> list[object]:
    """Stands for the code that reads a table, which may change while the version does not."""
    folder = Path(__file__).parents[1]
    files = sorted(
        path
        for pattern in ("*.py", "tables/*.py", "words/*.py", "words/*/*.tsv")
        for path in folder.glob(pattern)
    )
    return [__version__, sha256(b"".join(path.read_bytes() for path in files)).hexdigest()]


@dataclass(frozen=True)
class _TextOnDemand:
    """A table's text is needed only to show a row that is at fault."""

    name: str
    data: bytes
    path: Path
    sheet: str | None

    @cached_property
    def _source(self) -> Source:
        opened = opened_from(self.data, self.path, self.sheet)
        return opened if isinstance(opened, Source) else opened.source

    def line_span(self, line: int) -> Span:
        return self._source.line_span(line)


def _arrays_of(table: WordTable, path: Path) -> dict[str, Array]:
    phones = dict.fromkeys(phone for one in table.segments.values if one for phone in one.phones + one.coda)
    numbers = {phone: number for number, phone in enumerate(phones)}

    def plain(one: Segments | None) -> object:
        if one is None:
            return None
        parts = ([numbers[phone] for phone in part] for part in (one.onset, one.nucleus, one.coda))
        return [*parts, one.shape, one.shares_coda]

    columns: list[Column[Any]] = [
        table.shapes,
        table.forms,
        table.morphemes,
        table.boundaries,
        *table.tags.values(),
    ]
    described = {
        "summary": asdict(replace(table.summary, file=table.summary.file.removeprefix(str(path)))),
        "values": [column.values for column in columns],
        "tags": list(table.tags),
        "numbers": list(table.numbers),
        "phones": list(phones),
        "segments": list(map(plain, table.segments.values)),
        "weight_is_transcribed": table.weight_is_transcribed,
    }
    return {
        "described": np.frombuffer(json.dumps(described, default=_in_order).encode(), np.uint8),
        "lines": table.lines.astype(np.uint32),
        "columns": np.array([column.numbers for column in columns], np.uint32),
        "figures": np.array([table.counts, *table.numbers.values()]),
        "segments": table.segments.numbers.astype(np.min_scalar_type(len(table.segments.values))),
    }


def _table_of(arrays: Mapping[str, Array], data: bytes, path: Path, sheet: str | None) -> WordTable:
    described = json.loads(arrays["described"].tobytes())
    summary = _summary_of(described["summary"], path)
    phones = [Phone(symbol, frozenset(properties)) for symbol, properties in described["phones"]]

    def segments_of(plain: Sequence[Any] | None) -> Segments | None:
        if plain is None:
            return None
        onset, nucleus, coda = (tuple([phones[number] for number in part]) for part in plain[:3])
        return Segments(onset, nucleus, coda, frozenset(plain[3]), plain[4])

    shapes, forms, morphemes, boundaries, *tags = map(
        Column, described["values"], arrays["columns"].astype(np.intp)
    )
    counts, *numbers = arrays["figures"]
    return WordTable(
        _TextOnDemand(summary.file, data, path, sheet),
        summary,
        lines=arrays["lines"].astype(np.intp),
        shapes=shapes,
        forms=forms,
        counts=counts,
        numbers=dict(zip(described["numbers"], numbers, strict=True)),
        tags=dict(zip(described["tags"], tags, strict=True)),
        morphemes=morphemes.map(lambda own: tuple(Morpheme(*one) for one in own)),
        boundaries=boundaries.map(tuple),
        segments=Column(list(map(segments_of, described["segments"])), arrays["segments"].astype(np.intp)),
        weight_is_transcribed=described["weight_is_transcribed"],
    )


def _summary_of(plain: Mapping[str, Any], path: Path) -> ReadSummary:
    """Its `file` was stored without the path, since the same bytes may be found anywhere."""
    fields: dict[str, Any] = {
        name: tuple(one) if isinstance(one, list) else one for name, one in plain.items()
    }
    left_out = tuple(LeftOut(one["cause"], tuple(one["lines"])) for one in plain["left_out"])
    return replace(ReadSummary(**fields), file=f"{path}{plain['file']}", left_out=left_out)
