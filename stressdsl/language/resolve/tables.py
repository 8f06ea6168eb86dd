"""Resolves `table`: the file that it names and its settings. Also remembers how each was read."""

from __future__ import annotations

import os
from collections.abc import Collection, Hashable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from stressdsl.errors import MissingData, StressError
from stressdsl.files import FileStamp, stamp_of
from stressdsl.formats.tableau_files import read_tableaux
from stressdsl.formats.tableaux.columns import TableauOptions
from stressdsl.formats.tables.refusals import NeedsSetting
from stressdsl.language.resolve.memo import Memo
from stressdsl.language.resolve.values import Value, settings_of
from stressdsl.language.settings.readers import SettingContext, read_block
from stressdsl.model.settings import SETTINGS
from stressdsl.prosody.tableaux import Tableaux
from stressdsl.read_summary import ReadSummary

_WHERE = "A setting goes in a `table` block, or on the command line as --set table.NAME=VALUE."


def path_of(name: Value) -> Path:
    """The file that the value names, from the folder of the `.stress` file that it is written in.

    One that is given with `--set`, and is not there, is looked for in the current folder.
    """
    name.word("a file's name in quotes")
    meant = name.dereference()
    if meant is not name and meant.is_word("none") and not meant.node.quoted:
        param = name.node.text
        hint = f"Give it with --set {param}='\"PATH\"', or to `reproduce` with --file {param}=PATH."
        message = f"this needs the file `{param}`, which does not come with stressdsl"
        raise StressError([MissingData(message, name.span, hint)])
    path, typed = meant.scope.module.folder / meant.node.path, Path(meant.node.path)
    is_from_here = meant.span.source.name == "--set" and not os.path.exists(path)
    return typed if is_from_here else path


@contextmanager
def blaming_name(name: Value) -> Iterator[None]:
    """Puts errors that have no place in a named file, such as its absence, where it is named."""
    try:
        yield
    except StressError as error:
        found = [replace(one, span=one.span or name.span) for one in error.diagnostics]
        if isinstance(error, NeedsSetting) and " = " in (found[-1].hint or ""):
            found[-1] = replace(found[-1], hint=f"{found[-1].hint} {_WHERE}")
        raise StressError(found) from None


class Tables:
    """The tables that a file names. A method's `value` is a `table`'s name, or a file's name in quotes."""

    def __init__(self, overrides: Mapping[str, Value], context: SettingContext, memo: Memo):
        """`overrides` are settings for every table."""
        self._overrides, self._context, self._memo = overrides, context, memo
        self.read: dict[Hashable, ReadSummary] = {}  # for each file, under each of its settings
        self.files: dict[Path, FileStamp] = {}  # each as it was just before it was read

    @property
    def summaries(self) -> tuple[ReadSummary, ...]:
        """How each table was read. Raises StressError if settings were given for tables and there is none."""
        if self._overrides and not self.read:
            name, value = next(iter(self._overrides.items()))
            raise value.error(f"`{name}` is a setting for reading a table, but this file does not read one")
        return tuple(self.read.values())

    def settings(self, value: Value, *, needs_file: bool = True) -> dict[str, Value]:
        """`Lexicon(column)` is that table with another column for its forms."""
        value = value.dereference()
        has_column = value.kind == "reference" and len(value.parts) == 1
        name = value.node.text if has_column else value.word("a list in braces, a table or a file's name")
        declared = value.scope.find("table", name, value.span)
        if declared is None and value.kind != "name" and not value.node.quoted:
            raise value.scope.unknown("table", value)
        given = settings_of([declared.body], SETTINGS["table"], "table") if declared else {"file": value}
        given |= self._overrides
        if declared and needs_file and "file" not in given:
            hint = 'Add file = "words.csv".'
            raise StressError(f"the table `{declared.name}` names no file", declared.span, hint)
        return given | ({"form": value.parts[0]} if has_column else {})

    def options(self, given: Mapping[str, Value], known: Collection[str], kind: str) -> dict[str, Any]:
        """The settings' values, by the names that a reader takes them under. It must know them all."""
        options = {}
        for name, value in given.items():
            for key, option in read_block("table", {name: value}, self._context).items():
                if key not in (*known, "file", "sheet"):
                    raise value.error(f"`{name}` is not a setting for a table of {kind}")
                options[key] = option
        options.pop("file", None)
        return options

    def path(self, value: Value) -> Path:
        return path_of(self.settings(value)["file"])

    def version_of(self, path: Path) -> Hashable:
        """The file as it is now, for the key of anything that is read from it."""
        stamp = stamp_of(path)
        self.files.setdefault(path, stamp)
        return path, stamp

    def tableaux(self, value: Value, distribution: Value | None) -> Tableaux:
        """Another tool's tableaux. `distribution` names the file of a Praat grammar's data."""
        given, path = self.settings(value), self.path(value)
        options = self.options(given, [one.name for one in fields(TableauOptions)], "tableaux")
        with blaming_name(given["file"]):
            data = path_of(distribution) if distribution else None
            key = "tableaux", self.version_of(path), data and self.version_of(data), *sorted(options.items())
            read = self._memo.get(key, lambda: read_tableaux(path, data, **options))
        assert read.summary
        self.read[path] = read.summary
        return read
