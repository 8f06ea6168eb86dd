"""The model: what a file means, as plain data that knows nothing of the parser or of the readers."""

from stressdsl.model.patterns import (
    AnyTeacher,
    Grammar,
    Items,
    NewWords,
    Nobody,
    OutsideGen,
    Pattern,
    RandomForms,
)
from stressdsl.model.plan import DEFAULT_TRIALS, Observation, Plan
from stressdsl.model.schedule import Schedule
from stressdsl.model.study import Model, Origin, Overrides, Params, Study, WordCriteria

__all__ = [
    "DEFAULT_TRIALS",
    "AnyTeacher",
    "Grammar",
    "Items",
    "Model",
    "NewWords",
    "Nobody",
    "Observation",
    "Origin",
    "OutsideGen",
    "Overrides",
    "Params",
    "Pattern",
    "Plan",
    "RandomForms",
    "Schedule",
    "Study",
    "WordCriteria",
]
