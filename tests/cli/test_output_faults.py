"""A fault in writing the answer is never taken for a refutation, whose exit code is 1."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

POINTNULL = str(Path(sys.executable).with_name("pointnull"))


def test_a_sign_that_the_locale_lacks_is_escaped():
    ascii_only = os.environ | {"PYTHONIOENCODING": "ascii"}
    done = subprocess.run([POINTNULL, "prove", "θ**2 >= 0"], capture_output=True, text=True, env=ascii_only)
    assert (done.returncode, done.stderr) == (0, "")
    assert r"\u03b8**2 >= 0" in done.stdout


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no /dev/full to stand for a full disk")
def test_a_full_disk():
    with open("/dev/full", "w") as full:
        done = subprocess.run([POINTNULL, "eval", "pi"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (2, "error: [Errno 28] No space left on device\n")


def test_a_reader_that_stops_early():
    command = [POINTNULL, "table", "x", "--over", "x=1:100000", "--format", "csv"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


def test_a_file_that_ends_its_process_while_it_loads_is_named(tmp_path):
    paper = tmp_path / "paper.py"
    paper.write_text("import os\nos._exit(0)\n")
    done = subprocess.run([POINTNULL, "check", str(paper)], capture_output=True, text=True)
    assert done.returncode == 3
    assert f"{paper} could not be loaded" in done.stderr
