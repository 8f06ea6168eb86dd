"""Serial MaxEnt: the sums that a derivation needs, worked out as it comes to them, and sampling from them."""

from __future__ import annotations

import math

import numpy as np

from stressdsl.array_types import Floats, Integers
from stressdsl.engine.kernels.compiling import called, inlined
from stressdsl.engine.kernels.extents import all_constraints
from stressdsl.engine.kernels.layout import Index, Stream, Work
from stressdsl.engine.kernels.random import uniform
from stressdsl.engine.kernels.serial_layout import FIRST, GIVEN, OTHER, Steps


@inlined
def row_of(agent: Index) -> Index:
    return OTHER if agent else FIRST


@inlined
def stages_of(steps: Steps, node: Index) -> range:
    return range(steps.graphs.first_stage[node], steps.graphs.first_stage[node + 1])


@inlined
def arcs_from(steps: Steps, node: Index) -> range:
    """The places of its children in `graphs.child`."""
    return range(steps.graphs.first_child[node], steps.graphs.first_child[node + 1])


@inlined
def bare_stage(steps: Steps, word: Index) -> Index:
    return steps.graphs.first_stage[steps.graphs.first_node[word]]


@called
def log_add(one: float, other: float) -> float:
    high, low = max(one, other), min(one, other)
    return high + math.log1p(math.exp(low - high)) if low > high - 40.0 else high


@inlined
def log_sum(logs: Floats, nodes: Integers, arcs: range) -> float:
    """Over the nodes at the ends of these arcs."""
    peak, total = -math.inf, 0.0
    for arc in arcs:
        peak = max(peak, logs[nodes[arc]])
    for arc in arcs:
        total += math.exp(logs[nodes[arc]] - peak) if logs[nodes[arc]] > peak - 40.0 else 0.0
    return peak + math.log(total) if total > 1.0 else peak


@inlined
def _current_stamp(work: Work, steps: Steps, agent: Index) -> int:
    """Of the agent's row. It is new whenever the weights have changed, or another agent has used the row."""
    row, user = row_of(agent), work.scratch.version[agent] * work.scratch.version.shape[0] + np.int64(agent)
    steps.stamp[row] += steps.user[row] != user
    steps.user[row] = user
    return steps.stamp[row]


@called
def _score_stages(work: Work, steps: Steps, agent: Index, node: Index) -> None:
    row, weights, violations = row_of(agent), work.scratch.weights[agent], steps.graphs.violations
    own = -math.inf
    for stage in stages_of(steps, node):
        harmony = 0.0
        for constraint in all_constraints(work):
            harmony -= weights[constraint] * violations[stage, constraint]
        steps.score[row, stage], own = harmony, log_add(own, harmony)
    steps.own[row, node], steps.own_stamp[row, node] = own, steps.stamp[row]


@called
def prepare_step(work: Work, steps: Steps, agent: Index, node: Index) -> None:
    """Works out all the sums for the steps from this node's stages, unless they are still good."""
    row, stamp = row_of(agent), _current_stamp(work, steps, agent)
    if steps.onward_stamp[row, node] == stamp:
        return
    if steps.own_stamp[row, node] != stamp:
        _score_stages(work, steps, agent, node)
    for arc in arcs_from(steps, node):
        child = steps.graphs.child[arc]
        if steps.own_stamp[row, child] != stamp:
            _score_stages(work, steps, agent, child)
    onward = log_sum(steps.own[row], steps.graphs.child, arcs_from(steps, node))
    for stage in stages_of(steps, node):
        can_end = steps.graphs.form[stage] >= 0
        steps.total[row, stage] = log_add(steps.score[row, stage], onward) if can_end else onward
    steps.onward[row, node], steps.onward_stamp[row, node] = onward, stamp


@called
def mark_ancestors(steps: Steps, word: Index, form: Index) -> None:
    """Finds the nodes from which a derivation can end in this form."""
    graphs, first = steps.graphs, steps.graphs.first_node[word]
    if steps.marked[word] == form:
        return
    for node in steps.ancestors[first : steps.ancestors_end[word]]:
        steps.goes_on[node], steps.own[GIVEN, node] = False, -math.inf
    last, end = first, first
    for stage in graphs.output[graphs.first_output[form] : graphs.first_output[form + 1]]:
        steps.reached[graphs.node[stage]], last = True, max(last, graphs.node[stage])
    for node in range(last, first - 1, -1):
        if steps.reached[node]:
            steps.reached[node], steps.ancestors[end] = False, node
            end += 1
            for parent in graphs.parent[graphs.first_parent[node] : graphs.first_parent[node + 1]]:
                steps.reached[parent] = steps.goes_on[parent] = True
    steps.marked[word], steps.ancestors_end[word] = form, end


