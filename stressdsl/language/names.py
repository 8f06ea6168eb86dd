"""Looks up the names that a user types, in the file that a model came from."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping
from contextlib import suppress
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING

from stressdsl.errors import Span, StressError
from stressdsl.formats.word_table import WordTable
from stressdsl.language.model import GivenGrammar, Grammar, Observation, Pattern
from stressdsl.language.scopes import Declared, Kind, by_constraint, select
from stressdsl.language.setting_values import observations
from stressdsl.language.syntax import parse, source_of
from stressdsl.language.values import Value
from stressdsl.language.writing import quote_name, quote_text
from stressdsl.prosody.constraints import Constraint
from stressdsl.prosody.patterns import Recipe
from stressdsl.prosody.tableaux import Tableaux

if TYPE_CHECKING:
    from stressdsl.language.resolver import Resolver

_ASSIGNMENT = r'[=:](?=(?:[^"]*"[^"]*")*[^"]*$)'  # outside quotes
_DEFINITION = r"\*|[a-z]+\s+[^\s,]"  # `*[...]`, or a keyword with something after it


class Names:
    """Finds a name whether or not it is in `con` or `patterns`."""

    def __init__(self, resolver: Resolver):
        self._resolver = resolver

    def declared(self, kind: Kind) -> list[str]:
        return self._resolver.scope.names(kind)

    def params(self) -> dict[str, str]:
        """The value of each `param` that a sweep or an override sets."""
        return {name: value.label() for name, value in self._resolver.set_params.items()}

    def surveys(self) -> dict[str, tuple[Observation, ...]]:
        """Each `counts` declaration that counts only the model's patterns."""
        found = {}
        for name in self.declared("counts"):
            with suppress(StressError):
                found[name] = observations(
                    self._resolver.value(quote_name(name)), self._resolver.chosen_patterns
                )
        return found

    def own_recipes(self) -> list[Recipe]:
        """Those of the model's patterns that its own file declares."""
        resolver = self._resolver
        return [
            resolver.patterns.recipe(one)
            for one in resolver.chosen_patterns
            if one.body.scope is resolver.scope
        ]

    def constraint_spans(self) -> list[Span]:
        """Where each of the model's constraints is declared."""
        return [declared.span for declared in self._resolver.con]

    def _selection(self, kind: Kind, text: str) -> list[Declared]:
        if self._resolver.scope.find(kind, text):  # a name as it is printed, without its quotes
            text = quote_name(text)
        return select(kind, self._resolver.value(f"{{{text}}}" if "," in text else text))

    def constraints(self, text: str) -> list[Constraint]:
        """From names, or from a definition such as `*[stressed #]`."""
        scope, resolve = self._resolver.scope, self._resolver.constraints.resolve
        if scope.find("constraint", text) or not re.match(_DEFINITION, text):
            return list(map(resolve, self._selection("constraint", text)))
        body = parse(source_of(f"constraint _ = {text}", "<input>"))[0].children[-1]
        return [resolve(Declared(text, "constraint", Value(body, scope), body.span))]

    def recipes(self, text: str) -> list[Recipe]:
        """From the names of patterns, families or groups."""
        return list(map(self._resolver.patterns.recipe, self._selection("pattern", text)))

    def _one_pattern(self, text: str) -> Declared:
        found = self._selection("pattern", text)
        if len(found) != 1:
            hint = f"For example: {found[0].name}" if found else None
            raise self._resolver.value(text).error(
                f"this names {len(found)} patterns, and one is needed", hint
            )
        return found[0]

    def recipe(self, text: str) -> Recipe:
        return self._resolver.patterns.recipe(self._one_pattern(text))

    def pattern(self, text: str) -> Pattern:
        """That pattern's forms for the model's words, checked against GEN."""
        declared = self._one_pattern(text)
        return self._resolver.patterns.fitting(declared, declared.name)

    def grammar(self, given: GivenGrammar) -> Grammar:
        """From weights by constraint, or from the text of a name, a ranking or weights such as `Iamb=5`."""
        return given if isinstance(given, Grammar) else self._resolver.grammars.grammar(self._weights(given))

    def numbers(self, given: Mapping[str, float] | str) -> dict[str, float]:
        """By constraint, from one number for all, or from text such as `Iamb=5, else=1`."""
        value, con = self._weights(given), self._resolver.con
        if value.dereference().kind != "list":
            return dict.fromkeys(con.values(), value.number("the number", -math.inf))
        found = by_constraint(value.entries("{ Iamb: 5, else: 1 }"), list(con))
        return {
            con.get(one, one.name): number.number("the number", -math.inf) for one, number in found.items()
        }

    def _weights(self, given: Mapping[str, float] | str) -> Value:
        if not isinstance(given, str):
            for name, weight in given.items():
                if not (isinstance(name, str) and isinstance(weight, Real)):
                    raise StressError(f"weights are numbers by constraint, not {name!r}: {weight!r}")
            names = (
                name if name == "else" and name not in self.declared("constraint") else quote_name(name)
                for name in given
            )
            entries = (f"{name}: {float(w)!r}" for name, w in zip(names, given.values(), strict=True))
            given = "{" + ", ".join(entries) + "}"
        elif "{" not in given and re.search(_ASSIGNMENT, given):
            given = "{" + re.sub(_ASSIGNMENT, ":", given) + "}"
        return self._resolver.value(given)

    def _table(self, name: str) -> Value:
        """A path that is typed starts from the current folder, and not from the file's."""
        is_declared = name in self.declared("table")
        return self._resolver.value(
            quote_name(name) if is_declared else quote_text(str(Path(name).absolute()))
        )

    def word_table(self, name: str) -> WordTable:
        """A declared table; or a file, read with the settings of the table that `words` lists."""
        return self._resolver.tables.new_words(self._table(name))

    def tableaux(self, name: str) -> Tableaux:
        return self._resolver.tables.tableaux(self._table(name), None)
