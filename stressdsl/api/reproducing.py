"""`reproduce`, and choosing the studies for it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path

from stressdsl.api.arguments import takes_study
from stressdsl.api.loading import load
from stressdsl.bundled import bundled
from stressdsl.claims import replication
from stressdsl.claims.replication import DEFAULT_SEED as DEFAULT_SEED
from stressdsl.claims.replication import QUICK_SHARE as QUICK_SHARE
from stressdsl.claims.replication import VARIANT_SHARE as VARIANT_SHARE
from stressdsl.claims.replication import Replication as Replication
from stressdsl.errors import StressError
from stressdsl.language.lookup import Lookup
from stressdsl.language.syntax.modules import locate, read_source
from stressdsl.language.syntax.parser import parse
from stressdsl.model import Study
from stressdsl.simulation.running import versions as versions

reproduce = takes_study(replication.reproduce)


def chosen_studies(names: Sequence[str], overrides: Mapping[str, str]) -> dict[Path, dict[str, str]]:
    """The studies named, or all bundled ones with claims, each with the overrides that apply to it.

    All are read first, to find mistakes early.
    """
    paths = dict.fromkeys(map(locate, names)) or filter(_has_claims, bundled("examples").values())
    studies = {path: load(path) for path in paths}
    if len({path.stem for path in studies}) < len(studies):
        raise StressError("two of these studies have the same name", hint="Run them apart, or rename one.")
    params = {name for study in studies.values() for name in _params(study)}
    chosen = {}
    for path, study in studies.items():
        replication.refuse_without_claims(study)
        others = params - set(_params(study))
        chosen[path] = {name: value for name, value in overrides.items() if name not in others}
        if chosen[path]:
            load(path, chosen[path])
    return chosen


def _has_claims(path: Path) -> bool:
    """Without resolving the file, which may need data that are not bundled."""
    return any(statement.kind in ("claim", "figure") for statement in parse(read_source(path)))


def _params(study: Study) -> list[str]:
    return Lookup(study.model).declared("param")
