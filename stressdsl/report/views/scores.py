"""How a theory, or each of several, does against the observed languages."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from stressdsl.analysis.typology.languages import TypologyRun
from stressdsl.analysis.typology.scores import TheoryScore
from stressdsl.model import Params
from stressdsl.phrases import some
from stressdsl.report.document import Block, Cell, Columns, Paragraph, Phrases, legend, notes
from stressdsl.report.wording import clipped, counted, in_table, listed, params_text

FRAMEWORK_NAMES = {"ot": "Optimality Theory (OT)", "hg": "Harmonic Grammar (HG)"}
NAMES_SHOWN, COUNTS_SHOWN, THEORIES_SHOWN = 8, 5, 10
NAME_WIDTH = 48
OVERGENERATED = "`overgenerated` counts the patterns that are generated and that no observed language has."


def amount(number: float) -> str:
    """Of languages, which need not be whole."""
    return f"{number:,.2f}".rstrip("0").rstrip(".")


def theory_name(params: Params) -> str:
    return params_text(params) or "the constraints"


def names_text(names: Sequence[str], everything: bool) -> str:
    return some(names, len(names) if everything else NAMES_SHOWN) or "none"


def covers(score: TheoryScore) -> str:
    """The end of a sentence that begins with a theory and `covers`."""
    own, every = score.coverage, score.observed
    return (
        f"{'at least ' if score.undecided else ''}{amount(own.languages)} of the {amount(every.languages)} "
        f"observed languages, and {own.patterns:,} of their {counted(every.patterns, 'pattern')}"
    )


def _with_counts(before: str, counts: Mapping[str, float], everything: bool) -> Phrases:
    shown = list(counts.items())[: None if everything else COUNTS_SHOWN]
    more = [f"and {len(counts) - len(shown):,} more"] if len(shown) < len(counts) else []
    return Phrases([before, *listed([f"{name} ({amount(count)})" for name, count in shown]), *more])


def missed_patterns(missed: Mapping[str, float], everything: bool) -> Block:
    if not missed:
        return Paragraph("No observed pattern is missed.")
    return _with_counts("Patterns missed, with their numbers of languages:", missed, everything)


def misses(score: TheoryScore, everything: bool) -> Iterator[Block]:
    if score.missed or not score.undecided:
        yield missed_patterns(score.missed, everything)
    if score.undecided:
        yield _with_counts("Undecided, so try a longer --time-limit:", score.undecided, everything)
    if everything:
        yield from (Paragraph(f"No candidate fits {name}: {why}.") for name, why in score.outside_gen.items())
    elif score.outside_gen:
        names = names_text(list(score.outside_gen), everything)
        yield Paragraph(f"No constraint could help with these, whose forms are not candidates: {names}")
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
    yield Paragraph(f"Does a pattern's share of the {grammars} predict how many languages have it?", "strong")
    if fit.spearman is not None:
        yield Paragraph(
            f"Over the covered patterns, Spearman's correlation is {fit.spearman:z.3f}, "
            "where 1 means the same order and 0 no relation."
        )
    yield Paragraph(
        f"The log-likelihood is {fit.log_likelihood:z.3f} per covered language. Nearer 0 is better."
    )
    if (if_alike := fit.log_likelihood_if_alike) is not None:
        yield Paragraph(f"It would be {if_alike:z.3f} if all the generated patterns were equally likely.")


def share_table(score: TheoryScore, grammars: str) -> Iterator[Block]:
    if fit := score.share_fit:
        rows = [[name, f"{100 * share:.3g}%"] for name, share in fit.shares.items()]
        yield Columns(["pattern", f"share of {grammars}"], rows, title="Covered patterns, from the commonest")


def from_the_best(runs: Sequence[TypologyRun]) -> list[tuple[TypologyRun, TheoryScore]]:
    """By the share of languages that they cover, and then by how little they overgenerate."""

    def badness(score: TheoryScore) -> tuple[float, float]:
        extra = score.overgenerated_count
        return -score.share_covered, float("inf") if extra is None else extra

    return sorted(((run, run.score) for run in runs if run.score), key=lambda pair: badness(pair[1]))


def _row(name: str, score: TheoryScore) -> list[Cell]:
    fit, extra, bound = score.share_fit, score.overgenerated_count, "≥ " * bool(score.undecided)
    return [
        name,
        f"{bound}{amount(score.coverage.languages)} of {amount(score.observed.languages)}",
        f"{bound}{score.coverage.patterns:,} of {score.observed.patterns:,}",
        "not known" if extra is None else f"{extra:,}",
        f"{fit.spearman:z.3f}" if fit and fit.spearman is not None else "–",
        f"{fit.log_likelihood:z.3f}" if fit else "–",
    ]


def side_by_side(runs: Sequence[TypologyRun], together: TheoryScore, everything: bool) -> Iterator[Block]:
    scored = from_the_best(runs)
    rows = [_row("all of them together", together)]
    for run, score in scored:
        name = theory_name(run.params)
        rows.append(_row(name if everything else clipped(name, NAME_WIDTH), score))
    headers = ["theory", "languages", "patterns", "overgenerated", "correlation", "log-likelihood"]
    has_shares = any(score.share_fit for _, score in scored)
    width = len(headers) if has_shares else -2
    yield Columns(
        headers[:width],
        [row[:width] for row in rows],
        title="What each theory covers",
        rest=in_table("scores"),
        most_rows=THEORIES_SHOWN + 1,
    )
    yield from legend(OVERGENERATED)
    if has_shares:
        yield from legend(
            "The last two columns say how well a pattern's share of the grammars predicts its number of "
            "languages. Spearman's correlation is 1 at best. The log-likelihood is per covered language, and "
            "nearer 0 is better; compare it only between theories that cover the same patterns."
        )
