"""Observations from files, arrays and data frames."""

import json
import random
from fractions import Fraction
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from click.testing import CliRunner

from pointnull_sym import InputError, credible, evidence
from pointnull_sym.bayes.models.factors import powers, reduced
from pointnull_sym.bayes.models.reader import ArgumentReader
from pointnull_sym.bayes.models.samples import read_sample
from pointnull_sym.cli import main
from pointnull_sym.sheets.columns import read_column

CASES = Path(__file__).parents[1] / "cases"
VALUES = [Fraction(3, 2), Fraction(-1, 4), Fraction(2)]


KNOWN = [json.loads(line) for line in (CASES / "data.jsonl").read_text().splitlines()]


def read(tmp_path, text, column=None):
    (tmp_path / "data.csv").write_text(text)
    return [each.value for each in read_sample(tmp_path / "data.csv", column)]


@pytest.mark.parametrize(
    ("text", "column"),
    [
        ("1.5\n-0.25\n2\n", None),
        ("y\n1.5\n-0.25\n2\n\n\n", None),
        ("id,y\n1,1.5\n2,-0.25\n3,2\n", None),
        ("name,y\nal,1.5\n,\nbo,-.25\ncy,2e0\nNote: pilot\n", None),
        ("Pilot study\n\nx;Y\n7;1,5\n8;−0,25\n9;2\n", "y"),
        ('"y" "w"\n"1" 1.5 7\n"2" -0.25 8\n"3" 2 9\n', "y"),
        ('"y","w"\n"1",1.5,7\n"2",-0.25,8\n"3",2,9\n', "y"),
        ("7\t1.5\n8\t-0.25\n9\t2\n", 2),
        (",0\n0,1.5\n1,-0.25\n2,2\n", None),
        (",0\n0,1.5\n1,-0.25\n2,2\n", 2),
        ("id,2023,2024\n1,1.5,7\n2,-0.25,8\n3,2,9\n", 2),
        ("name,2024\nal,1.5\nbo,-0.25\ncy,2\n", 2024),
        ("farm,7.5\nal,1.5\nbo,-0.25\ncy,2\n", "7.5"),
        ("Yields\nname,2024\nal,1.5\nbo,-0.25\ncy,2\n", 2024),
        (",0\nal,1.5\nbo,-0.25\ncy,2\n", 0),
        ("al,F,1.5\nbo,M,-0.25\ncy,F,2\n", None),
        ("| a | y | n |\n|-|-|-|\n| $5 | $1.5 | 7 |\n|$6|-$0.25|8|\n| $ 7 | $2.0 | 9 |\n", "y"),
        ("NA,1.5\n8,-0.25\n9,2\n", 2),
        ("2024 survey\n1.5\n-0.25\n2\n", None),
        ("1/2\n1.5\n-0.25\n2\n", "1/2"),
        ("| w | y |\n|---|---|\n| 7 | 1.5 |\n| 8 | -0.25 |\n| NA | 2 |\n", "y"),
        ("ctl,1.5\nctl,-0.25\ndrug,2\n", None),
        ("# y w\n1.5 7\n-0.25 8\n2 9\n", "y"),
        ("# y,w\n1.5,7\n-0.25,8\n2,9\n", "y"),
        ("      y  body weight\n0  1.50            7\n1 -0.25            8\n2  2.00            9\n", "y"),
        ("> d\n       y w  town\n51  1.50 7  Bath\n52 -0.25 8 St Ed\n60  2.00 9   Ely\n", "y"),
        ("          w     y\nMazda RX4 7  1.50\nFiat 128  8 -0.25\nVolvo     9  2.00\n", "y"),
        ("w sex     y\n7   M  1.50\n8   F -0.25\n9   F  2.00\n", "y"),
        ("id  sex  y      w\n1   M    1.5    5\n2        -0.25  6\n3   F    2      7\n", "y"),
        ('a,y,b,w\n"sad :(",1.5,"fine :)",7\nx,-0.25,x,8\nx,2,x,9\n', "y"),
        ("id,tags,y\n1,a;b,1.5\n2,a;c,-0.25\n3,b;c,2\n", "y"),
        ("| y |\n|---|\n| 1.5 |\n| \\-0.25 |\n| 2 |\n", None),
        ("op,y\ntotal knee,1.5\nhip,-0.25\nhip,2\n", "y"),
        ("w,y\n7,1.5\n#6,4\n8,-0.25\n9,2\n", "y"),
        ("# made by a logger\nw,y\n7,1.5\n# restarted\n8,-0.25\n9,2\n", "y"),
    ],
)
def test_files_as_people_save_them(tmp_path, text, column):
    assert read(tmp_path, text, column) == VALUES


