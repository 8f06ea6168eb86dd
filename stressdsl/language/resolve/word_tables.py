"""Reads the tables of words that a file names, all by the criteria of its lexicon."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import fields, replace
from functools import partial
from itertools import chain
from typing import Any

from stressdsl.errors import Problems, Span, StressError, suggest
from stressdsl.formats.tables.refusals import BadRow, NeedsSetting, Skip
from stressdsl.formats.word_table import possible_headings, read_word_table
from stressdsl.formats.words.columns import NAMED_COLUMNS
from stressdsl.formats.words.options import WordOptions
from stressdsl.formats.words.table import WordTable
from stressdsl.language.resolve.distinctions import Distinctions
from stressdsl.language.resolve.lacks import lack_of_phones
from stressdsl.language.resolve.lexicon import Lexicon
from stressdsl.language.resolve.memo import Memo
from stressdsl.language.resolve.sequences import Sequences
from stressdsl.language.resolve.tables import Tables, blaming_name, path_of
from stressdsl.language.resolve.values import Value
from stressdsl.language.resolve.word_names import WordReader
from stressdsl.language.settings.table_readers import tag_entries
from stressdsl.model import WordCriteria
from stressdsl.prosody.constraints.conditions import TagCondition, unknown_value
from stressdsl.prosody.constraints.terms import Constraint
from stressdsl.prosody.gen import Gen
from stressdsl.prosody.notation import stresses_of
from stressdsl.prosody.phones import Phonotactics
from stressdsl.prosody.structure import MORPHEME, MORPHEME_SETS, morpheme_names
from stressdsl.prosody.syllables import SyllableClass, SyllableTypes, tests_in
from stressdsl.prosody.word import ITEM, Word, read_word, transcribed_name

_PHONOTACTICS = [one.name for one in fields(Phonotactics)]
_OPTIONS = [*(one.name for one in fields(WordOptions)), *_PHONOTACTICS, "types"]
_CRITERIA = ("heavy", "types", *_PHONOTACTICS)  # the settings that further tables take from the lexicon


def _phonotactics(options: Mapping[str, Any]) -> Phonotactics:
    return Phonotactics(**{name: options[name] for name in _PHONOTACTICS if name in options})


def _declared_tag_values(given: Mapping[str, Value]) -> dict[str, frozenset[str]]:
    return {
        tag.word(): frozenset(one.word("a tag's value") for one in values.items())
        for tag, values in (tag_entries(given["tags"]) if "tags" in given else ())
        if values
    }


def _tag_names(given: Mapping[str, Value]) -> list[str]:
    return [tag.word() for tag, _ in tag_entries(given["tags"])] if "tags" in given else []


def _names_a_column(setting: str, value: Value) -> bool:
    return setting in NAMED_COLUMNS and not (setting == "root" and value.is_word("first", "last"))


class WordTables:
    """A method's `value` is a `table`'s name, or a file's name in quotes."""

    def __init__(
        self,
        tables: Tables,
        types: SyllableTypes,
        gen: Callable[[], Gen | None],
        read: Sequences,
        distinctions: Callable[[], Distinctions],
        memo: Memo,
    ):
        """There is no `gen` where candidates are listed."""
        self._tables, self._types, self._gen, self._memo = tables, types, gen, memo
        self._read, self._declared_distinctions = read, distinctions
        self._lexicon_settings: Mapping[str, Value] = {}
        self._lengths: frozenset[int] | None = None  # to which `words` limits its lexicon
        self.lexicons: list[Lexicon] = []  # those that `words` lists
        self.criteria = WordCriteria()
        self.words: Collection[Word] = ()  # the model's, once they are known

    @property
    def distinctions(self) -> Distinctions:
        """A column called `morpheme` comes before the words' own morphemes."""
        declared, given = self._declared_distinctions(), self._lexicon_settings
        is_column = MORPHEME in _tag_names(given) or not any(
            one.tag == MORPHEME for one in declared.conditions
        )
        return declared if is_column else self._memo.shared(declared.without_tag_for_morphemes())

    @property
    def _conditions(self) -> tuple[TagCondition, ...]:
        return self.distinctions.conditions

    @property
    def has_roots(self) -> bool:
        """Whether it is known which morpheme is the root. In a typed word it is the first."""
        return not self.lexicons or "root" in self._lexicon_settings

    @property
    def _hides_weight(self) -> bool:
        gen = self._gen()
        return gen is not None and gen.underlying.hides_weight

    def word(self, text: str, span: Span | None = None, *, needs_morphemes: bool = False) -> Word:
        """One that is typed. A transcription is read by the lexicon's criteria."""
        if transcribed_name(text, span) is None:
            return read_word(text, self._types, span)
        criteria, needs_morphemes = self.criteria, needs_morphemes or self.distinctions.needs_morphemes
        key = "reader", criteria.heavy_if, criteria.phonotactics, criteria.typing, *self._types.items()
        make = partial(WordReader, self._types, criteria, self._hides_weight, needs_morphemes)
        return self._memo.get((*key, self._hides_weight, needs_morphemes), make).read(text, span)

    def counted_as(self, word: Word) -> Word:
        """The word, with the name of the model's word that it cannot be told from, if there is one."""
        if not (self.lexicons and (word.is_transcribed or word.morphemes)):
            return word
        if not self.distinctions.needs_structure:
            return replace(word, counts_as=Word.of(word.syllables, word.tags).name)
        if self.distinctions.needs_phones and not word.is_transcribed:
            return word
        key, *others = self.distinctions.keys([word, *self.words])
        return replace(word, counts_as=list(self.words)[others.index(key)].name) if key in others else word

    def column_values(self, value: Value, name: str) -> list[str] | None:
        """The values of a tag, or the names of some morphemes. None if the table has no such thing."""
        given = self._tables.settings(value)
        if name not in (*_tag_names(given), *MORPHEME_SETS):
            return None
        needs_morphemes = name not in _tag_names(given)
        needs = Distinctions(sees_morphemes=needs_morphemes)
        table = self._usable(self._table(given, needs, {"heavy_if": ()}), given)
        if needs_morphemes:
            return morpheme_names(chain.from_iterable(table.morphemes.values), name)
        return sorted(set(table.tags[name].values) - {""})

    def lexicon(self, value: Value, lengths: frozenset[int] | None = None, **defaults: Any) -> Lexicon:
        """One that `words` lists. With `skip`, it has no row that a pattern could not use."""
        given = self._lexicon_settings = self._tables.settings(value)
        self._lengths = lengths
        table = self._table(given, self.distinctions, defaults)
        for condition in self._conditions:
            if condition.tag not in table.tags:
                setting = 'item = "word"' if condition.tag == ITEM else f"tags = {{{condition.tag}}}"
                raise StressError(
                    f"the words of {table.summary.file} have no tag `{condition.tag}`",
                    condition.span,
                    suggest(condition.tag, table.tags) or f"Name its column in the `table`, as in {setting}.",
                )
        if self._hides_weight and "morphemes" not in given:
            message = (
                "morphemes need names when `heavy` is underlying, because one morpheme can then sound "
                "different in different words"
            )
            raise value.error(
                message, 'Name the column of glosses in the `table`, as in morphemes = "gloss".'
            )
        lexicon = self._gathered(table, given, _declared_tag_values(given), lengths)
        lexicon = lexicon.among([word for earlier in self.lexicons for word in earlier.words])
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
        table = self._table(given, self.distinctions)
        with blaming_name(given["file"]):
            if not any(table.forms.values):
                message = "a pattern is read from this table, but the table has no column of stress"
                raise NeedsSetting(message, table.span(0), 'Name its column, as in form = "ipa".')
        allowed = self._allowed_tag_values(table, given)
        lexicon = self._gathered(table, given, allowed, self._lengths, needs_forms=True)
        if lexicon not in self.lexicons:
            lexicon = self._among_own_words(lexicon, value, given)
        self._tables.read[table] = lexicon.table.summary
        if "count" in table.summary.used and not weighed:
            raise value.error(
                "this table has counts, but `words` does not say whether learners should hear the words "
                "that often",
                f"Write words {{ list = {value.span.text} }} to use these counts, or else give `words` a "
                "`frequency`.",
            )
        return lexicon

    def _among_own_words(self, lexicon: Lexicon, value: Value, given: Mapping[str, Value]) -> Lexicon:
        """A further table can give forms only to the model's words."""
        lexicon = lexicon.among(list(self.words))
        known = {name for word in self.words for name in (word.name, word.shape)}
        if not known.issuperset(word.name for word in lexicon.words):
            outside = BadRow("the word is not in `words`", f"Write words {{ list = {value.span.text} }}.")
            with blaming_name(given["file"]):
                faults = lexicon.names.map(lambda name: None if name in known else outside)
                kept = lexicon.table.without(faults, skip=self._skip(given))
            return Lexicon.of(kept, self._types, self.distinctions).among(list(self.words))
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
                if name not in ("sheet", "tags")
                and (not _names_a_column(name, setting) or setting.word().lower() in headings)
            } | {"file": value}
        given = self._with_criteria(given)
        tested = tuple(sorted({condition.tag for condition in self._conditions} - {ITEM}))
        table = self._table(given, self.distinctions, {"tags": tested, "heavy_if": ()})
        has_weights = any(syllable.letter != "L" for word in self.words for syllable in word.syllables)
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
        return self._gathered(table, given, self._allowed_tag_values(table, given), self._lengths)

    def refuse_misfits(self, value: Value, table: WordTable) -> None:
        """Reports all the rows whose form is not a candidate."""
        with blaming_name(value):
            table.without(table.forms.map(_misfit_under(self._gen())), skip=False)

    def refuse_unknown_values(self, constraints: Iterable[Constraint]) -> None:
        """A condition on a value that no row of the lexicon has is a slip, and would silently never apply."""
        conditions = [
            one for own in constraints for one in own.conditions if self.lexicons and one in self._conditions
        ]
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
        in_lexicons = (lexicon.table.values(tag).values for lexicon in self.lexicons)
        return self.criteria.tag_values.get(tag, frozenset()).union(listed, *in_lexicons) - {""}

    def _options(self, given: Mapping[str, Value]) -> dict[str, Any]:
        return self._tables.options(given, _OPTIONS, "words")

    def _skip(self, given: Mapping[str, Value]) -> Skip:
        return self._options(given).get("skip", False)

    def _table(
        self, given: Mapping[str, Value], needs: Distinctions, defaults: Mapping[str, Any] | None = None
    ) -> WordTable:
        """The file as the reader gives it."""
        stated, path = {**(defaults or {}), **self._options(given)}, path_of(given["file"])
        if "types" in given or (needs.needs_structure and not needs.tests_weight and not self._hides_weight):
            stated.setdefault("heavy_if", ())  # the reader need not ask, since weight plays no part
        options = {name: option for name, option in stated.items() if name not in (*_PHONOTACTICS, "types")}
        options |= {"letters": "".join(self._types), "phonotactics": _phonotactics(stated)}
        options |= {"numbers": needs.columns, "needs_morphemes": needs.needs_morphemes}
        options["needs_phones"] = needs.needs_structure or "types" in given
        key = "words", self._tables.version_of(path), *sorted(options.items())
        with blaming_name(given["file"]):
            return self._memo.get(key, lambda: read_word_table(path, **options))

    def _usable(self, table: WordTable, given: Mapping[str, Value], needs_forms: bool = False) -> WordTable:
        """Without the rows that `skip` leaves out."""
        skip, gen = self._skip(given), self._gen()

        def usable() -> WordTable:
            is_checked = any(table.forms.values) and (skip or (needs_forms and not all(table.forms.values)))
            return table.without(table.forms.map(_misfit_under(gen)), skip=skip) if is_checked else table

        with blaming_name(given["file"]):
            return self._memo.get(("usable", table, gen, skip or needs_forms), usable)

    def _gathered(
        self,
        table: WordTable,
        given: Mapping[str, Value],
        allowed: Mapping[str, frozenset[str]],
        lengths: frozenset[int] | None,
        *,
        needs_forms: bool = False,
    ) -> Lexicon:
        """Its usable entries of these lengths, as words. `allowed` has some tags' values."""
        typing, distinctions = self._typing(given), self.distinctions
        if (typing or distinctions.needs_phones) and not table.is_transcribed:
            raise lack_of_phones(distinctions, table, given.get("types"))
        if lengths is not None:
            table = self._memo.get(("lengths", table, lengths), partial(table.of_lengths, lengths))
        if not len(table):
            raise given["file"].error("no word of this table has a length that `syllables` allows")
        kept = self._usable(table, given, needs_forms)

        def gather() -> Lexicon:
            typed = kept.with_letters(WordCriteria(typing=typing).letter_of) if typing else kept
            return Lexicon.of(
                typed.with_weight_in_forms() if self._hides_weight else typed, self._types, distinctions
            )

        with blaming_name(given["file"]):
            for tag, known in allowed.items():
                self._memo.get(("tags", table, tag, known), partial(_refuse_unknown_tags, table, tag, known))
            key = (
                "lexicon",
                kept,
                tuple(self._types.items()),
                typing,
                self._hides_weight,
                distinctions.for_merging,
            )
            return self._memo.get(key, gather)

    def _typing(self, given: Mapping[str, Value]) -> tuple[tuple[str, SyllableClass], ...]:
        found = []
        for letter, named in given["types"].entries("{ S: Superheavy }") if "types" in given else ():
            if letter.word() not in self._types:
                raise letter.error(
                    f"`{letter.word()}` is not a syllable type",
                    f"Declare it, as in `syllable {letter.word()[0]} = heavy, superheavy`.",
                )
            described = self._read.syllable_class(named)
            for test in tests_in(described):
                if test.name not in ("heavy", "light", "any") and getattr(test, "reads", "") != "segments":
                    raise named.error(
                        f"a syllable's type must depend only on its phones, but `{test.name}` tests "
                        "something else",
                        "Name a class such as `class Superheavy = long & closed`.",
                    )
            found.append((letter.word(), described))
        return tuple(found)

    def _take_criteria(self, given: Mapping[str, Value], lexicon: Lexicon | None) -> None:
        options, tag_values = self._options(given), dict(self.criteria.tag_values)
        heavy_if = options.get("heavy_if")
        if lexicon:
            heavy_if = heavy_if or () if lexicon.table.weight_is_transcribed else heavy_if
            for tag, column in lexicon.table.tags.items():
                if tag not in (ITEM, *self.distinctions.columns):
                    tag_values[tag] = tag_values.get(tag, frozenset()).union(column.values) - {""}
        self.criteria = WordCriteria(
            heavy_if, _phonotactics(options), tag_values | _declared_tag_values(given), self._typing(given)
        )

    def _with_criteria(self, given: Mapping[str, Value]) -> dict[str, Value]:
        """The settings of a further table, with the lexicon's criteria for weight where it states none."""
        own, stated = self.criteria.heavy_if, self._options(given).get("heavy_if")
        if own is not None and stated is not None and set(stated) != set(own):
            weights = f"heavy if {' or '.join(own)}" if own else "all light"
            hint = "Every table is read with the first one's rule for weight, so leave this setting out."
            raise given["heavy"].error(
                f"this conflicts with the model's other words, whose syllables are {weights}", hint
            )
        inherited = {name: value for name, value in self._lexicon_settings.items() if name in _CRITERIA}
        root = self._lexicon_settings.get("root")
        if root and not _names_a_column("root", root):
            inherited["root"] = root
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
        for value in sorted(set(column.values) - known - {""}):
            with problems.noted():
                raise unknown_value(tag, value, known, table.span(column.index(value)))


def _misfit_under(gen: Gen | None) -> Callable[[str | None], BadRow | None]:
    """A test of whether a row's form is a candidate."""

    def fault(form: str | None) -> BadRow | None:
        if form is None:
            return BadRow("the row gives no stress")
        if gen is None:
            return None
        several = gen.one_primary and form.count("1") > 1  # one cause, however many they are
        why = "it has several primary stresses" if several else gen.why_invalid(gen.heard(stresses_of(form)))
        return BadRow(f"the form is not a candidate: {why}") if why else None

    return fault
