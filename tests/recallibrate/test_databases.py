"""What must hold on SQLite and PostgreSQL alike. CI runs it on both."""

from screening.models import Endpoint, Record


def test_a_records_fields_keep_their_order_and_any_search_is_answered(lead):
    lead.upload(("search.csv", b"Title,Abstract,zeta,b,alpha\nA title,An&#0;abstract \\u0000,last,1,2\n"))
    assert list(Record.objects.get().fields)[-3:] == ["zeta", "b", "alpha"]
    assert lead.get("records", q="a\0b").status_code < 500


def test_long_text_large_numbers_and_odd_json_are_stored(db):
    dialect = {"z": "\0\ud800", "a": []}
    Endpoint.objects.create(name="x" * 999, model="a\0b", concurrency=2**40, dialect=dialect, pace={"at": {"n": 1}})
    stored = Endpoint.objects.get(concurrency=2**40, model="a\0b", pace__at__n=1)
    assert (len(stored.name), len(stored.model), list(stored.dialect.items())) == (999, 3, list(dialect.items()))
