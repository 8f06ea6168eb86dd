"""Adding a remark to a written file, in a place that the program which reads it passes over."""

from __future__ import annotations

import re
from html import escape

from stressdsl.errors import printable

_LINE_COMMENTS = {"latex": "%", "hgr": "#"}  # R's read.table skips a line that begins with #


def with_comment(text: str, format: str, comment: str | None) -> str:
    """The text of a file in that format, which says this too."""
    if comment is None:
        return text
    comment = printable(comment)
    if format in _LINE_COMMENTS:
        return f"{_LINE_COMMENTS[format]} {comment}\n{text}"
    if format == "praat":
        return f"{text}! {comment}\n"
    if format == "html":
        return text.replace("<table", f"<p>{escape(comment)}</p>\n<table", 1)
    # The other tools find their columns by position, and do not read the first heading.
    plain = re.sub(r'[,;"()]', " ", comment)
    return re.sub(r"^[^\t,]*", lambda heading: f"{heading[0]} ({plain})".lstrip(), text, count=1)
