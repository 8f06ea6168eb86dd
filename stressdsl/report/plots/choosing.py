"""Which run and which patterns a figure shows, and what it calls them."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from stressdsl.errors import StressError, suggest
from stressdsl.simulation.results import Results, Run

Names = str | Sequence[str] | None


def run_of(source: Run | Results) -> Run:
    return source.run if isinstance(source, Results) else source


def titled(run: Run, title: str) -> str:
    return f"{title} ({run.label})" if run.params else title


def chosen(run: Run, wanted: Names, among: Collection[str], kind: str = "pattern") -> list[str]:
    """In the order asked for. A group's name, or a family's, stands for its members."""
    if wanted is None:
        return list(among)
    found: list[str] = []
    for name in [wanted] if isinstance(wanted, str) else wanted:
        members = [name] if name in among else [one for one in run.groups.get(name, ()) if one in among]
        members = members or [
            one for one in among if one == name.replace(" ", "") or one.startswith(name + "(")
        ]
        if not members:
            hint = suggest(name, among) or f"It has: {', '.join(among) or 'none'}."
            raise StressError(f"this plot has no {kind} `{name}`", hint=hint)
        found += members
    if not found:
        raise StressError(f"a plot needs at least one {kind}")
    return list(dict.fromkeys(found))


def at_most(names: Sequence[str], most: int) -> tuple[list[str], list[str]]:
    """The first few, and a note if that leaves some out."""
    note = f"Only the first {most} of {len(names):,} are drawn. The tables have them all."
    return list(names[:most]), [note] if len(names) > most else []
