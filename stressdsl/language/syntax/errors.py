"""The wording of syntax errors."""

from __future__ import annotations

from stressdsl.errors import Source, Span, StressError, suggest
from stressdsl.language.syntax.slips import Stop, hint_for
from stressdsl.language.syntax.tokens import Token
from stressdsl.phrases import in_words

_EXAMPLES = {
    "use": "use staubs2014",
    "param": "param p = 0.1",
    "sweep": "sweep p in {0, 0.2, 0.4}",
    "syllable": "syllable S = heavy, superheavy",
    "class": "class Weak = light & unstressed",
    "constraint": "constraint Clash = *[stressed stressed]",
    "constraints": "constraints Gram = ngrams 1..3",
    "pattern": "pattern Pintupi { feet trochee from left; primary leftmost }",
    "group": "group Small = Window(_, 2), Window(_, 3)",
    "grammar": "grammar G = { Trochee: 5, Iamb: 1 }",
    "always": "always Clash >> Lapse",
    "counts": "counts Survey = { Initial: 92, Final: 51 }",
    "language": 'language Swahili { pattern = Penultimate; family = "Niger-Congo" }',
    "source": 'source Hayes1995 { authors = "Bruce Hayes"; year = 1995; title = "Metrical stress theory" }',
    "table": 'table Lexicon { file = "words.csv" }',
    "tableau": 'tableau "/pat/" { pat: {NoCoda: 1}, pa: {Max: 1} }',
    "tableaux": 'tableaux "hiatus.txt"',
    "mishear": "mishear [stressed #] as shift left with 0.1",
    "compare": "compare Pintupi with flip(Pintupi)",
    "con": "con Clash, Lapse",
    "patterns": "patterns Initial, Fixed(right, _)",
    "teachers": "teachers Initial, random",
    "words": "words { syllables = 2..8; frequency = 2^-n }",
    "gen": "gen { foot_size = 1..2; stresses = 1.. }",
    "learner": "learner { rate = 0.1; data = 1000 }",
    "study": "study { trials = 1000 }",
    "claim": 'claim "Figure 1" { says = "Initial stress is easier"; order = error(Initial) < error(Second) }',
    "figure": 'figure "Figure 1" { says = "Error as learning goes on"; show = curve(Fixed) }',
    "reading": 'reading "weights start at 0" { start = 0 }',
}
_WORDING = {
    "NAME": "a name",
    "NUMBER": "a number",
    "_BREAK": "a new line",
    "$END": "the end of the statement",
    "_DOMINATES": "`>>`",
}
_ARITHMETIC = {"+", "_MINUS", "*", "/", "^", "..", "_DOMINATES", "(", "NAME", "as", "at", "<", ">"}


def example_of(keyword: str) -> str | None:
    return _EXAMPLES.get(keyword.lower())


def unexpected(source: Source, before: list[Token], found: Token | None, expected: set[str]) -> StressError:
    """`found` is None at the end of the statement."""
    if found is None:
        end = before[-1].end
        span = Span(source, end, end)
    else:
        span = Span(source, found.start, found.end)
    if found is not None and found in set("\"“”„'‘’"):
        return StressError("this quotation mark is never closed", span, "Close it on the same line.")
    rest = source.text[span.end : source.line_span(span.line).end]
    slip = hint_for(Stop(before, found or "", rest, expected))
    if not before and found is not None and "pattern" in expected:
        hint = slip or suggest(found, _EXAMPLES)
        starts = "Statements begin with words such as `constraint`, `pattern`, `words` and `learner`."
        return StressError(f"a statement cannot begin with `{found}`", span, hint or starts)
    hint = _misspelling(found, expected) or slip or _general_hint(source, before, found, expected)
    return StressError(f"expected {_choices(expected)}, but {_what_came(found)}", span, hint)


def _what_came(found: Token | None) -> str:
    if found is None:
        return "the statement ends"
    return {"\n": "the line ends", "`": "found a backtick"}.get(found, f"found `{found}`")


def _choices(expected: set[str]) -> str:
    shown = expected - {"QUOTED", "NGRAM"}
    if "align" in shown:
        return "`*`, `align`, `require`, `window`, a number or a name"
    if "NUMBER" in shown:
        return "a value" if "}" not in shown else "a value or `}`"
    if "^" in shown:  # a whole value has been read, and every operator could follow it
        shown -= _ARITHMETIC
    if {"#", "]"} <= shown:
        return "a syllable class, `#`, a foot edge or `]`"
    return in_words(sorted(_WORDING.get(name, f"`{name}`") for name in shown), "or")


def _misspelling(found: Token | None, expected: set[str]) -> str | None:
    return suggest(found, filter(str.islower, expected)) if found and found.isalpha() else None


def _general_hint(source: Source, before: list[Token], found: Token | None, expected: set[str]) -> str | None:
    if found == "," and "_BREAK" in expected:
        return "Separate settings and steps with `;` or a new line, not with a comma."
    if found is not None and "," in expected and "\n" in source.text[before[-1].start : found.start]:
        return "Is a comma missing at the end of the line before?"
    example = example_of(before[0]) if before else None
    return example and f"For example: {example}"
