"""Full texts, and the numbers that are printed in them or typed from them."""

from pathlib import Path

from benchmarks.fuzz.trials import Target
from extraction.numbers.extracting import extract
from extraction.numbers.results import Question
from extraction.results.typed import value_of
from screening.documents.pdf import read_pdf
from screening.documents.reading import Unreadable, read
from screening.documents.showing import shown
from tests.extraction.trials import article
from tests.screening.documents import trial

QUESTIONS = [Question("Warm socks", "Usual care", outcome) for outcome in ("Shivering", "Pain")]
PROSE = f"""Results

{trial.ABSTRACT} At 2 weeks, mean pain was 2.4 ± 1.1 (95% CI 1.9 to 2.9) with warm socks versus 3.6 (SE 0.2) with usual
care, respectively (p < 0.05); median 3 [IQR 2–4]; twenty-one of 1,030; 12/40 (30%)."""
PRINTED = "(n = 40)| ± | of | to | vs | and |%)|12 (3.4) |SD |one | mg| weeks|\n\n".encode().split(b"|")


def _opened(data: bytes) -> object:
    document = read(data)
    shown(document, [])
    return document


def jats(folder: Path) -> Target:
    words = b'<sec>|<p>a</p>|<td>|<tr>|<table>|<table/>|<a |</|<!--|<?|<![|<sup>|<title>| rowspan="9"|&#'.split(b"|")
    return Target(_opened, [trial.JATS.encode()], (Unreadable,), words)


def pasted(folder: Path) -> Target:
    return Target(_opened, [article("Oslo"), PROSE.encode()], (Unreadable,), [b"\n# ", b"\nTable 1", b"a\n\n", b"|-|"])


def pdf(folder: Path) -> Target:
    """In this process, where its branches and exceptions can be seen."""
    rows = [["Warm socks for cold feet"], ["Results"], ["Table 1. Outcomes"], ["Outcome", "Socks", "Usual care"]]
    rows += [["Shivering", "8/40", "20/50"], ["Pain", "2.4 \\(1.1\\)", "3.6"], ["Values are mean."], ["it ended"]]
    text = "".join(
        f"BT /F 10 Tf 1 0 0 1 {50 + 150 * across} {700 - 14 * down} Tm ({cell}) Tj ET\n"
        for down, row in enumerate(rows)
        for across, cell in enumerate(row)
    )
    seed = trial.plain_pdf(text)
    assert any(block.cells for block in read(seed).blocks)
    return Target(read_pdf, [seed], (Unreadable,), [b"(a) Tj 30 0 Td ", b"(a b) Tj 0 -12 Td ", b"0 1 -1 0 0 0 cm "])


def printed(folder: Path) -> Target:
    def extracted(data: bytes) -> object:
        document = read(data)
        return [extract(document, question) for question in QUESTIONS]

    return Target(extracted, [article("Oslo"), PROSE.encode(), trial.JATS.encode()], (Unreadable,), PRINTED)


def typed(folder: Path) -> Target:
    def value(data: bytes) -> object:
        text = data.decode(errors="replace").replace("\0", "")[:60]  # What the form lets through.
        found = value_of(text, "events" if text.endswith("%") else "sd", 40)
        return float(found.number), found.working

    return Target(value, [b"12.5%", b"SE 0.4", b"95% CI -1.2 to 3,4", b"1 030.5"], (ValueError,), [b" to ", b"CI"])
