"""`load` and `loads`: reading a study, and looking its claims over for mistakes."""

from __future__ import annotations

from pathlib import Path

from stressdsl.api.arguments import checked, takes_study
from stressdsl.language import review as reviewing
from stressdsl.language.loading import read_forms as read_forms
from stressdsl.language.loading import read_study, read_study_text, statements_of
from stressdsl.language.loading import read_words as read_words
from stressdsl.language.review import Warnings as Warnings
from stressdsl.language.syntax.modules import is_stress_file as is_stress_file
from stressdsl.language.syntax.modules import locate, read_source
from stressdsl.model import Overrides, Study
from stressdsl.progress import Progress


@checked
def load(file: str | Path, set: Overrides | None = None, *, distribution: str | Path | None = None) -> Study:
    """Reads a `.stress` file, a bundled one by its name, or another tool's tableaux.

    `set` overrides parameters and settings, and ends a sweep over them. `distribution` is the file of
    frequencies that goes with a Praat grammar.
    """
    return with_claims_checked(read_study(file, set, distribution=distribution))


@checked
def loads(text: str, set: Overrides | None = None, *, folder: str | Path = ".") -> Study:
    """Reads the text of a `.stress` file. Its relative paths start from `folder`."""
    return with_claims_checked(read_study_text(text, set, folder=folder))


def with_claims_checked(study: Study) -> Study:
    """Raises StressError for a mistake in the study's claims, figures or readings."""
    if statements_of(study, "claim", "figure", "reading"):  # most have none, and start sooner without this
        from stressdsl.claims.declarations import declarations_of

        declarations_of(study)
    return study


@takes_study
def review(study: Study, *, progress: Progress | None = None) -> Warnings:
    """The study's warnings, each once. Raises StressError for a model that is too large to compile."""
    return reviewing.review(study, progress=progress)


def text_of(file: str | Path) -> str:
    """The text of a `.stress` file, or of a bundled one by its name."""
    return read_source(locate(file)).text
