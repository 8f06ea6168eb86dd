"""The data that go with a Praat OTGrammar: a PairDistribution, Distributions or Strings."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from stressdsl.errors import Source, Span, StressError, suggest
from stressdsl.formats.tableaux import praat_grammar
from stressdsl.formats.tableaux.candidate_names import ARROW, check_observed_parses, overt_label, split_name
from stressdsl.formats.tableaux.praat_text import PraatReader, header, string
from stressdsl.formats.tableaux.rows import has_hidden_structure, inputs_share_overt_forms
from stressdsl.formats.tables.delimited import number_text
from stressdsl.phrases import quoted
from stressdsl.prosody.tableaux import Tableaux, are_proportions

DISTRIBUTION_KINDS = ("PairDistribution", "Distributions")
MAX_SUBSTRING_SEARCHES = 50_000_000  # strings compared, for forms that are only part of a candidate

_JAROSZ_ROW = re.compile(
    r'^[ \t]*+"[^"\n]*+"[ \t]++"(?P<form>[^"\n]*+)"[ \t]++(?P<frequency>\d{1,15}(?:\.\d++)?)[ \t]++'
    r"\d[\d,]*+[ \t]++(?P<input>[^\s!][^\n]*+)",
    re.MULTILINE,
)


@dataclass(frozen=True, slots=True)
class _Datum:
    input: str | None
    form: str
    frequency: float
    span: Span


def _read_data(source: Source) -> Iterator[_Datum]:
    reader = PraatReader(source)
    if reader.kind == "PairDistribution" and _JAROSZ_ROW.search(source.text):
        yield from _read_jarosz_pairs(source)
        return
    if reader.kind not in (*DISTRIBUTION_KINDS, "Strings"):
        raise StressError(
            f"this is a Praat {reader.kind}, not a PairDistribution, Distributions or Strings", reader.span
        )
    if reader.kind == "Distributions":
        if (columns := reader.count("columns", least=1)) > 1:
            raise StressError(
                f"this Praat Distributions has {columns} columns, and only one can be read, since each is "
                "a language",
                reader.span,
                "Keep the one column that you want, in Praat or in a text editor.",
            )
        reader.string("a column label")
    for _ in range(reader.count("rows")):
        input = reader.string("an input") if reader.kind == "PairDistribution" else None
        form, span = reader.string("a form"), reader.span
        yield _Datum(input, form, 1.0 if reader.kind == "Strings" else reader.frequency(), span)
    reader.finish()


def _read_jarosz_pairs(source: Source) -> Iterator[_Datum]:
    """After Praat's three columns come morpheme ids and the input; the first column is a mere label."""
    stated = re.search(r"^[ \t]*+(\d{1,9})[ \t]+pairs.*", source.text, re.MULTILINE)
    if not stated:
        raise StressError("a line such as `62 pairs` is missing", source.line_span(3))
    lines = list(re.compile(r"^[ \t]*+[^\s!].*", re.MULTILINE).finditer(source.text, stated.end()))
    for line in lines:
        row, span = _JAROSZ_ROW.match(line[0]), Span(source, *line.span())
        if not row:
            raise StressError('Expected five columns: "label" "form" frequency id input.', span)
        yield _Datum(row["input"].strip().strip('"'), row["form"], float(row["frequency"]), span)
    if len(lines) != int(stated[1]):
        raise StressError(
            f"this line says that there are {stated[1]} pairs, but {len(lines)} follow",
            Span(source, *stated.span()),
        )


class _FormIndex:
    """Finds the input and overt form of a datum: by a whole name, or else by substring as in Praat."""

    def __init__(self, listed: Tableaux, tableaux: Tableaux):
        self._names: dict[str, list[tuple[str, str]]] = {}
        self._exact: dict[tuple[str | None, str], dict[tuple[str, str], None]] = {}
        self._searches = 0
        for as_listed, tableau in zip(listed.tableaux, tableaux.tableaux, strict=True):
            pairs = zip(as_listed.candidates, tableau.candidates, strict=True)
            self._names[tableau.input] = [(named.overt, candidate.overt) for named, candidate in pairs]
            for name, overt in self._names[tableau.input]:
                labels = {name} if name == overt else {name, overt, name.partition(ARROW)[0]}
                for label in labels:
                    for scope in (None, tableau.input):
                        self._exact.setdefault((scope, label), {})[tableau.input, overt] = None

    def find(self, datum: _Datum) -> tuple[str, str]:
        if datum.input is not None and datum.input not in self._names:
            hint = suggest(datum.input, self._names)
            raise StressError(f"the grammar has no input {quoted(datum.input)}", datum.span, hint)
        if (datum.input, datum.form) not in self._exact:
            self._exact[datum.input, datum.form] = self._search(datum)
        matches = list(self._exact[datum.input, datum.form])
        if not matches:
            scope = "in the grammar" if datum.input is None else f"of {quoted(datum.input)}"
            raise StressError(f"{quoted(datum.form)} matches no candidate {scope}", datum.span)
        if len(matches) > 1:
            first, second = (f"{quoted(overt)} of {quoted(input)}" for input, overt in matches[:2])
            raise StressError(
                f"{quoted(datum.form)} matches both {first} and {second}",
                datum.span,
                "Each frequency must belong to one form of one input. Use a PairDistribution, which names "
                "both.",
            )
        return matches[0]

    def _search(self, datum: _Datum) -> dict[tuple[str, str], None]:
        inputs = list(self._names) if datum.input is None else [datum.input]
        self._searches += sum(len(self._names[input]) for input in inputs)
        if self._searches > MAX_SUBSTRING_SEARCHES:
            raise StressError(
                "too many forms are only part of a candidate's name",
                datum.span,
                "Write overt forms in full.",
            )
        return {(i, overt): None for i in inputs for name, overt in self._names[i] if datum.form in name}


