"""The ways to divide a sample of languages by descent and by area."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np

from stressdsl.array_types import Floats
from stressdsl.errors import StressError
from stressdsl.model.samples import Language, LanguageSample, genetic_classes

EARTH_RADIUS_KM = 6371.0
DEFAULT_RADIUS_KM = 500.0
# A smaller circle would hold too few of the points for its area to be measured well.
MIN_RADIUS_KM = 100.0
_POINTS_ON_SPHERE = 1_000_000


@dataclass(frozen=True, eq=False)
class Division:
    """A sample divided into classes, each with a size, a chance of being drawn and its shares of values.

    `shares` has a row per class and a column per value, then one for languages that are not counted.
    """

    label: str
    values: tuple[str, ...]
    names: tuple[str, ...]
    sizes: np.ndarray
    chances: Floats
    shares: Floats
    left_out: int

    def balanced_counts(self) -> dict[str, float]:
        """Counts in which each class has one vote on average, split equally among its languages."""
        votes = len(self.names) * self.chances @ self.shares
        return dict(zip(self.values, votes[:-1].tolist(), strict=True))


def by_descent(sample: LanguageSample, depth: int = 1) -> Division:
    """Classes at a genetic depth, 1 being the family. A shorter classification keeps its last class."""
    if not any(language.classification for language in sample.languages):
        hint = "Name the columns that hold it with --classification. `stats counts --raw` needs none."
        raise StressError("no language has a genetic classification", hint=hint)
    if depth < 1:
        raise StressError(f"genetic depth starts at 1, the family, so it cannot be {depth}")
    classes = genetic_classes(sample, depth).values()
    names = [next(filter(None, reversed(each[0].classification[:depth])), each[0].id) for each in classes]
    return _division(f"depth {depth}", sample, names, list(classes))


def by_area(sample: LanguageSample) -> Division:
    """Named areas, such as macroareas. Languages without one are left out."""
    areas = defaultdict(list)
    for language in sample.languages:
        if language.area:
            areas[language.area].append(language)
    if not areas:
        raise StressError("no language has an area", hint="Name the column that holds it with --area.")
    return _division("areas", sample, list(areas), list(areas.values()))


def by_location(sample: LanguageSample, radius: float = DEFAULT_RADIUS_KM) -> Division:
    """Places, each as likely as a random point on the globe is to be nearest it and within `radius` km.

    Without a limit (`math.inf`), islands stand for whole oceans. Languages without coordinates are left out.
    """
    from scipy.spatial import KDTree

    if not radius >= MIN_RADIUS_KM:
        raise StressError(f"the radius must be at least {MIN_RADIUS_KM:g} km, not {radius:g}")
    places = defaultdict(list)
    for language in sample.languages:
        if language.location:
            places[language.location].append(language)
    if not places:
        hint = "Head two columns `latitude` and `longitude`, or use --by area or --by descent."
        raise StressError("no language has a latitude and a longitude", hint=hint)
    latitudes, longitudes = np.radians(list(places)).T
    # A golden-angle spiral covers the sphere evenly, so the areas need no seed.
    steps = np.arange(_POINTS_ON_SPHERE)
    points = _on_sphere(np.arcsin((2 * steps + 1) / len(steps) - 1), steps * np.pi * (3 - np.sqrt(5)))
    chord = 2 * np.sin(min(radius / EARTH_RADIUS_KM, np.pi) / 2) + 1e-12
    _, nearest = KDTree(_on_sphere(latitudes, longitudes)).query(points, distance_upper_bound=chord)
    hits = np.bincount(nearest, minlength=len(places))[: len(places)]
    division = _division("points", sample, [each[0].id for each in places.values()], list(places.values()))
    return replace(division, chances=hits / hits.sum())


def _on_sphere(latitudes: Floats, longitudes: Floats) -> Floats:
    ring = np.cos(latitudes)
    return np.column_stack([ring * np.cos(longitudes), ring * np.sin(longitudes), np.sin(latitudes)])


def _division(
    label: str, sample: LanguageSample, names: list[str], classes: list[list[Language]]
) -> Division:
    column: dict[str | None, int] = {value: index for index, value in enumerate(sample.values)}
    tallies = np.zeros((len(classes), len(column) + 1))
    for row, members in enumerate(classes):
        for language in members:
            for value in language.values:
                tallies[row, column.get(value, -1)] += 1 / len(language.values)
    sizes = np.array([len(members) for members in classes])
    chances = np.full(len(classes), 1 / len(classes))
    left_out = len(sample.languages) - int(sizes.sum())
    return Division(label, sample.values, tuple(names), sizes, chances, tallies / sizes[:, None], left_out)
