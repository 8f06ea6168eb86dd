import json
import sys

import pytest
from click.testing import CliRunner

from stressdsl.analysis.statistics import Language, by_descent, resample
from stressdsl.cli.main import cli
from stressdsl.errors import StressError
from stressdsl.formats.language_sample import read_language_sample

# Every language here is made up.
TABLE = """Language,Family,Subfamily,Genus,Macroarea,Latitude,Longitude,Pattern
Aka,North,,Hill,West,10.5,-20,"Fixed(left,1)"
Beka,North,Coast,Bay,West,11,-21.25,"Fixed(right,2)"
Ceka,,,,East,,,"Fixed(left,1)"
Deka,South,,Lake,East,-5,100,?
"""
LANGUAGES = (
    Language("Aka", "Fixed(left,1)", ("North", "", "Hill"), "West", (10.5, -20)),
    Language("Beka", "Fixed(right,2)", ("North", "Coast", "Bay"), "West", (11, -21.25)),
    Language("Ceka", "Fixed(left,1)", (), "East", None),
)


def read(tmp_path, text, encoding="utf-8", **options):
    path = tmp_path / "sample.csv"
    path.write_bytes(text.encode(encoding))
    return read_language_sample(path, **options)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (TABLE, "utf-8"),
        ("Stress by language\n\n" + TABLE.replace("\n", "\r\n"), "utf-8-sig"),
        (TABLE.replace(",", ";").replace(";1)", ",1)").replace(";2)", ",2)").replace(".", ","), "utf-16"),
        (TABLE.replace("Family", " FAMILY ").replace("Beka,North", "Beka,north"), "utf-8"),
    ],
)
def test_a_table_as_people_save_it(tmp_path, text, encoding):
    assert read(tmp_path, text, encoding).languages == LANGUAGES


@pytest.mark.parametrize("lineage", ["North/Coast/Bay", "North > Coast > Bay", '"North, Coast, Bay"'])
def test_a_lineage_in_one_cell(tmp_path, lineage):
    sample = read(tmp_path, f"Name,Genetic Info,Rhythm\nAka,{lineage},iambic\n", feature="rhythm")
    assert sample.languages == (Language("Aka", "iambic", ("North", "Coast", "Bay")),)


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (TABLE.replace('"', ""), {}, "csv:2:1.*has 9 cells"),
        (TABLE.replace("10.5", "100"), {}, "csv:2:1.*Latitude of `Aka` is `100`"),
        (TABLE.replace("Beka", "Aka"), {}, "csv:3:1.*`Aka` is listed twice"),
        (TABLE.replace("Pattern", "Accent"), {}, "column is headed `value`"),
        (TABLE.replace("Genus", "family"), {}, "columns are headed `family`"),
        (TABLE, {"classification": ["Famly"]}, "Did you mean `Family`"),
    ],
)
def test_faulty_tables_are_named(tmp_path, text, options, message):
    with pytest.raises(StressError, match=message):
        read(tmp_path, text, **options)


@pytest.fixture
def dataset(tmp_path):
    made = pytest.importorskip("pycldf").StructureDataset.in_dir(tmp_path / "cldf")
    made.add_component("LanguageTable", "Family", {"name": "Path", "separator": "/"})
    made.add_component("ParameterTable")
    made.add_component("CodeTable")
    made.rename_column("LanguageTable", "Macroarea", "Zone")
    made.write(
        LanguageTable=[
            {"ID": "a", "Family": "N", "Path": ["N", "Hill"], "Zone": "West", "Latitude": 0, "Longitude": 2},
            {"ID": "b", "Family": "Lone", "Path": []},
        ],
        ParameterTable=[{"ID": "1A", "Name": "Stress place"}, {"ID": "2A", "Name": "Rhythm"}],
        CodeTable=[
            {"ID": f"1A-{number}", "Parameter_ID": "1A", "Name": name}
            for number, name in enumerate(["Initial", "Third", "Final"], 1)
        ],
        ValueTable=[
            {"ID": "1", "Language_ID": "a", "Parameter_ID": "1A", "Value": "3", "Code_ID": "1A-3"},
            {"ID": "2", "Language_ID": "b", "Parameter_ID": "1A", "Value": "1", "Code_ID": "1A-1"},
            {"ID": "3", "Language_ID": "b", "Parameter_ID": "2A", "Value": "iambic"},
        ],
    )
    return tmp_path


