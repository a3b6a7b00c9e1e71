import base64
import io

import pypdfium2
import pytest

from screening.documents.limits import MAX_PAGES
from screening.documents.reading import Unreadable, read
from tests.browser.conftest import browser  # noqa: F401
from tests.screening.documents import trial
from tests.screening.documents.test_reading import table_of


@pytest.fixture(scope="module")
def printed(browser):  # noqa: F811
    page = browser.new_page()

    def pdf(html, **options):
        page.set_content(html)
        return page.pdf(margin=dict.fromkeys(("top", "bottom", "left", "right"), "2cm"), **options)

    return pdf


def grid(document):
    return [(cell.text, cell.row, cell.column, cell.columns) for cell in table_of(document).cells if cell.text]


def test_two_columns_are_read_in_order_with_title_and_doi(printed):
    document = read(printed(trial.PAGE))
    assert (document.title, document.doi, document.scanned) == (trial.TITLE, trial.DOI, False)
    assert [block.text for block in document.blocks if block.section == "Abstract"] == [trial.ABSTRACT]


def test_a_paragraph_runs_on_into_the_next_column(printed):
    text = "the ward was warm and " * 60 + "quiet."
    assert [block.text for block in read(printed(f"<p style='columns: 2'>{text}")).blocks] == [text]


@pytest.mark.parametrize("style", ["", "section { break-before: page; width: 17cm; rotate: -90deg; margin-top: 8cm }"])
def test_a_table_without_rules_has_the_grid_of_its_xml_even_on_its_side(printed, style):
    document = read(printed(f"{trial.PAGE}<style>{style}</style>"))
    assert grid(document) == grid(read(trial.JATS.encode()))
    assert (table_of(document).text, table_of(document).footnote) == ("Table 1. Pain on the ward", trial.FOOTNOTE)


def test_a_table_runs_on_across_pages_and_their_running_heads(printed):
    rows = "".join(f"<tr><td>Item {row}<td>{row}.5<td>{row}.7" for row in range(90))
    html = f"<p>Table 1. Items<table width=100%><thead align=left><tr><th>Item<th>Socks<th>None</thead>{rows}</table>"
    head = "<p style='font-size: 9px'>Invented Trials, page <span class=pageNumber></span></p>"
    document = read(printed(html, display_header_footer=True, header_template=head, footer_template="<p></p>"))
    assert len(document.blocks) == 1
    assert grid(document)[-1] == ("89.7", 90, 2, 1)


def test_headings_over_an_empty_corner_are_no_part_of_a_short_caption(printed):
    rows = "<tr><td><td>Socks<td>None<tr><td width=50%>Pain<td>2.4<td>3.6<tr><td>Mood<td>1.1<td>1.2"
    document = read(printed(f"<div>Table 1. Pain</div><table width=100%>{rows}</table>"))
    assert (table_of(document).text, grid(document)[0]) == ("Table 1. Pain", ("Socks", 0, 1, 1))


def test_stretched_lines_in_a_narrow_column_are_no_table(printed):
    text = "the ward was warm " * 5 + "and so was quiet"
    lines = text.replace("warm ", "warm<br>")
    document = read(printed(f"<p style='width: 7cm; text-align-last: justify'>{lines}"))
    assert [block.text for block in document.blocks] == [text]


def test_a_scan_is_reported_despite_a_librarys_stamp(printed):
    picture = io.BytesIO()
    pypdfium2.PdfDocument(printed(trial.PAGE))[0].render().to_pil().save(picture, "PNG")
    html = (
        f"<p>Supplied by the library<img src='data:image/png;base64,{base64.b64encode(picture.getvalue()).decode()}'>"
    )
    document = read(printed(html))
    assert document.scanned
    assert not document.blocks


def test_too_many_pages_are_refused():
    pdf, saved = pypdfium2.PdfDocument.new(), io.BytesIO()
    for _ in range(MAX_PAGES + 1):
        pdf.new_page(100, 100)
    pdf.save(saved)
    with pytest.raises(Unreadable, match="300 pages"):
        read(saved.getvalue())
