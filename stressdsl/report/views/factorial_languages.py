"""The languages of a factorial typology: each with its grammars, or a row for each."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from rich.cells import cell_len

from stressdsl.analysis.typology.agreement import OvertTable
from stressdsl.analysis.typology.languages import FactorialLanguage, Typology, TypologyRun, Witness
from stressdsl.report.document import WIDEST_LINE, Block, Columns, Paragraph, Phrases, legend
from stressdsl.report.views.overgeneration import tied_text
from stressdsl.report.views.scores import theory_name
from stressdsl.report.views.tableaux import Notation
from stressdsl.report.wording import clipped, counted, listed, weight_phrases

DETAILED_GRAMMARS, DETAILED_WORDS = 6, 10  # past either, the details are shown only on request
WORDS_SHOWN = 6
CELL_WIDTH = 40
_TIES = "Forms that are joined by `or` tie: each of them wins."


def is_short(typology: Typology) -> bool:
    """Whether every language fits on a screen with its grammars."""
    grammars = sum(len(language.analyses) for language in typology.languages)
    return grammars <= DETAILED_GRAMMARS and len(typology.words) <= DETAILED_WORDS


def in_detail(typology: Typology, notation: Notation) -> Iterator[Block]:
    if not (languages := typology.languages):
        return
    yield Paragraph("")
    for language, heading in zip(languages, _headings(languages), strict=True):
        yield Paragraph(heading, "strong")
        yield Phrases(listed(list(_winners(language, notation))), indent=2)
        for analysis in language.analyses:
            run = typology.runs[analysis.run]
            where = [f"{theory_name(run.params)}:"] if len(typology.runs) > 1 else []
            yield Phrases(where + _grammar(analysis, run), indent=2)
    yield from legend("Each language has its winner for every word, and then the grammars that give it.")
    if any(winner.parse_count > 1 for language in languages for winner in language.winners.values()):
        yield from legend(_TIES)
    if all(run.is_family for run in typology.runs):
        return
    if typology.framework == "ot":
        yield from legend(
            "`A or B >> C, D` says that A or B outranks both C and D. "
            "The percentage is the language's share of all rankings."
        )
    else:
        yield from legend("The weights are only an example. Many others give the same language.")


def in_brief(typology: Typology, notation: Notation, most: int) -> Iterator[Block]:
    """A row for each of the first languages that sound different, with the words that tell those apart."""
    distinct = list({language.name: language for language in typology.languages}.values())
    shown = sorted(distinct, key=lambda language: (not language.patterns, language.has_ties))[:most]
    if not shown:
        return
    table = OvertTable(typology.words, [tuple(language.forms.values()) for language in shown])
    places = table.telling_words(WORDS_SHOWN) or [len(typology.words) - 1]
    names = [f"{one.name} = {one.patterns[0]}" if one.patterns else one.name for one in shown]
    columns = [["language", *(clipped(name, CELL_WIDTH) for name in names)]]
    room, has_ties = WIDEST_LINE - max(map(cell_len, columns[0])), False
    for place in places:
        forms = [overt[place] for overt in table.languages]
        texts = [typology.words[place], *(tied_text(tied, notation, 2) for tied in forms)]
        column = [clipped(text, CELL_WIDTH) for text in texts]
        if (room := room - 2 - max(map(cell_len, column))) >= 0:
            columns.append(column)
            has_ties |= any(len(tied) > 1 for tied in forms)
    headers, *rows = zip(*columns, strict=True)
    which = f"The first {len(shown):,} languages" if len(shown) < len(distinct) else "The languages"
    yield Columns(headers, rows, len(headers), f"{which}, with the words that best tell them apart")
    yield from legend(
        _TIES if has_ties else "", "--full shows every language, with the grammars that give it."
    )


def _headings(languages: Sequence[FactorialLanguage]) -> Iterator[str]:
    namesakes, seen = Counter(language.name for language in languages), Counter[str]()
    for language in languages:
        name = language.name
        seen[name] += 1
        matched = f" = {', '.join(language.patterns)}" if language.patterns else ""
        which = f" (structure {seen[name]} of {namesakes[name]})" if namesakes[name] > 1 else ""
        yield name + matched + which + (" (with ties)" if language.has_ties else "")


def _winners(language: FactorialLanguage, notation: Notation) -> Iterator[str]:
    for word, winner in language.winners.items():
        if len(winner.forms) > 1:
            yield f"{word} {tied_text(winner.forms, notation)}"
        else:
            yield f"{word} {tied_text(winner.parses, notation, count=winner.parse_count)}"


def _grammar(analysis: Witness, run: TypologyRun) -> list[str]:
    if analysis.member:
        return [analysis.member]
    if analysis.weights is not None:
        return weight_phrases(analysis.weights)
    count = analysis.ranking_count
    if count is None:
        rankings = "too many rankings to count"
    else:
        possible = run.grammar_count
        share = f"{100 * count / possible:.3g}%" if possible else "an unknown share"
        rankings = f"{counted(count, 'ranking')}, {share}" if count < 10**15 else f"{share} of rankings"
    conditions = listed(list(map(str, analysis.conditions or ())), ";") or ["any ranking"]
    return [*conditions, f" ({rankings})"]
