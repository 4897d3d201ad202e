"""No file loses a row or a letter in silence, however it is packed."""

import csv
import gzip
import io
import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from imbal_helpers.tables import InputError, _layout, _text, read_as_written, read_table

SMALL = b"x,y\n1.5,a\n2.5,b\n"


@pytest.fixture
def save(tmp_path):
    def save(data, name="table.csv"):
        (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
        return tmp_path / name

    return save


def reviews(odd, separator="\t", n=1000):
    rows = [f"{k}{separator}{odd.get(k, 'fine')}{separator}no" for k in range(n)]
    return "\n".join([separator.join(["n", "review", "y"]), *rows])


def zipped(**members):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def workbook(hidden=(), **sheets):
    book = Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for row in rows:
            sheet.append(row)
    book.save(data := io.BytesIO())
    return data.getvalue()


@pytest.mark.parametrize("separator", ["\t", ","])
@pytest.mark.parametrize(
    "odd",
    [
        {100: '"great value', 700: 'tv 55"'},
        {0: '"great value', 1: 'tv 55"'},
        {100: '"great value'},
        {100: '"Best" phone'},
        {100: '"', 101: '"'},
    ],
)
def test_stray_quotation_marks_lose_no_row(save, odd, separator):
    path = save(reviews(odd, separator))
    table = read_table(path, target="y")
    assert table.rows["n"].tolist() == list(range(1000))
    assert table.rows.index.tolist() == list(range(2, 1002))
    assert f"quotation marks, such as on line {min(odd) + 2}." in table.notes[1]
    assert read_as_written(path)["review"].iloc[[*odd]].tolist() == [*odd.values()]


def test_a_stray_mark_does_not_pair_with_a_quoted_cell(save):
    odd = {100: '"great value', 400: '"small, light"', 700: 'tv 55"'}
    cells = read_as_written(save(reviews(odd, ",")))["review"]
    assert len(cells) == 1000
    assert cells.iloc[400] == "small, light"


def test_line_breaks_in_a_cell_are_reported_and_counted(save):
    table = read_table(save('n,note\n1,"one\n\ntwo"\n\n2, "a, b"\n'))
    assert table.rows["note"].to_dict() == {2: "one two", 6: "a, b"}
    assert "3 lines, from line 2" in table.notes[1]


def test_an_address_of_two_lines_is_one_cell(save):
    address = "Flat 2, Mill Lane\nLeeds, UK"
    cells = read_as_written(save(reviews({3: f'"{address}"'}, ",", n=9)))["review"]
    assert cells.tolist() == ["fine"] * 3 + [address] + ["fine"] * 5


def test_a_line_break_is_counted_in_a_file_that_ends_without_one(save):
    table = read_table(save('n,note\n1,"one\ntwo"\n2,three'))
    assert table.rows.index.tolist() == [2, 4]


@pytest.mark.parametrize(
    ("mark", "n"), [("", 200_000), ('"', 200_000), ("", 5_000_000)]
)
def test_a_very_long_cell(save, mark, n):
    path = save(reviews({3: mark + "x" * n + mark}, n=9))
    assert read_as_written(path)["review"].str.len().tolist()[2:5] == [4, n, 4]


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(st.text('ab", \né', max_size=9), min_size=1, max_size=30))
def test_well_formed_text_survives_being_cut_into_blocks(tmp_path_factory, texts):
    rows = [[str(k), f"{text}.", "no"] for k, text in enumerate(texts)]
    path = tmp_path_factory.mktemp("blocks") / "table.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([["n", "note", "y"], *rows])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(_text, "BLOCK", 5)
        cells = read_as_written(path, ["y"], encoding="utf-8")
    assert cells.to_numpy().tolist() == rows
    heights = [1 + text.count("\n") for text in texts]
    assert cells.index.tolist() == np.cumsum([2, *heights[:-1]]).tolist()


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("words", [["créé", "payé"], ["küçük"], ["töö"]])
def test_accents_are_not_japanese(save, words, encoding):
    text = "n,word\n" + "".join(f"{k},{words[k % len(words)]}\n" for k in range(1000))
    table = read_table(save(text.encode(encoding)))
    assert table.rows["word"].unique().tolist() == words