def _with_inputs(data: list[_Datum], listed: Tableaux) -> list[_Datum]:
    r"""Praat's "To output Distributions" labels a row `input \-> candidate`."""
    pairs = {
        f"{tableau.input}{arrow}{candidate.overt}": (tableau.input, candidate.overt)
        for tableau in listed.tableaux
        for candidate in tableau.candidates
        for arrow in (ARROW, " → ")
    }
    return [
        _Datum(*pairs[datum.form], datum.frequency, datum.span)
        if datum.input is None and datum.form in pairs
        else datum
        for datum in data
    ]


def _observes_parses(listed: Tableaux, data: list[_Datum]) -> bool:
    """Whether the data tell the parses of some overt form apart, so that nothing is hidden from a learner."""
    observed = {datum.form for datum in data}
    for tableau in listed.tableaux:
        overts = {c.overt: split_name(c.overt, tableau.input)[0] for c in tableau.candidates}
        parses = Counter(overts.values())
        if any(name in observed and parses[overt] > 1 for name, overt in overts.items()):
            return True
    return False


def read(grammar: Source, distribution: Source) -> Tableaux:
    listed = praat_grammar.read_listed(grammar)
    rows = list(_read_data(distribution))
    data = _with_inputs([datum for datum in rows if datum.frequency > 0], listed)
    split = not _observes_parses(listed, data)
    tableaux = [praat_grammar.with_hidden_structure(tableau, split=split) for tableau in listed.tableaux]
    index = _FormIndex(listed, replace(listed, tableaux=tuple(tableaux)))
    frequencies: dict[str, dict[str, float]] = {tableau.input: {} for tableau in tableaux}
    for datum in data:
        input, overt = index.find(datum)
        frequencies[input][overt] = frequencies[input].get(overt, 0.0) + datum.frequency
    assert listed.summary
    proportions = are_proportions(list(own.values()) for own in frequencies.values())
    notes = (*listed.summary.notes, f"The frequencies are from {len(rows):,} rows of {distribution.name}.")
    return replace(
        listed,
        tableaux=tuple(replace(t, frequencies=frequencies[t.input]) for t in tableaux),
        proportions=proportions,
        summary=replace(listed.summary, proportions=proportions, notes=notes),
    )


def write_distribution(tableaux: Tableaux, kind: str | None = None) -> str:
    """The frequencies, for the grammar that the `praat` format writes.

    By default: Distributions where structure is hidden (for "Learn from partial outputs"), and otherwise
    a PairDistribution (for "Learn").
    """
    kind = kind or ("Distributions" if has_hidden_structure(tableaux) else "PairDistribution")
    if kind not in DISTRIBUTION_KINDS:
        raise StressError(f"{quoted(kind)} is neither `PairDistribution` nor `Distributions`")
    if not any(tableau.frequencies for tableau in tableaux.tableaux):
        raise StressError("these tableaux have no observed forms, so there is no distribution to write")
    lines = _pair_lines(tableaux) if kind == "PairDistribution" else _overt_lines(tableaux)
    return "\n".join([header(kind), *lines]) + "\n"


def _pair_lines(tableaux: Tableaux) -> list[str]:
    rows = []
    for tableau, names in zip(tableaux.tableaux, praat_grammar.written_names(tableaux), strict=True):
        check_observed_parses(
            tableau, "a PairDistribution", "Write a Distributions instead, which lists overt forms."
        )
        for candidate, name in zip(tableau.candidates, names, strict=True):
            if frequency := tableau.frequencies.get(candidate.overt):
                rows.append(f"{string(tableau.input)} {string(name)} {number_text(frequency)}")
    return [f"{len(rows)} pairs", *rows]


def _overt_lines(tableaux: Tableaux) -> list[str]:
    hidden, shared = has_hidden_structure(tableaux), inputs_share_overt_forms(tableaux)
    all_names = praat_grammar.written_names(tableaux)
    everything = "\n".join(name for names in all_names for name in names)
    # Where the only brackets and bars are the ones we add, a label cannot turn up inside another name.
    candidates = sum(map(len, all_names))
    marks = [everything.count(mark) for mark in "[]|"]
    distinct = hidden and marks == [candidates, candidates, 2 * shared * candidates]
    rows: list[str] = []
    for tableau, names in zip(tableaux.tableaux, all_names, strict=True):
        for overt, frequency in tableau.frequencies.items():
            label = overt_label(overt, tableau.input if shared else None) if hidden else overt
            own = (name for name, c in zip(names, tableau.candidates, strict=True) if c.overt == overt)
            if not distinct and everything.count(label) != sum(name.count(label) for name in own):
                raise StressError(
                    f"Praat would also find {quoted(label)} in candidates of another input or form",
                    hint="Write a PairDistribution, which names the input and the whole candidate.",
                )
            rows.append(f"row [{len(rows) + 1}]: {string(label)} {number_text(frequency)}")
    return ["numberOfColumns = 1", 'columnLabels []: "frequency"', f"numberOfRows = {len(rows)}", *rows]
