"""Resolves `claim`, `figure` and `reading`: what a publication says that the study shows."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from stressdsl.claims.measures import LEARNER_BASES, MEASURES
from stressdsl.claims.quantities import Quantity, QuantityReader
from stressdsl.errors import Problems, Span
from stressdsl.language.loading import module_of
from stressdsl.language.readings import Reading, readings_in
from stressdsl.language.resolve.resolver import Resolver
from stressdsl.language.resolve.values import Value, settings_of
from stressdsl.language.sweeps import parsed_overrides
from stressdsl.model import Study
from stressdsl.model.settings import SETTINGS


@dataclass(frozen=True)
class PublishedNumber:
    """A figure that a paper prints, and how near ours must come."""

    measure: Quantity
    paper: Quantity
    within: float


@dataclass(frozen=True)
class Claim:
    """With both a number and an order, the order is the direction that remains if the number fails."""

    place: str
    says: str
    number: PublishedNumber | None
    order: Quantity | None
    note: str
    unstated: str  # a setting that the number hangs on, and that the paper does not give

    @property
    def terms(self) -> list[Quantity]:
        return [term for term in (self.number and self.number.measure, self.order) if term]

    @property
    def is_simulated(self) -> bool:
        return any(
            MEASURES[kind].basis in LEARNER_BASES
            for term in self.terms
            for kind in term.kinds & MEASURES.keys()
        )


@dataclass(frozen=True)
class Figure:
    """A figure of a paper, to be drawn again."""

    place: str
    says: str
    show: Quantity
    x: str | None  # the axis that runs along the bottom
    against: Quantity | None  # for a scatter plot
    span: Span

    @property
    def terms(self) -> list[Quantity]:
        return [term for term in (self.show, self.against) if term]


class Declarations(NamedTuple):
    claims: Sequence[Claim] = ()
    figures: Sequence[Figure] = ()
    readings: Sequence[Reading] = ()


def declarations_of(study: Study) -> Declarations:
    """The claims, figures and readings in the study's file."""
    if study.origin is None:
        return Declarations()
    names = Resolver(module_of(study.origin), parsed_overrides(study.overrides))
    with Problems() as problems:
        claims = problems.each(lambda one: _claim(one, QuantityReader(names)), names.statements("claim"))
        figures = problems.each(lambda one: _figure(one, QuantityReader(names)), names.statements("figure"))
        with problems.noted():
            readings = readings_in(names)
        titles = [statement.parts[0] for statement in names.statements("figure")]
        for place, title in enumerate(titles):
            if title.node.text in [other.node.text for other in titles[:place]]:
                raise title.error(f"the figure `{title.node.text}` is declared twice")
    return Declarations(claims, figures, readings)


def _required(statement: Value, given: Mapping[str, Value], key: str, example: str) -> Value:
    if key not in given:
        raise statement.parts[0].error(f"this {statement.kind} has no `{key}`", f"Add {key} = {example}")
    return given[key]


def _sentence(value: Value) -> str:
    if not value.dereference().node.quoted:
        raise value.mismatch("words in quotes", "Put the whole sentence in quotes.")
    return value.word()


def _claim(statement: Value, terms: QuantityReader) -> Claim:
    place, body = statement.parts
    given = settings_of([body], SETTINGS["claim"], "claim")
    says = _sentence(_required(statement, given, "says", '"the claim in words"'))
    number = None
    if given.keys() & {"measure", "paper", "within"}:
        terms.measure = terms.term(_required(statement, given, "measure", "error(Initial), or the like"))
        paper = terms.term(_required(statement, given, "paper", "the published number"))
        if not paper.kinds <= {"number", "list", "plus", "minus", "multiply", "divide"}:
            raise given["paper"].error("`paper` is a published number, and cannot be measured")
        within = _required(statement, given, "within", "how far off the number may be").number("`within`")
        number = PublishedNumber(terms.at(terms.measure, given.get("at")), paper, within)
    else:
        _required(statement, given, "order", "error(A) < error(B), or else `measure`, `paper` and `within`.")
    order = terms.at(terms.order(given["order"]), given.get("at")) if "order" in given else None
    if "unstated" in given and not number:
        raise given["unstated"].error("`unstated` is about a published number, and this claim has none")
    note, unstated = (_sentence(given[key]) if key in given else "" for key in ("note", "unstated"))
    return Claim(place.node.text, says, number, order, note, unstated)


def _figure(statement: Value, terms: QuantityReader) -> Figure:
    place, body = statement.parts
    given = settings_of([body], SETTINGS["figure"], "figure")
    says = _sentence(_required(statement, given, "says", '"what it shows"'))
    show = terms.at(terms.term(_required(statement, given, "show", "curve(Initial)")), given.get("at"))
    against = terms.at(terms.term(given["against"]), given.get("at")) if "against" in given else None
    if against and "x" in given:
        raise given["x"].error("`against` already says what runs along the bottom")
    x = given["x"].node.text or given["x"].span.text if "x" in given else None
    return Figure(place.node.text, says, show, x, against, given.get("x", place).span)
