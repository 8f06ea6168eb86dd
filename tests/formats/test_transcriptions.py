"""Transcriptions: the closed inventory of phones, and the division into syllables and morphemes."""

import random

import pytest

from stressdsl import StressError, loads
from stressdsl.formats.word_table import read_word_table
from stressdsl.formats.words.inventory import alphabet
from stressdsl.formats.words.tokens import ipa_tokens
from stressdsl.prosody.phones import ALPHABETS, Phonotactics

ANY_WEIGHT = "heavy = {long, diphthong, closed}; "


@pytest.fixture
def path(tmp_path):
    return tmp_path / "words.txt"


@pytest.fixture
def model(path):
    def model(text, settings=""):
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        study = f"words {{ list = T }}; pattern P {{ forms T }}; table T {{ file = 'words.txt'; {settings} }}"
        return loads(study, folder=path.parent).model

    return model


def forms(model):
    return " ".join(f"{word}:{'~'.join(found)}" for word, found in model.patterns[0].forms.items())


@pytest.mark.parametrize(
    ("text", "settings", "expected"),
    [
        ("DOKER  D OW1 K AXR\nBOTELA  B AA1 T EL AX\n", "", "HL:10 LLL:100"),
        ("SIMU,S IH1 M UH0\nATOKA,AH0 T AA1 K AH0\n", "", "LL:10 LLL:010"),
        ("n1 o1 r a\t3\nb e s1 i1 n1 t o\t1\n", "", "LL:10 LHL:010"),
        ("x\tk r1 k a0\ny\tb a0 t a1 k a0\n", "", "LL:10 LLL:010"),
        ("x\tn o0. r a1\ny\tb e0. s i1 n. t o0\n", "", "LL:01 LHL:010"),
        ("ipa\nnˈor-a\nbesˈin-ta\nsˈol-\n", "", "LL:10 LHL:010 H:1"),
        ("ipa\nn ˈo r + a\nb e = s ˈi k + o\n", "", "LL:10 LLL:010"),
        ("ipa\nˈno-ra\nbe-ˈsin-ta\n", "", "LL:10 LHL:010"),
        ("x\t/²nˈoːra/\ny\t/¹bes²ˈika/\n", "", "HL:10 LLL:010"),
        ("x\tn 'ɔ r ə\ny\tb ə s 'ɪ k u\n", "", "LL:10 LLL:010"),
        ("x\tn ˈoj r a\ny\tb e s ˈaw k o\n", "", "HL:10 LHL:010"),
        ("GLOSS\tIPA\tTOKENS\nsun\tˈnora\tn o r a\n", "", "LL:10"),
        ("ipa\nˈnorǝka\nˈsɿsεmᴀko\n", "", "LLL:100 LLLL:1000"),
        ("ipa\nˈnō.rá\nbè.ˈsiː.kā\n", "", "LL:10 LHL:010"),
        ("ipa\nˈmoʻo\nʻaˈlaʼa\n", "", "LL:10 LLL:010"),
        ("ipa\nˈn o dʒ a\nb e ˈs i ŋɡ o\n", "", "LL:10 LLL:010"),
        ("ipa\nˈnori̯a\nbeˈsaku̯o\n", "", "LL:10 LLL:010"),
        ("ipa\nnoˈrːane\nbe.ˈsːi\n", "", "HLL:010 HL:01"),
        ("ipa\nˈnoᶦ.ra\nbe.ˈsoʷ.ka\n", "", "HL:10 LHL:010"),
        ("ipa\nbˌe.sikˈa\nnˈo.ra\n", "", "LLL:201 LL:10"),
        ("ipa\nˈnoⁿda\nᵐbeˈsika\n", "", "LL:10 LLL:010"),
        ("ipa\nnˈorə\u200dl\n", "", "LH:10"),
        ('x\t"nO:.r@\ny\t%bE.sI."k{N\n', "form = 2; phones = xsampa", "HL:10 LLH:201"),
        ('x\t"bVtn=%ni:\n', "form = 2; phones = xsampa", "LLH:102"),
        ("ipa\nˈnoshi\n", "phones = { sh: ʃ }", "LL:10"),
    ],
)
def test_syllables_weight_and_stress(model, text, settings, expected):
    assert forms(model(text, ANY_WEIGHT + "long = {OW}; " + settings)) == expected


