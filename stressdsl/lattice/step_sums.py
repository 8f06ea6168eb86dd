"""Serial MaxEnt (Staubs & Pater 2016): exact sums over all derivations, and their gradient.

Each step is a MaxEnt choice among its candidates, and choosing the unchanged form ends the derivation. All
sums are of logarithms, so that weights of any size are safe. The weights may be complex, which lets the
gradient itself be differentiated without rounding error.
"""

from __future__ import annotations

from functools import cached_property
from typing import NamedTuple

import numpy as np

from stressdsl.array_types import Array, Places
from stressdsl.lattice.step_graphs import UNFINISHED, StepGraphs

NOTHING = -1e200  # the logarithm of 0, in a form that can be subtracted from itself


class _Groups:
    """Some members, each with a key, for adding up the values of those that have the same one."""

    def __init__(self, members: Places, keys: Places):
        order = np.argsort(keys[members], kind="stable")
        self.members = members[order]
        self.keys, self._starts, self._group = np.unique(
            keys[self.members], return_index=True, return_inverse=True
        )

    def sums(self, values: Array) -> Array:
        """By key. The values are in the order of `members`."""
        return np.add.reduceat(values, self._starts)

    def log_sums(self, logs: Array) -> Array:
        peaks = np.maximum.reduceat(logs.real, self._starts)
        return peaks + np.log(self.sums(np.exp(logs - peaks[self._group])))


class Forward(NamedTuple):
    """Logarithms. A stage's *score* is the exponential of its harmony."""

    harmony: Array  # by stage
    own: Array  # by node: the summed score of its stages
    onward: Array  # by node: the summed score of its children's stages
    total: Array  # by stage: the summed score of its step's candidates
    arriving: Array  # by node: the chance of reaching one of its stages, over that stage's score
    leaving: Array  # by node: the chance of going on from it to a given stage, over that stage's score
    ending: Array  # by stage: the chance that it is the output
    forms: Array  # by form, in the numbering of all words: the chance that the output has it


class StepSums:
    """The passes over some step graphs."""

    def __init__(self, graphs: StepGraphs):
        self.graphs = graphs
        self._finished = graphs.form != UNFINISHED
        self._stages = _Groups(np.arange(len(graphs.node)), graphs.node)
        self._outputs = _Groups(np.flatnonzero(self._finished), graphs.shared_form)
        self._children = _Groups(np.arange(len(graphs.child)), graphs.parent)
        depths = graphs.depth[graphs.parent]
        self._layers = [np.flatnonzero(depths == depth) for depth in range(graphs.depth.max())]
        self._into = [_Groups(arcs, graphs.child) for arcs in self._layers]

    @cached_property
    def _out_of(self) -> list[_Groups]:
        return [_Groups(arcs, self.graphs.parent) for arcs in self._layers]

    def forward(self, weights: Array) -> Forward:
        graphs, node = self.graphs, self.graphs.node
        harmony = -(graphs.violations @ weights)
        own = self._stages.log_sums(harmony)
        onward = np.full_like(own, NOTHING)
        onward[self._children.keys] = self._children.log_sums(own[graphs.child])
        staying = np.where(self._finished, harmony, NOTHING)
        peak = np.maximum(staying.real, onward.real[node])
        total = peak + np.log(np.exp(staying - peak) + np.exp(onward[node] - peak))
        passing = self._stages.log_sums(harmony - total)
        arriving = -own  # which is right for the bare word, and is replaced for all others
        for layer in self._into:
            parents = graphs.parent[layer.members]
            arriving[layer.keys] = layer.log_sums(arriving[parents] + passing[parents])
        ending = arriving[node] + harmony + (staying - total)
        forms = np.full(graphs.first_form[-1], NOTHING, harmony.dtype)
        forms[self._outputs.keys] = self._outputs.log_sums(ending[self._outputs.members])
        return Forward(harmony, own, onward, total, arriving, arriving + passing, ending, forms)

    def visits(self, found: Forward, tokens: Array) -> tuple[Array, Array]:
        """Given the tokens of each form: by stage, the expected derivations through it, and ending there."""
        graphs, node, outputs = self.graphs, self.graphs.node, self._outputs.members
        ends, form = np.zeros_like(found.harmony), graphs.shared_form[outputs]
        ends[outputs] = tokens[form] * np.exp(found.ending[outputs] - found.forms[form])
        entered, left = self._stages.sums(ends), np.zeros_like(found.own)
        for layer in reversed(self._out_of):
            parents, children = graphs.parent[layer.members], graphs.child[layer.members]
            shares = np.exp(found.leaving[parents] - found.arriving[children])
            left[layer.keys] = layer.sums(entered[children] * shares)
            entered[layer.keys] += left[layer.keys]
        shares = np.exp(found.harmony - found.total - (found.leaving - found.arriving)[node])
        return ends + left[node] * shares, ends

    def gradient(self, found: Forward, tokens: Array) -> Array:
        """Of the tokens' log-likelihood: over all steps, the violations expected less those of the choice."""
        graphs, node = self.graphs, self.graphs.node
        visits, ends = self.visits(found, tokens)
        going_on = np.exp(found.onward[node] - found.total)
        sent, offered = self._stages.sums(visits * going_on), np.zeros_like(found.own)
        for layer in self._into:
            parents, children = graphs.parent[layer.members], graphs.child[layer.members]
            offered[layer.keys] = layer.sums(
                sent[parents] * np.exp(found.own[children] - found.onward[parents])
            )
        expected = visits * (1 - going_on) + offered[node] * np.exp(found.harmony - found.own[node])
        return (expected - ends - visits * (graphs.depth[node] > 0)) @ graphs.violations
