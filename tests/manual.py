"""Follows a page of the manual as a reader would, in the current folder.

| fence                   | what is done with it                                                        |
| sh                      | each line is run                                                            |
| output                  | it must be what that printed. A line of `...` stands for any lines          |
| session                 | what follows each `stress>` is typed, and the rest must be what is printed  |
| title="REPL with FILE"  | the session begins with that file                                           |
| any with title="FILE"   | it is added to the end of that file                                         |
| stress, with no title   | its lines must be in one of the folder's .stress files                      |
| python                  | it is run                                                                   |

To fill in a page's outputs again, run `python -m tests.manual PAGE [DATA FILES]`, and review the difference.
"""

import contextlib
import io
import re
import shlex
import shutil
import sys
import tempfile
from difflib import SequenceMatcher
from pathlib import Path

from click.testing import CliRunner

from stressdsl.cli.main import cli
from stressdsl.repl.interpreter import Interpreter

FENCE = re.compile(r'(?ms)^(```(\w+)(?: title="([^"]*)")?\n)(.*?)^```')
PROMPT = "stress> "


def followed(page):
    """The page as it would be with the true outputs, and what each `sh` block printed."""
    printed, sessions, variables = [], {}, {}

    def follow(fence):
        opening, kind, title, body = fence.groups()
        if kind == "sh":
            printed.append("".join(map(_run, body.splitlines())))
        elif kind == "output":
            body = body if _is_excerpt(body, printed[-1]) else _excerpted(body, printed[-1])
        elif kind == "session":
            body = _session(sessions, title and title.removeprefix("REPL with "), body)
        elif title:
            with open(title, "a", encoding="utf-8") as file:
                file.write(body)
        elif kind == "stress":
            text = "".join(file.read_text("utf-8") for file in Path().glob("*.stress"))
            assert all(line in text for line in body.splitlines()), body
        elif kind == "python":
            exec(body, variables)
        return f"{opening}{body}```"

    return FENCE.sub(follow, page), printed


def _run(line):
    program, *arguments = shlex.split(line, comments=True)
    result = CliRunner().invoke(cli, arguments, input="", env={"COLUMNS": "120"})
    assert (program, result.exit_code) == ("stressdsl", 0), result.output
    # Only the very first simulation on a computer says that it is compiling.
    return re.sub(r"(?m)^Compiling .*\n", "", result.output).replace("\\", "/")


def _is_excerpt(shown, printed):
    parts = re.split(r"(?m)^\.\.\.\n", shown)
    return len(parts) > 1 and bool(re.fullmatch("(?s)" + ".*".join(map(re.escape, parts)), printed))


def _excerpted(shown, printed):
    """What was printed, with about the same lines left out as in what is shown."""
    lines, at = printed.splitlines(keepends=True), 0
    parts = [part.splitlines(keepends=True) for part in re.split(r"(?m)^\.\.\.\n", shown)]

    def nearest(line, start):
        likeness = {n: SequenceMatcher(None, line, lines[n]).ratio() for n in range(start, len(lines))}
        return max(likeness, key=likeness.get, default=len(lines))

    kept = []
    for number, part in enumerate(parts):
        if len(parts) > 1 and not part:
            kept.append("")
            continue
        start = nearest(part[0], at) if number else 0
        at = nearest(part[-1], start) + 1 if number < len(parts) - 1 else len(lines)
        kept.append("".join(lines[start:at]))
    return "...\n".join(kept)


def _session(sessions, file, body):
    """Blocks with the same title go on with the same session."""
    transcript = io.StringIO()
    with contextlib.redirect_stdout(transcript), contextlib.redirect_stderr(transcript):
        if file not in sessions:
            sessions[file] = Interpreter()
            sessions[file].session.console.width = 120
            with contextlib.redirect_stdout(io.StringIO()):
                if file:
                    sessions[file].open(file)
        for typed in re.findall(f"(?m)^{PROMPT}(.*)", body):
            print(PROMPT + typed)
            assert sessions[file].run_script([typed]), transcript.getvalue()
    return re.sub(r"(?m)^Compiling .*\n", "", transcript.getvalue())


if __name__ == "__main__":
    path, *data = (Path(argument).resolve() for argument in sys.argv[1:])
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for file in data:
            shutil.copy(file, folder)
        path.write_text(followed(path.read_text("utf-8"))[0], encoding="utf-8", newline="\n")
