"""What a file says in its blocks and selections, once `--set` and sweeps have had their say."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from itertools import chain

from stressdsl.errors import Problems, Span, StressError, suggest
from stressdsl.language.resolve.scopes import Scope
from stressdsl.language.resolve.values import Value, settings_of
from stressdsl.language.syntax.modules import Module
from stressdsl.language.syntax.parser import Node
from stressdsl.model.settings import BLOCKS, SETTINGS
from stressdsl.prosody.syllables import (
    BASIC_TYPES,
    BUILT_IN_CLASSES,
    WEIGHT_CLASSES,
    SyllableTypes,
    features_of,
)

SELECTIONS = ("con", "patterns", "teachers")


class OverriddenFile:
    def __init__(self, module: Module, overrides: Mapping[str, tuple[Span, Node]]):
        """An override has the place where it is named, and its value."""
        self.set_params: dict[str, Value] = {}
        self.scope = Scope(module, self.set_params, {})
        self.types = syllable_types(self.scope)
        self.settings_by_block = {block: list(SETTINGS[block]) for block in BLOCKS}
        self.settings_by_block["words"] += [name for name in features_of(self.types) if name != "heavy"]
        self._by_block: dict[str, dict[str, Value]] = {
            block: {} for block in (*self.settings_by_block, "table", "")
        }
        self.bundles = bundles_in(module)
        for name, (span, node) in sorted(overrides.items(), key=lambda item: item[0] not in self.bundles):
            self._override(name, span, Value(node, self.scope))
        for scope in (*self.scope.libraries, self.scope):
            scope.expand_families(self._members_of)

    def _members_of(self, domain: Value) -> list[Value]:
        """The values that a family's variable ranges over."""
        return domain.items()

    def _override(self, name: str, span: Span, value: Value) -> None:
        block, _, key = name.rpartition(".")
        owners = [
            owner for owner, keys in self.settings_by_block.items() if key in keys and block in ("", owner)
        ]
        if name in self.bundles:
            if value.node.text not in self.bundles[name]:
                raise value.error(f"`{name}` can be {', '.join(self.bundles[name])}")
            for own, (place, node) in self.bundles[name][value.node.text].items():
                self._override(own, place, Value(node, self.scope))
        elif name in self.scope.param_names():
            self.set_params[name] = value
        elif owners or name in SELECTIONS:
            self._by_block[owners[0] if owners else ""][key] = value
        elif block in ("", "table") and key in SETTINGS["table"]:
            self._by_block["table"][key] = value
        elif name in self.settings_by_block:
            for setting, given in value.entries("{ stresses: 1, feet: none }"):
                self._override(f"{name}.{setting.word()}", setting.span, given)
        else:
            known = [*self.scope.param_names(), *SELECTIONS, *self.bundles, *SETTINGS["table"]]
            known += chain(*self.settings_by_block.values())
            raise StressError(f"there is no parameter or setting `{name}`", span, suggest(key, known))

    def statements(self, kind: str) -> list[Value]:
        return [Value(statement, self.scope) for statement in self.scope.module.all(kind)]

    def _settings(self, block: str, statements: Sequence[Value] | None = None) -> dict[str, Value]:
        bodies = [
            statement.parts[0] for statement in (self.statements(block) if statements is None else statements)
        ]
        given = settings_of(bodies, self.settings_by_block[block], block)
        return given | {
            key: value for key, value in self._by_block[block].items() if "list" not in given or key == "list"
        }

    def _selections(self, statement: str) -> list[Value]:
        override = self._by_block[""].get(statement)
        return [override] if override else [found.parts[0] for found in self.statements(statement)]


def bundles_in(module: Module) -> dict[str, dict[str, dict[str, tuple[Span, Node]]]]:
    """The sweeps such as `theory in { Grid: {feet: none, con: A}, Feet: {con: B} }`: overrides by label."""
    found: dict[str, dict[str, dict[str, tuple[Span, Node]]]] = {}
    for name, given in (statement.children for statement in module.all("sweep")):
        entries = given.children if given.kind == "list" else ()
        if entries and all(entry.children[2].kind == "list" for entry in entries):
            bundles = found.setdefault(name.text, {})
            for label, _, settings in (entry.children for entry in given.children):
                if label.kind != "reference" or label.text in bundles:
                    raise StressError("each set of settings needs a name of its own", label.span)
                bundles[label.text] = {}
                for key, _, value in (entry.children for entry in settings.children):
                    if not value or key.text in (name.text, *bundles[label.text], *found):
                        raise StressError(
                            "each setting must have a value, as in `feet: none`, and can be given only once",
                            key.span,
                        )
                    bundles[label.text][key.text] = key.span, value
    return found


def syllable_types(scope: Scope) -> SyllableTypes:
    types = dict(BASIC_TYPES)
    reserved = (*SETTINGS["words"], "_", "foot")  # a feature is also a setting of `words`
    with Problems() as problems:
        for owner in (*scope.libraries, scope):
            for statement in owner.module.all("syllable"):
                with problems.noted():
                    letter, *named = Value(statement, owner).parts
                    features = _features(named, reserved)
                    if len(letter.node.text) != 1 or not letter.node.text.isalpha():
                        raise letter.error(
                            "a syllable type must be a single letter, because words are spelled with it"
                        )
                    if types.setdefault(letter.node.text, features) != features:
                        meaning = ", ".join(sorted(types[letter.node.text])) or "light"
                        raise letter.error(f"the letter {letter.node.text} already stands for {meaning}")
    return dict(sorted(types.items(), key=lambda entry: (entry[0] != "L", entry[0] != "H", entry[0])))


def _features(named: list[Value], reserved: Collection[str]) -> frozenset[str]:
    features = {name.node.text.lower(): name for name in named}
    if "light" in features and "heavy" in features:
        raise features["light"].error("a syllable cannot be both light and heavy")
    features.pop("light", None)
    for feature, name in features.items():
        if feature in BUILT_IN_CLASSES.keys() - WEIGHT_CLASSES or (
            feature in reserved and feature != "heavy"
        ):
            raise name.error(
                f"`{feature}` already has a meaning, so it cannot be a feature of a syllable type"
            )
    return frozenset(features)
