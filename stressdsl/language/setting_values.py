"""The kinds of value that settings take: how each is read, written back and completed."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol, TypeVar

import numpy as np

from stressdsl import limits
from stressdsl.engine.settings import Start, UniformStart
from stressdsl.language.grammars import Grammars
from stressdsl.language.model import Model, Observation, Schedule
from stressdsl.language.scopes import Declared, by_constraint, select
from stressdsl.language.values import Value
from stressdsl.language.writing import braced, number_text, quote_name
from stressdsl.prosody.syllables import SyllableTypes, features_of

T = TypeVar("T")


class SettingContext(Protocol):
    """What a setting's value can mention."""

    types: SyllableTypes

    @property
    def con(self) -> Mapping[Declared, str]: ...

    @property
    def chosen_patterns(self) -> Mapping[Declared, str]: ...

    @property
    def grammars(self) -> Grammars: ...


@dataclass(frozen=True)
class ValueSyntax:
    read: Callable[[Value, str, SettingContext], Any] = lambda value, name, context: value
    write: Callable[[Any, Model], str] = lambda value, model: str(value)
    words: tuple[str, ...] = ()  # that the value may be
    names: tuple[str, ...] = ()  # kinds of declaration that it may name
    keys: str = ""  # the kind of declaration that it may list in braces


def whole(low: int, high: int) -> ValueSyntax:
    return ValueSyntax(lambda value, name, _: value.integer(f"`{name}`", low, high))


def number(low: float, high: float) -> ValueSyntax:
    return ValueSyntax(
        lambda value, name, _: value.number(f"`{name}`", low, high), lambda x, _: number_text(x)
    )


def choice(*words: str, **meanings: object) -> ValueSyntax:
    """One of some words. Each stands for itself, or for the value given with it."""
    meanings = {word: word for word in words} | meanings
    spellings = {meaning: word for word, meaning in meanings.items()}
    return ValueSyntax(
        lambda value, name, _: meanings[value.choice(meanings)], lambda x, _: spellings[x], tuple(meanings)
    )


def optional(syntax: ValueSyntax, word: str = "none") -> ValueSyntax:
    """Also takes a word that stands for None."""
    return replace(
        syntax,
        read=lambda value, name, context: None if value.is_word(word) else syntax.read(value, name, context),
        write=lambda value, model: word if value is None else syntax.write(value, model),
        words=(word, *syntax.words),
    )


FOOT_SIZES = ValueSyntax(
    lambda value, name, _: tuple(value.integers("a foot's size", 1, limits.FOOT_SIZE)),
    lambda sizes, _: "{" + ", ".join(map(str, sizes)) + "}",
)
STRESS_COUNTS = ValueSyntax(
    lambda value, name, _: value.bounds("the number of stresses", 0, limits.SYLLABLES),
    lambda bounds, _: f"{bounds[0]}..{'' if bounds[1] is None else bounds[1]}",
)

DEFAULT_RATE, DEFAULT_START = 0.1, Start(10.0)


def _for_each_constraint(
    value: Value, context: SettingContext, read: Callable[[Value], T], default: T
) -> tuple[T, ...]:
    con = list(context.con)
    if value.dereference().kind != "list":
        return (read(value),) * len(con)
    entries = by_constraint(value.entries("{ Parse: 1, else: 10 }"), con)
    given = {declared: read(own) for declared, own in entries.items()}
    return tuple(given.get(declared, default) for declared in con)


def _each_text(texts: Iterable[str], model: Model) -> str:
    named = dict(zip(model.constraints, texts, strict=True))
    if len(set(named.values())) == 1:
        return next(iter(named.values()))
    return braced((f"{quote_name(name)}: {text}" for name, text in named.items()), "  ")


def _read_rates(value: Value, name: str, context: SettingContext) -> tuple[float, ...]:
    return _for_each_constraint(value, context, lambda rate: rate.number("a rate", 0, 1000), DEFAULT_RATE)


def _read_starts(value: Value, name: str, context: SettingContext) -> tuple[Start, ...]:
    if (weights := context.grammars.start_weights(value)) is not None:
        return tuple(Start(weights.get(declared, 0.0)) for declared in context.con)
    return _for_each_constraint(value, context, _start, DEFAULT_START)


