import csv
import io
import json
import subprocess
import sys

import pytest
from openpyxl import load_workbook
from pytest import approx

from extraction.meta import reading
from extraction.meta.analysis import analyse
from extraction.meta.sheets import write_csv, write_xlsx
from extraction.numbers.sheets import read_numbers
from screening.references.errors import Unreadable
from screening.references.tables import read_table
from tests.extraction.meta.trials import HOSTILE, means

COUNTS, MEANS = "study;events1;n1;events2;n2\n", "study;mean1;sd1;n1;mean2;sd2;n2\n"
ANALYSIS = analyse([means(name, -1e-7 * at, 2, 9, 0, 3, 8, confirmed=at > 0) for at, name in enumerate(HOSTILE)], "MD")


def studies(path):
    table = read_table(path, reading.WANTED)
    return reading.read_studies(table, reading.outcome_type(table))


@pytest.fixture
def read(tmp_path):
    def rows(text):
        (tmp_path / "trials.csv").write_bytes(text.encode())
        kind = "continuous" if "mean1" in text else "binary"
        return [(study.name, *study.numbers(kind)) for study in studies(tmp_path / "trials.csv")]

    return rows


@pytest.mark.parametrize(
    "text",
    [
        COUNTS + "Ash 2020;12;2,743;9;1 200",
        COUNTS + "Ash 2020;12.0;2.743;9,0;1'200",
        "Deaths\n\nStudy,Year,Events 1,N 1,Events 2,N 2\nAsh,2020,12,2743,9,1200",
        "slab,ai,n1i,ci,n2i\nAsh 2020,12,2743,9,1200",
        "studlab,year,event.e,n.e,event.c,n.c\nAsh 2020,2020,12,2743,9,1200",
    ],
)
def test_counts_as_people_save_them(read, text):
    assert read(text) == [("Ash 2020", 12, 2743, 9, 1200)]


def test_a_comma_is_read_as_the_rest_of_the_table_shows(read):
    assert read(MEANS + "Ash;−3,250;0,5;9;3,1;1;9") == [("Ash", -3.25, 0.5, 9, 3.1, 1, 9)]
    assert read(MEANS + "Ash;1,250.5;1.250,5;9;1 250,5;1.125;9") == [("Ash", 1250.5, 1250.5, 9, 1250.5, 1.125, 9)]
    assert read(COUNTS + "Ash;1;2,000;1;9\nBirch;1;90;1;9")[0][2] == 2000


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (MEANS + "Ash;3,250;450;9;3,100;400;9", 'line 2, "3,250" in column "mean1" could hold thousands or decimals'),
        (MEANS + "Ash;3.250;450,5;9;990;400;9", "thousands or decimals"),
        (COUNTS + "Ash;1;12.000;1;9", "thousands or decimals"),
        (COUNTS + "Ash;100%;9;1;9", "percentage"),
        (COUNTS + "Ash;1/9;9;1;9", "not a number"),
        (COUNTS + "Ash;1;9;1;9\n;2;9;1;9", "line 3, the study has no name"),
        ("study,events1,n1,events2\nAsh,1,9,1", 'no column "n2"'),
        ("study,effect\nAsh,1", "needs numbers under"),
    ],
)
def test_a_doubtful_table_is_refused_with_the_cause(read, text, cause):
    with pytest.raises(Unreadable, match=cause):
        read(text)


def test_exports_read_back_to_the_same_numbers(tmp_path):
    (tmp_path / "a.csv").write_bytes(write_csv(ANALYSIS).encode())
    (tmp_path / "a.xlsx").write_bytes(write_xlsx(ANALYSIS))
    for path in tmp_path.iterdir():
        again = analyse(studies(path), "MD")
        assert (again.pooled, again.draft) == (ANALYSIS.pooled, True)
        assert read_table(path, reading.WANTED).numbers("vi") == approx([4 / 9 + 9 / 8] * len(HOSTILE))


def test_no_cell_is_a_formula_and_numbers_are_numbers():
    assert list(csv.reader(io.StringIO(write_csv(ANALYSIS))))[3][:3] == ["'=1+1", "", "-0.0000002"]
    book = load_workbook(io.BytesIO(write_xlsx(ANALYSIS)))
    assert {cell.data_type for sheet in book for row in sheet for cell in row} == {"s", "n"}
    assert (book["Data"]["A4"].value, book["Data"]["C4"].value) == ("=1+1", -2e-7)


def meta(folder, *arguments):
    (folder / "trials.csv").write_text(COUNTS + "Ash;10;50;20;50\nBirch;5;50;10;50\nCedar;NR;9;1;9\n")
    command = [sys.executable, "-X", "importtime", "-m", "recallibrate", "meta", "trials.csv", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")


def test_the_command_prints_json_without_loading_the_site_or_the_plots(tmp_path):
    done = meta(tmp_path, "--measure", "RD", "--method", "mh", "--json")
    assert json.loads(done.stdout)["estimate"] == approx(-0.15)
    assert "Cedar is left out. It lacks the intervention group's number of events." in done.stderr
    assert not any(name in done.stderr for name in ("django", "matplotlib", "pandas"))


def test_the_command_reports_and_writes_its_files(tmp_path):
    done = meta(tmp_path, "--leave-one-out", "--plot", "a.pdf", "--funnel", "b.svg", "--export", "c.xlsx")
    assert done.stdout.startswith("Risk ratio 0.50 (95% CI ")
    assert [(tmp_path / name).read_bytes()[:2] for name in ("a.pdf", "b.svg", "c.xlsx")] == [b"%P", b"<?", b"PK"]


def test_the_command_does_not_write_over_its_input(tmp_path):
    assert "would be overwritten" in meta(tmp_path, "--export", "trials.csv").stderr
    assert "Cedar" in (tmp_path / "trials.csv").read_text()


def test_proposed_numbers_are_read_as_a_table_of_studies_is(tmp_path):
    (path := tmp_path / "mine.csv").write_text('id,events1,n1,events2,n2\n6.0,12,"1,204",NR,1 198\n')
    assert read_numbers(path)["6"].numbers == {"events1": 12, "n1": 1204, "n2": 1198}


@pytest.mark.parametrize("rows", ["events1,n1\n6,40\n", "id,events1,n1\n7,6,40\n,9,40\n"])
def test_a_proposal_must_say_which_question_it_answers(tmp_path, rows):
    (path := tmp_path / "mine.csv").write_text(rows)
    with pytest.raises(Unreadable, match=r"\bid\b"):
        read_numbers(path)


def test_numbers_pasted_from_an_article_and_years_saved_by_r_or_pandas_are_read(tmp_path):
    text = "study,year,mean1,sd1,n1,mean2,sd2,n2\nOak,2001.0,–2.4,1,9,3,1,9\nElm,NA,2,1,9,3,1,9\n"
    (path := tmp_path / "studies.csv").write_text(text, encoding="utf-8")
    studies = reading.read_studies(read_table(path), "continuous")
    assert [(study.name, study.mean1) for study in studies] == [("Oak 2001", -2.4), ("Elm", 2)]
