import json
import subprocess
import sys

import pytest

from tests.screening.references.samples import RIS, TITLES


def convert(path, to, *options):
    command = [sys.executable, "-m", "recallibrate", "convert", str(path), "--to", to, *options]
    return subprocess.run(command, capture_output=True, encoding="utf-8")


def test_records_go_to_standard_output_and_problems_to_standard_error(tmp_path):
    (tmp_path / "in").write_text("TY  - JOUR\nER  - \n" + RIS, encoding="utf-8")
    result = convert(tmp_path / "in", "jsonl")
    records = [json.loads(line) for line in result.stdout.splitlines()]
    assert [(r["title"], r["year"], r["authors"][0]) for r in records] == [(t, 2021, "Müller, Ann") for t in TITLES]
    assert "line 1 (left out)" in result.stderr
    assert result.returncode == 0


@pytest.mark.parametrize("to", ["ris", "csv"])
def test_converting_keeps_further_fields_and_earlier_decisions(tmp_path, to):
    (tmp_path / "in").write_text("TY  - JOUR\nTI  - Tea\nKW  - Recallibrate: include\nER  - \n")
    assert "Recallibrate: include" in convert(tmp_path / "in", to).stdout


@pytest.mark.parametrize(("name", "cause"), [("paper.ris", "a PDF"), ("absent.ris", "absent.ris")])
def test_a_wrong_file_fails_with_its_cause(tmp_path, name, cause):
    (tmp_path / "paper.ris").write_text("%PDF-1.7")
    result = convert(tmp_path / name, "csv")
    assert (result.returncode, result.stdout) == (1, "")
    assert cause in result.stderr
    assert "Traceback" not in result.stderr


def test_an_ambiguous_table_says_which_options_to_give(tmp_path):
    (tmp_path / "in").write_text("Nr,Name of paper\n1,Tea for tired otters\n")
    assert "--title 'Name of paper' --abstract ''" in convert(tmp_path / "in", "csv").stderr
    result = convert(tmp_path / "in", "jsonl", "--title", "Name of paper", "--abstract", "")
    assert json.loads(result.stdout)["title"] == "Tea for tired otters"
    assert result.stderr == "CSV. Records: 1. With no abstract: 1.\n"
