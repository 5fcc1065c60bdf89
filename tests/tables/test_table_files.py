"""Tables as people save them give the values of a clean one, or a message that names the cause."""

import io
import os
import re
import zipfile
from datetime import date
from decimal import Decimal

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pytest

from whyso.problem import limits
from whyso.problem.errors import InvalidInput, LimitExceeded
from whyso.tables.opening import open_table, uploaded_table

NAN = float("nan")
CLEAN = "age,site,took,score\n49,west,no,54.8\n58,north,yes,\n31,east,yes,-0.30000000000000004\n40,west,no,1200.5\n"
HEADER, BODY = CLEAN.split("\n", 1)
VALUES = {
    "age": [49, 58, 31, 40],
    "site": [2, 1, 0, 2],
    "took": [0, 1, 1, 0],
    "score": [54.8, NAN, -0.30000000000000004, 1200.5],
}
DELTA = {"site": "DELTA_BYTE_ARRAY"}
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved(content, name="t.csv"):
    with open(name, "wb") as file:
        file.write(content.encode() if isinstance(content, str) else content)
    return open_table(name)


def check(table, expected, data=None):
    """The table has these values, and so has the frame that its lines of pandas load."""
    scope = {"pd": pd, "data": data}
    exec("\n".join(table.loading(list(expected))), scope)
    assert list(scope["data"]) == [table.find(name) for name in expected]
    for name, values in expected.items():
        np.testing.assert_array_equal(table.column(name).values, values)
        np.testing.assert_array_equal(scope["data"][table.find(name)], values)


def one_column(cells, separator=","):
    return saved(f"id{separator}x\n" + "".join(f'r{n}{separator}"{cell}"\n' for n, cell in enumerate(cells)))


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()


SAVED = {
    "clean": CLEAN,
    "european": "\ufeff" + EUROPEAN.replace("\n", "\r\n"),
    "stated separator": "sep=;\n" + EUROPEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "old line ends": "Title\r\r" + "".join(f",{line}\r" for line in CLEAN.splitlines()),
    "gaps": "\n\n" + CLEAN.replace("\n", "\n\n,,,\n  \n,,,,,,\n"),
    "titles": '"Trial, first\nwave"\nExported,2024-01-02\n\n' + CLEAN,
    "padded title": "Trial,,,\n,,,\n" + CLEAN,
    "groups above": "Person,,Trial,Result\n" + CLEAN,
    "units": f"{HEADER}\n(years),-,,[points]\n{BODY}",
    "footers": CLEAN + "Total,,,1255\nMean,,,418\n\nSource: our survey\n",
    "total on top": f"{HEADER}\nTotal,,,1255\n{BODY}",
    "header again": CLEAN.replace("31,", HEADER + "\n31,"),
    "spaces": CLEAN.replace(",", " , ").replace("\n", "\u00a0\n"),
    "spaced quotes": CLEAN.replace(",", ", ").replace("west", '"west, far"'),
    "rows end in a separator": HEADER + "\n" + BODY.replace("\n", ",\n"),
    "header ends in one": HEADER + ",\n" + BODY,
    "index": "".join(f'"{n or ""}",{line}\n' for n, line in enumerate(CLEAN.splitlines())),
    "case": CLEAN.replace(HEADER, HEADER.upper()).replace("t,no,5", "T,N,5").replace("h,yes", "h,TRUE"),
    "missing mark": CLEAN.replace("yes,\n", "yes, n/a\n"),
    "money": CLEAN.replace("1200.5", '"$1,200.50"').replace("-0.3", "−$0.3"),
    "grouped": EUROPEAN.replace("1200", "1.200").replace("49", "４９"),
    "bad columns not asked for": CLEAN.replace("\n", ",#REF!,2024-01-02\n").replace("#REF!,2024-01-02", "x,x", 1),
}


@pytest.mark.parametrize("text", SAVED.values(), ids=SAVED)
def test_text_as_people_save_it(text):
    check(saved(text), VALUES)


