"""A factorial typology."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from stressdsl.analysis.optimality.conditions import Ercs
from stressdsl.analysis.typology.languages import FactorialLanguage, Typology, TypologyRun, Witness
from stressdsl.phrases import some
from stressdsl.report.document import Block, Columns, Paragraph, Phrases, notes
from stressdsl.report.views.grid import DETAILED, pattern_grid
from stressdsl.report.views.tableaux import Notation
from stressdsl.report.wording import counted, listed, params_text, weight_phrases

LANGUAGES_SHOWN, TIES_SHOWN = 40, 4
RUNS_NAMED = 4  # with more, the grid says what each misses


def typology_view(
    typology: Typology, notation: Notation = str, most: int | None = LANGUAGES_SHOWN
) -> Iterator[Block]:
    """Past `most` languages, those of declared patterns are the ones shown."""
    languages, headings = typology.languages, list(_headings(typology.languages))
    grid = list(_grid(typology))
    yield from grid
    if grid and most is not None and sum(len(one.analyses) for one in languages) > DETAILED:
        most = 0
    places = sorted(range(len(languages)), key=lambda place: not languages[place].patterns)[:most]
    for place in sorted(places):
        yield Paragraph(headings[place], "strong")
        yield Phrases(listed(list(_winners(languages[place], notation))), indent=2)
        for analysis in languages[place].analyses:
            run = typology.runs[analysis.run]
            where = [f"{params_text(run.params)}:"] if len(typology.runs) > 1 else []
            yield Phrases(where + _grammar(analysis, run), indent=2)
    if hidden := len(languages) - len(places):
        yield from notes(
            f"{hidden:,} {'more' if places else 'languages'} are not shown. See them with --all or --json."
        )
    if len(typology.runs) > 1 and not grid:
        rows = [[params_text(run.params), f"{run.language_count:,}"] for run in typology.runs]
        yield Columns(["run", "languages"], rows, title="Runs")
    total, *rest = _summary(typology)
    yield from (Paragraph(""), Paragraph(total, "strong"), *map(Paragraph, rest))


def _grid(typology: Typology) -> Iterator[Block]:
    if len(typology.runs) > 1 and any(generated := typology.generated):
        runs = range(len(typology.runs))
        extra = [len({one.name for one in typology.extra if run in one.runs}) for run in runs]
        totals = {"languages": [run.language_count for run in typology.runs], "extra overtly": extra}
        yield pattern_grid("Generated", [(typology.runs[run].params, generated[run]) for run in runs], totals)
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
        shown = " ~ ".join(map(notation, tied[:TIES_SHOWN])) + (" ~ …" if len(tied) > TIES_SHOWN else "")
        yield f"{word} {shown}"


def _grammar(analysis: Witness, run: TypologyRun) -> list[str]:
    if analysis.weights is not None:
        return weight_phrases(analysis.weights)
    count = analysis.ranking_count
    if count is None:
        rankings = "too many rankings to count"
    else:
        possible = Ercs.of_pairs(run.fixed_rankings, len(run.constraints)).ranking_count()
        share = f"{100 * count / possible:.3g}%" if possible else "an unknown share"
        rankings = f"{counted(count, 'ranking')}, {share}" if count < 10**15 else f"{share} of rankings"
    conditions = listed(list(map(str, analysis.conditions or ())), ";") or ["any ranking"]
    return [*conditions, f" ({rankings})"]


def _summary(typology: Typology) -> Iterator[str]:
    languages = typology.languages
    pooled = f", over {len(typology.runs):,} runs" if len(typology.runs) > 1 else ""
    yield f"{counted(len(languages), 'language')} in {typology.framework.upper()}{pooled}"
    if typology.overt_count < len(languages):
        yield f"Overtly distinct: {typology.overt_count:,}. Those that sound the same share a name."
    if tied := sum(language.has_ties for language in languages):
        yield f"With ties: {tied:,}. Without: {len(languages) - tied:,}."
    generated = list(dict.fromkeys(name for language in languages for name in language.patterns))
    if generated or typology.missed:
        yield f"Patterns generated: {some(generated) or 'none'}"
        yield f"Patterns missed: {', '.join(typology.missed) or 'none'}"
        for run, gives in zip(typology.runs, typology.generated, strict=True):
            also_missed = [name for name, is_given in gives.items() if not is_given and name in generated]
            if also_missed and 1 < len(typology.runs) <= RUNS_NAMED:
                yield f"Missed under {params_text(run.params)}: {some(also_missed)}"
        yield f"Extra languages: {some(list(dict.fromkeys(one.name for one in typology.extra))) or 'none'}"
