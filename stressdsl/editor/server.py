"""The language server: diagnostics, completion and hover."""

from __future__ import annotations

import asyncio
import re
import unicodedata
from pathlib import Path

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path
from pygls.workspace import TextDocument

from stressdsl.api.workspace.vocabulary import Definition, vocabulary
from stressdsl.api.workspace.workspace import diagnose
from stressdsl.editor.completion import complete
from stressdsl.editor.hover import Meaning, hover
from stressdsl.errors import Diagnostic, Source
from stressdsl.language.syntax.parser import source_of
from stressdsl.version import __version__

PAUSE_SECONDS = 0.15  # a file is checked once typing has stopped for this long
_KINDS = {
    "keyword": types.CompletionItemKind.Keyword,
    "setting": types.CompletionItemKind.Property,
    "value": types.CompletionItemKind.EnumMember,
    "library": types.CompletionItemKind.Module,
    "class": types.CompletionItemKind.Class,
    "constraint": types.CompletionItemKind.Function,
    "pattern": types.CompletionItemKind.Struct,
}


class _Text:
    """A document as it stood at one moment, which turns the client's positions into offsets and back."""

    def __init__(self, document: TextDocument):
        self.uri, self.version, self._codec = document.uri, document.version, document.position_codec
        self.lines = re.split(r"\r\n|\r|\n", document.source)
        self.text = "\n".join(self.lines)
        path = to_fs_path(document.uri) if document.uri.startswith("file:") else None
        self.path = Path(path) if path else None
        self.folder = self.path.parent if self.path else Path()

    def definitions(self) -> list[Definition]:
        return vocabulary(self.text, self.folder)

    def offset(self, position: types.Position) -> int:
        number = min(position.line, len(self.lines) - 1)
        column = units = 0
        for character in self.lines[number]:
            units += self._codec.client_num_units(character)
            column += units <= position.character
        return sum(len(line) + 1 for line in self.lines[:number]) + column

    def range(self, start: int, end: int) -> types.Range:
        return types.Range(*(self._position(*_line_and_column(self.text, at)) for at in (start, end)))

    def _position(self, line: int, column: int) -> types.Position:
        return types.Position(line, self._codec.client_num_units(self.lines[line][:column]))

    def _position_of(self, source: Source, offset: int) -> types.Position:
        """The parser reads composed letters, where the document may have a letter and its accent."""
        line, composed = _line_and_column(source.text, offset)
        typed, column = self.lines[line], composed
        while column < len(typed) and len(unicodedata.normalize("NFC", typed[: column + 1])) <= composed:
            column += 1
        return self._position(line, column)

    def diagnostics(self) -> list[types.Diagnostic]:
        source = source_of(self.text, str(self.path or self.uri))
        return [self._diagnostic(one, source) for one in diagnose(source, self.folder, self.path)]

    def _diagnostic(self, found: Diagnostic, source: Source) -> types.Diagnostic:
        span, message = found.span, "\n".join(filter(None, [found.message, found.hint]))
        if span and span.source is source:
            start, end = span.start, span.end
        else:  # in another file: point at where this one names it
            message = f"{span}: {message}" if span else message
            named = span and re.search(
                rf"(?m)^[^/\n]*\b{re.escape(Path(span.source.name).stem)}\b.*", source.text
            )
            start, end = named.span() if named else (0, source.line_span(1).end)
        place = types.Range(self._position_of(source, start), self._position_of(source, end))
        severity = types.DiagnosticSeverity[found.severity.title()]
        return types.Diagnostic(place, message, severity=severity, source="stressdsl")


def _line_and_column(text: str, offset: int) -> tuple[int, int]:
    return text.count("\n", 0, offset), offset - text.rfind("\n", 0, offset) - 1


def _markdown(meaning: Meaning) -> str:
    """A description may be a user's comment, so only its code spans are markup."""
    pieces = re.split(r"(`[^`]+`)", meaning.description)
    pieces[::2] = [re.sub(r"[][\\`*_<>!#&|~]", r"\\\g<0>", piece) for piece in pieces[::2]]
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", meaning.code))])
    return "\n\n".join(
        filter(None, [meaning.code and f"{fence}stress\n{meaning.code}\n{fence}", "".join(pieces)])
    )


def new_server() -> LanguageServer:
    server = LanguageServer("stressdsl", __version__, text_document_sync_kind=types.TextDocumentSyncKind.Full)
    one_at_a_time = asyncio.Lock()

    def text_of(uri: str) -> _Text:
        return _Text(server.workspace.get_text_document(uri))

    def is_current(text: _Text) -> bool:
        documents = server.workspace.text_documents.values()
        return any((document.uri, document.version) == (text.uri, text.version) for document in documents)

    async def check(uri: str) -> None:
        text = text_of(uri)
        await asyncio.sleep(PAUSE_SECONDS)
        async with one_at_a_time:
            found = await asyncio.to_thread(text.diagnostics) if is_current(text) else []
        if is_current(text):
            server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, found, text.version))

    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    async def opened(params: types.DidOpenTextDocumentParams) -> None:
        await check(params.text_document.uri)

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    async def changed(params: types.DidChangeTextDocumentParams) -> None:
        await check(params.text_document.uri)

    @server.feature(types.TEXT_DOCUMENT_DID_SAVE)
    async def saved(params: types.DidSaveTextDocumentParams) -> None:
        """Any open file may use the one that was saved."""
        await asyncio.gather(*(check(document.uri) for document in server.workspace.text_documents.values()))

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def closed(params: types.DidCloseTextDocumentParams) -> None:
        server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(params.text_document.uri, []))

    @server.feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=["[", "("]))
    def completion(params: types.CompletionParams) -> list[types.CompletionItem]:
        text = text_of(params.text_document.uri)
        offset = text.offset(params.position)
        typed, suggestions = complete(text.text[:offset], text.definitions())
        replaced = text.range(offset - len(typed), offset)
        return [
            types.CompletionItem(
                one.text,
                kind=_KINDS.get(one.kind, types.CompletionItemKind.Variable),
                detail=one.detail,
                text_edit=types.TextEdit(replaced, one.text),
            )
            for one in suggestions
        ]

    @server.feature(types.TEXT_DOCUMENT_HOVER)
    def hovered(params: types.HoverParams) -> types.Hover | None:
        text = text_of(params.text_document.uri)
        found = hover(text.text, text.offset(params.position), text.definitions())
        if found is None:
            return None
        extent, meanings = found
        content = types.MarkupContent(types.MarkupKind.Markdown, "\n\n".join(map(_markdown, meanings)))
        return types.Hover(content, text.range(extent.start, extent.stop))

    return server
