"""`%%stress`, which makes a cell of a Jupyter notebook an entry of the REPL."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from stressdsl.errors import StressError, system_error
from stressdsl.repl.interpreter import Interpreter
from stressdsl.report.notebook import blocks_as_html, blocks_as_text
from stressdsl.report.terminal import gathering


class _CellInterpreter(Interpreter):
    def attempt(self, action: Callable[[], None], line: int | None = None) -> bool:
        """A mistake is raised, so that it stops the cell, and a run of the whole notebook."""
        try:
            action()
        except OSError as error:
            raise system_error(error) from None
        return True


def register(shell: Any) -> None:
    """Gives IPython's shell the magic, with one session for all its cells."""
    interpreter = _CellInterpreter()

    def stress(line: str, cell: str | None = None) -> None:
        """Runs statements and commands as the REPL of stressdsl does. Definitions last from cell to cell.

        `%%stress NAME` also stores the study, as it stands after the cell, in the Python variable NAME.
        """
        name = line.strip() if cell is not None else ""
        if name and not name.isidentifier():
            raise StressError(
                f"`{name}` is not a name for a Python variable", hint="Begin your text on the next line."
            )
        try:
            with gathering() as blocks:
                interpreter.run_typed(line if cell is None else cell)
        finally:
            if blocks:
                shell.display_pub.publish(
                    {"text/html": blocks_as_html(blocks), "text/plain": blocks_as_text(blocks)}
                )
        if name:
            shell.user_ns[name] = interpreter.session.state.overridden({})

    shell.register_magic_function(stress, "line_cell")
