"""Pronunciation lexicons as they are shipped, and tables that have two meanings."""

import pytest

from stressdsl import StressError, loads
from stressdsl.formats.word_table import read_word_table

STUDY = "words {{ list = T }}\npattern P {{ forms T }}\ntable T {{ file = 'words.txt'; {} }}"


@pytest.fixture
def model(tmp_path):
    def model(text, settings="", study=STUDY, **overrides):
        (tmp_path / "words.txt").write_bytes(text.encode())
        return loads(study.format(settings), overrides, folder=tmp_path).model

    return model


def forms(model):
    return " ".join(f"{word}:{'~'.join(found)}" for word, found in model.patterns[0].forms.items())


CLOSED = "heavy = {closed}"
ARPABET = ";;; a note\nnaku N AA1 K UW0\nnaku(2) N AH0 K UW1 N # a, b\ntelinda T EY2 L IH1 N D AH0\n"


@pytest.mark.parametrize(
    ("text", "settings", "expected"),
    [
        ("ipa\n`ka.ni.'so\n'mu.ra\n", "", "LLL:201 LL:10"),
        ("x\t,ka.ni.ˈso\ny\tˈmu.ra.%ti.ko\n", "", "LLL:201 LLLL:1020"),
        ("x\t/ˈna.ku/, /na.ˈku.ni/\ny\tˈpo ~ po.ˈli.ma.ta\n", "", "LL:10 LLL:010 L:1 LLLL:0100"),
        ("x /ˈnaku/\ny /ˌtelinˈda/\n", CLOSED, "LL:10 LHL:201"),
        ("ipa\nnakˈu\ntelindˈa\nsˈopar\n", CLOSED, "LL:01 LHL:001 LH:10"),
        ("X, n ˈaɪ k u\nY, t ɛ l ˈi ə n d ə\n", "heavy = {diphthong, closed}", "HL:10 LLHL:0100"),
        ("ipa\nnˈa\u200dɪku\ntˈiəta\n", "heavy = diphthong", "HL:10 LLL:100"),
        ("ipa\nˈnai̯ku\nˈbʌtn̩ta\n", "heavy = diphthong", "HL:10 LLL:100"),
        (ARPABET, CLOSED, "LL:10 LH:01 LHL:210"),
        (ARPABET, "heavy = long; long = {UW, EY}", "LH:10~01 HLL:210"),
        ("n a1 k u\t5\nt e l i1 n d a\t2\n", CLOSED, "LL:10 LHL:010"),
        ("ipa\nˈpaika\nˈtiaka\n", "diphthongs = {ai}; heavy = diphthong", "HL:10 LLL:100"),
        ("ipa\nˈpaaka\nˈtiaka\n", "diphthongs = doubled; heavy = long", "HL:10 LLL:100"),
        ("ipa\nˈpaika\n", "diphthongs = none", "LLL:100"),
        ("ipa\nˈpayaka\n", "glides = {y}", "LLL:100"),
        ("ipa\nˈpatra\nˈpastrana\n", CLOSED, "HL:10 HLL:100"),
        ("ipa\nˈpatra\nˈpastrana\n", CLOSED + "; onsets = {tr}", "LL:10 HLL:100"),
        ("ipa\nˈpatːa\nˈpat͡sana\n", CLOSED, "HL:10 LLL:100"),
        ("word,syll,stress\nx,ˈtan.ka,10\ny,ta.ˈkan,01\n", CLOSED, "HL:10 LH:01"),
        ("word,stress\n#LH#,01\nLLL,100\n", "", "LH:01 LLL:100"),
        ("UR,one,two\n[L H],[L1 H],[L H1]\n", "form = two", "LH:01"),
        ("a,b,c\nLH,7,01\n", "weights = a; form = c; count = 2", "LH:01"),
    ],
)
def test_notations(model, text, settings, expected):
    assert forms(model(text, settings)) == expected


