"""Resolves tableaux that are written in the file, or named by it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from stressdsl import limits
from stressdsl.errors import Problems, StressError, suggest
from stressdsl.language.resolve.scopes import Declared, Scope, select
from stressdsl.language.resolve.tables import Tables
from stressdsl.language.resolve.values import Value
from stressdsl.language.resolve.words import listed_weights
from stressdsl.prosody.tableaux import Candidate, Tableau, Tableaux


def tableaux_of(scope: Scope, tables: Tables) -> Tableaux | None:
    """A named file also declares its constraints and, under its own name, a pattern and a grammar."""
    named, inline = scope.module.all("tableaux"), scope.module.all("tableau")
    if named and (inline or len(named) > 1):
        raise StressError(
            "tableaux must either all come from one file, or all be written out with `tableau`",
            (named[1:] + inline)[0].span,
        )
    if named:
        return _read(Value(named[0], scope), tables)
    if not inline:
        return None
    for declared in scope.single("constraint"):
        if declared.form != "listed_constraints":
            hint = f"Declare it with `constraints {declared.name}` and give its violations in each tableau."
            raise StressError(
                "this constraint has a definition, but listed candidates have no syllables for it to examine",
                declared.span,
                hint,
            )
    columns = scope.single("constraint")
    tableaux: dict[str, Tableau] = {}
    with Problems() as problems:
        for name, rows in (Value(statement, scope).parts for statement in inline):
            with problems.noted():
                if name.node.text in tableaux:
                    raise name.error(f"there are two tableaux for `{name.node.text}`")
                if not rows.parts:
                    raise rows.error("this tableau has no candidates")
                tableaux[name.node.text] = Tableau(
                    name.node.text, tuple(_candidate(row, columns) for row in rows.parts)
                )
    return Tableaux(tuple(declared.name for declared in columns), tuple(tableaux.values()))


def _candidate(row: Value, columns: Sequence[Declared]) -> Candidate:
    parse, overt, marks = row.parts
    violations: dict[Declared, float] = {}
    for name, count in marks.entries("{NoCoda: 1}") if marks else []:
        for declared in select("constraint", name):
            if declared in violations or declared not in columns:
                raise name.error(
                    f"`{declared.name}` must be declared in this file, and a candidate can list it only once"
                )
            violations[declared] = count.number("a number of violations", -limits.WEIGHT, limits.WEIGHT)
    return Candidate(
        parse.word(), (overt or parse).word(), tuple(violations.get(column, 0.0) for column in columns)
    )


def _read(statement: Value, tables: Tables) -> Tableaux:
    name, distribution = statement.parts
    tableaux = tables.tableaux(name, distribution or None)
    scope, stem = statement.scope, tables.path(name).stem
    for constraint in tableaux.constraints:
        scope.declare("constraint", Declared(constraint, "listed_constraints", statement, name.span))
    if any(tableau.frequencies for tableau in tableaux.tableaux):
        scope.declare("pattern", Declared(stem, "tableaux", statement, name.span))
    if tableaux.weights or (tableaux.ranking and stem not in scope.own["grammar"]):
        form = "tableaux" if tableaux.weights else "ranked_tableaux"
        scope.declare("grammar", Declared(stem, form, statement, name.span))
    return tableaux


def input_weights(tableaux: Tableaux, blocks: Sequence[Mapping[str, Value]]) -> dict[str, float]:
    """Inputs weigh what `words` says; or else what a file's frequencies add up to; or else the same."""
    totals = {tableau.input: float(sum(tableau.frequencies.values())) for tableau in tableaux.tableaux}
    weights: dict[str, float] = {}
    for key, value in (setting for block in blocks for setting in block.items()):
        if key != "list" or value.dereference().kind != "list":
            raise value.error(
                "with listed tableaux, `words` can only say how frequent each input is",
                "For example: list = { pat: 3, pa: 1 }",
            )
        for named, weight in listed_weights(value):
            if named.word() not in totals:
                raise named.error(f"there is no tableau for `{named.word()}`", suggest(named.word(), totals))
            weights[named.word()] = weights.get(named.word(), 0.0) + weight
        if not any(weights.values()):
            raise value.error(
                "learners would hear nothing: no input is listed, or all their frequencies are 0"
            )
    return weights or (totals if any(totals.values()) else dict.fromkeys(totals, 1.0))
