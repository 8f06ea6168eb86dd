"""Measuring serial grammars: exactly in MaxEnt, and by deriving each word many times if there is noise."""

from __future__ import annotations

import math

import numpy as np

from stressdsl.array_types import Floats
from stressdsl.engine.kernels.classifying import some_pattern_has_all, tally_word
from stressdsl.engine.kernels.compiling import called, entry, inlined
from stressdsl.engine.kernels.extents import all_words, extent
from stressdsl.engine.kernels.lanes import LANES
from stressdsl.engine.kernels.layout import (
    LEARNER,
    NO,
    ONE,
    PRODUCED,
    TIED,
    ZERO,
    Index,
    Measured,
    Stream,
    Work,
)
from stressdsl.engine.kernels.passes import TIE, set_weights
from stressdsl.engine.kernels.references import by_address
from stressdsl.engine.kernels.serial import listed_form
from stressdsl.engine.kernels.serial_layout import ANY_FORM, Steps
from stressdsl.engine.kernels.serial_maxent import (
    arcs_from,
    log_add,
    log_probability,
    log_sum,
    prepare_step,
    row_of,
    stages_of,
)
from stressdsl.engine.kernels.serial_winners import best_derivation, use_lane
from stressdsl.engine.kernels.winners import redraw

NEGLIGIBLE = -36.0  # the log of a chance that rounding would lose beside 1
NODES_FOR_A_FORM = 30  # about how many nodes of the whole pass cost as much as the pass for one form


@inlined
def _forms_of(steps: Steps, word: Index) -> range:
    return range(steps.graphs.first_form[word], steps.graphs.first_form[word + ONE])


@inlined
def _has_many_targets(work: Work, steps: Steps, word: Index) -> bool:
    """A pattern's score needs its form's chance, however small. For many forms, one whole pass is quicker."""
    nodes = steps.graphs.first_node[word + ONE] - steps.graphs.first_node[word]
    return len(extent(work.targets.forms.first, word)) * NODES_FOR_A_FORM > nodes


@called
def _sum_derivations(work: Work, steps: Steps, agent: Index, word: Index, floor: float) -> None:
    """Forward pass: each form's chance. It goes no further where the log chance is below the floor."""
    graphs, row, first = steps.graphs, row_of(agent), steps.graphs.first_node[word]
    for form in _forms_of(steps, word):
        steps.log_chance[form] = -math.inf
    steps.reached[first] = True
    for node in range(first, graphs.first_node[word + ONE]):
        steps.leaving[node] = -math.inf
        if not steps.reached[node]:
            continue
        steps.reached[node] = False
        arriving = log_sum(
            steps.leaving, graphs.parent, range(graphs.first_parent[node], graphs.first_parent[node + 1])
        )
        if node > first and arriving + steps.own[row, node] < floor:
            continue
        prepare_step(work, steps, agent, node)
        arriving = arriving if node > first else -steps.own[row, node]
        for stage in stages_of(steps, node):
            score, form = steps.score[row, stage], graphs.form[stage]
            passing = arriving + score - steps.total[row, stage]
            steps.leaving[node] = log_add(steps.leaving[node], passing)
            if form >= 0:
                steps.log_chance[form] = log_add(steps.log_chance[form], passing + score)
        for arc in arcs_from(steps, node):
            child = steps.graphs.child[arc]
            steps.reached[child] = True
    for form in _forms_of(steps, word):
        steps.chance[agent, form] = (
            math.exp(steps.log_chance[form]) if steps.log_chance[form] > floor else 0.0
        )


@called
def _sample_derivations(work: Work, steps: Steps, agent: Index, stream: Stream) -> None:
    """Each form's share of the samples. All words get the same noise, which leaves each estimate unbiased."""
    for form in range(steps.chance.shape[1]):
        steps.chance[agent, form] = 0.0
    for sample in range(work.rules.samples):
        if sample % LANES == 0:
            redraw(work, agent, ZERO, stream)
        use_lane(work, steps, np.int64(sample % LANES))
        for word in all_words(work):
            form = best_derivation(work, steps, word, ANY_FORM, NO, steps.paths[PRODUCED], stream)
            steps.chance[agent, form] += 1.0 / work.rules.samples


