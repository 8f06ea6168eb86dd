"""What one run found, in a few sentences and the one table that answers the file's question."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from statistics import fmean
from typing import NamedTuple

from stressdsl.estimates import Estimate, Share
from stressdsl.phrases import in_words, some
from stressdsl.report.document import Block, Cell, Columns, Paragraph, legend
from stressdsl.report.views.simulation.legends import (
    ACCURACY,
    CHAINS,
    DIFFERENCE,
    INTERVAL,
    MISTAKEN,
    SQUARED_ERROR,
    error_legend,
    prediction_legend,
)
from stressdsl.report.views.simulation.prediction import predicted_table
from stressdsl.report.views.simulation.remarks import gap_notes, marked
from stressdsl.report.views.simulation.run import comparisons_table
from stressdsl.report.wording import counted, in_table, interval, percent
from stressdsl.simulation.results import ChainHistory, Prediction, Run

GAPS_SHOWN = 2
COUNTS_SHOWN = 14  # which leaves room on the screen for the doubts
NOBODY = "none"  # the teacher of learners who have none


class _Finding(NamedTuple):
    sentences: list[str]
    table: Columns
    legend: list[str]
    remarks: Sequence[str] = ()  # below the table


def answer(run: Run) -> list[Block]:
    """In sentences, with the one that the file most plainly asks for first."""
    first, *others = [sentence for finding in _findings(run) for sentence in finding.sentences]
    return [Paragraph(first, "strong"), *map(Paragraph, others)]


def answer_table(run: Run) -> list[Block]:
    finding = next(_findings(run))
    return [finding.table, *map(Paragraph, finding.remarks), *legend(*finding.legend)]


def _findings(run: Run) -> Iterator[_Finding]:
    if run.prediction:
        yield _prediction(run, run.prediction)
    if run.comparisons:
        yield _comparisons(run)
    has_chains = bool(run.chain_history and run.chains and run.patterns)
    if run.chain_history and has_chains and not run.prediction:
        yield _chains(run, run.chain_history)
    if not has_chains or list(run.error) != [NOBODY]:
        yield _learning(run)


def _prediction(run: Run, fit: Prediction) -> _Finding:
    table, meanings = (
        replace(predicted_table(run, fit), most_rows=COUNTS_SHOWN),
        [prediction_legend(fit), SQUARED_ERROR],
    )
    if set(fit.counts) <= set(run.accuracy) and fit.status == "determined":
        rows = [
            [row[0], row[1], row[3], row[5], percent(run.accuracy[name].value), _mistaken_for(run, name)]
            for name, row in zip(fit.counts, table.rows, strict=True)
        ]
        headers = [
            "pattern",
            "observed",
            "predicted",
            "its 95% interval",
            "accuracy",
            "most often mistaken for",
        ]
        table, meanings = replace(table, headers=headers, rows=rows), [*meanings, ACCURACY, MISTAKEN]
    remarks = [*list(gap_notes(fit))[:GAPS_SHOWN], *_uncounted(run, fit)]
    return _Finding(_frequencies(fit), table, [*meanings, INTERVAL], remarks)


def _uncounted(run: Run, fit: Prediction) -> Iterator[str]:
    observed = {member for name in fit.observed for member in run.groups.get(name, [name])}
    if left_out := [name for name in run.patterns if name not in observed]:
        yield f"Learners can also end as {some(left_out, 2)}, for which `observed` has no count to compare."


def _comparisons(run: Run) -> _Finding:
    easier = [
        (one.first, one.second) if one.difference.value < 0 else (one.second, one.first)
        for one in run.comparisons
    ]
    verdicts = Counter(one.easier for one in run.comparisons)
    if len(easier) > 1:
        sentence = (
            f"The first pattern is learned better than the second in {verdicts['first']:,} of the "
            f"{len(easier):,} comparisons, and worse in {verdicts['second']:,}."
        )
        if verdicts["unclear"]:
            sentence += f" Chance could explain the other {verdicts['unclear']:,}."
    elif verdicts["unclear"]:
        sentence = "{} and {} are learned about equally well: chance could explain the difference."
        sentence = sentence.format(*easier[0])
    else:
        sentence = "{} is learned better than {}.".format(*easier[0])
    return _Finding([sentence], comparisons_table(run), [error_legend(run), DIFFERENCE, INTERVAL])


def _commonest(shares: Mapping[str, Share], most: int) -> str:
    ordered = sorted(shares.items(), key=lambda entry: -entry[1].value)[:most]
    return ", ".join(f"{name} ({percent(share.value)})" for name, share in ordered if share.value)


def _chains(run: Run, history: ChainHistory) -> _Finding:
    assert run.chains
    overall = {name: fmean(row[name].value for row in run.chains.values()) for name in run.patterns}
    commonest = max(overall, key=overall.__getitem__)
    generations = counted(len(next(iter(history.error.values()))), "generation")
    sentence = (
        f"After {generations} of learners, the commonest pattern is {commonest}, "
        f"with {percent(overall[commonest])} of the languages."
    )
    stable = run.chain_stable or {}
    rows: list[list[Cell]] = [
        [marked(run, name), _commonest(row, 2), *([percent(stable[name].value)] if stable else [])]
        for name, row in run.chains.items()
    ]
    headers = ["first teacher", "the last generation is closest to", *(["stable"] if stable else [])]
    meanings = [CHAINS]
    if stable:
        least = run.settings.get("stability")
        meanings.append(
            f"A chain is stable if each of its first teacher's forms keeps a probability of {least}."
        )
    title = f"Where {history.count:,} chains from each teacher end"
    return _Finding([sentence], Columns(headers, rows, 2, title, rest=in_table("chains")), meanings)


def _mistaken_for(run: Run, teacher: str) -> str:
    shares = run.transitions.get(teacher, {})
    return _commonest({name: share for name, share in shares.items() if name != teacher}, 1)


def _learning(run: Run) -> _Finding:
    ordered = sorted(run.error, key=lambda name: run.error[name].value)
    columns: dict[str, list[Cell]] = {
        "teacher": [marked(run, name) for name in ordered],
        "accuracy": [percent(run.accuracy[name].value) for name in ordered],
        "error": [f"{run.error[name].value:.3f}" for name in ordered],
    }
    meanings = [ACCURACY, error_legend(run)]
    if not run.exact:
        columns["its 95% interval"] = [interval(run.error[name], 3) for name in ordered]
        meanings.append(INTERVAL)
    if run.criterion:
        medians = (run.criterion[name].data for name in ordered)
        columns["examples needed"] = [
            f"{one.value:,.0f}" if one else f"over {run.curves.data[-1]:,}" for one in medians
        ]
        meanings.append(
            "The examples needed are those that the median learner hears before it meets the criterion of "
            f"{run.settings.get('criterion')}."
        )
    if any(mistakes := [_mistaken_for(run, name) for name in ordered]):
        columns["most often mistaken for"] = [*mistakes]
        meanings.append(MISTAKEN)
    title = f"How well learners do after {counted(run.curves.data[-1], 'example')}, easiest pattern first"
    table = Columns(
        list(columns), list(zip(*columns.values(), strict=True)), 1, title, rest=in_table("errors")
    )
    return _Finding([_ease(run)], table, meanings)


def _ease(run: Run) -> str:
    if len(run.error) == 1:
        ((name, accuracy),) = run.accuracy.items()
        whose = "random teachers" if name == "random" else name
        return f"Learners of {whose} reach an accuracy of {percent(accuracy.value)}."
    if ends := _ends(run.error):
        return f"{ends[0]} easiest to learn, and {ends[1]} hardest."
    return "The patterns are learned about equally well: chance could explain the differences."


def _frequencies(fit: Prediction) -> list[str]:
    if fit.status != "determined":
        return ["The prediction is undetermined: too few learners were run to fix the numbers of languages."]
    order = "all the patterns are about equally common"
    if ends := _ends(fit.counts):
        order = f"{ends[1]} commonest, and {ends[0]} rarest"
    how = "better" if fit.sse < fit.baseline_sse - 0.5 else "no better"
    return [
        f"The model predicts that {order}.",
        f"It fits the observed counts {how} than equal shares do: its squared error is {fit.sse:,.0f}, and "
        f"theirs is {fit.baseline_sse:,.0f}.",
    ]


def _ends(estimates: Mapping[str, Estimate]) -> tuple[str, str] | None:
    """The least and the greatest as subjects with a verb, each with any whose intervals overlap its own."""
    ordered = sorted(estimates, key=lambda name: estimates[name].value)
    first, last = estimates[ordered[0]], estimates[ordered[-1]]
    if first.high >= last.low:
        return None
    least = [name for name in ordered if estimates[name].low <= first.high]
    greatest = [name for name in ordered[::-1] if estimates[name].high >= last.low and name not in least]

    def subject(names: list[str]) -> str:
        return (
            f"{in_words(names) if len(names) <= 3 else some(names, 2)} {'is' if len(names) == 1 else 'are'}"
        )

    return subject(least), subject(greatest)
