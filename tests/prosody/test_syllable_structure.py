"""Phones, morphemes, contexts and `times`, against counts that are worked out here from the made-up rows."""

import re
from random import Random

import pytest

import stressdsl
from stressdsl import limits
from stressdsl.language.lookup import Lookup
from tests import oracles, random_models

ONSETS = ["", "p", "m", "s", "pr", "st", "str"]
NUCLEI = ["a", "i", "u", "aː", "ai"]
CODAS = ["", "", "n", "s", "nt"]
CLASSES = {
    "onset >= 2": lambda one: len(one["onset"]) >= 2,
    "onset = 0": lambda one: not one["onset"],
    "coda <= 1": lambda one: len(one["coda"]) <= 1,
    "coda in {nasal}": lambda one: "n" in one["coda"],
    "onset in {st, m}": lambda one: "st" in one["onset"] or "m" in one["onset"],
    "nucleus in {low}": lambda one: "a" in one["nucleus"],
    "nucleus in {a, u}": lambda one: one["nucleus"] in ("a", "u", "ai"),
    "long": lambda one: one["nucleus"] == "aː",
    "diphthong": lambda one: one["nucleus"] == "ai",
    "closed": lambda one: bool(one["coda"]),
    "heavy": lambda one: one["nucleus"] == "aː",
    "root": lambda one: one["morpheme"] == "R",
    "prefix": lambda one: one["morpheme"] == "P",
    "suffix": lambda one: one["morpheme"] in "ST",
    "morpheme in {T}": lambda one: one["morpheme"] == "T",
}
GENS = [
    "stresses = 1",
    "feet = none",
    "",
    "recursion = one; stresses = 1..2",
    "feet = none; lengthening = yes",
]


def made_up_word(random, morphemes):
    return [
        {"onset": random.choice(ONSETS), "nucleus": random.choice(NUCLEI), "coda": random.choice(CODAS)}
        | {"morpheme": name}
        for name in morphemes
    ]


def write_lexicon(random, folder, rows):
    """Returns each row's syllables and number, by its spelling."""
    builds = [
        "PRT",
        "RS",
        *random.choices(["R", "RR", "RRS", "PRR", "RST", "RRR", "PRRS", "RRRS"], k=rows - 2),
    ]
    words = {
        f"w{n}": (made_up_word(random, one), random.choice([-1.5, 0, 2])) for n, one in enumerate(builds)
    }
    lines = ["word,ipa,gloss,stem,size"]
    for name, (syllables, number) in words.items():
        ipa = ""
        for before, one in zip([None, *syllables], syllables, strict=False):
            ipa += "" if not before else "." if before["morpheme"] == one["morpheme"] else ".-"
            ipa += one["onset"] + one["nucleus"] + one["coda"]
        gloss = "-".join(dict.fromkeys(one["morpheme"] for one in syllables))
        lines.append(f"{name},ˈ{ipa},{gloss},R,{number}")
    (folder / "words.csv").write_text("\n".join(lines), encoding="utf-8")
    return words


def load(folder, text, gen="stresses = 1; feet = none"):
    table = 'table T { file = "words.csv"; heavy = {long}; morphemes = "gloss"; root = "stem"; count = none }'
    return stressdsl.loads(f"{table}\nwords {{ list = T }}\ngen {{ {gen} }}\n{text}", folder=folder).model


def random_term(random):
    def described():
        return random.choice(
            [*CLASSES, "any", "any", "stressed", f"unstressed & {random.choice(list(CLASSES))}"]
        )

    def sequence(core):
        sides = [
            [
                described() + random.choice(["", "", "*", "{2}", "{0,2}"]),
                "any{0,1}",
                "any",
                "any{2}",
                "(",
                ")",
            ]
            for _ in range(2)
        ]
        before, after = (random.sample(side, random.choice([0, 0, 1, 2])) for side in sides)
        start, end = ["#"] * (random.random() < 0.3), ["#"] * (random.random() < 0.5)
        return f"[{' '.join([*start, *before, core, *after, *end])}]"

    edge, kind = random.choice(["left", "right"]), random.random()
    times = random.choice(["", " times coda", " times onset", " times size", " times nucleus times size"])
    if kind < 0.55:
        contexts = random.choice(["", f" in {sequence('_')}", f" in {sequence('_')} or {sequence('_')}"])
        return (
            f"*{sequence(described())}{contexts}{random.choice(['', '', ' unless ' + sequence('_')])}{times}"
        )
    if kind < 0.62:
        return f"require {sequence(described())}"
    if kind < 0.7:
        return f"-2 * window {described()} within 2 from {edge}{times}"
    if kind < 0.8:
        return f"align {described()} {edge} by {described()}{times}"
    target = random.choice(["primary", "foot", "primary foot", described()])
    return f"align {target} {edge} of {random.choice(['root', 'root', 'prefix', described()])}"


