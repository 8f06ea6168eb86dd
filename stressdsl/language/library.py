"""Reads the bundled library into the catalogue of known patterns."""

from __future__ import annotations

import re
from collections import defaultdict
from functools import cache

from stressdsl.bundled import bundled
from stressdsl.language.resolve.resolver import Resolver
from stressdsl.language.resolve.scopes import Declared, select
from stressdsl.language.sweeps import parsed_overrides
from stressdsl.language.syntax.modules import link, read_source
from stressdsl.language.syntax.parser import parse
from stressdsl.model.catalogue import Catalogue, KnownPattern


@cache
def library_patterns() -> Catalogue:
    """Schematic patterns come first. A file whose name ends in `languages` holds real ones."""
    found: list[tuple[str, Declared, Resolver]] = []
    surveys: dict[tuple[str, str], list[str]] = defaultdict(list)
    for name, path in bundled("grammars").items():
        source = read_source(path)
        if re.search(r"(?m)^(pattern|counts) ", source.text):
            resolver = Resolver(link(parse(source), path.parent, path), parsed_overrides({"con": "{}"}))
            found += [(name, declared, resolver) for declared in resolver.scope.single("pattern")]
            for counts in resolver.scope.own["counts"].values():
                for key, count in counts.body.entries("{ Initial: 92 }"):
                    members = select("pattern", key)
                    if len(members) == 1 and count.number("a count"):
                        surveys[members[0].library, members[0].name].append(counts.name)
    found.sort(key=lambda entry: (entry[0].endswith("languages"), not surveys[entry[0], entry[1].name]))
    return [
        KnownPattern(
            declared.name,
            file,
            resolver.patterns.recipe(declared),
            (declared.name,) if file.endswith("languages") else tuple(surveys[file, declared.name]),
        )
        for file, declared, resolver in found
    ]
