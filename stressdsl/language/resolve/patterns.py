"""Resolves patterns."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from functools import lru_cache, partial
from typing import Any

from stressdsl import limits
from stressdsl.errors import Diagnostic, Problems, Span, StressError, blaming
from stressdsl.language.resolve.grammars import Grammars
from stressdsl.language.resolve.lexicon import Lexicon
from stressdsl.language.resolve.scopes import CHANGES, Declared, select
from stressdsl.language.resolve.sequences import Sequences
from stressdsl.language.resolve.steps import instruction, metrical_step
from stressdsl.language.resolve.values import Value
from stressdsl.language.resolve.word_tables import WordTables
from stressdsl.model import Items, OutsideGen, Pattern
from stressdsl.prosody.patterns.grouping import forms_of_all
from stressdsl.prosody.patterns.recipes import Forms, Instruction, Like, Listed, Recipe, WinnersOf
from stressdsl.prosody.patterns.steps import Step
from stressdsl.prosody.spaces import Space
from stressdsl.prosody.tableaux import Tableaux
from stressdsl.prosody.word import Word


def shares(counts: Mapping[str, float]) -> Forms:
    total = sum(counts.values())
    if abs(total - 1) < 1e-12 and len(counts) > 1:
        total = 1  # so that a printed model reads back digit for digit
    return {form: count / total for form, count in counts.items() if count}


@lru_cache(10_000)
def _shares_of(*counts: tuple[str, float]) -> Forms:
    """Likeliest first, and one object for the many words that are alike. An unheard word keeps its forms."""
    found = shares(dict(counts) if any(count for _, count in counts) else {form: 1.0 for form, _ in counts})
    return dict(sorted(found.items(), key=lambda entry: -entry[1]))


def _stands_alone(declared: Declared) -> bool:
    """Whether the pattern has only steps and lists of its own, and names no pattern, grammar or table."""
    if declared.form in CHANGES or declared.body.kind != "steps":
        return False
    actions = (step.children[0] for step in declared.body.node.children)
    return all(
        action.children[0].kind == "list"
        if action.kind == "forms"
        else action.kind not in ("like", "winners")
        for action in actions
    )


class Patterns:
    """Resolves each pattern on demand: first to a recipe, and then to its forms for the model's words."""

    def __init__(
        self,
        grammars: Grammars,
        space_with: Callable[[Sequence[Declared]], Space],
        read: Sequences,
        file: Tableaux | None,
        weights: Mapping[Word, float],
        tables: WordTables,
        *,
        weighed_by: Collection[str | None],
        remember: Callable[[Hashable, Callable[[], Any]], Any],
    ):
        """`weighed_by` says what weighs the words of each `words` block: `list`, `frequency` or None.

        `remember` keeps a value that depends on only its key and the file's parameters, classes and types.
        """
        self._tables, self._weighed_by, self._remember = tables, weighed_by, remember
        self._weights = {word.name: weight for word, weight in weights.items()}
        self._tabled_by: dict[Listed, tuple[Value, Lexicon]] = {}
        # Other tools' files often hold test items: tableaux without data, which need no form.
        self._unheard = {word for word, weight in self._weights.items() if file and not weight}
        self._grammars, self._space_with, self._read, self._file = grammars, space_with, read, file
        self._space = space_with(())  # a faulty constraint should not hide the mistakes in patterns
        self._recipes: dict[Declared, Recipe] = {}
        self._patterns: dict[tuple[Declared, str], Pattern] = {}

    def pattern(self, declared: Declared, name: str) -> Pattern:
        """The pattern's forms for the model's words, with any that GEN lacks noted in `outside_gen`."""
        if (declared, name) not in self._patterns:
            recipe = self.recipe(declared)
            make = partial(self._pattern, recipe, name)
            self._patterns[declared, name] = self._remember((recipe, name), make) if recipe.steps else make()
        return self._patterns[declared, name]

    def _pattern(self, recipe: Recipe, name: str) -> Pattern:
        key = recipe.steps and ("forms", recipe.steps)
        forms, misfit = self._space.remembered(key, lambda: self._checked_forms(recipe, name))
        outside = self._outside_gen(recipe, name, *misfit) if misfit else None
        counts, weights = recipe.counts, self._weights.items()
        if counts is not None and (
            counts == self._weights or all(math.isclose(counts.get(word, 0), own) for word, own in weights)
        ):
            counts = None
        lacks = frozenset(word for word, own in forms.items() if not own and self._lacks(recipe, word))
        if len(lacks) == len(forms):  # or every grammar would seem to give it
            why, hint = "lacks every one of the words", "Check `words`: by default none has a heavy syllable."
            problem = Diagnostic(f"the pattern `{name}` {why}", recipe.span, hint)
            outside = OutsideGen(next(iter(forms)), f"the pattern {why}", (problem,))
        return Pattern(name, forms, recipe.span, self._items_of(recipe), counts, outside, lacks)

    def _lacks(self, recipe: Recipe, word: str) -> bool:
        return recipe.lacks(self._space.word(word))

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
        """Also returns the first word whose form is not a candidate, with that form and the reason."""
        if (tabled := self._plainly_tabled(recipe)) is not None:
            return tabled, None
        forms = dict(zip(self._space.words, forms_of_all(recipe, self._space.inputs), strict=True))
        misfit = None
        for number, (word, of_word) in enumerate(forms.items()):
            if not of_word and word not in self._unheard and not misfit and not self._lacks(recipe, word):
                message = f"the pattern `{name}` does not say how to stress the word {word}"
                hint = "Add a step that stresses it, list it in `forms`, or leave it out of `words`."
                raise StressError(message, recipe.span, hint)
            for form in () if misfit else of_word:
                if why := self._space.why_invalid(number, form):
                    misfit = misfit or (word, form, why)
        return forms, misfit

    def _plainly_tabled(self, recipe: Recipe) -> dict[str, Forms] | None:
        """The forms of a pattern that is only a lexicon, if GEN has them all just as they are written."""
        tabled, space = self._table_of(recipe), self._space
        if not (
            tabled
            and space.has_syllables
            and len(recipe.instructions) == 1
            and recipe.instructions[0].always_applies
        ):
            return None
        listed, gen = recipe.instructions[0].action, space.with_syllables().gen
        assert isinstance(listed, Listed)
        written = tabled[1].table.forms.values
        if gen.changes_weight or not all(
            one and one == gen.heard(one) and not gen.why_invalid(one) for one in written
        ):
            return None
        return (
            dict(listed.forms) if tuple(listed.forms) == space.words and all(listed.forms.values()) else None
        )

    def _outside_gen(self, recipe: Recipe, name: str, word: str, form: str, why: str) -> OutsideGen:
        if tabled := self._table_of(recipe):
            named, lexicon = tabled
            try:
                self._tables.refuse_misfits(named, lexicon.table)
            except StressError as error:
                return OutsideGen(word, why, error.diagnostics)
        message = (
            f"the pattern `{name}` gives the word {word} the form {form}, which is not a candidate: {why}"
        )
        return OutsideGen(
            word, why, (Diagnostic(message, recipe.place_of(self._space.word(word)), self._hint_for(form)),)
        )

    def fitting(self, declared: Declared, name: str) -> Pattern:
        """The pattern, which must have only forms that GEN has."""
        pattern = self.pattern(declared, name)
        if pattern.outside_gen:
            raise StressError(pattern.outside_gen.errors)
        return pattern

    def _hint_for(self, form: str) -> str | None:
        needs_primary = self._space.has_syllables and self._space.with_syllables().gen.one_primary
        if needs_primary and "2" in form and "1" not in form:
            return "Say which stress is the main one, with a step such as `primary leftmost`."
        return None

    def _table_of(self, recipe: Recipe) -> tuple[Value, Lexicon] | None:
        """The table that the recipe's last instruction reads."""
        last = recipe.instructions[-1].action if recipe.instructions else None
        return self._tabled_by.get(last) if isinstance(last, Listed) else None

    def _items_of(self, recipe: Recipe) -> Items:
        """Those of the table that has the last word on every form, if there is one."""
        tabled = self._table_of(recipe)
        if tabled is None or not recipe.instructions[-1].always_applies:
            return Items()
        _, lexicon = tabled
        return lexicon.items if lexicon.form_counts.keys() == self._weights.keys() else Items()

    def of_ranking(self, grammar: Declared) -> Pattern:
        """The winners of a named ranking, as a teacher."""
        winners = Instruction(self._winners(grammar.body), grammar.span)
        self._recipes[grammar] = Recipe(grammar.name, (winners,), self._space, grammar.span)
        return self.pattern(grammar, grammar.name)

    def recipe(self, declared: Declared, depth: int = 0) -> Recipe:
        """`depth` counts the patterns that are waiting for this one."""
        if depth > limits.NESTING:
            raise StressError(
                f"`{declared.name}` is defined in terms of itself, or nested too deeply", declared.span
            )
        if declared not in self._recipes:

            def make() -> Recipe:
                return Recipe(declared.name, self._instructions(declared, depth), self._space, declared.span)

            key = declared.body.node, declared.name, self._space
            self._recipes[declared] = self._remember(key, make) if _stands_alone(declared) else make()
        return self._recipes[declared]

    def _instructions(self, declared: Declared, depth: int) -> tuple[Instruction, ...]:
        body, span = declared.body, declared.span
        if declared.form in CHANGES:
            self._need_syllables(span)
            original = self.recipe(declared.members[0], depth + 1)
            change = next(change for change in CHANGES if change == declared.form)
            return (
                Instruction(Like(original.completed if change == "complete" else original, change), span),
            )
        if declared.form == "tableaux" and self._file:
            listed = Listed({one.input: shares(one.frequencies) for one in self._file.tableaux})
            return (Instruction(listed, span),)
        if body.kind != "steps":
            return (Instruction(self._like(body, depth), body.span),)
        instructions = []
        with Problems() as problems:
            for step in body.parts:
                action, *restrictions = step.parts
                # A circle of patterns must end the search at once.
                like = self._like(action.parts[0], depth) if action.kind == "like" else None
                with problems.noted():
                    if step.kind != "step" or any(one.kind != "lengths" for one in restrictions):
                        self._need_syllables(step.span)
                    instructions.append(instruction(step, like or self._action(action), self._read))
        return tuple(instructions)

    def _like(self, value: Value, depth: int) -> Like:
        found = select("pattern", value)
        if len(found) != 1:
            raise value.error(
                f"this names {len(found)} patterns, but only one is allowed here",
                "To name several, use `group`.",
            )
        return Like(self.recipe(found[0], depth + 1))

    def _need_syllables(self, span: Span) -> None:
        with blaming(span):
            self._space.with_syllables("to stress", "Use `forms` or `winners of`.")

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

    def _word(self, named: Value) -> Word:
        """With listed tableaux, one that `words` leaves out may still be named."""
        space, text = self._space, named.word()
        if text in space.numbers or not space.has_syllables:
            return space.word(text) if text in space.numbers else Word(text)
        word = self._tables.counted_as(self._tables.word(text, named.span))
        return space.word(word.counts_as) if word.counts_as in space.numbers else word

    def _counted(self, listing: Value) -> Listed:
        counts: dict[str, float] = {}
        for named, count in listing.entries("{ LL: 40, LLL: 12 }"):
            word = self._word(named).name
            if word in counts or word not in self._weights:
                raise named.error(f"the word {word} must be in `words`, and can have only one count")
            counts[word] = count.number("a count", 0, 1e15)
        return Listed({}, counts=counts)

    def _listed(self, listing: Value) -> Listed:
        space = self._space
        forms: dict[str, Forms] = {}
        spans, lacked = {}, set()
        for named, given in listing.entries('{ LL: "10" }'):
            own = self._word(named)
            word, length = own.name, own.length
            if word in forms:
                raise named.error(f"the word {word} is listed twice")
            if space.has_syllables and given.is_word("none"):
                forms[word] = {}
                lacked.add(word)
                continue
            counts: dict[str, float] = {}
            varies = given.dereference().kind == "list"
            for form, count in given.entries('{"100": 7, "010": 3}') if varies else [(given, None)]:
                text = form.word('a form such as "010"')
                if space.has_syllables and not re.fullmatch(f"([012][+-]?){{{length}}}", text):
                    raise form.error(
                        f"a form of {word} must have {length} digits, one for each syllable",
                        "Write 1 for primary stress, 2 for secondary stress and 0 for no stress.",
                    )
                weight = count.number("a form's weight", 0, 1e15) if count else 1
                counts[text] = counts.get(text, 0) + weight
            forms[word], spans[word] = shares(counts), given.span
        return Listed(forms, spans, lacked=frozenset(lacked))

    def _tabled(self, table: Value) -> Listed:
        lexicon = self._tables.forms(table, weighed=None not in self._weighed_by)
        counts = lexicon.form_counts
        is_counted = counts.keys() == self._weights.keys() and self._has_own_counts(lexicon)

        def listing() -> Listed:
            forms = {word: _shares_of(*own.items()) for word, own in counts.items()}
            totals = dict(zip(counts, map(sum, map(dict.values, counts.values())), strict=True))
            return Listed(forms, lexicon.spans, totals if is_counted else None)

        listed: Listed = self._remember((lexicon, is_counted), listing)
        self._tabled_by[listed] = table, lexicon
        return listed

    def _has_own_counts(self, lexicon: Lexicon) -> bool:
        """Whether its rows are observations, and do not only say which form each word has.

        A `frequency` in `words` takes the place of any table's counts.
        """
        if "frequency" in self._weighed_by:
            return False
        summary = lexicon.table.summary
        is_listed = any(one.table.summary.file == summary.file for one in self._tables.lexicons)
        return "count" in summary.used or is_listed or summary.rows > len(lexicon.words)

    def _winners(self, grammar: Value) -> WinnersOf:
        strata, con = self._grammars.strata(grammar), self._grammars.con
        used = [declared for stratum in strata for declared in stratum]
        columns = con if set(used) <= set(con) else sorted(used, key=lambda declared: declared.name)
        weights = tuple(tuple(stratum.get(column, 0.0) for column in columns) for stratum in strata)
        return WinnersOf(self._space_with(columns), weights)