@pytest.mark.parametrize(
    ("text", "column", "values"),
    [
        ("ctl,3\nctl,5\ndrug,4\n", None, [3, 5, 4]),
        ("S1,3\nS2,5\n", 2, [3, 5]),
        ("treatment,1.5\ncontrol,2.5\ntreatment,4\n", 2, [1.5, 2.5, 4]),
        ("Ann;1,5\nBob;2,5\nAnn;4,5\n", 2, [1.5, 2.5, 4.5]),
        ("smokes,w\ny,1\ny,4\nn,2\ny,7\nn,5\n", "w", [1, 4, 2, 7, 5]),
        ("rating,y\naverage,3\ngood,5\npoor,1\naverage,4\n", "y", [3, 5, 1, 4]),
        ("country,y\nDE,1\nFR,4\nSE,7\n", "y", [1, 4, 7]),
        ("id,y\n1,1\n2,4\npilot,9\n", "y", [1, 4, 9]),
        ("y\n1\n2\n4\n3.25\n", None, [1, 2, 4, 3.25]),
        ("y\n1\n2\n0\n3\n", None, [1, 2, 0, 3]),
        ("y\n1e400\n-1e400\n", None, [10**400, -(10**400)]),
        ("y\n1\u00a0234\n2\u202f345\n", None, [1234, 2345]),
        ('q,y\n"1,2","1,234"\n"2,3",987.5\n', "y", [1234, 987.5]),
    ],
)
def test_what_only_resembles_a_heading_a_total_or_two_cells(text, column, values):
    assert read_column(text, column and str(column)).values == values


def test_a_workbook_gives_what_it_stores_and_not_what_it_shows(tmp_path):
    book = openpyxl.Workbook()
    for value in ("y", 1.5, -0.25, 2):
        book.active.append([value])
    book.active["A3"].number_format = "0.0"
    book.save(tmp_path / "data.xlsx")
    assert [each.value for each in read_sample(tmp_path / "data.xlsx")] == VALUES


