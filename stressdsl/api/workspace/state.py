"""One state of the session: its text, and the model that the text resolves to."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from stressdsl import limits
from stressdsl.api.loading import with_claims_checked
from stressdsl.api.workspace.document import Document, commenting_out, settings_in
from stressdsl.api.workspace.vocabulary import Definition, vocabulary
from stressdsl.errors import Diagnostic, StressError
from stressdsl.files import stamp_of
from stressdsl.language.loading import description_of, resolver_of, study_of, with_overrides
from stressdsl.language.lookup import Lookup
from stressdsl.language.resolve.memo import Memo
from stressdsl.language.resolve.resolver import Resolver
from stressdsl.language.resolve.scopes import CHANGES, Declared, Kind, select
from stressdsl.language.review import review
from stressdsl.language.syntax.modules import link
from stressdsl.language.syntax.parser import Node
from stressdsl.model import Grammar, Model, Origin, Overrides, Pattern, Study
from stressdsl.model.spelling import quote_name
from stressdsl.progress import Progress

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
    """It is never changed: each step of a session makes a new one."""

    document: Document
    home: Home
    effective: Document  # a valid file: the document, less what is set aside
    study: Study
    memo: Memo  # what resolving it worked out, for the next state to use
    warnings: tuple[Diagnostic, ...]
    aside: Mapping[str, StressError] = field(default_factory=dict)  # patterns that no longer fit, and why
    lesson: tuple[str, int] = ("", 0)  # the pattern being learned step by step, and the data so far

    @property
    def model(self) -> Model:
        return self.study.model

    @property
    def resolver(self) -> Resolver:
        return resolver_of(self.model.origin)

    @property
    def changed_tables(self) -> list[Path]:
        """The files that have changed since their tables were read."""
        stamps = {
            path: stamp
            for run in self.study.runs
            for path, stamp in resolver_of(run.origin).tables.files.items()
        }
        return [path for path, stamp in stamps.items() if stamp_of(path) != stamp]

    def overridden(self, overrides: Overrides) -> Study:
        """The study as a command of the shell would load it from a saved file."""
        study = with_overrides(self.study, overrides) if overrides else self.study
        name = self.home.path.stem if self.home.path else "Untitled study"
        return replace(study, name=name, description=description_of(self.effective.source))

    @property
    def constraint_references(self) -> list[str]:
        """For each constraint in `con`, text that names it."""
        return [reference("constraint", declared, self.resolver) for declared in self.resolver.con]

    def weight_given(self, name: str, number: str) -> dict[int, float]:
        """By place in `con`, what `weight NAME = NUMBER` sets. The name may be a family's."""
        resolver = self.resolver
        weight = resolver.value(number).number("a weight", -limits.WEIGHT, limits.WEIGHT)
        value = resolver.value(quote_name(name) if name in self.model.constraints else name)
        named = set(select("constraint", value))
        places = [place for place, declared in enumerate(resolver.con) if declared in named]
        if not places:
            raise value.error(f"`{name}` is not in `con`, so it has no weight", "Add it there.")
        return dict.fromkeys(places, weight)

    def grammar_named(self, text: str) -> Grammar:
        """From a grammar's name, a ranking or weights."""
        return Lookup(self.model).grammar(text)

    def pattern_named(self, text: str) -> Pattern:
        """One that need not be in `patterns`."""
        return Lookup(self.model).pattern(text)

    def block_with(self, setting: str) -> str | None:
        """The block, such as `learner`, that has this setting."""
        return next(
            (block for block, keys in self.resolver.settings_by_block.items() if setting in keys), None
        )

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

    @property
    def evaluating_grammar(self) -> Grammar:
        """The same, but where a constraint is directional, numbers are ranking values and not weights."""
        grammar = self.grammar
        return grammar.as_ranking() if self.model.space.is_directional and not grammar.ranked else grammar


def unresolved(document: Document, home: Home) -> Resolver:
    """For looking at the names of a document that may not be valid as a whole."""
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


def resolved(
    document: Document, home: Home, before: State | None = None, progress: Progress | None = None
) -> State:
    """Given the state before, patterns that no longer fit are set aside instead of being errors."""
    if before is None:
        return _state(document, home, Memo(), progress)
    aside: dict[str, StressError] = {}
    effective, memo = document, Memo(before.memo)
    if waiting := awaiting_tableaux(document):
        effective = document.edited(commenting_out(statement.span) for statement in waiting)
    try:
        state = _state(effective, home, memo, progress)
    except StressError:
        with suppress(StressError):
            aside, effective = _without_misfits(effective, home, memo)
        if not aside:
            raise
        state = _state(effective, home, memo, progress)
    return replace(state, document=document, aside=aside, lesson=before.lesson)


def _state(document: Document, home: Home, memo: Memo, progress: Progress | None) -> State:
    module = link(document.statements, home.folder)
    study = with_claims_checked(study_of(Origin(document.source, home.folder), module, memo))
    warnings = tuple(review(Study("", "", (study.model,)), progress=progress, memo=memo))
    return State(document, home, document, study, memo, warnings)


def _without_misfits(document: Document, home: Home, memo: Memo) -> tuple[dict[str, StressError], Document]:
    resolver = Resolver(link(document.statements, home.folder), memo=memo)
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
