"""Whether a default `fit` reaches the best optimum: `python benchmarks/optima.py [FILE.stress ...]`.

Without files it makes 50 small noisy lexicons with hidden feet. Each is fitted with three seeds, and set
against the best of 1,000 starts that are drawn in another way than the default's.
"""

import sys
import time

import numpy as np

import stressdsl
from stressdsl.analysis.fitting.likelihood import Datum, Likelihood
from stressdsl.analysis.fitting.method import Method
from stressdsl.analysis.fitting.predictions import form_probabilities
from stressdsl.analysis.fitting.starts import PeakSearch

LEXICONS, SEEDS, STARTS, NEAR = 50, 3, 1_000, 0.02


def noisy_lexicon(seed):
    """Words from a random grammar, or from its winners, of which some are then stressed at random."""
    random = np.random.default_rng(seed)
    heard = random.choice(["primary", "primary", "all"])
    head = f"use tesar-smolensky\ncon tesar-smolensky\ngen {{ heard = {heard} }}\n"
    model = stressdsl.loads(
        f"{head}words {{ syllables = 2..{random.choice([2, 3, 4, 4, 5])}; heavy = 0.. }}"
    ).model
    weights = random.exponential(random.choice([2, 5, 10]), len(model.constraints))
    noise, tokens = random.choice([0.05, 0.1, 0.2]), random.choice([20, 40, 100])
    forms = {}
    for number, word in enumerate(model.words):
        likely = form_probabilities(model.space, weights)[number]
        every = list(form_probabilities(model.space, 0 * weights)[number])
        shares = np.array([likely.get(form, 0) for form in every])
        shares = 1.0 * (shares == shares.max()) if seed % 2 else shares
        counts = random.multinomial(tokens, (1 - noise) * shares / shares.sum() + noise / len(every))
        forms[word] = {form: int(count) for form, count in zip(every, counts, strict=True) if count}
    words = dict.fromkeys(model.words, int(tokens))
    return stressdsl.loads(f"{head}words {{ list = {words} }}\npattern P {{ forms {forms} }}").model


def best_of_many(model, prior):
    pattern = model.patterns[0]
    by_word = enumerate(zip(model.counts_of(pattern), model.encoded(pattern), strict=True))
    data = [Datum(word, form, count * share) for word, (count, forms) in by_word for form, share in forms]
    search = PeakSearch(Likelihood(model.space.lattices, data), Method(prior), NEAR / 2)
    random = np.random.default_rng(1_000)
    size = STARTS, len(model.constraints)
    starts = random.uniform(0, 1, size) ** random.uniform(1, 5, (STARTS, 1)) * 10 ** random.uniform(
        -0.5, 1.3, (STARTS, 1)
    )
    return max(peak.objective for peak in search.peaks_from(list(starts)))


def main(files):
    cases = [(file, stressdsl.load(file).model, None) for file in files] or [
        (f"lexicon {seed}", noisy_lexicon(seed), 10 if seed % 3 == 0 else None) for seed in range(LEXICONS)
    ]
    short, seconds = 0, 0.0
    for name, model, sigma in cases:
        began = time.process_time()
        fits = [stressdsl.fit(model, sigma=sigma, seed=seed)[model.patterns[0].name] for seed in range(SEEDS)]
        seconds += time.process_time() - began
        best = best_of_many(model, fits[0].prior)
        gaps = [best - (fit.log_likelihood - fit.penalty) for fit in fits]
        short += sum(gap > NEAR for gap in gaps)
        if files or max(gaps) > NEAR:
            agreed = [f"{fit.starts_agreeing} of {fit.starts}" for fit in fits]
            print(f"{name}: best {best:.2f}, short by {np.round(gaps, 3).tolist()}, reached by {agreed}")
    count = SEEDS * len(cases)
    print(f"{count - short} of {count} default fits reached the best, in {seconds / count:.2f} CPU s each.")
    return short


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]) > 0)
