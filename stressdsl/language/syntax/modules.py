"""Finding and reading `.stress` files, with the files they use."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from stressdsl import limits
from stressdsl.bundled import bundled
from stressdsl.errors import Source, Span, StressError, blaming, map_all, suggest
from stressdsl.files import decoded, read_bytes
from stressdsl.language.syntax.parser import Node, parse


@dataclass(frozen=True, eq=False)
class Module:
    """A file's statements, with the files that it uses."""

    name: str
    folder: Path  # which its relative paths start from
    statements: tuple[Node, ...]
    uses: tuple[Module, ...]

    def all(self, *kinds: str) -> list[Node]:
        """Its own statements of these kinds."""
        return [statement for statement in self.statements if statement.kind in kinds]


def locate(name: str | Path) -> Path:
    """A file by its path, or else a bundled one by its name; examples come before the library."""
    path = Path(name).expanduser()
    shelved = bundled("grammars") | bundled("examples")
    for candidate in (path, Path(f"{path}.stress"), shelved.get(str(name).removesuffix(".stress"))):
        if candidate and candidate.is_file():
            return candidate
    if path.is_dir():
        raise StressError(f"`{name}` is a folder, not a file")
    nearby = [*shelved, *map(str, path.parent.glob("*.stress"))]
    raise StressError(
        f"there is no file `{name}`",
        hint=suggest(str(name), nearby)
        or "Check its name, and that you are in its folder. `stressdsl list` shows the bundled files.",
    )


def is_stress_file(path: Path) -> bool:
    return ".stress" in map(str.lower, path.suffixes)  # not only last: editors add `.txt`


def read_source(path: Path, used_at: Span | None = None) -> Source:
    with blaming(used_at):
        if not os.path.isfile(path):
            raise StressError(f"there is no file `{path}`")
        return decoded(read_bytes(path, limits.FILE_BYTES), str(path))


def link(statements: Sequence[Node], folder: Path, path: Path | None = None) -> Module:
    """The module of these statements, with every file that it uses read once."""
    return _Linker().link(statements, folder, (path.resolve(),) if path else ())


@lru_cache(64)
def _parsed_once(source: Source) -> list[Node]:
    """A file that is used again has the same nodes, by which what was resolved from them is known."""
    return parse(source)


class _Linker:
    def __init__(self) -> None:
        self._modules: dict[Path, Module] = {}

    def link(self, statements: Sequence[Node], folder: Path, chain: tuple[Path, ...]) -> Module:
        named = [statement.children[0] for statement in statements if statement.kind == "use"]
        uses = map_all(lambda name: self._use(name, folder, chain), named)
        return Module(chain[-1].stem if chain else "", folder, tuple(statements), tuple(uses))

    def _use(self, name: Node, folder: Path, chain: tuple[Path, ...]) -> Module:
        path = _path_of(name, folder)
        source = read_source(path, name.span)
        real = path.resolve()
        if real in chain:
            circle = " uses ".join(link.name for link in (*chain[chain.index(real) :], real))
            raise StressError(f"these files use each other in a circle: {circle}", name.span)
        if len(chain) >= limits.NESTING:
            raise StressError(
                f"this file is reached through more than {limits.NESTING} `use` statements, which is the "
                "limit",
                name.span,
            )
        if real not in self._modules:
            self._modules[real] = self.link(_parsed_once(source), path.parent, (*chain, real))
        return self._modules[real]


def _path_of(name: Node, folder: Path) -> Path:
    if name.quoted:
        return folder / (name.path if Path(name.path).suffix else f"{name.path}.stress")
    library = bundled("grammars")
    if name.text.lower() not in library:
        hint = suggest(name.text, library) or 'A file of your own goes in quotes: use "mine.stress".'
        raise StressError(f"the library has no file `{name.text}`", name.span, hint)
    return library[name.text.lower()]