@pytest.mark.parametrize(
    ("text", "column", "message"),
    [
        ("w,y\n7,1.5\n8,NA\n9,\n", "y", "line 3: the value is missing, as are 1 more"),
        ("y\n1.5\n\n2\n", None, "line 3: the value is missing"),
        ('y\n""\n1.5\n2\n', None, "line 2: the value is missing"),
        ("NaN\n1.5\n2\n", None, "line 1: the value is missing"),
        ("name,y\nal,\nbo,2\n", None, "line 2: the value is missing"),
        ("name,y\nal,1\nbo,\n", None, "line 3: the value is missing"),
        ("y\n1.5\n#N/A\n", None, "line 3: the value is missing"),
        ("y\n1/2\n0.3\n0.4\n", None, "line 2: '1/2' is not a number"),
        ("y\n-Inf\n1\n2\n", None, "line 2: '-Inf' is not a number"),
        ("(2.5)\n1\n2\n", None, r"line 1: '\(2.5\)' is not a number"),
        ("name,y\nal,1.5 kg\nbo,2\n", 2, "line 2: '1.5 kg' is not a number"),
        ("al,2\nbo,3\ncy,7\n", 2, "line 1 may be a header or an observation"),
        ("name,2023,2024\nal,1,2\nbo,3,4\n", 2, "line 1 may be a header .* 2023 may be a year"),
        ("site,2023\nal,1\nbo,3\n", None, "line 1 may be a header .* a year"),
        ("2023\n5\n6\n", None, "line 1 may be a header .* a year"),
        ("dose,10,20\nal,5,6\nbo,7,3\n", 3, "line 1 may be a header .* 'dose' may be a heading"),
        ("0\n1.5\n2.5\n", None, "line 1 may be a header .* pandas"),
        ("name,y\nal,1,234\nbo,2,345\n", "y", "line 2 has more cells than the header"),
        ("y\n0,5\n1,2\n2,7\n", None, "line 2 has more cells than the header"),
        ("name,y,state\nal,900,ok\nbo,2,345.5,ok\n", "y", "line 3 has more cells than the header"),
        ("S1,900.5\nS2,2,345\n", 2, "line 2 has more cells"),
        ("al,900\nbo,2,345\n", 2, "line 1 may be a header"),
        ("| y |\n|---|\n| 1 |\n| - |\n| 2 |\n", None, "line 4: the value is missing"),
        ("w,y\na,1\nb,2\nAll,3\n", "y", "line 4 looks like a summary"),
        ("w,y\na,1\nb,2\n,3\n", "y", "line 4 looks like a total"),
        ("site,7\na,1\nb,3\n", None, "line 1 may be a header .* 'site' may be a heading"),
        ("site,7.5\nnorth,1.2\nsouth,3.4\n", None, "line 1 may be a header .* 'site' may be a heading"),
        ("site;7,5\nnorth;1,2\nsouth;3,4\n", 2, "line 1 may be a header"),
        ("farm,7.5\na,1.2\nb,3.4\n", None, "line 1 may be a header"),
        ("farm,7.5\nF1,1.2\nF2,3.4\n", None, "line 1 may be a header"),
        ("farm,7.5\nHill,1.2\nDale,3.4\n", None, "line 1 may be a header"),
        ("farm,7.5\nhill,1.2\ndale,3.4\nhill,2.2\ndale,3.1\n", None, "line 1 may be a header"),
        ("farm,7.5\nhill,12\ndale,34\n", None, "line 1 may be a header"),
        ("farm,7.5\nhill,1.2\ndale,3.4\n", None, "line 1 may be a header .* 'farm' may be a heading"),
        ("farm,7.5\nfarm1,1.2\nfarm2,3.4\n", 2, "line 1 may be a header"),
        ("dose,5%\nal,1%\nbo,2%\n", None, "line 1 may be a header"),
        (",0\nal,1.5\nbo,2.5\n", None, "line 1 may be a header .* first cell alone is empty"),
        (",0\n3,1.5\n7,2.5\n", 2, "line 1 may be a header"),
        ("Yields\nfarm,7.5\nal,1.5\nbo,2.5\n", None, "line 2 may be a header"),
        ("# made today\nname,2023\nal,1.5\nbo,2.5\n", None, "line 2 may be a header"),
        ("id,yield,yield\n,2023,2024\n1,1.5,2\n2,2.5,3\n", 2, "line 2 may be a header .* no label"),
        ("w,y\na,1\nb,5\nn,2\n", "y", "line 4 looks like the count"),
        ("w,y\nal,1\nbo,5\nN,30\n", "y", "line 4 looks like a summary"),
        ("w,y\nal,1\nbo,5\nn =,2\n", "y", "line 4 looks like a summary"),
        ("w,y\nal,1\nbo,5\nStandard deviation,2.8\n", "y", "line 4 looks like a summary"),
        ("w,y\nal,1\nbo,5\nSE,2.0\n", "y", "line 4 looks like the standard error"),
        ("w,y\nal,1\nbo,5\nVar,8\n", "y", "line 4 looks like the variance"),
        ("w,y\na,1\nb,5\nmean,3\nsd,2.8\nmin,1\nmax,5\n", "y", "line 4 looks like the mean"),
        ("w,y\na,1\nb,5\nMean,3\nc,2\nd,9\nMean,5.5\n", "y", "line 4 looks like the mean"),
        ("w,y\nMean,3.3\na,1\nb,5\nc,4\n", "y", "line 2 looks like the mean"),
        ("w,y\n1,1.5\n2,5.1\n3,4.0\n\n,3.5\n,1.8\n", "y", "line 6 looks like the mean"),
        ("w,y\nS1,1.5\nS2,5.1\nS3,4.0\nGemiddelde,3.5\n", "y", "line 5 looks like the mean"),
        ("y\n1\n2\n4\n2.33\n", None, "line 5 looks like the mean"),
        ("y\n1\n2\n4\n7\n3\n5\n3.67\n2.16\n", None, "line 8 looks like the mean"),
        ("site;7;3\na;1.5;2\nb;3;4\n", 2, "line 1 may be a header"),
        ("body weight height\n70 180\n80 190\n", "weight", "line 1 has more words than there are columns"),
        ("id sex age y\n1 M 30 5\n2 41 6\n3 F 22 7\n", "age", "lines 3 and 2 do not have their numbers"),
        ("city pop area st\nNew York 8 300 NY\nBoston 1 90 MA\n", "area", "lines 3 and 2 do not have their numbers"),
        ("name,pre,post,\nal,5.5,7.5,2.0\nbo,6.5,9.5,3.0\n", "pre", "line 1: either the first column or the last"),
        ('"len" "supp"\n"51" 7 "VC"\n"52" 6.4 "OJ"\n', "len", "line 1: either the first column or the last"),
        ("y\n1.5 grams\n2\n3\n", None, "line 2: '1.5 grams' is not a number"),
        ("colour,y\nred,5\n#00ff00,6\nblue,7\n", "y", "line 3: #00ff00 may be a label"),
        ("g,y\nEast,1\nEast,2\nEast Total,3\nWest,4\nWest,5\nWest Total,9\n", "y", "line 4 looks like a total"),
        ("g,y\nTotal,10\na,1\nb,2\nc,3\nd,4\n", "y", "line 2 looks like a total"),
        ("g;y\na;1,5\nb;2,5\nc;3,25\nSumme;7,25\n", "y", "line 5 looks like a total"),
        ("y\n12.5\n13.1\n9.7\n11.2\n46.5\n", None, "line 6 looks like a total"),
        ("y\n1\n2\n4\n2.333333333\n", None, "line 5 looks like the mean"),
        ('q,w,y\n"1,2",0.5,"1,234"\n"2,3",0.7,"2,345"\n', "y", "line 2: .* thousands"),
        ("y\n1.5\nlost\n", None, "line 3: 'lost' is not a number"),
        ("y\n1.5\n<0.1\n", None, "line 3: .* censored"),
        ("y\n1,5\n3,25\n", None, "line 2 has more cells than the header"),
        ("y\n1,5\n3,25\n", "y", "line 2 has more cells than the header"),
        ("w,y\n7,1\n8,2\n", None, "choose a column .* w, y"),
        ("w,y\n7,1\n8,2\n", "z", "no column is named z; the columns are w, y"),
        ("y,y\n7,1\n8,2\n", "y", "2 columns are named y"),
        ("w,y\n7,1\n8,2\nTotal,3\n", "y", "line 4 looks like a summary"),
        ("w;y\n7;1,250\n8;2,500\n", "y", "line 2: .* thousands"),
        ("w,y\n", "y", "no rows"),
    ],
)
def test_doubtful_files_are_refused_by_line(tmp_path, text, column, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text, column)


