import json
import re
from dataclasses import asdict

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from screening.references import content, rows
from screening.references import reading as reading_module
from screening.references.errors import Unreadable
from screening.references.writing import write_csv, write_ris

from .samples import FILES, RIS, TITLES, cleaned, titles

every_format = pytest.mark.parametrize("format", FILES)


@every_format
def test_every_format_gives_the_same_references(reading, format):
    found = reading(FILES[format])
    assert (found.format, found.problems) == (format, [])
    assert [values[:6] for values in cleaned(found.references)] == [
        (title, "It helped 5% of them.", ["Müller, Ann", "Li, Bo"], 2021, "Pond Medicine", f"10.5555/pond.{n}")
        for n, title in enumerate(TITLES, 1)
    ]


@every_format
@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\r"), ("utf-8", "\r\r\n")]
)
def test_encodings_and_line_endings_change_nothing(reading, format, encoding, newline):
    found = reading(FILES[format].replace("\n", newline).encode(encoding))
    assert [(r.title, r.authors[0]) for r in found.references] == [(title, "Müller, Ann") for title in TITLES]
    assert not found.problems


def test_control_characters_do_not_turn_utf8_into_another_encoding(reading):
    found = reading(RIS.replace("Tea for", "\x1b[32m“Tea”\x1b[0m\0 for"))
    assert titles(found)[0] == "“Tea” for tired otters"


@every_format
def test_files_joined_end_to_end_are_read_whole(reading, format):
    found = reading(FILES[format].encode("utf-8-sig") * 2)
    assert (titles(found), found.problems) == (TITLES * 2, [])


@every_format
def test_a_file_that_is_read_in_several_pieces_loses_nothing(reading, format):
    abstract = "It helped. " * 70_000 + "It helped 5"
    found = reading(FILES[format].replace("It helped 5", abstract))
    assert [(r.title, r.journal, r.abstract) for r in found.references] == [
        (title, "Pond Medicine", f"{abstract}% of them.") for title in TITLES
    ]
    assert not found.problems


@every_format
@pytest.mark.parametrize("size", range(300, 340, 13))
def test_a_piece_may_end_anywhere(reading, monkeypatch, format, size):
    whole = reading(FILES[format])
    monkeypatch.setattr(content, "_PIECE", size)
    monkeypatch.setattr(reading_module, "_FIRST_ROWS", 1)
    assert reading(FILES[format]) == whole


def test_one_broken_character_spoils_no_other(reading):
    found = reading(RIS.encode().replace(b"helped", b"helped \xc3", 1))
    assert {reference.authors[0] for reference in found.references} == {"Müller, Ann"}


def test_the_first_accent_may_come_late(reading):
    text = RIS.replace("ü", "u").replace("It helped", "It helped. " * 50_000) + RIS
    assert reading(text.encode("cp1252")).references[-1].authors[0] == "Müller, Ann"


@pytest.mark.parametrize("format", [format for format in FILES if "tagged" not in format])
def test_a_file_cut_short_says_so(reading, format):
    found = reading(FILES[format][: FILES[format].rindex("helped")])
    assert titles(found)[:2] == TITLES[:2]
    assert [("cut short" in problem.cause, problem.kept) for problem in found.problems] == [
        (True, len(found.references) == 3)
    ]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf \r\n", "empty"),
        (b"%PDF-1.7\n", "a PDF"),
        (b"\x89PNG\r\n", "an image"),
        (b"{\\rtf1 text}", "Word"),
        (b"\xd0\xcf\x11\xe0", "Office file"),
        (b"\x1f\x8b\x08", "archive"),
        (b"\n<!DOCTYPE html><html><title>Sign in</title>", "a web page"),
        (b'<?xml version="1.0"?><feed/>', "XML, but not from"),
        (bytes(range(256)) * 9, "not text"),
        (b'[{"title": "Tea"}]', "JSON"),
        (b"1: Berg A. Tea. Pond Med. 2021;7:11.\nPMID: 123.\n", 'choose the format "PubMed"'),
        (b"Author: Berg, A\nYear: 2021\n", "not in a known reference format"),
        (b"name,age\nAnn,3\n", "title column .*name, age"),
        (b"title,abstract\n", "no record"),
        (b"TY  - JOUR\nVL  - 2\nER  - \n", "line 1: There is no title"),
    ],
)
def test_a_wrong_file_is_refused_with_its_cause(reading, data, cause):
    with pytest.raises(Unreadable, match=cause):
        reading(data)


@pytest.mark.parametrize(
    ("module", "limit", "format"),
    [
        (content, "MAX_BYTES", "RIS"),
        (reading_module, "MAX_RECORDS", "RIS"),
        (rows, "MAX_RECORDS", "CSV"),
        (rows, "MAX_CELLS", "CSV"),
    ],
)
def test_a_file_past_a_limit_is_refused(reading, monkeypatch, module, limit, format):
    monkeypatch.setattr(module, limit, 2)
    with pytest.raises(Unreadable, match="limit"):
        reading(FILES[format])


SCRAPS = [
    *'\n\t\0\r,;"{}\\$&<>@%#=',
    "\n\n",
    "&#0;",
    "&#xD800;",
    "ER  - ",
    "TY  - ",
    "\u2028",
    "\x0b",
    "\\frac",
    "\xa0",
]


@settings(derandomize=True, deadline=None, max_examples=400)
@given(
    st.sampled_from(list(FILES.values())),
    st.lists(st.tuples(st.floats(0, 1), st.integers(0, 40), st.sampled_from(SCRAPS) | st.text(max_size=4)), max_size=6),
)
def test_a_damaged_file_gives_storable_text_or_a_refusal(reading, text, edits):
    for where, length, scrap in edits:
        at = int(where * len(text))
        text = text[:at] + scrap + text[at + length :]
    try:
        found = reading(text)
    except Unreadable:
        return
    stored = json.dumps([asdict(reference) for reference in found.references], ensure_ascii=False)
    assert not re.search(r"(?<!\\)\\u0000|[\ud800-\udfff]", stored)
    rows = [(reference, {}) for reference in found.references]
    for written in (write_ris(rows), write_csv(rows, ())):
        assert titles(reading("".join(written))) == titles(found)


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.sampled_from([b"", b"PK\x03\x04", b"\xff\xfe"]), st.binary(max_size=200))
def test_random_bytes_are_refused(reading, start, data):
    with pytest.raises(Unreadable):
        reading(start + data)
