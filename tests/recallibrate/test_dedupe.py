import json
import subprocess
import sys

import pytest

from screening.references.reading import read
from tests.screening.references.samples import FILES, RIS, TITLES

TITLE = "Green tea for fatigue in captive otters"
TABLE = f"""id,title,authors,year,journal,volume,pages,abstract
a,{TITLE},"Berg, A.",2021,Pond Medicine,7,31-39,
b,,,,,,,
c,{TITLE.upper()},Berg A,2021,Pond Med,7,31-9,It helped.
d,{TITLE},"Berg, A.",2020,Otter Congress,,,
"""


@pytest.fixture
def dedupe(tmp_path):
    (tmp_path / "in.csv").write_text(TABLE)
    command = [sys.executable, "-m", "recallibrate", "dedupe"]
    return lambda *options: subprocess.run([*command, *options], capture_output=True, encoding="utf-8", cwd=tmp_path)


def test_every_id_is_listed_with_its_cluster(dedupe):
    result = dedupe("in.csv")
    assert result.stdout.split() == ["id,cluster", "a,a", "b,b", "c,a", "d,d"]
    assert "Records: 4. Duplicates: 1. Unsure pairs, not merged: 1" in result.stderr


def test_files_of_different_formats_are_matched_by_position(dedupe, tmp_path):
    (tmp_path / "one").write_text(RIS, encoding="utf-8")
    (tmp_path / "two").write_text(FILES["BibTeX"], encoding="utf-8")
    records = json.loads(dedupe("one", "two", "--json").stdout)["records"]
    assert records == [{"id": f"{name}:{n}", "cluster": f"one:{n}"} for name in ("one", "two") for n in (1, 2, 3)]
    dedupe("one", "two", "--output", "out.xlsx")
    assert [reference.title for reference in read(tmp_path / "out.xlsx").references] == TITLES


def test_the_output_has_the_fullest_record_of_each_paper_and_unsure_pairs_are_shown(dedupe, tmp_path):
    dedupe("in.csv", "--output", "out.ris", "--unsure", "unsure.csv")
    papers = read(tmp_path / "out.ris").references
    assert [(paper.journal, paper.abstract) for paper in papers] == [
        ("Pond Medicine", "It helped."),
        ("Otter Congress", ""),
    ]
    _, *rows = (tmp_path / "unsure.csv").read_text(encoding="utf-8").splitlines()
    assert [row[:4] for row in rows] == ["1,a,", "1,d,"]
    assert "may be a conference abstract" in rows[0]


@pytest.mark.parametrize(
    ("options", "cause"),
    [(["--output", "in.csv"], "overwritten"), (["--output", "out.doc"], "must end in"), (["absent.ris"], "absent.ris")],
)
def test_a_wrong_option_fails_with_its_cause_and_writes_nothing(dedupe, tmp_path, options, cause):
    result = dedupe("in.csv", *options)
    assert (result.returncode, result.stdout, (tmp_path / "in.csv").read_text()) == (1, "", TABLE)
    assert cause in result.stderr
    assert "Traceback" not in result.stderr
