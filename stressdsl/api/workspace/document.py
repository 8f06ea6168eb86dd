"""The definitions as the text of a file, edited in place so that its comments and layout survive."""

from __future__ import annotations

import os
import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence, Set
from functools import cached_property, lru_cache
from pathlib import Path

from stressdsl.api.workspace.vocabulary import KIND_OF, declared_names
from stressdsl.errors import Span
from stressdsl.language.syntax.parser import Node, comment_on, parse, source_of
from stressdsl.language.syntax.tokens import tokenize
from stressdsl.model.spelling import quote_name

Edit = tuple[int, int, str]  # what to put in place of the text from one offset to another
MERGED_BLOCKS = ("gen", "learner", "study")  # a setting typed in these leaves the block's others alone


@lru_cache(10_000)
def subjects(statement: Node) -> Set[tuple[str, str]]:
    """What a statement defines. A later one replaces any earlier one that shares a subject."""
    kind = statement.kind
    if kind in KIND_OF:
        return {(KIND_OF[kind], name.text) for name in declared_names(statement)}
    if kind == "claim":  # several may be about one place in a paper
        says = settings_in(statement).get("says", statement).children[-1].text
        return {(kind, f"{statement.children[0].text}: {says}")}
    if kind in ("use", "sweep", "tableau", "figure", "reading"):
        return {(kind, statement.children[0].text)}
    if kind in ("mishear", "compare", "always"):
        about = statement.children[0] if kind == "mishear" else statement
        return {(kind, " ".join(re.findall(r"\w+|\S", about.span.text)))}
    return {(kind, "")}


def settings_in(statement: Node) -> dict[str, Node]:
    return {setting.children[0].text.lower(): setting for setting in statement.children[-1].children}


def _comments(text: str) -> list[str]:
    return [token for token in tokenize(text, comments=True) if token.kind == "COMMENT"]


def replacement(span: Span, text: str) -> Edit:
    """Comments inside the old text move above the new."""
    kept = [comment for comment in _comments(span.text) if comment not in _comments(text)]
    return span.start, span.end, "".join(f"{comment}\n" for comment in kept) + text


def removal(span: Span) -> Edit:
    start, end, comments = replacement(span, "")
    after = re.match(r" *; *| *\n" if span.column == 1 else " *; *", span.source.text[end : end + 200])
    return start, end + (after.end() if after else 0), comments


def commenting_out(span: Span) -> Edit:
    ends_line = span.source.text[span.end : span.end + 1] in ("\n", "")
    return span.start, span.end, "// " + span.text.replace("\n", "\n// ") + ("" if ends_line else "\n")


class Document:
    """A workspace's text, with its parsed statements."""

    def __init__(self, text: str = "", name: str = "<session>", parsed: Sequence[Node] = ()):
        """`parsed` are its first statements, if an earlier document began the same way."""
        self._parsed = parsed
        self.source = source_of(text, name)
        self.text: str = self.source.text

    @cached_property
    def statements(self) -> list[Node]:
        return [*self._parsed, *parse(self.source, self._parsed[-1].span.end if self._parsed else 0)]

    @cached_property
    def _kinds(self) -> set[str]:
        return {statement.kind for statement in self.statements}

    def all(self, *kinds: str) -> list[Node]:
        if self._kinds.isdisjoint(kinds):
            return []
        return [statement for statement in self.statements if statement.kind in kinds]

    @cached_property
    def subjects(self) -> set[tuple[str, str]]:
        return set().union(*map(subjects, self.statements))

    def edited(self, edits: Iterable[Edit], added: Iterable[str] = ()) -> Document:
        pieces, done = [], 0
        for start, end, text in sorted(edits, key=lambda edit: edit[:2]):
            pieces += [self.text[done:start], text]
            done = end
        untouched = len(pieces[0] if pieces else self.text) if self.source.name == "<session>" else 0
        text = "".join(pieces) + self.text[done:]
        if text and not text.endswith("\n"):
            text += "\n"
        kept = bisect_left(self.statements, untouched, key=lambda statement: statement.span.end)
        return Document(text + "".join(f"{line}\n" for line in added), parsed=self.statements[:kept])

    def updated(self, typed: list[Node]) -> Document:
        """Each typed statement takes the place of those it redefines, or else goes at the end."""
        edits: list[Edit] = []
        added = []
        typed_subjects = set().union(*map(subjects, typed))
        standing = self.statements if typed_subjects & self.subjects else []
        for new in typed:
            if new.kind in MERGED_BLOCKS and self.all(new.kind):
                edits += self._merging(new)
                continue
            its_own, comment = subjects(new), comment_on(new.span)
            text = f"// {comment}\n{new.span.text}" if comment not in new.span.text else new.span.text
            redefined = [old for old in standing if subjects(old) & its_own]
            if redefined:
                edits += [replacement(redefined[0].span, text), *(removal(old.span) for old in redefined[1:])]
            else:
                added.append(text)
            standing = [old for old in standing if old not in redefined]
        return self.edited({edit[:2] if edit[0] < edit[1] else edit: edit for edit in edits}.values(), added)

    def _merging(self, block: Node) -> Iterator[Edit]:
        blocks = self.all(block.kind)
        standing = {key: setting for old in blocks for key, setting in settings_in(old).items()}
        braces = blocks[-1].children[0]
        closing = braces.span.end - 1
        for key, setting in settings_in(block).items():
            if key in standing:
                yield replacement(standing[key].span, setting.span.text)
            elif self.text[closing - 1] == "\n":
                yield closing, closing, f"  {setting.span.text}\n"
            elif braces.children:
                end = braces.children[-1].span.end
                yield end, end, f"; {setting.span.text}"
            else:
                yield closing, closing, f"\n  {setting.span.text}\n"

    def rebased(self, old: Path, new: Path) -> Document:
        """With the files that it names from the folder `old` named from the folder `new`."""
        if old.resolve() == new.resolve():
            return self
        edits = [
            replacement(node.span, quote_name(_relative(old / name, new)))
            for node, name in self._file_names()
            if not Path(name).is_absolute() and os.path.isfile(old / name)
        ]
        return self.edited(edits) if edits else self

    def _file_names(self) -> Iterator[tuple[Node, str]]:
        for statement in self.statements:
            if statement.kind == "use" and (name := statement.children[0]).quoted:
                yield name, name.path if Path(name.path).suffix else f"{name.path}.stress"
            elif statement.kind in ("tableaux", "words", "table", "pattern", "param", "sweep"):
                for part in statement.children[statement.kind not in ("tableaux", "words") :]:
                    names = _names_in(part)
                    direct = statement.kind == "tableaux"
                    yield from ((one, one.path) for one in names if direct or one.quoted or "." in one.text)


def _names_in(node: Node) -> Iterator[Node]:
    """Other than the keys of entries, which are words and forms."""
    if node.kind in ("name", "reference") and not node.children:
        yield node
    if node.kind != "entry" or not node.children[2]:
        for child in node.children:
            yield from _names_in(child)


def _relative(file: Path, folder: Path) -> str:
    file, folder = file.parent.resolve() / file.name, folder.resolve()
    return (Path(os.path.relpath(file, folder)) if file.drive == folder.drive else file).as_posix()
