"""Where two patterns differ, and how often a learner hears the difference."""

from __future__ import annotations

from dataclasses import dataclass

from stressdsl.model import Model
from stressdsl.prosody.patterns.recipes import Forms, Recipe
from stressdsl.result import Result, Tables


@dataclass(frozen=True)
class Contrast:
    """A word that two patterns stress differently."""

    word: str
    first: Forms
    second: Forms
    share: float  # of all data: the word's own share, times the probability on which its forms disagree


@dataclass(frozen=True)
class Difference(Result):
    """The words that tell two patterns apart."""

    first: str
    second: str
    contrasts: tuple[Contrast, ...]  # the most often heard first
    word_count: int  # of those that both languages have

    @property
    def share(self) -> float:
        """The total variation distance between the data that the two patterns give."""
        return sum(contrast.share for contrast in self.contrasts)

    def tables(self) -> Tables:
        return {
            "contrasts": lambda: (
                {
                    "word": one.word,
                    "first": " ~ ".join(one.first),
                    "second": " ~ ".join(one.second),
                    "share": one.share,
                }
                for one in self.contrasts
            )
        }


def diff(model: Model, one: Recipe, other: Recipe) -> Difference:
    """The model's words that the patterns treat differently, with the share of data that tells them apart."""
    # A word that either language lacks is no evidence of a difference.
    shared = [
        (word, frequency)
        for word, frequency in zip(model.space.inputs, model.frequencies, strict=True)
        if not (one.lacks(word) or other.lacks(word))
    ]
    total = sum(frequency for _, frequency in shared) or 1
    contrasts = []
    for word, frequency in shared:
        ours, theirs = one.forms(word), other.forms(word)
        disagreement = 1 - sum(min(share, theirs.get(form, 0.0)) for form, share in ours.items())
        if ours != theirs and disagreement > 1e-12:
            contrasts.append(Contrast(word.name, ours, theirs, disagreement * frequency / total))
    contrasts.sort(key=lambda contrast: -contrast.share)
    return Difference(one.name, other.name, tuple(contrasts), len(shared))
