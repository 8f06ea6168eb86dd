"""What a simulation is asked to do."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from stressdsl.model import Params, Study
from stressdsl.model.printing import settings_summary
from stressdsl.phrases import in_words, some
from stressdsl.report.document import Block, Fields, Paragraph
from stressdsl.report.wording import counted
from stressdsl.simulation.results import Results


class StudyOutline(NamedTuple):
    names: Mapping[str, Sequence[str]]  # the words, constraints and teachers of the first run
    candidates: int
    settings: Mapping[str, str]
    sweep: Sequence[Params]  # the swept values of every run
    seed: int


def question_view(title: str, outline: StudyOutline) -> list[Block]:
    """What was asked, and how it is put to the learners."""
    kind = {"maxent": "MaxEnt ", "noisy_hg": "Noisy HG ", "stochastic_ot": "Stochastic OT "}
    fixed = {key: value for key, value in outline.settings.items() if key not in outline.sweep[0]}
    words, constraints, teachers = (outline.names[key] for key in ("words", "constraints", "teachers"))
    examples = counted(int(fixed["data"]), "example") if "data" in fixed else "examples"
    sentences = [
        f"{kind.get(fixed.get('grammar', ''), 'Simulated ')}learners with "
        f"{counted(len(constraints), 'constraint')} each hear {examples} of {counted(len(words), 'word')}"
        + (f", from one of {len(teachers):,} teachers." if len(teachers) > 1 else "."),
        f"The seed is {outline.seed}.",
    ]
    if len(outline.sweep) > 1:
        sentences.insert(
            1, f"The sweep over {in_words(list(outline.sweep[0]))} has {len(outline.sweep):,} runs."
        )
    return [Paragraph(title, "strong"), Paragraph(" ".join(sentences))]


def outline_view(outline: StudyOutline) -> Fields:
    names, candidates, settings, sweep, seed = outline
    lines = [(kind, f"{len(own):,}: {some(own)}") for kind, own in names.items()]
    lines.insert(1, ("candidates", f"{candidates:,}"))
    fixed = (f"{key} = {value}" for key, value in settings.items() if key not in sweep[0])
    lines.append(("settings", "; ".join(fixed)))
    if values := {name: list(dict.fromkeys(run[name] for run in sweep)) for name in sweep[0]}:
        swept = "; ".join(f"{name} in {{{some(own, 6)}}}" for name, own in values.items())
        lines.append(("sweep", f"{counted(len(sweep), 'run')}, of which the first is shown above: {swept}"))
    return Fields([*lines, ("seed", str(seed))])


def outline_of_study(study: Study, seed: int) -> StudyOutline:
    model = study.model
    teachers = [one.name for one in model.teachers]
    names = {"words": model.words, "constraints": model.constraints, "teachers": teachers}
    candidates = model.space.candidate_count
    return StudyOutline(names, candidates, settings_summary(model), [run.params for run in study.runs], seed)


def outline_of_results(results: Results) -> StudyOutline:
    run = results.runs[0]
    names = {"words": list(run.words), "constraints": run.constraints, "teachers": list(run.error)}
    if run.patterns != list(run.error):
        names["patterns"] = run.patterns
    names |= {f"group {name}": members for name, members in list(run.groups.items())[:60]}
    return StudyOutline(
        names, run.candidates, run.settings, [one.params for one in results.runs], results.seed
    )
