"""Resolves grammars: weights, rankings, and the names of either."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from stressdsl import limits
from stressdsl.errors import map_all
from stressdsl.language.resolve.scopes import Declared, Scope, by_constraint, select
from stressdsl.language.resolve.values import Value
from stressdsl.model import Grammar
from stressdsl.prosody.tableaux import Tableaux

Strata = list[dict[Declared, float]]  # weights are one stratum; a ranking is several, with weights of 1


def named_grammar(value: Value) -> Declared | None:
    value = value.dereference()
    return value.scope.find("grammar", value.node.text, value.span) if value.kind == "reference" else None


def _body(value: Value) -> Value:
    named = named_grammar(value)
    return (named.body if named else value).dereference()


def is_weighted(grammar: Value) -> bool:
    body = _body(grammar)
    if body.kind == "tableaux":
        return any(one.form == "tableaux" for one in body.scope.own["grammar"].values())
    return body.kind == "list" and all(entry.parts[2] for entry in body.parts)


class Grammars:
    """Each method takes a ranking, weights or a grammar's name. `file` has another tool's tableaux."""

    def __init__(self, con: Sequence[Declared], file: Tableaux | None):
        self.con, self._file = con, file

    def strata(self, value: Value) -> Strata:
        body = _body(value)
        if body.kind == "tableaux":
            values = self._file_values(body)
            levels = sorted(set(values.values()), reverse=True)
            ranking = [{one: 1.0 for one in values if values[one] == level} for level in levels]
            return [values] if is_weighted(body) else ranking
        if is_weighted(body):
            weights = by_constraint(body.entries("{ Trochee: 5 }"), self.con)
            return [
                {
                    one: weight.number("a weight", -limits.WEIGHT, limits.WEIGHT)
                    for one, weight in weights.items()
                }
            ]
        if body.kind == "comparison":
            raise body.error("a ranking is written with `>>`, from the highest constraint down")
        ranked: set[Declared] = set()

        def stratum(part: Value) -> dict[Declared, float]:
            members = select("constraint", part)
            if again := [one for one in members if one in ranked]:
                raise part.error(f"`{again[0].name}` is ranked twice")
            ranked.update(members)
            return dict.fromkeys(members, 1.0)

        return map_all(stratum, body.parts if body.kind == "ranking" else [body])

    def _file_values(self, statement: Value) -> dict[Declared, float]:
        """The weights or the ranking values in the file that a `tableaux` statement names."""
        assert self._file
        columns = [statement.scope.own["constraint"][name] for name in self._file.constraints]
        return dict(zip(columns, self._file.weights or self._file.ranking or (), strict=True))

    def _outside_con(self, value: Value) -> list[Declared]:
        used = (one for stratum in self.strata(value) for one, weight in stratum.items() if weight)
        return [one for one in used if one not in self.con]

    def over_con(self, value: Value, name: str) -> Grammar:
        """The grammar, less any constraint that is not in `con`."""
        weights = tuple(tuple(stratum.get(one, 0.0) for one in self.con) for stratum in self.strata(value))
        grammar, body = Grammar(name, weights, ranked=not is_weighted(value)), _body(value)
        if grammar.ranked and body.kind == "tableaux":
            return replace(grammar, ranking_values=tuple(map(self._file_values(body).__getitem__, self.con)))
        return grammar

    def grammar(self, value: Value) -> Grammar:
        if outside := self._outside_con(value):
            raise value.error(
                f"this grammar uses `{outside[0].name}`, which is not in `con`",
                "Add it to the `con` statement, or leave it out of the grammar.",
            )
        return self.over_con(value, value.label())

    def declared_in(self, scope: Scope) -> list[Grammar]:
        """Those of the file and its libraries that need no constraint outside `con`."""
        found: dict[str, Grammar] = {}
        for owner in (scope, *scope.libraries):
            for name, declared in owner.own["grammar"].items():
                if not self._outside_con(declared.body):
                    found.setdefault(name, self.over_con(declared.body, name))
        return list(found.values())

    def start_weights(self, value: Value) -> Mapping[Declared, float] | None:
        """None unless the value names a grammar."""
        named = named_grammar(value)
        if not named:
            return None
        is_of_file = named.body.kind == "tableaux"
        if not (is_of_file or is_weighted(value)):
            raise value.error(f"`{named.name}` is a ranking, but a learner must start from weights")
        weights = self._file_values(named.body) if is_of_file else self.strata(value)[0]
        if negative := [one for one in self.con if weights.get(one, 0) < 0]:
            raise value.error(
                f"`{negative[0].name}` has the weight {weights[negative[0]]:g} in `{named.name}`, "
                "and a learner cannot start below 0",
                "List the starting weights, as in start = { Left: 1.5, else: 0 }.",
            )
        return weights
