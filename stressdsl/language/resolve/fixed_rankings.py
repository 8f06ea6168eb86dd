"""Resolves `always`, and the fixed rankings of another tool's file."""

from __future__ import annotations

from collections.abc import Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise, product

from stressdsl.language.resolve.scopes import Declared, Scope, select
from stressdsl.language.resolve.values import Value
from stressdsl.prosody.tableaux import Tableaux


def fixed_rankings(
    scope: Scope, file: Tableaux | None, con: Sequence[Declared]
) -> tuple[tuple[int, int], ...]:
    """Pairs of places in `con`, the higher first, in order from the top down.

    A ranking holds through constraints that are not in `con`.
    """
    above: dict[Declared, dict[Declared, Value]] = {}
    for statement in scope.module.all("tableaux") if file else ():
        assert file
        for higher, lower in (
            [scope.own["constraint"][file.constraints[c]] for c in pair] for pair in file.fixed_rankings
        ):
            above.setdefault(lower, {})[higher] = Value(statement, scope)
    for owner in (*scope.libraries, scope):
        for statement in owner.module.all("always"):
            ranking = Value(statement, owner).parts[0].dereference()
            if ranking.kind != "ranking":
                raise ranking.mismatch("a ranking such as A >> B")
            for strata in pairwise(select("constraint", part) for part in ranking.parts):
                for higher, lower in product(*strata):
                    above.setdefault(lower, {})[higher] = ranking
    try:
        order = list(TopologicalSorter(above).static_order())
    except CycleError as error:
        circle = error.args[1]
        names = " >> ".join(declared.name for declared in circle)
        raise above[circle[1]][circle[0]].error(
            f"these fixed rankings contradict each other, because they go in a circle: {names}"
        ) from None
    places = {declared: place for place, declared in enumerate(con)}
    nearest: dict[Declared, set[int]] = {}  # above each, in `con`
    depth: dict[Declared, int] = {}
    for lower in order:
        highers = above.get(lower, {})
        nearest[lower] = {p for one in highers for p in ({places[one]} if one in places else nearest[one])}
        depth[lower] = max((depth[con[place]] + 1 for place in nearest[lower]), default=0)
    pairs = [(higher, places[lower]) for lower in order if lower in places for higher in nearest[lower]]
    return tuple(sorted(pairs, key=lambda pair: (depth[con[pair[1]]], pair)))
