"""Why a pattern is hard to learn, read from the learners who are taught it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from stressdsl.analysis.explanations.competition import ComparativeTableau, why
from stressdsl.errors import StressError
from stressdsl.model import Grammar, Model, Pattern
from stressdsl.model.plan import Plan
from stressdsl.result import Result, Tables, attributes
from stressdsl.simulation.results import Run

LEARNERS = 400
WORDS_COMPARED = 12  # of the hardest, and of the commonest
PULL_PROBABILITY = 0.99  # a word whose form is surer than this no longer moves the weights


@dataclass(frozen=True)
class HardWord:
    """A word on which learners still differ from their teacher."""

    word: str
    form: str  # the teacher's likeliest
    accuracy: float
    error_share: float  # of the pattern's whole error
    data_share: float
    times_heard: float  # on average, by one learner


@dataclass(frozen=True)
class Confusion:
    """Another pattern that learners end closest to."""

    pattern: str
    share: float  # of learners
    data_share: float  # that tells the two patterns apart


@dataclass(frozen=True)
class Pull:
    """Under the learners' mean weights, the constraints for and against the teacher's form of a word."""

    word: str
    parse: str  # the best one of the teacher's form
    rival: str  # the best candidate with another form
    raised: tuple[str, ...]  # they prefer the teacher's form, so an error here raises them
    lowered: tuple[str, ...]


@dataclass(frozen=True)
class Difficulty(Result):
    """Where the learners of one pattern go wrong."""

    pattern: str
    learners: int
    data: int
    seed: int
    accuracy: float
    representable: bool | None
    words: tuple[HardWord, ...]  # hardest first
    confusions: tuple[Confusion, ...]  # commonest first
    pulls: tuple[Pull, ...]  # hardest word first. A serial GEN has none

    @property
    def torn(self) -> dict[str, tuple[list[str], list[str]]]:
        """Each constraint that is pulled both ways, with the words that raise it and those that lower it."""
        raised = dict.fromkeys(name for pull in self.pulls for name in pull.raised)
        return {
            name: ([pull.word for pull in self.pulls if name in pull.raised], lowering)
            for name in raised
            if (lowering := [pull.word for pull in self.pulls if name in pull.lowered])
        }

    def tables(self) -> Tables:
        return {
            "words": lambda: map(vars, self.words),
            "confusions": lambda: map(vars, self.confusions),
            "pulls": lambda: (
                attributes(one, "word", "parse", "rival")
                | {"raised": ", ".join(one.raised), "lowered": ", ".join(one.lowered)}
                for one in self.pulls
            ),
        }


def teaching_only(model: Model, pattern: Pattern) -> Model:
    """The model with this one teacher, and no chains or prediction."""
    if pattern.outside_gen:
        raise StressError(pattern.outside_gen.errors)
    patterns = model.patterns if pattern in model.patterns else (*model.patterns, pattern)
    plan = Plan(trials=LEARNERS, nearest=model.plan.nearest, seed=model.plan.seed)
    return replace(model, patterns=patterns, teachers=(pattern,), comparisons=(), groups={}, plan=plan)


def difficulty(model: Model, pattern: Pattern, run: Run, seed: int) -> Difficulty:
    """`run` has the results of `teaching_only` that pattern."""
    name, data = pattern.name, run.curves.data[-1]
    errors, accuracies = run.word_error[name], (run.word_accuracy or {})[name]
    words = [
        HardWord(
            word,
            next(iter(pattern.forms[word])),
            accuracies[word].value,
            errors[word].value / (run.error[name].value or 1),
            share,
            share * data,
        )
        for word, share in run.words.items()
        if pattern.forms[word]
    ]
    words.sort(key=lambda one: -one.error_share)
    confusions = [
        Confusion(other, share.value, _telling_share(run, pattern, model.pattern(other)))
        for other, share in run.transitions[name].items()
        if other != name and share.value
    ]
    confusions.sort(key=lambda one: -one.share)
    pulls = () if model.space.is_serial else tuple(_pulls(model, run, name, words))
    learners, accuracy = run.trials[name], run.accuracy[name].value
    representable = run.representable.get(name)
    return Difficulty(name, learners, data, seed, accuracy, representable, (*words,), (*confusions,), pulls)


def _telling_share(run: Run, one: Pattern, other: Pattern) -> float:
    return sum(
        share * sum(max(0.0, own - other.forms[word].get(form, 0.0)) for form, own in one.forms[word].items())
        for word, share in run.words.items()
    )


def _pulls(model: Model, run: Run, name: str, words: list[HardWord]) -> Iterator[Pull]:
    grammar = Grammar("mean", (tuple(weight.value for weight in run.weights[name].values()),))
    if model.learner.grammar == "stochastic_ot":
        grammar = grammar.as_ranking()
    commonest = sorted(words, key=lambda one: -one.data_share)[:WORDS_COMPARED]
    for one in dict.fromkeys([*words[:WORDS_COMPARED], *commonest]):
        if one.accuracy < PULL_PROBABILITY:
            yield _pull(why(model, model.space.word(one.word), one.form, grammar))


def _pull(compared: ComparativeTableau) -> Pull:
    excess = list(zip(compared.constraints, compared.excess, strict=True))
    return Pull(
        compared.word,
        compared.candidate.parse,
        compared.rival.parse,
        tuple(name for name, extra in excess if extra < 0),
        tuple(name for name, extra in excess if extra > 0),
    )
