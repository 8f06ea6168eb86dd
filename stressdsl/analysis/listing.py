"""A model with its candidates listed, as other tools need it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from stressdsl import limits
from stressdsl.analysis.tableau import tableau
from stressdsl.errors import StressError
from stressdsl.model import Grammar, Model, Pattern
from stressdsl.progress import Progress, Task
from stressdsl.prosody.directional import refuse_weights
from stressdsl.prosody.tableaux import Candidate, Tableau, Tableaux, are_proportions
from stressdsl.prosody.word import Word

TOP_RANKING, STRATUM_GAP = 100.0, 20.0


def list_tableaux(
    model: Model,
    observed: Pattern | None = None,
    words: Sequence[Word] = (),
    chosen: Grammar | None = None,
    *,
    progress: Progress | None = None,
) -> Tableaux:
    """Every candidate of these words, or of all, with the pattern's frequencies and the grammar."""
    _refuse_what_cannot_be_listed(model)
    if observed and observed.outside_gen:
        raise StressError(observed.outside_gen.errors)
    model.space.refuse_if_underlying_is_hidden("a file of tableaux")
    spaces = [model.space.of_word(word) for word in words] or [model.space]
    counts = {
        word: count
        for space in spaces
        for word, count in zip(space.inputs, space.lattices.candidate_counts, strict=True)
    }
    _refuse_too_many(counts)
    tableaux, task = [], Task(progress, "Listing candidates", len(counts))
    for word in counts:
        frequencies = _frequencies(model, observed, word.name) if observed else {}
        rows = tableau(model, word).rows
        tableaux.append(
            Tableau(word.name, tuple(Candidate(r.parse, r.overt, r.violations) for r in rows), frequencies)
        )
        task.advance()
    return Tableaux(
        model.constraints,
        tuple(tableaux),
        chosen.weights if chosen and not chosen.ranked else None,
        _ranking_values(chosen) if chosen and chosen.ranked else None,
        model.learner.fixed_rankings,
        proportions=observed is not None and has_proportions(model, observed),
    )


def _refuse_what_cannot_be_listed(model: Model) -> None:
    if model.space.is_serial:
        raise StressError(
            "a file of tableaux has one for each word, and a serial gen has one for each step",
            hint="Use `tableau` for one word's derivation, or set serial = no.",
        )
    hint = "Use `tableau` to see where its violations fall, or leave out the constraint's `from`."
    refuse_weights(model.space.constraints, "a file of tableaux holds only counts", hint)


def has_proportions(model: Model, pattern: Pattern) -> bool:
    """Whether the pattern's frequencies are shares, which say nothing of the size of the sample."""
    if any(summary.proportions for summary in model.read) and max(model.counts_of(pattern)) <= 1.01:
        return True
    counts = model.counts_of(pattern)
    if max(counts) > 1.01 and sum(counts) >= len(counts):  # too many for shares
        return False
    by_word = zip(counts, (pattern.forms[word] for word in model.words), strict=True)
    return are_proportions([total * share for share in forms.values()] for total, forms in by_word)


def _ranking_values(grammar: Grammar) -> tuple[float, ...]:
    """Strata are far enough apart that Praat's usual noise of 2 seldom swaps them. The unranked come last."""
    if grammar.ranking_values:
        return grammar.ranking_values
    columns = [[*column, 1.0] for column in zip(*grammar.strata, strict=True)]
    return tuple(TOP_RANKING - STRATUM_GAP * column.index(1.0) for column in columns)


def _refuse_too_many(counts: Mapping[Word, int]) -> None:
    hint = "Choose fewer or shorter words, with --word or as in --set syllables=2..6."
    longest = max(counts, key=counts.__getitem__)
    if counts[longest] > limits.TABLEAU_ROWS:
        problem = f"the tableau of {longest} has {counts[longest]:,} rows"
        raise StressError(f"{problem}, and the limit is {limits.TABLEAU_ROWS:,}", hint=hint)
    if (rows := sum(counts.values())) > limits.EXPORT_ROWS:
        raise StressError(
            f"these tableaux have {rows:,} rows, and the limit is {limits.EXPORT_ROWS:,}", hint=hint
        )


def _frequencies(model: Model, pattern: Pattern, word: str) -> dict[str, float]:
    if word not in pattern.forms:
        raise StressError(
            f"{word} is not among the file's words, so `{pattern.name}` gives it no frequency",
            hint="Add it to `words`.",
        )
    total = (
        model.frequencies[model.space.numbers[word]]
        if pattern.counts is None
        else pattern.counts.get(word, 0)
    )
    # Rounding gives back the whole counts that the shares were made from.
    return {form: float(f"{total * share:.14g}") for form, share in pattern.forms[word].items() if total}
