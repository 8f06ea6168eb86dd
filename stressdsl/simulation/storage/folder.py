"""A folder of results: filled batch by batch, so that a broken run resumes, and never overwritten."""

from __future__ import annotations

import errno
import json
import os
import shutil
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np

from stressdsl.errors import StressError
from stressdsl.files import PARTIAL_PREFIX, is_litter, refuse_to_replace, whole_file, write_together
from stressdsl.model import Model, Pattern, Study
from stressdsl.simulation.results import Results
from stressdsl.simulation.running import Finished, draw_seed, versions
from stressdsl.simulation.storage.csv_files import summary_tables, write_tables

FORMAT = 1
MANIFEST, RESULTS, BATCHES = "stressdsl.json", "results.json", "batches"
LOCK = ".stressdsl-lock"
_ELSEWHERE = "Nothing was changed. Choose another folder, or remove this one yourself."


class ResultFolder:
    """The folder that one study's results are written to."""

    def __init__(self, path: Path, study: Study, seed: int | None, read_model: Callable[[str], Model]):
        """Claims an empty or missing folder, or takes up this study's own, with its seed unless given one.

        `read_model` turns the text of a saved model back into a model.
        """
        self.path, self._study, self._read_model = path, study, read_model
        self._model_files = [path / name for name in model_names(len(study.runs))]
        described = [(str(_seeded(model, None)), model.params) for model in study.runs]
        self._hash = sha256(json.dumps(described).encode()).hexdigest()
        if not (path / MANIFEST).exists():
            refuse_to_replace(path, f"It is not a result folder. {_ELSEWHERE}", is_folder=True)
            path.mkdir(parents=True, exist_ok=True)
        with self.locked():
            if not (path / MANIFEST).exists():
                self.seed: int = draw_seed() if seed is None else seed
                self._begin()
            manifest = read_manifest(path)
            is_of_this_code = (manifest["versions"], manifest["engine"]) == (versions(), _engine())
            self._refuse_unless_ours(manifest, seed, is_of_this_code)
            self.seed = manifest["seed"]
            if not (self.is_complete or is_of_this_code):
                # Batches from other code could differ from ours, and a mixture could never be repeated.
                if (path / BATCHES).exists():
                    shutil.rmtree(path / BATCHES)
                self._begin()

    def _begin(self) -> None:
        """The models are saved first, since they say whose folder this is."""
        self._write_manifest()
        self._write_models([str(_seeded(model, self.seed)) for model in self._study.runs])

    def _write_models(self, texts: Sequence[str]) -> None:
        self._model_files[0].parent.mkdir(exist_ok=True)
        for path, text in zip(self._model_files, texts, strict=True):
            write_together({path: text})

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keeps other runs out of an unfinished folder. The system frees the lock if this process dies."""
        from filelock import FileLock, Timeout

        with ExitStack() as stack:
            try:
                if not self.is_complete:
                    stack.enter_context(FileLock(self.path / LOCK, timeout=0))
            except Timeout:
                hint = "Wait for it to finish, or choose another folder."
                raise StressError(f"another run is writing to `{self.path}`", hint=hint) from None
            except OSError as error:
                # Network drives and clusters often have no locks, and each says so with its own error.
                # The run then goes on unguarded, since every file is still written whole or not at all.
                if error.errno == errno.EACCES:
                    raise
            yield
        if self.is_complete:
            with suppress(OSError):
                (self.path / LOCK).unlink()

    def _write_manifest(self, **more: object) -> None:
        content = {"format": FORMAT, "model": self._hash, "seed": self.seed, "versions": versions()}
        with whole_file(self.path / MANIFEST) as file:
            json.dump(content | {"engine": _engine()} | more, file, indent=2)

    def _has_our_models(self) -> bool:
        """Whether the saved models, read back, are the study's. How a model is printed may change."""
        if self._saved_models != set(self._model_files):
            return False
        if self.is_complete:
            swept = [run.params for run in open_results(self.path).runs]
            if swept != [dict(model.params) for model in self._study.runs]:
                return False
        try:
            saved = (self._read_model(path.read_text("utf-8", "replace")) for path in self._model_files)
            return all(
                _as_simulated(one) == _as_simulated(own)
                for one, own in zip(saved, self._study.runs, strict=True)
            )
        except StressError:
            return False

    @property
    def _saved_models(self) -> set[Path]:
        return {*self.path.glob("model.stress"), *self.path.glob("models/run-*.stress")}

    def _refuse_unless_ours(self, manifest: dict[str, Any], seed: int | None, is_of_this_code: bool) -> None:
        # Other code's batches are never used. If it saved no model either, only its seed is left to keep.
        is_as_if_empty = not (is_of_this_code or self.is_complete or self._saved_models)
        if not (manifest["model"] == self._hash or is_as_if_empty or self._has_our_models()):
            raise StressError(
                f"`{self.path}` holds the results of another model, or of other settings", hint=_ELSEWHERE
            )
        if seed not in (None, manifest["seed"]):
            raise StressError(
                f"`{self.path}` holds results for the seed {manifest['seed']}, not {seed}", hint=_ELSEWHERE
            )

    @property
    def is_complete(self) -> bool:
        return (self.path / RESULTS).exists()

    def load(self, name: str) -> dict[str, np.ndarray] | None:
        try:
            with open(self.path / BATCHES / f"{name}.npz", "rb") as file, np.load(file) as arrays:
                return dict(arrays)
        except (FileNotFoundError, zipfile.BadZipFile, EOFError, ValueError):  # a power cut can leave it torn
            return None

    def save(self, name: str, rows: dict[str, np.ndarray]) -> None:
        (self.path / BATCHES).mkdir(exist_ok=True)
        with whole_file(self.path / BATCHES / f"{name}.npz", "wb") as file:
            np.savez(file, allow_pickle=False, **rows)

    def complete(self, results: Results, finished: list[Finished]) -> None:
        """Writes the models, the tables and the results."""
        self._write_models(results.models)
        write_tables(self.path, self._study, results, finished, self.load)
        kept = (one for one in sorted([*self.path.glob("*.csv"), *self._model_files]) if not is_litter(one))
        self._write_manifest(
            sizes={one.relative_to(self.path).as_posix(): one.stat().st_size for one in kept}
        )
        self._write_json(results)  # last, since it marks the folder as complete

    def amend(self, results: Results, table: str) -> None:
        """Saves results that have gained one table since the folder was completed."""
        write_together({self.path / name: text for name, text in summary_tables(results, [table]).items()})
        self._write_json(results)

    def _write_json(self, results: Results) -> None:
        with whole_file(self.path / RESULTS) as file:
            json.dump(results.to_json(), file, ensure_ascii=False)
            file.flush()
            os.fsync(file.fileno())

    def tidy(self) -> None:
        """Once complete, every batch is in the tables."""
        shutil.rmtree(self.path / BATCHES, ignore_errors=True)
        for leftover in self.path.rglob(PARTIAL_PREFIX + "*"):
            leftover.unlink(missing_ok=True)


