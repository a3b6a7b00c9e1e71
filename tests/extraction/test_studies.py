"""Which studies count, and that nothing entered is lost when that changes."""

import io
import uuid

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from extraction.models import Article, Detail, Entry, Outcome, Report
from extraction.studies.listing import trials
from screening.duplicates.judging import judge
from screening.models import Record
from screening.reports.counting import flow_of
from screening.reports.report import report
from screening.texts.studies import link, unlink
from tests.extraction.desk import (
    add_outcome,
    add_trials,
    analysis,
    article,
    counts,
    enter,
    extract_something,
    inputs,
    read,
    result,
    save_form,
)
from tests.screening.team import STUDIES, ris, work
from tests.screening.test_flow import at_text


def decide(lead, record, choice, **more):
    lead.post("text", record, record=record, token=uuid.uuid4(), choice=choice, **more)


def include(lead, *records):
    lead.bulk("include", records)
    for record in records:
        decide(lead, record, "include")


def events(outcome):
    return sorted(row.study.events1 for row in analysis(outcome).rows)


@pytest.fixture
def entered(lead, few):
    """An outcome, with numbers entered for the first two records."""
    include(lead, *few[:2])
    outcome = add_outcome(lead)
    for at, trial in enumerate(trials(lead.project), 1):
        enter(lead, outcome, str(trial), **counts(at))
    return outcome


def test_the_abstract_serves_until_there_is_a_full_text(lead, few):
    abstract = "Shivering occurred in 5 of 40 patients with warm socks and in 11 of 50 patients with usual care."
    Record.objects.filter(pk=few[0]).update(abstract=abstract)
    include(lead, few[0])
    outcome = add_outcome(lead)
    read(lead, outcome)
    assert result(outcome).summary == "5/40 v 11/50"
    lead.post("add-texts", record=few[0], files=[SimpleUploadedFile("a.txt", article("Oslo"))])
    work()
    read(lead, outcome)
    assert result(outcome).summary == "8/40 v 20/50"


@pytest.mark.parametrize("how", ["merged", "linked"])
def test_joined_reports_count_once_and_parting_them_gives_each_its_numbers_back(lead, few, entered, how):
    judge(lead.member, (few[0], few[1]), same=True) if how == "merged" else link(lead.member, few[0], few[1])
    assert result(entered).state == "conflict"
    enter(lead, entered, **counts(1))
    assert events(entered) == [1]
    judge(lead.member, (few[0], few[1]), same=False) if how == "merged" else unlink(lead.member, few[1])
    assert events(entered) == [1, 2]


def test_an_excluded_study_leaves_the_analysis_and_returns_with_its_numbers(lead, few, entered):
    decide(lead, few[0], "exclude", reason="Wrong outcome")
    assert events(entered) == [2]
    assert "no longer included" in lead.text("extract")
    assert ",no," in lead.text("export-entries")
    decide(lead, few[0], "include")
    assert events(entered) == [1, 2]


def test_numbers_follow_the_copy_that_is_left_when_an_import_is_taken_back(lead):
    lead.upload(("first.ris", ris(STUDIES[:1])), ("second.ris", ris(STUDIES[1:2])))
    first, second = lead.records()
    include(lead, second.pk)
    judge(lead.member, (first.pk, second.pk), same=True)
    outcome = add_outcome(lead)
    enter(lead, outcome, **counts(3))
    lead.post("withdraw", first.upload_id)
    assert [trial.records for trial in trials(lead.project)] == [[second]]
    assert events(outcome) == [3]


def test_a_trial_added_directly_is_not_counted_beside_its_record_or_itself(lead, few):
    Record.objects.filter(pk=few[0]).update(title="Warm socks in Oslo: an invented trial")
    add_trials(lead, Oslo=article("Oslo"), Lima=article("Lima"), Again=article("Lima") + b"\n")
    assert "is the same as Oslo.txt" in add_trials(lead, Copy=article("Oslo")).text
    outcome = add_outcome(lead)
    enter(lead, outcome, "Oslo", **counts(3))
    include(lead, few[0])
    assert [len(trial.articles) for trial in trials(lead.project)] == [1, 2]
    assert events(outcome) == [3]
    assert "Again has the same file, DOI or title" in lead.text("extract")
    lead.post("change-trial", Report.objects.get(name="Again").pk, apart="yes")
    assert len(trials(lead.project)) == 3


def test_files_under_one_name_are_one_study(lead):
    lead.post("add-trials", name="Both", files=[SimpleUploadedFile(f"{each}.txt", article(each)) for each in "AB"])
    assert [(str(trial), len(trial.articles)) for trial in trials(lead.project)] == [("Both", 2)]


