from screening.references.reading import read
from tests.screening.team import STUDIES

CSV = """title,abstract,authors,year,Own column
Étude of β-blockers,100% of cases,"Müller, A.",2019,kept
=SUM(A1),Music helps,"Invented, B.",2020,
""".encode()


def titles(person, **query):
    return [row["title"] for row in person.export(**query)]


def test_search_ignores_case_accents_and_word_order(lead):
    lead.upload(("a.csv", CSV))
    for query in ("ETUDE", "muller étude", "2019", '"β-blockers"', "%"):
        assert titles(lead, q=query) == ["Étude of β-blockers"]
    assert "No record matches" in lead.text("records", q="etude music")


def test_filters_combine(lead, reviewer, records):
    lead.decide(records[0].pk, "include")
    reviewer.decide(records[1].pk, "include")
    reviewer.decide(records[2].pk, "maybe")
    assert titles(reviewer, status="include", mine="on") == [records[1].title]
    assert titles(lead, status="unsettled") == [records[2].title]
    assert titles(lead, sort="latest")[:3] == [record.title for record in records[2::-1]]
    assert len(titles(lead, lane="doubtful")) == len(records) - 3


def test_the_list_comes_in_pages(lead, records):
    assert "Page 4 of 4" in lead.text("records", page=99)


def test_the_export_says_who_decided_and_keeps_the_files_own_columns(lead):
    lead.upload(("a.csv", CSV))
    lead.decide(lead.records()[0].pk, "exclude", reason="Wrong outcome", note="=1+1")
    decided, unread = lead.export()
    expected = {"decision": "exclude", "decided_by": "person", "reviewer": "Lead", "Own column": "kept"}
    assert expected.items() <= decided.items()
    assert (unread["decision"], unread["decided_by"], unread["probability"]) == ("unread", "", "")
    assert (decided["note"], unread["title"]) == ("'=1+1", "'=SUM(A1)")


def test_probabilities_are_exported_once_calibrated(lead, records):
    lead.screen_until(lambda fit: fit.calibrator)
    probabilities = [float(row["probability"]) for row in lead.export(sort="likeliest")]
    assert probabilities == sorted(probabilities, reverse=True)
    assert 0 <= probabilities[-1] < probabilities[0] < 1


def test_the_ris_export_reads_back_with_its_decisions(lead, records, tmp_path):
    lead.decide(records[0].pk, "include")
    (path := tmp_path / "export.ris").write_bytes(b"".join(lead.get("export", "ris").streaming_content))
    references = read(path).references
    assert [(each.title, each.abstract) for each in references] == [(each.title, each.abstract) for each, _ in STUDIES]
    assert "Recallibrate: include" in references[0].fields["KW"]


def test_an_export_repeats_an_abstract_as_imported_only_where_cleaning_changed_it(lead):
    lead.upload(("a.csv", b"title,abstract\nOne,Plain text\nTwo,<b>Bold</b> text\n"))
    cells = [(row["abstract"], row["abstract (imported)"]) for row in lead.export()]
    assert cells == [("Plain text", ""), ("Bold text", "<b>Bold</b> text")]