@called
def log_probability(work: Work, steps: Steps, agent: Index, word: Index, form: Index) -> float:
    """Of a form, over all its derivations. In the row GIVEN, each score is multiplied by the chance of it."""
    mark_ancestors(steps, word, form)
    row, finishing = row_of(agent), -math.inf
    for node in steps.ancestors[steps.graphs.first_node[word] : steps.ancestors_end[word]]:
        prepare_step(work, steps, agent, node)
        onward = (
            log_sum(steps.own[GIVEN], steps.graphs.child, arcs_from(steps, node))
            if steps.goes_on[node]
            else -math.inf
        )
        own = -math.inf
        for stage in stages_of(steps, node):
            score = steps.score[row, stage]
            total = log_add(score, onward) if steps.graphs.form[stage] == form else onward
            finishing = total - steps.total[row, stage]
            steps.score[GIVEN, stage], steps.total[GIVEN, stage] = score + finishing, total
            own = log_add(own, score + finishing)
        steps.own[GIVEN, node], steps.onward[GIVEN, node] = own, onward
    return finishing  # the bare word came last


@called
def _draw_onward(steps: Steps, row: Index, node: Index, stream: Stream) -> Index:
    """A stage of one of the node's children, in proportion to its score."""
    left, chosen = uniform(stream), node
    for arc in arcs_from(steps, node):
        child = steps.graphs.child[arc]
        lead = steps.own[row, child] - steps.onward[row, node]
        if lead > -40.0:
            chosen, left = child, left - math.exp(lead)
            if left < 0.0:
                break
    drawn = steps.graphs.first_stage[chosen]
    if steps.graphs.first_stage[chosen + 1] > drawn + 1:
        left = uniform(stream)
        for stage in stages_of(steps, chosen):
            lead = steps.score[row, stage] - steps.own[row, chosen]
            if lead > -40.0:
                drawn, left = stage, left - math.exp(lead)
                if left < 0.0:
                    break
    return drawn


@called
def sample_derivation(
    work: Work, steps: Steps, agent: Index, word: Index, form: Index, path: Integers, stream: Stream
) -> Index:
    """Draws a derivation into the path, and returns its output's form.

    Unless the form is ANY_FORM, the draw is among that form's derivations, after `log_probability`.
    """
    graphs, own = steps.graphs, row_of(agent)
    row, stage, length = own if form < 0 else GIVEN, bare_stage(steps, word), 0
    while True:
        path[length], node = stage, graphs.node[stage]
        length += 1
        prepare_step(work, steps, agent, node)
        can_end = graphs.form[stage] >= 0 if form < 0 else graphs.form[stage] == form
        if can_end and uniform(stream) < math.exp(steps.score[own, stage] - steps.total[row, stage]):
            path[length] = stage
            return graphs.form[stage]
        stage = _draw_onward(steps, row, node, stream)


@inlined
def add_violations(work: Work, steps: Steps, stage: Index, scale: float) -> None:
    for constraint in all_constraints(work):
        work.scratch.change[constraint] += scale * steps.graphs.violations[stage, constraint]


@called
def add_surprises(work: Work, steps: Steps, agent: Index, path: Integers, first: int, scale: float) -> None:
    """To `scratch.change`, for each step from `first` on: the violations chosen less those expected."""
    graphs, row, step = steps.graphs, row_of(agent), first
    while path[step] != path[step - 1]:
        stage = path[step]
        prepare_step(work, steps, agent, graphs.node[stage])
        total = steps.total[row, stage]
        add_violations(work, steps, path[step + 1], scale)
        if graphs.form[stage] >= 0:
            add_violations(work, steps, stage, -scale * math.exp(steps.score[row, stage] - total))
        for arc in arcs_from(steps, graphs.node[stage]):
            child = steps.graphs.child[arc]
            for rival in stages_of(steps, child):
                if steps.score[row, rival] > total - 40.0:
                    add_violations(work, steps, rival, -scale * math.exp(steps.score[row, rival] - total))
        step += 1