def test_every_way_in():
    frame = pd.read_csv(io.StringIO(CLEAN)).assign(score=VALUES["score"])
    check(saved(frame.set_index("site").to_parquet(), "t.parquet"), VALUES)
    check(saved(frame.astype({"site": "category", "age": "string"}).to_parquet(), "t.parquet"), VALUES)
    check(saved(frame.to_parquet(use_dictionary=False, column_encoding=DELTA), "t.parquet"), VALUES)
    check(open_table(frame), VALUES, frame)
    saved(EUROPEAN, "it's.csv")
    check(uploaded_table(EUROPEAN.encode(), "C:\\private\\it's.csv"), VALUES)
    reading, writing = os.pipe()
    os.write(writing, CLEAN.encode())
    os.close(writing)
    assert open_table(f"/dev/fd/{reading}").column("age").values.tolist() == VALUES["age"]
    os.close(reading)


@pytest.mark.parametrize(
    ("cells", "values", "labels", "ordered"),
    [
        (["TRUE", "false", "True", "None", "y"], [1, 0, 1, NAN, 1], ("false", "TRUE"), True),
        (["Drug", "placebo"], [1, 0], ("placebo", "Drug"), True),
        (["exposed", "unexposed"], [1, 0], ("unexposed", "exposed"), True),
        (["Member", "Non-member"], [1, 0], ("Non-member", "Member"), True),
        (["high", "low", "medium"], [2, 0, 1], ("low", "medium", "high"), True),
        (["+", "-", ""], [1, 0, NAN], ("-", "+"), True),
        (["Male", "male", "male ", "female"], [1, 1, 1, 0], ("female", "male"), False),
        (["None", "Some", "Lots", "NA"], [1, 2, 0, NAN], ("Lots", "None", "Some"), False),
        (["10 mg", "5 mg"], [1, 0], ("5 mg", "10 mg"), False),
        (["0", "1", "2+", "2+", "1"], [0, 1, 2, 2, 1], ("0", "1", "2+"), False),
        (["N", "F"], [1, 0], ("F", "N"), False),
        (["é", "e\u0301", "a'); 1/0 #\n"], [1, 1, 0], ("a'); 1/0 #", "é"), False),
        (["12%", "0", "7.5 %"], [12, 0, 7.5], None, False),
        (["1.234", "2", ".", "None", "1e3"], [1.234, 2, NAN, NAN, 1000], None, False),
        (["- 2", "-\u00a03"], [-2, -3], None, False),
        (["1,234", "0,5"], [1.234, 0.5], None, False),
        (["1,234", "1,234,567", "1 000"], [1234, 1234567, 1000], None, False),
        (["", "NA"], [NAN, NAN], None, False),
    ],
)
def test_cells(cells, values, labels, ordered):
    for step in 1, -1:
        table = one_column(cells[::step])
        check(table, {"x": values[::step]})
        assert (table.column("x").labels, table.column("x").ordered) == (labels, ordered)


