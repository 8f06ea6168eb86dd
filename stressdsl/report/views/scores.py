"""How a theory, or each of several, does against the observed languages."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from stressdsl.analysis.typology.languages import TypologyRun
from stressdsl.analysis.typology.overgeneration import NearPattern, Unattested
from stressdsl.analysis.typology.scores import TheoryScore
from stressdsl.model import Params
from stressdsl.phrases import some
from stressdsl.report.document import Block, Cell, Columns, Paragraph, notes
from stressdsl.report.screen import clipped, in_a_line
from stressdsl.report.views.tableaux import Notation
from stressdsl.report.wording import counted, params_text

FRAMEWORK_NAMES = {"ot": "Optimality Theory (OT)", "hg": "Harmonic Grammar (HG)"}
TIES_SHOWN = 4
NAME_WIDTH = 44


def amount(number: float) -> str:
    """Of languages, which need not be whole."""
    return f"{number:,.2f}".rstrip("0").rstrip(".")


def languages_text(number: float) -> str:
    return f"{amount(number)} {'language' if number == 1 else 'languages'}"


def theory_name(params: Params) -> str:
    return params_text(params) or "the constraints"


def tied_text(forms: Sequence[str], notation: Notation, most: int = TIES_SHOWN) -> str:
    return " ~ ".join(map(notation, forms[:most])) + (" ~ …" if len(forms) > most else "")


def covers(score: TheoryScore) -> str:
    """The end of a sentence that begins with a theory and `covers`."""
    own, every = score.coverage, score.observed
    return (
        f"{'at least ' if score.undecided else ''}{amount(own.languages)} of the {amount(every.languages)} "
        f"observed languages, and {own.patterns:,} of their {counted(every.patterns, 'pattern')}"
    )


def with_counts(before: str, counts: Mapping[str, float], full: bool) -> Paragraph:
    items = [f"{name} ({amount(count)})" for name, count in counts.items()]
    return Paragraph(before + ", ".join(items) if full else in_a_line(before, items))


def misses(score: TheoryScore, full: bool) -> Iterator[Block]:
    if score.missed:
        yield with_counts("Patterns missed, with their numbers of languages: ", score.missed, full)
    elif not score.undecided:
        yield Paragraph("No observed pattern is missed.")
    if score.undecided:
        yield with_counts("Undecided, so try a longer --time-limit: ", score.undecided, full)
    if full:
        yield from (Paragraph(f"No candidate fits {name}: {why}.") for name, why in score.outside_gen.items())
    elif score.outside_gen:
        yield Paragraph(
            in_a_line("No constraints could give these under this `gen` and `words`: ", [*score.outside_gen])
        )
    if count := score.main_stress_only:
        yield from notes(
            f"Secondary stress was not reported for {amount(count)} of the covered languages, "
            "so only main stress is compared there."
        )


def share_sentences(score: TheoryScore, grammars: str) -> Iterator[Block]:
    """`grammars` is what the shares are of."""
    if not (fit := score.share_fit):
        return
    yield Paragraph("")
    yield Paragraph(f"Are the covered patterns that more {grammars} give also the commoner ones?", "strong")
    if fit.spearman is not None:
        yield Paragraph(
            f"The correlation is {fit.spearman:.3f} (Spearman's, where 1 means the same order and 0 no relation)."
        )
    yield Paragraph(
        f"The shares of {grammars} give a log-likelihood of {fit.log_likelihood:.3f} per language. "
        "Nearer to 0 is better."
    )
    if fit.log_likelihood_if_alike is not None:
        yield Paragraph(
            f"It would be {fit.log_likelihood_if_alike:.3f} if all the generated languages were equally likely."
        )


def share_table(score: TheoryScore, grammars: str) -> Iterator[Block]:
    if fit := score.share_fit:
        rows = [[name, f"{100 * share:.3g}%"] for name, share in fit.shares.items()]
        yield Columns(["pattern", f"share of {grammars}"], rows, title="Covered patterns, from the commonest")


def _difference(language: Unattested, group: NearPattern, notation: Notation, words: int, ties: int) -> str:
    parts = [
        f"{word} is {tied_text(forms, notation, ties)}, not {tied_text(group.forms[word], notation, ties)}"
        for word, forms in list(language.forms.items())[:words]
    ]
    more = language.differing_words - len(parts)
    return "; ".join(parts) + (f"; and {counted(more, 'more word')}" if more else "")


def overgeneration_table(
    groups: Sequence[NearPattern], notation: Notation, most: int | None
) -> Iterator[Block]:
    """With `most`, a row for each of so many groups. Without it, a row for each language."""
    if not groups:
        return
    if most is None:
        rows = [
            [group.pattern, one.name, _difference(one, group, notation, len(one.forms), TIES_SHOWN)]
            for group in groups
            for one in group.languages
        ]
        yield Columns(["nearest observed pattern", "language", "where it differs"], rows, 3)
        return
    rows = [
        [
            clipped(group.pattern, 24),
            f"{len(group.languages):,}",
            clipped(_difference(group.languages[0], group, notation, 1, 2), 80),
        ]
        for group in groups[:most]
    ]
    yield Columns(["nearest observed pattern", "languages", "how the nearest of them differs"], rows, 3)
    if rest := groups[most:]:
        languages = sum(len(group.languages) for group in rest)
        yield from notes(f"{languages:,} more are nearest to {some([one.pattern for one in rest], 1)}."[:120])


def overgeneration(score: TheoryScore, notation: Notation, most: int | None) -> Iterator[Block]:
    if score.overgenerated is None:
        return
    count, every = score.overgenerated_count, counted(score.overt_count or 0, "language")
    yield Paragraph("")
    yield Paragraph(
        f"It generates {every} with different stress, of which {count:,} {'is' if count == 1 else 'are'} "
        "not observed (overgenerated).",
        "strong",
    )
    yield from overgeneration_table(score.overgenerated, notation, most)


def from_the_best(runs: Sequence[TypologyRun]) -> list[tuple[TypologyRun, TheoryScore]]:
    """By the share of languages that they cover, and then by how little they overgenerate."""

    def badness(score: TheoryScore) -> tuple[float, float]:
        extra = score.overgenerated_count
        return -score.coverage.languages / score.observed.languages, float("inf") if extra is None else extra

    return sorted(((run, run.score) for run in runs if run.score), key=lambda pair: badness(pair[1]))


def _row(name: str, score: TheoryScore) -> list[Cell]:
    fit, extra, bound = score.share_fit, score.overgenerated_count, "≥ " * bool(score.undecided)
    return [
        name,
        f"{bound}{amount(score.coverage.languages)} of {amount(score.observed.languages)}",
        f"{bound}{score.coverage.patterns:,} of {score.observed.patterns:,}",
        "not listed" if extra is None else f"{extra:,}",
        f"{fit.spearman:.3f}" if fit and fit.spearman is not None else "–",
        f"{fit.log_likelihood:.3f}" if fit else "–",
    ]


def side_by_side(runs: Sequence[TypologyRun], together: TheoryScore, most: int | None) -> Iterator[Block]:
    scored = from_the_best(runs)
    rows = [
        _row(clipped(theory_name(run.params), NAME_WIDTH) if most else theory_name(run.params), score)
        for run, score in scored[:most]
    ]
    headers = ["theory", "languages", "patterns", "overgenerated", "correlation", "log-likelihood"]
    yield Columns(headers, [*rows, _row("all of them together", together)], title="What each theory covers")
    if len(rows) < len(scored):
        yield from notes(f"{len(scored) - len(rows):,} theories that cover no more are not shown.")
    yield from notes(
        "Overgenerated counts the stress patterns that a theory gives and that are not observed."
    )
    if any(score.share_fit for _, score in scored):
        yield from notes(
            "The last two columns say how well the share of rankings, or of a family's members, predicts the counts.",
            "The correlation is Spearman's. The log-likelihood is per covered language, and nearer to 0 is better.",
        )
