"""From a file or a text to a study. `stressdsl.load` adds a look at its claims."""

from __future__ import annotations

import re
from dataclasses import replace
from functools import cache
from itertools import islice, takewhile
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from stressdsl.collector import collector_paused
from stressdsl.errors import Source, StressError
from stressdsl.formats.words.table import WordTable
from stressdsl.language.resolve.memo import Memo
from stressdsl.language.resolve.resolver import Resolver
from stressdsl.language.sweeps import parsed_overrides, resolvers_of
from stressdsl.language.syntax.modules import Module, is_stress_file, link, locate, read_source
from stressdsl.language.syntax.parser import Node, parse, source_of
from stressdsl.model import Origin, Overrides, Study
from stressdsl.model.settings import SETTINGS
from stressdsl.model.spelling import quote_name, quote_text

_DECLARATION = re.compile(r"^(constraint|pattern|words) [^\t\n]*[={]", re.MULTILINE)
# A model is plain data. While it lives, this keeps what resolved it, to look up further names in.
_RESOLVERS: WeakKeyDictionary[Origin, Resolver] = WeakKeyDictionary()


def read_study(
    file: str | Path, set: Overrides | None = None, *, distribution: str | Path | None = None
) -> Study:
    """Reads a `.stress` file, a bundled one by its name, or another tool's tableaux."""
    path, overrides = locate(file), dict(set or {})
    if is_stress_file(path):
        return study_of(Origin(read_source(path), path.parent, path, overrides))
    names = ", ".join(quote_name(str(name)) for name in (path, distribution) if name)
    try:
        study = study_of(Origin(source_of(f"tableaux {names}", "<command>"), Path(), None, overrides))
        return replace(study, name=path.stem)
    except StressError as error:
        span = error.diagnostics[0].span
        if span and _DECLARATION.search(span.source.text):
            message = f"`{path}` is read as another tool's tableaux, since its name does not end in .stress"
            raise StressError(message, hint=f"Rename it to {path.stem}.stress.") from None
        raise


def read_study_text(text: str, set: Overrides | None = None, *, folder: str | Path = ".") -> Study:
    """Reads the text of a `.stress` file. Its relative paths start from `folder`."""
    return study_of(Origin(source_of(text), Path(folder), None, dict(set or {})))


def read_words(path: Path, set: Overrides, **defaults: Any) -> WordTable:
    """Reads a table of words with no `.stress` file. `set` has its settings, and `defaults` its options."""
    settings = {f"table.{name.removeprefix('table.')}": value for name, value in set.items()}
    resolver = Resolver(link([], Path()), parsed_overrides(settings))
    return resolver.word_tables.lexicon(resolver.value(quote_text(str(path))), **defaults).table


def read_forms(path: Path, set: Overrides | None = None) -> Study:
    """A table of words as a study of one pattern. `set` has the settings of the table and of `gen`."""
    name = quote_text(str(path))
    text = f"words {{ list = {name} }}; pattern {quote_name(path.stem)} {{ forms {name} }}"
    of_table = SETTINGS["table"].keys() - SETTINGS["gen"].keys()
    settings = {f"table.{key}" if key in of_table else key: value for key, value in (set or {}).items()}
    return replace(study_of(Origin(source_of(text, "<command>"), Path(), None, settings)), name=path.stem)


def description_of(source: Source) -> str:
    """The comment that opens the file."""
    comments = takewhile(lambda line: line.startswith("//"), source.text.lstrip("\ufeff \n").split("\n"))
    return "\n".join(line.lstrip("/").strip() for line in comments)


def study_of(origin: Origin, module: Module | None = None, memo: Memo | None = None) -> Study:
    """Resolves every run of the text. `module` is that text, where it is parsed already."""
    module = module or module_of(origin)
    resolvers = list(resolvers_of(module, origin.overrides, memo))

    @cache
    def fits_some_run(pattern: str) -> bool:
        """A pattern may have a form that one run's GEN lacks, so long as another run's has them all."""
        return any(resolver.has_fitting(pattern) for resolver in resolvers)

    runs = []
    for number, resolver in enumerate(resolvers):
        own = replace(origin, run=number)
        _RESOLVERS[own] = resolver
        with collector_paused():
            runs.append(resolver.model(own, fits_some_run))
    has_claims = bool(module.all("claim", "figure"))
    return Study(module.name, description_of(origin.source), tuple(runs), runs[0].origin, has_claims)


def with_overrides(study: Study, overrides: Overrides) -> Study:
    """The study, read again with these overrides as well as its own."""
    origin = origin_of(study)
    changed = study_of(replace(origin, overrides={**origin.overrides, **overrides}), module_of(origin))
    return replace(changed, name=study.name, description=study.description)


def origin_of(study: Study) -> Origin:
    """Raises StressError for a study that was made from one model."""
    if study.origin is None:
        raise StressError(
            "a model cannot be read again with other settings, unless it comes with its study",
            hint="Pass the study that it belongs to, or the name of its file.",
        )
    return study.origin


def module_of(origin: Origin) -> Module:
    """The parsed text."""
    if origin in _RESOLVERS:
        return _RESOLVERS[origin].scope.module
    return link(parse(origin.source), origin.folder, origin.path)


def resolver_of(origin: Origin) -> Resolver:
    """That of one run. For a model that was unpickled, it is made again from the text."""
    if origin not in _RESOLVERS:
        resolvers = resolvers_of(module_of(origin), origin.overrides)
        _RESOLVERS[origin] = next(islice(resolvers, origin.run, None))
    return _RESOLVERS[origin]


def statements_of(study: Study, *kinds: str) -> list[Node]:
    """The file's own statements of these kinds. A study of one model has none."""
    return module_of(study.origin).all(*kinds) if study.origin else []
