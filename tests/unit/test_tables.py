"""A table reads the same however it was saved, or is refused with the cause."""

import csv
import datetime
import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from imbal_helpers.tables import InputError, read_like, read_table, write_table

HEADER = ["day", "city", "amount", "count", "fraud"]
ROWS = [
    [datetime.date(2024, 1, 31), "Zürich", 1234.5, 1200, "yes"],
    [datetime.date(2024, 2, 1), "Bath, UK", -0.25, 7, "no"],
    [datetime.date(2024, 3, 2), "Zürich", 20.0, 45000, "no"],
    [datetime.date(2024, 12, 11), "Köln", 7.125, 0, "no"],
]
EXPECTED = {
    "day": [pd.Timestamp(row[0]) for row in ROWS],
    "city": ["zürich", "bath, uk", "zürich", "köln"],
    "amount": [1234.5, -0.25, 20.0, 7.125],
    "count": [1200, 7, 45000, 0],
    "fraud": ["yes", "no", "no", "no"],
}


def as_text(rows=(HEADER, *ROWS), number=str, date="%Y-%m-%d", **dialect):
    def spell(cell):
        if isinstance(cell, datetime.date):
            return cell.strftime(date)
        return cell if isinstance(cell, str) else number(cell)

    file = io.StringIO()
    writer = csv.writer(file, lineterminator="\n", **dialect)
    writer.writerows([map(spell, row) for row in rows])
    return file.getvalue()


def german(number):
    return f"{number:,}".translate(str.maketrans(".,", ",."))


def values(table):
    return {name.lower(): column.tolist() for name, column in table.rows.items()}