@pytest.mark.parametrize(
    ("text", "cause", "setting", "expected"),
    [
        ("ipa\nˈnorәka\n", "cyrillic small letter schwa", '{ "ә": ə }', "LLL:100"),
        ("ipa\nˈnorαka\n", "`α`", '{ "α": ɑ }', "LLL:100"),
        ("ipa\nˈnoþa\n", "`þ`", '{ "þ": θ }', "LL:10"),
        ("ipa\n'nor?ka\n", "`\\?`", '{ "?": ə }', "LLL:100"),
        ("ipa\nˈnorᵊl\n", "raised vowel `ᵊ`", '{ "ᵊ": ə }', "LH:10"),
        ("ipa\nˈnorᵊl\n", "raised vowel `ᵊ`", '{ "ᵊ": "" }', "H:1"),
        ("ipa\n'nO.r@\n", "`O`", "xsampa", None),
        ("norika  N AA1 R IH0 K AH0 XX\n", "`XX`, which is not in ARPAbet", "{ XX: x }", "LLH:100"),
        ("ipa\nˈnō.rá\n", "length or a mid tone", "{ ō: oː }", "HL:10"),
        ("ipa\nˈnō.rá\n", "length or a mid tone", "{ ō: o }", "LL:10"),
        ("ipa\nˈno-tra-ka\n", "syllables or morphemes", '{ "-": "." }', "LLL:100"),
        ("ipa\nˈno-tra-ka\n", "syllables or morphemes", '{ "-": "+" }', "HLL:100"),
    ],
)
def test_a_symbol_in_doubt_is_named_and_can_be_declared(model, text, cause, setting, expected):
    with pytest.raises(StressError, match=cause) as raised:
        model(text, ANY_WEIGHT + "long = {IY}")
    assert "phones = " + ("xsampa" if setting == "xsampa" else "{") in raised.value.diagnostics[0].hint
    if expected:
        assert forms(model(text, ANY_WEIGHT + f"long = {{IY}}; phones = {setting}")) == expected


def test_one_stray_byte_gets_the_encoding_named(model):
    with pytest.raises(StressError, match="read as Windows-1252"):
        model("item,ipa\na,ˈnoː.ra\n".encode() + b"caf\xe9," + "ˈka.fe\n".encode(), ANY_WEIGHT)


def test_a_table_that_marks_most_rows_with_apostrophes_has_no_ejectives(model):
    rows = ["x\t/ˈnora/", *["x\t/bes'ika/"] * 30]
    assert forms(model("\n".join(rows), "heavy = none")) == "LL:10 LLL:010"


def test_the_vowels_that_were_found_are_reported(model):
    assert model("ipa\nˈnoː.rǝ\nˈbe.tn̩\n", ANY_WEIGHT).read[0].vowels == ("e", "n̩", "oː", "ə")


def test_phones_have_their_properties(path):
    path.write_text("ipa\nˈt͡ʃʰãːm\n", encoding="utf-8")
    (syllable,) = read_word_table(path, letters="LH")[0].transcription.syllables
    (onset,), (nucleus,), (coda,) = syllable[:3]
    assert {"affricate", "aspirated", "voiceless"} <= onset.properties
    assert {"vowel", "long", "nasalized", "open"} <= nucleus.properties
    assert {"nasal", "bilabial", "consonant"} <= coda.properties


@pytest.mark.parametrize("name", ALPHABETS)
def test_every_symbol_of_a_bundled_alphabet_is_in_the_inventory(name):
    for ipa in alphabet(name).values():
        carried = [carrier + ipa + "a" for carrier in ("t", "a")]
        assert any(_is_readable(text) for text in carried), ipa


def _is_readable(text):
    try:
        return bool(ipa_tokens(text))
    except Exception:
        return False


def rows(good, bad):
    return "ipa\n" + "ˈno.ra\n" * good + "ˈno.r@\n" * bad + "no.ˈra.ˈka\n" * 3


@pytest.mark.parametrize(("good", "bad", "skip"), [(5, 17, "yes"), (300, 27, "yes"), (50, 47, "0.5")])
def test_skip_leaves_out_a_few_rows_or_a_stated_share(model, good, bad, skip):
    assert model(rows(good, bad), f"skip = {skip}").frequencies == (good,)


@pytest.mark.parametrize(("good", "bad", "skip"), [(5, 18, "yes"), (260, 27, "yes"), (40, 47, "0.5")])
def test_skip_stops_at_a_likely_misreading_and_names_the_commonest_cause(model, good, bad, skip):
    with pytest.raises(StressError, match=f"In {bad} of them, such as this one, the form has the symbol `@`"):
        model(rows(good, bad), f"skip = {skip}")


