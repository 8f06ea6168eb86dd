"""Resolves patterns."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Collection, Mapping, Sequence

from stressdsl import limits
from stressdsl.errors import Diagnostic, Problems, Span, StressError
from stressdsl.formats.word_table import WordRow, WordTable
from stressdsl.language.grammars import Grammars
from stressdsl.language.model import OutsideGen, Pattern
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
        weighed_by: Collection[str | None],
    ):
        """`weighed_by` says what weighs the words of each `words` block: `list`, `frequency` or None."""
        self._tables, self._weighed_by, self._weights = tables, weighed_by, weights
        self._tabled_by: dict[int, tuple[Value, WordTable]] = {}  # by the identity of its forms
        # Other tools' files often hold test items: tableaux without data, which need no form.
        self._unheard = {word for word, weight in weights.items() if file and not weight}
        self._grammars, self._space_with, self._read, self._file = grammars, space_with, read, file
        self._space = space_with(())  # a faulty constraint should not hide the mistakes in patterns
        self._recipes: dict[Declared, Recipe] = {}
        self._patterns: dict[tuple[Declared, str], Pattern] = {}

    def pattern(self, declared: Declared, name: str) -> Pattern:
        """The pattern's forms for the model's words, with any that GEN lacks noted in `outside_gen`."""
        if (declared, name) not in self._patterns:
            recipe = self.recipe(declared)
            key = recipe.steps and ("forms", recipe.steps)
            forms, misfit = self._space.remembered(key, lambda: self._checked_forms(recipe, name))
            outside = self._outside_gen(recipe, name, *misfit) if misfit else None
            counts = recipe.counts
            if counts is not None and all(
                math.isclose(counts.get(w, 0), n) for w, n in self._weights.items()
            ):
                counts = None
            self._patterns[declared, name] = Pattern(
                name, forms, declared.span, self._rows_of(recipe), counts, outside
            )
        return self._patterns[declared, name]

    def check(self, declared: Declared) -> None:
        """Raises its mistakes. That its data are not supplied matters only if it is chosen."""
        try:
            self.recipe(declared)
        except StressError as error:
            if not error.lacks_only_data:
                raise

    def _checked_forms(
        self, recipe: Recipe, name: str
    ) -> tuple[dict[str, Forms], tuple[str, str, str] | None]:
        """Also returns the first word whose form is no candidate, with that form and the reason."""
        forms = {word: recipe.forms(word) for word in self._space.words}
        misfit = None
        for number, (word, of_word) in enumerate(forms.items()):
            if not of_word and word not in self._unheard and not misfit:
                message = f"the pattern `{name}` gives the word {word} no form"
                raise StressError(message, recipe.span, "List it too, or leave it out of `words`.")
            for form in () if misfit else of_word:
                if why := self._space.why_invalid(number, form):
                    misfit = misfit or (word, form, why)
        return forms, misfit

    def _outside_gen(self, recipe: Recipe, name: str, word: str, form: str, why: str) -> OutsideGen:
        if tabled := self._tabled_by.get(id(recipe.instructions[-1].action)):
            try:
                self._tables.refuse_misfits(*tabled)
            except StressError as error:
                return OutsideGen(word, why, error.diagnostics)
        message = f"the pattern `{name}` gives the word {word} the form {form}, which is no candidate: {why}"
        return OutsideGen(word, why, (Diagnostic(message, recipe.place_of(word), self._hint_for(form)),))

    def fitting(self, declared: Declared, name: str) -> Pattern:
        """The pattern, which must have only forms that GEN has."""
        pattern = self.pattern(declared, name)
        if pattern.outside_gen:
            raise StressError(pattern.outside_gen.errors)
        return pattern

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
        if action.kind == "counted_words":
            return self._counted(action.parts[0])
        if action.kind == "forms":
            listing = action.parts[0].dereference()
            return self._listed(listing) if listing.kind == "list" else self._tabled(listing)
        self._need_syllables(action.span)
        return metrical_step(action, self._read)

    def _word(self, named: Value) -> str:
        space = self._space
        return (
            spelled(named.word(), space.types, named.span) if isinstance(space, StressSpace) else named.word()
        )

    def _counted(self, listing: Value) -> Listed:
        counts: dict[str, float] = {}
        for named, count in listing.entries("{ LL: 40, LLL: 12 }"):
            word = self._word(named)
            if word in counts or word not in self._weights:
                raise named.error(f"the word {word} must be in `words`, and be counted only once")
            counts[word] = count.number("a count", 0, 1e15)
        return Listed({}, counts=counts)

    def _listed(self, listing: Value) -> Listed:
        space = self._space
        forms, spans = {}, {}
        for named, given in listing.entries('{ LL: "10" }'):
            word = self._word(named)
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
        counts: dict[str, dict[str, float]] = {}
        rows = self._tables.forms(table, self._space.words, weighed=None not in self._weighed_by)
        for row in rows:
            assert row.form
            of_word = counts.setdefault(row.word, {})
            of_word[row.form] = of_word.get(row.form, 0) + row.count
        spans = {word: row.span for word, row in {row.word: row for row in rows}.items()}
        heard = {
            word: found if any(found.values()) else dict.fromkeys(found, 1.0)
            for word, found in counts.items()
        }
        totals = {word: sum(found.values()) for word, found in counts.items()}
        own_counts = totals if totals.keys() == self._weights.keys() and self._has_own_counts(rows) else None
        listed = Listed({word: shares(found) for word, found in heard.items()}, spans, own_counts)
        self._tabled_by[id(listed)] = table, rows
        return listed

    def _has_own_counts(self, table: WordTable) -> bool:
        """Whether its rows are observations, and do not only say which form each word has.

        A `frequency` in `words` takes the place of any table's counts.
        """
        if "frequency" in self._weighed_by:
            return False
        is_lexicon = any(one.summary.file == table.summary.file for one in self._tables.lexicons)
        repeats_words = table.summary.rows > len({row.word for row in table})
        return "count" in table.summary.used or is_lexicon or repeats_words

    def _winners(self, grammar: Value) -> WinnersOf:
        strata, con = self._grammars.strata(grammar), self._grammars.con
        used = [declared for stratum in strata for declared in stratum]
        columns = con if set(used) <= set(con) else sorted(used, key=lambda declared: declared.name)
        weights = tuple(tuple(stratum.get(column, 0.0) for column in columns) for stratum in strata)
        return WinnersOf(self._space_with(columns), weights)
