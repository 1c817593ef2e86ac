import json

import pytest
from click.testing import CliRunner

from pointnull_sym.cli import main


def run(*args):
    return CliRunner().invoke(main, ["prove", *args])


@pytest.mark.parametrize(
    ("args", "code"),
    [
        (["-x**2 <= 0"], 0),
        (["x > 0"], 1),
        (["x >"], 2),
        (["x + 1"], 2),
        ([], 2),
        (["x > 0", "--given", "x > 1", "--given", "x < 1"], 2),
        (["x > 0", "--timeout", "0"], 2),
        (["9**9**9**9 + x > x + 1", "--timeout", "1"], (0, 3)),
        (["--latex", r"\frac{p}{1-p} > 0", "--given", "0 < p < 1"], 0),
    ],
)
def test_exit_codes(args, code):
    result = run(*args)
    assert result.exit_code in (code if isinstance(code, tuple) else (code,))
    assert isinstance(result.exception, SystemExit | None)


def test_a_bad_line_loses_nothing_else(tmp_path):
    lines = [
        b'\xef\xbb\xbf{"id": "a", "claim": "x**2 >= 0"}',
        b"",
        b"not json",
        b'{"id": "c", "claim": "x > 0", "given": "x > 1"}',
        b'{"id": "d", "claim": "sine(x) < 2"}',
        b'{"id": "e", "claim": "x > 0", "given": ["x > 1", "x < 0"]}',
        b"[1, 2]",
        b'{"claim": "x > 0"}',
    ]
    batch = tmp_path / "claims.jsonl"
    batch.write_bytes(b"\r\n".join(lines))
    result = run("--batch", str(batch), "--json")
    rows = [json.loads(line) for line in result.stdout.splitlines()]
    verdicts = ["proved", "error", "proved", "error", "error", "error", "refuted"]
    assert [(row["id"], row["verdict"]) for row in rows] == list(zip("a3cde78", verdicts, strict=True))
    assert "did you mean sin?" in rows[3]["error"]
    assert result.exit_code == 2


def test_a_fragment_never_replaces_the_batch(tmp_path):
    batch = tmp_path / "claims.jsonl"
    batch.write_text('{"claim": "1 < 2"}')
    assert run("--batch", str(batch), "--tex", str(batch)).exit_code == 2
    assert batch.read_text() == '{"claim": "1 < 2"}'


def batch_rows(content, *options):
    result = CliRunner().invoke(main, ["prove", "--batch", "-", "--json", *options], input=content)
    return [json.loads(line) for line in result.stdout.splitlines()]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        *((f'"{key}": ["x > 0"]', f'"{key}" is not known') for key in ("if", "domain", "gvien", "constraints", "x")),
        ('"given": "x > 0", "Given": "y > 0"', "twice"),
        ('"given": {}', "list of strings"),
    ],
)
def test_no_assumption_of_a_batch_is_dropped(fields, message):
    (row,) = batch_rows(f'{{"claim": "x > -1", {fields}}}')
    assert message in row["error"]


@pytest.mark.parametrize("options", [(), ("--latex",)])
@pytest.mark.parametrize("macro", [r"\nu", r"\tau", r"\theta", r"\rho", r"\beta", r"\frac12", r"\alpha"])
def test_a_single_backslash_is_never_lost(macro, options):
    rows = batch_rows(f'{{"claim": "{macro} > u"}}\n{{"claim": "u > 0", "given": "{macro} > 0"}}', *options)
    assert [row["verdict"] for row in rows] == ["error", "error"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_batch_in_any_usual_encoding(encoding):
    line = '{"id": "Gómez", "claim": "x > 0", "given ": "x > 1", "note": "x < 0", "_mine": 1}\r\n'
    assert [(row["id"], row["verdict"]) for row in batch_rows(line.encode(encoding))] == [("Gómez", "proved")]


def test_an_empty_batch_is_no_success():
    assert CliRunner().invoke(main, ["prove", "--batch", "-"], input="\n").exit_code == 2