@pytest.mark.parametrize(
    ("text", "base", "cause", "setting", "expected"),
    [
        ("word,stress\nLLL,2\nLL,1\n", "", "number of the stressed", "stress = from right", "LLL:010 LL:01"),
        ("word,stress\nLLL,1\nLL,1\n", "", "number of the stressed", "stress = from left", "LLL:100 LL:10"),
        ("word,stress\nLLL,1\nLL,1\n", "", "number of the stressed", "stress = digits", "LLL:001 LL:01"),
        ("ipa,stress\nˈna.ku,-2\n", "", "number of the stressed", "stress = from right", "LL:10"),
        ("word,length,stress\nnaku,4,10\n", "", "or letters", "syllables = none", "LL:10"),
        ("ipa\nˈta.ka.la\nta.ˈkan.la\n", "", "which syllables are heavy", "heavy = none", "LLL:100~010"),
        ("ipa\nná.k'u\n", "", "with its apostrophes", "stress = accents", "LL:10"),
        ("ipa\nná.k'u\n", "", "with its apostrophes", "stress = marks", "LL:01"),
        ("ipa\nˈnaiku\nˈnata\n", "skip = yes;", "one syllable or two: ai", "diphthongs = all", "LL:10"),
        ("UR,one,two\nLH,L1 H,L H1\n", "", "could each be the stress", 'form = "one"', "LH:10"),
        ("word,stress,count,freq\nLL,10,1,2\n", "", "could each be the counts", 'count = "count"', "LL:10"),
        ("tones,stress\nHL,10\n", "", "could be syllable types", "weights = none", "LL:10"),
        ("word,stress\nLL,20\nLLL,201\n", "skip = yes;", "with 2", "primary = 2", "LL:10 LLL:102"),
        ("word,stress,n\nLL,10,2.500\n", "skip = yes;", "thousands", "decimal = comma", "LL:10"),
    ],
)
def test_two_meanings_are_refused_with_the_setting_that_settles_them(
    model, text, base, cause, setting, expected
):
    with pytest.raises(StressError, match=cause) as raised:
        model(text, base)
    assert setting.partition(" ")[0] in raised.value.diagnostics[0].hint
    assert forms(model(text, base + setting)) == expected


def test_arpabet_does_not_say_which_vowels_are_long(model):
    with pytest.raises(StressError, match="does not mark which vowels are long"):
        model(ARPABET, "heavy = long")


ODD = "ipa\tcount\nˈna.ku\t3\nˈps.ta\t1\nˈna.k@\t1\nˈts.ta\t1\n"
ODD += "ˈna.ˈku\t5\nna.ˈku.ni\tmany\nna.ˈku ~ ˈna.ku\t2\n"


def test_bad_rows_are_reported_together_by_cause(model):
    with pytest.raises(StressError) as raised:
        model(ODD)
    assert [one.span.line for one in raised.value.diagnostics] == [3, 4, 7]
    assert "(2 rows: lines 3, 5)" in str(raised.value) and "skip = yes" in str(raised.value)
    with pytest.raises(StressError, match=r"several primary stresses \(2 rows: lines 2, 4\)"):
        model("word,stress\nLL,11\nLL,10\nLLL,111\n")


def test_skip_leaves_the_same_rows_out_of_words_and_forms_and_lists_them(model):
    read = model(ODD, **{"table.skip": "yes"})
    assert (read.frequencies, read.patterns[0].forms) == ((5,), {"LL": {"10": 0.8, "01": 0.2}})
    (summary,) = read.read
    assert (summary.rows, [rows.lines for rows in summary.left_out]) == (2, [(3, 5), (4,), (7,), (6,)])


def test_forms_from_a_table_do_not_drop_its_rows_or_counts_unasked(model):
    study = "words {{ syllables = 2; {} }}\npattern P {{ forms 'words.txt' }}"
    with pytest.raises(StressError, match="not in `words`"):
        model("word,stress\nLL,10\nLH,01\n", study=study)
    with pytest.raises(StressError, match="has counts"):
        model("word,stress,count\nLL,10,9\n", study=study)
    assert (
        forms(model("word,stress,count\nLL,10,9\nLH,01,1\n", "frequency = 1", study, skip="yes")) == "LL:10"
    )


def test_a_column_for_each_language_makes_a_family(model):
    study = (
        "table T {{ file = 'words.txt' }}; words {{ list = T(a) }}; pattern P(c in {{a, b}}) {{ forms T(c) }}"
    )
    read = model("UR,a,b\nLH,L1 H,L H1\n", study=study)
    assert [(one.name, *one.forms["LH"]) for one in read.patterns] == [("P(a)", "10"), ("P(b)", "01")]


def test_each_entry_keeps_its_item_and_tags(tmp_path):
    (tmp_path / "words").write_text("entry,ipa,pos\nnaku(2),ˈna.ku,N\n", encoding="utf-8")
    table = read_word_table(tmp_path / "words", letters="LH", item="entry", tags=("pos",))
    assert [list(table.values(tag)) for tag in ("item", "pos", "other")] == [["naku"], ["N"], [""]]


def test_a_setting_that_nothing_would_use_is_refused(model):
    with pytest.raises(StressError, match="not a setting for a table of words"):
        model("LL,10\n", "repeats = join")
    with pytest.raises(StressError, match="does not read one"):
        loads("words { syllables = 2 }", {"skip": "yes"})
