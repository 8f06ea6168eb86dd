"""The tuples of arrays that kernels take, and the constants that they freeze.

Each kernel takes them all as one `Work`. Three terms recur. An *agent* is one grammar at work: the
learner's or a teacher's. A word's *usual form* is the one that its teacher gives most often. A *view* is a
subset of a word's arcs: those of the parses of one form, or all of them.

An axis that is *padded* has zeros added, so that it fills whole rows of lanes.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from stressdsl.array_types import Floats, Indices, Integers

Stream = NDArray[np.uint64]  # the four words of a random generator
Index = Any  # a numpy integer; unsigned where possible, which spares the check for negative indices
Flag = Any  # a Python or numpy boolean

# Constants are numpy scalars because numba compiles a function again for each Python literal.
ZERO, ONE = np.uint64(0), np.uint64(1)
YES, NO = np.True_, np.False_

# A view is a set of a word's arcs: those spelling its teacher's usual form, the form just heard, or all.
USUAL, HEARD, ALL = np.uint64(0), np.uint64(1), np.uint64(2)
SAID = ALL  # the row of `Scratch.forms` for the form just produced
LEARNER = ZERO  # the first agent; its teachers follow
PRODUCED, PARSED = ZERO, ONE  # rows of `Scratch.paths`

# So many learners are measured on one word before the next, while the processor remembers its branches.
GROUP = 256
MOST_CANDIDATES = 64  # of a short tableau, so that each has a bit in one integer
EXACT_BITS = 52  # whole numbers of this size add up exactly as floats
STRESS_LEVELS = 3  # what is left of a label on dividing by this is its stress, which is all that is misheard
LABEL_BITS = 2  # for each syllable, when a flattened word's form is packed into one integer
# A noisy grammar samples a parse by evaluating until the form happens to come out (Jarosz 2013).
PARSE_ATTEMPTS = 1000

TYPES, TOKENS = ZERO, ONE  # the two ways of scoring a pattern
TIED = np.uint32(2**32 - 1)  # in place of an arc, or of the labels of a form

SGA, GLA, MAGRI, WINNOW, BATCH, EDCD = range(6)
SHIFT_LEFT, SHIFT_RIGHT, RANDOM, RANDOM_UNSTRESSED, DROP, REPARSE = range(6)


class PackedLattices(NamedTuple):
    """`Lattices`, with what the kernels need to weigh arcs and to draw words."""

    first_state: Indices
    first_arc: Indices
    position: Indices
    source: Indices
    target: Indices
    label: Indices
    kind: Indices
    vectors: Floats  # kind, constraint (padded)
    constraints: int  # how many there are
    length: Indices
    reach: Floats  # word, constraint (padded): the most that two candidates differ by
    # A word's program turns exp(-weight) for each constraint into exp(-cost) for each arc, by products.
    program: Indices  # by word: its first and one past its last step
    steps: Indices  # the two slots that a step multiplies into the next free slot
    slot: Indices  # by arc
    whole: bool  # violations are integers, so that there are programs
    # Walker's alias table over words.
    frequency: Floats
    keep: Floats
    alias: Indices


class ShortTableaux(NamedTuple):
    """The words of one step that have few candidates, again, with eight of their arcs in each row."""

    first_row: Indices  # by word, and one past the last; any other word has no rows
    violations: Floats  # row, constraint, lane
    labels: Floats  # row, lane; -1 in a lane that is left over


class Scratch(NamedTuple):
    """Working memory for learning. Each thread has its own."""

    weights: Floats  # agent, constraint (padded)
    factor: Floats  # agent, slot: 1, then exp(-weight) for each constraint, then a program's products
    version: Integers  # by agent: grows whenever its weights change
    factored: Integers  # by agent: the version that `factor` is for
    evaluated: Integers  # agent, word: the version that `arc_weight`, `mass` and `p_error` reflect
    p_error: Floats  # agent, word: the probability of any form but the usual one
    evaluated_at: Floats  # agent, word, constraint (padded): the weights that `p_error` is for
    bounded: Integers  # agent, word: the version that `ceiling` is for
    ceiling: Floats  # agent, word: `p_error` is now at most this
    arc_weight: Floats  # agent, arc
    mass: Floats  # agent, view, state: the summed weight of the paths on to the end
    members: Indices  # view, arc: from a word's first arc on, the arcs of its view in path order
    members_end: Indices  # view, word
    forms: Indices  # view, word, position
    member_forms: Indices  # the same: the form that `members` is for
    candidates: Floats  # row, lane: the costs or weights in one short tableau
    syllables: Integers  # a form being misheard, with a label for each even if its word is flattened
    varies: NDArray[np.bool_]  # by word: the learner may hear something other than the usual form
    sites: Integers  # word, rule of mishearing: where it applies in the usual form, or -1
    misheard: Indices  # word, rule, position: what the rule always makes of the usual form; TIED if not known
    paths: Indices
    change: Floats  # by constraint (padded)
    values: Floats  # by constraint: the weights of one noisy evaluation
    slot_cost: Floats
    cost: Floats  # by arc
    least: Floats  # by state
    choice: Indices  # by state: the arc that begins its best path, or TIED
    reached: NDArray[np.bool_]  # by state


class NoisyScratch(NamedTuple):
    """Working memory for noisy grammars. A *draw* is eight evaluations' noise, side by side in lanes."""

    noise: Floats  # draw, constraint, lane: standard normal
    values: Floats  # draw, constraint, lane: the weights with that noise
    depth: Floats  # the same, for OT: the bits of this constraint and of all that outrank it
    worth: Floats  # the same: what a violation costs
    perturbed: Integers  # by agent: the version that its draw's values are for
    screened: Integers  # agent, word: the version that `winners` is for
    winners: Floats  # agent, word, lane
    slot_cost: Floats  # slot, lane
    least: Floats  # a word's state, lane
    keys: Floats  # the same
    label_keys: Floats  # position, label: random whole numbers. A form's key is the sum of its labels'
    sampled: Floats  # draw, lane: the keys of the forms that came out, when measuring
    uncounted: Floats  # the same
    branch: Stream  # for breaking a tie


