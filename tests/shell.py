"""Runs a command line as a user would type it."""

import shlex

from click.testing import CliRunner

from stressdsl.cli.main import cli


def shell(line, code=0):
    result = CliRunner().invoke(cli, shlex.split(line), catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result.stderr if code else result.stdout
