"""The REPL in a real terminal: a pseudo-terminal whose output is drawn on an emulated screen."""

import os
import subprocess
import sys
import time

import pyte
import pytest

pexpect = pytest.importorskip("pexpect")
pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")

UP, CTRL_C, CTRL_D = "\x1b[A", "\x03", "\x04"
PATIENCE = 20  # seconds


class Terminal:
    def __init__(self, folder, state, files):
        self.screen = pyte.Screen(110, 100)
        self.stream = pyte.Stream(self.screen)
        environment = {**os.environ, "TERM": "xterm", "XDG_STATE_HOME": str(state)}
        environment.pop("NO_COLOR", None)
        self.child = pexpect.spawn(
            sys.executable,
            ["-m", "stressdsl", "repl", *files],
            cwd=folder,
            env=environment,
            encoding="utf-8",
            dimensions=(100, 110),
        )
        self.child.delaybeforesend = None
        self.screen.write_process_input = self.child.send  # answers requests for the cursor's position
        self.ready()

    @property
    def text(self):
        return "\n".join(row.rstrip() for row in self.screen.display).rstrip()

    def until(self, condition, patience=PATIENCE):
        deadline = time.monotonic() + patience
        while not condition():
            assert time.monotonic() < deadline and self.child.isalive(), self.text
            try:
                self.stream.feed(self.child.read_nonblocking(65536, 0.05))
            except pexpect.TIMEOUT:
                continue

    def type(self, keys, expected):
        seen = self.text.count(expected)
        self.child.send(keys)
        compiles = "simulate" in keys  # the first simulation on a machine compiles the learner
        self.until(lambda: self.text.count(expected) > seen, PATIENCE * (10 if compiles else 1))

    def ready(self):
        self.until(lambda: self.text.endswith("stress>"))

    def run(self, keys, expected):
        self.type(keys + "\r", expected)
        self.ready()

    def leave(self):
        self.child.send(CTRL_D)
        self.child.expect(pexpect.EOF)
        assert self.child.wait() == 0


@pytest.fixture
def terminal(tmp_path):
    opened = []

    def start(*files, state=tmp_path / "state"):
        opened.append(Terminal(tmp_path, state, files))
        return opened[-1]

    yield start
    for one in opened:
        one.child.close(force=True)


def test_completion_highlighting_and_several_lines(terminal):
    repl = terminal()
    repl.type("constraint Tróchee = *[str\t", "*[stressed")
    colours = [repl.screen.buffer[repl.screen.cursor.y][column].fg for column in (8, 19, 31)]
    assert colours == ["blue", "green", "cyan"]
    repl.run(" )]", "Defined constraint Tróchee.")
    repl.type("pattern P {\r", "...>")
    repl.type("feet tro\t", "feet trochee")
    repl.type(" from \t", "The end of the word.")
    repl.type("\t", "from left")
    repl.run("\r\rprimary leftmost\r}", "10202020")
    assert "   ...>   primary leftmost\n   ...> }" in repl.text
    repl.type("weight tró\t", "weight Tróchee")
    repl.run(" = 0", "wins now")


@pytest.mark.parametrize(("early", "late"), [("forms Own LLL\r", ""), ("forms Ow", "n LLL\r")])
def test_what_is_typed_while_the_file_opens_is_kept(terminal, tmp_path, early, late):
    (tmp_path / "a.stress").write_text("pattern Own { primary 2 from left }")
    repl = terminal("a.stress")
    repl.child.send(early)
    repl.until(lambda: "Loaded a.stress" in repl.text)
    repl.child.send(late)
    repl.until(lambda: "Own  010" in repl.text)


def test_empty_lines_end_an_entry_whose_bracket_is_never_closed(terminal):
    repl = terminal()
    repl.run("constraint Y = *[stressed\r\r\r", "error:")
    assert "]" in repl.text.partition("error:")[2]


def test_pasted_statements_take_effect_together(terminal):
    repl = terminal()
    repl.run("\x1b[200~con B\nconstraint B = *[stressed #]\n\ntableau LL top 1\x1b[201~", "1 of 6 candidates")


def test_history_and_unsaved_definitions_outlast_the_session(terminal, tmp_path):
    first = terminal()
    first.run("param remembered = 1", "Defined param")
    first.leave()
    assert (tmp_path / "state/stressdsl/last-session.stress").read_text() == "param remembered = 1\n"
    second = terminal()
    second.run("digits", "now written")
    second.type(UP + UP, "param remembered = 1")


def test_history_works_without_a_folder_to_keep_it_in(terminal, tmp_path):
    (tmp_path / "file").write_text("")
    repl = terminal(state=tmp_path / "file")
    repl.run("param p = 1", "Defined param")
    repl.run(UP, "Redefined param")
    repl.leave()


def test_ctrl_c_loses_nothing(terminal):
    repl = terminal()
    repl.run("use staubs2014; pattern Kept { primary 1 from left }", "1 pattern")
    repl.type("pattern Half {\rprimary 2", "primary 2")
    repl.type(CTRL_C, "stress>")
    repl.type(UP, "primary 2")
    repl.run(" from left }", "Defined pattern Half.")
    repl.type("simulate --trials 100000000\r", "Learning")
    repl.type(CTRL_C, "Stopped.")
    repl.ready()
    repl.run("diff Kept Half", "100% of the data")
    repl.run("simulate trials=4 data=10", "after 10 examples")
    repl.leave()


@pytest.mark.parametrize(
    ("code", "absent"),
    [
        ("import stressdsl.cli.main, stressdsl.repl.prompt", "numpy lark numba scipy matplotlib"),
        (
            "from stressdsl.repl.interpreter import Interpreter\n"
            "assert Interpreter().run_script(['load counting', 'tableau LL', 'learn Counting', 'why 01'])",
            "numba scipy matplotlib prompt_toolkit",
        ),
    ],
    ids=["the prompt", "exploring"],
)
def test_heavy_libraries_wait_until_they_are_needed(code, absent):
    check = f"{code}\nimport sys\nassert not set(sys.modules) & set({absent.split()})"
    subprocess.run([sys.executable, "-c", check], check=True, capture_output=True)