class UpdateRule(NamedTuple):
    """The learner's settings, as numbers."""

    rates: Floats  # by constraint (padded)
    schedule: Floats  # a factor on the rates for each datum; the last one holds from then on
    update: int
    best_parse: bool
    gives_up: bool  # a datum whose form does not come out in PARSE_ATTEMPTS is skipped
    noise: float
    ranked: bool
    bits: Floats  # by constraint: enough to count any difference in its violations
    # By column of the lattices, its constraint. Only a directional one in a long word has several, in order.
    owner: Indices
    has_places: bool  # some constraint has several columns
    samples: int
    criterion: float  # 0 for none
    fixed: Indices  # by fixed ranking: the higher constraint and the lower


class PackedForms(NamedTuple):
    """Listed overt forms, grouped by word."""

    first: Indices  # by word, and one past the last
    labels: Indices  # trial (or one row for all trials), form, position
    share: Floats


class Teaching(NamedTuple):
    """Who teaches the learners, and the rules by which they mishear."""

    listed: PackedForms  # taught when there are no teacher grammars
    grammars: Floats  # trial, teacher, constraint
    mutual: bool
    letters: Indices  # word, syllable
    lengths: Indices  # this field and the next two are those of `Flattened`
    first_form: Indices
    forms: Integers
    accepts: Integers  # rule, letter, label
    shape: Integers  # by rule: optional, repeats, slots, at start, at end, action
    probability: Floats


class PairedLattices(NamedTuple):
    """Each lattice paired with itself on equal labels; arcs are in path order."""

    first_node: Indices  # by word; its last node is the end
    first_arc: Indices  # by word
    arcs: Indices  # source node, target node, and the two arcs paired


class PackedPatterns(NamedTuple):
    """The patterns that learners are compared with."""

    forms: PackedForms  # every form of any of them, once
    first_use: Indices  # by form
    pattern: Indices  # by use
    share: Floats  # by use


class MeasureScratch(NamedTuple):
    """Working memory for measuring. The lanes are learners, and all else is for one word at a time."""

    first_factors: Floats  # agent, eight of a group, slot, lane: 1, then exp(-weight) for each constraint
    factor: Floats  # slot, lane
    mass: Floats  # state, lane
    chance: Floats  # agent, arc, lane: of taking the arc from its state
    node_mass: Floats  # node of the paired lattice, lane
    log_probability: Floats  # target form, lane
    most_probable: Integers  # learner of a group, pattern: how many of the most probable forms it has
    listed_forms: Integers  # by learner of a group: how many most probable forms there are, with ties
    bound: Floats  # by state
    prefix_mass: Floats  # by state
    layer: Indices  # by position: its first state
    next_label: Indices  # by position
    by_label: Floats


class Work(NamedTuple):
    """All that the kernels read and write, apart from the learners' own weights, streams and results."""

    packed: PackedLattices
    tableaux: ShortTableaux
    rules: UpdateRule
    teaching: Teaching
    pairs: PairedLattices
    targets: PackedPatterns
    scratch: Scratch
    noisy: NoisyScratch
    measuring: MeasureScratch


class Measured(NamedTuple):
    """What is found out about each learner. Without patterns to classify by, `scores` has no columns."""

    errors: Floats  # learner, word: the squared error
    accuracy: Floats  # learner, word: the chance of giving the teacher's form
    scores: Floats  # learner, TYPES or TOKENS, pattern: the summed log probability of the pattern's forms
    matched: Integers  # by learner: 1 if its most probable forms are those of some pattern
    forms: Indices  # learner, word, position: its most probable form; no positions unless it is classified
