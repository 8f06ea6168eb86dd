"""Resolves patterns."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence

from stressdsl import limits
from stressdsl.errors import Problems, Span, StressError
from stressdsl.formats.word_table import WordRow, WordTable
from stressdsl.language.grammars import Grammars
from stressdsl.language.model import Pattern
from stressdsl.language.scopes import CHANGES, Declared, select
from stressdsl.language.sequences import Sequences
from stressdsl.language.steps import metrical_step
from stressdsl.language.tables import TableReader
from stressdsl.language.values import Value
from stressdsl.prosody.patterns import Forms, Instruction, Like, Listed, Recipe, WinnersOf
from stressdsl.prosody.spaces import Space, StressSpace, spelled
from stressdsl.prosody.steps import Step
from stressdsl.prosody.tableaux import Tableaux
from stressdsl.prosody.tags import shape_of


def shares(counts: Mapping[str, float]) -> Forms:
    total = sum(counts.values())
    total = 1 if abs(total - 1) < 1e-12 else total  # so that a printed model reads back digit for digit
    return {form: count / total for form, count in counts.items() if count}


def _lengths(when: Value) -> frozenset[int]:
    return frozenset(when.integers("a number of syllables", 1, limits.SYLLABLES))


class Patterns:
    def __init__(
        self,
        grammars: Grammars,
        space_with: Callable[[Sequence[Declared]], Space],
        read: Sequences,
        file: Tableaux | None,
        weights: Mapping[str, float],
        tables: TableReader,
        *,
        weighed: bool,
    ):
        """`weighed` is whether the file states the weights of its words."""
        self._tables, self._weighed = tables, weighed
        self._tabled_by: dict[int, tuple[Value, WordTable]] = {}  # by the identity of its forms
        # Other tools' files often hold test items: tableaux without data, which need no form.
        self._unheard = {word for word, weight in weights.items() if file and not weight}
        self._grammars, self._space_with, self._read, self._file = grammars, space_with, read, file
        self._space = space_with(())  # a faulty constraint should not hide the mistakes in patterns
        self._recipes: dict[Declared, Recipe] = {}
        self._patterns: dict[tuple[Declared, str], Pattern] = {}

    def pattern(self, declared: Declared, name: str) -> Pattern:
        """The pattern's forms for the model's words, checked against GEN."""
        if (declared, name) not in self._patterns:
            recipe = self.recipe(declared)
            key = recipe.steps and ("forms", recipe.steps)
            forms = self._space.remembered(key, lambda: self._checked_forms(recipe, name))
            self._patterns[declared, name] = Pattern(name, forms, declared.span, self._rows_of(recipe))
        return self._patterns[declared, name]

    def check(self, declared: Declared) -> None:
        """Raises its mistakes. That its data are not supplied matters only if it is chosen."""
        try:
            self.recipe(declared)
        except StressError as error:
            if not error.lacks_only_data:
                raise

    def _checked_forms(self, recipe: Recipe, name: str) -> dict[str, Forms]:
        forms = {word: recipe.forms(word) for word in self._space.words}
        for number, (word, of_word) in enumerate(forms.items()):
            gives = f"the pattern `{name}` gives the word {word}"
            if not of_word and word not in self._unheard:
                raise StressError(f"{gives} no form", recipe.span, "List it too, or leave it out of `words`.")
            for form in of_word:
                if why := self._space.why_invalid(number, form):
                    if tabled := self._tabled_by.get(id(recipe.instructions[-1].action)):
                        self._tables.refuse_misfits(*tabled)
                    message = f"{gives} the form {form}, which is no candidate: {why}"
                    raise StressError(message, recipe.place_of(word), self._hint_for(form))
        return forms

    def _hint_for(self, form: str) -> str | None:
        needs_primary = isinstance(self._space, StressSpace) and self._space.gen.one_primary
        if needs_primary and "2" in form and "1" not in form:
            return "Say which stress is the main one, with a step such as `primary leftmost`."
        return None

    def _rows_of(self, recipe: Recipe) -> Sequence[WordRow]:
        """The rows of the table that has the last word on every form, if there is one."""
        last = recipe.instructions[-1] if recipe.instructions else None
        if last is None or last.lengths is not None or id(last.action) not in self._tabled_by:
            return ()
        rows = self._tabled_by[id(last.action)][1]
        return rows if {row.word for row in rows} == set(self._space.words) else ()

    def of_ranking(self, grammar: Declared) -> Pattern:
        winners = Instruction(self._winners(grammar.body), grammar.span)
        self._recipes[grammar] = Recipe(grammar.name, (winners,), self._space, grammar.span)
        return self.pattern(grammar, grammar.name)

    def recipe(self, declared: Declared, depth: int = 0) -> Recipe:
        if depth > limits.NESTING:
            raise StressError(
                f"`{declared.name}` is defined in terms of itself, or nested too deeply", declared.span
            )
        if declared not in self._recipes:
            self._recipes[declared] = Recipe(
                declared.name, self._instructions(declared, depth), self._space, declared.span
            )
        return self._recipes[declared]

    def _instructions(self, declared: Declared, depth: int) -> tuple[Instruction, ...]:
        body, span = declared.body, declared.span
        if declared.form in CHANGES:
            self._need_syllables(span)
            original = self.recipe(declared.members[0], depth + 1)
            return (Instruction(Like(original, "flip" if declared.form == "flip" else "mirror"), span),)
        if declared.form == "tableaux" and self._file:
            listed = Listed({one.input: shares(one.frequencies) for one in self._file.tableaux})
            return (Instruction(listed, span),)
        if body.kind != "steps":
            return (Instruction(self._like(body, depth), body.span),)
        instructions = []
        with Problems() as problems:
            for step in body.parts:
                action, lengths = step.parts
                limited = _lengths(lengths) if lengths else None
                if action.kind == "like":  # a circle must end the search at once
                    instructions.append(Instruction(self._like(action.parts[0], depth), step.span, limited))
                    continue
                with problems.noted():
                    instructions.append(Instruction(self._action(action), step.span, limited))
        return tuple(instructions)

    def _like(self, value: Value, depth: int) -> Like:
        found = select("pattern", value)
        if len(found) != 1:
            raise value.error(
                f"this names {len(found)} patterns, and one is needed", "To name several, use `group`."
            )
        return Like(self.recipe(found[0], depth + 1))

    def _need_syllables(self, span: Span) -> None:
        if not isinstance(self._space, StressSpace):
            raise StressError(
                "listed candidates have no syllables to stress", span, "Use `forms` or `winners of`."
            )

    def _action(self, action: Value) -> Step | Listed | WinnersOf:
        if action.kind == "winners":
            return self._winners(action.parts[0])
        if action.kind == "forms":
            listing = action.parts[0].dereference()
            return self._listed(listing) if listing.kind == "list" else self._tabled(listing)
        self._need_syllables(action.span)
        return metrical_step(action, self._read)

    def _listed(self, listing: Value) -> Listed:
        space = self._space
        forms, spans = {}, {}
        for named, given in listing.entries('{ LL: "10" }'):
            word = named.word()
            word = spelled(word, space.types, named.span) if isinstance(space, StressSpace) else word
            if word in forms:
                raise named.error(f"the word {word} is listed twice")
            counts: dict[str, float] = {}
            length = len(shape_of(word))
            varies = given.dereference().kind == "list"
            for form, count in given.entries('{"100": 7, "010": 3}') if varies else [(given, None)]:
                text = form.word('a form such as "010"')
                if isinstance(space, StressSpace) and not re.fullmatch(f"([012][+-]?){{{length}}}", text):
                    raise form.error(
                        f"a form of {word} is {length} digits: 1 primary, 2 secondary, 0 unstressed"
                    )
                weight = count.number("a form's weight", 0, 1e15) if count else 1
                counts[text] = counts.get(text, 0) + weight
            forms[word], spans[word] = shares(counts), given.span
        return Listed(forms, spans)

    def _tabled(self, table: Value) -> Listed:
        self._need_syllables(table.span)
        assert isinstance(self._space, StressSpace)
        counts: dict[str, dict[str, float]] = {}
        rows = self._tables.forms(table, self._space.words, weighed=self._weighed)
        for row in rows:
            assert row.form
            of_word = counts.setdefault(row.word, {})
            of_word[row.form] = of_word.get(row.form, 0) + row.count
        spans = {word: row.span for word, row in {row.word: row for row in rows}.items()}
        heard = {
            word: found if any(found.values()) else dict.fromkeys(found, 1.0)
            for word, found in counts.items()
        }
        listed = Listed({word: shares(found) for word, found in heard.items()}, spans)
        self._tabled_by[id(listed)] = table, rows
        return listed

    def _winners(self, grammar: Value) -> WinnersOf:
        strata, con = self._grammars.strata(grammar), self._grammars.con
        used = [declared for stratum in strata for declared in stratum]
        columns = con if set(used) <= set(con) else sorted(used, key=lambda declared: declared.name)
        weights = tuple(tuple(stratum.get(column, 0.0) for column in columns) for stratum in strata)
        return WinnersOf(self._space_with(columns), weights)
