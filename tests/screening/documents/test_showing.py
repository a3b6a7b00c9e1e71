from django.template.loader import render_to_string

from screening.documents.document import Document, Place
from screening.documents.reading import read_text
from screening.documents.showing import locate, shown
from tests.screening.documents import trial


def page(document, marked=()):
    return render_to_string("documents/document.html", {"document": document, "blocks": shown(document, marked)})


def test_a_quote_leads_to_its_marked_cell():
    document = read_text(trial.JATS)
    place = locate(document, "usual  CARE (n=38")
    marked = f'<th id="{place.anchor}" colspan="2"><mark class="quoted">Usual care (n = 38</mark>)</th>'
    assert marked in page(document, [place])
    assert locate(document, "cold socks") is None


def test_every_block_and_cell_has_its_anchor():
    document = read_text(trial.JATS)
    html = page(document)
    assert all(html.count(f'id="{Place(block, cell, 0, 0).anchor}"') == 1 for block, cell, _ in document.texts())


def test_overlapping_marks_keep_the_text():
    (block,) = shown(read_text("abcdef"), [Place(0, None, 1, 4), Place(0, None, 2, 3), Place(0, None, 3, 5)])
    assert block.passage.runs == [("a", False), ("bcd", True), ("e", True), ("f", False)]


def test_text_stays_text():
    assert "<script>" not in page(read_text("See <script>alert(1)</script>\n\n<script>\tb\nc\td"))


def test_a_scan_says_so():
    assert "is a scan" in page(Document((), scanned=True))
