"""The names that a text declares or brings in, found even while parts of it are broken."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from stressdsl.errors import StressError
from stressdsl.formats.words import natural_classes
from stressdsl.language.resolve import scopes
from stressdsl.language.syntax.modules import Module, link
from stressdsl.language.syntax.parser import Node, comment_on, parse, source_of
from stressdsl.language.syntax.tokens import COMMENT, split_statements

KIND_OF: dict[str, str] = {**scopes.KIND_OF, "syllable": "syllable"}

_TRAILING_COMMENT = re.compile(rf"[^\S\n]*{COMMENT}")


@dataclass(frozen=True)
class Definition:
    """A declared name, and the statement that declares it."""

    kind: str  # a value of KIND_OF, or "feature" or "library"
    name: str
    statement: Node
    library: str = ""

    @property
    def comment(self) -> str:
        return comment_on(self.statement.span)

    @property
    def domains(self) -> list[Node]:
        """Of a family's variables, in order."""
        if self.statement.kind not in ("constraint", "pattern"):
            return []
        return [variable.children[1] for variable in self.statement.children[1].children]


def phone_classes() -> list[str]:
    """The kinds of phone that a class can list, such as `nasal`."""
    return natural_classes.class_names()


def declared_names(statement: Node) -> tuple[Node, ...]:
    if statement.kind not in KIND_OF:
        return ()
    return statement.children if statement.kind == "listed_constraints" else statement.children[:1]


def vocabulary(text: str, folder: Path) -> list[Definition]:
    """The text's own definitions first, and then those of the files it uses."""
    statements = [statement for piece in _pieces(text) for statement in _readable(piece)]
    found = list(_definitions(statements, ""))
    for statement in statements:
        if statement.kind == "use":
            with suppress(StressError):
                for module in _with_its_libraries(link([statement], folder).uses[0]):
                    found.append(Definition("library", module.name, statement))
                    found += _definitions(module.statements, module.name)
    return found


def _with_its_libraries(module: Module) -> list[Module]:
    modules = [module]
    for user in modules:
        modules += [used for used in user.uses if used not in modules]
    return modules


def _definitions(statements: Iterable[Node], library: str) -> Iterator[Definition]:
    for statement in statements:
        for name in declared_names(statement):
            yield Definition(KIND_OF[statement.kind], name.text, statement, library)
        for feature in statement.children[1:] if statement.kind == "syllable" else ():
            if feature.text not in ("heavy", "light"):
                yield Definition("feature", feature.text, statement, library)


def _pieces(text: str) -> Iterator[str]:
    """Each statement with its comments, so that a broken one spoils no other."""
    text, start = source_of(text).text, 0
    for statement in split_statements(text):
        end = statement.tokens[-1].end
        if trailing := _TRAILING_COMMENT.match(text, end):
            end = trailing.end()
        yield text[start:end]
        start = end


@lru_cache(maxsize=4096)
def _readable(piece: str) -> list[Node]:
    try:
        return parse(source_of(piece))
    except StressError:
        return []
