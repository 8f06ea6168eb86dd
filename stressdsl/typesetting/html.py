"""Tableaux as one self-contained web page."""

from __future__ import annotations

from collections.abc import Sequence
from html import escape

from stressdsl.prosody.tableaux import Tableaux
from stressdsl.typesetting.layout import Layout, listed_layout

_HEAD = """<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Tableaux</title>
<style>
.tableau { border-collapse: collapse; margin: 1.5em 0; font-family: "Charis SIL", "Doulos SIL", serif; }
.tableau th, .tableau td { border: 1px solid #888; padding: 0.2em 0.6em; text-align: center; }
.tableau thead { border-bottom: 3px double #888; }
.tableau th[scope="row"] { text-align: left; font-weight: normal; white-space: nowrap; }
.tableau .best th:first-child::before { content: "\\261E\\A0"; }
</style>
</head>
<body>"""


def write(tableaux: Tableaux) -> str:
    """The tableaux as one web page."""
    tables = (_table(listed_layout(tableaux, tableau)) for tableau in tableaux.tableaux)
    return "\n".join([_HEAD, *tables, "</body>", "</html>", ""])


def _table(layout: Layout) -> str:
    header = "".join(f'<th scope="col">{escape(cell)}</th>' for cell in layout.header)
    lines = ['<table class="tableau">', "<thead>", f"<tr>{header}</tr>"]
    if layout.weights:
        lines.append(f"<tr>{_cells(layout.weights, 1)}</tr>")
    lines += ["</thead>", "<tbody>"]
    for row, best in zip(layout.rows, layout.best, strict=True):
        lines.append(('<tr class="best">' if best else "<tr>") + _cells(row, layout.name_columns) + "</tr>")
    return "\n".join([*lines, "</tbody>", "</table>"])


def _cells(row: list[str], name_columns: int) -> str:
    names = "".join(f'<th scope="row">{escape(cell)}</th>' for cell in row[:name_columns])
    return names + "".join(f"<td>{escape(cell)}</td>" for cell in row[name_columns:])


def for_paper(layouts: Sequence[Layout], remarks: Sequence[str] = ()) -> str:
    """Some tableaux as a page, with a paragraph for each remark after them."""
    head = '<!DOCTYPE html>\n<meta charset="utf-8">\n<title>Tableau</title>'
    tables = "\n<br>\n".join(map(_paper_table, layouts))
    return "\n".join([head, tables, *(f"<p>{escape(remark)}</p>" for remark in remarks), ""])


def _paper_table(layout: Layout) -> str:
    """With its styles on each cell, since a word processor drops a style sheet on pasting."""

    def cell(name: str, column: int, text: str, shaded: bool = False) -> str:
        sides = ("dashed" if place in layout.unranked else "solid" for place in (column + 1, column))
        style = "border-width: 1px; border-color: #000; border-style: solid {} solid {}; ".format(*sides)
        style += f"padding: 2pt 5pt; text-align: {'left' if column < layout.name_columns else 'center'}; "
        style += "font-weight: normal; white-space: nowrap" + ("; background: #dedede" if shaded else "")
        return f'<{name} style="{style}">{escape(text)}</{name}>'

    rows = [[cell("th", *one) for one in enumerate(row)] for row in (layout.header, layout.weights) if row]
    for number, ((first, *rest), best) in enumerate(zip(layout.rows, layout.best, strict=True)):
        texts = enumerate([f"☞\xa0{first}" if best else first, *rest])
        rows.append([cell("td", column, text, layout.is_shaded(number, column)) for column, text in texts])
    table = (
        """<table style="border-collapse: collapse; font-family: 'Charis SIL', 'Times New Roman', serif">"""
    )
    return "\n".join([table, *(f"<tr>{''.join(row)}</tr>" for row in rows), "</table>"])
