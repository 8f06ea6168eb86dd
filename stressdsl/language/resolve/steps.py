"""Resolves the steps of a pattern that place stresses and feet."""

from __future__ import annotations

from dataclasses import replace
from typing import Literal

from stressdsl import limits
from stressdsl.language.resolve.constraints import EDGES
from stressdsl.language.resolve.sequences import Sequences
from stressdsl.language.resolve.values import Value
from stressdsl.prosody.constraints.sequences import Sequence
from stressdsl.prosody.constraints.terms import Edge
from stressdsl.prosody.patterns.recipes import Instruction, Like, Listed, WinnersOf
from stressdsl.prosody.patterns.restrictions import Matching
from stressdsl.prosody.patterns.steps import (
    ChangeWeight,
    Counted,
    Extrametrical,
    Footing,
    RemoveSecondaries,
    Sought,
    Step,
    Stress,
    StressAnywhere,
    StressEvery,
    Unattested,
)
from stressdsl.prosody.syllables import ANY, PRIMARY, SECONDARY, STRESSED

_HEADS: tuple[Literal["trochee", "iamb"], ...] = ("trochee", "iamb")
_SIDES = ("leftmost", "rightmost")
_MANNERS: dict[str, Literal["optionally", "repeatedly"]] = {
    "optional_step": "optionally",
    "repeated_step": "repeatedly",
}


def metrical_step(action: Value, read: Sequences) -> Step:
    parts = action.parts
    if action.kind in ("feet", "one_foot"):
        return _footing(action, read)
    if action.kind == "extrametrical":
        count, in_feet, edge, only = parts
        of = read.syllable_class(only) if only else None
        return Extrametrical(
            _count(count, "the number of extrametrical syllables or feet", 0),
            edge.choice(EDGES),
            bool(in_feet),
            of,
        )
    if action.kind in ("lengthen", "shorten"):
        return ChangeWeight(
            action.kind == "lengthen", read.syllable_class(parts[0]), _contexts(parts[1], read)
        )
    if action.kind == "remove":
        of = read.syllable_class(parts[0]) if parts[0] else ANY
        return RemoveSecondaries(of, _contexts(parts[1], read))
    if action.kind == "unattested":
        return Unattested()
    return _stressing(action, read)


def _footing(action: Value, read: Sequences) -> Footing:
    shape, edge, degenerate, *skipping = action.parts
    *weighted, head = shape.parts
    moraic = bool(weighted and weighted[0].choice(["moraic"]))
    footing = Footing(
        head.choice(_HEADS), edge.choice(EDGES), action.kind == "feet", moraic, bool(degenerate)
    )
    if not any(skipping):
        return footing
    first, last, only = skipping[0].parts
    fewest = _count(first, "the number of syllables skipped", 0)
    most = _count(last, "the largest number of syllables skipped", fewest) if last else fewest
    skippable = read.syllable_class(only) if only else ANY
    return replace(footing, skipping=range(fewest, most + 1), skippable=skippable)


def _stressing(action: Value, read: Sequences) -> Step:
    level = PRIMARY if action.kind == "primary" else SECONDARY
    targets = [part for part in action.parts if part.kind in ("target", "counted")]
    contexts = next((part for part in action.parts if part.kind == "contexts"), None)
    first, *rest = targets[0].parts
    is_one_word = len(targets) == 1 and targets[0].kind == "target" and not any(rest)
    if level == SECONDARY and is_one_word and read.is_class(first):
        return StressEvery(read.syllable_class(first), _contexts(contexts, read))
    if contexts:
        raise contexts.error(
            "a context can only follow a class of syllables",
            "For example: secondary heavy in [_ unstressed]. To test the whole word, use `when`.",
        )
    if is_one_word and _is_anywhere(first, read):
        return StressAnywhere(level)
    return Stress(level, tuple(_target(target, read) for target in targets))


def _is_anywhere(name: Value, read: Sequences) -> bool:
    return name.is_word("anywhere") and not read.is_class(name)


def _contexts(contexts: Value | None, read: Sequences) -> tuple[Sequence, ...]:
    return tuple(read.sequence(context, context=True) for context in contexts.parts) if contexts else ()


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
    if _is_anywhere(first, read):
        raise target.error("`anywhere` cannot be combined with a class, a window or `else`")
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
            f"a word can have several `{name}` syllables, so say which one is meant",
            f"For example: leftmost {name}",
        )
    return Sought(of, side, side)


def instruction(step: Value, action: Step | Listed | WinnersOf | Like, read: Sequences) -> Instruction:
    """The action, with what the step says about when and how it applies."""
    lengths, matching = None, []
    for restriction in step.parts[1:]:
        if restriction.kind == "lengths":
            own = frozenset(restriction.parts[0].integers("a number of syllables", 1, limits.SYLLABLES))
            lengths = own if lengths is None else lengths & own
        else:
            sequences = tuple(map(read.sequence, restriction.parts))
            matching.append(Matching(sequences, wanted=restriction.kind == "matching"))
    manner = _MANNERS.get(step.kind)
    if manner and isinstance(action, Unattested):
        raise step.error(
            f"`{manner}` cannot be used with `unattested`", "Use `when` to say which words are unattested."
        )
    if manner == "repeatedly" and not (isinstance(action, Step) and not action.varies):
        raise step.error(
            "`repeatedly` can be used only with a step that has a single result for each word",
            "For example: repeatedly secondary any in [stressed any _]",
        )
    return Instruction(action, step.span, lengths, tuple(matching), manner)
