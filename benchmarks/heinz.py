"""Checks grammars/heinz.stress against the acceptors of Heinz's (2007) database, which is not bundled.

    python benchmarks/heinz.py FOLDER [--words 3000] [--long 200] [--seed 1]

FOLDER has two tab-separated files, in which lines that begin with # are comments.

- patterns.tsv has the columns id, name, weights (how many degrees), final_states and arcs. An arc is
  `from,to,weight,stress`. The start state is 0, weight 0 is the lightest, and stress is 1 primary,
  2 secondary and 0 none.
- languages.tsv has the columns language, ethnologue and pattern, which is an id.

A rule agrees with its acceptor if they give every word just the same forms, or both give it none. A rule is
paired with an acceptor through the languages that have it, so this checks the records too. The exit status
is 1 if anything differs that is not in KNOWN_DIFFERENCES.
"""

from __future__ import annotations

import argparse
import csv
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import count, product
from pathlib import Path
from random import Random

import stressdsl
from stressdsl.language.lookup import Lookup
from stressdsl.model import Model
from stressdsl.prosody.word import Word

LETTERS = "LHSXY"  # from the lightest
LONGEST = 24  # syllables
# The rule's form must still be one of the acceptor's.
KNOWN_DIFFERENCES = {"HindiKelkar"}


def rows_of(path: Path) -> list[dict[str, str]]:
    lines = [line for line in path.read_text("utf-8").splitlines() if not line.startswith("#")]
    return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))


class Acceptor:
    """A finite-state machine that reads a word's weights together with its stresses."""

    def __init__(self, row: dict[str, str]):
        self.degrees, self._finals = int(row["weights"]), set(row["final_states"].split(","))
        self._arcs = defaultdict(list)
        for start, end, weight, stress in (arc.split(",") for arc in row["arcs"].split()):
            self._arcs[start, int(weight)].append((end, stress))

    def forms(self, word: str) -> set[str]:
        """A syllable that is heavier than any that it knows counts as its heaviest."""
        paths = {("0", "")}
        for weight in (min(LETTERS.index(letter), self.degrees - 1) for letter in word):
            paths = {
                (end, form + stress) for state, form in paths for end, stress in self._arcs[state, weight]
            }
        return {form for state, form in paths if state in self._finals}


def words_for(degrees: int, most: int, long: int, random: Random) -> Iterator[str]:
    """Every word up to the length that `most` allows, then every short one of L, H and S, then long ones."""
    letters = LETTERS[:degrees]
    for length in count(1):
        if degrees**length > most or length > LONGEST:
            break
        yield from map("".join, product(letters, repeat=length))
    for length in range(1, 5):
        yield from map("".join, product(LETTERS[:3], repeat=length))
    for _ in range(long):
        # Long runs of light syllables are what test a rule's counting, so the share of heavy ones varies.
        heavy, heavier = random.random() ** 2, LETTERS[1 : max(3, degrees)]
        length = random.randint(7, LONGEST)
        yield "".join(random.choice(heavier) if random.random() < heavy else "L" for _ in range(length))


def ids_of_patterns(model: Model, languages: list[dict[str, str]]) -> dict[str, str]:
    """By pattern, the one id whose languages have the same names and codes as the pattern's own."""
    theirs: dict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
    for row in languages:
        theirs[row["pattern"]][plain_name(row["language"]), row["ethnologue"]] += 1
    found = {}
    for pattern in model.patterns:
        ours = Counter((plain_name(one.name), one.code or "") for one in model.languages_of(pattern.name))
        ids = [number for number, own in theirs.items() if own == ours]
        if len(ids) != 1:
            sys.exit(f"The languages of {pattern.name} are those of {len(ids)} patterns in the database.")
        found[pattern.name] = ids[0]
    return found


def plain_name(language: str) -> str:
    """Without what the library adds to tell namesakes apart, or mends in a garbled name."""
    return language.removesuffix(" (nouns)").removesuffix(" (verbs)").partition("|")[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument(
        "--words", type=int, default=3000, help="try a length in full if it has this many or fewer"
    )
    parser.add_argument("--long", type=int, default=200, help=f"random words of up to {LONGEST} syllables")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    acceptors = {row["id"]: Acceptor(row) for row in rows_of(options.folder / "patterns.tsv")}
    model = stressdsl.loads("use heinz; patterns heinz").model
    ids = ids_of_patterns(model, rows_of(options.folder / "languages.tsv"))
    faults, agreeing, tried = len(acceptors.keys() - ids.values()), 0, 0
    for name, number in ids.items():
        acceptor, recipe = acceptors[number], Lookup(model).recipe(name)
        words = dict.fromkeys(words_for(acceptor.degrees, options.words, options.long, Random(options.seed)))
        differences = []
        for word in words:
            ours, theirs = recipe.forms(Word.of_letters(word, model.space.types)), acceptor.forms(word)
            if ours.keys() != theirs or len(set(ours.values())) > 1:
                differences.append(
                    f"{word} is {' ~ '.join(ours) or 'none'}, not {' ~ '.join(sorted(theirs)) or 'none'}"
                )
                faults += not (name in KNOWN_DIFFERENCES and ours and ours.keys() <= theirs)
        tried += len(words)
        agreeing += not differences
        if differences:
            examples = "; ".join(differences[:3])
            print(f"{name} differs on {len(differences):,} of {len(words):,} words: {examples}.")
    print(f"{agreeing} of {len(acceptors)} patterns agree on every word. In all, {tried:,} words were tried.")
    print(f"The records of all {len(model.languages)} languages agree in name, code and pattern.")
    sys.exit(1 if faults else 0)


if __name__ == "__main__":
    main()
