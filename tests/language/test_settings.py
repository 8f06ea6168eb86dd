from pathlib import Path

import pytest

import stressdsl
from stressdsl.editor.completion import complete
from stressdsl.model.settings import BLOCKS, SETTINGS, written_block

BASE = "constraint Left = align primary left\npattern P { primary 1 from left }\n"
ROWS = [(block, setting) for block in BLOCKS for setting in SETTINGS[block].values()]
# Anything with words to choose from is tried with each of them.
OTHER_VALUES = {
    "foot_size": "{2, 3}",
    "stresses": "1..2",
    "rate": "{ Left: 0.5 }",
    "start": "folded_normal(1, 2)",
    "schedule": "1 / (1 + t/data)",
    "observed": "{ P: 3 }",
    "criterion": "0.5",
    "tolerance": "0.5",
    "stability": "0.5",
}
NEEDS = {"teachers_each": "population = 9", "shares": "observed = { P: 3 }", "predict": "observed = { P: 3 }"}


def rows(test):
    chosen = [(block, setting) for block, setting in ROWS if test(block, setting)]
    return pytest.mark.parametrize(("block", "setting"), chosen, ids=[setting.name for _, setting in chosen])


def model(block, name, value):
    needed = "grammar = stochastic_ot" if value == "edcd" else NEEDS.get(name, "")
    return stressdsl.loads(f"{BASE}{block} {{ {name} = {value}; {needed} }}").model


@rows(lambda block, setting: setting.default)
def test_the_stated_default_is_the_real_one(block, setting):
    unset = stressdsl.loads(f"{BASE}{block} {{ {NEEDS.get(setting.name, '')} }}").model
    assert model(block, setting.name, setting.default) == unset


@rows(lambda block, setting: block != "words")
def test_each_value_is_stored_printed_and_read_back(block, setting):
    words = [word for word in setting.kind.words if not word.endswith(("normal", "uniform"))]
    values = words if words[1:] else [*words, OTHER_VALUES.get(setting.name, "7")]
    models = [model(block, setting.name, value) for value in values]
    assert len({str(one) for one in models}) == len(values)
    for one in models:
        assert stressdsl.loads(str(one)).model == one
    assert any(setting.name in written_block(block, one) for one in models)


@rows(lambda block, setting: True)
def test_each_is_completed(block, setting):
    assert setting.name in [one.text for one in complete(f"{block} {{ ", [])[1]]
    assert set(setting.kind.words) <= {one.text for one in complete(f"{block} {{ {setting.name} = ", [])[1]}


def test_each_setting_of_a_table_is_documented():
    manual = (Path(__file__).parents[2] / "docs" / "formats.md").read_text(encoding="utf-8")
    assert [name for name in SETTINGS["table"] if f"| `{name}` |" not in manual] == []
