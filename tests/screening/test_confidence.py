import re

from calibration.fit import Lane
from tests.llm import scripted
from tests.screening.test_recall import ELIGIBLE_TEXTS


def wrong_when_unsure(record):
    known = any(title in record and abstract in record for title, abstract in ELIGIBLE_TEXTS)
    return scripted.answer(0.6 if "lavender" in record else 0.999 if known else 0.001)


def row(page, name):
    cells = re.findall(r"<td.*?>(.*?)</td>", re.search(rf'"row">{name}</th>.*?</tr>', page)[0])
    return [re.sub(r" <span.*", "", cell) for cell in cells]


def test_the_page_says_what_to_do_while_it_is_empty(lead):
    assert "Screen some records" in lead.text("confidence")


def test_without_an_llm_the_figures_say_that_the_queue_picked_their_records(lead, records):
    lead.screen_until(lambda fit: fit.review.settled.sum() > 40)
    page = lead.text("confidence")
    assert "from the calibrated chance" in page
    assert "The queue picked them, so they do not stand for the whole review" in page


def test_on_a_random_sample_with_empty_and_faultless_ratings(lead, records, endpoint, server):
    server.script = wrong_when_unsure
    lead.start_run(endpoint)
    lead.post("order-sample", size=120)
    lead.screen_until(lambda fit: not (fit.lane[fit.review.unread] == Lane.RANDOM).any())
    page = lead.text("confidence")
    assert "On the random sample of 120 records" in page
    assert (row(page, "Low")[2], row(page, "Very High")[2]) == ("100%", "0%")
    assert row(page, "Medium") == ["0", "0%", "0%", "–", "–", "–", "–"]
    assert "C-index" in page
    assert {lead.get("figure", name, "svg").status_code for name in ("errors", "error-calibration")} == {200}


def test_the_lead_chooses_which_ratings_lead_the_queue(lead, records, endpoint, server):
    server.script = lambda record: scripted.answer(0.05 if "lavender" in record else 0.001)
    lead.start_run(endpoint)
    lead.screen_until(lambda fit: fit.calibrator)
    high = lead.fit.review.unread & (lead.fit.review.agents_rating == 2)
    assert (lead.fit.lane[high] != Lane.DOUBTFUL).any()
    lead.post("choose-ratings", ratings_read=3)
    assert (lead.fit.lane[high] == Lane.DOUBTFUL).all()
    cost = re.search(r'value="3" checked>.*?number">(\d+)<', lead.text("confidence"))[1]
    assert int(cost) == (lead.fit.lane[lead.fit.review.unread] == Lane.DOUBTFUL).sum() > high.sum()
    assert {lead.post("choose-ratings", ratings_read=count).status_code for count in (0, 4)} == {400}
