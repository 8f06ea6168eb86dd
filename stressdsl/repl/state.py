"""One state of the session: its text, and the model that the text resolves to."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from stressdsl.api import with_claims_checked
from stressdsl.editor.vocabulary import Definition, vocabulary
from stressdsl.errors import Diagnostic, StressError
from stressdsl.files import stamp_of
from stressdsl.language.loading import description_of, study_of
from stressdsl.language.model import Grammar, Model, Overrides, Study
from stressdsl.language.modules import link
from stressdsl.language.resolver import Resolver
from stressdsl.language.review import review
from stressdsl.language.scopes import CHANGES, Declared, Kind
from stressdsl.language.sharing import Shared
from stressdsl.language.sweeps import models_of, resolvers_of
from stressdsl.language.syntax import Node
from stressdsl.language.writing import quote_name
from stressdsl.prosody.spaces import Space
from stressdsl.repl.document import Document, commenting_out, settings_in
from stressdsl.report.progress_bar import progress_bar

CURRENT = "Current"  # the grammar that holds the session's weights
_NEED_EVERY_PATTERN = ("patterns", "teachers", "compare", "observed", "shares", "claim", "figure")


@dataclass
class Home:
    """Where definitions came from. The states that grew from one file share it."""

    folder: Path  # which the document's relative paths start from
    path: Path | None = None  # what `reload` reads
    content: bytes | None = None  # of that file as we last saw it; None if `save` must not write there
    saved: str = ""  # the document's text at that time


@dataclass(frozen=True)
class State:
    document: Document
    home: Home
    effective: Document  # a valid file: the document, less what is set aside
    study: Study
    resolvers: Sequence[Resolver]  # by run
    warnings: tuple[Diagnostic, ...]
    aside: Mapping[str, StressError] = field(default_factory=dict)  # patterns that no longer fit, and why
    lesson: tuple[str, int] = ("", 0)  # the pattern being learned step by step, and the data so far

    @property
    def model(self) -> Model:
        return self.study.model

    @property
    def resolver(self) -> Resolver:
        return self.resolvers[0]

    @property
    def changed_tables(self) -> list[Path]:
        """The files that have changed since their tables were read."""
        stamps = {path: stamp for one in self.resolvers for path, stamp in one.tables.files.items()}
        return [path for path, stamp in stamps.items() if stamp_of(path) != stamp]

    def overridden(self, overrides: Overrides) -> Study:
        """The study as a command of the shell would load it from a saved file."""
        assert self.study.source
        study = study_of(self.study.source, overrides) if overrides else self.study
        name = self.home.path.stem if self.home.path else "session"
        return replace(study, name=name, description=description_of(self.effective.source))

    @cached_property
    def definitions(self) -> list[Definition]:
        return vocabulary(self.document.text, self.home.folder)

    @property
    def starting_grammar(self) -> Grammar:
        """The weights in another tool's file, or else the mean of the learner's `start`."""
        model = self.model
        own = self.resolver.scope.own["grammar"]
        for grammar in model.grammars:
            if grammar.name in own and own[grammar.name].form == "tableaux":
                return grammar
        return Grammar("start", (tuple(start.mean for start in model.learner.starts),))

    @cached_property
    def grammar(self) -> Grammar:
        """`Current`, over the constraints that take part."""
        declared = self.resolver.scope.own["grammar"].get(CURRENT)
        return self.resolver.grammars.over_con(declared.body, CURRENT) if declared else self.starting_grammar


def resolver_of(document: Document, home: Home) -> Resolver:
    return Resolver(link(document.statements, home.folder))


def reference(kind: Kind, declared: Declared, resolver: Resolver) -> str:
    """Text that names this constraint or pattern, even if another file has a namesake."""
    if declared.form in CHANGES:
        return f"{declared.form}({reference(kind, declared.members[0], resolver)})"
    scopes = (resolver.scope, *resolver.scope.libraries)
    shadowed = sum(declared.name in scope.own[kind] for scope in scopes) > 1
    return quote_name(
        f"{declared.library}.{declared.name}" if shadowed and declared.library else declared.name
    )


def awaiting_tableaux(document: Document) -> list[Node]:
    """`constraints A, B` and a `tableau` each need the other, so one must be able to come first."""
    return [] if document.all("tableau", "tableaux") else document.all("listed_constraints")


def resolved(document: Document, home: Home, before: State | None = None) -> State:
    """Given the state before, patterns that no longer fit are set aside instead of being errors."""
    if before is None:
        return _state(document, home, _resolvers(document, home, []))
    aside: dict[str, StressError] = {}
    effective, spaces = document, before.resolver.spaces if before.resolvers else []
    if waiting := awaiting_tableaux(document):
        effective = document.edited(commenting_out(statement.span) for statement in waiting)
    try:
        state = _state(effective, home, _resolvers(effective, home, spaces))
    except StressError:
        with suppress(StressError):
            aside, effective = _without_misfits(effective, home)
        if not aside:
            raise
        state = _state(effective, home, _resolvers(effective, home, spaces))
    return replace(state, document=document, aside=aside, lesson=before.lesson)


def extended(before: State, document: Document) -> State | None:
    """The state of a document that only adds patterns, without resolving the others again; else None.

    Their names must be new to the text, so that they cannot change what anything else means.
    """
    module = before.resolver.scope.module
    known, added = module.statements, document.statements[len(module.statements) :]
    are_new = (one.kind == "pattern" and one.children[0].text not in before.document.text for one in added)
    if tuple(document.statements[: len(known)]) != known or not (added and all(are_new)):
        return None
    with ExitStack() as stack:
        for resolver in before.resolvers:
            stack.enter_context(resolver.with_more_patterns(replace(module, statements=(*known, *added))))
        return replace(_state(document, before.home, before.resolvers), lesson=before.lesson)


def _resolvers(document: Document, home: Home, earlier: Sequence[Space]) -> list[Resolver]:
    return list(resolvers_of(link(document.statements, home.folder), shared=Shared(earlier)))


def _state(document: Document, home: Home, resolvers: Sequence[Resolver]) -> State:
    models = models_of(resolvers)
    study = with_claims_checked(Study("", "", models, resolvers[0].scope.module))
    with progress_bar() as progress:
        warnings = tuple(review(study.model, progress=progress))
    return State(document, home, document, study, resolvers, warnings)


def _without_misfits(document: Document, home: Home) -> tuple[dict[str, StressError], Document]:
    resolver = resolver_of(document, home)
    aside, fitting = {}, []
    for declared, name in resolver.chosen_patterns.items():
        resolver.patterns.recipe(declared)
        try:
            resolver.patterns.fitting(declared, name)
            fitting.append(reference("pattern", declared, resolver))
        except StressError as error:
            aside[name] = error
    settings = (setting for block in document.all("study") for setting in settings_in(block).items())
    waiting = document.all(*_NEED_EVERY_PATTERN)
    waiting += [sweep for sweep in document.all("sweep") if sweep.children[0].text in _NEED_EVERY_PATTERN]
    waiting += [setting for key, setting in settings if key in _NEED_EVERY_PATTERN]
    added = [
        f"// Set aside, since they do not fit the rest of this file: {', '.join(map(quote_name, aside))}",
        f"patterns {', '.join(fitting) or '{}'}",
    ]
    return aside, document.edited((commenting_out(node.span) for node in waiting), added)