def test_cldf_keeps_unattested_codes_and_finds_renamed_columns(dataset):
    sample = read_language_sample(dataset, "stress place", classification=["Family", "Path"])
    assert sample.counts == {"Initial": 1, "Third": 0, "Final": 1}
    assert sample.languages == (
        Language("a", "Final", ("N", "Hill"), "West", (0, 2)),
        Language("b", "Initial", ("Lone",)),
    )
    assert [sample.value_named(name) for name in ("3", "1A-2", "initial")] == ["Final", "Third", "Initial"]
    assert read_language_sample(dataset, "2A").counts == {"iambic": 1}


def test_in_cldf_a_dash_is_a_value_and_a_code_named_with_a_question_mark_is_not(dataset):
    codes = dataset / "cldf" / "codes.csv"
    codes.write_text(codes.read_text().replace("Initial", "?").replace("Final", "-"))
    assert read_language_sample(dataset, "1A").counts == {"Third": 0, "-": 1}


def test_cldf_lists_its_features_when_none_is_named(dataset):
    with pytest.raises(StressError, match="1A Stress place; 2A Rhythm"):
        read_language_sample(dataset)


def test_broken_cldf_is_named(dataset):
    (dataset / "cldf" / "languages.csv").unlink()
    with pytest.raises(StressError, match=r"languages\.csv"):
        read_language_sample(dataset, "1A")


def test_cldf_parts_given_by_address_are_refused(dataset):
    path = dataset / "cldf" / "StructureDataset-metadata.json"
    metadata = json.loads(path.read_text())
    metadata["tables"][0]["url"] = (dataset / "cldf" / "values.csv").as_uri()
    path.write_text(json.dumps(metadata))
    with pytest.raises(StressError, match="refer to the local file"):
        read_language_sample(path, "1A")


def test_without_pycldf_the_extra_is_named(dataset, monkeypatch):
    monkeypatch.setitem(sys.modules, "pycldf", None)
    with pytest.raises(StressError, match=r"\.\[cldf\]"):
        read_language_sample(dataset, "1A")


VALUES = """ID,Language_ID,Parameter_ID,Value
1,aka,place,left
2,beka,place,left
3,ceka,place,right
4,deka,place,?
5,aka,rhythm,iambic
"""


def stats(*arguments):
    return CliRunner().invoke(cli, ["stats", *map(str, arguments)], catch_exceptions=False)


