"""The fewest further constraints with which a theory gives a pattern that it misses."""

from __future__ import annotations

from contextlib import suppress
from typing import NamedTuple

from stressdsl.analysis.optimality.bit_sets import bits
from stressdsl.analysis.proofs.prover import Prover
from stressdsl.analysis.solver.search import OutOfTime


class Added(NamedTuple):
    """Constraints to add, as bits. None if there are none that help, or none were found in the time."""

    constraints: int | None
    exact: bool  # no fewer would do; or, with None, no constraints at all would


def fewest_to_add(prover: Prover, own: int, everything: int) -> Added:
    """`own` are the theory's constraints, all of which it keeps."""
    found = None
    with suppress(OutOfTime):
        whole = prover.ask(everything)
        if whole.gives:
            found = whole.present & ~own
        elif not whole.present & ~own:
            return Added(None, True)
        # A failure with all of them may be only that some break a tie, so fewer could still succeed.
        for count in range((everything & ~own if found is None else found).bit_count() + (found is None)):
            subset, was_cut_short = _within(prover, own, 0, count)
            if subset is not None:
                return Added(subset & ~own, True)
            if not was_cut_short:
                break
        return Added(found, True)
    return Added(found, False)


def _within(prover: Prover, subset: int, barred: int, count: int) -> tuple[int | None, bool]:
    """A subset that gives the pattern with so many more constraints, and else whether more might.

    Any such subset has one of the constraints that a failure names, so only those are tried.
    """
    proof = prover.ask(subset)
    if proof.gives:
        return subset, False
    helpers, was_cut_short = proof.absent & ~barred, False
    if not count:
        return None, bool(helpers)
    for helper in bits(helpers):
        found, is_open = _within(prover, subset | 1 << helper, barred, count - 1)
        if found is not None:
            return found, False
        barred, was_cut_short = barred | 1 << helper, was_cut_short or is_open
    return None, was_cut_short
