"""The slips that beginners make in a statement, each with the hint that puts it right."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from stressdsl.errors import suggest
from stressdsl.language.syntax.tokens import CLOSERS, NAME, Token
from stressdsl.model.settings import SETTINGS

UNNAMED_BLOCKS = ("words", "gen", "learner", "study")
_CONSTRAINT_KEYWORDS = ("align", "require", "window")
_STEP_KEYWORDS = ("primary", "secondary", "feet", "extrametrical", "remove")


@dataclass(frozen=True)
class Stop:
    """Where the parser could not go on."""

    before: Sequence[Token]  # the statement so far
    found: str  # empty at the end of the statement
    rest: str  # of the line, after what was found
    expected: set[str]

    @property
    def keyword(self) -> str:
        return self.before[0].lower() if self.before else ""

    @property
    def follows_number(self) -> bool:
        return bool(self.before) and self.before[-1].kind == "NUMBER"


def hint_for(stop: Stop) -> str | None:
    """That of the first slip that explains the stop."""
    return next(filter(None, (slip(stop) for slip in _SLIPS)), None)


def block_with(setting: str) -> str | None:
    """Which of the unnamed blocks has this setting."""
    return next((block for block in UNNAMED_BLOCKS if setting in SETTINGS[block]), None)


def _in_number(stop: Stop) -> str | None:
    if not stop.follows_number:
        return None
    if stop.found == "%":
        return "Write a percentage as a decimal: 20% is 0.2."
    if stop.found == "," and stop.rest[:1].isdigit() and "_BREAK" in stop.expected:
        return "A number has no commas in it. Write a thousand as 1000, and a tenth as 0.1."
    if stop.found == "to":
        return "A range is written with two dots, as in 2..5."
    return None


def _foreign_comment(stop: Stop) -> str | None:
    is_comment = stop.found in ("#", "%") or (stop.found == "/" and not stop.before)
    return "A comment starts with `//`." if is_comment and "[" not in stop.expected else None


def _setting_outside_block(stop: Stop) -> str | None:
    if stop.before or not stop.rest.lstrip().startswith("=") or not (block := block_with(stop.found)):
        return None
    return f"`{stop.found}` is a setting, so it goes inside a block: {block} {{ {stop.found} = ... }}"


def _in_name(stop: Stop) -> str | None:
    if stop.found == "*" and "NAME" in stop.expected and "[" not in stop.expected:
        return 'A name with a star goes in quotes: "*Clash".'
    is_after_name = len(stop.before) == 2 and bool(stop.expected & {"=", "{"})
    if is_after_name and re.fullmatch(NAME, stop.found) and stop.rest.lstrip().startswith(("=", "{")):
        first, second = stop.before[1], stop.found
        return f'Write the name without a space, as {first}{second}, or in quotes, as "{first} {second}".'
    return None


def _in_punctuation(stop: Stop) -> str | None:
    if stop.found == "`":
        return 'Use double quotation marks, as in "10".'
    if stop.found == ":" and "=" in stop.expected:
        return "Write `=` here, in place of the colon."
    if stop.found == "=" and ":" in stop.expected:
        return "In a list, a colon goes between a name and its value. Write `:` in place of `=`."
    opener = next((opener for opener, closer in CLOSERS.items() if closer == stop.found), None)
    if opener and stop.before.count(opener) <= stop.before.count(stop.found):
        return f"There is no `{opener}` for this `{stop.found}` to close."
    return None


def _in_sequence(stop: Stop) -> str | None:
    if stop.found == "(" and stop.expected == {"["}:
        return "A sequence of syllables goes in square brackets, as in [stressed stressed]."
    if not {"#", "]"} <= stop.expected:
        return None
    if stop.keyword not in ("constraint", "mishear", "pattern") and stop.before[-1] == "[":
        return "A list goes in braces, as in {1, 2, 3}. Square brackets are for sequences of syllables."
    if stop.found == ",":
        return "Separate the syllables with spaces, as in [stressed stressed]."
    if stop.found.isdigit():
        return "Write stress in words here: `primary`, `secondary`, `stressed` or `unstressed`."
    return None


def _in_constraint(stop: Stop) -> str | None:
    if stop.keyword != "constraint":
        return None
    if stop.found == "[" and "align" in stop.expected:
        return "Put a star before a sequence to ban it, as in *[stressed stressed]."
    if stop.before[-2:-1] == ["align"] and not stop.found:
        return f"Say which edge of the word, as in `align {stop.before[-1]} left`."
    if stop.before[-2:-1] == ["="] and (close := suggest(stop.before[-1], _CONSTRAINT_KEYWORDS)):
        return f"`{stop.before[-1]}` is not a kind of constraint. {close}"
    return None


def _in_pattern(stop: Stop) -> str | None:
    if stop.keyword != "pattern":
        return None
    if stop.before[2:4] == ["=", "{"]:
        return "Leave out the `=`. A pattern's steps come straight after its name."
    if stop.found == "stress" and "primary" in stop.expected:
        return "Say which kind of stress, with `primary` or `secondary`."
    if stop.follows_number and "from" in stop.expected:
        return f"Say which edge to count from, as in `{stop.before[-1]} from left`."
    if stop.found in _STEP_KEYWORDS and "_BREAK" in stop.expected:
        return "Put `;` or a new line between one step and the next."
    return None


_SLIPS: tuple[Callable[[Stop], str | None], ...] = (
    _in_number,
    _foreign_comment,
    _setting_outside_block,
    _in_name,
    _in_sequence,
    _in_constraint,
    _in_pattern,
    _in_punctuation,
)