def test_other_columns_settle_a_comma_and_notes_say_what_was_done():
    check(saved("x;y\n1,234;0,5\n2,500;1\n"), {"x": [1.234, 2.5]})
    check(saved("name,x\nJo,1\nMax,2\n"), {"x": [1, 2]})
    slip = one_column(["yes", "no"] * 40 + ["yse"])
    assert len(slip.column("x").labels) == 3 and "Only one row has 'yse'" in slip.notes[0]
    table = saved('Survey\nx,y,z\n"1,234",0.5,Male\n"2,500",-,male\nTotal,,\n')
    check(table, {"x": [1234, 2500], "y": [0.5, NAN], "z": [0, 0]})
    for note, part in zip(table.notes, ["'Survey'", "line 5", "thousands", "'-' in y", "'Male', 'male'"], strict=True):
        assert part in note


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('x,y\n7,1\n"1,234",1\n', "line 3: 'x' has '1,234', where ',' may mark decimals or thousands"),
        ("x;y\n7;0,5\n1.234;1\n", "line 3: 'x' has '1.234', where '.' may"),
        ("x;y\n1.5;1\n2.5;1\n1,5;1\n", "line 4: 'x' has '1,5', but also '1.5'"),
        ('x,y\n7,"0,5"\n1.234,1\n', "line 3: 'x' has '1.234', where '.' may"),
        ('x,y\n1.234,0.5\n"1,234",1\n', "line 2: 'x' has '1.234', where '.' may"),
        ("x,y\n5%,1\n0.3,1\n", "line 3: 'x' has '0.3', but also '5%'"),
        ("x,y\n$5,1\n€3,1\n", "line 3: 'x' has '€3', but also '$5'"),
        ('T\n\nx,y\n1,"a\nb"\n\n0,c\nabout 1,d\n', "line 8: 'x' has 'about 1', which is not a number"),
        ("x,y\n1,1\n-inf,1\n", "line 3: 'x' has '-inf', which is not a finite"),
        ("x,y\n1,1\n1e999,1\n", "line 3: 'x' has '1e999', which is not a finite"),
        ("x,y\n01/02/2024,1\n", "line 2: 'x' has '01/02/2024', which is a date"),
        ("x,y\na,1\n#REF!,1\n", "line 3: 'x' has '#REF!', which is a spreadsheet error"),
        ("x,y\nAA,1\nAa,1\n", "line 3: 'x' has 'Aa', but also 'AA'"),
        ("y,x\n" + "a,2\n" * 9 + ",18\n", "line 11: 'x' has '18', which is the sum"),
        ("x,y\n1,2\n1,2,5\n3,4\n", "line 3: this row has 3 cells, where 2"),
        ("x,y,z\n1,2,3\n1,2,3\n1,2,5,\n", "line 4: this row has 4 cells, where 3"),
        ("x,y,z\n1,2,3\n1,2", "line 3: this row has 2 cells, where 3"),
        ("x,y\n1,2,3\n2,3,4\n", "line 2: this row has 3 cells, where 2"),
        ('x,y\n1,"a\n2,b\n', "line 2: a cell's double quotes"),
        ("x,y,x\n1,2,3\n", "both column 1 and column 3"),
        ("x,y\n", "no rows"),
        (" \n", "is empty"),
        ("x,y\n1,é\n".encode("cp1252"), "line 2: this is not UTF-8"),
        ("x,y\n1,2\n".encode("utf-16"), "line 1: this is not UTF-8"),
        ('[{"x": 1}]', "not CSV"),
        (b"\x1f\x8b\x08", "compressed"),
        (b"PAR1\x15\x04", "damaged"),
        (b"PK\x03\x04", "damaged"),
        (b"\xd0\xcf\x11\xe0", "damaged"),
    ],
)
def test_refusals_name_the_cause(content, message):
    with pytest.raises(InvalidInput, match=f"^t.csv.*{re.escape(message)}"):
        uploaded_table(content if isinstance(content, bytes) else content.encode(), "t.csv").column("x")


def test_workbook():
    rows = [
        [None, "Trial"],
        [],
        [None, " Age", "took", 2020, "error", "day", "formula"],
        [None, 49, True, 0.1, 1, date(2024, 1, 2), 1],
        [],
        [None, "58", "no", "#N/A", "#DIV/0!", date(2024, 1, 3), "=1+1"],
        [None, "Total", None, "#REF!"],
    ]
    table = saved(workbook(About=[["Read me"]], Data=rows), "t.xlsx")
    check(table, {"age": [49, 58], "took": [1, 0], "2020": [0.1, NAN]})
    assert "not 'About'" in table.notes[-1]
    for name, message in ("error", "row 6: .*#DIV/0!"), ("day", "row 4: .*a date"), ("formula", "row 6: .*no result"):
        with pytest.raises(InvalidInput, match=message):
            table.column(name)
    with pytest.raises(InvalidInput, match="same columns in the sheets 'May' and 'June'"):
        saved(workbook(May=rows, June=rows), "t.xlsx")


