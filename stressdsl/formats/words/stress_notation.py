"""The ways a cell can give a word's syllable types and its stress, other than by transcribing it."""

from __future__ import annotations

import re
from dataclasses import dataclass

from stressdsl.formats.words.transcription import has_stress_marks

_PUNCTUATION = re.compile(r"[\s.\-|/\[\]()#]")
_DIGITS = re.compile(r"""(?:'|=")?[\[/#]?(?:[012()\s]++|[012](?:[.\-][012])++)[\]/#]?"?""")
_BETWEEN_VARIANTS = re.compile(r"\s*+~\s*+|(?<=[/\]])\s*+[,;]?\s*+(?=[/\[])|(?<=\S)[,;]\s++")
MAY_VARY = re.compile(r"[~,;]|[/\]](?<=..).")  # a quicker test


def variants(cell: str) -> list[str]:
    """The forms of `a ~ b`, `a, b` or `/a/ /b/`."""
    return _BETWEEN_VARIANTS.split(cell) if MAY_VARY.search(cell) else [cell]


def digits(cell: str) -> str | None:
    """`102` from `102`, `1 0 2` or `(10)(2)`; None if the cell is anything else."""
    return re.sub("[^012]", "", cell) or None if _DIGITS.fullmatch(cell) else None


@dataclass(frozen=True)
class Letters:
    """The declared syllable types."""

    letters: str

    def word(self, cell: str) -> str | None:
        """`LHL` from `LHL`, `l h l` or `|L.H.L|`; None if the cell is anything else."""
        word = "".join(
            letter if letter in self.letters else letter.swapcase() for letter in _PUNCTUATION.sub("", cell)
        )
        return word if word and set(word) <= set(self.letters) else None

    def word_and_form(self, cell: str) -> tuple[str, str | None] | None:
        """`LHL` and `102` from `L1 H L2`. The form is None if there is no digit."""
        text = _PUNCTUATION.sub("", cell)
        word = self.word(re.sub("[012]", "", text))
        if not word or not re.fullmatch(r"(?:\D[012]?)++", text):
            return None
        form = "".join(digit or "0" for digit in re.findall(r"\D([012]?)", text))
        return word, form if re.search("[012]", text) else None

    def is_annotated(self, cell: str) -> bool:
        """Whether the cell shows stress together with the syllables that bear it."""
        lettered = self.word_and_form(variants(cell)[0])
        return lettered[1] is not None if lettered else has_stress_marks(cell)
