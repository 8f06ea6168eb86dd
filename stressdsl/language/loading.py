"""From a file or a text to a study. `stressdsl.load` adds a look at its claims."""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import takewhile
from pathlib import Path
from typing import Any

from stressdsl.errors import Source, StressError
from stressdsl.formats.word_table import WordTable
from stressdsl.language.model import Overrides, Study
from stressdsl.language.modules import Module, is_stress_file, link, locate, read_source
from stressdsl.language.resolver import Resolver
from stressdsl.language.settings import SETTINGS
from stressdsl.language.sweeps import models_of, parsed_overrides, resolvers_of
from stressdsl.language.syntax import parse, source_of
from stressdsl.language.writing import quote_name, quote_text

_DECLARATION = re.compile(r"^(constraint|pattern|words) [^\t\n]*[={]", re.MULTILINE)


def read_study(
    file: str | Path, set: Overrides | None = None, *, distribution: str | Path | None = None
) -> Study:
    """Reads a `.stress` file, a bundled one by its name, or another tool's tableaux."""
    path = locate(file)
    if is_stress_file(path):
        source = read_source(path)
        return study_of(link(parse(source), path.parent, path), set, description_of(source))
    names = ", ".join(quote_name(str(name)) for name in (path, distribution) if name)
    module = link(parse(source_of(f"tableaux {names}", "<command>")), Path())
    try:
        return replace(study_of(module, set), name=path.stem)
    except StressError as error:
        span = error.diagnostics[0].span
        if span and _DECLARATION.search(span.source.text):
            message = f"`{path}` is read as another tool's tableaux, since its name does not end in .stress"
            raise StressError(message, hint=f"Rename it to {path.stem}.stress.") from None
        raise


def read_study_text(text: str, set: Overrides | None = None, *, folder: str | Path = ".") -> Study:
    """Reads the text of a `.stress` file. Its relative paths start from `folder`."""
    source = source_of(text)
    return study_of(link(parse(source), Path(folder)), set, description_of(source))


def read_words(path: Path, set: Overrides, **defaults: Any) -> WordTable:
    """Reads a table of words with no `.stress` file. `set` has its settings, and `defaults` its options."""
    settings = {f"table.{name.removeprefix('table.')}": value for name, value in set.items()}
    resolver = Resolver(link([], Path()), parsed_overrides(settings))
    return resolver.tables.words(resolver.value(quote_text(str(path))), **defaults)


def read_forms(path: Path, set: Overrides | None = None) -> Study:
    """A table of words as a study of one pattern. `set` has the settings of the table and of `gen`."""
    name = quote_text(str(path))
    text = f"words {{ list = {name} }}; pattern {quote_name(path.stem)} {{ forms {name} }}"
    of_table = SETTINGS["table"].keys() - SETTINGS["gen"].keys()
    settings = {f"table.{key}" if key in of_table else key: value for key, value in (set or {}).items()}
    return replace(study_of(link(parse(source_of(text, "<command>")), Path()), settings), name=path.stem)


def description_of(source: Source) -> str:
    comments = takewhile(lambda line: line.startswith("//"), source.text.lstrip("\ufeff \n").split("\n"))
    return "\n".join(line.lstrip("/").strip() for line in comments)


def study_of(module: Module, set: Overrides | None = None, description: str = "") -> Study:
    runs = models_of(list(resolvers_of(module, set)))
    return Study(module.name, description, runs, module, dict(set or {}))
