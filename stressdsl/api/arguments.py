"""The contract of the Python API, as decorators.

A function takes a bundled name, a path, a study or a model. It covers a sweep or refuses it, and an argument
of the wrong type is a StressError that names it.
"""

from __future__ import annotations

import inspect
import os
import types
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial, wraps
from numbers import Integral, Real
from pathlib import Path
from typing import Any, Concatenate, Literal, ParamSpec, TypeVar, Union, get_args, get_origin, get_type_hints

import numpy as np

from stressdsl.errors import StressError
from stressdsl.language.loading import read_study
from stressdsl.language.lookup import Lookup
from stressdsl.model import Model, Study

Studied = Study | Model | str | Path
Others = ParamSpec("Others")
T = TypeVar("T")

_NO_VALUE = object()
_ALSO_TAKES: dict[type, Any] = {Path: os.PathLike, bool: (bool, np.bool_)}
_TYPE_NAMES = {
    int: "a whole number",
    float: "a number",
    str: "a string",
    bool: "True or False",
    type(None): "None",
}


def as_study(given: Studied) -> Study:
    """From a bundled name, a path, a study or a model."""
    if isinstance(given, str | os.PathLike):
        return read_study(given)
    if isinstance(given, Model):
        return Study("", "", (given,))
    if not isinstance(given, Study):
        raise StressError(f"expected a bundled name, a path, a study or a model, not {_brief(given)}")
    return given


def _brief(value: object) -> str:
    text = repr(value)
    return text if len(text) <= 40 else f"a {type(value).__name__}"


def _options(hint: Any) -> tuple[Any, ...]:
    return get_args(hint) if isinstance(hint, types.UnionType) or get_origin(hint) is Union else (hint,)


def _converted(value: Any, hint: Any) -> Any:
    """The value as the annotation wants it. Numbers become Python's own, since seeds hash their repr."""
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    for option in _options(hint):
        kind = get_origin(option) or option
        if kind is int:
            if is_number and (isinstance(value, Integral) or float(value).is_integer()):
                return int(value)
        elif kind is float:
            if is_number:
                return float(value)
        elif kind is Literal:
            if isinstance(value, str) and value in get_args(option):
                return value
        elif kind is Sequence:
            if isinstance(value, Iterable) and not isinstance(value, str):
                items = [_converted(item, get_args(option)[0]) for item in value]
                return _NO_VALUE if _NO_VALUE in items else items
        elif isinstance(value, _ALSO_TAKES.get(kind, kind)):
            return value
    return _NO_VALUE


def _wanted(hint: Any) -> str:
    if get_origin(hint) is Literal:
        return " or ".join(map(repr, get_args(hint)))
    if get_origin(hint) is Sequence:
        return f"a list, each {_wanted(get_args(hint)[0])}"
    return _TYPE_NAMES.get(hint) or f"a {(get_origin(hint) or hint).__name__}"


def _checked(function: Callable[..., T], call: Callable[..., T], skipped: int) -> Callable[..., T]:
    """Checks the arguments after the first `skipped` against the function's annotations."""
    signature, hints = inspect.signature(function), cache(partial(get_type_hints, function))

    @wraps(function)
    def checking(*arguments: Any, **options: Any) -> T:
        try:
            bound = signature.bind(*arguments, **options)
        except TypeError as error:
            raise TypeError(f"{function.__name__}() {error}") from None
        for name, value in list(bound.arguments.items())[skipped:]:
            bound.arguments[name] = _converted(value, hints()[name])
            if bound.arguments[name] is _NO_VALUE:
                wanted = " or ".join(map(_wanted, _options(hints()[name])))
                raise StressError(f"`{name}` of {function.__name__} must be {wanted}, not {_brief(value)}")
        return call(*bound.args, **bound.kwargs)

    return checking


def checked(function: Callable[Others, T]) -> Callable[Others, T]:
    """For a function that takes no study."""
    return _checked(function, function, 0)


def takes_study(
    function: Callable[Concatenate[Study, Others], T],
) -> Callable[Concatenate[Studied, Others], T]:
    """For a function that covers a whole sweep."""
    return _checked(function, lambda given, *rest, **options: function(as_study(given), *rest, **options), 1)


def takes_model(
    function: Callable[Concatenate[Model, Others], T],
) -> Callable[Concatenate[Studied, Others], T]:
    """For a function of one model. A sweep is refused unless every run gives the same answer."""

    def over_runs(given: Studied, *rest: Any, **options: Any) -> T:
        # A declaration that takes no part may still be asked about, and may use a parameter.
        first, *others = as_study(given).distinct_runs(lambda run: (run.theory, Lookup(run).params()))
        answer = function(first, *rest, **options)
        if any(function(other, *rest, **options) != answer for other in others):
            raise StressError(
                f"the runs of this sweep over {', '.join(first.params)} differ, and "
                f"{function.__name__} needs one",
                hint="Pass one of study.runs, or end the sweep with load(FILE, set={...}).",
            )
        return answer

    return _checked(function, over_runs, 1)
