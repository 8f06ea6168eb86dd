"""One run of a simulation."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from stressdsl.estimates import Estimate, Share
from stressdsl.report.document import Block, Cell, Columns, Plots, Section, Stacked, legend
from stressdsl.report.views.simulation.legends import (
    ACCURACY,
    CHAINS,
    DIFFERENCE,
    INTERVAL,
    TRANSITIONS,
    error_legend,
)
from stressdsl.report.views.simulation.outcomes import outcomes_view
from stressdsl.report.views.simulation.prediction import prediction_view
from stressdsl.report.views.simulation.remarks import RARE_HEADERS, marked, marks_explained, rare_transitions
from stressdsl.report.views.simulation.sensitivity import sensitivity_view
from stressdsl.report.wording import (
    counted,
    in_table,
    interval,
    percent,
    share_range,
    stacked,
    stacked_share,
    with_interval,
)
from stressdsl.simulation.results import ChainHistory, Run, Trajectories

_LEVELS = "▁▂▃▄▅▆▇█"
_WIDEST_MATRIX = 10
_TEACHERS_ACROSS, _MOST_TEACHERS = 6, 60  # in one table, so that it fits on paper; and in all
_WORDS_IN_ORDER = 12  # more are listed from the hardest down


def run_view(run: Run, power: int | None = None) -> Iterator[Section]:
    yield Section("Learning", list(_learning(run)))
    if run.comparisons:
        yield Section("Comparisons", [Plots(("comparisons",)), comparisons_table(run), *legend(DIFFERENCE)])
    if run.patterns:
        yield Section("Transitions", list(_transitions(run, power)))
    if run.outcomes:
        yield Section(
            "Outcomes", outcomes_view(run, run.outcomes, "The languages that learners end with", "outcomes")
        )
    if run.trajectories and len(run.patterns) > 1:
        yield Section("Shares over generations", list(_generations(run, run.trajectories)))
    if run.chain_history:
        yield Section("Direct chains", list(_chains(run, run.chain_history)))
    if run.prediction:
        yield Section("Prediction", list(prediction_view(run, run.prediction)))
    if run.sensitivity is not None:
        yield Section("Sensitivity", list(sensitivity_view(run, run.sensitivity)))


def _learning(run: Run) -> Iterator[Block]:
    yield Plots(("errors",))
    yield _errors(run)
    curve = "The curve shows how the error falls, from the first example to the last."
    yield from legend(error_legend(run), ACCURACY, INTERVAL, curve, *marks_explained([run]))
    yield Plots(("curves",))
    if run.stable:
        kept = {"after one generation": run.stable} | (
            {"at the end of chains": run.chain_stable} if run.chain_stable else {}
        )
        yield Columns(
            ["teacher", *kept],
            [
                [marked(run, name), *(stacked_share(shares[name]) for shares in kept.values())]
                for name in run.stable
            ],
            title=f"Stable: every form keeps a probability of {run.settings.get('stability')}",
            rest=in_table("errors"),
        )
    if run.criterion:
        rows: list[list[Cell]] = []
        for name, one in run.criterion.items():
            median = with_interval(one.data, 0) if one.data else "not reached"
            rows.append([marked(run, name), stacked_share(one.reached), median])
        headers = ["teacher", "meet criterion", "examples needed (median)"]
        yield Columns(
            headers, rows, 1, f"Criterion of {run.settings.get('criterion')}", rest=in_table("errors")
        )
    words, title = list(run.words), "Error per word"
    if len(words) > _WORDS_IN_ORDER:
        words.sort(key=lambda word: -max(own[word].value for own in run.word_error.values()))
        title += ", hardest first"
    yield from _by_teacher(run, title, run.word_error, words, 3, "word_errors")
    yield from _by_teacher(run, "Mean final weights", run.weights, run.constraints, 2, "weights")


def _errors(run: Run) -> Columns:
    top = max(point.value for line in run.curves.error.values() for point in line) or 1
    rows: list[list[Cell]] = [
        [
            marked(run, name),
            f"{error.value:.3f}",
            "exact" if run.exact else interval(error, 3),
            "".join(_LEVELS[round(7 * max(point.value, 0) / top)] for point in run.curves.error[name]),
            percent(run.accuracy[name].value),
            f"{run.trials[name]:,}",
        ]
        for name, error in sorted(run.error.items(), key=lambda entry: entry[1].value)
    ]
    return Columns(
        ["teacher", "error", "95% interval", "curve", "accuracy", "learners"],
        rows,
        title=f"Error after {counted(run.curves.data[-1], 'example')}, easiest first",
    )


def _by_teacher(
    run: Run,
    title: str,
    values: Mapping[str, Mapping[str, Estimate]],
    keys: Sequence[str],
    digits: int,
    table: str,
) -> Iterator[Columns]:
    teachers = list(values)[:_MOST_TEACHERS]
    for first in range(0, len(teachers) if keys else 0, _TEACHERS_ACROSS):
        shown = teachers[first : first + _TEACHERS_ACROSS]
        yield Columns(
            ["", *shown],
            [[key, *(stacked(values[name][key], digits) for name in shown)] for key in keys],
            title=f"{title}, from {shown[0]} on" if first else title,
            note=f"There are more teachers. {in_table(table)}"
            if shown[-1] == teachers[-1] != list(values)[-1]
            else "",
            keyed=range(1, len(shown) + 1),
            rest=in_table(table),
            detail=bool(run.params) or len(teachers) > 2 * _TEACHERS_ACROSS,
        )


def comparisons_table(run: Run) -> Columns:
    rows = [
        [
            marked(run, one.first),
            marked(run, one.second),
            with_interval(one.difference),
            one.easier,
        ]
        for one in run.comparisons
    ]
    headers = ["first", "second", "difference (95% interval)", "easier"]
    return Columns(headers, rows, 2, "Differences in error", rest=in_table("comparisons"))


def _matrix(
    run: Run,
    title: str,
    shares: Mapping[str, Sequence[float]],
    totals: Mapping[str, int],
    unlisted: Mapping[str, Cell],
) -> Columns:
    """Shares have their counts beneath them. Among many patterns, only each teacher's commonest outcomes."""
    wide = len(run.patterns) > _WIDEST_MATRIX
    numbers = {name: str(number) for number, name in enumerate(run.patterns, 1)}
    numbered = not wide and set(numbers) <= set(shares)

    def cell(teacher: str, pattern: str, share: float) -> Cell:
        count = f"{round(share * totals[teacher], 2):,.10g}" if totals else ""
        return Stacked(percent(share), count, "strong" if pattern == teacher else "") if share else "·"

    rows = []
    for teacher, row in shares.items():
        outcomes = list(zip(run.patterns, row, strict=True))
        commonest = sorted(outcomes, key=lambda outcome: -outcome[1])[:3]
        cells: list[Cell] = [
            f"{numbers.get(teacher, ''):>2} {marked(run, teacher)}" if numbered else marked(run, teacher)
        ]
        if wide:
            cells.append(", ".join(f"{name} {percent(share)}" for name, share in commonest if share))
        else:
            cells += [cell(teacher, *outcome) for outcome in outcomes]
        rows.append([*cells, f"{totals[teacher]:,}", unlisted[teacher]] if totals else cells)
    columns = ["commonest outcomes"] if wide else numbers.values() if numbered else numbers
    return Columns(
        ["teacher", *columns, *(["out of", "no match"] if totals else [])], rows, 2 if wide else 1, title
    )


