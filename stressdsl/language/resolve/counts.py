"""Resolves counts of languages, which are either written as numbers or taken from the languages' records."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from stressdsl.language.resolve.records import Records, uncompleted
from stressdsl.language.resolve.scopes import Declared, select
from stressdsl.language.resolve.values import Value
from stressdsl.model import Observation


class Count(NamedTuple):
    """One entry of a `counts`."""

    key: Value  # where to point if it is at fault
    label: str
    patterns: list[Declared]
    number: float
    languages: list[Declared]  # empty where only a number is given


def _asks_for_records(value: Value) -> bool:
    meant = value.dereference()
    return meant.kind == "reference" and meant.node.text == "languages" and bool(meant.parts)


def _recorded(value: Value, records: Records) -> dict[Declared, list[Declared]]:
    """For `languages(P, ...)`: each pattern's languages, of those that the value's own file can see."""
    value = value.dereference()
    files = (value.scope, *value.scope.libraries)
    patterns = dict.fromkeys(uncompleted(one) for part in value.parts for one in select("pattern", part))
    return {pattern: [one for one in records.of(pattern) if one.body.scope in files] for pattern in patterns}


def counts_in(value: Value, records: Records) -> Iterator[Count]:
    """The entries of the counts that the value lists or names."""
    value = value.dereference()
    if value.kind == "reference" and not _asks_for_records(value):
        declared = value.scope.find("counts", value.node.text, value.span)
        if declared is None:
            raise value.scope.unknown("counts", value)
        value = declared.body
    if _asks_for_records(value):
        for pattern, languages in _recorded(value, records).items():
            yield Count(value, pattern.name, [pattern], len(languages), languages)
        return
    for key, given in value.entries("{ Initial: 92, Final: 51 }"):
        patterns = select("pattern", key)
        if _asks_for_records(given):
            languages = [one for own in _recorded(given, records).values() for one in own]
            yield Count(key, key.label(), patterns, len(languages), languages)
        else:
            yield Count(key, key.label(), patterns, given.number("a count", 0, 1e9), [])


def _names_for_counting(patterns: Mapping[Declared, str]) -> dict[Declared, str]:
    """Where `complete(P)` takes part and P does not, it stands in for P."""
    return {uncompleted(pattern): name for pattern, name in patterns.items()} | dict(patterns)


def observations(value: Value, patterns: Mapping[Declared, str], records: Records) -> tuple[Observation, ...]:
    """The counts of languages that the value lists or names. All that they count must be in `patterns`."""
    if value.is_word("none"):
        return ()
    names = _names_for_counting(patterns)
    found: list[Observation] = []
    counted: dict[str, str] = {}
    for key, label, members, number, _ in counts_in(value, records):
        left_out = [f"`{member.name}`" for member in members if member not in names]
        if len(left_out) == len(members):
            raise key.error(
                f"`{label}` has a count, but is not in `patterns`",
                "Add it to the `patterns` statement, or remove its count.",
            )
        if left_out:
            raise key.error(
                f"the count of `{label}` includes {', '.join(left_out[:6])}, which `patterns` leaves out",
                "Add what is missing to `patterns`, or give counts for only the patterns that are there.",
            )
        own = tuple(names[member] for member in members)
        for member, name in zip(members, own, strict=True):
            if name in counted:
                raise key.error(f"`{member.name}` is already counted under `{counted[name]}`")
            counted[name] = label
        is_renamed = len(members) == 1 and (members[0] not in patterns or _asks_for_records(key))
        found.append(Observation(own[0] if is_renamed else label, own, number))
    if not any(observation.count for observation in found):
        raise value.dereference().error("these counts add up to 0 languages")
    return tuple(found)


def counted_under(value: Value, patterns: Mapping[Declared, str], records: Records) -> dict[Declared, str]:
    """For each language that the counts give to a single one of `patterns`, the name of that pattern."""
    names = _names_for_counting(patterns)
    counts = () if value.is_word("none") else counts_in(value, records)
    return {
        one: names[count.patterns[0]]
        for count in counts
        if len(count.patterns) == 1
        for one in count.languages
    }