def test_cldf_without_metadata_counts_the_languages_of_one_parameter(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pycldf", None)
    assert read(tmp_path, VALUES, feature="place").counts == {"left": 2, "right": 1}
    assert read(tmp_path, VALUES.replace("rhythm,iambic", "place,left")).counts == {"left": 2, "right": 1}
    with pytest.raises(StressError, match=r"(?s)--feature.*place; rhythm"):
        read(tmp_path, VALUES)


def test_counts_say_that_bare_values_cannot_be_balanced(tmp_path):
    (tmp_path / "values.csv").write_text(VALUES)
    shown = stats("counts", tmp_path, "--feature", "place").stdout
    assert "not balanced" in shown and "{ left: 2, right: 1 }" in shown
    assert json.loads(stats("counts", tmp_path, "--feature", "place", "--json").stdout)["balanced"] is False


def test_values_without_metadata_use_the_tables_beside_them(dataset):
    described = read_language_sample(dataset, "stress place")
    (dataset / "cldf" / "StructureDataset-metadata.json").unlink()
    for path in (dataset, dataset / "cldf" / "values.csv"):
        bare = read_language_sample(path, "stress place", area="Zone")
        assert (bare.languages, bare.counts) == (described.languages, described.counts)


def test_cldf_needs_no_table_of_languages(tmp_path):
    made = pytest.importorskip("pycldf").StructureDataset.in_dir(tmp_path)
    made.write(
        ValueTable=[
            {"ID": name, "Language_ID": name, "Parameter_ID": "p", "Value": value}
            for name, value in {"a": "left", "b": "left", "c": "right"}.items()
        ]
    )
    assert made.validate()
    assert json.loads(stats("counts", tmp_path, "--json").stdout)["counts"] == {"left": 2, "right": 1}


def test_a_language_with_two_values_is_split_between_them(dataset):
    with open(dataset / "cldf" / "values.csv", "a", encoding="utf-8") as values:
        values.write("4,a,1A,1,1A-1,,\n5,a,1A,1,1A-1,,\n")
    sample = read_language_sample(dataset, "1A")
    assert (len(sample.languages), sample.counts) == (2, {"Initial": 1.5, "Third": 0, "Final": 0.5})
    assert by_descent(sample).balanced_counts() == sample.counts
    assert sample.renamed({"Final": "Edge", "Initial": "Edge"}).counts == {"Edge": 2}
    assert by_descent(sample.renamed({"Final": "Right"})).balanced_counts() == {"Right": 0.5}
    for method in ("uniform", "biased"):
        (drawn,) = resample(sample, method=method, resamples=100, seed=1).divisions
        assert drawn.counts["Final"].value == 0.5


def test_skip_leaves_out_the_cldf_languages_that_cannot_be_used(tmp_path):
    (tmp_path / "values.csv").write_text(VALUES)
    (tmp_path / "languages.csv").write_text("ID,Family,Latitude,Longitude\naka,North,1,2\nbeka,North,100,2\n")
    with pytest.raises(StressError, match=r"(?s)Latitude of `beka`.*--skip"):
        read_language_sample(tmp_path, "place")
    sample = read_language_sample(tmp_path, "place", skip=True)
    assert [language.id for language in sample.languages] == ["aka"]
    assert "not in the table of languages: `ceka`" in " ".join(sample.summary.notes)


def test_skip_does_not_hide_that_most_cldf_languages_are_missing(tmp_path):
    rows = "".join(f"{number},l{number},place,left\n" for number in range(40))
    (tmp_path / "values.csv").write_text("ID,Language_ID,Parameter_ID,Value\n" + rows)
    (tmp_path / "languages.csv").write_text("ID\n" + "".join(f"l{number}\n" for number in range(10)))
    with pytest.raises(StressError, match=r"(?s)30 of 40.*not in the table of languages.*--skip-up-to 0\.75"):
        read_language_sample(tmp_path, skip=True)
    assert read_language_sample(tmp_path, skip=0.75).counts == {"left": 10}


@pytest.mark.parametrize("label", ["other", "Unattested", "Sign Language", "Creoles and Pidgins", "Pidgin"])
def test_a_label_for_unrelated_languages_is_not_one_family(tmp_path, label):
    text = f"id,family,genus,value\na,{label},G,x\nb,{label},G,x\nc,Otomi,O,y\nd,Otomi,O,y\n"
    for depth in (1, 2):
        assert by_descent(read(tmp_path, text), depth).balanced_counts() == {"x": 2, "y": 1}


@pytest.mark.parametrize(
    ("text", "arguments", "option"),
    [
        ("language,family,accent\na,N,x\n", [], "--feature"),
        ("language,family,value\na,N,?\n", [], "--feature"),
        ("language,Familie,value\na,N,x\n", [], "--classification"),
        ("language,family,value\na,N,x\n", ["--by", "area"], "--area"),
        ("language,family,value\na,N,x\n", ["--by", "area", "--area", "zone"], "--area"),
        ("language,family,value\na,N,x\na,N,y\n", [], "--skip"),
    ],
)
def test_a_refusal_names_the_option_that_cures_it(tmp_path, text, arguments, option):
    (tmp_path / "sample.csv").write_text(text)
    refused = stats("counts", tmp_path / "sample.csv", *arguments)
    assert refused.exit_code == 1 and option in refused.stderr
