"""What every result of the Python API offers: JSON, tidy tables, data frames and a display in notebooks."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, fields, is_dataclass, replace
from functools import cache
from typing import TYPE_CHECKING, Any, Self, TypeVar

from stressdsl.errors import StressError, missing_extra

if TYPE_CHECKING:
    from pandas import DataFrame

T = TypeVar("T")
Record = dict[str, Any]  # one row of a tidy table
Tables = dict[str, Callable[[], Iterable[Record]]]  # by name; each is made only when asked for


_SCALARS = {str, int, float, bool, type(None)}
_fields_of: Callable[[Any], Any] = cache(fields)


def plain(value: Any, *, keep_none: bool = True) -> Any:
    """As dicts and lists. Without `keep_none`, a field that is at its default of None is left out."""
    if isinstance(value, list | tuple):
        return [part if type(part) in _SCALARS else plain(part, keep_none=keep_none) for part in value]
    if is_dataclass(value):
        parts = [(one, getattr(value, one.name)) for one in _fields_of(type(value))]
        value = {
            one.name: part for one, part in parts if keep_none or part is not None or one.default is not None
        }
    elif not isinstance(value, Mapping):
        return value
    return {
        key: part if type(part) in _SCALARS else plain(part, keep_none=keep_none)
        for key, part in value.items()
    }


def attributes(source: object, *names: str) -> Record:
    return {name: getattr(source, name) for name in names}


def run_columns(number: int, params: Mapping[str, object]) -> Record:
    """Swept values get a prefix, since `data` or `trials` can be swept and are columns too."""
    return {"run": number + 1} | {f"param_{name}": value for name, value in params.items()}


class Result:
    """What every answer offers: JSON, tables, and a display in a notebook."""

    def __init_subclass__(cls) -> None:
        """IPython prefers a dataclass's own `repr` to a `_repr_pretty_` that it only inherits."""
        super().__init_subclass__()
        cls._repr_pretty_ = Result._repr_pretty_  # type: ignore[method-assign]

    def tables(self) -> Tables:
        """Its tidy tables, the main one first."""
        raise NotImplementedError

    def to_json(self) -> Any:
        """Plain dicts and lists: what the matching command prints with `--json`."""
        return plain(self)

    def frame(self, table: str | None = None) -> DataFrame:
        """One of its tables for pandas; the first, if none is named."""
        tables = self.tables()
        if table is not None and table not in tables:
            raise StressError(f"there is no table `{table}`", hint=f"The tables are: {', '.join(tables)}.")
        try:
            import pandas
        except ImportError:
            raise missing_extra("data frames need pandas", "frames") from None
        return pandas.DataFrame(list(tables[table or next(iter(tables))]()))

    def _repr_html_(self) -> str:
        from stressdsl.report import notebook

        return notebook.as_html(self)

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        """IPython's text, in place of a `repr` with every number in it."""
        from stressdsl.report import notebook

        printer.text(notebook.as_text(self))


@dataclass(frozen=True)
class ByPattern(Result, Mapping[str, T]):
    """A result for each pattern, by its name. Where the runs of a sweep differ, look in `runs`."""

    by_run: tuple[tuple[Mapping[str, float | str], Mapping[str, T]], ...]  # swept values, and results

    @property
    def runs(self) -> list[Self]:
        """The same for each run that differs from those before it."""
        return [replace(self, by_run=(run,)) for run in self.by_run]

    @property
    def _only_run(self) -> tuple[Mapping[str, float | str], Mapping[str, T]]:
        if len(self.by_run) > 1:
            message = f"these results are of {len(self.by_run):,} runs of a sweep"
            raise StressError(message, hint="Choose one, as in .runs[0], or see them all with .frame().")
        return self.by_run[0]

    @property
    def params(self) -> Mapping[str, float | str]:
        return self._only_run[0]

    def __getitem__(self, pattern: str) -> T:
        return self._only_run[1][pattern]

    def __iter__(self) -> Iterator[str]:
        return iter(self._only_run[1])

    def __len__(self) -> int:
        return len(self._only_run[1])

    def _records(self, table: str) -> Iterator[Record]:
        """That table of every pattern's result, end to end."""
        for number, (params, results) in enumerate(self.by_run):
            lead = run_columns(number, params) if len(self.by_run) > 1 else {}
            for name, result in results.items():
                assert isinstance(result, Result)
                named = lead | {"pattern": name}
                yield from (named | record for record in result.tables()[table]())
