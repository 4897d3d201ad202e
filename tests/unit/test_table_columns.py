"""A column means the same in a file, in a DataFrame, and in next week's table."""

import datetime
import json
from dataclasses import asdict
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pytest

from imbal_helpers.tables import (
    InputError,
    Spelling,
    read_as_written,
    read_like,
    read_table,
    write_table,
)


@pytest.fixture
def save(tmp_path):
    def save(cells, sep=";"):
        table = pd.DataFrame({"x": cells, "y": "a"})
        table.to_csv(tmp_path / "table.csv", sep=sep, index=False)
        return tmp_path / "table.csv"

    return save


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("3/15/55", "1955-03-15"),
        ("15-Mar-70", "1970-03-15"),
        ("15 Mar 39 09:30", "2039-03-15 09:30"),
        ("2024-01-13 12:00:00 UTC+09:00", "2024-01-13 03:00"),
        ("2024-01-13 12:00:00 GMT+0900", "2024-01-13 03:00"),
        ("2024-01-13 12:00:00 GMT-5", "2024-01-13 17:00"),
        ("Sat Jan 13 2024 12:00:00 GMT+0900 (Japan Standard Time)", "2024-01-13 03:00"),
        ("2024-01-13 12:00:00 JST", "2024-01-13 03:00"),
        ("Sat Jan 13 12:00:00 JST 2024", "2024-01-13 03:00"),
        ("1/13/2024 1:00 PM EST", "2024-01-13 18:00"),
        ("Sat Jan 13 12:00:00 2024", "2024-01-13 12:00"),
        ("2024-01-13 12:00:00 GMT +09:00", "2024-01-13 03:00"),
        ("13 Jan 2024 3PM UTC+9", "2024-01-13 06:00"),
        ("13/01/2024 03:04 p. m.", "2024-01-13 15:04"),
        ("1/13/2024 3:04p", "2024-01-13 15:04"),
        ("2024-07-13 12:00:00 CET", "2024-07-13 11:00"),
        ("2024-01-13 12:00:00 UTC", "2024-01-13 12:00"),
        ("2024-01-13T12:00:00.5Z", "2024-01-13 12:00:00.5"),
    ],
)
def test_years_and_zones(save, cell, expected):
    assert (
        read_table(save([cell] * 2)).rows["x"].tolist() == [pd.Timestamp(expected)] * 2
    )


@pytest.mark.parametrize("zone", ["IST", "AEST", "pm IST", "p.m. CST"])
def test_an_unclear_zone_is_named(save, zone):
    path = save([f"2024-01-13 12:00 {zone}"] * 2)
    with pytest.raises(InputError, match=f"zone: '.*{zone}' on line 2.*AS_TEXT"):
        read_table(path)
    assert read_table(path, as_text=["x"]).spellings["x"].kind == "label"


@pytest.mark.parametrize(
    "form", ["%d.%m.%Y %H:%M", "%m/%d/%Y %I:%M %p", "%Y-%m-%d %H:%M", "%d %b %Y %H:%M"]
)
def test_many_dates_with_gaps(save, form):
    dates = pd.Series(
        pd.date_range("2024-01-01", periods=900, freq="601min", unit="us")
    )
    dates[::7] = None
    cells = dates.dt.strftime(form).fillna("n/a")
    np.testing.assert_array_equal(read_table(save(cells)).rows["x"], dates)


@pytest.mark.parametrize("gap", [" ", "n/a", "today"])
def test_a_gap_among_dates_is_missing(save, gap):
    dates = read_table(save(["31.01.2024", "01.02.2024", gap])).rows["x"]
    assert dates.isna().tolist() == [False, False, True]


@pytest.mark.parametrize(
    "cell", ["2024-01-13 99:00", "2024-W99", "2024/01/13 9:00-17:00"]
)
def test_an_impossible_time_is_reported(save, cell):
    table = read_table(save(["2024-01-01", "2024-01-02", cell]))
    assert table.rows["x"].isna().tolist() == [False, False, True]
    assert f"'{cell}' on line 4" in table.notes[-1]


def test_one_cell_far_down_settles_the_order(save):
    cells = [f"01/02/2024 {k // 60}:{k % 60:02}" for k in range(900)]
    cells[455] = "13/02/2024 0:00"
    assert set(read_table(save(cells)).rows["x"].dt.month) == {2}


