from tests.screening.team import QUESTION


def test_a_new_project_suggests_highlights_and_leads_to_import(lead):
    page = lead.client.post(
        "/projects/new/", {"title": "Walks", "question": "Does walking lower pressure?"}, follow=True
    )
    assert page.request["PATH_INFO"].endswith("/import/")
    assert page.context["project"].include_terms == ["walking*", "lower*", "pressure*"]


def test_only_a_change_to_the_criteria_makes_a_new_version(lead, project):
    lead.post(
        "criteria", title="Renamed", question=QUESTION, reasons="Too old\r\n\r\nToo small", include_terms="a; b,c"
    )
    project.refresh_from_db()
    assert (project.reasons, project.include_terms) == (["Too old", "Too small"], ["a", "b", "c"])
    assert project.criteria_versions.count() == 1
    lead.post("criteria", title="Renamed", question=QUESTION, inclusion="Trials")
    assert [version.inclusion for version in project.criteria_versions.order_by("pk")] == ["", "Trials"]


def test_new_criteria_reorder_the_queue(lead, records):
    lead.post("criteria", title="Scent", question="Lavender aromatherapy")
    first = lead.fit.review.ids[lead.fit.queue[0]]
    assert "lavender" in next(record for record in records if record.pk == first).title.lower()


def test_there_are_only_nine_reason_keys(lead):
    assert "the most is 9" in lead.post("criteria", title="T", question="Q", reasons="\n".join("abcdefghij")).text


def test_a_criterion_with_its_own_number_gets_no_bullet(lead):
    lead.post("criteria", title="Music", question="Why?", inclusion="1. Adults\n18 weeks or longer")
    assert "<li class=marked>1. Adults</li><li>18 weeks or longer</li>" in lead.text("screen")
