"""The report as a Word file."""

import io
import re
from collections.abc import Sequence

import docx
from docx.document import Document
from docx.oxml import OxmlElement
from docx.shared import Inches, Pt, RGBColor

from calibration.figures import INK, render
from screening.reports.parts import Paragraph, Part, Picture, Section, Table, Verbatim

WIDEST, TALLEST = 6.5, 8.0  # Inches.
LINE_CHARACTERS = 85
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def word_file(title: str, sections: Sequence[Section]) -> bytes:
    document = docx.Document()
    properties = document.core_properties
    properties.title, properties.author, properties.comments = _clean(title), "", ""
    for name in ("Title", "Heading 1", "Caption"):
        document.styles[name].font.color.rgb = RGBColor.from_string(INK.removeprefix("#"))
    document.sections[0].left_margin = document.sections[0].right_margin = Inches(1)
    document.add_heading(_clean(title), 0)
    body = [Section(each.title, [part for part in each.parts if not part.folded]) for each in sections]
    appendix = Section("Appendix", [part for each in sections for part in each.parts if part.folded])
    for section in (each for each in [*body, appendix] if each.parts):
        document.add_heading(_clean(section.title), 1)
        for part in section.parts:
            _add(document, part)
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def _add(document: Document, part: Part) -> None:
    match part:
        case Paragraph():
            document.add_paragraph(_clean(part.text))
        case Verbatim():
            _caption(document, part.caption)
            font = document.add_paragraph().add_run(_clean(part.text)).font
            if part.folded:  # A prompt.
                font.name, font.size = "Consolas", Pt(8.5)
        case Table():
            _add_table(document, part)
        case Picture():
            _add_picture(document, part)


def _add_table(document: Document, table: Table) -> None:
    _caption(document, table.caption)
    rows = [table.head, *table.rows] if table.head else table.rows
    grid = document.add_table(0, len(rows[0]), "Table Grid")
    for each, share in zip(grid.columns, _shares(list(zip(*rows, strict=True))), strict=True):
        each.width = Inches(WIDEST * share)
    for number, texts in enumerate(rows):
        for column, (cell, text) in enumerate(zip(grid.add_row().cells, texts, strict=True)):
            font = cell.paragraphs[0].add_run(_clean(text)).font
            font.size, font.bold = Pt(9), not (number if table.head else column)
    if table.head:  # Repeated on each page.
        grid.rows[0]._tr.get_or_add_trPr().append(OxmlElement("w:tblHeader"))
    document.add_paragraph()


def _shares(columns: Sequence[Sequence[str]]) -> list[float]:
    """Each has room for its longest word. What is left of the line goes to those with long cells."""
    words = [max((len(word) for text in column for word in text.split()), default=0) for column in columns]
    cells = [1 + min(max(map(len, column)), 150) for column in columns]
    least = [3 + min(word, 20) for word in words]
    spare = max(LINE_CHARACTERS - sum(least), 0)
    return [(need + spare * cell / sum(cells)) / (sum(least) + spare) for need, cell in zip(least, cells, strict=True)]


def _add_picture(document: Document, picture: Picture) -> None:
    figure = picture.draw()
    width, height = figure.get_size_inches()
    _caption(document, picture.caption)
    document.add_picture(io.BytesIO(render(figure, "png")), Inches(min(width, WIDEST, TALLEST * width / height)))


def _caption(document: Document, text: str) -> None:
    document.add_paragraph(_clean(text), "Caption").paragraph_format.keep_with_next = True


def _clean(text: str) -> str:
    return NOT_IN_XML.sub(" ", text.replace("\r\n", "\n"))
