"""Tableaux as a LaTeX document, each in a `longtable` that can be pasted into a paper."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence

from stressdsl.prosody.tableaux import Tableaux
from stressdsl.typesetting.layout import Layout, listed_layout

_SPECIALS = {character: "\\" + character for character in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
    "`": r"\textasciigrave{}",
    "'": r"\textquotesingle{}",
    # After \\, a bare [ or * would be read as part of the line break.
    "[": "{[}",
    "*": "{*}",
    "…": r"\ldots{}",
    "−": "$-$",
    "σ": r"\ensuremath{\sigma}",
    "μ": r"\ensuremath{\mu}",
    "ω": r"\ensuremath{\omega}",
    "→": r"\ensuremath{\rightarrow}",
    "∅": r"\ensuremath{\emptyset}",
}
_ACCENTS = {
    "\u0300": "`",
    "\u0301": "'",
    "\u0302": "^",
    "\u0303": "~",
    "\u0304": "=",
    "\u0306": "u",
    "\u0308": '"',
}
_LETTER = re.compile(f"([A-Za-zσ])([{''.join(_ACCENTS)}])(?![\u0300-\u036f])|.")
_CHARACTER_WIDTH_CM = 0.21
_CELL_PADDING_CM = 0.45
_A4_WIDTH_CM = 21
_TEXT_WIDTH_CM = 16
_FAINT_RULE = r"!{\color[gray]{0.7}\vrule}"


def escape(text: str) -> str:
    """The text as LaTeX that prints it and does nothing else."""

    def letter(match: re.Match[str]) -> str:
        if match[1] == "σ" and match[2] in "\u0300\u0301":
            return r"\ensuremath{\grave\sigma}" if match[2] == "\u0300" else r"\ensuremath{\acute\sigma}"
        if match[1]:
            return f"\\{_ACCENTS[match[2]]}{{{_SPECIALS.get(match[1], match[1])}}}"
        return _SPECIALS.get(match[0], match[0])

    escaped = _LETTER.sub(letter, unicodedata.normalize("NFD", text))
    return unicodedata.normalize("NFC", re.sub("-(?=-)", "-{}", escaped))


def write(tableaux: Tableaux) -> str:
    """The tableaux as one LaTeX document."""
    layouts = [listed_layout(tableaux, tableau) for tableau in tableaux.tableaux]
    body = "\n\n".join(map(_table, layouts))
    width = min(500, max(_A4_WIDTH_CM, 5 + round(max(map(_width_cm, layouts)))))
    preamble = [
        r"\documentclass{article}",
        r"\usepackage{longtable}",
        rf"\usepackage[paperwidth={width}cm,paperheight=29.7cm,margin=2cm]{{geometry}}",
    ]
    if not body.isascii():
        preamble.insert(0, "% Compile with xelatex or lualatex: these tableaux need a font that has IPA.")
        preamble += [
            r"\usepackage{fontspec}",
            r"\IfFontExistsTF{Charis SIL}{\setmainfont{Charis SIL}}{%",
            r"\IfFontExistsTF{DejaVu Serif}{\setmainfont{DejaVu Serif}}{\setmainfont{Times New Roman}}}",
        ]
    return "\n".join([*preamble, r"\begin{document}", "", body, "", r"\end{document}", ""])


def _width_cm(layout: Layout) -> float:
    columns = zip(layout.header, *layout.rows, strict=True)
    return sum(max(map(len, column)) * _CHARACTER_WIDTH_CM + _CELL_PADDING_CM for column in columns)


def _table(layout: Layout) -> str:
    def line(cells: list[str], prefix: str = "") -> str:
        return prefix + " & ".join(map(escape, cells)) + r" \\ \hline"

    columns = "|" + "l|" * layout.name_columns + "|" + "c|" * (len(layout.header) - layout.name_columns)
    lines = [rf"\begin{{longtable}}[l]{{{columns}}}", r"\hline", line(layout.header)]
    if layout.weights:
        lines.append(line(layout.weights))
    lines.append(r"\hline \endhead")
    for row, best in zip(layout.rows, layout.best, strict=True):
        lines.append(line(row, r"$\rightarrow$ " if best else ""))
    return "\n".join([*lines, r"\end{longtable}"])


def fragment(tables: Sequence[str], packages: Sequence[str], after_each: str = "") -> str:
    """For `\\input`. A table that is wider than the text is scaled down to fit."""
    needs = ", ".join(["graphicx", *packages])
    lines = [rf"% Needs \usepackage{{{needs}}}"]
    if not all(map(str.isascii, tables)):
        lines.append("% Compile with xelatex or lualatex, and a font that has these letters.")
    for table in tables:
        lines += [
            r"\noindent\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            table + r"}\par" + after_each,
            "",
        ]
    return "\n".join(lines)


def for_paper(layouts: Sequence[Layout], remarks: Sequence[str] = ()) -> str:
    """Some tableaux as a fragment, with a line for each remark after them."""
    lines = "".join(rf"\noindent {escape(remark)}\par" + "\n" for remark in remarks)
    after_each = r"\medskip" if remarks else ""
    return fragment(list(map(_paper_table, layouts)), ["colortbl", "pifont"], after_each) + lines


def _paper_table(layout: Layout) -> str:
    """The constraints' names are turned if they would not fit across the page."""
    turned = layout.constraints if _width_cm(layout) > _TEXT_WIDTH_CM else ()
    rules = [
        "||" if column == layout.name_columns else _FAINT_RULE if column in layout.unranked else "|"
        for column in range(len(layout.header))
    ]
    columns = "".join(rule + ("l" if n < layout.name_columns else "c") for n, rule in enumerate(rules))
    header = [
        rf"\rotatebox{{90}}{{{escape(cell)}\ }}" if column in turned else escape(cell)
        for column, cell in enumerate(layout.header)
    ]
    rows = [header, *([list(map(escape, layout.weights))] if layout.weights else [])]
    lines = [" & ".join(row) + r" \\ \hline" for row in rows] + [r"\hline"]
    for number, (row, best) in enumerate(zip(layout.rows, layout.best, strict=True)):
        cells = [
            (r"\cellcolor[gray]{0.87}" if layout.is_shaded(number, column) else "") + escape(cell)
            for column, cell in enumerate(row)
        ]
        hand = r"\ding{43} " if best else r"\phantom{\ding{43}} " if any(layout.best) else ""
        lines.append(hand + " & ".join(cells) + r" \\ \hline")
    opening = rf"\renewcommand{{\arraystretch}}{{1.2}}\begin{{tabular}}{{{columns}|}} \hline"
    return "\n".join([opening, *lines, r"\end{tabular}"])
