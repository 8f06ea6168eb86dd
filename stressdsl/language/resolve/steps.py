"""Resolves the steps of a pattern that place stresses and feet."""

from __future__ import annotations

from typing import Literal

from stressdsl import limits
from stressdsl.language.resolve.constraints import EDGES
from stressdsl.language.resolve.sequences import Sequences
from stressdsl.language.resolve.values import Value
from stressdsl.prosody.constraints.terms import Edge
from stressdsl.prosody.patterns.steps import (
    ChangeWeight,
    Counted,
    Extrametrical,
    Footing,
    RemoveSecondaries,
    Sought,
    Step,
    Stress,
    StressEvery,
)
from stressdsl.prosody.syllables import PRIMARY, SECONDARY, STRESSED

_HEADS: tuple[Literal["trochee", "iamb"], ...] = ("trochee", "iamb")
_SIDES = ("leftmost", "rightmost")


def metrical_step(action: Value, read: Sequences) -> Step:
    parts = action.parts
    if action.kind in ("feet", "one_foot"):
        *weighted, head = parts[0].parts
        moraic = bool(weighted and weighted[0].choice(["moraic"]))
        skipping = _count(parts[3].parts[0], "the syllables skipped", 0) if len(parts) > 3 and parts[3] else 0
        kind, start = head.choice(_HEADS), parts[1].choice(EDGES)
        return Footing(kind, start, action.kind == "feet", moraic, bool(parts[2]), skipping)
    if action.kind == "extrametrical":
        count, in_feet, edge, only = parts
        of = read.syllable_class(only) if only else None
        return Extrametrical(
            _count(count, "the number made extrametrical", 0), edge.choice(EDGES), bool(in_feet), of
        )
    if action.kind in ("lengthen", "shorten"):
        contexts = tuple(read.sequence(context, context=True) for context in parts[1:])
        return ChangeWeight(action.kind == "lengthen", read.syllable_class(parts[0]), contexts)
    if action.kind == "remove":
        return RemoveSecondaries(tuple(read.sequence(context, context=True) for context in parts))
    first = parts[0].parts
    lone_class = (
        len(parts) == 1 and parts[0].kind == "target" and not any(first[1:]) and read.is_class(first[0])
    )
    if action.kind == "secondary" and lone_class:
        return StressEvery(read.syllable_class(first[0]))
    return Stress(
        PRIMARY if action.kind == "primary" else SECONDARY, tuple(_target(part, read) for part in parts)
    )


def _count(value: Value, what: str, least: int = 1) -> int:
    return value.integer(what, least, limits.SYLLABLES)


def _target(target: Value, read: Sequences) -> Counted | Sought:
    if target.kind == "counted":
        which, in_feet, named_edge = target.parts
        edge = named_edge.choice(EDGES)
        if which.dereference().kind == "reference" and not which.dereference().parts:
            return Sought(read.syllable_class(which), edge, edge, None, bool(in_feet))
        return Counted(_count(which, "a position"), edge, bool(in_feet))
    first, second, within = target.parts
    side: Edge | None = None
    if second or not (within or read.is_class(first)) or first.is_word(*_SIDES):
        side = "left" if first.choice(_SIDES) == "leftmost" else "right"
    of = read.syllable_class(second or first) if second or not side else STRESSED
    if within:
        size, in_feet, named_edge = within.parts
        edge = named_edge.choice(EDGES)
        return Sought(of, side or edge, edge, _count(size, "a window's size"), bool(in_feet))
    if side is None:
        name = first.span.text
        raise first.error(
            f"a word can have several `{name}` syllables: say which", f"For example: leftmost {name}"
        )
    return Sought(of, side, side)
