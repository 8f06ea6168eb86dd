"""The table of settings. Reading, printing, `--set`, completion and help all derive from it.

A setting of `gen`, `learner` or `study` is a row here and a field of `Gen`, `Learner`, `Chains` or `Plan`.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from operator import attrgetter
from typing import get_args

from stressdsl import limits
from stressdsl.engine.settings import Action, GrammarKind, Interpretation, Update
from stressdsl.model import Model
from stressdsl.model import setting_kinds as kinds
from stressdsl.model.setting_kinds import ValueKind, choice, number, optional, whole
from stressdsl.prosody.phones import ALL, DOUBLED, StressNotation

BLOCKS = ("words", "gen", "learner", "study")  # those that `--set` and `sweep` reach
MISHEARING_ACTIONS: tuple[Action, ...] = get_args(Action)
_HOMES = {"gen": "space.gen", "learner": "learner", "study": "plan"}


def _always(model: Model) -> bool:
    return True


@dataclass(frozen=True)
class Setting:
    """One row of the table."""

    name: str
    meaning: str
    default: str = ""  # as a file would write it
    kind: ValueKind = ValueKind()  # noqa: RUF009
    stored_as: str = ""  # its path from a model, if that is not the block's field of this name
    matters: Callable[[Model], object] = _always  # whether a summary of the model mentions it
    printed: Callable[[Model], object] = _always  # whether the resolved model has it

    @property
    def help(self) -> str:
        return f"{self.meaning} Default: {self.default}" if self.default else self.meaning

    def text_in(self, model: Model, block: str) -> str:
        stored = attrgetter(self.stored_as or f"{_HOMES[block]}.{self.name}")(model)
        return self.kind.text(stored, model)


def _gen_has(option: str, has: bool = True) -> Callable[[Model], bool]:
    return lambda model: (
        model.space.has_syllables and bool(getattr(model.space.with_syllables().gen, option)) == has
    )


def _is_noisy(model: Model) -> bool:
    return model.learner.grammar != "maxent"


def _is_adaptive(model: Model) -> bool:
    return model.plan.trials is None


def _counts_stable(model: Model) -> bool:
    return model.plan.stability is not None


def _has_population(model: Model) -> bool:
    return model.plan.has_chains and model.plan.lineage.population > 1


_predicts = attrgetter("plan.observed")
_YES_OR_NO = choice(no=False, yes=True)

# fmt: off
_ROWS = {
    "words": [
        Setting("syllables", "How many syllables a word may have.", "2..8"),
        Setting("heavy", "How many heavy syllables a word may have. Any feature that you declare is a "
                "setting in the same way.",
                "0"),
        Setting("without", "A sequence, or a list of them, that no word contains."),
        Setting("frequency", "How often words of length `n` are heard, as a formula or as a table by length.",
                "2^-n"),
        Setting("list", "The words, listed with how often each is heard, or a table that has them.",
                kind=ValueKind(names=("table",))),
        Setting("read_as", "A table whose criteria for weight and tags also hold for new words. It needs no "
                "file.",
                kind=ValueKind(names=("table",))),
    ],
    "gen": [
        Setting("feet", "Whether candidates have feet. With `none` they are a bare grid of stresses.",
                "yes", choice(yes=True, none=False),
                printed=_gen_has("feet", False)),
        Setting("foot_size", "How many syllables a foot may have.",
                "1..2", kinds.FOOT_SIZES, "space.gen.foot_sizes",
                printed=_gen_has("feet")),
        Setting("recursion", "With `one`, a foot may join one unstressed syllable in an outer foot.",
                "none",
                choice(none=False, one=True), printed=_gen_has("feet")),
        Setting("stresses", "How many stresses a word may have.", "1..", kinds.STRESS_COUNTS),
        Setting("primary", "With `one`, a word has exactly one primary stress. With `none`, all stresses "
                "are equal.",
                "one",
                choice(one=True, none=False), "space.gen.one_primary"),
        Setting("heard", "Which stresses are heard. With `primary`, secondary stresses are hidden, as feet "
                "are.",
                "all",
                choice(all=True, primary=False), "space.gen.secondaries_heard",
                printed=_gen_has("secondaries_heard", False)),
        Setting("stressless_feet", "Whether a foot may have no stress, as in (0) and (00).",
                "no", _YES_OR_NO,
                printed=_gen_has("stressless_feet")),
        Setting("lengthening", "Whether a light syllable may surface heavy.",
                "no", _YES_OR_NO,
                printed=_gen_has("lengthening")),
        Setting("shortening", "Whether a heavy syllable may surface light.",
                "no", _YES_OR_NO,
                printed=_gen_has("shortening")),
        Setting("hidden_weight", "A feature, such as `closed`, of the syllables whose weight cannot be "
                "heard.",
                "none", optional(kinds.FEATURE), printed=_gen_has("hidden_weight")),
        Setting("underlying", "A hidden feature, such as `accented`, that each morpheme has on one syllable "
                "or on none.",
                "none",
                kinds.UNDERLYING, printed=_gen_has("underlying")),
        Setting("serial", "Whether a form is built one foot at a time, as in Harmonic Serialism.",
                "no",
                _YES_OR_NO, printed=_gen_has("serial")),
    ],
    "learner": [
        Setting("grammar", "The kind of grammar: MaxEnt, Noisy Harmonic Grammar or Stochastic OT.",
                "maxent", choice(*get_args(GrammarKind))),
        Setting("update", "The rule that changes the weights after an error. For Stochastic OT the default "
                "is `gla`.",
                "sga",
                choice(*get_args(Update))),
        Setting("parse", "How the learner guesses the hidden structure of the form that it hears.",
                "sampled",
                choice(*get_args(Interpretation))),
        Setting("data", "How many examples each learner hears.", "1000", whole(0, limits.DATA)),
        Setting("rate", "How far an error moves a weight. This is one number, or one for each constraint.",
                "0.1", kinds.RATES,
                "learner.rates"),
        Setting("start", "The starting weights: a number, a distribution, one of these for each constraint, "
                "or a grammar.",
                "10",
                kinds.STARTS, "learner.starts"),
        Setting("schedule", "A formula that scales the rates as learning goes on. In it, `t` is the "
                "examples heard so far.",
                "none", kinds.SCHEDULE,
                "schedule", matters=attrgetter("schedule")),
        Setting("noise", "The standard deviation of the noise in Noisy Harmonic Grammar and Stochastic OT.",
                "2", number(0, limits.WEIGHT),
                matters=_is_noisy),
        Setting("samples", "How often each word is evaluated, to estimate the probabilities of a noisy "
                "grammar.",
                "200",
                whole(2, 10_000), matters=_is_noisy),
        Setting("criterion", "Also measure how many examples it takes to get every word this close to the "
                "teacher.",
                "none",
                optional(number(0.01, 1)), matters=attrgetter("learner.criterion")),
    ],
    "study": [
        Setting("trials", "How many learners each teacher has. With `observed` the default is `auto`, or as "
                "many as it takes.",
                "1000",
                optional(whole(1, limits.LEARNERS), "auto")),
        Setting("budget", "The most learners that `trials = auto` may use in one run.",
                "1000000",
                whole(1, limits.LEARNERS), matters=_is_adaptive),
        Setting("tolerance", "A prediction is determined once no share has a 95% interval wider than this.",
                "0.05",
                number(0.0001, 1), matters=_predicts),
        Setting("splitting", "Whether `trials = auto` may estimate rare transitions by copying promising "
                "learners.",
                "yes",
                _YES_OR_NO, matters=_is_adaptive),
        Setting("chains", "How many chains of learners begin with each teacher. In a chain, each generation "
                "teaches the next.",
                "0", whole(0, limits.LEARNERS),
                matters=attrgetter("plan.chains")),
        Setting("generations", "How many generations a chain has.", "10", whole(1, limits.GENERATIONS),
                "plan.lineage.generations", matters=attrgetter("plan.has_chains")),
        Setting("interaction", "With `mutual`, two learners take turns to teach each other, and keep their "
                "weights.",
                "vertical",
                choice(vertical=False, mutual=True), "plan.lineage.mutual", matters=_has_population),
        Setting("population", "How many learners each generation of a chain has.",
                "1", whole(1, limits.POPULATION),
                "plan.lineage.population", matters=_has_population),
        Setting("teachers_each", "How many members of the generation before teach each learner.",
                "1",
                whole(1, limits.POPULATION), "plan.lineage.teachers", matters=_has_population),
        Setting("shares", "Whether the patterns begin equally common, or as common as they are observed to "
                "be.",
                "equal", choice(equal=False, observed=True),
                "plan.start_from_observed", matters=_predicts),
        Setting("nearest", "How a learner's closest pattern is chosen. With `types` all words count "
                "equally, and with `tokens` frequent words count more.",
                "types",
                choice("types", "tokens"),
                matters=lambda model: model.plan.observed or model.plan.nearest != "types"),
        Setting("predict", "With `matrix`, a learner teaches its closest pattern. With `chains`, it teaches "
                "from its own grammar.",
                "matrix",
                choice("matrix", "chains"), matters=_predicts),
        Setting("stability", "Also count the learners who give each of their teacher's forms at least this "
                "probability.",
                "none",
                optional(number(0, 1)), matters=_counts_stable, printed=_counts_stable),
        Setting("observed", "How many real languages have each pattern, for the study to predict.",
                "none", kinds.COUNTS,
                matters=lambda model: False),
        Setting("seed", "A number that fixes the random draws. Without it, one is drawn and reported.",
                "",
                whole(0, limits.SEED), matters=lambda model: False,
                printed=lambda model: model.plan.seed is not None),
    ],
    "claim": [
        Setting("says", "The claim in words, in quotes."),
        Setting("order", "Measures in the order claimed, as in error(A) < error(B)."),
        Setting("measure", "What the published number measures."),
        Setting("paper", "The published number."),
        Setting("within", "How far off the measure may be."),
        Setting("at", "The settings under which to measure."),
        Setting("unstated", "A setting that the number hangs on and the paper does not give, in quotes."),
        Setting("note", "A remark on the claim, in quotes."),
    ],
    "figure": [
        Setting("says", "What the figure shows, in quotes."),
        Setting("show", "The measure to draw."),
        Setting("x", "The swept name that runs along the bottom."),
        Setting("against", "Another measure, to run along the bottom."),
        Setting("at", "The settings under which to measure."),
    ],
    "table": [
        Setting("file", "The table's file, relative to this one."),
        Setting("sheet", "The sheet of a workbook that has several.", kind=kinds.TEXT),
        Setting("form", "The column of stress or of transcriptions; in tableaux, of candidates.",
                kind=kinds.COLUMN),
        Setting("count", "The column of frequencies.", kind=kinds.COLUMN),
        Setting("skip", "`yes` leaves out rows that cannot be used, up to a tenth or a given share.",
                "no", kinds.SKIP),
        Setting("decimal", "The decimal mark, where 1.200 is in doubt.", kind=choice("point", "comma")),
        Setting("item", "The column of spellings.", kind=kinds.COLUMN),
        Setting("tags", "The columns that constraints can test with `when`.", kind=kinds.TAGS),
        Setting("morphemes", "The column that names each word's morphemes, as in cat-PL.", kind=kinds.COLUMN),
        Setting("root", "Which morpheme is the root: `first`, `last`, or the column that names it.",
                kind=kinds.ROOT),
        Setting("types", "For each syllable type, the class of transcribed syllables that have it.",
                kind=kinds.TYPES),
        Setting("weights", "The column of syllable types, such as LLH.", kind=kinds.COLUMN),
        Setting("transcription", "The column to read syllables from, where `form` has only the stress.",
                kind=kinds.COLUMN),
        Setting("syllables", "The column of numbers of syllables.", kind=kinds.COLUMN),
        Setting("stress", "How the form shows stress, where that is in doubt.",
                kind=choice(*get_args(StressNotation))),
        Setting("primary", "The digit that the table uses for primary stress.", "1", whole(1, 2),
                "primary_digit"),
        Setting("heavy", "What makes a transcribed syllable heavy: any of long, diphthong, closed; or none.",
                kind=kinds.HEAVY, stored_as="heavy_if"),
        Setting("diphthongs", "The vowel sequences that are one syllable; or all, or none.",
                kind=kinds.phones(ALL, DOUBLED)),
        Setting("onsets", "The clusters that begin a syllable.", kind=kinds.phones()),
        Setting("glides", "The letters that are non-syllabic vowels.", kind=kinds.phones()),
        Setting("long", "The vowels that are long without a mark.", kind=kinds.phones()),
        Setting("phones", "The table's own symbols, each with its IPA; or `xsampa` or `arpabet`.",
                kind=kinds.SYMBOLS),
        Setting("input", "In tableaux, the column of inputs.", kind=kinds.COLUMN),
        Setting("hidden", "In tableaux, the column of parses.", kind=kinds.COLUMN),
        Setting("input_count", "In tableaux, the column of each input's frequency.", kind=kinds.COLUMN),
        Setting("ignore", "In tableaux, the columns that are not constraints.", kind=kinds.COLUMNS),
        Setting("header", "In tableaux, the number of the line that names the constraints.",
                kind=whole(1, 1_000_000)),
        Setting("negate", "In tableaux, whether to change the sign of every violation.",
                kind=choice(yes=True, no=False)),
        Setting("repeats", "Whether two tableaux with one input are one.", kind=choice("join", "separate")),
    ],
}
# fmt: on
SETTINGS = {block: {row.name: row for row in rows} for block, rows in _ROWS.items()}


def written_block(block: str, model: Model, *, brief: bool = False) -> dict[str, str]:
    """The model's settings as text. `brief` keeps only those that have an effect."""
    return {
        name: setting.text_in(model, block)
        for name, setting in SETTINGS[block].items()
        if setting.printed(model) and (not brief or setting.matters(model))
    }
