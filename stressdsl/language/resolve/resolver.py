"""Resolves a file, under one choice of swept values, into a model."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Container, Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from itertools import chain
from typing import TypeVar

from stressdsl import limits
from stressdsl.errors import Problems, Span, StressError
from stressdsl.language.resolve.constraints import Constraints, declared_conditions
from stressdsl.language.resolve.counts import counted_under, observations
from stressdsl.language.resolve.distinctions import Distinctions, may_see_types, probes_in
from stressdsl.language.resolve.fixed_rankings import fixed_rankings
from stressdsl.language.resolve.grammars import Grammars, is_weighted, named_grammar
from stressdsl.language.resolve.lacks import refuse_lacks, refuse_misstated
from stressdsl.language.resolve.listings import input_weights, tableaux_of
from stressdsl.language.resolve.memo import Memo
from stressdsl.language.resolve.patterns import Patterns
from stressdsl.language.resolve.records import Records
from stressdsl.language.resolve.scopes import Declared, Kind, select
from stressdsl.language.resolve.sequences import Sequences
from stressdsl.language.resolve.tables import Tables
from stressdsl.language.resolve.values import Value
from stressdsl.language.resolve.word_tables import WordTables
from stressdsl.language.resolve.words import is_in_letters_alone, values_in, weighted_words
from stressdsl.language.settings.blocks import gen_of, learner_of, mishear_of, plan_of
from stressdsl.language.settings.overrides import OverriddenFile
from stressdsl.language.settings.readers import read_underlying
from stressdsl.language.syntax.modules import Module
from stressdsl.language.syntax.parser import Node, parse_value, source_of
from stressdsl.model import AnyTeacher, Model, Nobody, Observation, Origin, Params, Pattern, RandomForms
from stressdsl.model.catalogue import AttestedLanguage
from stressdsl.model.spelling import quote_name, quote_text
from stressdsl.prosody.constraints.terms import Constraint
from stressdsl.prosody.gen import Gen
from stressdsl.prosody.probes import Probe
from stressdsl.prosody.spaces import ListedSpace, Space, StressSpace
from stressdsl.prosody.structure import MORPHEME
from stressdsl.prosody.tableaux import Tableaux
from stressdsl.prosody.underlying import Underlying
from stressdsl.prosody.word import Word

T = TypeVar("T")


class Resolver(OverriddenFile):
    """One run of a file. Each part is resolved when it is first asked for."""

    def __init__(
        self,
        module: Module,
        overrides: Mapping[str, tuple[Span, Node]] | None = None,
        swept_constraints: Sequence[Node] = (),
        memo: Memo | None = None,
        params: Params | None = None,
    ):
        """`swept_constraints` take part only when the override of `con` names them."""
        self._memo = memo or Memo()
        super().__init__(module, overrides or {})
        self.params, self._swept_constraints = params or {}, swept_constraints
        self._spaces_by_con: dict[tuple[Declared, ...], Space] = {}
        self.records = Records(self.scope)
        self._tableaux = tableaux_of(self.scope, self.tables)

    @cached_property
    def sequences(self) -> Sequences:
        return Sequences(self.types, lambda: self._underlying.places)

    @cached_property
    def constraints(self) -> Constraints:
        return Constraints(self.sequences, self._memo, self._context)

    @cached_property
    def tables(self) -> Tables:
        return Tables(self._by_block["table"], self, self._memo)

    @cached_property
    def word_tables(self) -> WordTables:
        return WordTables(
            self.tables, self.types, self._own_gen, self.sequences, lambda: self._distinctions, self._memo
        )

    @cached_property
    def _underlying(self) -> Underlying:
        with suppress(StressError):  # it is reported with the rest of `gen`
            if given := self._settings("gen").get("underlying"):
                return read_underlying(given)
        return Underlying()

    def _members_of(self, domain: Value) -> list[Value]:
        """A tag's name stands for its values, and `suffixes` and the like for those morphemes."""
        name = domain.dereference()
        if name.kind != "reference" or name.parts or name.node.quoted:
            return domain.items()
        lists = [settings["list"] for settings, _ in self._word_blocks if "list" in settings]
        found = [values_in(one, name.node.text, self.word_tables) for one in lists]
        if all(values is None for values in found):
            return domain.items()
        values = sorted(set(chain.from_iterable(filter(None, found))))
        return [self.value(quote_text(value)) for value in values[: limits.FAMILY_MEMBERS + 1]]

    @cached_property
    def _distinctions(self) -> Distinctions:
        """Of all that is declared, whether or not it takes part, so that every run has the same words."""
        scopes = self.scope, *self.scope.libraries
        constraints = self._sound(one for scope in scopes for one in scope.single("constraint"))
        bodies = [one.body for scope in scopes for one in scope.single("pattern")]
        gen = self._own_gen()
        found = replace(
            Distinctions.of(constraints, self._probes_in(bodies)),
            conditions=tuple(declared_conditions(self.scope)),
            sees_types=any(map(may_see_types, bodies)) or bool(gen and gen.changes_weight),
            sees_morphemes=bool(self._underlying),
        )
        return self._memo.shared(found)

    def _sound(self, constraints: Iterable[Declared]) -> list[Constraint]:
        """Those that have no mistake. The others are reported when they are resolved."""
        found = []
        for declared in constraints:
            with suppress(StressError):
                found.append(self.constraints.resolve(declared))
        return found

    def _probes_in(self, patterns: Sequence[Value]) -> list[Probe]:
        """Those of the bodies of these patterns, and of the rules of mishearing."""
        values = [*patterns, *(rule.parts[0] for rule in self.statements("mishear"))]
        return [probe for value in values for probe in probes_in(value, self.sequences)]

    def refuse_lacks(self, constraints: Sequence[Constraint], patterns: Sequence[Value] = ()) -> None:
        """Raises StressError if these ask for phones, morphemes or numbers that the words do not have."""
        words, tables = self.word_weights, self.word_tables
        asked = Distinctions.of(
            constraints, self._probes_in(patterns) if self.sequences.has_tested_structure else ()
        )
        if any(one.tag == MORPHEME for one in asked.conditions) and not tables.values_of(MORPHEME):
            asked = asked.without_tag_for_morphemes()
        morphemes = chain(
            (word.morphemes for word in words), *(one.table.morphemes.values for one in tables.lexicons)
        )
        refuse_lacks(asked, constraints, words, morphemes, has_roots=tables.has_roots)

    @cached_property
    def _context(self) -> Hashable:
        """Stands for all that a name in a sequence, a step or a number could mean."""
        scopes = (self.scope, *self.scope.libraries)
        statements = (
            one for scope in scopes for one in scope.module.all("use", "param", "class", "syllable")
        )
        overridden = ((name, value.node) for name, value in self.set_params.items())
        return self._memo.get(("context", *statements, *overridden, *self._underlying.places), object)

    def _remember(self, key: Hashable, make: Callable[[], T]) -> T:
        return self._memo.get((self._context, key), make)

    def value(self, text: str) -> Value:
        """Text such as `Window(_, 2)` or `{ Iamb: 3 }`, to be read with the file's names."""
        return Value(parse_value(source_of(text, "<input>")), self.scope)

    def _selected(self, kind: Kind, selections: Sequence[Value]) -> list[Declared]:
        found = [declared for selection in selections for declared in select(kind, selection)]
        return list(dict.fromkeys(found)) if selections else self.scope.single(kind)

    @cached_property
    def con(self) -> dict[Declared, str]:
        """The constraints that take part, with their names."""
        selections = self._selections("con")
        for library in [] if selections or self._tableaux else self.scope.libraries:
            if library.own["constraint"]:
                name = library.module.name
                hint = f"Add a line such as `con {name}`, with any constraints of your own after a comma."
                raise self.statements("use")[0].error(
                    f"`{name}` has constraints, so you must choose the ones to use with `con`", hint
                )
        chosen = self._selected("constraint", selections)
        if self._swept_constraints:
            swept = self._selected("constraint", [Value(one, self.scope) for one in self._swept_constraints])
            always = self._selected("constraint", [one.parts[0] for one in self.statements("con")])
            chosen = [declared for declared in always if declared not in swept] + chosen
        return _named(chosen, "constraints", limits.CONSTRAINTS)

    @cached_property
    def grammars(self) -> Grammars:
        return Grammars(list(self.con), self._tableaux)

    @cached_property
    def word_weights(self) -> dict[Word, float]:
        """The words, with how often each is heard."""
        blocks = [settings for settings, _ in self._word_blocks]
        for settings in blocks:
            if "read_as" in settings:
                self.word_tables.read_as(settings["read_as"])
        make = partial(weighted_words, self._word_blocks, self.types, self.sequences, self.word_tables)
        if self._tableaux:
            weights = {Word(name): weight for name, weight in input_weights(self._tableaux, blocks).items()}
        elif any("list" in block and not is_in_letters_alone(block["list"]) for block in blocks):
            weights = make()  # each run goes through its tables, to report on them and take their criteria
        else:
            given = (tuple((key, value.node) for key, value in block.items()) for block in blocks)
            weights = self._remember(("words", *given), make)
        self.word_tables.words = weights
        return weights

    @property
    def _word_blocks(self) -> list[tuple[Mapping[str, Value], Span | None]]:
        blocks = [(self._settings("words", [one]), one.span) for one in self.statements("words")]
        return [*blocks] or [(self._settings("words"), None)]

    def _space_with(self, con: Collection[Declared]) -> Space:
        if tuple(con) not in self._spaces_by_con:
            names = _named(con, "constraints", limits.CONSTRAINTS)
            space = self._listed_space(self._tableaux, names) if self._tableaux else self._stress_space(names)
            self._spaces_by_con[tuple(con)] = self._memo.shared(space)
        return self._spaces_by_con[tuple(con)]

    def _listed_space(self, tableaux: Tableaux, con: Mapping[Declared, str]) -> Space:
        if misplaced := self.statements("gen") + self.statements("mishear"):
            raise misplaced[0].error(
                f"`{misplaced[0].kind}` cannot be used with listed tableaux, because their candidates have "
                "no syllables"
            )
        if missing := [one for one in con if one.name not in tableaux.constraints]:
            raise StressError(f"the tableaux give no violations of `{missing[0].name}`", missing[0].span)
        return ListedSpace.of(tableaux, [word.name for word in self.word_weights], list(con.values()))

    def _stress_space(self, con: Mapping[Declared, str]) -> Space:
        constraints = tuple(self.constraints.resolve(one).named(name) for one, name in con.items())
        where = next((one.span for kind in ("words", "gen") for one in self.statements(kind)), None)
        return StressSpace(self._inputs, self.types, self._gen(), constraints, where)

    @cached_property
    def _inputs(self) -> tuple[Word, ...]:
        """The words, with the underlying features that are stated for them."""
        if not self._underlying:
            return tuple(self.word_weights)
        refuse_misstated(self._gen(), self.word_weights, self._settings("gen")["underlying"].span)
        return tuple(map(self._underlying.word, self.word_weights))

    def _own_gen(self) -> Gen | None:
        return None if self.statements("tableau") or self.statements("tableaux") else self._gen()

    def _gen(self) -> Gen:
        return gen_of(self._settings("gen"), self)

    @cached_property
    def patterns(self) -> Patterns:
        weighed_by = [
            next((key for key in ("list", "frequency") if key in block), None)
            for block, _ in self._word_blocks
        ]
        words = self._tableaux, self.word_weights, self.word_tables
        return Patterns(
            self.grammars,
            self._space_with,
            self.sequences,
            *words,
            weighed_by=weighed_by,
            remember=self._remember,
        )

    @cached_property
    def chosen_patterns(self) -> dict[Declared, str]:
        """Those that `patterns` names, then any others that are compared."""
        chosen = chain(self._selected("pattern", self._selections("patterns")), *self._compared)
        return _named(dict.fromkeys(chosen), "patterns", limits.PATTERNS)

    @cached_property
    def _compared(self) -> list[tuple[Declared, Declared]]:
        pairs: list[tuple[Declared, Declared]] = []
        for statement in self.statements("compare"):
            firsts, seconds = (select("pattern", side) for side in statement.parts)
            if len(firsts) != len(seconds) and 1 not in (len(firsts), len(seconds)):
                raise statement.error(
                    f"{len(firsts)} patterns cannot be compared in pairs with {len(seconds)}: each side "
                    "needs the same number, or just one"
                )
            pairs += zip(firsts * len(seconds), seconds * len(firsts), strict=True)
        return list(dict.fromkeys(pairs))

    def _teachers(self, patterns: Mapping[Declared, Pattern]) -> list[AnyTeacher]:
        teachers: dict[object, AnyTeacher] = {}
        for selection in self._selections("teachers"):
            listed, excepted = selection.parts if selection.kind == "selection" else (None, None)
            left_out = select("pattern", excepted) if excepted else []
            for value in listed.parts if listed else selection.items():
                teachers |= self._teachers_named(value, left_out)
            if len({teacher.name for teacher in teachers.values()}) < len(teachers):
                raise selection.error("two of these teachers have the same name")
        for declared in chain(*self._compared) if teachers else patterns:
            teachers.setdefault(declared, patterns[declared])
        return list(teachers.values())

    def _teachers_named(self, value: Value, left_out: Container[Declared]) -> dict[object, AnyTeacher]:
        grammar = named_grammar(value)
        if value.is_word("random") and not value.scope.find("pattern", "random"):
            return {"random": RandomForms()}
        if value.is_word("none") and not (value.scope.find("pattern", "none") or grammar):
            return {"none": Nobody()}
        if grammar and not value.scope.find("pattern", grammar.name):
            weighted = is_weighted(value)
            return {grammar: self.grammars.grammar(value) if weighted else self.patterns.of_ranking(grammar)}
        named = [one for one in select("pattern", value) if one not in left_out]
        chosen, patterns = self.chosen_patterns, self.patterns
        return {
            one: patterns.pattern(one, chosen[one]) if one in chosen else patterns.fitting(one, one.name)
            for one in named
        }

    def _groups(self) -> dict[str, tuple[str, ...]]:
        groups = {}
        for scope in (*self.scope.libraries, self.scope):
            for name, declared in scope.own["pattern"].items():
                if declared.form == "set":
                    members = scope.members_of("pattern", declared)
                    groups[name] = tuple(
                        self.chosen_patterns[one] for one in members if one in self.chosen_patterns
                    )
        return {name: members for name, members in groups.items() if members}

    def _surveys(self) -> dict[str, tuple[Observation, ...]]:
        found = {}
        for name in self.scope.names("counts"):
            with suppress(StressError):
                found[name] = observations(self.value(quote_name(name)), self.chosen_patterns, self.records)
        return found

    def _languages(self) -> tuple[AttestedLanguage, ...]:
        observed, patterns = self._settings("study").get("observed"), self.chosen_patterns
        counted = counted_under(observed, patterns, self.records) if observed else {}
        return self.records.taking_part(patterns, counted)

    def _refuse_too_many_forms(self) -> None:
        patterns, words = list(self.chosen_patterns), len(self.word_weights)
        if len(patterns) * words > limits.PATTERN_FORMS:
            raise StressError(
                f"{len(patterns):,} patterns with {words:,} words each are more than the limit of "
                f"{limits.PATTERN_FORMS:,} forms",
                patterns[limits.PATTERN_FORMS // words].span,
                "Use fewer words, or choose some of the patterns with `patterns`.",
            )

    def has_fitting(self, name: str) -> bool:
        """Whether this run has a pattern of that name, all of whose forms its GEN has."""
        with suppress(StressError):
            named = (one for one, own in self.chosen_patterns.items() if own == name)
            return any(not self.patterns.pattern(one, name).outside_gen for one in named)
        return False

    def model(self, origin: Origin, may_be_outside_gen: Callable[[str], bool]) -> Model:
        """Also checks the file's declarations that take no part.

        `may_be_outside_gen` says, by a pattern's name, whether a form that GEN lacks is excused. It always
        is in a pattern that real languages have, where it is the theory's failing and no mistake in the file.
        """

        def pattern(declared: Declared, name: str) -> Pattern:
            found = self.patterns.pattern(declared, name)
            is_real = self.records.of(declared) or name in counted
            is_fault = found.outside_gen and not (is_real or may_be_outside_gen(name))
            return self.patterns.fitting(declared, name) if is_fault else found

        counted: set[str] = set()
        scope, mishear = self.scope, partial(mishear_of, read=self.sequences, types=self.types)
        with Problems() as problems:
            problems.each(self.sequences.declared_class, scope.own["class"].values())
            problems.each(self.constraints.resolve, [] if self._tableaux else scope.single("constraint"))
            problems.each(partial(scope.members_of, "constraint"), scope.own["constraint"].values())
            mishearings = problems.each(mishear, self.statements("mishear"))
            with problems.noted():
                learner, schedule = learner_of(self._settings("learner"), self)
                fixed = fixed_rankings(scope, self._tableaux, list(self.con))
                learner = replace(learner, fixed_rankings=fixed)
            with problems.noted():
                plan = plan_of(self._settings("study"), self)
                counted.update(name for one in plan.observed for name in one.patterns)
            with problems.noted():
                self._gen()
            with problems.noted():
                self.records.check()
            problems.each(lambda one: self.patterns.check(one), scope.single("pattern"))
            if not self._tableaux:
                self.refuse_lacks(self._sound(self.con), [one.body for one in self.chosen_patterns])
            self._refuse_too_many_forms()
            found = problems.each(lambda named: pattern(*named), self.chosen_patterns.items())
            space = self._space_with(self.con)
            self.word_tables.refuse_unknown_values(space.constraints)
            grammars, groups = self.grammars.declared_in(scope), self._groups()
        patterns = dict(zip(self.chosen_patterns, found, strict=True))
        groups |= {one.name: one.patterns for one in plan.observed if one.patterns != (one.name,)}
        teachers = self._teachers(patterns)
        model = Model(
            space,
            tuple(self.word_weights.values()),
            tuple(patterns.values()),
            tuple(teachers),
            tuple(grammars),
            groups,
            tuple((patterns[first].name, patterns[second].name) for first, second in self._compared),
            learner,
            schedule,
            tuple(mishearings),
            plan,
            self.params,
            origin,
            read=self.tables.summaries,
            criteria=self.word_tables.criteria,
            surveys=self._surveys(),
            languages=self._languages(),
            citations=self.records.citations,
        )
        if plan.observed and not model.every_pattern_teaches:
            hint = "List every pattern in `teachers` too, or leave `observed` out."
            raise self._selections("teachers")[0].error(
                "to predict the observed counts, every pattern must be taught to learners", hint
            )
        return model


def _named(chosen: Collection[Declared], what: str, limit: int) -> dict[Declared, str]:
    """Namesakes from different files are told apart by the file's name."""
    if len(chosen) > limit:
        raise StressError(
            f"{len(chosen):,} {what} are chosen, and the limit is {limit:,}", list(chosen)[limit].span
        )
    times = Counter(declared.name for declared in chosen)
    return {d: f"{d.library}.{d.name}" if times[d.name] > 1 and d.library else d.name for d in chosen}
