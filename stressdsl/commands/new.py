"""`stressdsl new`."""

from __future__ import annotations

import re
from pathlib import Path

import click

from stressdsl.commands.definition import define
from stressdsl.commands.output import Output
from stressdsl.errors import printable
from stressdsl.files import refuse_to_replace, whole_file

STARTER = """\
// Which single-stress patterns are easiest to learn?
// Everything after two slashes is a comment. Change anything, then run the file again.

// WORDS are spelled with a letter per syllable: L is light and H is heavy.
words {
  syllables = 2..6   // LL, LLL, ... LLLLLL
  heavy = 0          // 0..1 would allow one heavy syllable in a word
  frequency = 2^-n   // each length n is heard half as often as the one before
}

// GEN gives each word its candidates. 1 is primary stress, 2 secondary and 0 none: (10)0 has one foot.
gen { stresses = 1 }   // 1.. would allow secondary stresses too

// CONSTRAINTS. *[...] is violated by each stretch that matches; # is the word edge, ( and ) are foot edges.
constraint MainLeft  = align primary left    // a violation for each syllable before the main stress
constraint MainRight = align primary right
constraint FootLeft  = align foot left
constraint FootRight = align foot right
constraint Trochee   = *[stressed )]         // a foot does not end in its stress
constraint Iamb      = *[( stressed]
constraint FtBin     = *[( any )]            // no foot of one syllable
constraint NonFinal  = *[footed #]           // the last syllable is not in a foot

// PATTERNS are the languages to be learned. Their steps run in order on an unstressed word.
pattern Initial     { primary 1 from left }
pattern Second      { primary 2 from left }
pattern Penultimate { primary 2 from right }
pattern Final       { primary 1 from right }

// The LEARNER hears words one at a time, and nudges its weights when it would have said something else.
learner {
  data = 100               // words heard
  rate = 0.1               // the size of a nudge
  start = normal(10, 10)   // starting weights are drawn from a bell curve around 10, with a spread of 10
}

// The STUDY teaches each pattern to many learners. To predict counts of languages, give it `observed`.
study { trials = auto }
"""


def _for_shell(name: str) -> str:
    """Single quotes keep a name as it is in PowerShell as in a POSIX shell."""
    if re.fullmatch(r"[\w./\\:-]+", name):
        return name
    return f'"{name}"' if "'" in name else f"'{name}'"


@define("new", takes_study=False)
@click.argument("file", default="study.stress", type=click.Path(path_type=Path))
def command(output: Output, file: Path) -> None:
    """Write a commented starter FILE (study.stress unless named). An existing file is never overwritten."""
    if file.suffix.lower() != ".stress":
        file = Path(f"{file}.stress") if file.name else file / "study.stress"
    refuse_to_replace(file, "It is left as it is. Give another name, as in `stressdsl new second.stress`.")
    with whole_file(file) as written:
        written.write(STARTER)
    name = printable(_for_shell(str(file)))
    click.echo(f"Wrote {name}. Open it in a text editor, or try:")
    for action in ("patterns", "repl", "simulate"):
        click.echo(f"  stressdsl {action} {name}")
