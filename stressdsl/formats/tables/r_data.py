"""A data frame that R has saved (.rda, .RData or .rds), as a table."""

from __future__ import annotations

import bz2
import gzip
import io
import lzma
import math
import warnings
import zlib
from pathlib import Path
from typing import Any

from stressdsl.errors import Source, StressError, missing_extra, suggest
from stressdsl.formats.tables.delimited import Row, Table, number_text, tidy, trimmed
from stressdsl.formats.tables.refusals import NeedsSetting
from stressdsl.phrases import quoted, some

SUFFIXES = (".rda", ".rdata", ".rds")
MAX_UNPACKED_BYTES = 200_000_000


def read_data_frame(data: bytes, path: Path, name: str | None, how: str) -> Table:
    """The named data frame, or the only one. Its headings are line 1, so row N of the frame is line N + 1."""
    frames = _data_frames(data, path)
    if not frames:
        raise StressError(f"{path} has no data frame")
    if name is None and len(frames) > 1:
        raise NeedsSetting(
            f"{path} has several data frames: {some(list(frames))}", hint=how.format(next(iter(frames)))
        )
    if name is not None and name not in frames:
        hint = suggest(name, frames) or f"It has {some(list(frames))}."
        raise StressError(f"{path} has no data frame {quoted(name)}", hint=hint)
    frame = frames[name or next(iter(frames))]
    columns = [[str(heading), *_cells(column)] for heading, column in frame.items()]
    rows = [Row(line, trimmed(list(cells))) for line, cells in enumerate(zip(*columns, strict=True), 1)]
    source = Source(str(path), "\n".join("\t".join(row.cells) for row in rows))
    if not any(row.cells for row in rows):
        raise StressError(f"{path} has only empty cells")
    return Table(source, "\t", [row for row in rows if row.cells])


def _data_frames(data: bytes, path: Path) -> dict[str, Any]:
    """The library only parses the file. Nothing in it is run."""
    try:
        import pandas
        import rdata
    except ImportError:
        raise missing_extra("reading R's data files needs the library rdata", "r") from None
    unpacked = _unpacked(data, path)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # such as that a tibble is read as a plain data frame
            parsed = rdata.parser.parse_data(
                unpacked, extension=".rds" if path.suffix.lower() == ".rds" else ".rda"
            )
            content = rdata.conversion.convert(parsed, default_encoding="utf-8")
    except Exception as error:  # the library raises many kinds for a damaged file
        raise _unreadable(path, error) from None
    named = content if isinstance(content, dict) else {path.stem: content}
    return {str(name): one for name, one in named.items() if isinstance(one, pandas.DataFrame)}


def _unpacked(data: bytes, path: Path) -> bytes:
    """Here and not in the library, so that a small file cannot fill the memory."""
    for start, opened in ((b"\x1f\x8b", gzip.open), (b"BZh", bz2.open), (b"\xfd7zXZ", lzma.open)):
        if data.startswith(start):
            try:
                with opened(io.BytesIO(data)) as file:
                    data = file.read(MAX_UNPACKED_BYTES + 1)
            except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
                raise _unreadable(path, error) from None
    if len(data) > MAX_UNPACKED_BYTES:
        raise StressError(
            f"once it is uncompressed, {path} is larger than the limit of {MAX_UNPACKED_BYTES // 10**6} MB"
        )
    return data


def _unreadable(path: Path, error: Exception) -> StressError:
    return StressError(f"cannot read {path} as R data: {error}", hint="In R, save it with write.csv.")


def _cells(column: Any) -> list[str]:
    """NA is a blank."""
    return [
        ""
        if is_missing
        else number_text(value)
        if isinstance(value, float) and math.isfinite(value)
        else tidy(str(value))
        for value, is_missing in zip(column.tolist(), column.isna().tolist(), strict=True)
    ]
