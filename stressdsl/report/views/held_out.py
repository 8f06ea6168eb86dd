"""The view of `score`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from stressdsl.model import Params
from stressdsl.report.document import Block, Cell, Columns, Paragraph, Styled, legend, notes
from stressdsl.report.wording import clipped, counted, in_table, interval, params_text, percent, with_interval
from stressdsl.simulation.scoring.results import Choice, HeldOutScores, ScoredSample, ScoredTheory

_ROWS_SHOWN, _FEWEST_ROWS = 20, 3  # of theories: in all the tables together, and in each
_NAME_WIDTH, _CHOICE_WIDTH = 24, 48
_NOT_COUNTED = "–"


def theory_name(theory: ScoredTheory) -> str:
    """A lone value such as `Grid` needs no `theory=` before it, but a number does."""
    values = list(theory.params.values())
    if len(values) == 1 and isinstance(values[0], str) and values[0] not in ("yes", "no", "none"):
        return values[0]
    return params_text(theory.params) or "this theory"


def sample_title(sample: ScoredSample) -> str:
    sizes = (
        f"{counted(sample.languages, 'language')} in {counted(sample.families, 'family', 'families')}, "
        f"with {counted(len(sample.observed), 'pattern')}"
    )
    return f"{sizes} ({params_text(sample.params)})" if sample.params else sizes


def held_out_view(scores: HeldOutScores, everything: bool = False) -> Iterator[Block]:
    """The answer and a table of theories for each set of languages, and with `everything` the details."""
    most = max(_ROWS_SHOWN // len(scores.samples), _FEWEST_ROWS)
    for sample in scores.samples:
        yield from _answer(sample)
        yield _theories_table(sample, most, everything)
        if everything:
            yield from (_runs_table(sample), _patterns_table(sample), _families_table(sample))
        yield Paragraph("")
    theories = [theory for sample in scores.samples for theory in sample.theories]
    yield from legend(
        "A score is the log-likelihood per language of a family that was held out from all fitting, and "
        "higher is better. For the scores above a table, even the theory is chosen without that family. The "
        "ceiling is the score of the observed shares. `rankings` predicts from the share of OT rankings that "
        "give each pattern. Intervals are 95%, over families."
    )
    if not all(theory.rankings for theory in theories):
        yield from notes(f"{_NOT_COUNTED} means that the rankings took too long to count. See --time-limit.")
    more = "" if everything else " --full shows every run, pattern and family."
    yield from notes(f"The seed was {scores.seed}.{more}")


def _answer(sample: ScoredSample) -> Iterator[Block]:
    score, explained = sample.learners.score, sample.explained(sample.learners.score.value)
    if score.low > sample.equal_shares + 1e-9:
        verdict = "better than"
    else:
        verdict = "worse than" if score.high < sample.equal_shares - 1e-9 else "not clearly better than"
    gain = f", {percent(explained, 0)} of the way to the ceiling" if explained and explained > 0.005 else ""
    yield Paragraph(f"Learners score {with_interval(score, 2)}: {verdict} equal shares{gain}.", "strong")
    yield Paragraph(f"These are {sample_title(sample)}.")
    rankings = f"the share of rankings {sample.rankings.score.value:.2f}, " if sample.rankings else ""
    yield Paragraph(
        f"Equal shares score {sample.equal_shares:.2f}, {rankings}the other families' shares "
        f"{sample.other_families.value:.2f}, and the ceiling is {sample.observed_shares:.2f}."
    )


def _theories_table(sample: ScoredSample, most: int, everything: bool) -> Columns:
    rows: list[Sequence[Cell]] = []
    for theory in sample.theories:
        rankings = f"{theory.rankings.score.value:.2f}" if theory.rankings else _NOT_COUNTED
        behind = "" if theory is sample.theories[0] else with_interval(theory.behind_best, 2)
        name, fitted = theory_name(theory), _choice_text(theory.learners.choice, sample, theory.params)
        score = theory.learners.score
        if not everything:
            name, fitted = clipped(name, _NAME_WIDTH), clipped(fitted, _CHOICE_WIDTH)
        rows.append([name, fitted, Styled(f"{score.value:.2f}", "strong"), behind, rankings])
    return Columns(
        ["theory", "what fits all families best", "learners", "behind the best", "rankings"],
        rows,
        left=2,
        rest=in_table("theories"),
        most_rows=most,
    )


def _own_params(choice: Choice, sample: ScoredSample, known: Params | None = None) -> str:
    """The swept values that the table does not give elsewhere."""
    given = {**sample.params, **(known or {})}
    return params_text({name: value for name, value in choice.params.items() if name not in given})


def _choice_text(choice: Choice, sample: ScoredSample, known: Params | None = None) -> str:
    return ", ".join(filter(None, [_own_params(choice, sample, known), f"generation {choice.generation:,}"]))


def _runs_table(sample: ScoredSample) -> Columns:
    rows: list[Sequence[Cell]] = [
        [
            _own_params(run.choice, sample) or theory_name(theory),
            f"{run.score.value:.3f}",
            interval(run.score, 2),
            f"{run.fitted_score:.3f}",
            f"{run.choice.generation:,}",
            percent(run.choice.unexplained, 0),
            percent(run.unlisted, 0),
        ]
        for theory in sample.theories
        for run in theory.runs
    ]
    return Columns(
        ["run", "held out", "interval", "fitted to all", "generation", "unexplained", "unlisted"],
        rows,
        title="Every run by itself",
        note="The highest of these scores is too hopeful, because picking it uses the held-out families. "
        "`unexplained` is the share of languages that the fit spreads equally over the patterns. "
        "`unlisted` is the share of learners who match no pattern exactly.",
    )


def _patterns_table(sample: ScoredSample) -> Columns:
    predicted = sample.learners.predicted
    commonest = sorted(sample.observed.items(), key=lambda entry: -entry[1])
    return Columns(
        ["pattern", "observed", "predicted"],
        [[name, f"{count:,}", f"{predicted[name]:,.1f}"] for name, count in commonest],
        title="Languages with each pattern",
        note="Each family is predicted by the run that fits the other families best.",
    )


def _families_table(sample: ScoredSample) -> Columns:
    largest = sorted(sample.learners.families, key=lambda family: -family.languages)
    return Columns(
        ["family", "chosen without it", "languages", "score"],
        [
            [one.name, _choice_text(one.choice, sample), f"{one.languages:,}", f"{one.score:.2f}"]
            for one in largest
        ],
        left=2,
        title="Each family, when it is held out",
        note="A language with no family counts as a family by itself.",
    )
