"""A model as the text of a `.stress` file that stands alone and reads back as the same model."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence

from stressdsl.model import Grammar, Model, Nobody, Pattern, RandomForms, WordCriteria
from stressdsl.model.settings import written_block
from stressdsl.model.spelling import braced, number_text, quote_name, quote_text
from stressdsl.prosody.constraints.writing import ConstraintWriter
from stressdsl.prosody.mishearing import Mishear
from stressdsl.prosody.patterns.recipes import Forms
from stressdsl.prosody.spaces import ListedSpace, StressSpace
from stressdsl.prosody.syllables import BASIC_TYPES


def pattern_text(pattern: Pattern) -> str:
    """The pattern as a declaration that lists its forms."""
    entries = (f"{quote_name(word)}: {_forms_text(forms)}" for word, forms in pattern.forms.items() if forms)
    steps = [f"forms {braced(entries, '  ')}"]
    if pattern.counts is not None:
        steps.append(f"counts {_weighted_words(pattern.counts.items())}")
    return f"pattern {quote_name(pattern.name)} {{\n" + "".join(f"  {step}\n" for step in steps) + "}"


def _weighted_words(weights: Iterable[tuple[str, float]]) -> str:
    return braced((f"{quote_name(word)}: {number_text(weight)}" for word, weight in weights), "  ")


def _criteria_settings(criteria: WordCriteria, write: ConstraintWriter) -> dict[str, str]:
    """As the settings of a `table`. Empty if the model's words came from none."""

    def listed(names: Iterable[str]) -> str:
        return "{" + ", ".join(map(quote_name, names)) + "}"

    language, settings = criteria.phonotactics, {}
    if criteria.heavy_if is not None:
        settings["heavy"] = listed(criteria.heavy_if) if criteria.heavy_if else "none"
    if language.diphthongs is not None:
        settings["diphthongs"] = listed(sorted(language.diphthongs))
    for name in ("onsets", "glides", "long"):
        if phones := getattr(language, name):
            settings[name] = listed(sorted(phones))
    if language.phones:
        symbols = (
            one if isinstance(one, str) else ": ".join(map(quote_text, one)) for one in language.phones
        )
        settings["phones"] = braced(symbols, "  ")
    if criteria.typing:
        settings["types"] = braced(f"{letter}: {write.name_of(of)}" for letter, of in criteria.typing)
    if criteria.tag_values:
        tags = (
            f"{quote_name(tag)}: {braced(map(quote_name, sorted(values)), '    ')}"
            for tag, values in criteria.tag_values.items()
        )
        settings["tags"] = braced(tags, "  ")
    return settings


def _forms_text(forms: Forms) -> str:
    if len(forms) == 1:
        return quote_name(next(iter(forms)))
    return "{" + ", ".join(f"{quote_name(form)}: {number_text(share)}" for form, share in forms.items()) + "}"


def grammar_text(grammar: Grammar, constraints: Sequence[str]) -> str:
    """The grammar as a declaration."""
    return f"grammar {quote_name(grammar.name)} = {grammar_body(grammar, list(map(quote_name, constraints)))}"


def grammar_body(grammar: Grammar, names: Sequence[str]) -> str:
    """`names` are the constraints' as a file writes them."""
    strata = [list(zip(names, stratum, strict=True)) for stratum in grammar.strata]
    if not grammar.ranked:
        return braced(f"{name}: {number_text(weight)}" for name, weight in strata[0])
    members = ([name for name, weight in stratum if weight] for stratum in strata)
    return " >> ".join(stratum[0] if len(stratum) == 1 else braced(stratum) for stratum in members)


def _block(keyword: str, settings: Mapping[str, object]) -> str:
    return f"{keyword} {{\n" + "".join(f"  {key} = {value}\n" for key, value in settings.items()) + "}"


def _stress_statements(space: StressSpace, model: Model, gen: str, write: ConstraintWriter) -> Iterator[str]:
    for letter, features in space.types.items():
        if letter not in BASIC_TYPES:
            yield f"syllable {letter} = {', '.join(map(quote_name, sorted(features))) or 'light'}"
    yield gen
    for constraint in space.constraints:
        yield f"constraint {quote_name(constraint.name)} = {constraint.text(write)}"
    for rule in model.mishearings:
        yield f"mishear {_mishear_text(rule, write)}"
    yield from write.class_declarations


def _listed_statements(space: ListedSpace) -> Iterator[str]:
    names = list(map(quote_name, space.constraint_names))
    if names:
        yield f"constraints {', '.join(names)}"
    for tableau in space.listing.tableaux:
        yield f"tableau {quote_name(tableau.input)} {{"
        for row in tableau.candidates:
            marks = ", ".join(
                f"{name}: {number_text(count)}"
                for name, count in zip(names, row.violations, strict=True)
                if count
            )
            heard = f" as {quote_name(row.overt)}" if row.overt != row.parse else ""
            yield f"  {quote_name(row.parse)}{heard}: {{{marks}}},"
        yield "}"


def _names(names: Iterable[str]) -> str:
    return ", ".join(map(quote_name, names)) or "{}"


def model_text(model: Model) -> str:
    """Every word, constraint, form and setting, with no library, family or default left."""

    def block(name: str) -> str:
        return _block(name, written_block(name, model))

    words = {"list": _weighted_words(zip(model.words, model.frequencies, strict=True))}
    write = ConstraintWriter(quote_name)
    if criteria := _criteria_settings(model.criteria, write):
        lines = [_block("words", words | {"read_as": "Lexicon"}), _block("table Lexicon", criteria)]
    else:
        lines = [_block("words", words)]
    if isinstance(model.space, StressSpace):
        lines += _stress_statements(model.space, model, block("gen"), write)
    elif isinstance(model.space, ListedSpace):
        lines += _listed_statements(model.space)
    for pair in model.learner.fixed_rankings:
        lines.append("always " + " >> ".join(quote_name(model.constraints[place]) for place in pair))
    taught = {teacher.name: teacher for teacher in model.teachers if isinstance(teacher, Pattern)}
    patterns = {pattern.name: pattern for pattern in model.patterns} | taught
    lines += map(pattern_text, patterns.values())
    lines += [grammar_text(grammar, model.constraints) for grammar in model.grammars]
    lines += [f"group {quote_name(name)} = {_names(members)}" for name, members in model.groups.items()]
    lines.append(f"patterns {_names(pattern.name for pattern in model.patterns)}")
    if model.teachers != model.patterns:
        names = [
            teacher.name if isinstance(teacher, RandomForms | Nobody) else quote_name(teacher.name)
            for teacher in model.teachers
        ]
        lines.append(f"teachers {', '.join(names)}")
    lines += [f"compare {quote_name(first)} with {quote_name(second)}" for first, second in model.comparisons]
    lines += [block("learner"), block("study")]
    return "\n".join(lines) + "\n"


def settings_summary(model: Model) -> dict[str, str]:
    """The settings that have an effect in this model, each on one line."""
    settings: dict[str, str] = {}
    for block in ("gen", "learner", "study"):
        if block != "gen" or model.space.has_syllables:
            settings |= written_block(block, model, brief=True)
    if model.mishearings:
        write = ConstraintWriter(quote_name)
        settings["mishear"] = "; ".join(_mishear_text(rule, write) for rule in model.mishearings)
    return {name: " ".join(value.split()) for name, value in settings.items()}


def _mishear_text(rule: Mishear, write: ConstraintWriter) -> str:
    return f"{write.sequence(rule.sequence)} as {rule.action} with {number_text(rule.probability)}"
