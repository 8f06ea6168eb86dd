"""Loading a session from a file, and saving it without harm to any other."""

from __future__ import annotations

from pathlib import Path

from stressdsl.api.workspace.document import Document
from stressdsl.api.workspace.state import Home, State, resolved
from stressdsl.bundled import bundled
from stressdsl.errors import StressError
from stressdsl.files import refuse_to_replace, whole_file
from stressdsl.language.syntax.modules import is_stress_file, read_source
from stressdsl.model.spelling import quote_name
from stressdsl.progress import Progress


def loaded(path: Path, progress: Progress | None = None) -> State:
    """The state of a `.stress` file, or of another tool's tableaux."""
    if not is_stress_file(path):
        document = Document(f"tableaux {quote_name(path.name)}\n")
        return resolved(document, Home(path.parent, path, None, document.text), progress=progress)
    document = Document(read_source(path).text, str(path))
    shelved = {one.resolve() for one in [*bundled("grammars").values(), *bundled("examples").values()]}
    content = None if path.resolve() in shelved else path.read_bytes()
    return resolved(document, Home(path.parent, path, content, document.text), progress=progress)


def text_for(state: State, folder: Path) -> str:
    """A valid file that gives the state's model and weights when it is kept in this folder."""
    return state.effective.rebased(state.home.folder, folder).text


def save(state: State, name: str, overwrite: bool) -> Path:
    """To the file of that name, or without one to the file that was read. Returns its path."""
    home = state.home
    if name:
        path = Path(name).expanduser()
        if path.is_dir():
            raise StressError(
                f"`{name}` is a folder", hint=f"Name a file in it, as in `save {path / 'mine.stress'}`."
            )
        path = path if is_stress_file(path) else Path(f"{path}.stress")
    elif home.path and home.content is not None:
        path = home.path
    else:
        raise StressError("say which file to save to", hint="For example: save mine.stress")
    if not path.parent.is_dir():
        raise StressError(f"there is no folder `{path.parent}`")
    used = [scope.module for scope in state.resolver.scope.libraries]
    if any((module.folder / f"{module.name}.stress").resolve() == path.resolve() for module in used):
        raise StressError(
            f"these definitions use `{path}`, so they cannot replace it", hint="Give another name."
        )
    content = text_for(state, path.parent).encode()
    if path.exists() and not overwrite:
        _check_is_ours(path, home)
    with whole_file(path, "wb") as file:
        file.write(content)
    home.path, home.content, home.saved = path, content, state.document.text
    return path


def _check_is_ours(path: Path, home: Home) -> None:
    hint = f"Give another name, or replace it with `save {path} --overwrite`."
    if not home.path or home.content is None or path.resolve() != home.path.resolve():
        refuse_to_replace(path, hint)
    if path.read_bytes() != home.content:
        raise StressError(f"`{path}` has changed since it was read", hint=f"`reload` reads it again. {hint}")
