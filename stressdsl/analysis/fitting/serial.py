"""The likelihood of overt forms in serial MaxEnt, where the whole derivation is hidden structure."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from stressdsl import limits
from stressdsl.analysis.fitting.likelihood import Datum, Likelihood
from stressdsl.analysis.fitting.method import Method
from stressdsl.analysis.serial.search import SerialSearch
from stressdsl.analysis.solver.search import Conflict, OutOfTime
from stressdsl.array_types import Array, Floats
from stressdsl.lattice.lattices import Labels
from stressdsl.lattice.step_graphs import one_step_lattices
from stressdsl.lattice.step_sums import StepSums
from stressdsl.lattice.trellis import padded
from stressdsl.prosody.spaces import Space
from stressdsl.prosody.step_graphs import step_graphs

IMAGINARY_STEP = 1e-30
NEGLIGIBLE = 1e-4  # of a word's rarest form, the share of derivations below which a step is not observed


def likelihood_of(space: Space, data: Sequence[Datum]) -> Likelihood:
    """Under the space's GEN, parallel or serial."""
    return SerialLikelihood(space, data) if space.is_serial else Likelihood(space.lattices, data)


class SerialLikelihood(Likelihood):
    """In place of a trellis, it has the steps that can lead to an observed form, with their rivals."""

    def __init__(self, space: Space, data: Sequence[Datum]):
        self._space, self._data = space, data
        numbers, forms, tokens = zip(*data, strict=True)
        words = self._take(space.stages.lattices, np.array(numbers), padded(forms), np.array(tokens, float))
        toward: list[set[Labels]] = [set() for _ in words]
        for part, datum in zip(self.word_part, data, strict=True):
            toward[part].add(datum.form)
        self._sums = StepSums(graphs := step_graphs(space, words.tolist(), list(map(frozenset, toward))))
        self._forms = np.array(
            [
                graphs.first_form[part] + graphs.forms[part].index(datum.form)
                for part, datum in zip(self.word_part, data, strict=True)
            ]
        )
        self._tokens_by_form = np.bincount(self._forms, self.tokens, graphs.first_form[-1])
        self.is_concave, self.tells_apart = False, np.asarray(graphs.violations.any(axis=0))
        self.size = len(graphs.child) + len(graphs.node)

    def recounted(self, tokens: Floats, vectors: Floats | None = None) -> SerialLikelihood:
        assert vectors is None  # only `of_steps` is given others
        pairs = zip(self._data, tokens.tolist(), strict=True)
        return SerialLikelihood(
            self._space, [one._replace(tokens=count) for one, count in pairs if count > 0]
        )

    @property
    def is_large(self) -> bool:
        """The short cuts for a large lexicon need a trellis."""
        return False

    def log_probabilities(self, weights: Floats) -> Floats:
        return np.minimum(self._sums.forward(weights).forms[self._forms], 0)

    def with_gradient(self, weights: Array) -> tuple[float, Array]:
        found = self._sums.forward(weights)
        value = self.tokens @ np.minimum(found.forms[self._forms].real, 0)
        return float(value), self._sums.gradient(found, self._tokens_by_form)

    def information(self, weights: Floats) -> Floats:
        """The negative Hessian. A step along the imaginary axis differentiates the gradient exactly."""
        steps = 1j * IMAGINARY_STEP * np.eye(len(weights))
        rows = [self.with_gradient(weights + step)[1].imag for step in steps]
        hessian = np.reshape(rows, steps.shape) / IMAGINARY_STEP
        return -(hessian + hessian.T) / 2

    def winning_weights(self, method: Method, most_steps: float) -> Floats | None:
        """Weights under which every step toward each word's form leads by at least 1, if there are any."""
        kept = [place for place in range(self.vectors.shape[1]) if place not in method.dropped]
        fixed = [
            (kept.index(one), kept.index(other)) for one, other in method.fixed if {one, other} <= {*kept}
        ]
        space = self._space.with_constraints(kept) if method.dropped else self._space
        search = SerialSearch(space, self.language(), limits.SEARCH_SECONDS, fixed=fixed)
        search.most_steps = most_steps
        try:
            solution = search.solve()
        except OutOfTime:
            return None
        if isinstance(solution, Conflict):
            return None
        weights = np.zeros(self.vectors.shape[1])
        weights[kept] = search.weights(solution) * search.scale
        is_allowed = weights.max() <= limits.WEIGHT and (method.feasible(weights) == weights).all()
        return weights if is_allowed else None

    def of_steps(self, weights: Floats) -> Likelihood:
        """The likelihood of the steps that these weights infer, as if each were a listed tableau's winner."""
        graphs, found = self._sums.graphs, self._sums.forward(weights)
        visits, ends = self._sums.visits(found, self._tokens_by_form)
        rarest = np.full(self.words, np.inf)
        np.minimum.at(rarest, self.word_part, self.tokens)
        least = NEGLIGIBLE * np.repeat(rarest, np.diff(graphs.first_stage[graphs.first_node]))
        tableaux: list[Array] = []
        data = []
        for stage in np.flatnonzero(visits > least).tolist():
            candidates = np.array(graphs.candidates(stage))
            leaving = found.arriving[graphs.node[stage]] + found.harmony[stage] - found.total[stage]
            shares = np.exp(np.minimum(leaving - found.arriving[graphs.node[candidates]], 0))
            taken = np.where(candidates == stage, ends[stage], shares * visits[candidates])
            observed = np.flatnonzero(taken >= min(least[stage], taken.max())).tolist()
            data += [Datum(len(tableaux), (label,), taken[label]) for label in observed]
            tableaux.append(graphs.violations[candidates])
        return Likelihood(
            one_step_lattices(np.array(list(map(len, tableaux))), np.concatenate(tableaux)), data
        )
