r"""Hidden structure inside a candidate's name, in Praat's way: `[10] \-> /(10)/`."""

from __future__ import annotations

from collections import Counter

from stressdsl.errors import StressError
from stressdsl.phrases import quoted
from stressdsl.prosody.tableaux import Candidate, Tableau

ARROW = r" \-> "


def overt_label(overt: str, input: str | None = None) -> str:
    """With the input, the label picks out one tableau even where others have the same overt form."""
    return f"[{overt}]" if input is None else f"|{input}| [{overt}]"


def join_name(candidate: Candidate, input: str | None = None) -> str:
    return f"{overt_label(candidate.overt, input)}{ARROW}/{candidate.parse}/"


def split_name(name: str, input: str) -> tuple[str, str]:
    """The overt form and the parse."""
    overt, arrow, parse = (
        name.removeprefix(f"|{input}| ").replace("] → /", f"]{ARROW}/").partition(f"]{ARROW}/")
    )
    if arrow and overt.startswith("[") and parse.endswith("/"):
        return overt[1:], parse[:-1]
    return name, name


def check_name(name: str, candidate: Candidate, input: str) -> str:
    if split_name(name, input) != (candidate.overt, candidate.parse):
        raise StressError(
            f"the arrow in candidate {quoted(candidate.parse)} would be read as marking hidden structure",
            hint="Rename the candidate, or use the hgr or prickett format.",
        )
    return name


def check_observed_parses(tableau: Tableau, format: str, hint: str) -> None:
    """Refuse a frequency that would have to be shared out among several parses."""
    parses = Counter(candidate.overt for candidate in tableau.candidates)
    for overt in tableau.frequencies:
        if parses[overt] > 1:
            raise StressError(
                f"{format} gives each frequency to one candidate, but the observed form {quoted(overt)} "
                f"of {quoted(tableau.input)} has {parses[overt]} parses",
                hint=hint,
            )
