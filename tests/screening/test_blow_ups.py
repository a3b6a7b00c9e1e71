"""Small files that took minutes or gigabytes to read, or broke a reader. `python -m benchmarks.fuzz` looks for more."""

import json
import sys
import time
from contextlib import suppress
from dataclasses import asdict

import pytest
from xlsxwriter import Workbook

from screening.documents import pdf_process
from screening.documents import reading as documents
from screening.documents.pdf import read_pdf
from screening.references.errors import Unreadable
from screening.references.reading import read
from screening.references.tables import read_table
from tests.screening.archive.moving import entries, packed
from tests.screening.documents.trial import plain_pdf
from tests.screening.references.samples import FILES

RUN = 80_000
MOST_SECONDS, MOST_CHARACTERS = 2, 5_000_000
ACCENTS = "\u0301\u0316" * (RUN // 2)
EXPORTS = {
    "signs for a name": FILES["RIS"].replace("Li, Bo", "-" * RUN + "Li", 1),
    "piled accents": FILES["RIS"].replace("Tea", f"a{ACCENTS}"),
    "spaces after the type": FILES["RIS"].replace("TY  - JOUR", f"TY  -{' ' * RUN},", 1),
    "spaces after a key": FILES["BibTeX"].replace("same,", f"same,{' ' * RUN}!", 1),
    "lines after a brace": FILES["BibTeX"].replace("Tea", "{a}" + "\n" * RUN),
    "a long abbreviation": f'@string{{a = "{"a" * RUN}"}}\n' + "@misc{k, title = {T}, note = a}\n" * 200,
    "a long tag": f"<xml><records><record><titles><title>T</title></titles><{'a' * RUN}>"
    + "".join(f"<b{number}>c</b{number}>" for number in range(200))
    + f"</{'a' * RUN}></record></records></xml>",
    "a long column name": f"title,abstract,{'a' * RUN}\n" + "Tea,It helped.,1\n" * 200,
    "one column many times": "title," * (RUN // 2) + "\n" + "Tea," * (RUN // 2),
}
ARTICLES = {
    "tags left open": b"<p>Text</p>" + b"<a " * (RUN // 4),
    "comments left open": b"<p>Text</p>" + b"<!-- >" * (RUN // 2),
    "a long entity": b"<p>&#" + b"9" * RUN + b";</p>",
    "a long section title": b"<sec><title>" + b"a" * RUN + b"</title>" + b"<p>a</p>" * 200,
    "a long heading": b"# " + b"a" * RUN + b"\n\nText." * 200,
    "piled accents": f"Results\n\na{ACCENTS}".encode(),
    "a long row": plain_pdf("BT /F 1 Tf " + "(a) Tj 3 0 Td " * 5_000 + "ET\n"),
    "a long heading row": plain_pdf(
        "BT /F 1 Tf 0 40 Td "
        + "(a) Tj 3 0 Td " * 3_000
        + "ET "
        + "".join(f"BT /F 1 Tf 0 {40 - 3 * row} Td (b) Tj 9 0 Td ({cell}) Tj ET " for row, cell in enumerate("c12", 1))
        + "\n"
    ),
    "a scale without end": plain_pdf(
        "BT /F 9 Tf (Text) Tj ET " + "99999 0 0 99999 9 9 cm " * 9 + "BT /F 9 Tf 9 9 Td (Far) Tj ET\n"
    ),
}


def within_bounds(reader):
    began = time.process_time()
    with suppress(Unreadable):
        assert len(json.dumps(asdict(reader()))) < MOST_CHARACTERS
    assert time.process_time() - began < MOST_SECONDS


@pytest.mark.parametrize("name", EXPORTS)
def test_an_export_is_read_or_refused_within_bounds(tmp_path, name):
    (path := tmp_path / "export").write_text(EXPORTS[name], encoding="utf-8")
    within_bounds(lambda: read(path))


@pytest.mark.parametrize("name", ARTICLES)
def test_an_article_is_read_or_refused_within_bounds(name):
    within_bounds(lambda: (read_pdf if documents.is_pdf(ARTICLES[name]) else documents.read)(ARTICLES[name]))


def test_a_long_run_of_digits_is_soon_found_to_be_no_number(tmp_path):
    (path := tmp_path / "table").write_text(f"id,score\n1,{'1' * RUN}x\n")
    within_bounds(lambda: read_table(path).numbers("score"))


def test_a_workbook_cannot_grow_without_bounds(tmp_path):
    with Workbook(path := tmp_path / "book.xlsx") as book:
        book.add_worksheet().write_column(0, 0, ["title", *["a" * 30_000] * 500])
    parts = entries(path.read_bytes())
    styles = parts["xl/styles.xml"].replace(b"</cellXfs>", b"<xf/>" * 3_000_000 + b"</cellXfs>")
    for content in path.read_bytes(), packed(parts | {"xl/styles.xml": styles}):
        path.write_bytes(content)
        with pytest.raises(Unreadable, match="100 times its size"):
            read(path)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux limits a process's memory")
def test_a_pdf_that_draws_a_billion_forms_is_refused(monkeypatch):
    forms = "".join(
        f"{n} 0 obj<</Subtype/Form/Resources<</XObject<</X {n + 1} 0 R>>>>>>stream\n{'/X Do ' * 10}\nendstream endobj\n"
        for n in range(5, 15)
    )
    page = plain_pdf("/X Do\n").replace(b"/Resources<<", b"/Resources<</XObject<</X 5 0 R>>")
    monkeypatch.setattr(pdf_process, "MOST_BYTES", 2**27)
    assert documents.read(page).scanned
    with pytest.raises(Unreadable, match="more time or memory"):
        documents.read(page.replace(b"trailer", forms.encode() + b"trailer"))


def test_thousands_of_blank_columns_are_not_kept(tmp_path):
    (path := tmp_path / "table").write_text("".join(f"{row}{',' * 16_000}\n" for row in ("title,year", "Tea,2021")))
    assert [len(row) for row in read_table(path).rows] == [2_000]
    assert [(each.title, each.year) for each in read(path).references] == [("Tea", 2021)]
