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
from stressdsl.language.syntax.modules import locate
from stressdsl.model import Study
from stressdsl.simulation.running import versions as versions

reproduce = takes_study(replication.reproduce)


def chosen_studies(names: Sequence[str], overrides: Mapping[str, str]) -> dict[Path, dict[str, str]]:
    """The studies named, or all bundled ones with claims, each with the overrides that apply to it.

    All are read first, to find mistakes early.
    """
    paths = dict.fromkeys(locate(name) for name in names) or bundled("examples").values()
    studies = {path: study for path in paths if (study := load(path)).has_claims or names}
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


def _params(study: Study) -> list[str]:
    return Lookup(study.model).declared("param")
