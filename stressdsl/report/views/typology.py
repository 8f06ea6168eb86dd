"""A factorial typology: its size or its score, and what it does with the declared patterns."""

from __future__ import annotations

from collections.abc import Iterator

from stressdsl.analysis.typology.languages import Typology
from stressdsl.analysis.typology.scores import TheoryScore
from stressdsl.report.document import Block, Columns, Paragraph, legend
from stressdsl.report.views import scores
from stressdsl.report.views.factorial_languages import in_brief, in_detail, is_short
from stressdsl.report.views.grid import pattern_grid
from stressdsl.report.views.overgeneration import one_by_one, overgeneration_view
from stressdsl.report.views.scores import FRAMEWORK_NAMES, THEORIES_SHOWN, names_text, theory_name
from stressdsl.report.views.tableaux import Notation
from stressdsl.report.wording import clipped, counted, in_table

RUNS_NAMED = 4  # with more, the grid says what each misses
LARGEST_GRID = 12  # runs, and patterns
LANGUAGES_SHOWN, GROUPS_SHOWN = 20, 10  # half as many below a table of several theories


def typology_view(typology: Typology, notation: Notation = str, everything: bool = False) -> Iterator[Block]:
    """The answer, and then what fits on one screen, or else `everything`."""
    if typology.score:
        yield from _scored(typology, typology.score, notation, everything)
        return
    yield from _opening(typology, everything)
    if everything or is_short(typology):
        yield from in_detail(typology, notation)
    else:
        yield from in_brief(typology, notation, LANGUAGES_SHOWN // min(len(typology.runs), 2))


def _subject(typology: Typology) -> str:
    """The start of a sentence about the whole theory, whose verb is plural."""
    runs, framework = typology.runs, FRAMEWORK_NAMES[typology.framework]
    if len(runs) > 1:
        where = "Together" if all(run.is_family for run in runs) else f"In {framework}"
        return f"{where}, the {len(runs):,} theories"
    if runs[0].is_family:
        return f"The members of {runs[0].params['family']}"
    return f"In {framework}, the constraints"


def _scored(typology: Typology, score: TheoryScore, notation: Notation, everything: bool) -> Iterator[Block]:
    runs, is_one = typology.runs, len(typology.runs) == 1
    kinds = {"members" if run.is_family else "rankings" for run in runs}
    grammars = kinds.pop() if len(kinds) == 1 else "grammars"
    if is_one:
        yield Paragraph(f"{_subject(typology)} cover {scores.covers(score)}.", "strong")
    else:
        yield from _rivals(typology, score, everything)
    yield from scores.misses(score, everything)
    if everything or is_one:
        yield from scores.share_sentences(score, grammars)
    if is_one and typology.framework == "ot" and score.coverage.patterns and not score.share_fit:
        yield Paragraph(
            "There are too many rankings to count, so their shares are not compared with the counts."
        )
    subject = "They generate" if is_one else "Together they generate"
    yield from overgeneration_view(score, subject, notation, GROUPS_SHOWN // min(len(runs), 2))
    if why := typology.why_unlisted:
        yield Paragraph("")
        yield Paragraph(f"What is overgenerated is not known, because {why}.")
        yield from legend("--no-list gives the same answer sooner.")
    if everything:
        yield from one_by_one(score.overgenerated or (), notation)
        yield from scores.share_table(score, grammars)
        yield from _grid(typology)
        yield from in_detail(typology, notation)
    elif typology.is_listed:
        yield from legend("--full shows every language, with the grammars that give it.")


def _rivals(typology: Typology, together: TheoryScore, everything: bool) -> Iterator[Block]:
    scored = scores.from_the_best(typology.runs)
    best, own = scored[0]
    yield Paragraph(f"The best of the {len(scored):,} theories covers {scores.covers(own)}.", "strong")
    framework = "" if best.is_family else f", in {FRAMEWORK_NAMES[typology.framework]}"
    equals = sum(score.share_covered == own.share_covered for _, score in scored)
    if equals == 1:
        yield Paragraph(f"That is {theory_name(best.params)}{framework}.")
    else:
        others = (
            "the other"
            if len(scored) == 2
            else "all the others"
            if equals == len(scored)
            else counted(equals - 1, "other")
        )
        yield Paragraph(f"That is {theory_name(best.params)}{framework}. It ties with {others}.")
    yield from scores.side_by_side(typology.runs, together, everything)
    yield Paragraph("")
    yield Paragraph("The rest is about all of the theories together.", "strong")


def _opening(typology: Typology, everything: bool) -> Iterator[Block]:
    """For a study with no observed counts."""
    names = {name for own in typology.generated for name in own}
    if typology.is_listed:
        given = counted(len(typology.languages), "language")
    else:
        found = {name for own in typology.generated for name, answer in own.items() if answer}
        given = f"{len(found):,} of the {counted(len(names), 'pattern')}"
    yield Paragraph(f"{_subject(typology)} give {given}.", "strong")
    if names and (everything or max(len(typology.runs), len(names)) <= LARGEST_GRID):
        yield from _grid(typology)
    elif len(typology.runs) > 1:
        yield from (_runs_table(typology, everything), Paragraph(""))
    yield from map(Paragraph, _remarks(typology))
    if names:
        yield from map(Paragraph, _patterns(typology, everything))


def _runs_table(typology: Typology, everything: bool) -> Columns:
    rows = [
        [
            theory_name(run.params) if everything else clipped(theory_name(run.params), 80),
            "not listed" if run.language_count is None else f"{run.language_count:,}",
            f"{sum(map(bool, gives.values())):,} of {len(gives):,}",
        ]
        for run, gives in zip(typology.runs, typology.generated, strict=True)
    ]
    headers = ["theory", "languages", *(["declared patterns"] if any(typology.generated) else [])]
    return Columns(
        headers,
        [row[: len(headers)] for row in rows],
        title="What each gives",
        rest=in_table("patterns"),
        most_rows=THEORIES_SHOWN,
    )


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


def _remarks(typology: Typology) -> Iterator[str]:
    languages = typology.languages
    if typology.overt_count < len(languages):
        yield (
            f"Only {typology.overt_count:,} of them sound different. "
            "Languages that differ only in hidden structure, such as feet, share a name."
        )
    if tied := sum(language.has_ties for language in languages):
        yield f"In {tied:,} of them, some word has forms that tie. --no-ties leaves those out."


def _patterns(typology: Typology, everything: bool) -> Iterator[str]:
    answers = [entry for own in typology.generated for entry in own.items()]
    named = [name for language in typology.languages for name in language.patterns]
    generated = list(dict.fromkeys([*named, *(name for name, answer in answers if answer)]))
    yield f"Patterns generated: {names_text(generated, everything)}"
    yield f"Patterns missed: {names_text(typology.missed, everything)}"
    if undecided := {name: None for name, answer in answers if answer is None and name not in generated}:
        yield f"Undecided, so try a longer --time-limit: {names_text(list(undecided), everything)}"
    for run, gives in zip(typology.runs, typology.generated, strict=True):
        also_missed = [name for name, answer in gives.items() if answer is False and name in generated]
        if also_missed and 1 < len(typology.runs) <= RUNS_NAMED:
            yield f"Missed under {theory_name(run.params)}: {names_text(also_missed, everything)}"
    if typology.is_listed:
        extra = list(dict.fromkeys(one.name for one in typology.extra))
        yield f"Languages that match no pattern: {names_text(extra, everything)}"