@pytest.mark.parametrize("seed", range(60))
def test_each_row_has_the_violations_of_the_word_that_it_counts_as(seed, tmp_path):
    """Automata against marks, and rows that were merged against their own syllables."""
    random = Random(seed)
    words = write_lexicon(random, tmp_path, 12)
    terms = [random_term(random) for _ in range(random.choice([1, 1, 3]))]
    text = "".join(f"constraint C{n} = {term}\n" for n, term in enumerate(terms)) + "constraint P = *[# coda]"
    model = load(tmp_path, text, random.choice(GENS))
    assert stressdsl.loads(str(model)).model == model
    for spelling in words:
        own = Lookup(model).word(spelling)
        rows = stressdsl.tableau(model, own.counts_as).rows
        for row in random.sample(rows, min(len(rows), 12)):
            marked = stressdsl.marks(model, row.parse, spelling).violations
            assert row.violations == pytest.approx(list(marked.values())), (terms, spelling, row.parse)


@pytest.mark.parametrize("described", CLASSES)
def test_classes_and_times_follow_their_definitions(described, tmp_path):
    words = write_lexicon(Random(described), tmp_path, 25)
    model = load(
        tmp_path,
        f"""constraint Any   = *[unstressed & {described}]
        constraint Penult    = *[unstressed & {described}] in [_ any #] times coda
        constraint Pair      = *[{described} primary] times onset times size
        constraint Last      = align primary right of {described}
        constraint First     = align primary left of {described} when morpheme != S""",
    )
    for spelling, (syllables, number) in words.items():
        places = [place for place, one in enumerate(syllables) if CLASSES[described](one)]
        has_s = any(one["morpheme"] == "S" for one in syllables)
        for row in stressdsl.tableau(model, Lookup(model).word(spelling).counts_as).rows:
            main, penult = row.overt.index("1"), len(syllables) - 2
            pair = syllables[main - 1 : main + 1] if main - 1 in places else []
            assert row.violations == (
                len(set(places) - {main}),
                len(syllables[penult]["coda"]) if penult in set(places) - {main} else 0,
                sum(len(one["onset"]) for one in pair) * number,
                abs(main - places[-1]) if places else 0,
                abs(main - places[0]) if places and not has_s else 0,
            )


def test_rows_that_no_constraint_tells_apart_are_one_word(tmp_path):
    words = write_lexicon(Random(0), tmp_path, 300)
    model = load(tmp_path, "constraint W(k in 0..1) = *[unstressed] in [_ any{k} #] times coda")
    kinds = {(len(own), *(len(one["coda"]) for one in own[-2:])) for own, _ in words.values()}
    assert len(model.words) == len(kinds) and sum(model.frequencies) == 300
    assert all(re.fullmatch(r"w\d+ /[a-zː.]+/…?", name) for name in model.words)


@pytest.mark.parametrize("form", ["*[f&unstressed any{k} #]", "*[f&unstressed] in [_ any{k} #]"])
def test_a_gap_before_the_right_edge_needs_no_states(form, monkeypatch):
    features = "abcdefg"
    letters = {
        chr(0x430 + n): [f for bit, f in enumerate(features) if n + 1 >> bit % 5 & 1] for n in range(30)
    }
    random = Random(0)
    words = {"".join(random.choices(list(letters), k=4)) for _ in range(60)}
    text = "".join(f"syllable {letter} = {', '.join(own)}\n" for letter, own in letters.items())
    text += f"words {{ list = {{ {', '.join(words)} }} }}; gen {{ stresses = 1; feet = none }}\n"
    text += f"constraint W(f in {{{', '.join(features)}}}, k in 1..3) = {form}"
    monkeypatch.setattr(limits, "LATTICE_STATES", 8)  # before and after the stress, in each of four places
    assert stressdsl.loads(text).model.space.lattices.candidate_counts == [4] * len(words)


@pytest.mark.parametrize("seed", range(30))
def test_a_context_and_its_exception_divide_the_matches_between_them(seed):
    random = Random(seed)
    banned, context = (random_models._text([random_models._sequence(random, gap)], False) for gap in (0, 1))
    model = stressdsl.loads(
        f"""syllable A = accented; words {{ list = {{LHA, ALLH}} }}
        constraint In = *{banned} in {context}; constraint Out = *{banned} unless {context}
        constraint All = *{banned}"""
    ).model
    for word in model.words:
        for row in stressdsl.tableau(model, word).rows:
            assert list(row.violations) == oracles.violations(model, word, row.parse)
            assert row.violations[0] + row.violations[1] == row.violations[2]