def test_setting_aside_and_removing_a_document_lose_no_numbers(lead):
    add_trials(lead, Oslo=article("Oslo"))
    outcome, report = add_outcome(lead), Report.objects.get()
    read(lead, outcome)
    enter(lead, outcome)
    assert b"".join(lead.get("article-file", Article.objects.get().pk).streaming_content) == article("Oslo")
    lead.post("remove-article", Article.objects.get().pk)
    lead.post("change-trial", report.pk)
    lead.post("hide-outcome", outcome.pk)
    assert (events(outcome), lead.get("analysis", outcome.pk).status_code) == ([], 404)
    lead.post("change-trial", report.pk, back="")
    lead.post("hide-outcome", outcome.pk, back="")
    assert result(outcome).figures["events1"].quote == "Shivering, n (%) | Warm socks (n = 40): 8 (20.0)"


def test_a_scan_is_reported_as_one(lead):
    scan = io.BytesIO()
    Image.new("L", (200, 200), "gray").save(scan, "PDF")
    add_trials(lead, Scan=scan.getvalue())
    outcome = add_outcome(lead)
    read(lead, outcome)
    assert (result(outcome).state, "scan" in result(outcome).reason) == ("missing", True)
    assert "This PDF is a scan" in lead.text("result", outcome.pk, result(outcome).trial.key)


def test_a_file_that_cannot_be_read_says_why(lead):
    add_trials(lead, Photo=b"\x89PNG....")
    assert "Photo.txt was refused. The file is an image." in lead.text("extract")


def test_characteristics_give_subgroups_and_judgements_a_plot(lead, reviewer, entered):
    save_form(lead, **{"characteristic-5-label": "Dose", "characteristic-5-options": "Low; High"})
    dose, domain = (lead.project.items.get(label=label) for label in ("Dose", "Missing outcome data"))
    assert lead.get("bias-figure", "svg").status_code == 404
    for trial, level in zip(trials(lead.project), ("Low", "High"), strict=True):
        shown = inputs(lead.get("trial", trial.key)) | {f"item{dose.pk}": "", f"item{domain.pk}": ""}
        lead.post("trial", trial.key, **shown | {f"item{dose.pk}": level})
        # Their page was open meanwhile, and still has no dose.
        reviewer.post("trial", trial.key, **shown | {f"item{domain.pk}": "high", "name": f"<b>{level}</b> 2020"})
    assert b"High risk" in lead.get("bias-figure", "svg").content
    lead.post("keep-analysis", entered.pk, measure="OR", method="peto", subgroups=dose.pk)
    assert [group.name for group in analysis(entered).subgroups] == ["High", "Low"]
    for page in (lead.text("report"), lead.text("analysis", entered.pk)):
        assert "Fixed effect (Peto)" in page
        assert "Test for subgroup differences" in page
        assert "<b>Low" not in page
    assert "Missing outcome data,High risk" in lead.text("export-studies")


def test_every_download_and_a_method_that_does_not_suit(lead, entered):
    starts = {
        ("forest", "pdf"): b"%PDF",
        ("funnel", "png"): b"\x89PNG",
        ("data", "xlsx"): b"PK",
        ("data", "csv"): b"study",
    }
    for names, start in starts.items():
        assert lead.get("analysis-file", entered.pk, *names).content.startswith(start)
    assert lead.get("analysis-file", entered.pk, "data", "svg").status_code == 404
    assert "does not suit this measure" in lead.text("analysis", entered.pk, measure="RD", method="peto")
    assert lead.post("keep-analysis", entered.pk, measure="MD", method="dl").status_code == 400


def test_an_archived_project_is_read_only_and_a_deleted_one_leaves_nothing(lead, entered, endpoint, server):
    Outcome.objects.update(name="Other")
    extract_something(lead, endpoint, server)
    key = trials(lead.project)[0].key
    lead.post("manage", step="archive")
    for page in [("result", entered.pk, key), ("trial", key), ("protocol",), ("propose", entered.pk)]:
        assert (lead.get(*page).status_code, lead.post(*page).status_code) == (200, 403)
    lead.post("manage", step="delete", title=lead.project.title)
    work()
    assert not any(model.objects.exists() for model in (Entry, Detail, Article, Outcome))


def test_a_project_of_nothing_but_added_trials_has_a_report(lead):
    lead.post("add-trials", name="Invented 2020")
    page = lead.text("report")
    assert "Invented 2020" in page
    assert "Records screened" not in page


