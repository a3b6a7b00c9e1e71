import uuid
from itertools import product

from django.db import connection
from django.test.utils import CaptureQueriesContext

from screening.queue.deciding import decide
from tests.screening.team import work
from tests.screening.test_texts import add, article

PAGES = """/ team/ records/ records/tags/ records/bulk/ conflicts/?stage=abstract conflicts/?stage=text trail/
    trail/?show=decisions texts/ texts/llm/ report/ recall/""".split()  # noqa: SIM905


def test_pages_take_no_more_queries_as_the_work_grows(lead, few, dual):
    def counts_after(name, disputed, included):
        person = lead.colleague(name)
        lead.post("tags", name=name)
        lead.bulk(f"tag:{lead.project.tags.get(name=name).pk}", few)
        for voter in (lead, person):
            voter.bulk("include", included)
            voter.bulk("maybe", disputed)
        for voter, record in product((lead, person), included):
            decide(voter.member, token=uuid.uuid4(), record=record, stage="text", choice="maybe")
        add(person, (f"{name}.xml", article(name)))
        work()
        found = {}
        for path in PAGES:
            address = lead.url("project") + path.lstrip("/")
            lead.client.get(address)  # The first loads the fit.
            with CaptureQueriesContext(connection) as queries:
                assert lead.client.get(address).status_code == 200
            found[path] = len(queries)
        return found

    assert counts_after("Ana", few[:1], few[1:2]) == counts_after("Ben", few[2:7], few[7:])
