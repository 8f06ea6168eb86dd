"""Finding the files of a finished result folder that are missing or cut short, and restoring those we can."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from stressdsl.files import write_together
from stressdsl.simulation.results import Results
from stressdsl.simulation.storage.csv_files import summary_tables
from stressdsl.simulation.storage.folder import model_names, read_manifest


class Damage(NamedTuple):
    """The files that a result folder was found to lack."""

    restored: list[str]
    lost: list[str]  # only running the learners again gives these


def repair_folder(folder: Path, results: Results) -> Damage:
    """Restores the tables that follow from the results, and names any other file that is missing or short.

    A file that a user has edited is left as it is.
    """
    expected = ["learners.csv", *model_names(len(results.runs))]
    expected += ["forms.csv"] if any(run.patterns for run in results.runs) else []
    expected += ["chain_learners.csv"] if any(run.chain_history for run in results.runs) else []
    sizes, restored = read_manifest(folder)["sizes"] or dict.fromkeys(expected), []
    for name, content in summary_tables(results).items():
        whole = content.encode()
        found = (folder / name).read_bytes() if (folder / name).is_file() else b""
        if found != whole and whole.startswith(found):
            write_together({folder / name: whole})
            restored.append(name)
    lost = [name for name, size in sizes.items() if name not in restored and _is_short(folder / name, size)]
    return Damage(restored, lost)


def _is_short(path: Path, size: int | None) -> bool:
    """Where its size was not recorded, a whole file is known only by its last line end."""
    if not path.is_file() or not path.stat().st_size:
        return True
    if size is not None:
        return path.stat().st_size < size
    with open(path, "rb") as file:
        file.seek(-1, 2)
        return file.read() != b"\n"