@pytest.fixture
def save(tmp_path):
    def save(text, encoding="utf-8", name="table.csv"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return save


@pytest.fixture
def read_column(save):
    def read_column(cells, **options):
        text = as_text([["x", "y"], *([cell, "a"] for cell in cells)], delimiter=";")
        return read_table(save(text), target="y", **options)

    return read_column


@pytest.fixture
def save_workbook(tmp_path):
    def save_workbook(**sheets):
        workbook = Workbook()
        for name, rows in sheets.items():
            sheet = workbook.create_sheet(name)
            for row in rows:
                sheet.append(row)
        workbook.save(tmp_path / "table.XLSX")
        return tmp_path / "table.XLSX"

    return save_workbook


CLEAN = as_text()
SPELLINGS = {
    "clean": CLEAN,
    "tabs": as_text(delimiter="\t"),
    "german": as_text(number=german, date="%d.%m.%Y", delimiter=";"),
    "american": as_text(number="{:,}".format, date="%m/%d/%Y"),
    "french": as_text(number=lambda n: german(n).replace(".", "\u202f"), delimiter=";"),
    "all quoted": as_text(quoting=csv.QUOTE_ALL),
    "mark and quotes": "\ufeff" + as_text(quoting=csv.QUOTE_ALL),
    "windows lines": CLEAN.replace("\n", "\r\n"),
    "old mac lines": CLEAN.replace("\n", "\r"),
    "title": "Claims, by day\nExported;2024\n\n" + CLEAN,
    "separator line": "sep=;\n" + as_text(delimiter=";"),
    "empty rows": CLEAN.replace("\n", "\n\n , ,,,\n"),
    "total": CLEAN + "Total,,1261.375,46207,1\n",
    "total and footnote": CLEAN + ",合計,1261.375,46207,\nSource: our ledger\n",
    "trailing separators": CLEAN.replace("\n", ",,\n"),
    "trailing, but not in the header": as_text([HEADER, *([*r, ""] for r in ROWS)]),
    "empty first column": as_text([["", *row] for row in (HEADER, *ROWS)]),
    "case and spaces": as_text([[f" {name.upper()}\xa0" for name in HEADER], *ROWS]),
    "two files joined": as_text([HEADER, *ROWS[:2], HEADER, *ROWS[2:]]),
    "separate accents": CLEAN.replace("ü", "u\u0308", 1),
}


@pytest.mark.parametrize("target", ["fraud", None])
@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_gives_the_clean_table(save, spelling, target):
    table = read_table(save(SPELLINGS[spelling]), target=target)
    assert values(table) == EXPECTED


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_western_encodings(save, encoding):
    assert values(read_table(save(CLEAN, encoding))) == EXPECTED


@pytest.mark.parametrize("encoding", ["cp932", "euc_jp", "utf-16"])
def test_japanese_encodings(save, encoding):
    text = "日付,金額,不正\n2024年1月31日,１２００円,あり\n2024年2月1日,△50円,なし\n"
    assert values(read_table(save(text, encoding))) == {
        "日付": EXPECTED["day"][:2],
        "金額": [1200, -50],
        "不正": ["あり", "なし"],
    }


def test_a_lone_pound_sign_is_western(save):
    path = save("price,y\n" + "£5,a\n" * 3, "cp1252")
    assert values(read_table(path))["price"] == [5, 5, 5]


def test_a_rare_encoding_can_be_named(save):
    table = read_table(save("город,x\nОмск,1\n", "cp1251"), encoding="cp1251")
    assert values(table)["город"] == ["омск"]


def test_workbook_with_notes_a_title_and_an_offset(save_workbook):
    rows = [[], [None, "Claims"], *([None, *row] for row in (HEADER, *ROWS))]
    table = read_table(save_workbook(notes=[["fraud"]], data=rows), target="fraud")
    assert values(table) == EXPECTED
    assert table.rows.index.tolist() == [4, 5, 6, 7]


def test_a_stored_number_is_never_ambiguous(save_workbook):
    path = save_workbook(data=[["x", "y"], [1.234, 1], [5.678, 0]])
    assert values(read_table(path))["x"] == [1.234, 5.678]


def test_two_sheets_need_a_choice(save_workbook):
    path = save_workbook(old=[HEADER, *ROWS[:3]], new=[HEADER, *ROWS])
    with pytest.raises(InputError, match="'old', 'new'.*SHEET"):
        read_table(path, target="fraud")
    assert values(read_table(path, sheet="new")) == EXPECTED


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["$1,200.50", "-$3", "($4.00)"], [1200.5, -3, -4]),
        (["12 kg", "3,5 kg", "7"], [12, 3.5, 7]),
        (["5%", "12.5 %"], [0.05, 0.125]),
        (["−2", "3-", "+4", "1E+3", ".5"], [-2, -3, 4, 1000, 0.5]),
        (["1'200.5", "12,34,567.5"], [1200.5, 1234567.5]),
        (["1.234", "1.234.567"], [1234, 1234567]),
        (["1.234", "0.123"], [1.234, 0.123]),
        (["1.5", "2,5"], [1.5, 2.5]),
        (["CHF 12.-", "CHF 1'200.–", "CHF 3.50-"], [12, 1200, -3.5]),
        (["12,- €", "1.200,-- €"], [12, 1200]),
        (["kr 1200,50", "kr 3"], [1200.5, 3]),
        (["Rs. 1,200.50", "Rs. 3"], [1200.5, 3]),
        (["09:30", "23:15:00", "12:30 AM", "1:45 pm"], [9.5, 23.25, 0.5, 13.75]),
        (["1", "#NV", "#WERT!", "k.A.", "k.A."], [1, *[np.nan] * 4]),
        (["1", "n/a", "#DIV/0!", "-", "?", "NULL"], [1, *[np.nan] * 5]),
    ],
)
def test_numbers(read_column, cells, expected):
    np.testing.assert_array_equal(read_column(cells).rows["x"], expected)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.lists(st.integers(-(10**11), 10**11), min_size=1, max_size=9), st.booleans())
def test_amounts_survive_either_convention(tmp_path_factory, cents, swap):
    marks = str.maketrans(".,", ",.") if swap else {}
    lines = [f"{cent / 100:,.2f};a".translate(marks) for cent in cents]
    path = tmp_path_factory.mktemp("amounts") / "table.csv"
    path.write_text("\n".join(["x;y", *lines]))
    assert values(read_table(path))["x"] == [cent / 100 for cent in cents]


@pytest.mark.parametrize("odd", ["about 40", "12k", "inf", "1e999", "1.2.3"])
@pytest.mark.parametrize("n", [3, 200])
def test_one_odd_cell_leaves_a_column_of_numbers_and_is_reported(read_column, odd, n):
    table = read_column([odd, *(str(k % 3) for k in range(n))])
    np.testing.assert_array_equal(table.rows["x"], [np.nan, *np.arange(n) % 3])
    assert f"'{odd}' on line 2" in table.notes[-1]


