"""Reading a file's bytes as text, and writing a file so that it appears whole or not at all."""

from __future__ import annotations

import errno
import os
import secrets
import shutil
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from stressdsl.errors import Source, StressError

PARTIAL_PREFIX = ".stressdsl-partial-"


FileStamp = tuple[int, int] | None  # its size and when it was last changed; None if it is not there


def stamp_of(path: Path) -> FileStamp:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_size, status.st_mtime_ns


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with open(path, "rb") as file:
            data = file.read(limit + 1)
    except (OSError, ValueError) as error:
        raise StressError(f"cannot read `{path}`: {getattr(error, 'strerror', error)}") from None
    if len(data) > limit:
        raise StressError(f"`{path}` is larger than the limit of {limit // 1_000_000} MB")
    return data


def decoded(data: bytes, name: str) -> Source:
    """The text, with one kind of line end and one spelling for each accented letter."""
    from ftfy import guess_bytes

    try:
        text, encoding = guess_bytes(data)
    except UnicodeError:
        text, encoding = "\0", ""
    if "\0" in text:
        raise StressError(
            f"`{name}` is not text in UTF-8, Windows-1252 or UTF-16 with a byte-order mark",
            hint="Save it as text, with the encoding UTF-8.",
        )
    text = text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")
    return Source(name, unicodedata.normalize("NFC", text), encoding.removeprefix("sloppy-"))


@contextmanager
def whole_file(path: Path, mode: str = "w") -> Iterator[IO[Any]]:
    """Opens a draft beside the file, which takes the file's place once it is complete.

    A file that is replaced keeps its permissions, and a link to it stays a link.
    """
    options: dict[str, Any] = {} if "b" in mode else {"encoding": "utf-8", "newline": ""}
    target = Path(os.path.realpath(path))
    draft = target.with_name(PARTIAL_PREFIX + secrets.token_hex(6))
    try:
        if path.exists() and not path.is_file():  # a pipe or a device must not be replaced
            with open(path, mode, **options) as file:
                yield file
            return
        if target.exists() and not os.access(target, os.W_OK):
            raise PermissionError(errno.EACCES, "it is read-only")
        with open(draft, mode, **options) as file:
            yield file
            if target.exists():
                file.flush()
                os.fsync(file.fileno())
                with suppress(OSError):  # some drives have no permissions
                    shutil.copymode(target, draft)
        os.replace(draft, target)
    except OSError as error:
        hint = "What was there is kept. Once that is put right, repeat the command."
        raise StressError(f"cannot write `{path}`: {error.strerror or error}", hint=hint) from None
    finally:
        with suppress(OSError):
            draft.unlink()


def refuse_to_replace(path: Path, hint: str, *, is_folder: bool = False) -> None:
    """Raises StressError if writing that file, or into that folder, could replace something."""
    if is_folder and path.is_dir():
        if not all(map(is_litter, path.iterdir())):
            raise StressError(f"`{path}` already exists, and is not an empty folder", hint=hint)
    elif path.exists():
        raise StressError(
            f"`{path}` already exists" + (", and is not a folder" if is_folder else ""), hint=hint
        )


def is_litter(path: Path) -> bool:
    """Whether it is one of our drafts or locks, or something that a file manager leaves."""
    return path.name.startswith((".stressdsl-", ".DS_Store", "._", "Thumbs.db", "desktop.ini"))


def write_together(files: Mapping[Path, str | bytes]) -> None:
    """None takes its place until all are written."""
    with ExitStack() as stack:
        for path, content in files.items():
            file = stack.enter_context(whole_file(path, "wb" if isinstance(content, bytes) else "w"))
            file.write(content)
            file.flush()
