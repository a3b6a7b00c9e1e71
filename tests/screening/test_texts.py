"""The full-text stage."""

import json
import re
import uuid
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from screening.duplicates.judging import judge
from screening.models import Assessment, FullText, Record
from screening.texts import files
from screening.texts.studies import included_studies
from tests.llm.scripted import completion, error
from tests.screening.documents import trial
from tests.screening.team import QUESTION, work

RIS = f"TY  - JOUR\nTI  - Socks (a short title)\nDO  - {trial.DOI.upper()}\nAB  - Socks.\nER  -\n".encode()


def article(title, doi=""):
    return trial.JATS.replace(trial.TITLE, title).replace(trial.DOI, doi).encode()


def add(person, *named, **more):
    answer = person.post("add-texts", files=[SimpleUploadedFile(*each) for each in named], **more)
    work()
    return answer


def judge_text(person, record, choice, **more):
    return person.post("text", record, record=record, token=uuid.uuid4(), choice=choice, **more)


def text_status(record):
    return Record.objects.get(pk=record).text_status


@pytest.fixture
def sought(lead, few):
    """Three included records, of which the last has the invented trial's DOI."""
    lead.upload(("socks.ris", RIS))
    chosen = [lead.records()[at] for at in (0, 1, -1)]
    lead.bulk("include", [record.pk for record in chosen])
    return chosen


def test_files_find_their_records_by_doi_or_title_and_the_rest_say_why_not(lead, reviewer, sought):
    add(
        reviewer,
        ("a.xml", trial.JATS.encode()),
        ("b.xml", article(sought[0].title)),
        ("c.xml", article("A paper about something else entirely")),
        ("d.xml", article(sought[0].title + ".")),
        ("e.pdf", b"<!doctype html><p>Please sign in"),
    )
    matched = FullText.objects.exclude(record=None).order_by("name").values_list("record", "match")
    assert list(matched) == [(sought[2].pk, "doi"), (sought[0].pk, "title")]
    page = reviewer.text("texts")
    assert all(text in page for text in ("fits no record", "a full text already", "a web page", "No file yet (1)"))
    assert "same file as a.xml" in add(lead, ("again.xml", trial.JATS.encode())).text
    loose = FullText.objects.get(name="c.xml")
    assert sought[1].title in reviewer.text("match-text", loose.pk)
    reviewer.post("match-text", loose.pk, record=sought[1].pk)
    assert "Pain at rest" in reviewer.text("text", sought[1].pk)


def test_a_file_that_names_no_article_goes_by_a_doi_in_its_own_name(lead, sought):
    add(lead, (trial.DOI.replace("/", "_") + ".xml", article("")), ("scan.xml", article("") + b" "))
    assert "matched by its file name" in lead.text("text", sought[2].pk)
    assert "gives no DOI or title" in lead.text("texts")


def test_a_file_waits_for_its_record_to_be_included(lead, sought):
    late = lead.records()[5]
    add(lead, ("late.xml", article(late.title)))
    lead.decide(late.pk, "include")
    lead.post("match-again")
    assert "matched by its title" in lead.text("text", late.pk)


