"""A setup: everything that the learners of one run share, packed for the kernels."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, get_args

import numpy as np

from stressdsl.array_types import Floats
from stressdsl.engine import packing
from stressdsl.engine.flattening import Flattened, flatten
from stressdsl.engine.kernels.layout import (
    EXACT_BITS,
    TOKENS,
    TYPES,
    PackedLattices,
    PackedPatterns,
    PairedLattices,
    ShortTableaux,
    Teaching,
    UpdateRule,
)
from stressdsl.engine.kernels.serial_layout import PackedSteps
from stressdsl.engine.products import BITS
from stressdsl.engine.serial import listed_forms, pack_steps, step_effort
from stressdsl.engine.settings import Action, EncodedPattern, Learner, Mishearing, Update
from stressdsl.engine.streams import digest
from stressdsl.lattice.lattices import Lattices
from stressdsl.lattice.places import in_small_numbers
from stressdsl.lattice.step_graphs import StepGraphs
from stressdsl.lattice.trellis import whole_columns


@dataclass(frozen=True, eq=False)
class Setup:
    """All that learners of one model share, as arrays."""

    flat: Flattened
    packed: PackedLattices
    tableaux: ShortTableaux
    pairs: PairedLattices
    targets: PackedPatterns
    pattern_count: int
    scoring: int  # TYPES or TOKENS: the scores by which learners are classified
    learner: Learner
    rules: UpdateRule
    channel: Teaching  # with the rules of mishearing, and no teacher yet
    overt: PackedLattices | None  # for drawing random teachers
    fingerprint: str  # of all that learning depends on, which leaves out the patterns
    arcs_per_datum: float
    steps: PackedSteps | None = None  # of a serial GEN, whose `packed` lattices only list the overt forms

    @property
    def arc_count(self) -> int:
        """Of all words: a measure of the work of measuring a learner."""
        if self.steps is None:
            return len(self.packed.target)
        return 4 * (len(self.steps.child) + len(self.steps.node))  # serial learners are not measured in lanes


def prepare(
    lattices: Lattices,
    frequencies: Sequence[float],
    learner: Learner,
    patterns: Sequence[EncodedPattern] = (),
    *,
    schedule: Floats | None = None,
    mishearings: Sequence[Mishearing] = (),
    letters: Sequence[Sequence[int]] = (),
    random_teachers: bool = False,
    by_tokens: bool = False,
    flat: Flattened | None = None,
) -> Setup:
    """Packs a model's numbers for the kernels. `letters` spells each word, for the mishearing rules.

    Lattices that are flattened already come with their `flat`.
    """
    if lattices.widths:
        lattices = in_small_numbers(lattices, whole_columns(lattices)[0], 2 ** (BITS - 1))
    flat = flat or flatten(lattices)
    packed = packing.pack_lattices(flat.lattices, frequencies)
    rules = _pack_rules(packed, learner, schedule, [len(columns) for columns in lattices.columns])
    channel = _pack_channel([rule for rule in mishearings if rule.probability], letters, flat)
    arcs = np.diff(packed.first_arc[packed.first_state])
    effort = arcs.sum() if learner.update == "batch" else arcs @ packed.frequency
    candidates = lattices.first_arc, lattices.target, lattices.label, lattices.vectors, lattices.kind
    learning = learner.starts, learner.grammar, learner.update, learner.parse, rules.noise
    updating = rules.rates[: len(learner.rates)], rules.schedule, *learner.fixed_rankings
    overt = packing.overt_lattices(flat.lattices) if random_teachers else None
    return Setup(
        flat,
        packed,
        packing.pack_tableaux(flat.lattices),
        packing.pair_lattices(flat.lattices),
        packing.pack_targets([flat.relabelled(pattern) for pattern in patterns], lattices.word_count),
        len(patterns),
        int(TOKENS if by_tokens else TYPES),
        learner,
        rules,
        Teaching(packing.pack_forms(()), np.zeros((0, 0, 0)), False, *channel),
        packing.pack_lattices(overt, frequencies) if overt else None,
        digest(*candidates, packed.frequency, *learning, *updating, *channel),
        float(effort + 20) * (1 if learner.grammar == "maxent" else 2 if rules.best_parse else 16),
    )


def prepare_serial(
    graphs: StepGraphs,
    frequencies: Sequence[float],
    learner: Learner,
    patterns: Sequence[EncodedPattern],
    **options: Any,
) -> Setup:
    """The same for a serial GEN."""
    flat, steps = listed_forms(graphs), pack_steps(graphs, learner)
    setup = prepare(flat.lattices, frequencies, learner, patterns, flat=flat, **options)
    rules = setup.rules._replace(bits=np.ones(len(learner.rates)))  # a ranking needs only its order
    effort = step_effort(graphs, setup.packed.frequency) + 20
    return replace(
        setup,
        steps=steps,
        rules=rules,
        fingerprint=digest(setup.fingerprint, *steps),
        arcs_per_datum=effort * (16 if learner.grammar == "maxent" or rules.best_parse else 256),
    )


def _pack_rules(
    packed: PackedLattices, learner: Learner, schedule: Floats | None, widths: Sequence[int]
) -> UpdateRule:
    reach = packed.reach.max(axis=0)[: packed.constraints]
    return UpdateRule(
        packing.padded(np.array(learner.rates, np.float64), packed.constraints),
        np.ones(1) if schedule is None else np.array(schedule, np.float64),
        get_args(Update).index(learner.update),
        learner.parse == "best",
        learner.parse == "resampled",
        float(learner.noise),
        learner.grammar == "stochastic_ot",
        np.ceil(np.log2(reach + 1)) if packed.whole else np.full(len(reach), float(EXACT_BITS)),
        np.repeat(np.arange(len(widths), dtype=np.uint32), widths),
        len(widths) < packed.constraints,
        learner.samples,
        float(learner.criterion or 0),
        np.array(learner.fixed_rankings, np.uint32).reshape(-1, 2),
    )


def _pack_channel(
    rules: Sequence[Mishearing], letters: Sequence[Sequence[int]], flat: Flattened
) -> tuple[np.ndarray, ...]:
    spelling = np.zeros((len(letters), max(map(len, letters))) if rules else (0, 0), np.uint32)
    for row, word in zip(spelling, letters, strict=False):
        row[: len(word)] = word
    shapes = [
        (r.optional, r.repeats, r.slots, r.at_start, r.at_end, get_args(Action).index(r.action))
        for r in rules
    ]
    return (
        spelling,
        flat.lengths,
        flat.first_form,
        flat.forms,
        np.array([rule.accepts for rule in rules], np.int64) if rules else np.zeros((0, 0, 0), np.int64),
        np.array(shapes, np.int64).reshape(-1, 6),
        np.array([rule.probability for rule in rules], np.float64),
    )
