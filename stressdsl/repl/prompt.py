"""The terminal: line editing, history and Ctrl-C. The language loads while the user begins to type."""

from __future__ import annotations

import asyncio
import os
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.history import FileHistory
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.lexers import PygmentsLexer
from prompt_toolkit.styles import Style
from pygments.token import Keyword

from stressdsl.editor.highlighting import StressLexer
from stressdsl.errors import StressError, printable
from stressdsl.repl.command_table import COMMANDS
from stressdsl.repl.entries import command_goes_on, is_statement
from stressdsl.version import __version__

if TYPE_CHECKING:
    from stressdsl.repl.interpreter import Interpreter

PROMPT, CONTINUATION, INDENT = "stress> ", "   ...> ", "  "
# The terminal's own colours, which suit its background whether that is light or dark.
_STYLE = {
    "prompt": "bold",
    "pygments.keyword": "ansiblue bold",
    "pygments.name.class": "ansigreen bold",
    "pygments.name.builtin": "ansicyan",
    "pygments.name.constant": "ansimagenta",
    "pygments.literal": "ansiyellow",
    "pygments.comment": "ansibrightblack italic",
}


def state_folder() -> Path:
    base = os.environ.get("XDG_STATE_HOME") or os.environ.get("LOCALAPPDATA") or "~/.local/state"
    return Path(os.path.expanduser(base), "stressdsl")


class _History(FileHistory):
    """Lasts only for the session where its file cannot be read or written."""

    def load_history_strings(self) -> Iterable[str]:
        with suppress(OSError):
            return super().load_history_strings()
        return []

    def store_string(self, string: str) -> None:
        with suppress(OSError):
            state_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
            super().store_string(string)


class _Lexer(StressLexer):
    tokens = {"root": [(rf"^(?:{'|'.join(COMMANDS)})\b", Keyword), *StressLexer.tokens["root"]]}  # noqa: RUF012


class _Loader(Completer):
    """Makes the interpreter in the background, and completes from its state."""

    def __init__(self) -> None:
        self._made: Interpreter | None = None
        self._thread = threading.Thread(target=self._make, daemon=True)

    def start(self, *_: object) -> None:
        if self._thread.ident is None:
            self._thread.start()

    def _make(self) -> Interpreter:
        if self._made is None:
            from stressdsl.repl.interpreter import Interpreter

            self._made = Interpreter()
        return self._made

    @property
    def is_ready(self) -> bool:
        return self._made is not None

    def wait(self) -> None:
        self.start()
        self._thread.join()

    @property
    def interpreter(self) -> Interpreter:
        self.wait()
        return self._make()

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        state = self.interpreter.session.state
        from stressdsl.repl.completion import suggestions

        typed, found = suggestions(document.text_before_cursor, state)
        for one in found:
            yield Completion(printable(one.text), -len(typed), display_meta=printable(one.detail))


def _keys(loader: _Loader) -> KeyBindings:
    keys = KeyBindings()

    def goes_on(text: str) -> bool:
        if not is_statement(text):
            return command_goes_on(text)
        loader.wait()
        from stressdsl.language.syntax.parser import is_unfinished

        return is_unfinished(text)

    @keys.add("enter")
    def enter(event: KeyPressEvent) -> None:
        buffer = event.current_buffer
        if buffer.complete_state and buffer.complete_state.current_completion:
            buffer.complete_state = None  # takes the choice, and no more
        elif goes_on(buffer.text) and not buffer.text.endswith(("\n" + INDENT) * 2):
            buffer.insert_text("\n" + INDENT)
        else:
            buffer.validate_and_handle()

    @keys.add("escape", "enter")
    def new_line(event: KeyPressEvent) -> None:
        event.current_buffer.insert_text("\n" + INDENT)

    @keys.add("}")
    def close_block(event: KeyPressEvent) -> None:
        buffer = event.current_buffer
        if buffer.document.current_line_before_cursor == INDENT:
            buffer.delete_before_cursor(len(INDENT))
        buffer.insert_text("}")

    @keys.add("c-c")
    def abandon(event: KeyPressEvent) -> None:
        event.current_buffer.append_to_history()  # so that Up brings a half-typed definition back
        event.app.exit(exception=KeyboardInterrupt, style="class:aborting")

    return keys


class _ReadyToOpen(Exception):
    """Ends the first prompt, for as long as it takes to open the file."""


class _Conversation:
    def __init__(self, file: str | None):
        self.loader, self._unopened, self._draft = _Loader(), file, Document()
        self._prompt: PromptSession[str] = PromptSession(
            [("class:prompt", PROMPT)],
            multiline=True,
            prompt_continuation=CONTINUATION,
            history=_History(state_folder() / "history"),
            lexer=PygmentsLexer(_Lexer),
            style=Style.from_dict(_STYLE),
            include_default_pygments_style=False,
            completer=self.loader,
            complete_while_typing=False,
            key_bindings=_keys(self.loader),
            enable_suspend=True,
        )
        self._prompt.app.after_render += self.loader.start

    def exchange(self) -> bool:
        """Reads and runs one entry, and says whether to go on."""
        typed = None
        try:
            typed = self._read()
            interpreter = self.loader.interpreter
            file, self._unopened = self._unopened, None
            if file and not interpreter.attempt(partial(interpreter.open, file)):
                print("Nothing is loaded. Mend the file, then type `reload`.")
            interpreter.run_typed(typed)
            return not interpreter.session.finished
        except KeyboardInterrupt:
            if typed is not None:
                print("\nStopped. Your definitions are safe.")
            return True
        except EOFError:
            return False

    def _read(self) -> str:
        app = self._prompt.app

        async def make_way() -> None:
            while not self.loader.is_ready:
                await asyncio.sleep(0.02)
            if not app.is_done:
                self._draft, app.erase_when_done = app.current_buffer.document, True
                app.exit(exception=_ReadyToOpen)

        def begin() -> None:
            if self._unopened:
                app.create_background_task(make_way())

        draft, self._draft, app.erase_when_done = self._draft, Document(), False
        try:
            return self._prompt.prompt(default=draft, pre_run=begin)
        except _ReadyToOpen:
            return ""


def converse(file: str | None) -> None:
    if file and not os.path.isfile(file):
        from stressdsl.language.syntax.modules import locate

        locate(file)  # a missing file ends the command, but a faulty one can be mended and reloaded
    print(f"stressdsl {__version__}. Type a statement or `help`. Tab completes, Ctrl-D leaves.", flush=True)
    conversation = _Conversation(file)
    while conversation.exchange():
        pass
    _keep_unsaved(conversation.loader.interpreter)
    if any(not thread.daemon for thread in threading.enumerate() if thread is not threading.current_thread()):
        sys.stdout.flush()
        os._exit(0)  # a stopped simulation may still be inside the compiler, which cannot be interrupted


def _keep_unsaved(interpreter: Interpreter) -> None:
    from stressdsl.api.workspace.files import text_for
    from stressdsl.files import whole_file

    state, folder = interpreter.session.state, state_folder()
    if state.document.text != state.home.saved:
        with suppress(OSError, StressError):
            path = folder / "last-session.stress"
            with whole_file(path) as file:
                file.write(text_for(state, folder))
            print(f"Unsaved definitions are kept, until you next leave some, in\n{printable(str(path))}")
