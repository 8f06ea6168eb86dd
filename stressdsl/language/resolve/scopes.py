"""The names that a file declares or brings in, and how a reference selects among them."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, product
from typing import Literal, get_args

from stressdsl import limits
from stressdsl.errors import Problems, Span, StressError, map_all, suggest
from stressdsl.language.resolve.values import Value
from stressdsl.language.syntax.errors import example_of
from stressdsl.language.syntax.modules import Module
from stressdsl.language.syntax.parser import Node
from stressdsl.phrases import some
from stressdsl.prosody.patterns.recipes import Change

Kind = Literal["constraint", "pattern", "grammar", "class", "counts", "table", "param", "language", "source"]
KIND_OF: dict[str, Kind] = {
    "constraint": "constraint",
    "constraints": "constraint",
    "listed_constraints": "constraint",
    "pattern": "pattern",
    "group": "pattern",
    "grammar": "grammar",
    "class": "class",
    "counts": "counts",
    "table": "table",
    "param": "param",
    "language": "language",
    "source": "source",
}
Domain = Callable[[Value], list[Value]]
CHANGES: tuple[Change, ...] = get_args(Change)
MOST_DECLARED = 10 * limits.FAMILY_MEMBERS  # of one kind


@dataclass(eq=False)
class Declared:
    """Something with a name. `form` is the kind of its statement, "family", "set", "ngram", or a change."""

    name: str
    form: str
    body: Value
    span: Span
    arguments: tuple[str, ...] = ()
    members: list[Declared] = field(default_factory=list)  # of a family; or the pattern that is changed

    @property
    def library(self) -> str:
        return self.body.scope.module.name


class Scope:
    def __init__(self, module: Module, overrides: Mapping[str, Value], made: dict[Module, Scope]):
        """`overrides` replace parameters, and may be filled in before `expand_families` is called."""
        self.module, self._overrides = module, overrides
        made[module] = self
        self.libraries: list[Scope] = []
        for used in module.uses:
            scope = made.get(used) or Scope(used, overrides, made)
            self.libraries += [other for other in (scope, *scope.libraries) if other not in self.libraries]
        self.own: dict[Kind, dict[str, Declared]] = {kind: {} for kind in KIND_OF.values()}
        self._changed: dict[tuple[str, Declared], Declared] = {}
        self._selecting: list[Declared] = []
        self._sets: dict[Declared, list[Declared] | StressError] = {}
        map_all(self._declare_statement, module.all(*KIND_OF))

    def declare(self, kind: Kind, declared: Declared) -> None:
        earlier = self.own[kind].setdefault(declared.name, declared)
        if earlier is not declared:
            hint = f"It is first declared on line {earlier.span.line}. Rename or remove one of the two."
            raise StressError(f"the {kind} `{declared.name}` is declared twice", declared.span, hint)

    def _declare_statement(self, node: Node) -> None:
        statement = Value(node, self)
        form, body = statement.kind, statement.parts[-1]
        if form in ("constraint", "pattern") and statement.parts[1]:
            form, body = "family", statement
        elif form in ("constraints", "group"):
            form = "family" if body.kind == "ngrams" else "set"
        for name in statement.parts if form == "listed_constraints" else statement.parts[:1]:
            if not name.node.text.strip():
                raise name.error("a name cannot be empty")
            self.declare(KIND_OF[statement.kind], Declared(name.node.text, form, body, name.span))

    def expand_families(self, members_of: Domain = Value.items) -> None:
        """`members_of` gives the values that a variable ranges over."""
        with Problems() as problems:
            for kind in ("constraint", "pattern"):
                waiting = [one for one in self.own[kind].values() if one.form == "family" and not one.members]
                problems.each(partial(self._expand, kind, members_of), waiting)

    def _expand(self, kind: Kind, members_of: Domain, family: Declared) -> None:
        family.members = list(
            _ngrams(family) if family.body.kind == "ngrams" else _members(family, members_of)
        )
        for member in family.members:
            self.declare(kind, member)
        if len(self.own[kind]) > MOST_DECLARED:
            raise StressError(f"a file may declare at most {MOST_DECLARED:,} {kind}s", family.span)

    def param(self, name: Node) -> Value | None:
        declared = self.find("param", name.text, name.span)
        return self._overrides.get(declared.name, declared.body) if declared else None

    def param_names(self) -> list[str]:
        return self.names("param")

    def names(self, kind: Kind) -> list[str]:
        return list(dict.fromkeys(name for scope in (self, *self.libraries) for name in scope.own[kind]))

    def find(self, kind: Kind, name: str, span: Span | None = None) -> Declared | None:
        """The file's own declaration, or else the one library's. `library.Name` says which."""
        if name in self.own[kind]:
            return self.own[kind][name]
        library, _, rest = name.partition(".")
        found = [scope.own[kind][name] for scope in self.libraries if name in scope.own[kind]]
        found = found or [
            s.own[kind][rest] for s in self.libraries if s.module.name == library and rest in s.own[kind]
        ]
        if len(found) > 1:
            choices = " or ".join(f"`{declared.library}.{declared.name}`" for declared in found)
            raise StressError(f"more than one library has a {kind} `{name}`", span, f"Write {choices}.")
        return found[0] if found else None

    def single(self, kind: Kind) -> list[Declared]:
        """The file's own declarations in order, with each family as its members and without sets."""
        members = {member for declared in self.own[kind].values() for member in declared.members}
        listed = [declared for declared in self.own[kind].values() if declared not in members]
        return [
            one for declared in listed if declared.form != "set" for one in declared.members or [declared]
        ]

    def unknown(self, kind: Kind, name: Value) -> StressError:
        text = name.node.text
        other = next((other for other in self.own if other != kind and text in self.names(other)), None)
        libraries = [scope.module.name for scope in self.libraries]
        known = [*self.names(kind), *libraries, *name.variables]
        hint = f"`{text}` is a {other}." if other else suggest(text, known)
        if (kind, other) == ("pattern", "language"):
            hint = f"`{text}` is a language.{self._pattern_hint(text)}"
        message = (
            f"there are no counts named `{text}`" if kind == "counts" else f"there is no {kind} `{text}`"
        )
        return name.error(message, hint or self._how_to_declare(kind, text))

    def _how_to_declare(self, kind: Kind, text: str) -> str:
        if kind == "table" and "." in text:
            return f'The name of a file goes in quotes: "{text}".'
        if known := self.names(kind):
            return f"Declare it first, or choose one of these: {some(known, 8)}."
        return f"Declare it first. For example: {example_of(kind)}"

    def _pattern_hint(self, language: str) -> str:
        record = next(
            one.own["language"][language]
            for one in (self, *self.libraries)
            if language in one.own["language"]
        )
        given = (setting.children for setting in record.body.node.children)
        return next(
            (f" Its pattern is `{value.span.text}`." for key, value in given if key.text == "pattern"), ""
        )

    def members_of(self, kind: Kind, declared: Declared) -> list[Declared]:
        if declared.form != "set":
            return declared.members or [declared]
        if declared in self._selecting or len(self._selecting) > limits.NESTING:
            raise StressError(f"`{declared.name}` is defined in terms of itself", declared.span)
        if declared not in self._sets:
            self._selecting.append(declared)
            try:
                self._sets[declared] = select(kind, declared.body)
            except StressError as error:  # kept too, or each mention would search again
                self._sets[declared] = error
            finally:
                self._selecting.pop()
        members = self._sets[declared]
        if isinstance(members, StressError):
            raise StressError(members.diagnostics)
        return members

    def changed(self, change: str, pattern: Declared) -> Declared:
        made = Declared(f"{change}({pattern.name})", change, pattern.body, pattern.span, members=[pattern])
        return self._changed.setdefault((change, pattern), made)


