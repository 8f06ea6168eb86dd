"""Readings: other settings under which to try a study.

A file's own `reading`s, the variants of `reproduce` and the changes of `--sensitivity` are all of this kind.
"""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

from stressdsl.bundled import bundled
from stressdsl.errors import Problems, Span, StressError, suggest
from stressdsl.language.loading import module_of, origin_of, with_overrides
from stressdsl.language.resolve.values import Value
from stressdsl.language.settings.overrides import SELECTIONS, OverriddenFile
from stressdsl.language.sweeps import parsed_overrides
from stressdsl.language.syntax.modules import link, read_source
from stressdsl.language.syntax.parser import parse
from stressdsl.model import Study


@dataclass(frozen=True)
class Override:
    """A value that picks out runs of a sweep, or else overrides the file's as `--set` does."""

    label: str
    text: str
    span: Span


NamedOverrides = Mapping[str, Override]


@dataclass(frozen=True)
class Reading:
    """Another way to read a paper's unstated settings."""

    name: str
    settings: NamedOverrides


def overrides_of(entries: Iterable[tuple[Value, Value]], file: OverriddenFile) -> NamedOverrides:
    blocks = file.settings_by_block
    known = [*file.scope.param_names(), *SELECTIONS, *blocks, *file.bundles]
    known += [name for block, keys in blocks.items() for key in keys for name in (key, f"{block}.{key}")]
    found = {}
    for key, value in entries:
        name = key.node.text or key.span.text
        if name not in known:
            raise key.error(f"there is no parameter or setting `{name}`", suggest(name, known))
        if name in found:
            raise key.error(f"`{name}` is set twice")
        found[name] = Override(value.label(), value.dereference().span.text, value.span)
    return found


def readings_in(file: OverriddenFile) -> list[Reading]:
    found: dict[str, Reading] = {}
    with Problems() as problems:
        for title, body in (statement.parts for statement in file.statements("reading")):
            with problems.noted():
                if title.node.text in found:
                    raise title.error(f"the reading `{title.node.text}` is declared twice")
                if not body.parts:
                    raise title.error("this reading changes nothing", "Add settings, as in { start = 0 }.")
                entries = [(setting.parts[0], setting.parts[1]) for setting in body.parts]
                found[title.node.text] = Reading(title.node.text, overrides_of(entries, file))
    return list(found.values())


def own_readings(study: Study) -> list[Reading]:
    """Those that the study's file declares."""
    return readings_in(OverriddenFile(module_of(origin_of(study)), parsed_overrides(study.overrides)))


def read_under(study: Study, settings: NamedOverrides) -> Study:
    """The study with these settings too. A mistake in one of them is reported where it is written."""
    texts = {name: setting.text for name, setting in settings.items()}
    try:
        return with_overrides(study, texts)
    except StressError as error:
        places = {f"{name}={setting.text}": setting.span for name, setting in settings.items()}
        raise StressError(
            replace(one, span=places.get(one.span.source.text, one.span)) if one.span else one
            for one in error.diagnostics
        ) from None


def standard_readings(study: Study, names: Container[str] | None = None) -> Iterator[tuple[str, Study]]:
    """The study under each reading of the library's `assumptions` that is possible and makes a difference."""
    path = bundled("grammars")["assumptions"]
    for reading in readings_in(OverriddenFile(link(parse(read_source(path)), path.parent, path), {})):
        if names is None or reading.name in names:
            with suppress(StressError):  # listed tableaux have no lengths, for example
                changed = read_under(study, reading.settings)
                if changed.runs != study.runs:
                    yield reading.name, changed


def changed_studies(study: Study) -> list[tuple[str, Study]]:
    """Under the library's readings and then the file's own. One that would end a sweep is passed over."""
    own = [(reading.name, read_under(study, reading.settings)) for reading in own_readings(study)]
    swept = [run.params for run in study.runs]
    return [
        (name, one)
        for name, one in [*standard_readings(study), *own]
        if [run.params for run in one.runs] == swept
    ]
