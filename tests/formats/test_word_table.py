import pytest

from stressdsl.errors import StressError
from stressdsl.formats.word_table import read_word_table

WORDS = [("LH", "01", 5), ("LHL", "010", 37), ("HLL", "102", 2.5)]


@pytest.fixture
def read(tmp_path):
    def read(text, letters="LH", **options):
        (tmp_path / "words").write_bytes(text.encode())
        rows = read_word_table(tmp_path / "words", letters=letters, **options)
        return [(row.word, row.form, row.count) for row in rows]

    return read


@pytest.mark.parametrize(
    "text",
    [
        "word,stress,count\nLH,01,5\nLHL,010,37\nHLL,102,2.5\n",
        "LH\t01\t5\nLHL\t010\t37\nHLL\t102\t2.5",
        "lh,01,word,5\nl h l,0 1 0,café,37\nH.L.L,1.0.2,don't,2.5\n",
        "\ufeffMy words\r\n\r\nFrequency;Gloss;Overt;Weights\r\n"
        "5;a, b;01;LH\r\n;;;\r\n37;c;010;LHL\r\n2,5;;102;HLL",
        "word,stress,count\nLH,1,5\nLHL,10,37\nHLL,102,2.5\n",
        "# from a grammar\nword,stress,count\nLH,'01,5\n# a note\nLHL,[010],37\nHLL,(10)(2),2.5\n",
        "form,count\nL H1,5\n[L (H1 L)],37\nH1L0L2,2.5\n",
        "L H1,5\nL H1 L,37\nH1 L L2,2.5\n",
        "word,weights,IPA,count\npata,LH,pa.ˈta,5\nx,LHL,/aˈta.ka/,37\ny,HLL,pˈa.ta.kˌa,2.5\n",
        "LH\tpa.tá\t5\nLHL\ta.tá.ka\t37\nHLL\tpá.ta.kà\t2.5\n",
        "LH\tpa.'ta\t5\nLHL\ta'ta.ka\t37\nHLL\t'pa.ta.,ka\t2.5\n",
        "input;form;n\nLH;σσ́;5\nLHL;σσ́σ;37\nHLL;σ́σσ̀;2.5\n",
    ],
)
def test_every_notation_gives_the_same_words(read, text):
    assert read(text) == WORDS


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("010\n10\n", [("LLL", "010", 1), ("LL", "10", 1)]),
        ("stress,syllables\n10,3\n10,2\n", [("LLL", "010", 1), ("LL", "10", 1)]),
        ("word,count\nLL,10\nLHL,100\n", [("LL", None, 10), ("LHL", None, 100)]),
        ("word,syllables,count\nbanana,3,5\napple,2,7\n", [("LLL", None, 5), ("LL", None, 7)]),
        ("LL,37\nLHL,10\n", [("LL", None, 37), ("LHL", None, 10)]),
        ("word,stress\nLL,\nLH,01\n", [("LL", None, 1), ("LH", "01", 1)]),
        ("word,ipa\nbanana,bə.ˈnæ.nə\nthe,ðə\n", [("LLL", "010", 1), ("L", None, 1)]),
        ("word\nˈk'á.tà\nˈbʌ.tn̩\n", [("LL", "10", 1), ("LL", "10", 1)]),
        (",a.la.'ba.ma\n'pa.ta.,ka\n", [("LLLL", "2010", 1), ("LLL", "102", 1)]),
    ],
)
def test_tables_with_columns_left_out(read, text, expected):
    assert read(text) == expected


@pytest.mark.parametrize(
    ("heavy_if", "word"),
    [
        ((), "LLLLLLL"),
        (("long",), "HHHLLLL"),
        (("diphthong",), "LLLHLLL"),
        (("closed",), "LLLLHLL"),
        (("long", "diphthong", "closed"), "HHHHHLL"),
    ],
)
def test_weight_is_read_only_as_asked(read, heavy_if, word):
    assert read("ˈpaː.tā.kaa.lai̯.man.t͡sʰa.i̯a\n", heavy_if=heavy_if) == [(word, "1000000", 1)]


