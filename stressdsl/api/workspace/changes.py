"""What typing a statement does to the session, beyond what it would mean in a file."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from stressdsl.api.workspace.document import (
    MERGED_BLOCKS,
    Document,
    Edit,
    removal,
    replacement,
    settings_in,
    subjects,
)
from stressdsl.api.workspace.state import CURRENT, Home, State, awaiting_tableaux, resolved, unresolved
from stressdsl.api.workspace.vocabulary import declared_names
from stressdsl.errors import StressError, suggest
from stressdsl.language.resolve.scopes import select
from stressdsl.language.syntax.parser import Node
from stressdsl.language.syntax.tokens import STATEMENT_KEYWORDS
from stressdsl.model.spelling import quote_name
from stressdsl.progress import Progress

_SELECTIONS = {"constraint": "con", "pattern": "patterns"}
_NAMING_PATTERNS = ("patterns", "teachers", "compare")


@dataclass
class Change:
    """The state that a step would lead to."""

    state: State
    notes: list[str] = field(default_factory=list)  # what else was done, which the user did not type


def stated(before: State, typed: Document, progress: Progress | None = None) -> Change:
    """Raises StressError if the statements would make the model invalid."""
    typed = typed.rebased(Path(), before.home.folder)
    notes: list[str] = []
    document = _without_overridden_sweeps(before.document, typed, notes).updated(typed.statements)
    if ("grammar", CURRENT) not in typed.subjects:
        document = _without_stale_weights(document, before.home)
    if typed.all("listed_constraints") and awaiting_tableaux(document):
        notes.append("These join `con` once a `tableau` gives their violations.")
    failure = None
    for completed, added in _completions(document, before, typed):
        try:
            state = resolved(completed, before.home, before, progress)
            _refuse_typed_misfits(before, state, typed)
            return Change(state, notes + added)
        except StressError as error:
            failure = error
    assert failure
    raise failure


def _refuse_typed_misfits(before: State, after: State, typed: Document) -> None:
    """A pattern may be set aside by a change to something else, but not by its own statement."""
    declared = {statement.children[0].text for statement in typed.all("pattern")}
    for name, error in after.aside.items():
        if {name, name.partition("(")[0]} & declared or (
            typed.all(*_NAMING_PATTERNS) and name not in before.aside
        ):
            raise error


def _without_overridden_sweeps(document: Document, typed: Document, notes: list[str]) -> Document:
    """As with `--set`, giving a value ends a sweep over it, which would otherwise hide the value."""
    given = {statement.children[0].text for statement in typed.all("param")}
    given |= {statement.kind for statement in typed.all("patterns", "teachers", "gen")}
    given |= {key for block in typed.all(*MERGED_BLOCKS, "words") for key in settings_in(block)}
    ended = [sweep for sweep in document.all("sweep") if sweep.children[0].text.rpartition(".")[2] in given]
    notes += [f"This ends the sweep over `{sweep.children[0].text}`." for sweep in ended]
    return document.edited(removal(sweep.span) for sweep in ended) if ended else document


def _without_stale_weights(document: Document, home: Home) -> Document:
    """The current weights never stand in the way of removing a constraint."""
    for statement in document.all("grammar"):
        name, body = statement.children
        if name.text == CURRENT and body.kind in ("list", "ranking"):
            resolver = unresolved(document, home)
            kept = []
            for part in body.children:
                named = resolver.value((part.children[0] if body.kind == "list" else part).span.text)
                with suppress(StressError):
                    if named.is_word("else") or select("constraint", named):
                        kept.append(part.span.text)
            if len(kept) < len(body.children):
                text = f"{{ {', '.join(kept)} }}" if body.kind == "list" else " >> ".join(kept)
                return document.edited([replacement(body.span, text) if kept else removal(statement.span)])
    return document


def _completions(document: Document, before: State, typed: Document) -> Iterator[tuple[Document, list[str]]]:
    """Ways to say what takes part where the user has not, the most helpful first."""
    edits: list[Edit] = []
    notes = []
    for kind, keyword in _SELECTIONS.items():
        new = [
            quote_name(name)
            for statement in typed.statements
            for of_kind, name in sorted(subjects(statement) - before.document.subjects)
            if of_kind == kind and not _is_set(statement)
        ]
        if new and document.all(keyword) and not typed.all(keyword):
            listed = document.all(keyword)[-1].children[0].children[0].span
            edits.append(replacement(listed, ", ".join(new if listed.text == "{}" else [listed.text, *new])))
            notes.append(f"Added {', '.join(new)} to `{keyword}`.")
    libraries = _libraries_needing_con(document, before.home)
    if libraries:
        declaring = [one for one in document.all("constraint", "constraints") if not _is_set(one)]
        own = [quote_name(statement.children[0].text) for statement in declaring]
        for names in (libraries + own, own or ["{}"]):
            con = f"con {', '.join(names)}"
            said = f"Added `{con}`. Type another `con` to choose others."
            yield document.edited(edits, [con]), [*notes, said]
    else:
        yield document.edited(edits) if edits else document, notes


def _is_set(statement: Node) -> bool:
    return statement.kind in ("constraints", "group") and statement.children[1].kind != "ngrams"


def _libraries_needing_con(document: Document, home: Home) -> list[str]:
    swept = any(sweep.children[0].text == "con" for sweep in document.all("sweep"))
    if swept or document.all("con", "tableau", "tableaux") or not document.all("use"):
        return []
    names = [
        scope.module.name for scope in unresolved(document, home).scope.libraries if scope.own["constraint"]
    ]
    return [name if name.replace("-", "").isalpha() else quote_name(name) for name in names]


def dropped(before: State, name: str, progress: Progress | None = None) -> Change:
    """Without the definition of this name, or the sweep over it, or else all statements of this kind."""
    document = before.document
    removed = (
        [sweep for sweep in document.all("sweep") if sweep.children[0].text == name]
        or [one for one in document.statements if name in {named for _, named in subjects(one)}]
        or document.all(name, "listed_constraints" if name == "constraints" else name)
    )
    if not removed:
        own = [named for one in document.statements for _, named in subjects(one)]
        library = next((one.library for one in before.definitions if one.name == name), "")
        hint = library and f"It comes from {library}: leave it out of `con` or `patterns` with `except`."
        what = "statement" if name in STATEMENT_KEYWORDS else "definition of your own called"
        raise StressError(f"there is no {what} `{name}`", hint=hint or suggest(name, filter(None, own)))
    names = {name, *(named.text for statement in removed for named in declared_names(statement))}
    edits = [
        replacement(one.span, f"constraints {', '.join(n.span.text for n in one.children if n.text != name)}")
        if one.kind == "listed_constraints" and len(one.children) > 1 and name != "constraints"
        else removal(one.span)
        for one in removed
    ]
    for selection in document.all("con", "patterns", "teachers"):
        listed = selection.children[0].children[0]
        kept = [value.span.text for value in listed.children if value.text not in names]
        if selection not in removed and len(kept) < len(listed.children) and removed[0].kind != "sweep":
            unneeded = not kept and (selection.kind == "teachers" or removed[0].kind == "use")
            edits.append(
                removal(selection.span) if unneeded else replacement(listed.span, ", ".join(kept) or "{}")
            )
    document = _without_stale_weights(document.edited(edits), before.home)
    return Change(resolved(document, before.home, before, progress))
