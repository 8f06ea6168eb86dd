"""Resolves what names a user's table, of words or of tableaux, and remembers how each was read."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import fields, replace
from functools import cache
from pathlib import Path
from typing import Any

from stressdsl.errors import MissingData, StressError, suggest
from stressdsl.formats.refusals import BadRow, NeedsSetting
from stressdsl.formats.tableau_columns import TableauOptions
from stressdsl.formats.tableau_files import read_tableaux
from stressdsl.formats.word_table import WordRow, WordTable, possible_headings, read_word_table
from stressdsl.formats.words.columns import ROLES
from stressdsl.formats.words.options import WordOptions
from stressdsl.language.setting_values import SettingContext
from stressdsl.language.settings import SETTINGS, read_block
from stressdsl.language.values import Value, settings_of
from stressdsl.prosody.gen import Gen
from stressdsl.prosody.phones import Phonotactics
from stressdsl.prosody.syllables import SyllableTypes
from stressdsl.prosody.tableaux import Tableaux
from stressdsl.prosody.tags import ITEM, TagCondition, WordNamer, shape_of
from stressdsl.read_summary import ReadSummary

_WHERE = "A setting goes in a `table` block, or on the command line as --set table.NAME=VALUE."
_PHONOTACTICS = [one.name for one in fields(Phonotactics)]


def path_of(name: Value) -> Path:
    name.word("a file's name in quotes")
    meant = name.dereference()
    if meant is not name and meant.is_word("none") and not meant.node.quoted:
        param = name.node.text
        hint = f"Give it with --set {param}='\"PATH\"', or to `reproduce` with --file {param}=PATH."
        message = f"this needs the file `{param}`, which is not bundled"
        raise StressError([MissingData(message, name.span, hint)])
    return meant.scope.module.folder / meant.node.path


@contextmanager
def _blaming(name: Value) -> Iterator[None]:
    """Puts errors that have no place in a named file, such as its absence, where it is named."""
    try:
        yield
    except StressError as error:
        found = [replace(one, span=one.span or name.span) for one in error.diagnostics]
        if isinstance(error, NeedsSetting) and " = " in (found[-1].hint or ""):
            found[-1] = replace(found[-1], hint=f"{found[-1].hint} {_WHERE}")
        raise StressError(found) from None


class TableReader:
    """Each method takes a `table`'s name, or a file's name in quotes."""

    def __init__(
        self,
        types: SyllableTypes,
        overrides: Mapping[str, Value],
        context: SettingContext,
        gen: Callable[[], Gen],
        conditions: Sequence[TagCondition],
    ):
        """`overrides` are settings for every table."""
        self._types, self._overrides, self._context, self._gen = types, overrides, context, gen
        self._summaries: dict[tuple[object, ...], ReadSummary] = {}
        self._conditions, self._namer = conditions, WordNamer(conditions)
        self.lexicons: list[WordTable] = []  # those that `words` lists
        self._lexicon_settings: Mapping[str, Value] = {}

    def items(self) -> dict[str, list[str]]:
        """By spelling, the words of the lexicons' items."""
        found: dict[str, list[str]] = {}
        for item, word in dict.fromkeys((row.item, row.word) for table in self.lexicons for row in table):
            found.setdefault(item, []).append(word)
        return found

    @property
    def summaries(self) -> tuple[ReadSummary, ...]:
        if self._overrides and not self._summaries:
            name, value = next(iter(self._overrides.items()))
            raise value.error(f"`{name}` says how to read a table, and this file reads none")
        return tuple(self._summaries.values())

    def _settings(self, value: Value) -> dict[str, Value]:
        """`Lexicon(column)` is that table with another column for its forms."""
        value = value.dereference()
        has_column = value.kind == "reference" and len(value.parts) == 1
        name = value.node.text if has_column else value.word("a list in braces, a table or a file's name")
        declared = value.scope.find("table", name, value.span)
        if declared is None and value.kind != "name" and not value.node.quoted:
            raise value.scope.unknown("table", value)
        given = settings_of([declared.body], SETTINGS["table"], "table") if declared else {"file": value}
        given |= self._overrides
        if declared and "file" not in given:
            hint = 'Add file = "words.csv".'
            raise StressError(f"the table `{declared.name}` names no file", declared.span, hint)
        return given | ({"form": value.parts[0]} if has_column else {})

    def _options(self, given: Mapping[str, Value], known: Collection[str], kind: str) -> dict[str, Any]:
        options = {}
        for name, value in given.items():
            for key, option in read_block("table", {name: value}, self._context).items():
                if key not in (*known, "file", "sheet"):
                    raise value.error(f"`{name}` is not a setting for a table of {kind}")
                options[key] = option
        del options["file"]
        return options

    def path(self, value: Value) -> Path:
        return path_of(self._settings(value)["file"])

    def tableaux(self, value: Value, distribution: Value | None) -> Tableaux:
        given = self._settings(value)
        options = self._options(given, [one.name for one in fields(TableauOptions)], "tableaux")
        with _blaming(given["file"]):
            read = read_tableaux(self.path(value), path_of(distribution) if distribution else None, **options)
        assert read.summary
        self._summaries[(self.path(value),)] = read.summary
        return read

    def words(self, value: Value, **defaults: Any) -> WordTable:
        """With `skip`, it has no row that a pattern could not use, so that words and forms agree."""
        self._lexicon_settings = self._settings(value)
        self.lexicons.append(self._word_table(value, self._lexicon_settings, defaults, None))
        return self.lexicons[-1]

    def new_words(self, value: Value) -> WordTable:
        """A bare file is read as the lexicon was, with whichever of its named columns it has."""
        given = self._settings(value)
        if given["file"] is value:
            with _blaming(value):
                headings = possible_headings(self.path(value))
            given = {
                name: setting
                for name, setting in self._lexicon_settings.items()
                if name not in ("sheet", "tags") and (name not in ROLES or setting.word().lower() in headings)
            } | {"file": value}
        tested = tuple(tag for tag in self._namer.tags if tag != ITEM)
        return self._word_table(value, given, {"tags": tested}, None, is_new=True)

    def forms(self, value: Value, words: Collection[str], *, weighed: bool) -> WordTable:
        """For a pattern over these words. `weighed` is whether the file says how often each is heard."""
        table = self._word_table(value, self._settings(value), {}, {*words, *map(shape_of, words)})
        if "count" in table.summary.used and not weighed:
            raise value.error(
                "this table has counts, but `words` does not say whether to use them",
                f"Write words {{ list = {value.span.text} }}, or else state its `frequency`.",
            )
        return table

    def _word_table(
        self,
        value: Value,
        given: Mapping[str, Value],
        defaults: Mapping[str, Any],
        words: set[str] | None,
        *,
        is_new: bool = False,
    ) -> WordTable:
        options = self._options(given, [*(one.name for one in fields(WordOptions)), *_PHONOTACTICS], "words")
        key = (self.path(value), *sorted(options.items()))
        stated = {name: options.pop(name) for name in _PHONOTACTICS if name in options}
        skip = options.get("skip", False)
        outside = BadRow("the word is not in `words`", f"Write words {{ list = {value.span.text} }}.")
        with _blaming(given["file"]):
            table = read_word_table(
                self.path(value),
                letters="".join(self._types),
                phonotactics=Phonotactics(**stated),
                **{**defaults, **options},
            )
            table = self._tagged(table, is_lexicon=words is None and not is_new)
            has_stress = any(row.form for row in table)
            if words is not None and not has_stress:
                message = "this table gives no stress, and a pattern is read from it"
                raise NeedsSetting(message, table[0].span, 'Name its column, as in form = "ipa".')
            if has_stress and (skip or (words is not None and not all(row.form for row in table))):
                table = table.without(self._misfits(), skip=skip)
            if words is not None:
                table = table.without(lambda row: None if row.word in words else outside, skip=skip)
        if words is not None or key not in self._summaries:
            self._summaries[key] = table.summary
        return table

    def _tagged(self, table: WordTable, *, is_lexicon: bool) -> WordTable:
        """With each word named also by those of its tags that some constraint tests."""
        for condition in self._conditions if is_lexicon else ():
            if condition.tag not in table.tags:
                setting = 'item = "word"' if condition.tag == ITEM else f"tags = {{{condition.tag}}}"
                raise StressError(
                    f"the words of {table.summary.file} have no tag `{condition.tag}`",
                    condition.span,
                    suggest(condition.tag, table.tags) or f"Name its column in the `table`, as in {setting}.",
                )
        if not self._namer.tags:
            return table
        suffixes = self._namer.suffixes({tag: table.values(tag) for tag in self._namer.tags})
        rows = (
            replace(row, word=row.word + suffix) if suffix else row
            for row, suffix in zip(table, suffixes, strict=True)
        )
        return WordTable(rows, table.columns, table.summary)

    def refuse_misfits(self, value: Value, table: WordTable) -> None:
        """Reports all the rows whose form is no candidate."""
        with _blaming(value):
            table.without(self._misfits(), skip=False)

    def _misfits(self) -> Callable[[WordRow], BadRow | None]:
        gen = self._gen()

        @cache
        def fault(form: str | None) -> BadRow | None:
            if form is None:
                return BadRow("the row gives no stress")
            several = gen.one_primary and form.count("1") > 1  # one cause, however many they are
            why = "it has several primary stresses" if several else gen.why_invalid(gen.heard(form))
            return BadRow(f"the form is no candidate: {why}") if why else None

        return lambda row: fault(row.form)