def test_a_file_too_large_is_refused_by_name(lead, sought, monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", 100)
    assert "big.xml is larger" in add(lead, ("big.xml", trial.JATS.encode())).text
    assert not FullText.objects.exists()


def test_files_go_to_members_only_and_never_as_a_page(lead, site_admin, sought, django_capture_on_commit_callbacks):
    add(lead, ("page.html", trial.JATS.encode()))
    text = FullText.objects.get()
    answer = lead.get("text-file", text.pk)
    assert answer.getvalue() == trial.JATS.encode()
    assert (answer["Content-Type"], answer["Content-Disposition"][:10]) == ("application/octet-stream", "attachment")
    assert (
        site_admin.get("text-file", text.pk).status_code,
        Client().get(lead.url("text-file", text.pk)).status_code,
    ) == (404, 302)
    with django_capture_on_commit_callbacks(execute=True):
        lead.post("remove-text", text.pk)
    assert not Path(text.file.path).exists()


def test_an_exclusion_needs_a_reason_and_the_note_outlives_the_refusal(lead, sought):
    record = sought[0].pk
    page = judge_text(lead, record, "exclude", note="A long thought").text
    assert "needs a reason" in page and "A long thought" in page
    judge_text(lead, record, "exclude", reason="Wrong outcome")
    [row] = lead.export(text="exclude")
    assert (row["decision"], row["full_text_reason"]) == ("include", "Wrong outcome")
    lead.post("undo-text", token=uuid.uuid4())
    assert text_status(record) == "unread"


def test_an_undo_that_arrives_late_spares_a_later_decision(lead, sought):
    first, second = (record.pk for record in sought[:2])

    def undo_on(record):
        return re.search(r'formaction="([^"]*)"', lead.get("text", record).text)[1]

    judge_text(lead, first, "include")
    late = undo_on(second)
    judge_text(lead, second, "include")
    page = lead.client.post(late, {"token": uuid.uuid4()}, follow=True).text
    assert (text_status(first), text_status(second)) == ("include", "include")
    assert "Nothing was taken back" in page
    prompt, token = undo_on(first), uuid.uuid4()
    for _ in range(2):
        assert "You took back" in lead.client.post(prompt, {"token": token}, follow=True).text
    assert (text_status(first), text_status(second)) == ("include", "unread")


def opened_text(person, record):
    """Calling what it returns presses a button on the page as it was."""
    shown = dict(re.findall(r'name="(token|record|latest|overrules)" value="([^"]*)"', person.get("text", record).text))
    return lambda **button: person.post("text", record, **shown, **button)


def test_a_vote_that_arrives_late_never_replaces_a_newer_one(lead, reviewer, sought):
    record = sought[0].pk
    late, prompt = opened_text(lead, record), opened_text(lead, record)
    prompt(reason="Wrong outcome")
    page = late(choice="include", note="From the train").text
    assert "you have made a newer decision" in page and "From the train" in page
    assert (text_status(record), lead.project.decisions.filter(stage="text").count()) == ("exclude", 1)
    opened_text(lead, record)(choice="include")
    assert "You chose" in prompt(reason="Wrong outcome").text  # A repeat, whose first answer was lost.
    assert text_status(record) == "include"

    late = opened_text(lead, other := sought[1].pk)
    add(reviewer, ("found.xml", article("Any title")), record=other)
    assert "has a file by now" in late(choice="unretrieved").text
    assert text_status(other) == "unread"


def test_a_lead_rules_beside_the_votes_and_goes_back_to_the_conflicts(lead, reviewer, sought):
    judge_text(reviewer, record := sought[0].pk, "maybe", note="Is it blind?")
    assert "Is it blind?" in lead.get("text", record).text.split('class="choices"')[0]
    assert "Nothing to resolve" in opened_text(lead, record)(choice="include").text
    assert text_status(record) == "include"


def test_a_file_with_no_title_is_shown_by_its_opening_and_offered_the_record_that_is_like_it(lead, sought):
    add(lead, ("1.txt", f"Abstract\n\n{sought[1].abstract}".encode()))
    page = lead.get("match-text", FullText.objects.get().pk).text
    assert sought[1].abstract[:40] in page
    assert re.search(r'name="record" value="(\d+)"', page)[1] == str(sought[1].pk)


def test_not_retrieved_needs_no_second_vote_and_ends_when_the_file_comes(lead, reviewer, sought, dual):
    judge_text(lead, record := sought[0].pk, "unretrieved")
    assert text_status(record) == "unretrieved"
    add(reviewer, ("found.xml", article("Any title")), record=record)
    assert text_status(record) == "unread"


def test_reviewers_start_apart_and_then_give_second_votes(lead, reviewer, sought, dual):
    def next_for(person):
        return int(person.get("next-text").url.split("/")[-2])

    first = next_for(lead)
    assert next_for(reviewer) != first
    judge_text(lead, first, "exclude", reason="Wrong outcome")
    assert next_for(reviewer) == first != next_for(lead)
    judge_text(reviewer, first, "exclude", reason="Wrong population")
    assert "needs a reason" in lead.rule("text", "exclude").text
    lead.rule("text", "exclude", reason="Wrong population")
    assert lead.export(text="exclude")[0]["full_text_reason"] == "Wrong population"


def test_a_record_that_leaves_full_text_keeps_its_decision_for_its_return(lead, sought):
    judge_text(lead, record := sought[0].pk, "include")
    lead.decide(record, "exclude")
    assert included_studies(lead.project) == []
    lead.undo()
    assert included_studies(lead.project) == [[record]]


def test_linked_reports_are_one_study(lead, sought):
    ids = [record.pk for record in sought]
    for record in ids:
        judge_text(lead, record, "include")
    lead.post("study", ids[0], record=ids[1])
    lead.post("study", ids[2], record=ids[1])
    assert included_studies(lead.project) == [ids]
    lead.post("study", ids[1], unlink="")
    assert included_studies(lead.project) == [[ids[0], ids[2]], [ids[1]]]
    assert "3 included, of 2 studies" in lead.text("texts")


def test_a_merge_carries_the_file_the_decision_and_the_link_and_gives_them_back(lead, sought):
    add(lead, ("a.xml", trial.JATS.encode()))
    twin, (other, _, record) = lead.records()[4].pk, [each.pk for each in sought]
    for each in (record, other):
        judge_text(lead, each, "include")
    lead.post("study", record, record=other)
    judge(lead.member, (twin, record), same=True)
    assert (included_studies(lead.project), "Pain at rest" in lead.text("text", twin)) == ([[other, twin]], True)
    judge(lead.member, (twin, record), same=False)
    assert (included_studies(lead.project), text_status(twin)) == ([[other, record]], "unread")


@pytest.fixture
def asked(lead, sought, endpoint, server):
    """The server will find the first criterion unmet in a table, and make up a quote for the second."""
    lead.post("criteria", title="Music", question=QUESTION, inclusion="Pain above 6\nAdults", reasons="Other")
    add(lead, ("a.xml", trial.JATS.encode()))
    said = {
        "1": {"quote": "pain at rest 5.1 (1.2)", "answer": "not met"},
        "2": {"quote": "all adults", "answer": "met"},
    }
    server.script = lambda record: completion(json.dumps(said))
    server.requests.clear()
    return lambda: lead.post("assess", seal=re.search(r'"seal" value="(\w+)"', lead.text("assess"))[1])


def test_the_llm_answers_with_checked_quotes_once_a_lead_starts_it(lead, reviewer, sought, server, asked):
    lead.post("assess", seal="not what was shown")
    assert "1 full text will go" in lead.text("assess") and not server.requests
    asked()
    page = reviewer.text("text", sought[2].pk)
    anchor = re.search(r'href="#([\w-]+)"><q dir="auto">Pain at rest \| 5.1', page)[1]
    assert f'id="{anchor}"><mark class="quoted">Pain at rest</mark>' in page
    assert "Not reported</span> Adults" in page and 'name="reason" value="Not met: Pain above 6' in page
    assert (text_status(sought[2].pk), len(server.requests)) == ("unread", 1)
    assert "nothing more to send" in lead.text("assess")


def test_as_second_reviewer_it_is_hidden_until_the_vote(lead, reviewer, sought, asked):
    lead.post("choose-modes", abstract="single", text="ai")
    record = sought[2].pk
    assert "would settle it alone" in reviewer.text("text", record)
    asked()
    assert "quoted" not in (page := reviewer.text("text", record)) and "would settle it alone" not in page
    judge_text(reviewer, record, "include")
    assert (text_status(record), "quoted" in lead.text("text", record)) == ("conflict", True)


def test_a_failure_is_no_vote_and_can_be_asked_again(lead, sought, server, asked):
    lead.post("choose-modes", abstract="single", text="ai")
    server.script, working = (lambda record: error(401)), server.script
    asked()
    assert "did not accept the API key" in lead.text("assess")
    lead.post("assess", stop="")
    server.script = lambda record: completion("No JSON")
    asked()
    assert "1 document: " in lead.text("assess")
    assert Assessment.objects.get().include is None
    server.script = working
    asked()
    assert "answered on 1 document" in lead.text("assess")
