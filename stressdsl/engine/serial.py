"""Lays step graphs out for the serial kernels."""

from __future__ import annotations

import numpy as np

from stressdsl import limits
from stressdsl.engine.flattening import Flattened
from stressdsl.engine.kernels.layout import LABEL_BITS
from stressdsl.engine.kernels.serial_layout import ANY_FORM, GIVEN, PackedSteps, Steps
from stressdsl.engine.settings import Learner
from stressdsl.lattice.step_graphs import UNFINISHED, StepGraphs, one_step_lattices


def listed_forms(graphs: StepGraphs) -> Flattened:
    """Each word's overt forms without violations, which is all that teachers and mishearing need."""
    forms = [form for own in graphs.forms for form in own]
    nothing = np.zeros((len(forms), graphs.violations.shape[1]))
    return Flattened(
        one_step_lattices(np.diff(graphs.first_form), nothing),
        np.array([len(own[0]) for own in graphs.forms], np.uint32),
        graphs.first_form.astype(np.uint32),
        np.array(
            [sum(label << LABEL_BITS * place for place, label in enumerate(form)) for form in forms], np.int64
        ),
    )


def pack_steps(graphs: StepGraphs, learner: Learner) -> PackedSteps:
    by_child = np.argsort(graphs.child, kind="stable")
    outputs = np.flatnonzero(graphs.form != UNFINISHED)
    outputs = outputs[np.argsort(graphs.shared_form[outputs], kind="stable")]
    places = (
        graphs.first_node,
        graphs.first_form,
        graphs.first_child,
        graphs.child,
        np.searchsorted(graphs.child[by_child], np.arange(len(graphs.depth) + 1)),
        graphs.parent[by_child],
        graphs.first_stage,
        graphs.node,
        graphs.shared_form,
        np.searchsorted(graphs.shared_form[outputs], np.arange(graphs.first_form[-1] + 1)),
        outputs,
    )
    arrays = [
        *(np.ascontiguousarray(one, np.int64) for one in places),
        np.ascontiguousarray(graphs.violations),
    ]
    return PackedSteps._make([*arrays, learner.grammar != "maxent", learner.follows_serial_gradient])


def step_effort(graphs: StepGraphs, frequency: np.ndarray) -> float:
    """About how many candidates one derivation weighs, over words of these frequencies."""
    first_steps = np.diff(graphs.first_child)[graphs.first_node[:-1]]
    return float((first_steps * graphs.depth[graphs.first_node[1:] - 1]) @ frequency)


def new_steps(graphs: PackedSteps) -> Steps:
    """With fresh working memory, which goes with one `Work`."""
    stages, constraints = graphs.violations.shape
    nodes, words, forms = len(graphs.first_stage) - 1, len(graphs.first_node) - 1, graphs.first_form[-1]
    own = np.zeros((3, nodes))
    own[GIVEN] = -np.inf
    return Steps(
        graphs,
        score=np.zeros((3, stages)),
        total=np.zeros((3, stages)),
        own=own,
        onward=np.zeros((3, nodes)),
        user=np.zeros(2, np.int64),
        stamp=np.zeros(2, np.int64),
        own_stamp=np.zeros((2, nodes), np.int64),
        onward_stamp=np.zeros((2, nodes), np.int64),
        marked=np.full(words, ANY_FORM),
        goes_on=np.zeros(nodes, np.bool_),
        ancestors=np.zeros(nodes, np.int64),
        ancestors_end=graphs.first_node[:-1].copy(),
        reached=np.zeros(nodes, np.bool_),
        leaving=np.zeros(nodes),
        chance=np.zeros((2, forms)),
        log_chance=np.zeros(forms),
        order=np.zeros(constraints, np.int64),
        erred_under=np.zeros(constraints),
        paths=np.zeros((2, limits.SERIAL_SYLLABLES + 2), np.int64),
    )