def select(kind: Kind, value: Value) -> list[Declared]:
    """The single constraints or patterns that the value names, in order and each once."""
    return _select(kind, value, (), {})


def _select(
    kind: Kind, value: Value, within: tuple[Node, ...], lists: dict[Node, list[Declared]]
) -> list[Declared]:
    """Each list is read once, or parameters that name one another twice would take exponential time."""
    value = value.dereference()
    if value.node in within or len(within) > limits.NESTING:
        raise value.error("this is defined in terms of itself")
    if value.node in lists:
        return lists[value.node]
    within = (*within, value.node)
    if value.kind == "selection":
        chosen, excepted = value.parts
        left_out = set(select(kind, excepted)) if excepted else set()
        return [declared for declared in select(kind, chosen) if declared not in left_out]
    if value.kind in ("values", "list"):
        found = lists[value.node] = []
        parts = value.parts if value.kind == "values" else value.items()
        found += dict.fromkeys(chain(*map_all(lambda part: _select(kind, part, within, lists), parts)))
        return found
    if value.kind != "reference":
        raise value.mismatch(f"the name of a {kind}")
    name, scope = value.node.text, value.scope
    declared = scope.find(kind, name, value.span)
    if declared and not value.parts:
        return declared.body.scope.members_of(kind, declared)
    if declared:
        return _matching(declared, value)
    if kind == "pattern" and name in CHANGES and len(value.parts) == 1:
        originals = _select(kind, value.parts[0], within, lists)
        if len(originals) > limits.PATTERNS:
            raise value.error(f"this makes {len(originals):,} patterns, and the limit is {limits.PATTERNS:,}")
        return [original.body.scope.changed(name, original) for original in originals]
    for library in scope.libraries:
        if library.module.name == name and not value.parts and library.own[kind]:
            return library.single(kind)
    if value.parts and (declared := scope.find(kind, value.label(), value.span)):
        return [declared]
    raise scope.unknown(kind, value)


