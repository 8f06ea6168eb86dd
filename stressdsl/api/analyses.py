"""The exact analyses: representability, typology, ranking, identification and the search for a language."""

from __future__ import annotations

from collections.abc import Sequence

from stressdsl import limits
from stressdsl.analysis import identification, language_search, ranking
from stressdsl.analysis import representability as representing
from stressdsl.analysis import typology as factorial
from stressdsl.analysis.identification import MATCHES as MATCHES
from stressdsl.analysis.identification import Identification
from stressdsl.analysis.language_search import FoundLanguages
from stressdsl.analysis.typology import FRAMEWORKS as FRAMEWORKS
from stressdsl.analysis.typology.languages import Typology
from stressdsl.analysis.typology.properties import Property
from stressdsl.api.arguments import checked, takes_model, takes_study
from stressdsl.errors import StressError
from stressdsl.language.library import library_patterns
from stressdsl.language.lookup import Lookup
from stressdsl.model import Model, Study
from stressdsl.progress import Progress

representability = takes_study(representing.representability)
rank = takes_study(ranking.rank)
rankings_for = takes_model(factorial.rankings_for)


@takes_study
def typology(
    study: Study,
    framework: str = "ot",
    *,
    ties: bool = True,
    obeying: str | None = None,
    violating: str | None = None,
    families: Sequence[str] = (),
    beside: bool = False,
    listed: bool | None = None,
    time_limit: float = limits.SEARCH_SECONDS,
    progress: Progress | None = None,
) -> Typology:
    """Every language that some ranking (`ot`) or some weights (`hg`) give; over a sweep, the union.

    `ties=False` leaves out the languages in which overt forms tie. `obeying` keeps only those that never
    violate some one of these constraints, and `violating` those that violate each somewhere. Both take
    names or a definition.

    With `observed` counts the theory is scored on them. If its languages are too many or too slow to list, or
    with `listed=False`, each pattern is tried by itself for up to `time_limit` seconds. `listed=True` insists
    on the list. Each of the `families` of patterns is a theory in place of the constraints, or with `beside`
    as well as them.
    """
    representing.check_time_limit(time_limit)
    if (obeying or violating) and families:
        raise StressError(
            "a family of patterns has no parses, so its languages cannot be selected by a property"
        )
    if listed is False and (obeying or violating or not ties):
        raise StressError(
            "languages can be left out only if the typology is listed", hint="Leave out --no-list."
        )
    if listed is False and not any(run.patterns for run in study.runs):
        raise StressError("without the list of languages only patterns are tried, and `patterns` is empty")
    if beside and not families:
        raise StressError(
            "there is no family of patterns to set beside the constraints", hint="Name one with --family."
        )

    def properties(model: Model) -> list[Property]:
        asked = [(text, is_obeyed) for text, is_obeyed in ((obeying, True), (violating, False)) if text]
        if asked:
            model.space.with_syllables("for a property to look at")
        return [Property(Lookup(model).properties(text), is_obeyed) for text, is_obeyed in asked]

    return factorial.typology(
        study,
        framework,
        ties=ties,
        properties=properties,
        families=lambda model: {text: Lookup(model).recipes(text) for text in families},
        with_constraints=beside or not families,
        listed=listed,
        time_limit=time_limit,
        progress=progress,
    )


@takes_model
def identify(
    model: Model, pattern: str | None = None, *, top: int = MATCHES, near_only: bool = False
) -> Identification:
    """The `top` library patterns nearest to this one, and any more that tie with the first.

    A word is a mismatch if a pattern gives none of its commonest forms. Each match has its real languages.
    `near_only` saves time by leaving out the patterns that are far behind the first.
    """
    return identification.identify(model, library_patterns(), pattern, top=top, near_only=near_only)


@checked
def find_languages(name: str = "", *, family: str = "") -> FoundLanguages:
    """The library's languages with this in their name, or with this code or pattern, and in this family.

    Case, accents and the order of words make no difference. Raises StressError if there is none.
    """
    return language_search.find_languages(library_patterns(), name, family)
