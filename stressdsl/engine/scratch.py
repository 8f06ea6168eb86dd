"""The working memory that kernels need. They allocate none of their own."""

from __future__ import annotations

import numpy as np

from stressdsl import limits
from stressdsl.array_types import Floats, Indices
from stressdsl.engine.kernels.lanes import LANES
from stressdsl.engine.kernels.layout import (
    ALL,
    EXACT_BITS,
    GROUP,
    MOST_CANDIDATES,
    TIED,
    MeasureScratch,
    NoisyScratch,
    PackedLattices,
    Scratch,
    Work,
)
from stressdsl.engine.packing import aligned
from stressdsl.engine.setup import Setup


def new_work(setup: Setup, agents: int, draws: int) -> Work:
    """With room for so many grammars, and so many draws of noise."""
    packed = setup.packed
    memory = _scratch(setup, agents), _noisy_scratch(packed, agents, draws), _measure_scratch(setup)
    return Work(packed, setup.tableaux, setup.rules, setup.channel, setup.pairs, setup.targets, *memory)


def _slots(packed: PackedLattices) -> int:
    return 1 + int(max(packed.vectors.shape[1] + np.diff(packed.program).max(), packed.slot.max()))


def _widest(firsts: Indices) -> int:
    return int(np.diff(firsts).max(initial=0))


def _lanes(*shape: int) -> Floats:
    return aligned(*shape, LANES)


def _scratch(setup: Setup, agents: int) -> Scratch:
    packed = setup.packed
    words, states, arcs = len(packed.length), len(packed.position), len(packed.target)
    padded, longest, slots = packed.vectors.shape[1], int(packed.length.max()), _slots(packed)
    scratch = Scratch(
        weights=aligned(agents, padded),
        factor=np.ones((agents, slots)),
        version=np.zeros(agents, np.int64),
        factored=np.zeros(agents, np.int64),
        evaluated=np.full((agents, words), -1),
        p_error=np.ones((agents, words)),
        evaluated_at=aligned(agents, words, padded),
        bounded=np.full((agents, words), -1),
        ceiling=np.zeros((agents, words)),
        arc_weight=np.zeros((agents, arcs)),
        mass=np.zeros((agents, 3, states)),
        members=np.zeros((3, arcs), np.uint32),
        members_end=np.zeros((3, words), np.uint32),
        forms=np.zeros((3, words, longest), np.uint32),
        member_forms=np.full((3, words, longest), TIED),
        candidates=_lanes(MOST_CANDIDATES // LANES),
        syllables=np.zeros(limits.SYLLABLES, np.int64),
        varies=np.zeros(words, np.bool_),
        sites=np.zeros((words, len(setup.channel.probability)), np.int64),
        misheard=np.full((words, len(setup.channel.probability), longest), TIED),
        paths=np.zeros((2, longest), np.uint32),
        change=aligned(padded),
        values=np.zeros(packed.constraints),
        slot_cost=np.zeros(slots),
        cost=np.zeros(arcs),
        least=np.zeros(states),
        choice=np.zeros(states, np.uint32),
        reached=np.zeros(states, np.bool_),
    )
    scratch.mass[:, :, packed.first_state[1:] - 1] = 1
    scratch.members[ALL] = np.arange(arcs)
    scratch.members_end[ALL] = packed.first_arc[packed.first_state[1:]]
    return scratch


def _noisy_scratch(packed: PackedLattices, agents: int, draws: int) -> NoisyScratch:
    words, constraints, states = len(packed.length), packed.constraints, _widest(packed.first_state)
    # The keys are small enough for a whole word's to add up exactly.
    keys = np.random.default_rng(0).integers(
        2**EXACT_BITS // limits.SYLLABLES, size=(packed.length.max(), packed.label.max() + 1)
    )
    return NoisyScratch(
        noise=_lanes(draws, constraints + constraints % 2),
        values=_lanes(draws, constraints),
        depth=_lanes(draws, constraints),
        worth=_lanes(draws, constraints),
        perturbed=np.full(agents, -1),
        screened=np.full((agents, words), -1),
        winners=_lanes(agents, words),
        slot_cost=_lanes(_slots(packed)),
        least=_lanes(states),
        keys=_lanes(states),
        label_keys=keys.astype(np.float64),
        sampled=_lanes(draws),
        uncounted=_lanes(draws),
        branch=np.zeros(4, np.uint64),
    )


def _measure_scratch(setup: Setup) -> MeasureScratch:
    packed, positions = setup.packed, int(setup.packed.length.max()) + 2
    return MeasureScratch(
        first_factors=_lanes(2, GROUP // LANES, 1 + packed.constraints),
        factor=_lanes(_slots(packed)),
        mass=_lanes(_widest(packed.first_state)),
        chance=_lanes(2, _widest(packed.first_arc[packed.first_state])),
        node_mass=_lanes(_widest(setup.pairs.first_node)),
        log_probability=_lanes(_widest(setup.targets.forms.first)),
        most_probable=np.zeros((GROUP, setup.pattern_count), np.int64),
        listed_forms=np.zeros(GROUP, np.int64),
        bound=np.zeros(len(packed.position)),
        prefix_mass=np.zeros(len(packed.position)),
        layer=np.zeros(positions, np.uint32),
        next_label=np.zeros(positions, np.uint32),
        by_label=np.zeros(packed.label.max() + 1),
    )
