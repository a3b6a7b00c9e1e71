import re

import pytest

from calibration.sampling import calibration_sample, pilot_sample
from screening.models import Answer, Deliberation, Record
from tests.llm import scripted
from tests.screening.team import QUESTION, eligible, work


def read_the_pilot(lead):
    lead.screen_until(lambda fit: fit.review.settled[pilot_sample(fit.review, fit.rules)].all())


@pytest.fixture
def piloted(lead, records, site_admin, server):
    """A scripted panel that excludes everything on the first criterion. Each request costs 0.01."""
    priced = site_admin.add_endpoint(server.base_url, input_price=100, output_price=0)
    server.script = lambda record: scripted.answer(0.001)
    server.panel = lambda role, record: scripted.unanimous(role, record, include=False)
    lead.start_run(priced, 60, pilot="True", mode="panel")
    work()
    return priced


def test_the_pilot_sends_only_its_sample_and_people_read_it_blind(lead, piloted):
    assert Answer.objects.count() == 60
    assert "0 of the pilot's 60 records" in lead.text("pilot")
    assert "Drawn by chance" in lead.text("screen")


def test_it_shows_the_disagreements_and_their_criterion(lead, piloted):
    read_the_pilot(lead)
    lost = [record for record in Record.objects.filter(answers__isnull=False) if eligible(record)]
    page = lead.text("pilot")
    assert f'<td>{QUESTION}</td><td class="number">{len(lost)}</td>' in page
    assert f"missed <b>{len(lost)} of your {len(lost)} includes</b>, and let in 0 of your {60 - len(lost)}" in page
    assert lost and all(lead.url("record", record.pk) in page for record in lost)


def test_it_predicts_the_cost_of_each_mode(lead, records, piloted):
    costs = re.findall(r'number">\$([\d.]+) <span', re.search(r">Cost</th>.*?</tr>", lead.text("pilot"))[0])
    assert (costs[0], costs[2]) == (f"{0.01 * len(records):.2f}", f"{0.03 * len(records):.2f}")


def test_versions_are_compared_on_the_same_records(lead, piloted, server):
    read_the_pilot(lead)
    lead.post("criteria", title="Music", question=QUESTION, inclusion="Any trial")
    server.panel = scripted.unanimous
    lead.start_run(piloted, 60, pilot="True", mode="panel")
    page = lead.text("pilot")
    assert all(words in page for words in ("Version 1", "<b>Version 2</b>", "<ins>Include: Any trial</ins>"))
    assert all(words in page for words in ("Met: Any trial <q>", "scripted-model, panel-1"))
    assert Answer.objects.values("record").distinct().count() == 60


def test_its_records_stay_out_of_the_sample_and_the_validation(lead, records, piloted):
    lead.post("order-sample", size=50)
    review, rules = lead.fit.review, lead.fit.rules
    assert (calibration_sample(review, rules) & ~pilot_sample(review, rules)).sum() == 50
    assert 'value="escalation" required id="id_mode_1" checked' in lead.text("ai")
    lead.start_run(piloted)
    lead.post("order-sample", size=len(records))
    lead.screen_until(lambda fit: False)
    page = lead.text("confidence")
    assert "leaving out the pilot" in page
    assert f'All</th><td class="number">{len(records) - 60}<' in page


def test_a_pilot_after_a_full_run_sends_only_its_own_records_to_the_panel(lead, records, endpoint):
    lead.start_run(endpoint)
    work()
    assert "panel taking 10 records" in lead.text("plan-run", screener=endpoint.pk, mode="panel", count=10, pilot=True)
    lead.start_run(endpoint, 10, pilot="True", mode="panel")
    work()
    assert Deliberation.objects.count() == 10
