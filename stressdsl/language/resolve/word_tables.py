"""Reads the tables of words that a file names, all by the criteria of its lexicon."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import fields
from functools import cache, partial
from typing import Any

from stressdsl.errors import Problems, StressError, suggest
from stressdsl.formats.tables.refusals import BadRow, NeedsSetting, Skip
from stressdsl.formats.word_table import possible_headings, read_word_table
from stressdsl.formats.words.columns import ROLES
from stressdsl.formats.words.options import WordOptions
from stressdsl.formats.words.table import WordTable
from stressdsl.language.resolve.lexicon import Lexicon
from stressdsl.language.resolve.memo import Memo
from stressdsl.language.resolve.tables import Tables, blaming_name, path_of
from stressdsl.language.resolve.values import Value
from stressdsl.language.settings.table_readers import tag_entries
from stressdsl.model import WordCriteria
from stressdsl.prosody.constraints.conditions import TagCondition, unknown_value
from stressdsl.prosody.constraints.terms import Constraint
from stressdsl.prosody.gen import Gen
from stressdsl.prosody.phones import Phonotactics
from stressdsl.prosody.syllables import SyllableTypes
from stressdsl.prosody.word import ITEM, Word

_PHONOTACTICS = [one.name for one in fields(Phonotactics)]
_OPTIONS = [*(one.name for one in fields(WordOptions)), *_PHONOTACTICS]
_CRITERIA = ("heavy", *_PHONOTACTICS)  # the settings that further tables take from the lexicon


def _phonotactics(options: Mapping[str, Any]) -> Phonotactics:
    return Phonotactics(**{name: options[name] for name in _PHONOTACTICS if name in options})


def _declared_tag_values(given: Mapping[str, Value]) -> dict[str, frozenset[str]]:
    return {
        tag.word(): frozenset(one.word("a tag's value") for one in values.items())
        for tag, values in (tag_entries(given["tags"]) if "tags" in given else ())
        if values
    }


class WordTables:
    """A method's `value` is a `table`'s name, or a file's name in quotes."""

    def __init__(
        self,
        tables: Tables,
        types: SyllableTypes,
        gen: Callable[[], Gen | None],
        conditions: Sequence[TagCondition],
        memo: Memo,
    ):
        """There is no `gen` where candidates are listed."""
        self._tables, self._types, self._gen, self._memo = tables, types, gen, memo
        self._conditions = tuple(conditions)
        self._lexicon_settings: Mapping[str, Value] = {}
        self.lexicons: list[Lexicon] = []  # those that `words` lists
        self.criteria = WordCriteria()
        self.words: Collection[Word] = ()  # the model's, once they are known

    def lexicon(self, value: Value, **defaults: Any) -> Lexicon:
        """One that `words` lists. With `skip`, it has no row that a pattern could not use."""
        given = self._lexicon_settings = self._tables.settings(value)
        table = self._table(given, defaults)
        for condition in self._conditions:
            if condition.tag not in table.tags:
                setting = 'item = "word"' if condition.tag == ITEM else f"tags = {{{condition.tag}}}"
                raise StressError(
                    f"the words of {table.summary.file} have no tag `{condition.tag}`",
                    condition.span,
                    suggest(condition.tag, table.tags) or f"Name its column in the `table`, as in {setting}.",
                )
        lexicon = self._gathered(table, given, _declared_tag_values(given))
        self.lexicons.append(lexicon)
        self._take_criteria(given, lexicon)
        self._tables.read.setdefault(table, lexicon.table.summary)
        return lexicon

    def read_as(self, value: Value) -> None:
        """Takes a table's criteria for weight and tags, without reading its words."""
        self._lexicon_settings = self._tables.settings(value, needs_file=False)
        self._take_criteria(self._lexicon_settings, None)

    def forms(self, value: Value, *, weighed: bool) -> Lexicon:
        """For a pattern over the model's words. `weighed` is whether the file gives their frequencies."""
        given = self._with_criteria(self._tables.settings(value))
        table = self._table(given)
        with blaming_name(given["file"]):
            if not any(table.forms):
                message = "this table gives no stress, and a pattern is read from it"
                raise NeedsSetting(message, table.span(0), 'Name its column, as in form = "ipa".')
        lexicon = self._gathered(table, given, self._allowed_tag_values(table, given), needs_forms=True)
        known = {name for word in self.words for name in (word.name, word.shape)}
        if not known.issuperset(word.name for word in lexicon.words):
            outside = BadRow("the word is not in `words`", f"Write words {{ list = {value.span.text} }}.")
            with blaming_name(given["file"]):
                faults = (None if name in known else outside for name in lexicon.names)
                kept = lexicon.table.without(faults, skip=self._skip(given))
            lexicon = Lexicon.of(kept, self._types, self._conditions)
        self._tables.read[table] = lexicon.table.summary
        if "count" in table.summary.used and not weighed:
            raise value.error(
                "this table has counts, but `words` does not say whether to use them",
                f"Write words {{ list = {value.span.text} }}, or else state its `frequency`.",
            )
        return lexicon

    def new_words(self, value: Value) -> Lexicon:
        """A bare file is read as the lexicon was, with whichever of its named columns it has."""
        given = self._tables.settings(value)
        if given["file"] is value:
            with blaming_name(value):
                headings = possible_headings(path_of(value))
            given = {
                name: setting
                for name, setting in self._lexicon_settings.items()
                if name not in ("sheet", "tags") and (name not in ROLES or setting.word().lower() in headings)
            } | {"file": value}
        given = self._with_criteria(given)
        tested = tuple(sorted({condition.tag for condition in self._conditions} - {ITEM}))
        table = self._table(given, {"tags": tested, "heavy_if": ()})
        has_weights = any(syllable.features for word in self.words for syllable in word.syllables)
        if (
            table.weight_is_transcribed
            and has_weights
            and self.criteria.heavy_if is None
            and "heavy" not in given
        ):
            raise StressError(
                "these words are transcribed, and the model does not say which syllables are heavy",
                table.span(0),
                'Declare table Wugs { file = "wugs.csv"; heavy = {long, closed} }, and give its name.',
            )
        return self._gathered(table, given, self._allowed_tag_values(table, given))

    def refuse_misfits(self, value: Value, table: WordTable) -> None:
        """Reports all the rows whose form is no candidate."""
        with blaming_name(value):
            table.without(map(_misfit_under(self._gen()), table.forms), skip=False)

    def refuse_unknown_values(self, constraints: Iterable[Constraint]) -> None:
        """A condition on a value that no row of the lexicon has is a slip, and would silently never apply."""
        conditions = [one for constraint in constraints for one in constraint.conditions if self.lexicons]
        known = {tag: self.values_of(tag) for tag in {condition.tag for condition in conditions}}
        with Problems() as problems:
            for condition in conditions:
                for value in sorted(condition.values - known[condition.tag]):
                    with problems.noted():
                        raise unknown_value(condition.tag, value, known[condition.tag], condition.span)

    def values_of(self, tag: str) -> frozenset[str]:
        """Those that the model's own words have."""
        listed = {
            one.value for word in self.words for one in word.tags if one.name == tag and not one.and_others
        }
        in_lexicons = (lexicon.tag_values.get(tag, frozenset()) for lexicon in self.lexicons)
        return self.criteria.tag_values.get(tag, frozenset()).union(listed, *in_lexicons)

    def _options(self, given: Mapping[str, Value]) -> dict[str, Any]:
        return self._tables.options(given, _OPTIONS, "words")

    def _skip(self, given: Mapping[str, Value]) -> Skip:
        return self._options(given).get("skip", False)

    def _table(self, given: Mapping[str, Value], defaults: Mapping[str, Any] | None = None) -> WordTable:
        """The file as the reader gives it."""
        stated, path = {**(defaults or {}), **self._options(given)}, path_of(given["file"])
        options = {name: option for name, option in stated.items() if name not in _PHONOTACTICS}
        options |= {"letters": "".join(self._types), "phonotactics": _phonotactics(stated)}
        key = "words", self._tables.version_of(path), *sorted(options.items())
        with blaming_name(given["file"]):
            return self._memo.get(key, lambda: read_word_table(path, **options))

    def _gathered(
        self,
        table: WordTable,
        given: Mapping[str, Value],
        allowed: Mapping[str, frozenset[str]],
        *,
        needs_forms: bool = False,
    ) -> Lexicon:
        """Its entries as words, without those that `skip` leaves out. `allowed` has some tags' values."""
        skip, gen = self._skip(given), self._gen()

        def usable() -> WordTable:
            is_checked = any(table.forms) and (skip or (needs_forms and not all(table.forms)))
            return table.without(map(_misfit_under(gen), table.forms), skip=skip) if is_checked else table

        with blaming_name(given["file"]):
            for tag, known in allowed.items():
                self._memo.get(("tags", table, tag, known), partial(_refuse_unknown_tags, table, tag, known))
            kept = self._memo.get(("usable", table, gen, skip or needs_forms), usable)
            key = "lexicon", kept, tuple(self._types.items()), self._conditions
            return self._memo.get(key, lambda: Lexicon.of(kept, self._types, self._conditions))

    def _take_criteria(self, given: Mapping[str, Value], lexicon: Lexicon | None) -> None:
        options, tag_values = self._options(given), dict(self.criteria.tag_values)
        heavy_if = options.get("heavy_if")
        if lexicon:
            heavy_if = heavy_if or () if lexicon.table.weight_is_transcribed else heavy_if
            for tag, values in lexicon.tag_values.items():
                if tag != ITEM:
                    tag_values[tag] = tag_values.get(tag, frozenset()) | values
        self.criteria = WordCriteria(
            heavy_if, _phonotactics(options), tag_values | _declared_tag_values(given)
        )

    def _with_criteria(self, given: Mapping[str, Value]) -> dict[str, Value]:
        """The settings of a further table, with the lexicon's criteria for weight where it states none."""
        own, stated = self.criteria.heavy_if, self._options(given).get("heavy_if")
        if own is not None and stated is not None and set(stated) != set(own):
            weights = f"heavy if {' or '.join(own)}" if own else "all light"
            hint = "A further table is read by the same criteria, so leave this setting out."
            raise given["heavy"].error(f"the model's words are {weights}", hint)
        inherited = {name: value for name, value in self._lexicon_settings.items() if name in _CRITERIA}
        return {**inherited, **given}

    def _allowed_tag_values(self, table: WordTable, given: Mapping[str, Value]) -> dict[str, frozenset[str]]:
        """For a further table: the values that the model's words have, or that its constraints test."""
        allowed = _declared_tag_values(given)
        for tag in {condition.tag for condition in self._conditions} & (table.tags.keys() - {ITEM}):
            tested = (condition.values for condition in self._conditions if condition.tag == tag)
            allowed[tag] = self.values_of(tag).union(*tested)
        return allowed


def _refuse_unknown_tags(table: WordTable, tag: str, known: frozenset[str]) -> None:
    """A value such as `v` for `V` would otherwise count as no tag."""
    column = table.values(tag)
    with Problems() as problems:
        for value in sorted(set(column) - known - {""}):
            with problems.noted():
                raise unknown_value(tag, value, known, table.span(column.index(value)))


def _misfit_under(gen: Gen | None) -> Callable[[str | None], BadRow | None]:
    """A test of whether a row's form is a candidate."""

    @cache
    def fault(form: str | None) -> BadRow | None:
        if form is None:
            return BadRow("the row gives no stress")
        if gen is None:
            return None
        several = gen.one_primary and form.count("1") > 1  # one cause, however many they are
        why = "it has several primary stresses" if several else gen.why_invalid(gen.heard(form))
        return BadRow(f"the form is no candidate: {why}") if why else None

    return fault