def test_frames_of_every_type_are_read_and_left_alone():
    columns = {
        "nullable": (pd.array([1, None, 3], "Int64"), [1, NAN, 3]),
        "arrow": (pd.array([0.1, None, 3], "float64[pyarrow]"), [0.1, NAN, 3]),
        "text": (pd.array(["b", None, "a"], pd.ArrowDtype(pa.string())), [1, NAN, 0]),
        "flag": ([True, False, True], [1, 0, 1]),
        "maybe": (pd.array([True, None, False], "boolean"), [1, NAN, 0]),
        "mixed": ([Decimal("0.1"), " 2", None], [0.1, 2, NAN]),
        "answers": ([True, "no", 1], [1, 0, 1]),
        "ranked": (pd.Categorical(["z", "a", None], ["z", "unused", "a"], ordered=True), [0, 1, NAN]),
        "codes": (pd.Categorical([10, None, 9]), [1, NAN, 0]),
        "7": ([1.5, 2, 3], [1.5, 2, 3]),
    }
    frame = pd.DataFrame({name: cells for name, (cells, _) in columns.items()})
    expected = {name: values for name, (_, values) in columns.items()}
    typed = [name for name in columns if name not in ("mixed", "answers", "codes")]
    check(saved(frame[typed].to_parquet(), "t.parquet"), {name: expected[name] for name in typed})
    frame = frame.rename(columns={"7": 7})
    frame.index = pd.MultiIndex.from_arrays([["u", "u", "v"], [0, 0, 0]], names=["group", None])
    before, table = frame.copy(), open_table(frame)
    check(table, {**expected, "group": [0, 0, 1]}, frame)
    pd.testing.assert_frame_equal(frame, before)
    assert table.column("ranked").ordered and table.column("codes").labels == ("9", "10")
    assert table.column("Flag ") is table.column("flag")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (pd.DataFrame({"x": [1, np.inf]}), "position 1: 'x' has 'inf'"),
        (pd.DataFrame({"x": [1, 2, "two"]}), "position 2: 'x' has 'two'"),
        (pd.DataFrame({"x": pd.to_datetime(["2024-01-02"])}), "a date"),
        (pd.DataFrame({"x": pd.to_timedelta([1], "D")}), "not numbers or labels"),
        (pd.DataFrame({"x": [[1], [2]]}), "not numbers or labels"),
        (pd.DataFrame({"x": [1j]}), "not numbers or labels"),
        (pd.DataFrame([[1, 2]], columns=["x", "x"]), "Rename one"),
        (pd.DataFrame({("x", "a"): [1]}), "2 levels"),
        (pd.DataFrame(), "no rows"),
        (pa.table({"x": [1]}), "to_pandas"),
        ({"x": [1]}, "not dict"),
        ("x,y\n1,2", "not the path"),
        ("absent.csv", "Cannot read absent.csv"),
        (".", "Cannot read"),
    ],
)
def test_refused_data(data, message):
    with pytest.raises(InvalidInput, match=message):
        open_table(data).column("x")


def test_names_and_values_as_users_type_them():
    table = saved("x1,age,Income,took,arm,dose,a,A\n0,1,2,No,control,2.5,1,2\n1,1,2,Yes,Drug,1,1,2\n")
    typed = ["U", "x3", "x", "wealth", "aeg", "incme", "x_1"]
    assert list(map(table.resembling, typed)) == [None, None, None, None, "age", "Income", "x1"]
    assert [table.find(name) for name in (" INCOME", "a", "A", "b")] == ["Income", "a", "A", None]
    with pytest.raises(InvalidInput, match=r"no column 'incom'. Did you mean 'Income'\? Its columns are 'x1', 'age'"):
        table.column("incom")
    for name in "x1", "took", "arm":
        assert [table.column(name).value(text) for text in ("1", "1.0", "TRUE", " yes", "n", "2")] == [
            1,
            1,
            1,
            1,
            0,
            None,
        ]
    assert table.column("arm").value("'drug'") == 1
    assert [table.column("dose").value(text) for text in ("2.50", "2,5", "yes", "nan")] == [2.5, 2.5, None, None]


def test_limits(monkeypatch):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", bytes(65_000_000))
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = "x"
    book.save(sparse := io.BytesIO())
    constant = pd.DataFrame(np.zeros((1_000_000, 17), "int8")).rename(columns=str).to_parquet()
    repeated = pd.DataFrame({"site": ["x" * 70_000] * 1000}).to_parquet(use_dictionary=False, column_encoding=DELTA)
    for content in packed.getvalue(), sparse.getvalue(), constant, repeated:
        with pytest.raises(LimitExceeded, match="unpacks to more than the limit of 64,000,000 bytes"):
            uploaded_table(content, "t").column("site")
    frame = pd.read_csv(io.StringIO(CLEAN))
    for limit, unit in ("TABLE_ROWS", "rows"), ("TABLE_COLUMNS", "columns"), ("TABLE_BYTES", "bytes"):
        with monkeypatch.context() as patch:
            patch.setattr(limits, limit, 3)
            for content in CLEAN, frame.to_parquet():
                with pytest.raises(LimitExceeded, match=f"limit of 3 {unit}"):
                    saved(content)