def test_one_cell_far_down_that_contradicts_the_file_is_refused(save):
    cells = [f"1.{k:03}" for k in range(900)]
    cells[455] = "1.234.567"
    with pytest.raises(InputError, match="mixes.*'1.234.567' on line 457"):
        read_table(save(cells, sep=","))


def test_a_few_numbers_among_many_gaps(save):
    cells = ["?"] * 5000
    cells[1234:1236] = "1,5", "2,5"
    assert read_table(save(cells)).rows["x"].dropna().tolist() == [1.5, 2.5]


def test_counts_with_words_are_categories(save):
    table = read_table(save(["1 car"] * 93 + ["2 cars"] * 4 + ["3 to 4"] * 3))
    counts = table.rows["x"].value_counts().to_dict()
    assert counts == {"1 car": 93, "2 cars": 4, "3 to 4": 3}


def test_diagnosis_codes_are_categories(save):
    cells = [str(100 + k % 400) for k in range(950)] + ["V10", "E885.9"] * 25
    table = read_table(save(cells))
    assert table.rows["x"].tolist() == [cell.lower() for cell in cells]
    assert "make it a category, such as 'V10' on line 952" in table.notes[-1]


FRAME = pd.DataFrame(
    {
        0: [1.234, 5.678, None],
        "count": pd.array([1, None, 3], "Int64"),
        "flag": [True, False, True],
        "maybe": pd.array([True, None, False], "boolean"),
        "shop": pd.Categorical(["North", "south", None]),
        "at": pd.to_datetime(["2024-01-13 12:00", None, "2024-02-01 09:00"]),
        "zoned": pd.date_range("2024-01-13 12:00", periods=3, tz="Asia/Tokyo"),
        "day": [datetime.date(2024, 1, 2), None, datetime.date(2024, 3, 4)],
        "wait": pd.to_timedelta(["90min", "26h", None]),
        "price": [Decimal("1.250"), Decimal("2.5"), None],
        "mixed": [1.5, "2", "n/a"],
        "written": ["$1,200.50", "$3", ""],
        "when": ["31.01.2024", "01.02.2024", None],
        "key": [1234567890123456789, 1234567890123456788, 1234567890123456787],
        "lists": [[1], [2], None],
        "nothing": None,
        "y": [1.0, 0.0, 0.0],
    }
).set_axis(["b", "a", "b"])


def test_a_dataframe_reads_as_the_file_saved_from_it(tmp_path):
    before = FRAME.copy(deep=True)
    FRAME.to_csv(tmp_path / "frame.csv", index=False)
    rows = read_table(FRAME, target="y").rows
    saved = read_table(tmp_path / "frame.csv", target="y").rows
    pd.testing.assert_frame_equal(rows, saved.set_axis(rows.index))
    pd.testing.assert_frame_equal(FRAME, before)
    assert rows.index.tolist() == [0, 1, 2]
    assert set(rows.dtypes.astype(str)) == {"float64", "datetime64[us]", "category"}
    first = rows.iloc[0]
    assert first["zoned"] == pd.Timestamp("2024-01-13 03:00")
    assert first[["0", "wait", "price", "written"]].tolist() == [
        1.234,
        1.5,
        1.25,
        1200.5,
    ]
    assert first[["flag", "shop", "y"]].tolist() == ["true", "north", "1"]


def test_a_table_can_be_changed_without_changing_its_source(save):
    frame = pd.DataFrame({"x": [1.5, 2.5]})
    for source in frame, save(frame["x"], sep=","):
        rows = read_table(source, as_text=[] if source is frame else ["y"]).rows
        rows.iloc[0, 0] = 9
        assert rows["x"].tolist() == [9, 2.5]
    assert frame["x"].tolist() == [1.5, 2.5]


def test_an_infinite_number_is_missing_but_stays_in_its_source():
    frame = pd.DataFrame({"x": [np.inf, 1.5, 2.5, 3.5]})
    assert read_table(frame).rows["x"].isna().tolist() == [True, False, False, False]
    assert frame["x"].tolist() == [np.inf, 1.5, 2.5, 3.5]


def test_polars_reads_as_pandas():
    frame = FRAME.drop(columns=[0, "mixed", "lists"])
    expected = read_table(frame, target="y").rows
    pd.testing.assert_frame_equal(
        read_table(pl.from_pandas(frame), target="y").rows, expected
    )


