"""What learners become: their commonest languages, named where some pattern has the same forms."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache

import numpy as np

from stressdsl.engine.flattening import Flattened
from stressdsl.engine.kernels.layout import TIED
from stressdsl.estimates import Estimate, shares
from stressdsl.model import Model, Pattern
from stressdsl.model.catalogue import Catalogue, matcher
from stressdsl.simulation.results import Outcome
from stressdsl.simulation.tallies import Tally

MOST_REPORTED = 50  # for one teacher
MOST_FORMS = 200_000  # reported for one run


def outcomes_of(
    tallies: Mapping[str, Tally], model: Model, flat: Flattened, catalogue: Catalogue, population: int = 1
) -> dict[str, list[Outcome]]:
    """An agent of a population counts for its fraction of a chain."""
    room = max(1, min(MOST_REPORTED, MOST_FORMS // (len(tallies) * len(model.words))))
    patterns: dict[tuple[str, ...], str] = {}
    for one in (*model.patterns, *model.teachers):
        if isinstance(one, Pattern) and one.is_categorical:
            patterns.setdefault(tuple(next(iter(forms), "") for forms in one.forms.values()), one.name)
    counted = {name for one in model.plan.observed if one.count for name in one.patterns}

    space = model.space
    known = matcher(catalogue, space.with_syllables()) if space.has_syllables else lambda forms: []

    @cache
    def described(labels: bytes) -> tuple[dict[str, str], str | None, list[str]]:
        rows = np.frombuffer(labels, np.uint32).reshape(len(model.words), -1).tolist()
        forms = {
            word: "tie" if row[0] == TIED else model.space.decode(number, flat.original_labels(number, row))
            for number, (word, row) in enumerate(zip(model.words, rows, strict=True))
        }
        name = patterns.get(tuple(forms.values()))
        if name in counted:
            return forms, name, ["observed"]
        matches = known(forms)
        sources = dict.fromkeys(source for match in matches for source in match.sources)
        return forms, name or (matches[0].name if matches else None), list(sources)

    found: dict[str, list[Outcome]] = {}
    for teacher, tally in tallies.items():
        commonest = tally.outcomes.counts.most_common(room)
        counts = np.array([count for _, count in commonest]) / population
        lows = shares(counts, tally.count)
        highs = shares(counts + tally.outcomes.most_missed / population, tally.count)
        found[teacher] = []
        for (labels, _), low, high in zip(commonest, lows, highs, strict=True):
            forms, name, attested = described(labels)
            found[teacher].append(Outcome(forms, name, Estimate(low.value, low.low, high.high), attested))
    return found