def marked_up(title, author=""):
    byline = f'<contrib contrib-type="author"><name><surname>{author}</surname></name></contrib>' * bool(author)
    return (
        f"<article><front><article-meta><title-group><article-title>{title}</article-title></title-group>"
        f"<contrib-group>{byline}</contrib-group><pub-date><year>2020</year></pub-date></article-meta></front>"
        "<body><p>An invented trial.</p></body></article>"
    ).encode()


def test_an_added_trial_takes_the_best_name_that_its_file_gives(lead):
    files = {
        "PMC1234567": marked_up("Warm socks after surgery", "Berg"),
        "socks": marked_up("Woollen hats in the recovery room", "Berg"),
        "Lund 2019": marked_up("Blankets against the cold", "Berg"),
        "1-s2.0-S0140673-main": marked_up("Mittens for newborn infants"),
        "The scarf trial": marked_up("Scarves in intensive care"),
    }
    add_trials(lead, **files)
    names = ["Berg 2020a", "Berg 2020b", "Lund 2019", "Mittens for newborn infants", "The scarf trial"]
    assert [str(each) for each in trials(lead.project)] == names


def test_the_report_counts_every_study_that_the_synthesis_has(lead, few):
    screened = Record.objects.get(pk=few[0])
    lead.decide(screened.pk, "include")
    at_text(lead, screened.pk, "include")
    add_trials(lead, again=marked_up(screened.title), aside=article("Aside"))
    lead.post("change-trial", lead.project.reports.get(name="aside").pk)
    titles = "Warm socks after surgery", "Warm Socks After Surgery.", "Ten years on from a trial of footwear"
    lead.post("add-trials", name="Berg", files=[SimpleUploadedFile("a.xml", marked_up(each)) for each in titles])
    work()
    counts = dict(flow_of(lead.project).rows())
    assert [counts[f"{kind} identified by other methods"] for kind in ("Studies", "Reports")] == [1, 2]
    assert (counts["Studies included in review"], len(trials(lead.project))) == (2, 2)
    assert counts["Reports of included studies"] == 3
    page = lead.text("report")
    assert "The review includes 2 studies, in 3 reports" in page and "Berg. Ten years on" in page


def test_the_report_keeps_about_the_right_room_for_each_figure(lead, few):
    add_trials(lead, **{name: article(name, events1=len(name)) for name in ("Oslo", "Bergen", "Quito")})
    read(lead, add_outcome(lead))
    lead.post("trial", trials(lead.project)[0].key, name="Bergen", **{f"item{lead.project.items.last().pk}": "low"})
    pictures = [part for section in report(lead.member) for part in section.parts if part.kind == "picture"]
    assert len(pictures) >= 4
    for picture in pictures:
        assert picture.size == pytest.approx(tuple(72 * picture.draw().get_size_inches()), rel=0.25), picture.caption


def test_the_risk_of_bias_is_judged_study_after_study_even_before_there_is_an_outcome(lead, few):
    for record in few[:2]:
        lead.decide(record, "include")
        at_text(lead, record, "include")
    first, second = trials(lead.project)
    assert "Randomisation process" in lead.text("trial", first.key)
    low = {f"item{each.pk}": "low" for each in lead.project.items.filter(kind="domain")}
    assert f"<h1>{second}</h1>" in lead.post("trial", first.key, name=str(first), onward="", **low).text
    assert lead.text("extract").count("Judge the risk of bias") == 1
    assert "<h1>Synthesis</h1>" in lead.post("trial", second.key, name=str(second), onward="", **low).text


def test_a_team_that_reads_in_pairs_extracts_in_pairs(lead, reviewer):
    lead.post("choose-modes", abstract="single", text="dual")
    add_trials(lead, Oslo=article("Oslo"))
    read(lead, outcome := add_outcome(lead))
    enter(lead, outcome)
    assert result(outcome).state == "pending"
    assert ["Check the next" in each.text("extract") for each in (lead, reviewer)] == [False, True]


def test_an_added_trial_that_is_also_at_full_text_is_counted_once(lead, few):
    record = Record.objects.get(pk=few[0])
    lead.decide(record.pk, "include")
    add_trials(lead, again=marked_up(record.title))
    work()
    at_text(lead, record.pk, "exclude", reason="Wrong design")
    flow = flow_of(lead.project)
    assert (flow.other_studies, flow.included_studies) == (0, 0)
    assert "found by the searches and not included at full text" in lead.text("report")