@pytest.mark.parametrize(
    "cells",
    [["01234", "10115"], ["1234567890123456789", "1234567890123456788"]]
    + [
        ["10-24", "25-39", "55+"],
        ["none", "airbag"],
        ["May", "June"],
        ["1a", "1b"],
        ["1999-13", "2001-25"],
    ],
)
def test_codes_and_words_stay_categories(read_column, cells):
    assert values(read_column(cells))["x"] == [cell.lower() for cell in cells]


def test_numbers_with_many_odd_cells_are_not_a_category_in_silence(read_column):
    table = read_column(["1", "2", "3", "not asked"] * 20)
    assert table.spellings["x"].kind == "category"
    assert "20 cell(s) are not a number and make it a category" in table.notes[-1]


def test_times_of_day_and_durations_are_hours(save_workbook):
    rows = [[datetime.time(k, 30), datetime.timedelta(hours=20 * k)] for k in range(4)]
    path = save_workbook(calls=[["at", "open for"], *rows])
    hours = {"at": [0.5, 1.5, 2.5, 3.5], "open for": [0, 20, 40, 60]}
    assert values(read_table(path)) == hours
    assert read_table(path, time="at").spellings["at"].kind == "category"


def test_a_date_of_zeros_is_missing(read_column):
    dates = read_column(["2024-01-31", "0000-00-00"] * 5).rows["x"]
    assert dates.dtype.kind == "M"
    assert dates.isna().sum() == 5


@pytest.mark.parametrize(
    ("cells", "start"),
    [
        (
            ["2024Q2", "2024 Q2", "Q2 2024", "Q2/2024", "FY24 Q2", "2024M04"],
            "2024-04-01",
        ),
        (["FY2024", "FY 24", "fy2024/25", "H1 2024"], "2024-01-01"),
        (["2024H2", "H2 FY24"], "2024-07-01"),
        (["2022-W05", "2022W5", "W05 2022"], "2022-01-31"),
        (["Dec-23", "DEC-23", "December-23", "Dec-2023"], "2023-12-01"),
        (["2020-W01"], "2019-12-30"),
    ],
)
def test_a_period_is_its_first_day(read_column, cells, start):
    assert values(read_column(cells))["x"] == [pd.Timestamp(start)] * len(cells)


def test_writing_to_a_missing_folder_gets_a_plain_message(tmp_path):
    with pytest.raises(InputError, match="could not be written"):
        write_table(pd.DataFrame({"a": [1]}), tmp_path / "absent" / "alerts.csv")


def test_sentences_are_text(read_column):
    table = read_column([f"Called back about order {k}" for k in range(50)])
    assert table.spellings["x"].kind == "text"


@pytest.mark.parametrize(
    "form",
    ["%d/%m/%Y", "%m-%d-%Y", "%Y/%m/%d", "%d %b %Y", "%B %d, %Y", "%d-%b-%y"]
    + ["%m/%d/%y", "%Y%m%d", "%d%m%Y", "%d%b%Y", "%m/%d/%Y %I:%M %p"]
    + ["%Y-%m-%dT01:00:00+01:00", "%d.%m.%Y %H:%M Uhr", "%Y/%m/%d（水）"]
    + ["%Y年%m月%d日(水) 0時00分"],
)
def test_dates(read_column, form):
    table = read_column([row[0].strftime(form) for row in ROWS], time="x")
    assert values(table)["x"] == EXPECTED["day"]


@pytest.mark.parametrize("form", ["%Y-%m", "%m/%Y", "%m.%Y", "%b %Y"])
def test_months(read_column, form):
    months = [pd.Timestamp("2023-12-01"), pd.Timestamp("2024-01-01")]
    table = read_column([month.strftime(form) for month in months], time="x")
    assert values(table)["x"] == months


