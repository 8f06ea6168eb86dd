"""Which learners go with a serial GEN and with directional constraints."""

from __future__ import annotations

from stressdsl import limits
from stressdsl.errors import StressError
from stressdsl.model import Model
from stressdsl.prosody.directional import refuse_weights
from stressdsl.prosody.step_graphs import check_all_stages, check_stage_counts

BY_PREFERENCE = ("gla", "magri", "edcd")  # updates that ask only which candidate a constraint prefers


def check_learner(model: Model) -> None:
    """Raises StressError if the model's learner has no meaning for its constraints or its GEN."""
    space, learner = model.space, model.learner
    if learner.grammar != "stochastic_ot":
        hint = "Add learner { grammar = stochastic_ot }, or leave out the constraint's `from`."
        refuse_weights(space.constraints, f"a `{learner.grammar}` learner weighs every constraint", hint)
    if learner.update not in BY_PREFERENCE:
        purpose = f"the `{learner.update}` update goes by the number of violations"
        refuse_weights(space.constraints, purpose, "Use update = gla, magri or edcd.")
    if not space.is_serial:
        return
    if learner.update == "batch":
        raise StressError(
            "a serial learner learns from one datum at a time, so it has no `batch` update",
            hint="Use update = sga, or `fit`, which follows the exact gradient.",
        )
    longest = max(space.inputs, key=lambda word: word.length)
    if longest.length > limits.SERIAL_SYLLABLES:
        raise StressError(
            f"{longest} has {longest.length} syllables, "
            f"and the limit for a serial learner is {limits.SERIAL_SYLLABLES}",
            hint="Use shorter words.",
        )
    check_stage_counts(space, range(len(space.words)))
    check_all_stages(space, space.candidate_count)
