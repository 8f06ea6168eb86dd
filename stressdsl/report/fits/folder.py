"""The folder of a fit: replacing all that an earlier fit wrote there, and nothing of the user's."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from stressdsl.errors import StressError
from stressdsl.files import refuse_to_replace, write_together
from stressdsl.phrases import some
from stressdsl.report.page import PAGE
from stressdsl.simulation.storage.folder import MANIFEST

WRITTEN = "stressdsl-fit.json"  # a hash of each file as it was written
_OUR_NAMES = re.compile(
    r"(weights|fits|forms|misfits|residuals|predictions|standings|nested|underlying)\.csv"
    r"|(fit|weights|predictions)(-\d+)?\.(svg|pdf|png)|fitted(-\d+)?\.stress|weights\.tex|report\.html"
)


def refuse_if_taken(folder: Path, overwrite: bool) -> None:
    """Raises StressError unless a fit may be written there."""
    if (folder / MANIFEST).exists():
        raise StressError(f"{folder} holds the results of a simulation", hint="Choose another folder.")
    if not (overwrite and folder.is_dir()):
        hint = "Choose another folder, or replace an earlier fit with --force (in Python, overwrite=True)."
        refuse_to_replace(folder, hint, is_folder=True)


def replace_earlier_fit(folder: Path, files: Mapping[str, str | bytes]) -> None:
    """Writes these files, and removes the earlier fit's others. One that was edited is the user's."""
    folder.mkdir(parents=True, exist_ok=True)
    earlier = _earlier_files(folder)
    if in_the_way := [name for name in files if (folder / name).exists() and name not in earlier]:
        raise StressError(
            f"{folder} has files that you made or changed, which this fit would replace: {some(in_the_way)}",
            hint="Nothing was changed. Move or rename them, or choose another folder.",
        )
    contents = {name: one.encode() if isinstance(one, str) else one for name, one in files.items()}
    hashes = {name: sha256(content).hexdigest() for name, content in contents.items()}
    contents[WRITTEN] = json.dumps(hashes, indent=2).encode()
    write_together({folder / name: content for name, content in contents.items()})
    for name in earlier - contents.keys():
        (folder / name).unlink(missing_ok=True)


def _earlier_files(folder: Path) -> set[str]:
    """The names of those that a fit wrote, and that are still as it wrote them."""
    present = [path for path in folder.iterdir() if _OUR_NAMES.fullmatch(path.name) and path.is_file()]
    with suppress(OSError, ValueError, AttributeError):
        hashes = json.loads((folder / WRITTEN).read_bytes())
        return {
            path.name for path in present if hashes.get(path.name) == sha256(path.read_bytes()).hexdigest()
        }
    # With no list, a fit is known by its page, and its files by having been written together with that.
    page = folder / PAGE
    if page not in present or b"<title>Fitted grammar</title>" not in page.read_bytes():
        return set()
    return {path.name for path in present if abs(path.stat().st_mtime - page.stat().st_mtime) < 5}
