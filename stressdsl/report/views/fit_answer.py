"""How well the fitted weights do, in a sentence or two."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from stressdsl.analysis.fitting.results import Fit, Fits
from stressdsl.phrases import some
from stressdsl.report.document import Block, Paragraph
from stressdsl.report.wording import params_text, percent

_BEST_RUNS_NAMED = 3


def fit_answer(found: Fits, labelled: Sequence[tuple[str, str, Fit]]) -> Iterator[Block]:
    """`labelled` has each fit with its pattern and its run."""
    best = [one for one in found.standings if not one.differences["aic"]]
    for one in best[:_BEST_RUNS_NAMED]:
        run = params_text(found.by_run[one.run - 1][0])
        yield Paragraph(f"{one.pattern} is fitted best, for the number of constraints, with {run}.", "strong")
    if not best and labelled:
        yield Paragraph(_success(labelled), "strong")


def share_right(fit: Fit) -> str:
    """Of a lexicon's items, or else of the data. So a lexicon's saved counts give the same figure."""
    return percent(fit.accuracy if _has_lexicon(fit) else fit.token_accuracy)


def _has_lexicon(fit: Fit) -> bool:
    return bool(fit.residuals.pattern.items.forms)


def _success(labelled: Sequence[tuple[str, str, Fit]]) -> str:
    if len(labelled) == 1:
        ((name, _, fit),) = labelled
        share = f"{share_right(fit)} of the {'items' if _has_lexicon(fit) else 'data'}"
        right = f"The grammar's likeliest form is the observed one for {share}."
        if fit.learned is None:
            return f"{name} varies, so the weights are those that best match its frequencies. {right}"
        if fit.learned:
            return f"Yes: the best weights learn {name}."
        if fit.prior and fit.token_accuracy == 1:
            return (
                f"Almost: every form of {name} is the grammar's likeliest, but the prior may be keeping the "
                "weights too low for it to count as learned. Try a larger --sigma."
            )
        return f"No: the best weights do not learn {name}. {right}"
    judged = [
        (f"{name} {run}".strip(), fit.learned) for name, run, fit in labelled if fit.learned is not None
    ]
    failed = [name for name, learned in judged if not learned]
    if not judged:
        return "The patterns vary, so the weights are those that best match their frequencies."
    if failed:
        count = f"{len(judged) - len(failed):,} of {len(judged):,}"
        return f"No: the best weights learn {count} patterns, and do not learn {some(failed, 4)}."
    return f"Yes: the best weights learn {len(judged):,} of {len(judged):,} patterns."
