"""What the figures of a simulation measure."""

from __future__ import annotations

from stressdsl.report.wording import counted
from stressdsl.simulation.results import Prediction, Run

ACCURACY = "Accuracy is the chance that a learner says a word as its teacher does, averaged over the words."
INTERVAL = (
    "A 95% interval shows how far a figure could move if the study were run again with other random learners."
)
MISTAKEN = (
    "A learner mistakes a pattern for another if it ends up closer to the other. That share of learners is "
    "in brackets."
)
DIFFERENCE = "A difference below 0 means that the first pattern has less error, and so is the easier."
CHAINS = "In a chain, a learner teaches the next generation from its own grammar, with whatever it got wrong."
TRANSITIONS = (
    "Each learner counts toward its closest pattern, or in equal parts toward several that are equally "
    "close. `no match` is the share of learners whose likeliest forms match no pattern exactly."
)
SQUARED_ERROR = (
    "Squared error adds up the squared differences between predicted and observed counts: less is better."
)
SURVEYS_OVERLAP = "Surveys share many languages, so another one is not an independent test."


def error_legend(run: Run) -> str:
    words = counted(len(run.words), "word")
    return (
        "Error is the squared difference between a learner's probabilities and its teacher's, summed over "
        f"{words}. It is 0 for a perfect learner, and a word that is always said wrongly adds up to 2."
    )


def prediction_legend(fit: Prediction) -> str:
    stop = f", which is generation {fit.generations.value:,.0f}" if fit.status == "determined" else ""
    return (
        "The prediction lets each generation teach the next, so that patterns which are often mislearned "
        f"grow rarer. It stops where it comes closest to the observed numbers of languages{stop}."
    )
