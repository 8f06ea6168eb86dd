"""A factorial typology."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial

from rich.cells import cell_len

from stressdsl.analysis.typology.agreement import OvertTable
from stressdsl.analysis.typology.languages import FactorialLanguage, Typology, TypologyRun, Witness
from stressdsl.analysis.typology.scores import TheoryScore
from stressdsl.report.document import Block, Columns, Paragraph, Phrases, notes
from stressdsl.report.screen import COLUMNS, LINES, clipped, first_that_fits, fits, in_a_line
from stressdsl.report.views import scores
from stressdsl.report.views.grid import pattern_grid
from stressdsl.report.views.scores import FRAMEWORK_NAMES, theory_name, tied_text
from stressdsl.report.views.tableaux import Notation
from stressdsl.report.wording import counted, listed, weight_phrases

RUNS_NAMED = 4  # with more, the grid says what each misses
WORDS_SHOWN = 6
ROWS = (24, 16, 10, 5)  # of a table, in ever briefer views
TIE_NOTE = "Forms that are joined by ~ tie: no constraint tells them apart."


def typology_view(typology: Typology, notation: Notation = str, full: bool = False) -> list[Block]:
    """The answer, and then as much as fits on one screen, or with `full` everything."""
    if typology.score:
        scored = partial(_scored, typology, typology.score, notation)
        return list(scored(None)) if full else first_that_fits(*(partial(scored, rows) for rows in ROWS[2:]))
    if full:
        return [*_opening(typology, None), *_in_detail(typology, notation)]

    def detailed() -> list[Block]:
        return [*_opening(typology, LINES), *_in_detail(typology, notation)]

    def brief(rows: int) -> list[Block]:
        return [*_opening(typology, rows), *_in_brief(typology, notation, rows)]

    might_fit = len(typology.languages) <= LINES // 3
    return first_that_fits(*[detailed] * might_fit, *(partial(brief, rows) for rows in ROWS))


def _subject(typology: Typology) -> str:
    """The start of a sentence about the whole theory."""
    runs, framework = typology.runs, FRAMEWORK_NAMES[typology.framework]
    if len(runs) > 1:
        return f"Together, the {len(runs):,} theories"
    if runs[0].is_family:
        return f"The {counted(runs[0].grammar_count or 0, 'pattern')} of {clipped(str(runs[0].params['family']), 30)}"
    return f"In {framework}, the constraints"


def _scored(typology: Typology, score: TheoryScore, notation: Notation, most: int | None) -> Iterator[Block]:
    runs, full = typology.runs, most is None
    grammars = "members" if all(run.is_family for run in runs) else "rankings"
    if len(runs) > 1:
        best, own = scores.from_the_best(runs)[0]
        yield Paragraph(f"The best of the {len(runs):,} theories covers {scores.covers(own)}.", "strong")
        framework = "" if best.is_family else f", in {FRAMEWORK_NAMES[typology.framework]}"
        yield Paragraph(f"That is {clipped(theory_name(best.params), 80)}{framework}.")
        yield from scores.side_by_side(runs, score, most and most + 2)
        yield Paragraph("")
        yield Paragraph("The rest is about the one theory that they make together.", "strong")
    else:
        yield Paragraph(f"{_subject(typology)} cover {scores.covers(score)}.", "strong")
    yield from scores.misses(score, full)
    if full or len(runs) == 1:
        yield from scores.share_sentences(score, grammars)
    yield from scores.overgeneration(score, notation, most and most // min(len(runs), 2))
    yield from _why_unlisted(typology)
    if full:
        yield from scores.share_table(score, grammars)
        yield from _grid(typology)
        yield from _in_detail(typology, notation)
    elif typology.is_listed:
        yield from notes("--full shows every language, with the grammars that give it.")


def _why_unlisted(typology: Typology) -> Iterator[Block]:
    if why := typology.why_unlisted:
        yield Paragraph("")
        yield Paragraph("The languages are not listed, so what is overgenerated is not known.")
        yield from notes(clipped(f"The reason is that {why}."))


def _opening(typology: Typology, most: int | None) -> Iterator[Block]:
    """For a study with no observed counts."""
    languages, runs = typology.languages, typology.runs
    if typology.is_listed:
        where = f" in {typology.framework.upper()}" if len(runs) > 1 and not runs[0].is_family else ""
        yield Paragraph(f"{_subject(typology)} give {counted(len(languages), 'language')}{where}.", "strong")
    else:
        names = {name for own in typology.generated for name in own}
        given = {name for own in typology.generated for name, answer in own.items() if answer}
        yield Paragraph(
            f"{_subject(typology)} give {len(given):,} of {counted(len(names), 'pattern')}.", "strong"
        )
    grid = list(_grid(typology))
    if grid and (
        most is None or (len(runs) <= most and fits([*grid, *[Paragraph("")] * (LINES - most - 6)]))
    ):
        yield from grid
    elif len(runs) > 1:
        yield from _runs_table(typology, most)
    yield from map(Paragraph, _summary(typology, most is None))


def _runs_table(typology: Typology, most: int | None) -> Iterator[Block]:
    most = most and most // 2
    rows = [
        [
            clipped(theory_name(run.params), 80) if most else theory_name(run.params),
            "not listed" if run.language_count is None else f"{run.language_count:,}",
            *[f"{sum(map(bool, gives.values())):,} of {len(gives):,}"] * any(typology.generated),
        ]
        for run, gives in list(zip(typology.runs, typology.generated, strict=True))[:most]
    ]
    hidden = len(typology.runs) - len(rows)
    note = f"{hidden:,} more are shown with --full." if hidden else ""
    yield Columns(
        ["theory", "languages", "patterns"][: len(rows[0])], rows, title="What each gives", note=note
    )
    yield Paragraph("")


def _in_detail(typology: Typology, notation: Notation) -> Iterator[Block]:
    if typology.languages:
        yield Paragraph("")
    for language, heading in zip(typology.languages, _headings(typology.languages), strict=True):
        yield Paragraph(heading, "strong")
        yield Phrases(listed(list(_winners(language, notation))), indent=2)
        for analysis in language.analyses:
            run = typology.runs[analysis.run]
            where = [f"{theory_name(run.params)}:"] if len(typology.runs) > 1 else []
            yield Phrases(where + _grammar(analysis, run), indent=2)


def _in_brief(typology: Typology, notation: Notation, most: int) -> Iterator[Block]:
    """A row for each of the first languages that sound different, with the words that tell those apart."""
    distinct = list({language.name: language for language in typology.languages}.values())
    shown = sorted(distinct, key=lambda language: (not language.patterns, language.has_ties))[:most]
    if not shown:
        return
    table = OvertTable(typology.words, [tuple(language.forms.values()) for language in shown])
    places = table.telling_words(WORDS_SHOWN) or [len(typology.words) - 1]
    names = [clipped(f"{one.name} = {one.patterns[0]}" if one.patterns else one.name, 36) for one in shown]
    columns, room = [["language", *names]], COLUMNS - max(map(len, ["language", *names]))
    for place in places:
        forms = [tied_text(overt[place], notation, 2) for overt in table.languages]
        column = [clipped(text, 40) for text in (typology.words[place], *forms)]
        if (room := room - 2 - max(map(cell_len, column))) >= 0:
            columns.append(column)
    headers, *rows = zip(*columns, strict=True)
    which = f"The first {len(shown):,} languages" if len(shown) < len(distinct) else "The languages"
    yield Columns(headers, rows, len(headers), f"{which}, by the words that best tell them apart")
    yield from notes(TIE_NOTE * any("~" in cell for row in rows for cell in row))
    yield from notes("--full shows every language in full, with the grammars that give it.")


def _grid(typology: Typology) -> Iterator[Block]:
    if len(typology.runs) > 1 and any(generated := typology.generated):
        runs, totals = range(len(typology.runs)), {}
        if typology.is_listed:
            extra = [len({one.name for one in typology.extra if run in one.runs}) for run in runs]
            counts = [run.language_count or 0 for run in typology.runs]
            totals = {"languages": counts, "undeclared patterns": extra}
        answers = [(typology.runs[run].params, generated[run]) for run in runs]
        yield pattern_grid("Which patterns each gives", answers, totals)
        yield Paragraph("")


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
        tied = winner.forms if len(winner.forms) > 1 else winner.parses
        yield f"{word} {tied_text(tied, notation)}"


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


def _summary(typology: Typology, full: bool) -> Iterator[str]:
    def line(before: str, names: Sequence[str]) -> str:
        return before + (", ".join(names) or "none") if full or not names else in_a_line(before, names)

    languages = typology.languages
    if typology.is_listed and typology.overt_count < len(languages):
        yield f"Only {typology.overt_count:,} sound different. Those that differ only in hidden structure share a name."
    if tied := sum(language.has_ties for language in languages):
        yield f"In {tied:,} of them, some word has forms that tie. --no-ties leaves those out."
    answers = [entry for own in typology.generated for entry in own.items()]
    named = [name for language in languages for name in language.patterns]
    generated = list(dict.fromkeys([*named, *(name for name, answer in answers if answer)]))
    if not answers:
        return
    yield line("Patterns generated: ", generated)
    yield line("Patterns missed: ", typology.missed)
    if undecided := [name for name, answer in answers if answer is None and name not in generated]:
        yield line("Undecided, so try a longer --time-limit: ", list(dict.fromkeys(undecided)))
    for run, gives in zip(typology.runs, typology.generated, strict=True):
        also_missed = [name for name, answer in gives.items() if answer is False and name in generated]
        if also_missed and 1 < len(typology.runs) <= RUNS_NAMED:
            yield line(f"Missed under {clipped(theory_name(run.params), 60)}: ", also_missed)
    if typology.is_listed:
        extra = list(dict.fromkeys(one.name for one in typology.extra))
        yield line("Languages that match no pattern: ", extra)