def test_a_weights_column_outranks_the_transcription(read):
    assert read("weights,ipa\nLS,ˈpaː.ta\n", letters="LHS", heavy_if=("long",)) == [("LS", "10", 1)]


def test_stress_in_digits_with_weight_from_ipa(read):
    assert read("ipa,stress\npa.taː,1\npan.ta.ka,1\n", heavy_if=("long",), stress="digits") == [
        ("LH", "01", 1),
        ("LLL", "001", 1),
    ]


def test_two_as_primary(read):
    assert read("LL,20\nLLL,201\n", primary_digit=2) == [("LL", "10", 1), ("LLL", "102", 1)]


def test_each_row_knows_its_line(tmp_path):
    (tmp_path / "words").write_text('word,gloss\nLL,"two\nlines"\n\nLH,x')
    spans = [row.span for row in read_word_table(tmp_path / "words", letters="LH")]
    assert [(span.line, span.text) for span in spans] == [(2, 'LL,"two'), (5, "LH,x")]


@pytest.mark.parametrize(
    ("text", "options", "line", "cause"),
    [
        ("LLL,201\nLL,20\n", {}, 2, "marks primary stress with 2"),
        ("LL,10\nLLL,102\n", {"primary_digit": 2}, 1, "marks primary stress with 1"),
        ("LL,10\nLL,20\n", {}, 2, "no primary"),
        ("stress\n10\n10\n2010\n", {}, 3, "dropped leading zeros"),
        ("LL,10\nLLL,10\nLLLL,10\n", {}, 1, "could be counts"),
        ("word,stress\nLL,01\nLLL,10\n", {}, 3, "has 3 syllables"),
        ("word,stress\nLL,1E+11\n", {}, 2, "spreadsheet"),
        ("LL,10\nLLL,100\nLLL,130\n", {}, 3, "digit other than"),
        ("word,stress\nLL,10\nLX,10\n", {}, 3, "syllable types L, H"),
        ("word,stress\nSS,10\n", {}, 2, "syllable types L, H"),
        ("word,form\nLL,L1 H\n", {}, 2, "spells `LH`"),
        ("word,count\nLL,many\n", {}, 2, "not a number"),
        ("word,count\nLL,3\nLH,\n", {}, 3, "missing"),
        ("word,stress,p\nLL,10,0.3\nLL,01,0.7\n", {}, 1, "looks like counts"),
        ("word;stress;Häufigkeit\nLL;10;3\nLL;01;7\n", {}, 1, "looks like counts"),
        ("word,count\nLL,3\n#NAME?,4\n", {}, 3, "not a word"),
        ("word,accent\nLL,10\n", {}, 1, "looks like stress"),
        ("ipa\npa.'ta\npa.ta\n", {}, 3, "no stress mark"),
        ("word,stress\n,10\n", {}, 2, "has nothing in the column `word`"),
        ("ipa\nˈpa.taka\n", {}, 2, "no syllable boundary"),
        ("ipa,count\n'pa.ta.,ka,3\n", {}, 2, "has 3 cells"),
        ("LL,10,3,4\n", {}, 1, "each be the counts"),
        ("word\n" + "L" * 101, {}, 2, "limit"),
        ("word,stress\n", {}, 1, "no words"),
    ],
)
def test_a_bad_row_is_an_error_with_its_line(read, text, options, line, cause):
    with pytest.raises(StressError) as raised:
        read(text, **options)
    (diagnostic,) = raised.value.diagnostics
    assert cause in diagnostic.message
    assert diagnostic.span.line == line


def test_an_unknown_kind_of_weight_is_refused(read):
    with pytest.raises(StressError, match="Did you mean `diphthong`"):
        read("LL\n", heavy_if=("dipthong",))