@pytest.mark.parametrize(
    "options", [{"x": "1-5", "null": 0}, {"x": 1, "null": "0.4-0.6"}, {"null": 0, "over": {"x": "1-5"}}]
)
def test_a_range_is_not_taken_for_a_difference(options):
    with pytest.raises(InputError, match="may be a range"):
        evidence("Normal(theta, 1)", only="p_value", **options)


class Frame:
    """As much of a data frame as is used."""

    columns = ("w", "y")

    def __getitem__(self, name):
        return np.array([1.5, -0.25, 2] if name == "y" else [7, 8, 9])


def test_python_containers():
    array = np.array([1.5, -0.25, 2])
    for source in VALUES, array, array.astype("float32"), array.reshape(3, 1), iter(array), {"y": array}:
        assert [each.value for each in read_sample(source)] == VALUES
    assert [each.value for each in read_sample(Frame(), "y")] == VALUES
    assert read_sample(np.float32([0.1]))[0].value == Fraction(1, 10)


def test_truth_values_are_ones_and_zeros(tmp_path):
    assert (
        read(tmp_path, "hit\nTRUE\nFALSE\n") == [each.value for each in read_sample(np.array([True, False]))] == [1, 0]
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"data": [1, None, 2]}, "`data`: row 2: the value is missing"),
        ({"data": np.array([1, 2, np.nan])}, "row 3: the value is missing"),
        ({"data": np.ma.array([1, 2, 3], mask=[0, 1, 0])}, "row 2: the value is missing"),
        ({"data": [1, float("inf")]}, "row 2: inf is not a number"),
        ({"data": np.ones((3, 2))}, "choose a column"),
        ({"data": Frame()}, "the columns are w, y"),
        ({"data": {"y": {0: 1.5, 1: 2.5, 2: 7.5}}}, "not a dict"),
        ({"data": np.array([1, 2, 4], dtype="timedelta64[ns]")}, "`data`: durations"),
        ({"model": "Normal(theta, 1)", "null": 0, "x": np.array([1], dtype="timedelta64[ns]")}, "`x`: durations"),
        ({"data": []}, "from 1 to the limit"),
        ({"data": [2, 2]}, "two observations that differ"),
        ({"data": [1, 2], "n": 2}, "`n` does not go with `data`"),
        ({"z": 1, "column": "y"}, "`column` needs `data`"),
        ({"model": "Poisson(theta)", "null": 1, "data": [1, 2.5, 7]}, "`data`: the observation 2.5 is impossible"),
        ({"model": "Exponential(theta)", "null": 1, "data": [1, -2, 7]}, "the observation -2 is impossible"),
    ],
)
def test_bad_data(options, message):
    with pytest.raises(InputError, match=message):
        evidence(**options)


