"""Resolves `gen`, `learner`, `study` and `mishear`: the rules that tie one setting to another."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import fields, replace

from stressdsl.engine.settings import Chains, Learner, Start
from stressdsl.language.resolve.sequences import Sequences
from stressdsl.language.resolve.values import Value
from stressdsl.language.settings.readers import DEFAULT_RATE, DEFAULT_START, SettingContext, read_block
from stressdsl.model import DEFAULT_TRIALS, Plan, Schedule
from stressdsl.model.settings import MISHEARING_ACTIONS, SETTINGS
from stressdsl.prosody.gen import Gen
from stressdsl.prosody.mishearing import Mishear
from stressdsl.prosody.syllables import FOOT_CLASSES, SyllableTypes, tests_in

STRATUM_NOISE = 1e-6  # only enough to put each stratum in a random order
SERIAL_SETTINGS = ("serial", "feet", "foot_size", "stresses", "primary", "heard")


def gen_of(given: Mapping[str, Value], context: SettingContext) -> Gen:
    gen = Gen(**read_block("gen", given, context))
    if gen.one_primary and gen.most_stresses == 0:
        raise given["stresses"].error(
            "these settings allow no stresses, but every word must have one primary stress",
            "Allow at least one stress, or set primary = none.",
        )
    if not (gen.one_primary or gen.secondaries_heard):
        raise given["heard"].error(
            "learners cannot hear only the primary stress, because `primary = none` says that there is none"
        )
    gen = gen if gen.feet else replace(gen, foot_sizes=Gen.foot_sizes, recursion=False)
    if gen.serial:
        _refuse_without_serial_meaning(gen, given)
    if gen.underlying.hides_weight:  # every word is spelled light, and any syllable may surface heavy
        gen = replace(gen, lengthening=True)
    return gen


def _refuse_without_serial_meaning(gen: Gen, given: Mapping[str, Value]) -> None:
    for name, value in given.items():
        field = SETTINGS["gen"][name].stored_as.rpartition(".")[2] or name
        if name not in SERIAL_SETTINGS and getattr(gen, field) != getattr(Gen(), field):
            raise value.error(
                f"`{name}` cannot be used in a serial gen, where each step only builds one stressed foot",
                f"Leave out `{name}`, or set serial = no.",
            )


def learner_of(given: Mapping[str, Value], context: SettingContext) -> tuple[Learner, Schedule | None]:
    read = read_block("learner", given, context)
    schedule = read.pop("schedule", None)
    read.setdefault("rates", (DEFAULT_RATE,) * len(context.con))
    read.setdefault("starts", (DEFAULT_START,) * len(context.con))
    if read.get("grammar") == "stochastic_ot":
        read.setdefault("update", "gla")
    if read.get("update") == "edcd":
        read.setdefault("noise", STRATUM_NOISE)
    learner = Learner(**read)
    if learner.update == "edcd" and learner.grammar != "stochastic_ot":
        raise given["update"].error(
            "constraint demotion (update = edcd) works on a ranking, but this learner has weights",
            "Add grammar = stochastic_ot.",
        )
    if learner.update == "batch" and learner.parse == "resampled":
        raise given["parse"].error(
            "`parse = resampled` cannot be used with `update = batch`, which draws no samples",
            "Use parse = sampled.",
        )
    if learner.update == "batch" and learner.grammar != "maxent":
        raise given["update"].error(
            "`update = batch` works only with a MaxEnt grammar", "Use update = sga or gla."
        )
    if learner.update == "winnow" and Start(0.0) in learner.starts:
        raise given["start"].error(
            "the Winnow update multiplies weights, so a weight that starts at 0 can never grow"
        )
    if schedule:
        schedule.factors(learner.data)  # raises if any is out of range
    return learner, schedule


def plan_of(given: Mapping[str, Value], context: SettingContext) -> Plan:
    read = read_block("study", given, context)
    if read.get("mutual"):
        read.setdefault("population", 2)
    lineage = Chains(**{one.name: read.pop(one.name) for one in fields(Chains) if one.name in read})
    if lineage.mutual and (lineage.population != 2 or lineage.teachers != 1):
        raise given["interaction"].error(
            "mutual teaching needs exactly two learners, each of which teaches the other",
            "Leave out `population` and `teachers_each`.",
        )
    if lineage.teachers > lineage.population:
        message = f"a learner cannot have {lineage.teachers} teachers in a population of {lineage.population}"
        raise given["teachers_each"].error(message)
    if read.get("start_from_observed") and not read.get("observed"):
        raise given["shares"].error(
            "there are no observed counts to start from", "Add `observed` to the study."
        )
    if read.get("predict") == "chains" and not read.get("observed"):
        raise given["predict"].error(
            "there are no observed counts to predict", "Add `observed` to the study."
        )
    if read.get("trials") is None:
        read["trials"] = None if read.get("observed") else DEFAULT_TRIALS
    return Plan(lineage=lineage, **read)


def mishear_of(statement: Value, read: Sequences, types: SyllableTypes) -> Mishear:
    where, action, chance = statement.parts
    sequence = read.sequence(where)
    named = {test.name for slot in sequence.slots for test in tests_in(slot.of)}
    if named & FOOT_CLASSES or len(sequence.slots) < len(sequence.items):
        raise where.error("feet cannot be heard, so `mishear` cannot refer to them")
    rule = Mishear(
        sequence, action.choice(MISHEARING_ACTIONS), chance.number("a probability", 0, 1), statement.span
    )
    if not rule.may_match_stress(types):
        raise where.error("this sequence has no stress in it, so there is nothing to mishear")
    return rule
