"""Expands a file's sweeps into runs, one for each combination of swept values."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import combinations, product

from stressdsl import limits
from stressdsl.errors import Span
from stressdsl.language.resolve.memo import Memo
from stressdsl.language.resolve.resolver import Resolver
from stressdsl.language.resolve.scopes import select
from stressdsl.language.resolve.values import Value
from stressdsl.language.syntax.modules import Module
from stressdsl.language.syntax.parser import Node, parse_value, source_of
from stressdsl.model import Overrides
from stressdsl.model.spelling import quote_name


def resolvers_of(
    module: Module, set: Overrides | None = None, memo: Memo | None = None
) -> Iterator[Resolver]:
    """A resolver for each run. `set` overrides parameters and settings, and ends a sweep over them."""
    fixed, memo = parsed_overrides(set or {}), memo or Memo()
    names = Resolver(module, fixed, memo=memo)
    pinned = [
        key for name, (_, node) in fixed.items() for key in _keys(name, [Value(node, names.scope)], names)
    ]
    sweeps: dict[str, tuple[Span, list[Value]]] = {}
    swept: list[str] = []
    swept_constraints: list[Node] = []
    for statement in names.statements("sweep"):
        name, given = statement.parts
        text = name.node.text
        if text == "con":  # even if `set` picks one of the sets, which then joins the rest of `con`
            swept_constraints = [value.node for value in _swept_values(given)]
        if text.rpartition(".")[2] in pinned or text in fixed:
            continue
        values = [entry.parts[0] for entry in given.parts] if text in names.bundles else _swept_values(given)
        for key in _keys(text, values, names):
            if key in swept:
                raise name.error(f"`{key}` is set by two sweeps")
            if key in pinned:
                hint = f"To end the sweep, set all of `{text}`, as in {text}={{{key}: ...}}."
                if text in names.bundles:
                    hint = f"Pick one of its values too, as in {text}={values[0].node.text}."
                raise name.error(f"this sweep sets `{key}`, so it cannot also be given a single value", hint)
            swept.append(key)
        sweeps[text] = name.span, values
        if (runs := math.prod(len(values) for _, values in sweeps.values())) > limits.RUNS:
            raise statement.error(f"the sweeps make {runs:,} runs, and the limit is {limits.RUNS:,}")
    if not sweeps:
        yield Resolver(module, fixed, swept_constraints, memo) if swept_constraints else names
        return
    for combination in product(*(values for _, values in sweeps.values())):
        chosen = dict(zip(sweeps, combination, strict=True))
        overrides = fixed | {name: (sweeps[name][0], value.node) for name, value in chosen.items()}
        params = {name: _shown(value) for name, value in chosen.items()}
        yield Resolver(module, overrides, swept_constraints, memo, params)


def _keys(name: str, values: Sequence[Value], names: Resolver) -> list[str]:
    """What giving `name` these values sets: for a whole block or a bundle, each setting that they mention."""
    if name in names.bundles:
        settings = (setting for value in values for setting in names.bundles[name][value.node.text].items())
        keys = (key for own, (_, node) in settings for key in _keys(own, [Value(node, names.scope)], names))
        return list(dict.fromkeys(keys))
    if name not in names.settings_by_block or name in names.scope.param_names():
        return [name.rpartition(".")[2]]
    entries = (entry for value in values for entry in value.entries("{ stresses: 1, feet: none }"))
    return list(dict.fromkeys(key.word() for key, _ in entries))


def parsed_overrides(overrides: Overrides) -> dict[str, tuple[Span, Node]]:
    sources = {name: source_of(f"{name}={value}", "--set") for name, value in overrides.items()}
    return {
        name: (Span(source, 0, len(str(name))), parse_value(source, len(str(name)) + 1))
        for name, source in sources.items()
    }


def _swept_values(values: Value) -> list[Value]:
    found = _subsets(values) if values.kind == "subsets" else values.items(limits.RUNS)
    if not found:
        raise values.error("this sweep has no values")
    labels = [value.label() for value in found]
    for place, value in enumerate(found):
        if labels.index(labels[place]) < place:
            raise value.error(f"`{labels[place]}` is in the sweep twice")
    return found


def _subsets(subsets: Value) -> list[Value]:
    listed = subsets.parts[0].dereference()
    members: Sequence[str] = [item.span.text for item in listed.items()]
    if listed.kind != "list":
        members = [quote_name(declared.name) for declared in select("constraint", listed)]
    for item in listed.items():
        select("constraint", item)
    if 2 ** len(members) > limits.RUNS:
        raise subsets.error(
            f"{len(members)} constraints have too many subsets: the limit is {limits.RUNS:,} runs"
        )
    chosen = (subset for size in range(len(members) + 1) for subset in combinations(members, size))
    return [
        Value(parse_value(source_of("{" + ", ".join(subset) + "}", "<sweep>")), subsets.scope)
        for subset in chosen
    ]


def _shown(value: Value) -> float | str:
    label = value.label()
    if value.dereference().node.quoted or not label.lstrip("-")[:1].isdigit():
        return label
    try:
        return int(label) if label.lstrip("-").isdigit() else float(label)
    except ValueError:
        return label
