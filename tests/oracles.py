"""Brute force, sharing nothing with the automata, the lattices or the kernels."""

import re
from collections import defaultdict
from functools import cache
from itertools import product

import numpy as np

from stressdsl.engine.reference import ListedCandidates, probabilities
from stressdsl.prosody.notation import read_parse


@cache
def all_parses(gen, length):
    units = ["0"]
    for level in "1" + "2" * gen.one_primary + "0" * gen.stressless_feet:
        if not gen.feet and level != "0":
            units.append(level)
        for size in gen.foot_sizes if gen.feet else ():
            feet = ["(" + "0" * head + level + "0" * (size - head - 1) + ")" for head in range(size)][
                : 1 if level == "0" else None
            ]
            units += feet + [
                outer for foot in feet for outer in (f"(0{foot})", f"({foot}0)") if gen.recursion
            ]
    by_length = [[""]]
    for n in range(1, length + 1):
        fitting = [unit for unit in units if len(overt(unit)) <= n]
        by_length.append([start + unit for unit in fitting for start in by_length[n - len(overt(unit))]])
    most = length if gen.most_stresses is None else gen.most_stresses
    return [
        parse
        for parse in by_length[length]
        if gen.fewest_stresses <= parse.count("1") + parse.count("2") <= most
        and (parse.count("1") == 1 or not gen.one_primary)
    ]


def candidates(model, word):
    """Each parse with its overt form, under every allowed change of weight."""
    gen, options = model.space.gen, []
    for letter in word:
        features = model.space.types[letter]
        mark, audible = ("-", gen.shortening) if "heavy" in features else ("+", gen.lengthening)
        options.append(
            [("", ""), *([(mark, "")] if gen.hidden_weight in features else [(mark, mark)] * audible)]
        )
    return {
        marked(parse, [one[0] for one in chosen]): marked(overt(parse), [one[1] for one in chosen])
        for parse in all_parses(gen, len(word))
        for chosen in product(*options)
    }


def marked(parse, marks):
    return re.sub(r"\d", r"\g<0>{}", parse).format(*marks)


def overt(parse):
    return parse.replace("(", "").replace(")", "")


def violations(model, word, parse):
    syllables = model.space.syllables(model.space.read_word(word), read_parse(parse))
    return [sum(mark.violations for mark in one.marks(syllables)) for one in model.space.constraints]


def listing(model, word):
    parses = candidates(model, word)
    return ListedCandidates(
        np.array([violations(model, word, parse) for parse in parses], float), list(parses.values())
    )


def form_probabilities(listed, weights):
    found = defaultdict(float)
    for form, probability in zip(
        listed.forms, probabilities(listed.violations, np.array(weights)), strict=True
    ):
        found[form] += probability
    return found
