from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.extraction.desk import add_outcome, add_trials, article, enter, read, result


def test_pages_take_no_more_queries_as_studies_and_entries_grow(lead):
    outcome = add_outcome(lead)

    def counts_after(*names):
        add_trials(lead, **{name: article(name, events1=len(name)) for name in names})
        read(lead, outcome)
        for name in names[1:]:
            enter(lead.colleague(f"{name} reader"), outcome, name)
        key = result(outcome, "Bergen").trial.key
        pages = [("extract",), ("synthesis",), ("trial", key), ("export-entries",), ("export-studies",)]
        pages += [("outcome", outcome.pk), ("analysis", outcome.pk), ("result", outcome.pk, key), ("report",)]
        found = {}
        for page in pages:
            with CaptureQueriesContext(connection) as queries:
                assert lead.get(*page).status_code == 200
            found[page[0]] = len(queries)
        return found

    few = counts_after("Oslo", "Bergen")
    assert counts_after("Lima", "Quito", "Nairobi", "Kathmandu") == few