@called
def _agreement(work: Work, steps: Steps, one: Index, other: Index, word: Index) -> float:
    """The chance that two derivations give the same form. A sample is not compared with itself."""
    total, samples = 0.0, work.rules.samples
    for form in _forms_of(steps, word):
        total += steps.chance[one, form] * steps.chance[other, form]
    return (total * samples - 1.0) / (samples - 1.0) if steps.graphs.is_noisy and one == other else total


@called
def _compare_with_teacher(work: Work, steps: Steps, trial: Index, word: Index, found: Measured) -> None:
    listed, taught, shared = work.teaching.listed, 0.0, 0.0
    if work.teaching.grammars.shape[1]:
        taught, shared = _agreement(work, steps, ONE, ONE, word), _agreement(work, steps, LEARNER, ONE, word)
    else:
        for form in extent(listed.first, word):
            taught += listed.share[form] ** 2
            shared += (
                listed.share[form]
                * steps.chance[LEARNER, listed_form(work, steps, listed, trial, form, word)]
            )
    error = _agreement(work, steps, LEARNER, LEARNER, word) - 2.0 * shared + taught
    found.errors[trial, word] = error if steps.graphs.is_noisy else max(error, 0.0)
    found.accuracy[trial, word] = shared


@called
def _classify(work: Work, steps: Steps, trial: Index, word: Index, found: Measured) -> None:
    """Scores the word's form in each pattern, and finds the learner's most probable one."""
    targets, chance, samples, lane = (
        work.targets.forms,
        steps.chance[LEARNER],
        work.rules.samples,
        np.int64(0),
    )
    best = steps.graphs.first_form[word]
    for form in _forms_of(steps, word):
        best = form if chance[form] > chance[best] else best
    nearly, tied = chance[best] * (1.0 - TIE), 0
    for form in _forms_of(steps, word):
        tied += chance[form] >= nearly
    found.forms[trial, word, 0] = best - steps.graphs.first_form[word] if tied == 1 else np.int64(TIED)
    for target in extent(targets.first, word):
        form = listed_form(work, steps, targets, trial, target, word)
        log_chance = steps.log_chance[form]
        if steps.graphs.is_noisy:
            log_chance = math.log((chance[form] * samples + 0.5) / (samples + 1.0))
        elif not _has_many_targets(work, steps, word):
            log_chance = log_probability(work, steps, LEARNER, word, form)
        work.measuring.log_probability[target - np.uint64(targets.first[word]), lane] = log_chance
        tied -= chance[form] >= nearly
    tally_word(work, word, lane, found.scores[trial])
    work.measuring.listed_forms[lane] += tied  # the likeliest forms that no pattern has


@entry
def measure(work: Work, steps: Steps, weights: Floats, streams: Stream, found: Measured) -> None:
    """Fills those fields of `found` that have room."""
    work, steps, found = by_address(work), by_address(steps), by_address(found)
    has_teacher = work.teaching.grammars.shape[1] > 0 and found.errors.shape[1] > 0
    classifies = found.forms.shape[2] > 0
    for trial in range(np.uint64(weights.shape[0])):
        for agent in range(np.uint64(2 if has_teacher else 1)):
            set_weights(work, agent, work.teaching.grammars[trial, 0] if agent else weights[trial])
            if steps.graphs.is_noisy:
                _sample_derivations(work, steps, agent, streams[trial])
        for word in all_words(work):
            if has_teacher and not steps.graphs.is_noisy:
                _sum_derivations(work, steps, ONE, word, NEGLIGIBLE)
            if not steps.graphs.is_noisy:
                is_whole = classifies and _has_many_targets(work, steps, word)
                _sum_derivations(work, steps, LEARNER, word, -math.inf if is_whole else NEGLIGIBLE)
            if found.errors.shape[1]:
                _compare_with_teacher(work, steps, trial, word, found)
            if classifies:
                _classify(work, steps, trial, word, found)
        found.matched[trial] = some_pattern_has_all(work, np.int64(0))
