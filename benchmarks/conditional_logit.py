"""The peer of `large_lexicon.py`: a conditional logit as a phonologist might write it with numpy and scipy.

It reads the same file, and gives the same weights and standard errors. Usage: FILE coda|logfreq
"""

import csv
import json
import re
import sys

import numpy as np
from scipy.optimize import minimize

SYLLABLE = re.compile(r"ˈ?([^aeiou]*)([aeiouː]+)(.*)")


def sizes(syllable: str) -> list[int]:
    """How many phones its onset, nucleus and coda have."""
    match = SYLLABLE.fullmatch(syllable)
    assert match
    return [len(part.replace("ː", "")) for part in match.groups()]


def read(path: str, last_constraint: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A row of violations for each place of stress in each word; each word's first row; its observed row."""
    rows, firsts, observed = [], [], []
    with open(path, encoding="utf-8", newline="") as file:
        for entry in csv.DictReader(file):
            syllables = entry["ipa"].split(".")[::-1]
            parts = [sizes(syllable) for syllable in syllables] + [[0, 0, 0]] * 3
            firsts.append(len(rows))
            for place, syllable in enumerate(syllables):
                if syllable.startswith("ˈ"):
                    observed.append(len(rows))
                weight = [parts[k][part] * (k != place) for part in range(3) for k in range(3)]
                if last_constraint == "coda":
                    last = parts[3][2] * (place != 3) * 1.0
                else:
                    last = place * float(entry["logfreq"])
                rows.append([place, place == 0, *weight, last])
    return np.array(rows, float), np.array(firsts), np.array(observed)


def main() -> None:
    violations, firsts, observed = read(*sys.argv[1:3])
    counts, total = np.diff(firsts, append=len(violations)), violations[observed].sum(axis=0)

    def probabilities(weights: np.ndarray) -> tuple[np.ndarray, float]:
        scores = np.exp(-violations @ weights)
        sums = np.add.reduceat(scores, firsts)
        return scores / np.repeat(sums, counts), float(np.log(sums).sum() + total @ weights)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        chances, value = probabilities(weights)
        return value, total - chances @ violations

    found = minimize(loss, np.ones(len(total)), jac=True, method="L-BFGS-B", bounds=[(0, None)] * len(total))
    weighted = violations * probabilities(found.x)[0][:, None]
    expected = np.add.reduceat(weighted, firsts)
    errors = np.sqrt(np.linalg.inv(weighted.T @ violations - expected.T @ expected).diagonal())
    print(json.dumps({"log_likelihood": -found.fun, "weights": list(found.x), "errors": list(errors)}))


if __name__ == "__main__":
    main()
