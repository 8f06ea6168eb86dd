"""Reads the bundled library into the catalogue of known patterns."""

from __future__ import annotations

import re
from collections import defaultdict
from functools import cache

from stressdsl.bundled import bundled
from stressdsl.language.resolve.counts import counts_in
from stressdsl.language.resolve.resolver import Resolver
from stressdsl.language.resolve.scopes import Declared
from stressdsl.language.sweeps import parsed_overrides
from stressdsl.language.syntax.modules import link, read_source
from stressdsl.language.syntax.parser import comment_on, parse
from stressdsl.model.catalogue import Catalogue, KnownPattern


@cache
def library_patterns() -> Catalogue:
    """Schematic patterns come first, and then those that have records of languages."""
    found: list[tuple[str, Declared, Resolver]] = []
    surveys: dict[tuple[str, str], list[str]] = defaultdict(list)
    for name, path in bundled("grammars").items():
        source = read_source(path)
        if re.search(r"(?m)^(pattern|counts) ", source.text):
            resolver = Resolver(link(parse(source), path.parent, path), parsed_overrides({"con": "{}"}))
            found += [(name, declared, resolver) for declared in resolver.scope.single("pattern")]
            for counts in resolver.scope.own["counts"].values():
                for count in counts_in(counts.body, resolver.records):
                    if len(count.patterns) == 1 and count.number:
                        surveys[count.patterns[0].library, count.patterns[0].name].append(counts.name)
    known = [
        KnownPattern(
            declared.name,
            file,
            resolver.patterns.recipe(declared),
            tuple(surveys[file, declared.name]),
            tuple(resolver.records.of(declared).values()),
            comment_on(declared.span),
            _declaration(declared),
        )
        for file, declared, resolver in found
    ]
    return sorted(known, key=lambda one: (bool(one.languages), not one.surveys))


def _declaration(pattern: Declared) -> str:
    start = pattern.span.start
    return f"pattern {pattern.span.source.text[start : pattern.body.span.end]}"
