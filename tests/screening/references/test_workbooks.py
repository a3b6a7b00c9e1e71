import io
import zipfile
from datetime import datetime

import pytest
from openpyxl import Workbook

from screening.references import workbooks
from screening.references.errors import Unreadable
from screening.references.tables import read_table

from .samples import problems, titles


def workbook(**sheets):
    book, file = Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def archive(name):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as packed:
        packed.writestr(name, "text")
    return file.getvalue()


def test_the_table_is_found_behind_a_cover_sheet_and_a_heading(reading):
    rows = [
        ["Our search"],
        [],
        ["Title", "Year", "PMID"],
        ["Tea", 2021.0, 123],
        [1984, datetime(2020, 1, 2), None, "x"],
    ]
    found = reading(workbook(About=[["Searched by", "Ann"]], Hits=rows))
    assert [(r.title, r.year, r.pmid) for r in found.references] == [("Tea", 2021, "123"), ("1984", 2020, "")]
    assert (found.references[1].fields["column 4"], found.problems) == (["x"], [])


def test_a_second_sheet_of_references_is_not_passed_over_in_silence(reading):
    found = reading(workbook(First=[["Title"], ["Tea"]], Second=[["Title"], ["Naps"]]))
    assert (titles(found), problems(found)) == (["Tea"], [('sheet "Second"', False)])


def test_scores_and_labels_are_read_from_a_workbook(saved):
    table = read_table(saved(workbook(Scores=[["score", "label"], [0.5, True], [1e-7, None]])))
    assert (table.numbers("score"), table.labels("label")) == ([0.5, 1e-7], [1, None])


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (archive("word/document.xml"), "Word document"),
        (archive("search.ris"), "Unpack"),
        (archive("xl/workbook.xml"), "damaged"),
        (workbook()[:2000], "damaged"),
        (workbook(), "empty"),
    ],
    ids=["word", "zip", "broken", "cut", "empty"],
)
def test_other_archives_are_named(reading, data, cause):
    with pytest.raises(Unreadable, match=cause):
        reading(data)


def test_too_many_rows_are_refused_before_they_are_parsed(reading, monkeypatch):
    monkeypatch.setattr(workbooks, "MAX_RECORDS", 10)
    monkeypatch.delattr(workbooks, "_split")
    with pytest.raises(Unreadable, match="records"):
        reading(workbook(Hits=[["Title"], *[["Tea"]] * 100]))


def test_a_small_workbook_that_unpacks_past_the_limit_is_refused(reading, monkeypatch):
    data = workbook(Hits=[["Title"], *[["tea " * 5000 + str(n)] for n in range(20)]])
    monkeypatch.setattr(workbooks, "MAX_BYTES", 5 * len(data))
    with pytest.raises(Unreadable, match="unpacks to more"):
        reading(data)
