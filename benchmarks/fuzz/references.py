"""Search exports, and the table that a meta-analysis is read from."""

import io
from collections.abc import Callable
from pathlib import Path
from zipfile import ZipFile

from benchmarks.fuzz.trials import Target
from extraction.meta import reading as studies
from extraction.meta.analysis import analyse
from extraction.meta.choices import DEFAULT_MEASURE
from screening.references.decisions import Search, decision_in
from screening.references.duplicates.keys import key_of
from screening.references.errors import Unreadable
from screening.references.reading import read
from screening.references.tables import read_table
from screening.references.writing import write_ris, write_xlsx
from tests.screening.references.samples import FILES

MARKUP = [b"<p>", b"<sup>", b"</sup>", b"<a b=", b"&amp;", b" and ", b"10.5555/", b"PMID: ", b"http", b"Copyright of "]
DECIDED = 'RAYYAN-INCLUSION: {"Ann"=>"Included", "Bo"=>"Excluded"} | RAYYAN-EXCLUSION-REASONS: animals'
BETWEEN = b"\n=== "


def _importing(folder: Path, seeds: list[str], words: bytes, pack: Callable[[bytes], bytes] = bytes) -> Target:
    def as_an_import_does(data: bytes) -> object:
        (path := folder / "input").write_bytes(pack(data))
        reading, search = read(path), Search()
        search.add(reading.references)
        for reference in reading.references:
            key_of(reference)
        brought = [decision_in(reading.references[0], source.key) for source in search.sources()]
        return reading, brought, list(write_ris((reference, {}) for reference in reading.references))

    return Target(as_an_import_does, [seed.encode() for seed in seeds], (Unreadable,), [*MARKUP, *words.split(b"|")])


def ris(folder: Path) -> Target:
    noted = FILES["RIS"].replace("VL  - 7", f"N1  - {DECIDED}\nUR  - https://doi.org/10.5555/x\nDB  - Embase")
    return _importing(folder, [FILES["RIS"], noted], b"\nTY  - JOUR\n|\nER  - \n|\nAU  - |\nN1  - |\nAB - ")


def tagged(folder: Path) -> Target:
    seeds = [FILES[name] for name in ("MEDLINE", "Web of Science", "EndNote tagged", "RefWorks tagged")]
    cochrane = "Record #1 of 1\nID: CN-1\nAU: Li B\nTI: Tea for otters\nYR: 2021\nAB: It helped.\n"
    return _importing(folder, [*seeds, cochrane], b"\nER\n|\n      |\n%A |\nAU |\nTI  - ")


def bibtex(folder: Path) -> Target:
    words = rb"@article{|@string{|@comment{| # |\"{|\textit{|\sqrt|\href|\begin|$_|title = {|},"
    return _importing(folder, [FILES["BibTeX"]], words)


def xml(folder: Path) -> Target:
    words = b"<record>|</record>|<a>|<a/>|<a>b</a>|<i>|<![CDATA[|<!--|<!DOCTYPE |<Author>|&#x10FFFF;"
    return _importing(folder, [FILES["PubMed XML"], FILES["EndNote XML"]], words)


def delimited(folder: Path) -> Target:
    notes = DECIDED.replace('"', '""')
    decided = f'id;title;abstract;included;notes\n1;Tea;"It\nhelped";1;"{notes}"\n2;Naps;;0;\n'
    by_field = '"TITLE","Tea"\n"AUTHOR NAMES","Li B.","Berg A."\n"ABSTRACT","It helped."\n'
    return _importing(folder, [FILES["CSV"], FILES["Tab-separated table"], decided, by_field], b'","|\n"|Title,|a\n')


def workbook(folder: Path) -> Target:
    """The parts of one are changed and then packed, since the zip file's checksums would turn any other change away."""
    (path := folder / "input").write_text(FILES["RIS"])
    with ZipFile(io.BytesIO(b"".join(write_xlsx([(each, {}) for each in read(path).references], [])))) as book:
        seed = unpacked({name: book.read(name) for name in book.namelist() if "theme" not in name})
    words = b'<row>|<row/>|<c/>|<c r="XFD1"/>|<c t="s"><v>0</v></c>|<row r="1048576">|_x0000_|_xD800_|<si><t>a</t></si>'
    return _importing(folder, [seed.decode()], words, packed)


def unpacked(files: dict[str, bytes]) -> bytes:
    return BETWEEN.join(name.encode() + b"\n" + content for name, content in files.items())


def packed(data: bytes, others: dict[str, bytes] | None = None) -> bytes:
    parts = (part.partition(b"\n") for part in data.split(BETWEEN))
    files = {ascii(name[:200])[2:-1] or "unnamed": content for name, _, content in parts} | (others or {})
    with ZipFile(file := io.BytesIO(), "w") as zipped:
        for name, content in files.items():
            zipped.writestr(name, content)
    return file.getvalue()


def meta(folder: Path) -> Target:
    def pool(data: bytes) -> object:
        (path := folder / "input").write_bytes(data)
        table = read_table(path, studies.WANTED)
        kind = studies.outcome_type(table)
        analysis = analyse(studies.read_studies(table, kind)[:20], DEFAULT_MEASURE[kind], "reml")
        return analysis.pooled and analysis.pooled.effect, [row.effect for row in analysis.rows], analysis.notes

    binary = b'study,year,events1,n1,events2,n2\nOslo,2001,8,40,20,"1,050"\nLima,2003,0,31,4,29\nPune,,5,60,NR,61\n'
    means = b"study;arm;mean1;sd1;n1;mean2;sd2;n2\nOslo;a;2,4;1,1;40;3,6;1,4;50\nLima;;-1;2;12;0;2,5;14\n"
    return Target(pool, [binary, means], (Unreadable,), [b",000", b"e9", b"NA", b"Total"])