def _seeded(model: Model, seed: int | None) -> Model:
    return replace(model, plan=replace(model.plan, seed=seed))


def _as_simulated(model: Model) -> Model:
    """Without its seed, or the declarations that learners never meet."""

    def uncounted(one: Pattern) -> Pattern:
        return replace(one, counts=None)

    teachers = tuple(uncounted(one) if isinstance(one, Pattern) else one for one in model.teachers)
    patterns = tuple(map(uncounted, model.patterns))
    return replace(_seeded(model, None), grammars=(), patterns=patterns, teachers=teachers)


def _engine() -> str:
    from stressdsl.engine.batches import ENGINE_VERSION

    return ENGINE_VERSION


def model_names(runs: int) -> list[str]:
    return ["model.stress"] if runs == 1 else [f"models/run-{number + 1}.stress" for number in range(runs)]


@contextmanager
def _reading(path: Path) -> Iterator[Any]:
    try:
        yield json.loads(path.read_text(encoding="utf-8-sig"))
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        raise StressError(f"`{path}` is damaged: {error}") from None


def read_manifest(folder: Path) -> dict[str, Any]:
    if not (folder / MANIFEST).is_file():
        raise StressError(
            f"`{folder}` is not a result folder: it has no {MANIFEST}", hint="`simulate --out DIR` makes one."
        )
    with _reading(folder / MANIFEST) as manifest:
        if manifest["format"] != FORMAT:
            raise StressError(
                f"`{folder}` has format {manifest['format']}, and this stressdsl reads {FORMAT}",
                hint="Upgrade stressdsl.",
            )
        return {
            "model": manifest["model"],
            "seed": int(manifest["seed"]),
            "versions": dict(manifest["versions"]),
            "engine": manifest.get("engine"),
            "sizes": {name: int(size) for name, size in manifest.get("sizes", {}).items()},
        }


def open_results(folder: str | Path) -> Results:
    """The results that `simulate` saved in a folder."""
    path = Path(folder)
    read_manifest(path)
    if not (path / RESULTS).is_file():
        raise StressError(
            f"the run in `{path}` is not finished", hint="Repeat its `simulate` command to carry on."
        )
    with _reading(path / RESULTS) as content:
        results = Results.from_json(content)
        if not set(results.best_runs or [0]) <= set(range(len(results.runs))):
            raise ValueError("runs are missing")
    files = [path / name for name in model_names(len(results.runs))]
    return replace(
        results, models=[file.read_text("utf-8", "replace") if file.is_file() else "" for file in files]
    )
