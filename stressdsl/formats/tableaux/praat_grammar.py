"""Praat's OTGrammar, and Jarosz's dialect, in which the parses of an overt form all bear its name."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from stressdsl.errors import Source, StressError, printable
from stressdsl.formats.tableaux.candidate_names import check_name, join_name, split_name
from stressdsl.formats.tableaux.praat_text import PraatReader, header, string
from stressdsl.formats.tableaux.rows import (
    MAX_CONSTRAINTS,
    all_names,
    check_whole_violations,
    has_hidden_structure,
    inputs_share_overt_forms,
)
from stressdsl.formats.tables.delimited import number_text
from stressdsl.phrases import quoted
from stressdsl.prosody.tableaux import Candidate, Tableau, Tableaux
from stressdsl.read_summary import ReadSummary

_MAX_MARKS = 32_767  # Praat reads violations as 16-bit integers
_MAX_EXPONENT = 700.0  # e to any more than this overflows
_WEIGHT_FROM_RANKING: dict[str, Callable[[float], float] | None] = {
    "OptimalityTheory": None,
    "HarmonicGrammar": float,
    "MaximumEntropy": float,
    "LinearOT": lambda ranking: max(ranking, 0.0),
    "PositiveHG": lambda ranking: max(ranking, 1.0),
    "ExponentialHG": lambda ranking: math.exp(min(ranking, _MAX_EXPONENT)),
    "ExponentialMaximumEntropy": lambda ranking: math.exp(min(ranking, _MAX_EXPONENT)),
}


def read_listed(source: Source) -> Tableaux:
    """Tableaux whose candidates have Praat's whole string as both parse and overt form."""
    reader = PraatReader(source)
    if reader.kind != "OTGrammar" or reader.version > 2:
        raise StressError(
            f"this is a Praat {reader.kind}, not an OTGrammar of version 2 or earlier",
            reader.span,
            "Give the OTGrammar as the main file, and the file of its data with --distribution.",
        )
    strategy = reader.choice("a decision strategy") if reader.version >= 1 else "OptimalityTheory"
    if strategy not in _WEIGHT_FROM_RANKING:
        known = ", ".join(_WEIGHT_FROM_RANKING)
        raise StressError(
            f"{quoted(strategy)} is not one of Praat's decision strategies",
            reader.span,
            f"Praat has {known}.",
        )
    if reader.version >= 2:
        reader.number("the leak")
    rankings = _read_rankings(reader)
    fixed = _read_fixed_rankings(reader, len(rankings))
    tableaux: dict[str, Tableau] = {}
    for _ in range(reader.count("tableaus", least=1)):
        input = reader.string("an input")
        if input in tableaux:
            raise StressError(f"two tableaux have the input {quoted(input)}", reader.span)
        count = reader.count("candidates", least=1)
        tableaux[input] = Tableau(input, tuple(_read_candidate(reader, len(rankings)) for _ in range(count)))
    reader.finish()
    to_weight = _WEIGHT_FROM_RANKING[strategy]
    weights = tuple(map(to_weight, rankings.values())) if to_weight else ()
    ranking = None if to_weight else tuple(rankings.values())
    summary = ReadSummary(
        source.name,
        sum(len(tableau.candidates) for tableau in tableaux.values()),
        constraints=tuple(rankings),
        notes=(f"Praat's decision strategy is {strategy}.",)
        + ((f"Fixed rankings: {len(fixed)}.",) if fixed else ()),
    )
    listed = Tableaux(tuple(rankings), tuple(tableaux.values()), weights if any(weights) else None)
    return replace(listed, ranking=ranking, fixed_rankings=fixed, summary=summary)


def _read_fixed_rankings(reader: PraatReader, constraints: int) -> tuple[tuple[int, int], ...]:
    if reader.is_next(r"\d++[ \t]++tableau"):  # Jarosz's files may leave them out
        return ()
    places = []
    for _ in range(2 * reader.count("fixed rankings")):
        number = reader.number("a constraint's number in a fixed ranking")
        if number not in range(1, constraints + 1):
            raise StressError(
                f"a fixed ranking names constraints by numbers from 1 to {constraints}", reader.span
            )
        places.append(int(number) - 1)
    return tuple(zip(places[::2], places[1::2], strict=True))