def test_the_encoding_is_judged_where_it_shows(save, monkeypatch):
    monkeypatch.setattr(_text, "BLOCK", 100)
    table = read_table(save(("n,city\n" + "1,Bath\n" * 99 + "2,Köln").encode("cp1252")))
    assert table.rows["city"].iloc[-1] == "köln"
    assert "If 'Köln' looks garbled, set ENCODING" in table.notes[1]


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("table.csv.gz", gzip.compress(SMALL)),
        ("table.zip", zipped(**{"a/b.csv": SMALL, "__MACOSX/b": "", "README": "Hi"})),
        ("table.parquet", pd.read_csv(io.BytesIO(SMALL)).to_parquet()),
        ("table.csv", workbook(data=[["x", "y"], [1.5, "a"], [2.5, "b"]])),
        ("book.zip", zipped(b=workbook(data=[["x", "y"], [1.5, "a"], [2.5, "b"]]))),
        ("table.xlsx", SMALL),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_content_tells_the_format(save, name, data):
    rows = read_table(save(data, name), target="y").rows
    assert rows.to_dict("list") == {"x": [1.5, 2.5], "y": ["a", "b"]}


def test_a_hidden_sheet_is_read_only_by_name(save):
    rows = [["x", "y"], *([k, 0] for k in range(600))]
    path = save(workbook(hidden=["old"], old=rows, new=rows[:51]), "table.xlsx")
    assert len(read_table(path, target="y").rows) == 50
    assert len(read_table(path, target="y", sheet="old").rows) == 600


def test_a_stored_number_beside_text_keeps_its_value(save):
    cells = [1.234, "2,5", "n/a", 0.1 + 0.2, "1.000"]
    path = save(workbook(data=[["x", "y"], *([c, 1] for c in cells)]), "table.xlsx")
    rows = read_table(path, target="y", decimal=",").rows
    np.testing.assert_allclose(rows["x"], [1.234, 2.5, np.nan, 0.3, 1000])
    assert set(rows["y"]) == {"1"}


def test_stored_numbers_do_not_settle_how_text_is_written(save):
    path = save(workbook(data=[["x", "y"], [7, 0], [2.5, 0], ["1.200", 1]]))
    with pytest.raises(InputError, match="ambiguous: '1.200' on line 4"):
        read_table(path)


def test_a_stored_year_can_name_a_column(save):
    path = save(workbook(data=[["shop", 2024], ["a", 1.5], ["b", 2.5]]))
    assert [*read_table(path).rows] == ["shop", "2024"]


def test_a_time_stored_as_digits(save):
    path = save(workbook(data=[["x", "y"], [20240131, 0], [20240201, 1]]))
    assert read_table(path, time="x").rows["x"].dt.day.tolist() == [31, 1]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("0,0,1.5\n0,1,2.5\n1,0,3.5\n", "no header.*Add a first line"),
        ("M,0.45,no\nF,0.35,yes\nM,0.53,no\nF,0.1,yes\n", "no header"),
        ("@relation r\n@attribute x real [0, 1]\n@data\n1\n", "ARFF or KEEL"),
        ("% 'A' file\n@RELATION r\n@ATTRIBUTE x NUMERIC\n@DATA\n1\n", "ARFF or KEEL"),
        (zipped(**{"a.csv": SMALL, "b.csv": SMALL}), "'a.csv', 'b.csv'"),
        (gzip.compress(SMALL)[:-9], "could not be opened"),
        (b"PAR1 and no more", "could not be opened"),
        (bytes(range(256)) * 9, "not text.*ENCODING"),
    ],
    ids=range(8),
)
def test_a_refusal_says_what_the_file_is(save, data, message):
    with pytest.raises(InputError, match=message):
        read_table(save(data), target="class")


@pytest.mark.parametrize(
    "shape", [(1567, 592), (60_000, 171), (590_000, 434), (6e6, 11), (20e6 + 1, 15)]
)
def test_well_known_shapes_are_within_the_limits(shape):
    assert _layout.check_size(*shape) is None


def test_a_wide_table(save):
    values = np.random.default_rng(0).normal(size=(30, 592))
    text = pd.DataFrame(values).add_prefix("x").to_csv(index=False)
    np.testing.assert_array_equal(read_table(save(text)).rows, values)


@pytest.mark.parametrize("limit", _layout.LIMITS)
def test_size_limits(save, monkeypatch, limit):
    monkeypatch.setitem(_layout.LIMITS, limit, 0 if "MB" in limit else 2)
    data = workbook(data=[["a"], [1]]) if "xlsx" in limit else "a,b,c\n" + "1,2,3\n" * 9
    with pytest.raises(InputError, match=f"too large: over . {limit}"):
        read_table(save(data))
