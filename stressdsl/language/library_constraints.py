"""The constraints of the bundled library, as further ones that a model could have."""

from __future__ import annotations

import re
from dataclasses import replace
from functools import cache

from stressdsl.bundled import bundled
from stressdsl.language.loading import resolver_of
from stressdsl.language.resolve.distinctions import Distinctions
from stressdsl.language.resolve.resolver import Resolver
from stressdsl.language.sweeps import parsed_overrides
from stressdsl.language.syntax.modules import link, read_source
from stressdsl.language.syntax.parser import parse
from stressdsl.model import Model
from stressdsl.prosody.constraints.terms import Constraint


@cache
def _every_constraint() -> tuple[Constraint, ...]:
    """Each is named with its file, as in `gordon.Lapse`."""
    found = []
    for name, path in bundled("grammars").items():
        source = read_source(path)
        if re.search(r"(?m)^constraints? ", source.text):
            resolver = Resolver(link(parse(source), path.parent, path), parsed_overrides({"con": "{}"}))
            for declared in resolver.scope.single("constraint"):
                found.append(replace(resolver.constraints.resolve(declared), name=f"{name}.{declared.name}"))
    return tuple(found)


def constraints_for(model: Model) -> list[Constraint]:
    """Those with a definition that the model lacks, each once, and that have a meaning for its words."""
    resolver = resolver_of(model.origin)
    resolver.word_weights  # noqa: B018 (it reads the lexicons)
    tables, found = resolver.word_tables, {replace(one, name=""): one for one in model.space.constraints}
    own = len(found)
    for one in _every_constraint():
        if not tables.lexicons or tables.distinctions.covers(Distinctions.of([one])):
            found.setdefault(replace(one, name=""), one)
    return list(found.values())[own:]
