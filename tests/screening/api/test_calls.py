import uuid

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext

from screening.jobs.requests import request_refit
from screening.models import Decision
from screening.projects.changes import create_project
from screening.queue.settling import settle
from tests.screening.api.calling import Caller
from tests.screening.team import STUDIES, ris, work


@pytest.fixture
def api(lead):
    return Caller(lead)


def upload(api, name, content, path="/imports", **more):
    answer = api.client.post(api.url(path), {"file": SimpleUploadedFile(name, content), **more})
    work()
    return api.get(f"{path}/{answer.json()['id']}").json()


def test_a_review_from_its_criteria_to_its_archive(api):
    made = api.send("POST", "/api/projects", title="Sleep", question="Does music help?")
    api.base = f"/api/projects/{made.json()['id']}"
    assert (
        api.send("PUT", "/criteria", question="Music?", inclusion="Adults").json()["criteria"]["inclusion"] == "Adults"
    )
    done = upload(api, "a.ris", ris(STUDIES[:7]), source="PubMed", searched_on="2020-01-31")
    assert (done["state"], done["record_count"], done["searched_on"]) == ("imported", 7, "2020-01-31")
    assert "same file" in upload(api, "b.ris", ris(STUDIES[:7]))["cause"]
    first, second = api.cards()
    assert api.cards() == [first, second]
    api.decide(first["id"], "include")
    assert api.cards()[0] == second
    assert api.decide(first["id"], "exclude", stage="text").status_code == 409
    api.decide(first["id"], "exclude", stage="text", reason="Children")
    work()
    [record] = api.get("/records", status="include").json()["items"]
    assert (record["id"], record["my_vote"], record["full_text_decision"]) == (first["id"], "include", "exclude")
    assert api.get("/recall").json()["evidence"]["found"] == 1
    assert api.get("/export.ris", status="include").getvalue().count(b"TY  - ") == 1
    assert api.send("DELETE", f"/imports/{done['id']}").status_code == 409
    copy = upload(api, "a.zip", api.get("/archive.zip").getvalue(), "/api/archives")["project_id"]
    assert api.get(f"/api/projects/{copy}").json()["counts"] == api.get().json()["counts"]


def test_an_unclear_table_asks_for_its_columns_and_can_be_taken_back(api):
    asking = upload(api, "a.csv", b"x,y\nMusic for sleep,It helped\nMusic for pain,It did not\n")
    assert (asking["state"], asking["header"]) == ("asking", ["x", "y"])
    path = f"/imports/{asking['id']}"
    assert "title" in api.send("PUT", f"{path}/columns", title="z").json()["fields"]
    api.send("PUT", f"{path}/columns", title="x", abstract="y")
    work()
    assert api.get("/records", q="PAIN").json()["items"][0]["abstract"] == "It did not"
    assert (api.send("DELETE", path).status_code, api.get("/records").json()["count"]) == (204, 0)


def test_a_decision_or_an_undo_sent_twice_counts_once(api, few):
    key, other = uuid.uuid4(), uuid.uuid4()
    api.decide(few[1], "maybe")
    first, again = (api.decide(few[0], "exclude", key=key, reason="Rats", note=" Sure\n").json() for _ in range(2))
    assert first == again
    assert [api.undo(key=other).json()["undone"] for _ in range(2)] == [first, first]
    assert [each["choice"] for each in api.get("/decisions").json()["items"]] == ["maybe", "exclude", "undo"]
    assert api.cards()[0]["id"] == few[0]


def test_a_key_cannot_be_used_for_something_else_or_to_read_anothers_vote(api, reviewer, few):
    key = uuid.uuid4()
    api.decide(few[0], "include", key=key)
    answers = [
        api.decide(few[0], "exclude", key=key),
        Caller(reviewer).decide(few[0], "include", key=key),
        api.undo(key=key),
    ]
    api.base = f"/api/projects/{api.send('POST', '/api/projects', title='B', question='?').json()['id']}"
    upload(api, "a.ris", ris(STUDIES[:3]))
    answers.append(api.decide(api.cards()[0]["id"], "include", key=key))
    assert ({each.status_code for each in answers}, Decision.objects.count()) == ({409}, 1)


def test_a_lead_settles_a_conflict_by_naming_the_votes(api, reviewer, few, dual):
    api.decide(few[0], "include")
    Caller(reviewer).decide(few[0], "exclude")
    api.decide(
        few[0], "exclude", overrules=[each["id"] for each in api.get("/decisions", record=few[0]).json()["items"]]
    )
    assert api.get(f"/records/{few[0]}").json()["decision"] == "exclude"


def test_pages_cover_every_record_once(api, few):
    pages = [api.get("/records", size=5, page=page).json() for page in (1, 2, 3, 4)]
    assert [each["id"] for page in pages for each in page["items"]] == few
    assert [(page["count"], page["next_page"]) for page in pages] == [(12, 2), (12, 3), (12, None), (12, None)]


