"""What the serial kernels take beside a `Work`, whose lattices list each word's overt forms in one step."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from stressdsl.array_types import Floats, Integers

# Rows of the sums over stages and nodes: the first agent's, any other agent's, and those given a heard form.
FIRST, OTHER, GIVEN = np.int64(0), np.int64(1), np.int64(2)
ANY_FORM = np.int64(-1)


class PackedSteps(NamedTuple):
    """`StepGraphs`, with the forms of all words numbered together."""

    first_node: Integers  # by word, and one past the last
    first_form: Integers  # the same
    first_child: Integers  # by node, and one past the last
    child: Integers
    first_parent: Integers  # the same
    parent: Integers
    first_stage: Integers  # the same
    node: Integers  # by stage
    form: Integers  # by stage; below 0 if a derivation cannot end there
    first_output: Integers  # by form, and one past the last
    output: Integers  # the stages that have it
    violations: Floats  # stage, constraint
    is_noisy: bool
    follows_gradient: bool  # otherwise an update compares the two candidates of one step


class Steps(NamedTuple):
    """The graphs, with working memory. A stage's *score* is exp(harmony), and is held as its logarithm."""

    graphs: PackedSteps
    score: Floats  # row, stage
    total: Floats  # row, stage: over the candidates of its step
    own: Floats  # row, node: over its stages
    onward: Floats  # row, node: over its children's stages
    user: Integers  # by row: the agent that used it last, with the version of its weights
    stamp: Integers  # by row: grows whenever that changes
    own_stamp: Integers  # row, node: the stamp that `score` and `own` are for
    onward_stamp: Integers  # row, node: the same for `onward` and `total`
    marked: Integers  # by word: the form that the next three fields are for
    goes_on: NDArray[np.bool_]  # by node: a further step can lead to that form
    ancestors: Integers  # from a word's first node on: the nodes that can lead to it, deepest first
    ancestors_end: Integers  # by word
    reached: NDArray[np.bool_]  # by node; all false between passes
    leaving: Floats  # by node: the log chance of going on from it to a stage, over that stage's score
    chance: Floats  # agent, form
    log_chance: Floats  # by form
    order: Integers  # the constraints, from the highest down
    erred_under: Floats  # by constraint: the values of the evaluation that made the error
    paths: Integers  # PRODUCED or PARSED, step: a derivation's stages, with the last one twice
