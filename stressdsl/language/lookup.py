"""Looks up the names that a user types, in the file that a model came from."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from numbers import Real
from pathlib import Path

from stressdsl.errors import Span, StressError
from stressdsl.language.loading import resolver_of
from stressdsl.language.resolve.distinctions import Distinctions
from stressdsl.language.resolve.resolver import Resolver
from stressdsl.language.resolve.scopes import Declared, Kind, by_constraint, select
from stressdsl.language.resolve.values import Value
from stressdsl.language.resolve.word_tables import WordTables
from stressdsl.language.syntax.parser import parse, source_of
from stressdsl.model import Grammar, Model, NewWords, Pattern
from stressdsl.model.spelling import quote_name, quote_text
from stressdsl.phrases import in_words, quoted
from stressdsl.prosody.constraints.conditions import unknown_value
from stressdsl.prosody.constraints.terms import Constraint
from stressdsl.prosody.patterns.recipes import Recipe
from stressdsl.prosody.spaces import ListedSpace
from stressdsl.prosody.word import ITEM, Word, is_in_letters

_ASSIGNMENT = r'[=:](?=(?:[^"]*"[^"]*")*[^"]*$)'  # outside quotes
_DEFINITION = r"\*|[a-z]+\s+[^\s,]"  # `*[...]`, or a keyword with something after it
_GRAMMARS = "Write weights as `Trochee=5, Iamb=1`, and a ranking as `Trochee >> Iamb`."

GivenGrammar = Grammar | Mapping[str, float] | str


class Lookup:
    """Finds a name in a model's file, whether or not it is in `con` or `patterns`."""

    def __init__(self, model: Model):
        self._model = model

    @cached_property
    def _resolver(self) -> Resolver:
        return resolver_of(self._model.origin)

    def word(self, text: str) -> Word:
        """From its letters and tags, a transcription between slashes, or the spelling of an item."""
        space = self._model.space
        if text in space.numbers or not space.has_syllables:
            return space.read_word(text)
        lexicons = [] if is_in_letters(text, space.types) else self._word_tables.lexicons
        spelled = list(dict.fromkeys(word for one in lexicons for word in one.words_spelled(text)))
        if len(spelled) > 1:
            raise StressError(
                f"`{text}` is the spelling of more than one word",
                hint=f"Write {' or '.join(map(str, spelled))}.",
            )
        word = (
            spelled[0] if spelled else self._word_tables.counted_as(self._unlisted_word(text, bool(lexicons)))
        )
        for tag, value, _ in word.tags:
            is_known = tag in self._model.criteria.tag_values or (tag == ITEM and self._word_tables.lexicons)
            if is_known and value not in (known := self._word_tables.values_of(tag)):
                raise unknown_value(tag, value, known)
        return space.with_syllables().gen.underlying.word(word)

    def _unlisted_word(self, text: str, has_lexicon: bool) -> Word:
        """Dots between syllables mark a transcription as well as slashes do."""
        types = self._model.space.types
        if "/" in text or "[" in text or is_in_letters(text.upper(), {*types, *map(str.upper, types)}):
            return self._word_tables.word(text)
        if "." in text.strip("."):
            return self._word_tables.word(f"/{text}/")
        if text.isupper() or not text.isalpha():
            return self._word_tables.word(text)  # which explains letters
        where = " of the lexicon" if has_lexicon else ", and there is no lexicon to look it up in"
        hint = (
            f"Write {in_words(list(types), 'or')} for each syllable, or a transcription such as /ta.man.pa/."
        )
        raise StressError(f"{quoted(text)} is not a word{where}", hint=hint)

    @property
    def _word_tables(self) -> WordTables:
        self._resolver.word_weights  # noqa: B018 (it reads the lexicons)
        return self._resolver.word_tables

    def declared(self, kind: Kind) -> list[str]:
        """The names of this kind, in the file and its libraries."""
        return self._resolver.scope.names(kind)

    def params(self) -> dict[str, str]:
        """The value of each `param` that a sweep or an override sets."""
        return {name: value.label() for name, value in self._resolver.set_params.items()}

    def chosen_recipes(self) -> list[Recipe]:
        """Those of the patterns that take part."""
        return list(map(self._resolver.patterns.recipe, self._resolver.chosen_patterns))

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

    def properties(self, text: str) -> list[Constraint]:
        """Likewise, for constraints that are to be applied to the model's own words."""
        found = self.constraints(text)
        self._resolver.refuse_lacks(found)
        tables = self._word_tables
        if tables.lexicons and not tables.distinctions.covers(Distinctions.of(found)):
            raise StressError(
                f"`{text}` distinguishes rows of the lexicon that this model treats as one word",
                hint="Declare it as a constraint in the file. It need not be in `con`.",
            )
        return found

    def recipes(self, text: str) -> list[Recipe]:
        """From the names of patterns, families or groups."""
        return list(map(self._resolver.patterns.recipe, self._selection("pattern", text)))

    def _one_pattern(self, text: str) -> Declared:
        found = self._selection("pattern", text)
        if len(found) != 1:
            hint = f"For example: {found[0].name}" if found else None
            raise self._resolver.value(text).error(
                f"this names {len(found)} patterns, but only one is allowed here", hint
            )
        return found[0]

    def recipe(self, text: str) -> Recipe:
        """From the name of one pattern."""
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
                    raise StressError(
                        f"weights must map each constraint's name to a number, but one entry is {name!r}: "
                        f"{weight!r}"
                    )
            names = (
                name if name == "else" and name not in self.declared("constraint") else quote_name(name)
                for name in given
            )
            entries = (f"{name}: {float(w)!r}" for name, w in zip(names, given.values(), strict=True))
            given = "{" + ", ".join(entries) + "}"
        elif "{" not in given and re.search(_ASSIGNMENT, given):
            given = "{" + re.sub(_ASSIGNMENT, ":", given) + "}"
        try:
            return self._resolver.value(given)
        except StressError as error:
            raise StressError(replace(one, hint=one.hint or _GRAMMARS) for one in error.diagnostics) from None

    def _table(self, name: str) -> Value:
        """A path that is typed starts from the current folder, and not from the file's."""
        is_declared = name in self.declared("table")
        return self._resolver.value(
            quote_name(name) if is_declared else quote_text(str(Path(name).absolute()))
        )

    def new_words(self, name: str) -> NewWords:
        """From a table of words, or from tableaux if the model's candidates are listed.

        A table is read by the model's own criteria for weight and tags.
        """
        space = self._model.space
        if not space.has_syllables:
            return self._new_tableaux(name)
        lexicon = self._word_tables.new_words(self._table(name))
        table = lexicon.table
        underlying = space.with_syllables().gen.underlying
        words = list(map(underlying.word, lexicon.words))
        new = replace(space.with_syllables().with_words(words), where=table.span(0))
        pairs = [
            (item or word, word) for item, word in zip(lexicon.entries.names, lexicon.names, strict=True)
        ]
        namesakes = Counter(item for item, _ in set(pairs))
        items: dict[str, str] = {}
        counts: dict[tuple[str, str], float] = {}
        for entry, (item, word) in enumerate(pairs):
            item = f"{item} ({word})" if namesakes[item] > 1 else item
            items[item] = word
            if (written := table.forms[entry]) and (count := float(table.counts[entry])):
                form = new.gen.heard(written)
                if why := new.why_invalid(new.numbers[word], form):
                    hint = "Set skip = yes in the table to leave out such rows."
                    raise StressError(f"the form is not a candidate: {why}", table.span(entry), hint)
                counts[item, form] = counts.get((item, form), 0.0) + count
        return NewWords(new, items, counts, table.summary)

    def _new_tableaux(self, name: str) -> NewWords:
        read, constraints = self._resolver.tables.tableaux(self._table(name), None), self._model.constraints
        if missing := [one for one in constraints if one not in read.constraints]:
            raise StressError(f"the tableaux of {name} give no violations of `{missing[0]}`")
        space = ListedSpace.of(read, [tableau.input for tableau in read.tableaux], constraints)
        counts = {
            (one.input, form): count for one in read.tableaux for form, count in one.frequencies.items()
        }
        return NewWords(space, {word: word for word in space.words}, counts, read.summary)
