"""Turns the output of `stressdsl reproduce --json` into a line for each claim, for `diff` to compare."""

import json
import sys

for name, study in json.load(sys.stdin)["studies"].items():
    for claim in study["claims"]:
        print(name, claim["place"], claim["says"], claim["verdict"], sep="\t")
