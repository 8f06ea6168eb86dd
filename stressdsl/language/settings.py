"""The table of settings. Reading, printing, `--set`, completion and help all derive from it.

A setting of `gen`, `learner` or `study` is a row here and a field of `Gen`, `Learner`, `Chains` or `Plan`.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from operator import attrgetter
from typing import Any, get_args

from stressdsl import limits
from stressdsl.engine.settings import GrammarKind, Interpretation, Update
from stressdsl.errors import map_all
from stressdsl.formats.words.options import StressNotation
from stressdsl.language import setting_values as values
from stressdsl.language import table_values
from stressdsl.language.model import Model
from stressdsl.language.setting_values import SettingContext, ValueSyntax, choice, number, optional, whole
from stressdsl.language.values import Value
from stressdsl.prosody.phones import ALL, DOUBLED
from stressdsl.prosody.spaces import StressSpace

BLOCKS = ("words", "gen", "learner", "study")  # those that `--set` and `sweep` reach
_HOMES = {"gen": "space.gen", "learner": "learner", "study": "plan"}


def _always(model: Model) -> bool:
    return True


@dataclass(frozen=True)
class Setting:
    name: str
    meaning: str
    default: str = ""  # as a file would write it
    syntax: ValueSyntax = ValueSyntax()  # noqa: RUF009
    stored_as: str = ""  # its path from a model, if that is not the block's field of this name
    matters: Callable[[Model], object] = _always  # whether a summary of the model mentions it
    printed: Callable[[Model], object] = _always  # whether the resolved model has it

    @property
    def help(self) -> str:
        return f"{self.meaning} Default: {self.default}" if self.default else self.meaning

    def text_in(self, model: Model, block: str) -> str:
        stored = attrgetter(self.stored_as or f"{_HOMES[block]}.{self.name}")(model)
        return self.syntax.write(stored, model)


def _gen_has(option: str, has: bool = True) -> Callable[[Model], bool]:
    return lambda model: (
        isinstance(model.space, StressSpace) and bool(getattr(model.space.gen, option)) == has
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

# Result folders are known by a hash of the printed model, so the rows keep their order.
# fmt: off
_ROWS = {
    "words": [
        Setting("syllables", "The lengths of words.", "2..8"),
        Setting("heavy", "How many heavy syllables a word may have.", "0"),
        Setting("without", "A sequence, or a list of them, that no word contains."),
        Setting("frequency", "The weight of a length `n`, shared by its `count` words; or a table by length.",
                "2^-n"),
        Setting("list", "Words with their weights, or a table; takes no other setting.",
                syntax=ValueSyntax(names=("table",))),
        Setting("read_as", "A table whose criteria for weight and tags hold for new words; it needs no file.",
                syntax=ValueSyntax(names=("table",))),
    ],
    "gen": [
        Setting("feet", "`none` makes a bare grid.", "yes", choice(yes=True, none=False),
                printed=_gen_has("feet", False)),
        Setting("foot_size", "Syllables in a foot.", "1..2", values.FOOT_SIZES, "space.gen.foot_sizes",
                printed=_gen_has("feet")),
        Setting("recursion", "`one` lets a foot take an adjunct into an outer foot.", "none",
                choice(none=False, one=True), printed=_gen_has("feet")),
        Setting("stresses", "How many stresses a word may have.", "1..", values.STRESS_COUNTS),
        Setting("primary", "`one`: exactly one primary stress. `none`: a single level.", "one",
                choice(one=True, none=False), "space.gen.one_primary"),
        Setting("heard", "`primary`: secondary stresses are hidden structure, like feet.", "all",
                choice(all=True, primary=False), "space.gen.secondaries_heard",
                printed=_gen_has("secondaries_heard", False)),
        Setting("stressless_feet", "`yes` adds the feet (0) and (00).", "no", _YES_OR_NO,
                printed=_gen_has("stressless_feet")),
        Setting("lengthening", "`yes`: any light syllable may surface heavy.", "no", _YES_OR_NO,
                printed=_gen_has("lengthening")),
        Setting("shortening", "`yes`: any heavy syllable may surface light.", "no", _YES_OR_NO,
                printed=_gen_has("shortening")),
        Setting("hidden_weight", "A feature of the syllables that may count as light or heavy, unheard.",
                "none", optional(values.FEATURE), printed=_gen_has("hidden_weight")),
    ],
    "learner": [
        Setting("grammar", "How weights choose a candidate.", "maxent", choice(*get_args(GrammarKind))),
        Setting("update", "How weights change after an error; gla for Stochastic OT.", "sga",
                choice(*get_args(Update))),
        Setting("parse", "Which parse of the teacher's form is learned from.", "sampled",
                choice(*get_args(Interpretation))),
        Setting("data", "Data for each learner.", "1000", whole(0, limits.DATA)),
        Setting("rate", "The learning rate: a number, or one for each constraint.", "0.1", values.RATES,
                "learner.rates"),
        Setting("start", "Starting weights: a number, a distribution, one each, or a grammar.", "10",
                values.STARTS, "learner.starts"),
        Setting("schedule", "A factor on the rates, in `t`, the data seen so far.", "none", values.SCHEDULE,
                "schedule", matters=attrgetter("schedule")),
        Setting("noise", "The standard deviation of a noisy grammar's noise.", "2", number(0, limits.WEIGHT),
                matters=_is_noisy),
        Setting("samples", "Evaluations per word that estimate a noisy grammar's probabilities.", "200",
                whole(2, 10_000), matters=_is_noisy),
        Setting("criterion", "Also measure the data needed to get this near the teacher.", "none",
                optional(number(0.01, 1)), matters=attrgetter("learner.criterion")),
    ],
    "study": [
        Setting("trials", "Learners for each teacher; `auto` with `observed`.", "1000",
                optional(whole(1, limits.LEARNERS), "auto")),
        Setting("budget", "The learners that `auto` may spend on one run.", "1000000",
                whole(1, limits.LEARNERS), matters=_is_adaptive),
        Setting("tolerance", "The widest 95% interval of a share in a stable prediction.", "0.05",
                number(0.0001, 1), matters=_predicts),
        Setting("splitting", "`no`: `auto` only counts learners, even for rare transitions.", "yes",
                _YES_OR_NO, matters=_is_adaptive),
        Setting("chains", "Direct chains for each teacher.", "0", whole(0, limits.LEARNERS),
                matters=attrgetter("plan.chains")),
        Setting("generations", "Generations in each chain.", "10", whole(1, limits.GENERATIONS),
                "plan.lineage.generations", matters=attrgetter("plan.has_chains")),
        Setting("interaction", "`mutual`: two agents take turns to teach each other.", "vertical",
                choice(vertical=False, mutual=True), "plan.lineage.mutual", matters=_has_population),
        Setting("population", "Learners in each generation of a chain.", "1", whole(1, limits.POPULATION),
                "plan.lineage.population", matters=_has_population),
        Setting("teachers_each", "How many of the generation before teach each learner.", "1",
                whole(1, limits.POPULATION), "plan.lineage.teachers", matters=_has_population),
        Setting("shares", "The first generation's shares.", "equal", choice(equal=False, observed=True),
                "plan.start_from_observed", matters=_predicts),
        Setting("nearest", "Classifies a learner by each word once, or by each word's frequency.", "types",
                choice("types", "tokens"),
                matters=lambda model: model.plan.observed or model.plan.nearest != "types"),
        Setting("predict", "Predicts from powers of the transition matrix, or from direct chains.", "matrix",
                choice("matrix", "chains"), matters=_predicts),
        Setting("stability", "Also count the learners who keep every form at least this probable.", "none",
                optional(number(0, 1)), matters=_counts_stable, printed=_counts_stable),
        Setting("observed", "Counts of languages to predict.", "none", values.COUNTS,
                matters=lambda model: False),
        Setting("seed", "Fixes the random draws. Without it, one is drawn and reported.", "",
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
        Setting("sheet", "The sheet of a workbook that has several.", syntax=table_values.TEXT),
        Setting("form", "The column of stress or of transcriptions; in tableaux, of candidates.",
                syntax=table_values.COLUMN),
        Setting("count", "The column of frequencies.", syntax=table_values.COLUMN),
        Setting("skip", "`yes` leaves out rows that cannot be used, up to a tenth or a given share.",
                "no", table_values.SKIP),
        Setting("decimal", "The decimal mark, where 1.200 is in doubt.", syntax=choice("point", "comma")),
        Setting("item", "The column of spellings.", syntax=table_values.COLUMN),
        Setting("tags", "The columns that constraints can test with `when`.", syntax=table_values.TAGS),
        Setting("weights", "The column of syllable types, such as LLH.", syntax=table_values.COLUMN),
        Setting("transcription", "The column to read syllables from, where `form` has only the stress.",
                syntax=table_values.COLUMN),
        Setting("syllables", "The column of numbers of syllables.", syntax=table_values.COLUMN),
        Setting("stress", "How the form shows stress, where that is in doubt.",
                syntax=choice(*get_args(StressNotation))),
        Setting("primary", "The digit that the table uses for primary stress.", "1", whole(1, 2),
                "primary_digit"),
        Setting("heavy", "What makes a transcribed syllable heavy: any of long, diphthong, closed; or none.",
                syntax=table_values.HEAVY, stored_as="heavy_if"),
        Setting("diphthongs", "The vowel sequences that are one syllable; or all, or none.",
                syntax=table_values.phones(ALL, DOUBLED)),
        Setting("onsets", "The clusters that begin a syllable.", syntax=table_values.phones()),
        Setting("glides", "The letters that are non-syllabic vowels.", syntax=table_values.phones()),
        Setting("long", "The vowels that are long without a mark.", syntax=table_values.phones()),
        Setting("phones", "The table's own symbols, each with its IPA; or `xsampa` or `arpabet`.",
                syntax=table_values.SYMBOLS),
        Setting("input", "In tableaux, the column of inputs.", syntax=table_values.COLUMN),
        Setting("hidden", "In tableaux, the column of parses.", syntax=table_values.COLUMN),
        Setting("input_count", "In tableaux, the column of each input's frequency.",
                syntax=table_values.COLUMN),
        Setting("ignore", "In tableaux, the columns that are not constraints.", syntax=table_values.COLUMNS),
        Setting("header", "In tableaux, the number of the line that names the constraints.",
                syntax=whole(1, 1_000_000)),
        Setting("negate", "In tableaux, whether to change the sign of every violation.",
                syntax=choice(yes=True, no=False)),
        Setting("repeats", "Whether two tableaux with one input are one.", syntax=choice("join", "separate")),
    ],
}
# fmt: on
SETTINGS = {block: {row.name: row for row in rows} for block, rows in _ROWS.items()}


def read_block(block: str, given: Mapping[str, Value], context: SettingContext) -> dict[str, Any]:
    """The values of the settings given, by the names of the fields that store them."""

    def read(name: str) -> tuple[str, Any]:
        setting = SETTINGS[block][name]
        return setting.stored_as.rpartition(".")[2] or name, setting.syntax.read(given[name], name, context)

    return dict(map_all(read, given))


def written_block(block: str, model: Model, *, brief: bool = False) -> dict[str, str]:
    """The model's settings as text. `brief` keeps only those that have an effect."""
    return {
        name: setting.text_in(model, block)
        for name, setting in SETTINGS[block].items()
        if setting.printed(model) and (not brief or setting.matters(model))
    }