@pytest.mark.parametrize(
    ("cells", "option", "expected"),
    [
        (["01/02/2024", "03/04/2024"], {"date_order": "dmy"}, "2024-02-01"),
        (["01/02/2024", "03/04/2024"], {"date_order": "mdy"}, "2024-01-02"),
        (["24/01/31", "24/02/01"], {"date_order": "ymd"}, "2024-01-31"),
        (["1.234", "17"], {"decimal": "."}, "1.234"),
        (["1.234", "17"], {"decimal": ","}, "1234"),
    ],
)
def test_ambiguity_is_refused_with_a_way_out(read_column, cells, option, expected):
    ((name, value),) = option.items()
    with pytest.raises(InputError, match="ambiguous") as refusal:
        read_column(cells)
    assert f"'{cells[0]}' on line 2" in str(refusal.value)
    assert f"Set {name.upper()} (the option `{name}`)" in str(refusal.value)
    assert f"{value!r} for" in str(refusal.value)
    assert str(values(read_column(cells, **option))["x"][0]).startswith(expected)
    assert values(read_column(cells, as_text=["X"]))["x"] == cells


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("a,b,c\n", "no rows below the header"),
        ("a,b,c", "no rows below the header"),
        ("a,b,c\n1,2,3\n1,2,5,3\n1,2,3\n", "Line 3 has 4 cells"),
        ("a,b,c\n1,2,3\n1,3\n1,2,3\n", "Line 3 has 2 cells"),
        ("a,b,c\n1,2,3,4\n5,6,7,8\n", "Line 2 has 4 cells"),
        ("a,b,c\n1,2,\n1,2,5,\n1,2,3\n", "Line 3 has 4 cells"),
        ("a,b,c,\n1,2,3,\n1,2,5,3\n", "Line 3 has 4 cells"),
        ("a,b,A \n1,2,3\n", "'a' more than once"),
        ("a,b\n13/01/2024,1\n14/01/2024,1\n01/15/2024,1\n", "mixes.*line 4"),
    ],
)
def test_refusals(save, text, message):
    with pytest.raises(InputError, match=message):
        read_table(save(text))


def test_missing_file_unknown_column_and_broken_workbook(save, tmp_path):
    with pytest.raises(InputError, match="no file at .*absent.csv"):
        read_table(tmp_path / "absent.csv")
    with pytest.raises(InputError, match="Did you mean 'fraud'"):
        read_table(save(CLEAN), target="frod")
    with pytest.raises(InputError, match="could not be opened"):
        read_table(save("PK\3\4" + CLEAN, name="table.xlsx"))


def test_total_can_be_a_category(save):
    table = read_table(save("damage,cost\ntotal,9\npartial,2\ntotal,8\n"))
    assert values(table)["cost"] == [9, 2, 8]


def test_next_file_is_read_like_the_first(save):
    first = read_table(save("day;zip;amount\n31.01.2024;A1;2,5\n01.02.2024;12;3\n"))
    path = save("Amount;ref;ZIP;day\n1.250;007;12;01.02.2024\n", name="new.csv")
    new = read_like(path, first, ["day", "zip", "amount"])
    assert new.rows.iloc[0].to_dict() == {
        "amount": 1250,
        "ref": "007",
        "zip": "12",
        "day": pd.Timestamp("2024-02-01"),
    }


def test_changes_in_the_next_file_are_reported(save):
    first = read_table(save("w,city\n2 kg,Rome\n3 kg,Oslo\n"))

    def read_next(text):
        return read_like(save(text, name="new.csv"), first, ["w", "city"])

    assert "'bern'" in read_next("w,city\n2 kg,Bern\n").notes[-1]
    assert read_next("w,city\n,ROME\n").rows["w"].isna().all()
    with pytest.raises(InputError, match="in kg.*'2 lb'"):
        read_next("w,city\n2 lb,Rome\n")
    with pytest.raises(InputError, match="no column 'city'"):
        read_next("w,town\n2 kg,Rome\n")


def test_written_text_is_no_formula_and_no_file_is_replaced(tmp_path):
    path = tmp_path / "out.csv"
    rows = pd.DataFrame({"=name": ["=1+1", "@a", "-b", "+c"], "n": [-1.5, 2, 3, 4]})
    write_table(rows, path)
    written = path.read_bytes()
    lines = written.decode("utf-8-sig").split()
    assert lines == ["'=name,n", "'=1+1,-1.5", "'@a,2", "'-b,3", "'+c,4"]
    assert values(read_table(path)) == rows.to_dict("list")
    with pytest.raises(InputError, match="already exists"):
        write_table(rows[:1], path)
    assert path.read_bytes() == written