def _read_rankings(reader: PraatReader) -> dict[str, float]:
    count = reader.count("constraints", least=1)
    if count > MAX_CONSTRAINTS:
        raise StressError(
            f"this grammar has more than the limit of {MAX_CONSTRAINTS:,} constraints", reader.span
        )
    rankings: dict[str, float] = {}
    for _ in range(count):
        is_labelled = reader.is_next("constraint")
        name = reader.string("a constraint's name")
        if name in rankings:
            raise StressError(f"two constraints are named {quoted(name)}", reader.span, "Rename one.")
        rankings[name] = reader.number("a ranking value")
        reader.number("a disharmony")
        if reader.version >= 2:
            reader.number("a plasticity")
        if is_labelled:  # Jarosz's files may end the line with the full name, which can have digits in it
            reader.pass_rest_of_line()
    return rankings


def _read_candidate(reader: PraatReader, constraints: int) -> Candidate:
    is_labelled = reader.is_next("candidate")
    name = reader.string("a candidate")
    violations = tuple(reader.number("a violation count") for _ in range(constraints))
    if is_labelled:  # Jarosz's files may show the parse there
        reader.pass_trailing_string()
    return Candidate(name, name, violations)


def with_hidden_structure(listed: Tableau, *, split: bool = True) -> Tableau:
    """Split each name into overt form and parse, and number the parses that share a name."""
    total = Counter(candidate.overt for candidate in listed.candidates)
    so_far: Counter[str] = Counter()
    candidates = []
    for candidate in listed.candidates:
        name = candidate.overt
        overt, parse = split_name(name, listed.input) if split else (name, name)
        so_far[name] += 1
        parse = f"{parse} #{so_far[name]}" if total[name] > 1 else parse
        candidates.append(Candidate(parse, overt, candidate.violations))
    return replace(listed, candidates=tuple(candidates))


def read(source: Source) -> Tableaux:
    listed = read_listed(source)
    return replace(listed, tableaux=tuple(map(with_hidden_structure, listed.tableaux)))


def written_names(tableaux: Tableaux) -> list[list[str]]:
    """Each candidate's string. Praat seeks an overt form in all tableaux, so a shared one takes its input."""
    for name in all_names(tableaux):
        if printable(name) != name.replace("\t", " "):
            raise StressError(f"the name {quoted(repr(name))} has a line break or a control character")
    hidden, shared = has_hidden_structure(tableaux), inputs_share_overt_forms(tableaux)

    def name_of(candidate: Candidate, input: str) -> str:
        name = join_name(candidate, input if shared else None) if hidden else candidate.overt
        return check_name(name, candidate, input)

    return [[name_of(one, tableau.input) for one in tableau.candidates] for tableau in tableaux.tableaux]


def write(tableaux: Tableaux) -> str:
    check_whole_violations(tableaux, "Praat", _MAX_MARKS)
    weights = tableaux.ranking or tableaux.weights or (0.0,) * len(tableaux.constraints)
    strategy = "<OptimalityTheory>" if tableaux.ranking else "<MaximumEntropy>"
    lines = [header("OTGrammar 2"), strategy, "0 ! leak", f"{len(weights)} constraints"]
    for number, (name, weight) in enumerate(zip(tableaux.constraints, weights, strict=True), 1):
        lines.append(f"constraint [{number}]: {string(name)} {number_text(weight)} {number_text(weight)} 1")
    lines += ["", f"{len(tableaux.fixed_rankings)} fixed rankings"]
    lines += [f"   {higher + 1} {lower + 1}" for higher, lower in tableaux.fixed_rankings]
    lines += ["", f"{len(tableaux.tableaux)} tableaus"]
    for number, (tableau, names) in enumerate(
        zip(tableaux.tableaux, written_names(tableaux), strict=True), 1
    ):
        lines.append(f"input [{number}]: {string(tableau.input)} {len(names)}")
        for index, (candidate, name) in enumerate(zip(tableau.candidates, names, strict=True), 1):
            marks = " ".join(map(number_text, candidate.violations))
            lines.append(f"   candidate [{index}]: {string(name)} {marks}")
    return "\n".join(lines) + "\n"