SLEEP = [1.2, 2.4, 1.3, 1.3, 0.0, 1.0, 1.8, 0.8, 4.6, 1.4]


def test_data_without_a_model_get_the_t_test(tmp_path):
    (tmp_path / "sleep.csv").write_text("gain\n" + "\n".join(map(str, SLEEP)))
    run = CliRunner().invoke(main, ["evidence", "--data", str(tmp_path / "sleep.csv"), "--only", "p_value", "--json"])
    found = json.loads(run.stdout)
    assert (found["test"], found["p_value"]) == ("one-sample t", "0.00283289")
    assert found["data"] == {
        **{"size": 10, "mean": "1.58000", "sd": "1.23000", "minimum": "0", "maximum": "4.60000"},
        **{"column": "gain", "null_mean": "0", "t": "4.06213"},
    }
    moved = evidence(data=SLEEP, null=1, only="p_value")
    assert moved.p_value == evidence(t="0.58*sqrt(90/13.616)", df=9, only="p_value").p_value
    assert "10 observations, with mean 1.58000" in str(moved)
    assert evidence(data=SLEEP, sigma=2, only="p_value").p_value == evidence(z="0.79*sqrt(10)", only="p_value").p_value
    effect = credible(data=SLEEP, prior="Cauchy(0, 1)", only="median")
    assert effect.median == credible(t="1.58*sqrt(90/13.616)", df=9, n=10, prior="Cauchy(0, 1)", only="median").median


@pytest.mark.parametrize(
    ("model", "irrational"),
    [
        ("Normal(theta, theta)", 0),
        ("Laplace(1/3, theta)", 0),
        ("Weibull(2, theta)", 0),
        ("Gamma(theta, scale=theta)", 1),
        ("LogNormal(theta, 2)", 2),
        ("Beta(theta, 2*theta)", 2),
        ("Cauchy(theta, 1)", None),
        ("Weibull(theta, 1)", None),
    ],
)
def test_sufficient_statistics_are_found_from_the_density(model, irrational):
    sample = read_sample([0.1, 0.25, 0.7])
    short = reduced(powers(ArgumentReader(None, False).distribution(model), sample), sample)
    assert (short and len(short.statistics)) == irrational


def test_a_long_normal_sample_is_its_z_statistic():
    draw = random.Random(1)
    data = [round(draw.gauss(0.01, 2), 4) for _ in range(100_000)]
    z = f"({sum(Fraction(str(x)) for x in data)})/sqrt(100000)/2"
    options = {"null": 0, "prior": "Cauchy(0, 1)", "only": ["bf01", "bf01_unimodal"], "digits": 16}
    long, short = evidence("Normal(theta, 2)", x=data, **options), evidence(z=z, n=100_000, sigma=2, **options)
    assert (long.bf01, long.bf01_unimodal) == (short.bf01, short.bf01_unimodal)


def test_the_limit_without_a_sufficient_statistic():
    with pytest.raises(InputError, match="no sufficient statistic, so the limit is 100,000"):
        evidence("Cauchy(theta, 1)", data=range(100_001), null=0)


@pytest.mark.parametrize("case", KNOWN, ids=lambda c: c["id"])
def test_known_values(case):
    args = [each.replace("@CASES@", str(CASES)) for each in case["args"][:-1]]
    run = CliRunner().invoke(main, [*args, "12", "--json"])
    assert run.exit_code == 0
    assert {key: json.loads(run.stdout)[key] for key in case["expect"]} == case["expect"]


def test_a_lone_observation_has_its_likelihood_and_its_closed_form_on_one_scale():
    """3**7*exp(-3) over the integral of theta**8*exp(-2*theta). Many digits go by the closed form."""
    result = evidence("Poisson(theta)", data=[7], null=3, prior="Gamma(2, rate=1)", only="bf01", digits=200)
    assert result.bf01.startswith("1.38265801295896435931")
    assert str(result.closed_form) == "972*exp(-3)/35"
