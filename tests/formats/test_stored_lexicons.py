import os
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import stressdsl
from stressdsl import StressError, disk_cache
from stressdsl.formats import word_table
from stressdsl.formats.word_table import read_word_table
from stressdsl.formats.words import stored

ROWS = """word,ipa,gloss,pos,size
atom,ˈa.tom,atom,N,2.1
atomic,a.ˈto.m-ik ~ ˈa.to.m-ik,atom-ADJ,A,1.4
fatto,ˈfa.tːo,do,V,-3
bad,p.ta,bad,A,0
two,ˈa.ˈa,two,A,1
"""
OPTIONS = {
    "letters": "LH",
    "heavy_if": ["closed"],
    "tags": ("pos",),
    "numbers": ("size",),
    "morphemes": "gloss",
    "skip": True,
}


@pytest.fixture(autouse=True)
def cache(in_own_folder, tmp_path, monkeypatch):
    monkeypatch.setenv("STRESSDSL_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(stored, "FEWEST_BYTES", 0)
    Path("words.csv").write_text(ROWS, encoding="utf-8")
    return tmp_path / "cache"


def content(name="words.csv", **options):
    table = read_word_table(Path(name), **OPTIONS | options)
    return (
        list(table),
        table.summary,
        list(table.morphemes),
        list(table.tags["pos"]),
        list(table.numbers["size"]),
    )


def test_a_second_reading_is_the_first_without_the_reader(monkeypatch):
    first = content()
    Path("moved.csv").write_bytes(Path("words.csv").read_bytes())
    monkeypatch.setattr(word_table, "_read", None)
    assert content() == first
    assert content("moved.csv")[1] == replace(first[1], file="moved.csv")


def test_other_content_or_settings_are_read_anew():
    stamp = os.stat("words.csv")
    assert content()[0][0].word == "LH" and content(heavy_if=[])[0][0].word == "LL"
    Path("words.csv").write_text(ROWS.replace("ˈa.tom,", "a.ˈtom,"), encoding="utf-8")
    os.utime("words.csv", ns=(stamp.st_atime_ns, stamp.st_mtime_ns))
    assert content()[0][0].form == "01"


def test_a_faulty_row_is_still_shown():
    Path("words.csv").write_text("word,stress\nLL,10\nLL,11\n")
    for _ in range(2):
        with pytest.raises(StressError, match=r"words.csv:3(.|\n)*LL,11"):
            stressdsl.loads('words { list = "words.csv" }; pattern P { forms "words.csv" }')


def test_damage_only_costs_time(cache):
    first = content()
    (entry,) = cache.iterdir()
    whole = entry.read_bytes()
    flipped = (whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :] for at in range(0, len(whole), 37))
    for damaged in (b"", whole[:100], *flipped):
        entry.write_bytes(damaged)
        assert content() == first


def test_an_entry_runs_no_code(cache):
    class Trap:
        def __reduce__(self):
            return os.mkdir, ("ran",)

    first = content()
    np.savez(next(cache.iterdir()), described=np.array([Trap()]))
    assert content() == first and not Path("ran").exists()


def test_a_folder_that_cannot_be_made_is_done_without(cache):
    cache.write_text("a file")
    assert content() == content()


def test_old_entries_make_room_and_other_files_stay(cache, monkeypatch):
    content()
    (old,) = cache.iterdir()
    os.utime(old, (0, 0))
    (cache / "mine.npz").write_text("mine")
    monkeypatch.setattr(disk_cache, "MOST_BYTES", 1.5 * old.stat().st_size)
    content(heavy_if=[])
    assert not old.exists() and len(list(cache.iterdir())) == 2