def test_declared_categories_stay_and_messages_name_the_row():
    frame = pd.DataFrame({"shop": pd.Categorical([7, 8, 7]), "n": ["1", "2", "two"]})
    table = read_table(frame)
    assert table.rows["shop"].tolist() == ["7", "8", "7"]
    assert "'two' on row 2" in table.notes[-1]


@pytest.mark.parametrize("source", [pd.DataFrame({"x": []}), np.ones((2, 2))])
def test_other_sources_are_refused(source):
    with pytest.raises(InputError, match="empty|not a ndarray"):
        read_table(source)


def restored(table):
    saved = json.dumps({name: asdict(s) for name, s in table.spellings.items()})
    return {name: Spelling(**fields) for name, fields in json.loads(saved).items()}


@pytest.mark.parametrize("old", [["007", "012"], ["7", "A", "B"], ["7.0", "A", "B"]])
@pytest.mark.parametrize("cell", [7, 7.0, "7", "7.0", "007"])
def test_a_category_matches_however_it_is_written(save, old, cell):
    first = read_table(save(old))
    for source in save([cell]), pd.DataFrame({"X": [cell]}):
        new = read_like(source, restored(first), ["x"])
        assert new.rows["x"].tolist() == [first.rows["x"].iloc[0]]


@pytest.mark.parametrize(
    "old", [["1,5"], ["2024-01-31"], ["Rome"], [f"a b c {k}" for k in range(40)]]
)
def test_an_empty_column_comes_back_missing(save, old):
    first = read_table(save(old))
    for source in save([None]), pd.DataFrame({"x": [np.nan]}):
        column = read_like(source, restored(first), ["x"]).rows["x"]
        assert column.isna().tolist() == [True]
        assert column.dtype.name == first.rows["x"].dtype.name


def test_a_decimal_mark_holds_only_for_files_saved_alike(save):
    first = restored(read_table(save(["2.5"], sep=",")))
    assert read_like(save(["1,250"], sep=","), first, ["x"]).rows["x"].item() == 1250
    with pytest.raises(InputError, match="ambiguous"):
        read_like(save(["1,250"]), first, ["x"])


def test_a_time_written_in_digits_is_read_again(save):
    first = restored(read_table(pd.DataFrame({"x": [20240131]}), time="x"))
    new = read_like(save([20240201]), first, ["x"])
    assert new.rows["x"].item() == pd.Timestamp("2024-02-01")


def test_cells_go_back_as_they_were_written(tmp_path):
    header = "Land,Share,Code,Change,Note\n"
    body = 'DE,81.2%,007,-5,"a, ""b"""\nNA,-1.5%,,+1e-3,{}=1+1\n'
    path = tmp_path / "in.csv"
    path.write_text("Week 2\n" + header + body.format("") + "Source: our ledger\n")
    cells = read_as_written(path, ["share"])
    like = read_like(path, {"share": Spelling("number", unit="%")}, ["share"])
    assert cells.index.tolist() == like.rows.index.tolist() == [3, 4]
    write_table(cells, tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text("utf-8-sig") == header + body.format("'")


def test_a_written_dataframe_reads_as_before(tmp_path):
    write_table(read_as_written(FRAME), tmp_path / "out.csv")
    rows = read_table(tmp_path / "out.csv").rows
    pd.testing.assert_frame_equal(rows, read_table(FRAME).rows.set_axis(rows.index))


@pytest.mark.parametrize("blank", [None, np.nan, "", " "])
def test_a_blank_label_is_missing(blank):
    frame = pd.DataFrame({"y": ["yes", blank]}, dtype=object)
    assert read_table(frame, target="y").rows["y"].isna().tolist() == [False, True]


def test_a_bare_number_among_percentages_is_not_taken_for_hundreds(save):
    first = read_table(save(["5%", "12%", "7", "0.3", "130%"]))
    np.testing.assert_array_equal(first.rows["x"], [0.05, 0.12, np.nan, 0.3, 1.3])
    assert "'7' on line 4" in first.notes[-1]
    assert read_like(save([0.63], sep=","), first, ["x"]).rows["x"].item() == 0.63
    with pytest.raises(InputError, match="in %.*'63.7' on line 2"):
        read_like(save([63.7], sep=","), first, ["x"])
