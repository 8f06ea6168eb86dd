"""The full text of the commonest errors, so that any change of wording is reviewed as a difference.

Each `.stress` file in tests/invalid has its report beside it. The transcripts in tests/invalid/typed have
lines that are typed in the shell or the REPL, each followed by its report. To write them all again, run
`python -m tests.language.test_invalid_files`.
"""

import contextlib
import re
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from stressdsl.cli.main import cli

INVALID = Path(__file__).parents[1] / "invalid"
TYPED = INVALID / "typed"
FILES = sorted(path.name for path in INVALID.glob("*.stress"))
TRANSCRIPTS = sorted(path.name for path in TYPED.glob("*.expected"))


def failure(folder, arguments, typed=None):
    with contextlib.chdir(folder):
        result = CliRunner().invoke(cli, arguments, typed, catch_exceptions=False, prog_name="stressdsl")
    assert result.exit_code in (1, 2), result.output
    return result


def report_on(name):
    result = failure(INVALID, ["simulate", name, "--json"])
    assert (result.exit_code, result.stdout) == (1, "")
    return result.stderr.strip() + "\n"


def replayed(name):
    entries = []
    for prompt, line in re.findall(r"(?m)^(\$ stressdsl|stress>) (.*)", (TYPED / name).read_text("utf-8")):
        arguments, typed = (
            (["repl", "study.stress"], line) if prompt == "stress>" else (shlex.split(line), None)
        )
        # How to use a command is click's to say, and it varies with click's version.
        report = re.sub(r"(?m)^(Usage:|Try '|Loaded) ?.*\n+", "", failure(TYPED, arguments, typed).stderr)
        entries.append(f"{prompt} {line}\n{report.strip()}\n")
    return "\n".join(entries)


def test_there_are_files_and_transcripts():
    assert len(FILES) >= 30
    assert len(TRANSCRIPTS) >= 3


@pytest.mark.parametrize("name", FILES)
def test_the_report_is_the_one_on_file(name):
    assert report_on(name).strip() == (INVALID / name).with_suffix(".expected").read_text("utf-8").strip()


@pytest.mark.parametrize("name", TRANSCRIPTS)
def test_what_is_typed_gets_the_report_on_file(name):
    assert replayed(name) == (TYPED / name).read_text("utf-8")


if __name__ == "__main__":
    for name in FILES:
        (INVALID / name).with_suffix(".expected").write_text(report_on(name), "utf-8", newline="\n")
    for name in TRANSCRIPTS:
        (TYPED / name).write_text(replayed(name), "utf-8", newline="\n")
