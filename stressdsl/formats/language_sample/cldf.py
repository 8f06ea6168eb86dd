"""A sample from a CLDF StructureDataset."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence

from stressdsl.errors import StressError, suggest
from stressdsl.formats.language_sample.cldf_files import Dataset, Record
from stressdsl.formats.language_sample.records import LanguageRecord, SampleColumns, key_of, text_of
from stressdsl.formats.tables.refusals import AS_OPTION, FEW_ROWS, USUAL_SHARE, BadRow, Skip
from stressdsl.model.samples import Language, LanguageSample
from stressdsl.phrases import quoted, some
from stressdsl.read_summary import ReadSummary

_UNKNOWN = ("", "?")  # CLDF's own signs for no value. `-` and `NA` are values there


def cldf_sample(
    dataset: Dataset, feature: str | None, classification: Sequence[str], area: str | None, skip: Skip
) -> LanguageSample:
    if not dataset.values:
        raise StressError(f"{dataset.name} has no values")
    titles = {_cell(row, "parameterReference"): "" for row in dataset.values}
    titles |= {_cell(row, "id"): text_of(row.get("name")) for row in dataset.parameters}
    parameter = _parameter(titles, feature)
    values = _Values(dataset, parameter)
    if not values.by_language:
        raise StressError(f"no language has a value for {parameter}", hint="Name another with --feature.")
    described = {_cell(row, "id"): row for row in dataset.languages} or values.first_rows
    cells = [described[name] for name in values.by_language if name in described]
    columns = SampleColumns(cells, dataset.headings, classification, area, dataset.declared)
    languages: list[Language] = []
    left_out: dict[str, list[str]] = {}
    for name, (value, *others) in values.by_language.items():
        try:
            if not name:
                raise BadRow("this row has a value, but does not name a language")
            if name not in described:
                cause = "is not in the table of languages"
                raise BadRow(f"the language {cause}", detail=f"{quoted(name)} has a value, but {cause}")
            languages.append(columns.language(LanguageRecord(name, value, described[name], tuple(others))))
        except BadRow as fault:
            if not skip:
                hint = f"{fault.hint or ''} Add --skip to leave out the languages that cannot be used."
                raise StressError(f"{dataset.name}: {fault.detail}", hint=hint.strip()) from None
            left_out.setdefault(fault.cause, []).append(quoted(name))
    if not languages:
        raise StressError(f"{dataset.name}: no language can be used, because {next(iter(left_out))}")
    _refuse_too_many(dataset, left_out, len(values.by_language), skip)
    notes = (*columns.notes, *_notes(languages, values.unknown, left_out))
    summary = ReadSummary(dataset.name, len(languages), {"feature": parameter} | columns.used, notes=notes)
    listed = dict.fromkeys([*values.aliases.values(), *LanguageSample.of(languages).values])
    return LanguageSample(tuple(languages), tuple(listed), values.aliases, summary, not dataset.languages)


def _refuse_too_many(dataset: Dataset, left_out: Mapping[str, list[str]], total: int, skip: Skip) -> None:
    """The limit is that on a table's rows, but these languages have no lines to point to."""
    dropped = sum(map(len, left_out.values()))
    if dropped > max(FEW_ROWS, (USUAL_SHARE if skip is True else skip) * total):
        commonest = max(left_out, key=lambda cause: len(left_out[cause]))
        share = math.ceil(100 * dropped / total) / 100
        raise StressError(
            f"{dataset.name}: {dropped:,} of {total:,} languages would be left out, "
            f"most often because {commonest}",
            hint=f"{AS_OPTION.share.format(share)} if that many should be left out.",
        )


def _cell(row: Record, term: str) -> str:
    return text_of(row.get(term), ())


class _Values:
    """One parameter's values, by the names of their codes where they have them."""

    def __init__(self, dataset: Dataset, parameter: str):
        codes = {
            _cell(row, "id"): _cell(row, "name") or _cell(row, "id")
            for row in dataset.codes
            if _cell(row, "parameterReference") == parameter
        }
        self.aliases = {code: name for code, name in codes.items() if name not in _UNKNOWN}
        self.by_language: dict[str, list[str]] = {}
        self.first_rows: dict[str, Record] = {}
        self.unknown = 0
        for row in dataset.values:
            if _cell(row, "parameterReference") != parameter:
                continue
            code, raw = _cell(row, "codeReference"), text_of(row.get("value"), _UNKNOWN)
            value = codes.get(code, raw)
            if value in _UNKNOWN:
                self.unknown += 1
                continue
            language = _cell(row, "languageReference")
            self.first_rows.setdefault(language, row)
            if value not in self.by_language.setdefault(language, []):
                self.by_language[language].append(value)
            if raw:
                self.aliases[raw] = value


def _notes(languages: Sequence[Language], unknown: int, left_out: Mapping[str, list[str]]) -> Iterator[str]:
    if several := [quoted(language.id) for language in languages if language.other_values]:
        yield (
            "A language with several values is divided equally among them. That applies to "
            f"{some(several, 5)}."
        )
    if unknown:
        yield f"Values that are unknown, and left out: {unknown:,}."
    for cause, names in left_out.items():
        yield f"Left out because {cause}: {some(names, 5)}."


def _parameter(titles: Mapping[str, str], feature: str | None) -> str:
    if feature is not None and feature in titles:
        return feature
    matches = [
        id_
        for id_, title in titles.items()
        if feature is None or key_of(feature) in (key_of(id_), key_of(title))
    ]
    if len(matches) == 1:
        return matches[0]
    first = "; ".join(f"{id_} {title}".strip() for id_, title in list(titles.items())[:8])
    listing = f"The data set has {len(titles)}: {first}{'; ...' if len(titles) > 8 else '.'}"
    if feature is None:
        raise StressError("say which feature to count, with --feature", hint=listing)
    raise StressError(
        f"--feature is `{feature}`, which is not the name of exactly one feature",
        hint=suggest(feature, [*titles, *titles.values()]) or listing,
    )
