"""Tableaux: of one word, for a paper, or of every word for another tool."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from stressdsl.analysis import listing
from stressdsl.analysis import tableau as tableaux
from stressdsl.analysis.serial.tableau import SerialTableau as SerialTableau
from stressdsl.analysis.serial.tableau import serial_tableau
from stressdsl.analysis.tableau import WordTableau
from stressdsl.api.arguments import checked, takes_model
from stressdsl.formats.comments import with_comment as with_comment
from stressdsl.formats.tableau_files import FORMATS as FORMATS
from stressdsl.formats.tableau_files import write_distribution, write_tableaux
from stressdsl.formats.tableaux.rows import has_hidden_structure
from stressdsl.language.lookup import GivenGrammar, Lookup
from stressdsl.model import Model
from stressdsl.progress import Progress
from stressdsl.prosody.tableaux import Tableaux
from stressdsl.report import paper_tableaux

typeset = checked(paper_tableaux.typeset)


@takes_model
def tableau(
    model: Model,
    word: str,
    grammar: GivenGrammar | None = None,
    *,
    top: int | None = None,
    form: str | None = None,
    candidates: Sequence[str] = (),
) -> WordTableau | SerialTableau:
    """The candidates of any word, in the model or not, with their violations.

    With a grammar they are sorted, best first. `top` keeps the best few, and `form` the parses of one form.
    `candidates` are the ones to list: parses, or forms for their best parses. A winner is added if none wins.
    Under a serial GEN there is a tableau for each step, and `form` asks for the best derivation of that form.
    """
    names = Lookup(model)
    own, chosen = names.word(word), None if grammar is None else names.grammar(grammar)
    if model.space.is_serial:
        return serial_tableau(model, own, chosen, top=top, form=form, candidates=candidates)
    listed = tableaux.tableau(model, own, chosen, top=top, form=form, candidates=candidates)
    unstated = dict.fromkeys(morpheme for morpheme, _ in model.space.of_word(own).hidden_underlying)
    return replace(listed, syllables=tableaux.spelled_syllables(own), unstated=tuple(unstated))


@takes_model
def list_tableaux(
    model: Model,
    pattern: str | None = None,
    words: Sequence[str] = (),
    grammar: GivenGrammar | None = None,
    *,
    progress: Progress | None = None,
) -> Tableaux:
    """Every candidate of these words, or of all, with the pattern's frequencies and the grammar."""
    names = Lookup(model)
    observed = None if pattern is None else model.pattern(pattern)
    chosen = None if grammar is None else names.grammar(grammar)
    return listing.list_tableaux(model, observed, list(map(names.word, words)), chosen, progress=progress)


class Exported(NamedTuple):
    """The text of a file of tableaux. Praat keeps the frequencies in a second one."""

    text: str
    data_kind: str | None = None  # the kind of Praat object that holds them
    data: str | None = None


def exported(listed: Tableaux, format: str, comment: str | None = None) -> Exported:
    """The tableaux in another tool's format, with the comment where that tool will pass over it."""
    text = with_comment(write_tableaux(listed, format), format, comment)
    if format != "praat" or not any(one.frequencies for one in listed.tableaux):
        return Exported(text)
    kind = "Distributions" if has_hidden_structure(listed) else "PairDistribution"
    return Exported(text, kind, write_distribution(listed, kind))