def _values(shares: Mapping[str, Mapping[str, Share]]) -> dict[str, list[float]]:
    return {teacher: [share.value for share in row.values()] for teacher, row in shares.items()}


def powers_table(run: Run, power: int) -> Columns:
    powers = dict(zip(run.patterns, run.matrix(power).tolist(), strict=True))
    return _matrix(run, f"Transitions over {counted(power, 'generation')}", powers, {}, {})


def _transitions(run: Run, power: int | None) -> Iterator[Block]:
    yield Plots(("transitions",))
    unlisted = {name: stacked_share(share) for name, share in run.unlisted.items()}
    title = "Transitions: the pattern that each teacher's learners end closest to"
    yield _matrix(run, title, _values(run.transitions), run.trials, unlisted)
    yield from legend(TRANSITIONS)
    if power is not None:
        yield powers_table(run, power)
    if rare := list(rare_transitions(run)):
        yield Columns(
            RARE_HEADERS, rare, 2, "Rare transitions", rest=in_table("transitions"), detail=not run.prediction
        )
        yield from legend(
            "A rare transition is found by counting learners, or by splitting, which copies the learners who "
            "are on their way to it."
        )


def _generations(run: Run, course: Trajectories) -> Iterator[Block]:
    shown = [generation for generation in (0, 10, 100, 1000) if generation in course.generations]
    rows: list[list[Cell]] = [
        [
            marked(run, name),
            *(
                stacked_share(line[course.generations.index(n)]) if n else percent(line[0].value)
                for n in shown
            ),
            share_range(course.stationary[name]) if name in course.stationary else "",
        ]
        for name, line in (course.group_shares | course.shares).items()
    ]
    yield Plots(("trajectories", "group_trajectories"))
    yield Columns(
        ["generation", *(f"{n:,}" for n in shown), "stationary (95% interval)"],
        rows,
        title="Shares by generation",
        rest=in_table("trajectories"),
        detail=bool(run.prediction) or not run.groups,
    )
    yield from legend(
        "The stationary share is the one that a pattern would settle at in the end. Late shares depend on "
        "rare transitions. Their 95% intervals allow for transitions that no learner happened to make."
    )


def _chains(run: Run, history: ChainHistory) -> Iterator[Block]:
    yield from legend(CHAINS)
    yield Plots(("chain",))
    if run.chains and run.patterns:
        unlisted = {name: percent(line[-1]) for name, line in history.unlisted.items()}
        totals = dict.fromkeys(history.error, history.count)
        title = "Chains: the pattern that the last generation is closest to"
        yield _matrix(run, title, _values(run.chains), totals, unlisted)
    if run.chain_outcomes:
        yield from outcomes_view(
            run, run.chain_outcomes, "Chains: the languages that they reach", "chain_outcomes"
        )
    rows: list[list[Cell]] = [
        [marked(run, name), stacked(line[0], 3), stacked(line[-1], 3)] for name, line in history.error.items()
    ]
    headers = ["teacher", "first generation", "last generation"]
    yield Columns(
        headers, rows, title="Chains: error, measured against the first teacher", detail=bool(run.patterns)
    )