def _matching(family: Declared, reference: Value) -> list[Declared]:
    if family.form != "family":
        raise reference.error(f"`{family.name}` is not a family, so it takes nothing in brackets")
    members, example = family.members, family.members[0]
    if len(reference.parts) != (count := len(example.arguments)):
        message = (
            f"`{family.name}` takes {count} {'value' if count == 1 else 'values'} in its brackets, not "
            f"{len(reference.parts)}"
        )
        raise reference.error(message, f"For example: {example.name}")
    for place, argument in enumerate(reference.parts):
        if argument.is_word("_"):
            continue
        possible = list(dict.fromkeys(member.arguments[place] for member in members))
        wanted = set()
        for item in argument.items():
            label = item.word() if example.form == "ngram" else item.label()
            if label not in possible:
                hint = suggest(label, possible) or f"It can be {', '.join(possible[:12])} or `_` for all."
                raise item.error(f"`{family.name}` has no member with `{label}` here", hint)
            wanted.add(label)
        members = [member for member in members if member.arguments[place] in wanted]
    return members


def _member(family: Declared, form: str, body: Value, arguments: tuple[str, ...]) -> Declared:
    return Declared(f"{family.name}({','.join(arguments)})", form, body, family.span, arguments)


def _members(family: Declared, members_of: Domain) -> Iterator[Declared]:
    _, variables, body = family.body.parts
    domains: dict[str, list[Value]] = {}
    for name, domain in (variable.parts for variable in variables.parts):
        if name.node.text in domains:
            raise name.error(f"the family has two variables called `{name.node.text}`")
        domains[name.node.text] = members_of(domain)
        if not domains[name.node.text]:
            raise domain.error("this list is empty, so the family has no members")
    _check_size(family, math.prod(map(len, domains.values())))
    for values in product(*domains.values()):
        bound = Value(body.node, body.scope, dict(zip(domains, values, strict=True)))
        yield _member(
            family, family.body.kind, bound, tuple(value.label().replace(" ", "") for value in values)
        )


def _ngrams(family: Declared) -> Iterator[Declared]:
    edges = [("", ""), ("#", ""), ("", "#"), ("#", "#")]
    sizes = family.body.parts[0].integers("the size of an n-gram", 1, limits.SEQUENCE_ITEMS)
    shapes = [
        (start, size - len(start + end), end)
        for size in sizes
        for start, end in edges
        if size > len(start + end)
    ]
    _check_size(family, sum(2**syllables for _, syllables, _ in shapes))
    for start, syllables, end in shapes:
        for digits in product("01", repeat=syllables):
            yield _member(family, "ngram", family.body, (start + "".join(digits) + end,))


def _check_size(family: Declared, size: int) -> None:
    if size > (limit := limits.FAMILY_MEMBERS):
        message = f"the family `{family.name}` has {size:,} members, and the limit is {limit:,}"
        raise StressError(message, family.span)


def by_constraint(entries: list[tuple[Value, Value]], every: Sequence[Declared]) -> dict[Declared, Value]:
    """`else` gives the value of those in `every` that no other entry names. Later entries win."""
    default = {declared: value for name, value in entries if name.is_word("else") for declared in every}
    named = [(name, value) for name, value in entries if not name.is_word("else")]
    labels = [name.label() for name, _ in named]
    for place, (name, _) in enumerate(named):
        if labels.index(labels[place]) < place:
            raise name.error(f"`{labels[place]}` is given twice")
    return default | {declared: value for name, value in named for declared in select("constraint", name)}
