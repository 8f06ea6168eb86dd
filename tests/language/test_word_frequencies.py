import pytest

import stressdsl
from stressdsl.errors import StressError


def words(settings, more=""):
    model = stressdsl.loads(f"words {{ {settings} }}\n{more}").model
    return dict(zip(model.words, model.frequencies, strict=True))


def test_frequency_takes_a_table_and_can_depend_on_weight():
    assert words("frequency = {2: 0.7, 4: 0.3}") == {"LL": 0.7, "LLLL": 0.3}
    found = words("syllables = 2; heavy = 0..; frequency = count * 0.2^heavy * 0.8^(n - heavy)")
    assert found == pytest.approx({"LL": 0.64, "LH": 0.16, "HL": 0.16, "HH": 0.04})
    assert set(words("syllables = 2; heavy = 0..1; frequency = heavy", "param heavy = 3").values()) == {1}
    with pytest.raises(StressError, match="no frequency for words of 3 syllables"):
        words("syllables = 2..3; frequency = {2: 1}")