# Each phone in IPA, X-SAMPA and ARPAbet.
CONSONANTS = [("p", "p", "P"), ("ʃ", "S", "SH"), ("ŋ", "N", "NG"), ("θ", "T", "TH"), ("m", "m", "M")]
VOWELS = [("ɑ", "A", "AA"), ("ɛ", "E", "EH"), ("ə", "@", "AX"), ("ɪ", "I", "IH"), ("ʊ", "U", "UH")]
ACCENTS = {"0": "", "1": "\u0301", "2": "\u0300"}


def random_word(generator):
    """Syllables as (onset, vowel, coda, stress), with just one onset consonant between vowels."""
    length = generator.randint(2, 5)
    stresses = [generator.choice("002") for _ in range(length)]
    stresses[generator.randrange(length)] = "1"
    return [
        (
            generator.choices(CONSONANTS, k=generator.randint(0, 2) if place == 0 else 1),
            generator.choice(VOWELS),
            generator.choices(CONSONANTS, k=generator.choice([0, 0, 1, 2])),
            stress,
        )
        for place, stress in enumerate(stresses)
    ]


def written(word, boundary, *, column=0, marks=("", "ˈ", "ˌ"), where="syllable", space="", dot=""):
    """`boundary` is the number of phones before a morpheme boundary."""
    syllables, count = [], 0
    for onset, vowel, coda, stress in word:
        mark, parts = marks[int(stress)], []
        for phone in (*onset, vowel, *coda):
            text = phone[column]
            if phone is vowel and where != "syllable":
                text = {"vowel": mark + text, "digit": text + stress, "accent": text + ACCENTS[stress]}[where]
            count += 1
            parts += [text, "+"] if count == boundary else [text]
        syllables.append((mark if where == "syllable" else "") + space.join(parts))
    return (space + dot + space if dot else space).join(syllables)


NOTATIONS = {
    "dotted": {"dot": "."},
    "undivided": {},
    "marks before vowels": {"where": "vowel"},
    "dots, and marks before vowels": {"where": "vowel", "dot": "."},
    "typed marks": {"dot": ".", "marks": ("", "'", "`")},
    "accents": {"dot": ".", "where": "accent"},
    "spaced": {"space": " ", "where": "vowel"},
    "spaced with dots": {"space": " ", "dot": "."},
    "digits": {"space": " ", "where": "digit"},
    "digits with dots": {"space": " ", "where": "digit", "dot": "."},
    "arpabet": {"column": 2, "space": " ", "where": "digit"},
    "xsampa": {"column": 1, "marks": ("", '"', "%"), "dot": "."},
}


def read_back(path, notation, cells):
    path.write_text("word\tipa\n" + "".join(f"x\t{cell}\n" for cell in cells), encoding="utf-8")
    symbols = Phonotactics(phones=("xsampa",) if notation == "xsampa" else ())
    return read_word_table(path, letters="LH", heavy_if=["closed"], form="ipa", phonotactics=symbols)


@pytest.mark.parametrize("notation", NOTATIONS)
@pytest.mark.parametrize("seed", range(4))
def test_random_words_read_back_as_they_were_written(path, notation, seed):
    generator = random.Random(seed)
    words = [(random_word(generator), generator.randint(0, 2)) for _ in range(30)]
    table = read_back(path, notation, [written(*word, **NOTATIONS[notation]) for word in words])
    for (word, boundary), row in zip(words, table, strict=True):
        expected = [[[phone[0] for phone in part] for part in (on, [vowel], co)] for on, vowel, co, _ in word]
        found = [
            [[phone.symbol for phone in part] for part in one[:3]] for one in row.transcription.syllables
        ]
        assert found == expected
        assert row.form == "".join(stress for *_, stress in word)
        assert row.word == "".join("H" if coda else "L" for _, _, coda, _ in word)
        phones = "".join(phone for syllable in expected for part in syllable for phone in part)
        assert row.transcription.morphemes == tuple(filter(None, [phones[:boundary], phones[boundary:]]))


@pytest.mark.parametrize("notation", NOTATIONS)
def test_a_foreign_letter_in_place_of_a_vowel_is_refused_in_every_notation(path, notation):
    generator = random.Random(1)
    words = [random_word(generator) for _ in range(10)]
    for letter in "яאअ¤":
        onset, _, coda, _ = words[0][-1]
        spoiled = [*words[0], (onset, (letter,) * 3, coda, "0")]
        with pytest.raises(StressError, match=letter):
            read_back(path, notation, [written(word, 0, **NOTATIONS[notation]) for word in [*words, spoiled]])
