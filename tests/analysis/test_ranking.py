"""`rank` against trying every total order, and `identify`."""

import random
from itertools import permutations

import pytest

import stressdsl
from stressdsl.report.plots.hasse import hasse
from tests import exact_models

LIBRARY = [
    "WSP",
    "FootNonFin",
    "Iambic",
    "Parse",
    "FtBin",
    "WordFootLeft",
    "MainLeft",
    "MainRight",
    "AllFeetRight",
    "NonFinal",
]


def keeps_to(order, strata):
    levels = {name: level for level, stratum in enumerate(strata) for name in stratum}
    return sorted(order, key=levels.get) == list(order)


@pytest.mark.parametrize("seed", range(12))
def test_rank_agrees_with_trying_every_order(seed):
    draw = random.Random(seed)
    con = draw.sample(LIBRARY, 5)
    text = f"use tesar-smolensky\ncon {', '.join(con)}\nwords {{ list = {{LL, LLL, LHL, HLLH}} }}\n"
    text += "gen { heard = primary }\n" if seed % 2 else "gen { stresses = 1 }\n"
    model = stressdsl.loads(text).model
    rows = {word: stressdsl.tableau(model, word).rows for word in model.words}

    def language(order):
        found = []
        for candidates in rows.values():
            for name in order:
                fewest = min(row.violations[con.index(name)] for row in candidates)
                candidates = [row for row in candidates if row.violations[con.index(name)] == fewest]
            found.append(tuple({row.overt for row in candidates}))
        return tuple(found)

    gives = {order: language(order) for order in permutations(con)}
    strict = sorted({forms for forms in gives.values() if max(map(len, forms)) == 1})
    invented = tuple((draw.choice(own).overt,) for own in rows.values())
    if seed % 3 == 0:
        text += f"always {con[0]} >> {con[1]}\n"
        gives = {order: forms for order, forms in gives.items() if order.index(con[0]) < order.index(con[1])}
    for forms in [*strict, invented]:
        listed = {word: form for word, (form,) in zip(rows, forms, strict=True)}
        found = stressdsl.rank(stressdsl.loads(text + f"pattern P {{ forms {listed} }}"))["P"]
        good = [order for order in gives if gives[order] == forms]
        assert found.rankable == bool(good)
        if not good:
            places = [model.words.index(word) for word in found.conflict]
            assert not any(all(own[p] == forms[p] for p in places) for own in gives.values())
            assert found.rankable_if_free == (forms in strict)
            continue
        assert all(order in good for order in permutations(con) if keeps_to(order, found.strata))
        for condition in found.conditions:
            assert all(min(map(o.index, condition.above)) < min(map(o.index, condition.below)) for o in good)
        pairs = {(a, b) for a, b in permutations(con, 2) if all(o.index(a) < o.index(b) for o in good)}
        covering = {(a, b) for a, b in pairs if not any((a, c) in pairs and (c, b) in pairs for c in con)}
        assert set(found.dominations) == covering


def test_each_of_tesar_and_smolensky_s_languages_is_given_back():
    model = stressdsl.load("tesar-smolensky-languages").model
    rankings, draw = stressdsl.rank(model), random.Random(0)
    assert len(rankings) == 124
    for name, found in rankings.items():
        order = [one for stratum in found.strata for one in draw.sample(stratum, len(stratum))]
        assert stressdsl.winners(model, " >> ".join(order)) == {
            word: tuple(forms) for word, forms in model.pattern(name).forms.items()
        }


def test_a_gang_effect_needs_weights():
    found = stressdsl.rank(
        stressdsl.loads("""constraints A, B
            tableau x { a: {B: 1}, b: {A: 1} }
            tableau y { a: {B: 2}, b: {A: 1} }
            pattern P { forms { x: a, y: b } }""")
    )["P"]
    assert (found.rankable, list(found.conflict)) == (False, ["x", "y"])
    assert found.weights["B"] < found.weights["A"] < 2 * found.weights["B"]


def test_the_diagram_puts_each_constraint_above_those_that_it_dominates():
    found = stressdsl.rank("counting", patterns=["NonCounting"])["NonCounting"]
    depth = {text.get_text(): text.get_position()[1] for text in hasse(found).axes[0].texts}
    assert found.dominations and all(depth[higher] < depth[lower] for higher, lower in found.dominations)


def test_the_word_to_elicit_tells_the_nearest_patterns_apart():
    def identified(forms):
        return stressdsl.identify(
            stressdsl.loads(f"words {{ list = {set(forms)} }}; pattern P {{ forms {forms} }}"), top=100
        )

    forms = {"LL": "10", "LLL": "100", "LLLL": "1020"}
    first = identified(forms)
    assert {"Pintupi", "Garawa"} <= {one.pattern for one in first.matches if not one.mismatches}
    (failure,) = next(one for one in first.matches if one.pattern == "Fixed(left,1)").failures
    assert (failure.word, failure.predicted) == ("LLLL", ("1000",))
    assert len(first.elicit.answers) > 1
    for form, names in first.elicit.answers.items():
        then = identified(forms | {first.elicit.word: form})
        assert tuple(one.pattern for one in then.matches if not one.mismatches) == names


@pytest.mark.parametrize("seed", range(30))
def test_with_nothing_hidden_the_conditions_are_also_sufficient(seed):
    model = stressdsl.loads(
        exact_models.listed_text(seed, words=2, constraints=5, forms=3, parses=1, most=1)
    ).model
    listed, pattern = exact_models.candidates(model), model.patterns[0]
    found = stressdsl.rank(model)["P"]
    for order in permutations(range(5)) if found.rankable else ():
        gives = True
        for word, (forms, violations) in listed.items():
            ranked = sorted(zip(violations[:, order].tolist(), forms, strict=True))
            gives &= ranked[0][1] in pattern.forms[word] and ranked[0][0] != ranked[1][0]
        place = {f"C{constraint}": order.index(constraint) for constraint in order}.__getitem__
        assert gives == all(
            min(map(place, one.above)) < min(map(place, one.below)) for one in found.conditions
        )
    assert found.conditions_are_complete == bool(found.rankable)


def test_two_choices_can_dominate_one_constraint():
    text = "constraints A, B, C, D, E; tableau x { w: {E: 1}, p: {A: 1, B: 1}, q: {C: 1, D: 1} }"
    found = stressdsl.rank(stressdsl.loads(text + "; pattern P { forms { x: w } }"))["P"]
    assert sorted(map(str, found.conditions)) == ["A or B >> E", "C or D >> E"]


def test_with_a_choice_of_parses_the_conditions_are_not_called_complete():
    text = "constraints A, B, C; tableau x { p as w: {A: 1}, q as w: {B: 1}, l: {C: 1} }"
    found = stressdsl.rank(stressdsl.loads(text + "; pattern P { forms { x: w } }"))["P"]
    assert found.dominations_are_complete and not found.conditions_are_complete


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (
            "syllable C = heavy, closed; words { list = {LLL, LCL, CLL, LLCL, LLLC} }\n"
            "gen { heard = primary }\n"
            "pattern P { extrametrical 1 from right; primary heavy within 1 from right else 2 from right }",
            "Latin",
        ),
        (
            "gen { lengthening = yes }\n"
            "pattern P { feet trochee from left; primary leftmost; lengthen primary }",
            "Binary(trochee,left)",
        ),
    ],
)
def test_identify_compares_stress_by_weight(text, name):
    assert name in [
        one.pattern for one in stressdsl.identify(stressdsl.loads(text)).matches if not one.mismatches
    ]