def _start(value: Value) -> Start:
    if value.is_word("uniform"):
        ends = value.dereference().parts
        if len(ends) != 2:
            raise value.error("`uniform` takes the least and the most", "For example: uniform(0, 10)")
        least = ends[0].number("the least weight", 0, limits.WEIGHT)
        most = ends[1].number("the most weight", least, limits.WEIGHT)
        return UniformStart.between(least, most) if most > least else Start(least)
    if not value.is_word("normal", "folded_normal"):
        return Start(value.number("a starting weight", 0, limits.WEIGHT))
    value = value.dereference()
    if len(value.parts) != 2:
        raise value.error(
            f"`{value.node.text}` takes a mean and a standard deviation",
            f"For example: {value.node.text}(10, 10)",
        )
    mean, sd = value.parts
    spread = sd.number("a standard deviation", 0, limits.WEIGHT)
    return Start(
        mean.number("the mean", 0, limits.WEIGHT), spread, bool(spread) and value.is_word("folded_normal")
    )


def _start_text(start: Start) -> str:
    if isinstance(start, UniformStart):
        return f"uniform({number_text(start.least)}, {number_text(start.most)})"
    if not start.sd:
        return number_text(start.mean)
    distribution = "folded_normal" if start.folded else "normal"
    return f"{distribution}({number_text(start.mean)}, {number_text(start.sd)})"


RATES = ValueSyntax(
    _read_rates, lambda rates, model: _each_text(map(number_text, rates), model), keys="constraint"
)
STARTS = ValueSyntax(
    _read_starts,
    lambda starts, model: _each_text(map(_start_text, starts), model),
    ("normal", "folded_normal", "uniform"),
    names=("grammar",),
    keys="constraint",
)


def _read_feature(value: Value, name: str, context: SettingContext) -> str:
    return value.choice(["light", "any", *features_of(context.types)])


FEATURE = ValueSyntax(_read_feature, lambda feature, model: quote_name(feature), ("heavy", "light", "any"))


def _read_schedule(value: Value, name: str, context: SettingContext) -> Schedule:
    value.arithmetic(t=np.float64(0), data=np.float64(1))  # finds unknown names and circles
    return Schedule(_arithmetic_text(value), value)


def _arithmetic_text(value: Value) -> str:
    """With parameters written out."""
    if value.kind == "reference" and not value.parts and value.node.text in ("t", "data"):
        return value.node.text
    value = value.dereference()
    if value.kind == "number":
        return number_text(float(value.node.text))
    parts = [_arithmetic_text(part) for part in value.parts]
    if sum(map(len, parts)) > 10_000:
        raise value.error("written out, this expression is too long")
    signs = {"plus": " + ", "minus": " - ", "multiply": " * ", "divide": " / "}
    if value.kind in signs:
        return signs[value.kind] + parts[0]
    if value.kind == "reference":
        return f"{value.node.text}({', '.join(parts)})" if parts else value.node.text
    if value.kind == "negative":
        return f"(-{parts[0]})"
    return f"({('^' if value.kind == 'power' else '').join(parts)})"


SCHEDULE = optional(ValueSyntax(_read_schedule, lambda schedule, _: schedule.text))


def observations(value: Value, patterns: Mapping[Declared, str]) -> tuple[Observation, ...]:
    value = value.dereference()
    if value.is_word("none"):
        return ()
    if value.kind == "reference":
        declared = value.scope.find("counts", value.node.text, value.span)
        if declared is None:
            raise value.scope.unknown("counts", value)
        value = declared.body
    found: list[Observation] = []
    counted: dict[Declared, str] = {}
    for key, count in value.entries("{ Initial: 92, Final: 51 }"):
        members = select("pattern", key)
        left_out = [f"`{member.name}`" for member in members if member not in patterns]
        if len(left_out) == len(members):
            raise key.error(f"`{key.label()}` is counted but is not in `patterns`", "Add it there.")
        if left_out:
            raise key.error(
                f"the count of `{key.label()}` includes {', '.join(left_out[:6])}, which "
                "`patterns` leaves out",
                "Add what is missing to `patterns`, or give counts for only the patterns that are there.",
            )
        for member in members:
            if member in counted:
                raise key.error(f"`{member.name}` is already counted under `{counted[member]}`")
            counted[member] = key.label()
        names = tuple(patterns[member] for member in members)
        found.append(Observation(key.label(), names, count.number("a count", 0, 1e9)))
    if not any(observation.count for observation in found):
        raise value.error("these counts have no language in them")
    return tuple(found)


def _counts_text(observed: Sequence[Observation], model: Model) -> str:
    entries = [f"{quote_name(one.name)}: {number_text(one.count)}" for one in observed]
    return braced(entries, "  ") if entries else "none"


COUNTS = ValueSyntax(
    lambda value, name, context: observations(value, context.chosen_patterns),
    _counts_text,
    names=("counts",),
    keys="pattern",
)
