"""A Hasse diagram of the necessary rankings, laid out in layers (Sugiyama's method)."""

from __future__ import annotations

from itertools import combinations, pairwise

import numpy as np

from stressdsl.analysis.ranking import PatternRanking
from stressdsl.errors import StressError
from stressdsl.report.plots.style import INK, PaperFigure, inches_wide, label, new_figure, styled

Node = str | tuple[int, int]  # a constraint, or the place where a line crosses a layer
Link = tuple[Node, Node]
LAYER, GAP, SWEEPS = 0.6, 0.3, 12  # inches, inches, and passes up and down


@styled
def hasse(ranking: PatternRanking, title: str = "Necessary rankings") -> PaperFigure:
    """A line runs down from each constraint to those that it must dominate."""
    if ranking.conditions is None:
        raise StressError("a diagram needs a ranking with its conditions", hint="Rank with conditions=True.")
    edges = ranking.dominations
    names = [name for stratum in ranking.strata for name in stratum]
    linked = {name for edge in edges for name in edge}
    layers, links = _layered([name for name in names if name in linked or not edges], edges)
    x = _placed(_untangled(layers, links), links)
    depth = {node: level for level, layer in enumerate(layers) for node in layer}
    left = min((x[node] - _width(node) / 2 for node in x), default=0)
    right = max((x[node] + _width(node) / 2 for node in x), default=1)
    width = max(3.5, right - left)
    figure = new_figure(LAYER * len(layers), title, _notes(ranking, [n for n in names if n not in x]), width)
    axes = figure.subplots()
    for link in links:
        room = [0.2 if isinstance(node, str) else 0 for node in link]
        heights = [depth[link[0]] + room[0], depth[link[1]] - room[1]]
        axes.plot([x[node] for node in link], heights, color=INK, linewidth=0.7)
    for node, place in x.items():
        if isinstance(node, str):
            axes.text(place, depth[node], label(node, 24, 2), ha="center", va="center", fontsize=9)
    middle = (left + right) / 2
    axes.set(xlim=(middle - width / 2, middle + width / 2), ylim=(len(layers) - 0.6, -0.4))
    axes.set_axis_off()
    return figure


def _notes(ranking: PatternRanking, unlinked: list[str]) -> list[str]:
    choices = [f"Also necessary: {one}." for one in ranking.conditions or () if len(one.above) > 1]
    others = [f"In no necessary pair: {', '.join(unlinked)}."] if unlinked else []
    unfinished = [] if ranking.dominations_are_complete else ["Time ran out, so lines may be missing."]
    return choices + others + unfinished


def _width(node: Node) -> float:
    return GAP + (1.15 * inches_wide([label(node, 24, 2)]) if isinstance(node, str) else 0)


def _layered(names: list[str], edges: list[tuple[str, str]]) -> tuple[list[list[Node]], list[Link]]:
    """`names` are from the highest down. A long edge gets a node in each layer that it crosses."""
    depth: dict[Node, int] = {}
    for name in names:
        depth[name] = max((depth[higher] + 1 for higher, lower in edges if lower == name), default=0)
    for name in reversed(names):  # each sits just above the highest that it dominates
        depth[name] = min(
            (depth[lower] - 1 for higher, lower in edges if higher == name), default=depth[name]
        )
    links: list[Link] = []
    for number, (higher, lower) in enumerate(edges):
        bends: dict[Node, int] = {(number, level): level for level in range(depth[higher] + 1, depth[lower])}
        depth |= bends
        links += pairwise([higher, *bends, lower])
    levels = range(max(depth.values(), default=0) + 1)
    return [[node for node in depth if depth[node] == level] for level in levels], links


def _untangled(layers: list[list[Node]], links: list[Link]) -> list[list[Node]]:
    """Sorts each layer by its neighbours' mean place, down and up in turn, and keeps the fewest crossings."""

    def crossings(order: list[list[Node]]) -> int:
        at = {node: (level, place) for level, layer in enumerate(order) for place, node in enumerate(layer)}
        return sum(
            at[a][0] == at[c][0] and (at[a][1] - at[c][1]) * (at[b][1] - at[d][1]) < 0
            for (a, b), (c, d) in combinations(links, 2)
        )

    tried = [layers]
    for sweep in range(SWEEPS):
        order, end = [list(layer) for layer in tried[-1]], sweep % 2
        for layer in reversed(order) if end else order:
            at = {node: (place + 0.5) / len(one) for one in order for place, node in enumerate(one)}
            linked = {node: [at[link[end]] for link in links if link[1 - end] == node] for node in layer}
            layer.sort(key=lambda node: np.mean(linked[node] or [at[node]]))
        tried.append(order)
    return min(tried, key=crossings)


def _placed(layers: list[list[Node]], links: list[Link]) -> dict[Node, float]:
    """Moves each node toward its neighbours, as far as the order and the widths in its layer allow."""
    from scipy.optimize import isotonic_regression

    x: dict[Node, float] = {node: 0.0 for layer in layers for node in layer}
    neighbours = {
        node: [other for link in links if node in link for other in link if other != node] for node in x
    }
    for layer in filter(None, layers * SWEEPS):
        widths = np.array(list(map(_width, layer)))
        packed = np.cumsum(widths) - widths / 2
        wanted = np.array([np.mean([x[other] for other in neighbours[node] or [node]]) for node in layer])
        x.update(zip(layer, (isotonic_regression(wanted - packed).x + packed).tolist(), strict=True))
    return x
