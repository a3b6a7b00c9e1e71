import io
import uuid
from xml.etree import ElementTree

import docx
import pytest

from llm import prompt
from screening.models import Mode, Project, Record
from screening.queue.deciding import decide
from tests.screening.test_flow import at_text

HOSTILE = "<script>$x^$ \x07 & more"


def word_text(person):
    document = docx.Document(io.BytesIO(b"".join(person.get("report-word").streaming_content)))
    cells = [cell.text for table in document.tables for row in table.rows for cell in row.cells]
    return " ".join([*(paragraph.text for paragraph in document.paragraphs), *cells]), len(document.inline_shapes)


def test_an_empty_project_says_what_to_do(lead):
    assert "Import records" in lead.text("report")
    assert word_text(lead) == ("Music", 0)


def test_the_methods_tell_how_each_record_was_really_decided(lead, reviewer, few):
    lead.decide(few[0], "include")
    decide(lead.member, token=uuid.uuid4(), record=few[1], choice="exclude")
    lead.decide(few[2], "exclude")
    lead.undo()
    Project.objects.update(mode=Mode.DUAL)
    for record, choice in zip(few[3:6], ["include", "exclude", "exclude"], strict=True):
        lead.decide(record, choice)
        reviewer.decide(record, "include" if record != few[5] else "exclude")
    lead.settle(few[4], "exclude")
    Project.objects.update(mode=Mode.SINGLE)
    page = lead.text("report")
    assert "3 were read by two reviewers independently and 2 were read by one reviewer." in page
    assert "A lead reviewer ruled on 1 record" in page
    assert "with each other on 67% of 3 records (Cohen&#x27;s κ 0.40)" in page
    assert "DRAFT: a decision is still to come on 9 of the records" in page
    assert "No large language model was used in screening" in page
    lead.decide(few[6], "exclude")
    assert "3 were read by one reviewer" in lead.text("report")


def test_a_finished_review_states_its_evidence_its_llm_and_its_excluded_reports(lead, records, endpoint):
    lead.start_run(endpoint)
    lead.screen_until(lambda fit: fit.review.included.sum() > 5 and fit.threshold is not None)
    lead.post("finish", explanation="The funding ended")
    kept, dropped, lost = Record.objects.filter(status="include")[:3]
    at_text(lead, kept.pk, "include")
    at_text(lead, dropped.pk, "exclude", "Wrong outcome")
    at_text(lead, lost.pk, "unretrieved")
    page, (text, pictures) = lead.text("report"), word_text(lead)
    for words in (
        *("ended short of its recall target", "The funding ended", "published reviews", "127.0.0.1", prompt.VERSION),
        *("Answer Include if the record meets", kept.title, dropped.title, "Wrong outcome", "Not retrieved"),
    ):
        assert words in page
        assert words in text
    assert "sk-invented-key" not in page + text
    assert pictures == page.count("<figure>") == 3


def test_reviewers_see_the_flow_alone(reviewer, few):
    page = reviewer.text("report")
    assert "Records screened" in page
    assert "Methods</h2>" not in page
    assert reviewer.get("report-word").status_code == 403


def test_anyones_words_stay_words(lead, few):
    lead.project.uploads.update(source=HOSTILE)
    assert "<script>$" not in lead.text("report")
    assert "<script>$x^$   & more" in word_text(lead)[0]
    drawn = ElementTree.fromstring(lead.get("flow-diagram", "svg").content)
    assert "<script>$x^$" in "".join(drawn.itertext())


@pytest.mark.parametrize(("extension", "start"), [("png", b"\x89PNG"), ("pdf", b"%PDF")])
def test_the_diagram_downloads(lead, few, extension, start):
    assert lead.get("flow-diagram", extension, download="").content.startswith(start)


def test_an_llm_that_ran_after_screening_is_not_credited_with_the_ranking(lead, few, endpoint):
    lead.post("finish", explanation="Out of time")
    lead.start_run(endpoint)
    assert "with the scores of a large language model" not in lead.text("report")
    lead.post("reopen")
    assert "with the scores of a large language model" in lead.text("report")
