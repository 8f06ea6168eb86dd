"""The best subsets of a pool of constraints."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from stressdsl.analysis.subsets.results import Addition, BestSubset, BestSubsets, SearchRun
from stressdsl.phrases import in_words
from stressdsl.report.document import Block, Columns, Paragraph, legend, notes
from stressdsl.report.views.overgeneration import by_nearest_pattern, one_by_one
from stressdsl.report.views.scores import FRAMEWORK_NAMES, OVERGENERATED, amount, missed_patterns, theory_name
from stressdsl.report.views.tableaux import Notation
from stressdsl.report.wording import clipped, counted, in_table

SIZES_SHOWN = 12
OTHER_ROWS_SHOWN = 3
NAME_WIDTH, POOL_WIDTH, REMEDY_WIDTH = 24, 64, 82
_HEADERS = ("size", "languages", "patterns", "overgenerated", "exact")


def subsets_view(found: BestSubsets, notation: Notation = str, everything: bool = False) -> Iterator[Block]:
    """The answer, and then what fits on one screen, or else `everything`."""
    run = min(found.runs, key=_badness)
    yield _answer(run, FRAMEWORK_NAMES[found.framework])
    if len(found.runs) > 1:
        yield Paragraph(
            f"That is the best of the sweep's {len(found.runs):,} pools: {theory_name(run.params)}."
        )
    if everything:
        for one in found.runs:
            yield from _in_full(one, notation)
    elif len(found.runs) > 1:
        yield from _pools(found.runs)
    else:
        yield from _in_brief(run, notation)


def _badness(run: SearchRun) -> tuple[float, int]:
    return -run.leader.languages / run.observed.languages, run.leader.size


def _answer(run: SearchRun, framework: str) -> Paragraph:
    leader, pool = run.leader, counted(len(run.pool), "constraint")
    observed = f"{amount(run.observed.languages)} observed languages"
    if not leader.languages:
        return Paragraph(f"In {framework}, no subset was found that covers any of the {observed}.", "strong")
    needs_all = leader.size == len(run.pool) > 1 and all(one.exact for one in run.best)
    how = f"all {pool} are needed to" if needs_all else f"{leader.size:,} of the {pool} can"
    return Paragraph(f"In {framework}, {how} cover {amount(leader.languages)} of the {observed}.", "strong")


def _pools(runs: Sequence[SearchRun]) -> Iterator[Block]:
    """A row for each run of a sweep, from the best."""
    rows = [
        [clipped(theory_name(run.params), POOL_WIDTH), *_figures(run.leader)]
        for run in sorted(runs, key=_badness)
    ]
    yield Columns(["pool", *_HEADERS], rows, title="The best subset of each pool", rest=in_table("best"))
    yield from _meanings([run.leader for run in runs])
    yield from legend("--full shows every subset of every pool, and --set chooses one pool.")


def _in_brief(run: SearchRun, notation: Notation) -> Iterator[Block]:
    leader, shown = run.leader, run.best[: run.leader.size]
    if len(shown) > SIZES_SHOWN:
        shown = (*shown[: SIZES_SHOWN - 1], leader)
    yield from _sizes(shown, leader)
    if len(shown) < leader.size:
        yield from notes(f"The sizes between {shown[-2].size} and {leader.size} are shown with --full.")
    if larger := run.best[leader.size :]:
        verb = "covers" if all(one.exact for one in larger) else "was found to cover"
        yield from notes(f"No larger subset, up to size {larger[-1].size:,}, {verb} more languages.")
    if leader.overgenerated:
        yield Paragraph("")
        yield Paragraph(f"What the subset of {leader.size:,} overgenerates", "strong")
        yield from by_nearest_pattern(leader.overgenerated, notation, OTHER_ROWS_SHOWN)
    yield from _additions(run.additions, everything=False)
    yield from legend("--full shows every subset, with all that it misses and overgenerates.")


def _in_full(run: SearchRun, notation: Notation) -> Iterator[Block]:
    if run.params:
        yield from (Paragraph(""), Paragraph(theory_name(run.params), "strong"))
    yield from _sizes(run.best, run.leader)
    yield from _additions(run.additions, everything=True)
    for one in run.best:
        yield Paragraph("")
        yield Paragraph(f"The subset of {one.size:,}: {', '.join(one.constraints)}", "strong")
        yield missed_patterns(one.missed, everything=True)
        yield from one_by_one(one.overgenerated or (), notation)


def _ranges(numbers: Sequence[int]) -> str:
    """As in `1–4, 7, 8`."""
    parts: list[str] = []
    for _, pairs in groupby(enumerate(sorted(numbers)), lambda pair: pair[1] - pair[0]):
        run = [str(number) for _, number in pairs]
        parts += [f"{run[0]}–{run[-1]}"] if len(run) > 2 else run
    return ", ".join(parts)


def _key(names: Sequence[str], numbers: Mapping[str, int]) -> str:
    return ", ".join(f"{numbers[name]}={name}" for name in names)


def _sizes(best: Sequence[BestSubset], leader: BestSubset) -> Iterator[Block]:
    """Constraints are numbered as they first appear, with the `leader`'s before the others."""
    used = dict.fromkeys(name for one in best for name in one.constraints)
    names = sorted(used, key=lambda name: name not in leader.constraints)
    numbers = {name: number for number, name in enumerate(names, 1)}
    yield Paragraph(f"The best subset is {_key(names[: leader.size], numbers)}.")
    if others := names[leader.size :]:
        yield Paragraph(f"The subsets of other sizes also use {_key(others, numbers)}.")
    rows = [[*_figures(one), _ranges([numbers[name] for name in one.constraints])] for one in best]
    headers = [*_HEADERS, "constraints"]
    yield Columns(headers, rows, len(headers), "The best subset of each size, and what it covers")
    yield from _meanings(best)


def _figures(subset: BestSubset) -> list[str]:
    return [
        f"{subset.size:,}",
        amount(subset.languages),
        f"{subset.patterns:,}",
        "not known" if subset.overgenerated_count is None else f"{subset.overgenerated_count:,}",
        "yes" if subset.exact else "no",
    ]


def _meanings(best: Sequence[BestSubset]) -> Iterator[Block]:
    yield from legend(OVERGENERATED)
    if any(one.overgenerated is None for one in best):
        yield from legend(
            "Where that is not known, the typology was too large to list. A longer --time-limit may help."
        )
    if all(one.exact for one in best):
        yield from legend("`exact` says that no other subset of that size covers more languages.")
    else:
        yield Paragraph(
            "Where a row is not exact, a better subset may exist. Try a longer --time-limit.", "warning"
        )


def _remedy(addition: Addition) -> str:
    if addition.constraints is not None:
        return in_words(addition.constraints) + ("" if addition.exact else " (fewer might do)")
    if addition.why_not:
        return f"{'none' if addition.exact else 'not known'}, because {addition.why_not}"
    return "none would do" if addition.exact else "none were found in the time"


def _additions(additions: Sequence[Addition], everything: bool) -> Iterator[Block]:
    if not additions:
        return
    rows = [
        [one.pattern, amount(one.languages), _remedy(one)]
        if everything
        else [clipped(one.pattern, NAME_WIDTH), amount(one.languages), clipped(_remedy(one), REMEDY_WIDTH)]
        for one in additions
    ]
    headers = ["pattern", "languages", "the fewest constraints to add from the library"]
    title = "What even the whole pool misses"
    yield Columns(headers, rows, len(headers), title, rest=in_table("additions"), most_rows=OTHER_ROWS_SHOWN)
