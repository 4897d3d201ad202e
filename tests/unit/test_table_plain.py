"""Plain columns are converted while a file is split, which must change no result."""

import numpy as np
import pandas as pd
import pytest

from imbal_helpers.tables import InputError, read_as_written, read_table


@pytest.fixture
def save(tmp_path):
    def save(*lines):
        (tmp_path / "table.csv").write_text("\n".join(lines) + "\n")
        return tmp_path / "table.csv"

    return save


@pytest.mark.parametrize(("sep", "decimal"), [(",", "."), (";", ","), ("\t", ".")])
@pytest.mark.parametrize("gap", ["", "NA", "-", "k.A."])
@pytest.mark.parametrize("ending", [[], ["Source: our ledger"]])
def test_values_are_exact(save, sep, decimal, gap, ending):
    rng = np.random.default_rng(0)
    seconds = pd.to_timedelta(rng.integers(10**8, size=300), "s")
    at = (pd.Timestamp("2020-01-01") + seconds).as_unit("us")
    truth = pd.DataFrame({"x": rng.normal(size=300), "n": np.arange(300.0), "at": at})
    truth = truth.mask(rng.random(truth.shape) < 0.02)
    text = truth.assign(shop="a", y="no").to_csv(
        index=False, sep=sep, decimal=decimal, na_rep=gap
    )
    table = read_table(save(*text.splitlines(), *ending), target="y")
    expected = truth.set_axis(pd.Index(range(2, 302), name="line"))
    pd.testing.assert_frame_equal(table.rows[[*truth]], expected, check_exact=True)
    assert table.spellings["x"].convention == decimal


def test_codes_that_start_as_numbers_keep_their_digits(save):
    codes = ["250.10", "250.1"] * 100 + ["V10"] * 20
    table = read_table(save("code,shop,y", *(f"{code},a,0" for code in codes)))
    assert table.rows["code"].tolist() == [code.lower() for code in codes]


def test_one_leading_zero_far_down_makes_postcodes(save):
    codes = [str(10_000 + k) for k in range(500)] + ["01067"]
    table = read_table(save("zip,shop,y", *(f"{code},a,0" for code in codes)))
    assert table.rows["zip"].tolist() == codes


def test_a_total_does_not_make_numbers_of_postcodes(save):
    table = read_table(save("shop,zip,y", "a,01067,0", "b,10115,1", "Total,2,1"))
    assert table.rows["zip"].tolist() == ["01067", "10115"]


def test_a_mark_far_down_is_not_guessed(save):
    path = save("n;shop;y", *(f"{k};a;0" for k in range(200)), "1.234;a;1")
    with pytest.raises(InputError, match="ambiguous: '1.234' on line 202"):
        read_table(path)


def test_the_decimal_option_outranks_the_separator(save):
    path = save("x,shop,y", "1.234,a,0", "17,b,1")
    assert read_table(path).rows["x"].tolist() == [1.234, 17]
    assert read_table(path, decimal=",").rows["x"].tolist() == [1234, 17]


def test_a_decimal_comma_elsewhere_casts_doubt_on_a_point(save):
    with pytest.raises(InputError, match="'x' is ambiguous"):
        read_table(save("x,price,shop,y", '1.234,"2,5 €",a,0'))


@pytest.mark.parametrize("row", ["NA,NA,NA,NA", ",,NA,?", "c9,,NA,NA"])
@pytest.mark.parametrize("n", [2, 200])
def test_a_row_of_gaps_is_neither_empty_nor_a_footnote(save, row, n):
    path = save("id,note,a,b", *(f"c{k},x,{k},1" for k in range(n)), ",,,", row)
    lines = [*range(2, n + 2), n + 3]
    assert read_table(path).rows.index.tolist() == lines
    assert read_as_written(path).index.tolist() == lines


@pytest.mark.parametrize("first", [10**17, 1000])
def test_one_odd_key_does_not_make_numbers_of_the_rest(save, first):
    keys = [f"{first + k:05}" for k in range(500)]
    table = read_table(save("key,y", "-1,0", *(f"{key},0" for key in keys)))
    assert table.rows["key"].tolist() == ["-1", *keys]


def test_a_repeated_header_of_years_is_skipped(save):
    header = "shop,2023,2024,y"
    table = read_table(save(header, "a,1.5,2,no", header, "b,3,4,yes"), target="y")
    assert table.rows["2023"].tolist() == [1.5, 3]


@pytest.mark.parametrize(
    "keys",
    [
        [*range(40), *range(10**17, 10**17 + 200)],
        [10 ** (14 + 3 * (k % 2)) + k for k in range(200)],
    ],
    ids=["long only further down", "of two lengths"],
)
def test_long_keys_keep_every_digit(save, keys):
    table = read_table(save("key,x,y", *(f"{key},1.5,0" for key in keys)))
    assert table.rows["key"].tolist() == [str(key) for key in keys]


def test_a_number_too_large_is_quoted_as_written(save):
    table = read_table(save("x,y", *(f"{k}.5,a" for k in range(200)), "1e400,a"))
    assert "'1e400' on line 202" in table.notes[-1]


@pytest.mark.parametrize("foot", ["Total,9,9", "(300 rows affected)", '"Source: a, b"'])
@pytest.mark.parametrize("n", [3, 20_000])
def test_the_foot_is_skipped_once_with_its_line(save, foot, n):
    table = read_table(save("n,x,y", *(f"{k},1.5,0" for k in range(n)), "", foot, ""))
    assert table.rows["n"].tolist() == list(range(n))
    (note,) = table.notes[1:]
    assert note.startswith(
        f"Skipped 1 line(s) of totals or footnotes, from line {n + 3}"
    )


def test_the_last_line_of_a_cell_is_no_footnote(save):
    cells = read_as_written(save("n,y,note", "1,a,fine", '2,b,"Dear all', 'Thank you"'))
    assert cells["note"].tolist() == ["fine", "Dear all\nThank you"]


@pytest.mark.parametrize("zone", ["Z", "+09:00", "-0330"])
def test_zoned_times_are_converted_while_the_file_is_split(save, zone):
    cells = [f"2024-01-13T12:00:{k:02}.25{zone}" for k in range(50)]
    table = read_table(save("at,y", *(f"{cell},a" for cell in cells)))
    expected = pd.to_datetime(cells, utc=True).tz_localize(None)
    assert table.rows["at"].tolist() == expected.tolist()


def test_a_row_of_nan_far_down_is_no_empty_row(save):
    path = save("a,b,c", *["1.5,2,3"] * 500, "nan,nan,nan", "", "1.5,2,3")
    lines = read_table(path).rows.index.tolist()
    assert lines == read_as_written(path).index.tolist() == [*range(2, 503), 504]


def test_a_last_row_with_a_word_and_nan_is_no_footnote(save):
    path = save("shop,b,c", *["north,2.5,3"] * 500, "south,nan,nan")
    assert read_table(path).rows["shop"].iloc[-1] == "south"
