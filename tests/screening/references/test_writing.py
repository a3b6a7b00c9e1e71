import csv
import io
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import load_workbook

from screening.references.cleaning import abstract_of, names_in, one_line
from screening.references.reference import Reference
from screening.references.writing import write_csv, write_ris, write_xlsx

from .samples import FILES, cleaned

SCRAPS = [*"ab1é ,;'\"=+-@<>&\t\n\u2028", " and ", "\nER  - ", "\nTY  - JOUR\n", "\nTI - x", "<i>", "&lt;", "\n%0 x"]
SCRAPS += ["_x0041_", "_x000D_", "<r>", "</r>", "2021", "0.50", "#N/A", "TRUE"]
TEXT = st.lists(st.sampled_from(SCRAPS), max_size=8).map("".join)
REFERENCES = st.builds(
    Reference,
    title=TEXT.map(one_line).filter(bool),
    abstract=st.lists(TEXT, max_size=2).map(abstract_of),
    authors=st.lists(TEXT, max_size=3).map(lambda texts: [name for text in texts for name in names_in(text)]),
    year=st.none() | st.integers(1900, 2030),
    journal=TEXT.map(one_line),
    doi=st.sampled_from(["", "10.5555/a;2-(b)"]),
    pmid=st.sampled_from(["", "123"]),
)


def as_csv(rows, original=()):
    return "".join(write_csv(rows, ["decision", "note"], original))


def as_xlsx(rows, original=()):
    return b"".join(write_xlsx(rows, ["decision", "note"], original))


def as_ris(rows):
    return "".join(write_ris(rows))


@pytest.mark.parametrize("write", [as_csv, as_xlsx, as_ris])
@settings(derandomize=True, deadline=None, max_examples=80)
@given(st.lists(REFERENCES, min_size=1, max_size=3), TEXT)
def test_any_export_reads_back_the_same(reading, write, references, note):
    found = reading(write([(reference, {"decision": "include", "note": note}) for reference in references]))
    assert (cleaned(found.references), found.problems) == (cleaned(references), [])


@pytest.mark.parametrize("format", FILES)
def test_every_format_survives_every_export(reading, format):
    references = reading(FILES[format]).references
    rows = [(reference, {}) for reference in references]
    for write in (as_csv, as_xlsx):
        assert cleaned(reading(write(rows, list(references[0].fields))).references) == cleaned(references)
    again = reading(as_ris(rows)).references
    assert (cleaned(again), again[0].fields["VL"]) == (cleaned(references), ["7"])


def test_csv_has_a_byte_order_mark_distinct_columns_and_no_formulas():
    reference = Reference("=1+1", "-ve", ["@a"], fields={"Title": ["+1"], "note": [" =2"], "=x": ["-0.5"]})
    text = as_csv([(reference, {"note": "\t=3"})], ["Title", "note", "=x"])
    header, row = csv.reader(io.StringIO(text))
    assert header[0] == "\ufefftitle"
    assert header[7:] == ["decision", "note", "Title (imported)", "note (imported)", "'=x"]
    assert row == ["'=1+1", "'-ve", "'@a", "", "", "", "", "", "'\t=3", "'+1", "' =2", "-0.5"]


def test_a_workbook_holds_text_and_numbers_but_no_formula_or_link():
    reference = Reference("=1+1", "{=SUM(A1)}", ["@a"], 2021, "https://example.org", fields={"=x": ["+1"]})
    data = b"".join(write_xlsx([(reference, {"probability": "0.93"})], ["probability"], ["=x"]))
    header, row = load_workbook(io.BytesIO(data)).active.iter_rows()
    filled = [cell.value for cell in row if cell.value]
    assert filled == ["=1+1", "{=SUM(A1)}", "@a", 2021, "https://example.org", 0.93, "+1"]
    assert all(cell.data_type in "sn" and not cell.hyperlink for cell in header + row)


def test_text_too_long_for_a_cell_goes_on_in_a_second_sheet(reading):
    references = [Reference("Tea", "otter 🦦 " * 9000 + "end"), Reference("Naps", "heron " * 6000 + "fin")]
    data = as_xlsx([(reference, {}) for reference in references])
    sheets = load_workbook(io.BytesIO(data)).worksheets
    assert max(len(str(cell).encode("utf-16-le")) // 2 for s in sheets for row in s.values for cell in row) <= 32_767
    found = reading(data)
    assert (cleaned(found.references), found.problems) == (cleaned(references), [])


@pytest.mark.parametrize("write", [as_csv, as_xlsx])
@settings(derandomize=True, deadline=None, max_examples=60)
@given(TEXT.map(str.strip).filter(bool) | st.sampled_from(["007", "1.10", "1e5", "3-4", "'=1"]))
def test_a_user_s_own_column_comes_back_unchanged(reading, write, text):
    own = {"My remarks": [text]}
    [again] = reading(write([(Reference("Tea", fields=own), {})], list(own))).references
    assert again.fields["My remarks"] == [text]


def test_endnote_s_own_fields_reach_ris(reading):
    own = "<notes>Mine</notes><research-notes>Ask Bo</research-notes><label>pilot</label><custom3>x</custom3></record>"
    first, *_ = reading(FILES["EndNote XML"].replace("</record>", own)).references
    [again] = reading(as_ris([(first, {})])).references
    assert [again.fields[tag] for tag in ("N1", "RN", "LB", "C3")] == [["Mine"], ["Ask Bo"], ["pilot"], ["x"]]


def test_ris_adds_a_keyword_and_a_note_and_changes_nothing_else(reading):
    [own] = reading("TY  - CHAP\nT1  - <i>Tea</i>\nN1  - Mine\nread twice\nKW  - otters\nU3  - x\nER  - \n").references
    [again] = reading(as_ris([(own, {"decision": "include", "decided_by": "AI", "note": ""})])).references
    assert again.fields == own.fields | {
        "KW": ["otters", "Recallibrate: include"],
        "N1": ["Mine\nread twice", "Recallibrate: decision: include | decided by: AI"],
    }


@pytest.mark.parametrize("joined", [False, True])
def test_a_new_export_replaces_earlier_decisions(reading, joined):
    [own] = reading("TY  - JOUR\nTI  - Tea\nKW  - otters\nN1  - Mine\nER  - \n").references
    text = as_ris([(own, {"decision": "include", "note": "one\ntwo"})])
    if joined:  # As EndNote gives them back.
        text = text.replace("KW  - Recall", "Recall").replace("N1  - Recall", "Recall")
    [again] = reading(text).references
    for values in ({"decision": "exclude"}, {}):
        assert as_ris([(again, values)]) == as_ris([(own, values)])


def test_values_gained_since_the_import_are_exported(reading):
    [own] = reading("TY  - JOUR\nT1  - Tea\nN2  - Short.\nER  - \n").references
    merged = replace(own, abstract="The full one.", doi="10.5555/a", pmid="123")
    assert cleaned(reading(as_ris([(merged, {})])).references) == cleaned([merged])


def test_newlines_forge_no_tags():
    forged = "x\nER  - \rTY  - JOUR\u2028TI  - Forged"
    lines = as_ris([(Reference(forged, forged, [forged]), {"decision": forged})]).splitlines()
    assert [line[:2] for line in lines if line[2:5] == "  -"] == ["TY", "TI", "AB", "AU", "KW", "N1", "ER"]