def test_bad_input_is_refused_in_json_with_its_cause(api, few):
    decisions = api.url("/decisions")
    for answer, status, words in [
        (api.get("/records", size=501), 422, "size: "),
        (api.get("/records", status="included"), 422, "status: Use one of: unsettled, unread, "),
        (api.get("/records", stauts="include"), 422, "stauts: "),
        (api.get("/records", tag="None"), 422, "no such tag"),
        (api.get("/records", q="\0"), 422, "q: "),
        (api.get(f"/records/{2**70}"), 422, "record_id: "),
        (api.get("/export.pdf"), 422, "extension: "),
        (api.get("/records/"), 404, "no such call"),
        (api.get("/queue"), 405, "Use POST"),
        (api.decide(few[0], "yes"), 422, "choice: "),
        (api.decide(few[0], "include", reason="Good"), 422, "Only an exclusion"),
        (api.decide(few[0], "include", notes="Good"), 422, "notes: "),
        (api.decide(few[0], "include", note="\0"), 422, "note: "),
        (api.decide(few[0], "include", note="\ud800"), 422, "note: "),
        (api.send("POST", "/api/projects", title="\ud800", question="?"), 422, "title: "),
        (api.decide(few[0], "include", seconds=float("inf")), 422, "seconds: "),
        (api.decide(few[0], "unretrieved"), 409, "Only a full text"),
        (api.client.post(decisions, "{", "application/json"), 400, "not valid JSON"),
        (api.client.post(decisions, "[]", "application/json"), 422, "body: "),
        (api.decide(few[0], "include", note="x" * 3_000_000), 413, "2.5 MB"),
        (api.client.post(api.url("/imports")), 422, "file: "),
    ]:
        assert (answer.status_code, words in answer.json()["detail"]) == (status, True), answer.json()
    assert not Decision.objects.exists()


def everything(caller, records):
    work()
    paths = ["", "/recall", "/decisions", "/export.csv", "/archive.zip", *(f"/records/{pk}" for pk in records)]
    paths += [f"/decisions?record={pk}" for pk in records]
    paths += [f"/records?{name}={value}" for name in ("status", "text") for value in ("include", "maybe", "unsettled")]
    paths += ["/records?sort=latest", "/records?sort=likeliest"]
    return {path: caller.client.get(caller.url(path)).getvalue() for path in paths} | {"queue": caller.cards()}


@pytest.mark.parametrize(
    ("viewer", "choice", "blind"), [("lead", "maybe", True), ("third", "exclude", True), ("own", "exclude", False)]
)
def test_no_call_tells_what_another_has_voted(lead, reviewer, few, dual, viewer, choice, blind):
    callers = {"lead": Caller(lead), "third": Caller(lead.colleague("Third")), "own": Caller(reviewer)}
    for name in ("lead", "third"):
        callers[name].decide(few[0], "include")
    callers["own"].decide(few[0], "include", stage="text")
    callers["own"].decide(few[1], "include")
    if viewer == "third":  # A reviewer cannot tell two maybes from a conflict either.
        callers["third"].decide(few[2], "maybe")
        callers["own"].decide(few[2], "maybe")
    before = everything(callers[viewer], few[:3])
    Decision.objects.filter(reviewer=reviewer.user).update(choice=choice, reason="Another", note="Another")
    settle(few)
    request_refit(lead.project)
    assert (everything(callers[viewer], few[:3]) == before) is blind


def test_hidden_verdicts_are_hidden_here_too(lead, reviewer, records):
    lead.screen_until(lambda fit: fit.calibrator)
    api = Caller(reviewer)

    def said():
        work()
        cards, unread = api.cards(), api.get("/records", status="unread").json()["items"]
        lanes = api.get("/records", lane="doubtful").status_code == 200
        return {any(any(each["ai"].values()) for each in some) for some in (cards, unread)} | {
            bool(cards[0]["lane"]),
            lanes,
        }

    assert said() == {True}
    lead.post("lanes", order="doubtful", hide_verdicts="on")
    assert said() == {False}


def test_no_call_needs_more_queries_for_more_rows(api, lead, few):
    def queries():
        work()
        counts = {}
        for path in ("/api/projects", "", "/imports", "/records", "/decisions", "/recall"):
            api.get(path)
            with CaptureQueriesContext(connection) as captured:
                assert api.get(path).status_code == 200
            counts[path] = len(captured)
        return counts

    api.decide(few[0], "include")
    before = queries()
    create_project(owner=lead.user, title="Other", question="Why?")
    lead.upload(("more.ris", ris(STUDIES[12:40])))
    for name, record in zip("ABC", few[1:], strict=False):
        lead.colleague(name).decide(record, "exclude")
    assert queries() == before
