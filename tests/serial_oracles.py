"""Directional and serial evaluation by brute force, on parses as text. Violations come from `marks`."""

import re
from collections import defaultdict
from dataclasses import replace
from functools import cache
from itertools import permutations

import numpy as np

import stressdsl
from stressdsl.engine.serial_reference import ListedSteps
from stressdsl.prosody.notation import read_parse
from tests import oracles

GENS = [
    "primary = none; stresses = 0..",
    "",
    "heard = primary",
    "foot_size = 1..3; primary = none",
    "foot_size = 2; primary = none; stresses = 0..",
    "feet = none",
    "feet = none; primary = none; stresses = 0..2",
    "stresses = 1",
    "stresses = 2..3",
]
BANS = [
    "*[stressed stressed]",
    "*[unstressed unstressed]",
    "*[unstressed]",
    "*[stressed]",
    "*[heavy&unstressed]",
    "*[stressed #]",
    "*[# unstressed]",
    "*[primary any]",
    "*[stressed any* primary]",
    "*[unstressed unstressed] unless [_ stressed]",
    "align primary left",
    "align stressed right",
    "window stressed within 2 from right",
    "0.5 * *[unstressed] + *[secondary]",
]
FOOT_BANS = [
    "*[unfooted]",
    "*[unfooted]",
    "*[( any{0,1} stressed )]",
    "*[( stressed any{0,1} )]",
    "*[any ) ( any]",
    "*[( any )]",
    "align foot left",
    "align foot right",
]


def random_model(random, *, serial=True, directional=True, constraints=4, longest=4, extra=""):
    gen = random.choice(GENS)
    words = sorted({"".join(random.choices("LLH", k=length)) for length in range(2, longest + 1)})
    pool = BANS if "feet = none" in gen else BANS + 2 * FOOT_BANS
    pool = [one for one in pool if "primary = none" not in gen or "secondary" not in one]
    edges = ["", " from left", " from right"] if directional else [""]
    lines = [f"constraint C{n} = {random.choice(pool)}{random.choice(edges)}" for n in range(constraints)]
    text = f"gen {{ {gen} }}\nwords {{ list = {{ {', '.join(words)} }} }}\n" + "\n".join([*lines, extra])
    return stressdsl.loads(text, {"serial": "yes" if serial else "no"}).model


def with_patterns(model, languages):
    """Each language has a form, or several that are equally likely, for every word."""
    patterns = [
        f"pattern P{n} {{ forms {{ "
        + ", ".join(
            f"{word}: {{" + ", ".join(f'"{form}": 1' for form in sorted(forms)) + "}"
            for word, forms in zip(model.words, language, strict=True)
        )
        + " } }"
        for n, language in enumerate(languages)
    ]
    return stressdsl.loads("\n".join([model.origin.source.text, *patterns]), model.origin.overrides).model


def _feet(gen, parse):
    """Each foot's first syllable, with its text at one level of stress."""
    pieces = re.findall(r"\(\d+\)|\d" if gen.feet else r"\d", parse.replace("2", "1"))
    starts = np.cumsum([0] + [len(oracles.overt(piece)) for piece in pieces])
    return frozenset(
        (int(start), piece) for start, piece in zip(starts, pieces, strict=False) if piece != "0"
    )


@cache
def steps_of(gen, length):
    """By stage, the candidates of its step. A stage is any parse that has some of the feet of an output."""
    outputs = oracles.all_parses(gen, length)
    relaxed = replace(gen, stresses=(0, gen.most_stresses))
    finals = {_feet(gen, parse) for parse in outputs}
    feet = {parse: _feet(gen, parse) for parse in ["0" * length, *oracles.all_parses(relaxed, length)]}
    feet = {parse: own for parse, own in feet.items() if any(own <= final for final in finals)}
    return {
        stage: [stage] * (stage in outputs)
        + [other for other, more in feet.items() if own < more and len(more) == len(own) + 1]
        for stage, own in feet.items()
    }


class BruteForce:
    def __init__(self, model):
        self.model, self.gen = model, model.space.gen
        self.scores = cache(self._scores)

    def _scores(self, word, parse):
        """By constraint, something that is less for a better candidate."""
        syllables = self.model.space.syllables(self.model.space.read_word(word), read_parse(parse))
        scores = []
        for constraint in self.model.space.constraints:
            places = [0] * (len(word) + 1)
            for start, end, count in constraint.marks(syllables):
                places[{None: 0, "left": end, "right": len(word) - start}[constraint.direction]] += count
            scores.append(tuple(round(count, 9) for count in places))
        return scores

    def counts(self, word, parse):
        return np.array([sum(places) for places in self.scores(word, parse)], float)

    def heard(self, parse):
        return self.gen.heard(oracles.overt(parse))

    def outputs(self, word, badness):
        """The parses that come out, with every tie followed."""

        def best(candidates):
            least = min(badness(word, one) for one in candidates)
            return [one for one in candidates if badness(word, one) == least]

        if not self.gen.serial:
            return frozenset(best(oracles.all_parses(self.gen, len(word))))
        steps, found, waiting = steps_of(self.gen, len(word)), set(), {"0" * len(word)}
        while waiting:
            winners = {stage: best(steps[stage]) for stage in waiting}
            found |= {stage for stage in waiting if stage in winners[stage]}
            waiting = {one for stage in waiting for one in winners[stage] if one != stage}
        return frozenset(found)

    def ranked(self, order):
        badness = cache(lambda word, parse: [self.scores(word, parse)[one] for one in order])
        return tuple(self.outputs(word, badness) for word in self.model.words)

    def weighted(self, weights):
        badness = cache(lambda word, parse: round(float(self.counts(word, parse) @ weights), 9))
        return tuple(self.outputs(word, badness) for word in self.model.words)

    def overt(self, language):
        return tuple(frozenset(map(self.heard, parses)) for parses in language)

    def rankings(self, constraints=None):
        """By total ranking that keeps to the fixed ones, its outputs."""
        fixed = self.model.learner.fixed_rankings
        orders = permutations(range(len(self.model.constraints)) if constraints is None else constraints)
        return {
            order: self.ranked(order)
            for order in orders
            if constraints is not None or all(order.index(one) < order.index(other) for one, other in fixed)
        }

    def derivations(self, word, weights):
        """Every derivation, with its last stage twice, and its probability in serial MaxEnt."""
        steps = steps_of(self.gen, len(word))

        @cache
        def onward(stage):
            harmony = np.array([-self.counts(word, one) @ weights for one in steps[stage]])
            chances = np.exp(harmony - np.logaddexp.reduce(harmony))
            return [
                ((stage, *rest), chance * later)
                for one, chance in zip(steps[stage], chances, strict=True)
                for rest, later in ([((stage,), 1.0)] if one == stage else onward(one))
            ]

        return onward("0" * len(word))

    def chances(self, word, weights, by=str):
        found = defaultdict(float)
        for stages, chance in self.derivations(word, weights):
            found[by(stages[-1])] += chance
        return found

    def listing(self, word):
        steps = steps_of(self.gen, len(word))
        stages = list(steps)
        by_constraint = zip(*(self.scores(word, stage) for stage in stages), strict=True)
        columns = [
            [sorted(set(scores)).index(one) if constraint.direction else sum(one) for one in scores]
            for constraint, scores in zip(self.model.space.constraints, by_constraint, strict=True)
        ]
        return ListedSteps(
            np.array(columns, float).T,
            [self.heard(stage) if stage in steps[stage] else None for stage in stages],
            [list(map(stages.index, steps[stage])) for stage in stages],
        )
