"""The exact analyses: representability, typology, ranking and identification."""

from __future__ import annotations

from stressdsl.analysis import identification, ranking
from stressdsl.analysis import representability as representing
from stressdsl.analysis import typology as factorial
from stressdsl.analysis.identification import MATCHES as MATCHES
from stressdsl.analysis.identification import Identification
from stressdsl.analysis.typology import FRAMEWORKS as FRAMEWORKS
from stressdsl.analysis.typology.languages import Typology
from stressdsl.analysis.typology.properties import Property
from stressdsl.api.arguments import takes_model, takes_study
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
    progress: Progress | None = None,
) -> Typology:
    """Every language that some ranking (`ot`) or some weights (`hg`) give; over a sweep, the union.

    `ties=False` leaves out the languages in which overt forms tie. `obeying` keeps only those that never
    violate some one of these constraints, and `violating` those that violate each somewhere. Both take
    names or a definition.
    """

    def properties(model: Model) -> list[Property]:
        asked = [(text, is_obeyed) for text, is_obeyed in ((obeying, True), (violating, False)) if text]
        if asked:
            model.space.with_syllables("for a property to look at")
        return [Property(Lookup(model).properties(text), is_obeyed) for text, is_obeyed in asked]

    return factorial.typology(study, framework, ties=ties, properties=properties, progress=progress)


@takes_model
def identify(model: Model, pattern: str | None = None, *, top: int = MATCHES) -> Identification:
    """The `top` library patterns nearest to this one, and any more that tie with the first.

    A word is a mismatch if a pattern gives none of its commonest forms.
    """
    return identification.identify(model, library_patterns(), pattern, top=top)
