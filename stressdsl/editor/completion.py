"""What can be typed next. The grammar gives the keywords and says where a name may stand."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from stressdsl.api.workspace.vocabulary import KIND_OF, Definition, phone_classes
from stressdsl.bundled import bundled
from stressdsl.editor import glossary
from stressdsl.language.syntax.parser import expected_after, source_of
from stressdsl.language.syntax.tokens import KEYWORDS, NAME, statement_in_progress, tokenize
from stressdsl.model.settings import BLOCKS, MISHEARING_ACTIONS, SETTINGS
from stressdsl.model.spelling import quote_name
from stressdsl.prosody.phones import PARTS

_HALF_TYPED = re.compile(rf'{NAME}[-.]?|"[^"\n]*')
_SELECTS = {
    **dict.fromkeys(("con", "constraints"), ("constraint", "library")),
    **dict.fromkeys(("grammar", "tableau"), ("constraint",)),
    **dict.fromkeys(("patterns", "group", "compare", "counts"), ("pattern", "library")),
    "teachers": ("pattern", "grammar", "library"),
}


@dataclass(frozen=True)
class Suggestion:
    text: str
    kind: str  # "keyword", "setting", "value", or the kind of a definition
    detail: str = ""


def complete(before: str, definitions: Sequence[Definition]) -> tuple[str, list[Suggestion]]:
    """Given the text before the cursor: the half-typed word that ends it, and what could replace that."""
    line = before.rpartition("\n")[2]
    if any(token.kind == "COMMENT" for token in tokenize(line, comments=True)):
        return "", []
    typed = half_typed(line)
    tokens = statement_in_progress(source_of(before.removesuffix(typed)).text)
    expected = expected_after(tokens)
    if "^" in expected and tokens[0] not in ("claim", "figure"):
        expected.discard("at")  # the grammar takes it after any value, but only a measure has a use for it
    meanings = glossary.KEYWORDS if tokens else glossary.STATEMENTS
    found = [Suggestion(word, "keyword", meanings.get(word, "")) for word in sorted(expected & KEYWORDS)]
    if "NAME" in expected and tokens:
        found += _Place(tokens, definitions, "NUMBER" in expected).names()
    return typed, matching(typed, found)


def half_typed(line: str) -> str:
    for token in tokenize(line):
        if _HALF_TYPED.fullmatch(line, token.start):
            return line[token.start :]
    return ""


def matching(typed: str, suggestions: Iterable[Suggestion]) -> list[Suggestion]:
    """Those that begin as typed, whatever the case, quotes or leading star; each once."""
    start = typed.casefold().lstrip('"')
    unique: dict[str, Suggestion] = {}
    for one in suggestions:
        name = one.text.casefold().lstrip('"')
        if name.startswith(start) or name.lstrip("*").startswith(start):
            unique.setdefault(one.text, one)
    return list(unique.values())


def defined(definitions: Iterable[Definition], *kinds: str) -> Iterator[Suggestion]:
    for one in definitions:
        if one.kind in kinds:
            summary = " ".join(one.statement.span.text[:200].split())
            yield Suggestion(
                one.name if re.fullmatch(NAME, one.name) else quote_name(one.name), one.kind, summary
            )


def _values(*words: str) -> list[Suggestion]:
    return [Suggestion(word, "value", glossary.VALUES.get(word, "")) for word in words]


class _Place:
    """A place where the grammar takes a name. The words before it say what kind of name makes sense."""

    def __init__(self, tokens: Sequence[str], definitions: Sequence[Definition], takes_value: bool):
        self.tokens, self.definitions, self.takes_value = tokens, definitions, takes_value
        self.keyword, self.last = tokens[0].lower(), tokens[-1]
        self.open: list[int] = []  # where each unclosed bracket is
        start = 1
        for place, token in enumerate(tokens):
            inside = tokens[self.open[-1]] if self.open else ""
            if token in ("{", "[") or (token == "(" and inside != "["):
                self.open.append(place)
            elif inside + token in ("{}", "[]", "()"):
                self.open.pop()
            if token in ("{", ";", "\n") and len(self.open) == 1 and tokens[place - 1] not in ("=", ">>"):
                start = place + 1
        self.clause = tokens[start:]  # the setting or step so far
        self.bracket = tokens[self.open[-1]] if self.open else ""

    def names(self) -> list[Suggestion]:
        if len(self.tokens) == 1 and self.keyword in KIND_OF:  # a new name is being made up
            return []
        if self.keyword in SETTINGS and self.bracket == "{" and not self.clause:
            return self._settings(self.keyword)
        variables = [name for name, after in zip(self.tokens, self.tokens[1:], strict=False) if after == "in"]
        own = [Suggestion(name, "param") for name in variables if self.keyword in ("constraint", "pattern")]
        params = self._defined("param") if self.takes_value else []
        return [*self._of_place(), *(one for one in own if one.text != "secondaries"), *params]

    def _defined(self, *kinds: str) -> list[Suggestion]:
        return list(defined(self.definitions, *kinds))

    def _classes(self) -> list[Suggestion]:
        built_in = [Suggestion(name, "class", meaning) for name, meaning in glossary.CLASSES.items()]
        return built_in + self._defined("class", "feature")

    def _settings(self, block: str) -> list[Suggestion]:
        known = [Suggestion(name, "setting", setting.help) for name, setting in SETTINGS[block].items()]
        return known + (self._defined("feature") if block == "words" else [])

    def _of_place(self) -> list[Suggestion]:
        keyword, last = self.keyword, self.last
        if self.bracket == "{" and list(self.tokens[self.open[-1] - 2 : self.open[-1]]) in [
            [part, "in"] for part in PARTS
        ]:
            return _values(*phone_classes())
        if last == "times":
            return _values(*PARTS)
        if self.bracket == "[" or last in ("&", "|", "!", "if") or keyword == "class":
            return self._classes()
        if self.bracket == "(":
            return self._arguments()
        if len(self.open) == 2 and self.tokens[self.open[0]] == "(":  # the values of a family's variable
            return _values("left", "right", "trochee", "iamb")
        if last in ("from", "at"):
            return _values("left", "right")
        if keyword == "use":
            return [Suggestion(name, "library") for name in bundled("grammars")]
        if keyword in SETTINGS:
            return self._setting_values(keyword, self.clause[0] if self.clause else "")
        if keyword == "constraint":
            if last in glossary.CONSTRAINT_WORDS or last in ("by", "of"):
                return self._classes()
            return self._defined("constraint") if last in ("=", "+") else _values("left", "right")
        if keyword == "pattern":
            return self._in_step()
        if keyword == "mishear":
            said = " ".join(self.tokens).partition("] as")[2].strip()
            rests = [action[len(said) :].strip() for action in MISHEARING_ACTIONS if action.startswith(said)]
            return _values(*filter(None, rests))
        if keyword == "sweep":
            return self._in_sweep()
        if keyword == "syllable":
            return _values("heavy", "light") + self._defined("feature")
        return self._selection(keyword)

    def _selection(self, keyword: str) -> list[Suggestion]:
        kinds = _SELECTS.get(keyword, ())
        if not kinds or self.last == ":" or (not self.takes_value and keyword != "constraints"):
            return []
        extra = ["flip", "mirror"] if "pattern" in kinds else []
        if keyword == "teachers":
            extra += ["random", "none"]
        return self._defined(*kinds) + _values(*extra)

    def _arguments(self) -> list[Suggestion]:
        opened = self.open[-1]
        name = self.tokens[opened - 1].strip('"')
        if name in ("flip", "mirror") or (self.keyword in ("claim", "figure") and name.islower()):
            return self._defined("pattern")
        position = self.tokens[opened:].count(",")
        families = [one for one in self.definitions if one.name == name and len(one.domains) > position]
        if not families or (opened == 2 and self.keyword in KIND_OF):
            return []
        domain = families[0].domains[position]
        listed = [entry.span.text for entry in domain.children] if domain.kind == "list" else []
        return [*_values(*listed), Suggestion("_", "value", f"All of {domain.span.text}.")]

    def _setting_values(self, block: str, key: str) -> list[Suggestion]:
        if key not in SETTINGS[block]:
            return []
        kind = SETTINGS[block][key].kind
        if len(self.open) > 1 and kind.keys and self.last != ":":
            return self._defined(kind.keys)
        return _values(*kind.words) + self._defined(*kind.names)

    def _in_step(self) -> list[Suggestion]:
        step = self.clause[0] if self.clause and self.open else "like"
        if step in ("feet", "foot"):
            return _values("trochee", "iamb", "moraic")[: {step: 3, "moraic": 2}.get(self.last, 0)]
        if step in ("primary", "secondary"):
            if self.last in ("leftmost", "rightmost"):
                return self._classes()
            begins = len(self.clause) == 1 or self.last == "else"
            return _values("leftmost", "rightmost") + self._classes() if begins else []
        if step == "like":
            return self._selection("patterns")
        return self._defined(*{"winners": ("constraint", "grammar"), "forms": ("table",)}.get(step, ()))

    def _in_sweep(self) -> list[Suggestion]:
        if len(self.tokens) == 1:
            settings = [one for block in BLOCKS for one in self._settings(block)]
            return self._defined("param") + _values("con", "patterns", "teachers", "gen") + settings
        swept = self.tokens[1]
        return self._selection(swept) + [
            one for block in BLOCKS for one in self._setting_values(block, swept)
        ]
