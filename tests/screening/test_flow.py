"""The flow diagram's counts, held against the export after any sequence of steps."""

import random
import uuid
from collections import Counter
from contextlib import suppress

import pytest

from screening.duplicates.judging import judge
from screening.models import Pair, Record, Stage, Upload
from screening.queue.deciding import decide
from screening.reports.counting import flow_of
from screening.texts.studies import link
from screening.validation import Refused
from tests.screening.team import STUDIES, ris, work
from tests.screening.test_texts import add, article

# Each file shares two records with the next.
FILES = [(f"search-{start}.ris", ris(STUDIES[start : start + 6])) for start in (0, 4, 8)]


def at_text(person, record, choice, reason=""):
    decide(person.member, token=uuid.uuid4(), record=record, stage=Stage.TEXT, choice=choice, reason=reason)


def one_of(items, number):
    return [items[number % len(items)].pk] if items else []


def take(step, number, lead, reviewer):
    project, person, records = lead.project, (lead, reviewer)[number % 2], lead.records()
    uploads = list(project.uploads.filter(state=Upload.State.IMPORTED))
    sought = list(Record.objects.sought(project))
    match step:
        case "import":
            lead.upload(FILES[number % len(FILES)])
        case "withdraw":
            for upload in one_of(uploads, number):
                lead.post("withdraw", upload)
        case "earlier":
            project.uploads.filter(pk__in=one_of(uploads, number)).update(earlier=True)
        case "include" | "exclude" | "maybe":
            for record in one_of(records, number // 2):
                person.decide(record, step)
        case "text include" | "text exclude" | "text unretrieved":
            for record in one_of(sought, number // 2):
                at_text(person, record, step.split()[1], "Wrong outcome" if "exclude" in step else "")
        case "undo":
            person.undo()
        case "merge" if len(records) > 1:
            judge(lead.member, (records[0].pk, *one_of(records[1:], number)), same=True)
        case "part":
            for pair in one_of(list(project.pairs.filter(state=Pair.State.MERGED)), number):
                lead.post("judge", pair)
        case "link" if len(sought) > 1:
            link(lead.member, sought[0].pk, *one_of(sought[1:], number))
        case "target":
            lead.post("apply-target", target=70 + number)
        case "finish":
            work()
            lead.post("finish", explanation="Out of time")
        case "reopen":
            lead.post("reopen")


STEPS = [
    *("import", "withdraw", "earlier", "undo", "merge", "part", "link", "target", "finish", "reopen", "maybe"),
    *["import", "include", "include", "exclude", "text include", "text exclude", "text unretrieved"] * 2,
]


def check(flow, lead):
    stages = flow.stages()
    for (stage, left), onward in zip(
        stages, [*(each.count for each, _ in stages[1:]), flow.included_reports], strict=True
    ):
        assert stage.count == sum(line.count for line in left) + onward
    assert min(count for _, count in flow.rows()) >= 0
    assert flow.total_reports == flow.previous_reports + flow.included_reports >= flow.total_studies
    assert flow.total_reports == Record.objects.included(lead.project).count()
    if not flow.updated:
        decided = Counter((row["decision"], row["decided_by"]) for row in lead.export())
        assert flow.identified == Record.objects.imported(lead.project).count()
        assert flow.duplicates == Record.objects.imported(lead.project).exclude(duplicate_of=None).count()
        assert (flow.excluded_by_people, flow.excluded_by_automation) == (
            decided["exclude", "person"],
            decided["exclude", "AI"],
        )
        assert flow.sought == decided["include", "person"] + decided["include", "AI"]


@pytest.mark.parametrize("seed", range(6))
def test_the_counts_add_up_after_any_sequence_of_steps(lead, reviewer, seed):
    chance = random.Random(seed)
    assert lead.post("choose-modes", abstract="single" if seed % 3 else "dual", text="single").status_code == 200
    for step in ["import", "include", "include", *chance.choices(STEPS, k=30)]:
        with suppress(Refused):
            take(step, chance.randrange(26), lead, reviewer)
        check(flow_of(lead.project), lead)


def test_what_the_ai_excludes_is_counted_apart_and_only_once_screening_is_finished(lead, records):
    lead.post("apply-target", target=70)
    lead.screen_until(lambda fit: fit.evidence.can_finish)
    before = flow_of(lead.project)
    lead.post("finish")
    after = flow_of(lead.project)
    assert (before.excluded_by_automation, after.awaiting_screening) == (0, 0)
    assert after.excluded_by_automation == before.awaiting_screening > 0
    check(after, lead)


@pytest.mark.parametrize("earlier_first", [True, False])
def test_an_update_counts_only_what_the_previous_version_did_not_have(lead, earlier_first):
    old, new = FILES[:2]
    for file in (old, new) if earlier_first else (new, old):
        lead.upload(file)
    lead.project.uploads.filter(name=old[0]).update(earlier=True)
    ids = {record.title: record.pk for record in lead.records()}
    first, shared, follow_up, novel = (ids[STUDIES[at][0].title] for at in (0, 4, 7, 8))
    for record in first, shared, follow_up, novel:
        lead.decide(record, "include")
        at_text(lead, record, "include")
    link(lead.member, first, follow_up)
    flow = flow_of(lead.project)
    assert (flow.identified, flow.duplicates, flow.screened) == (6, 2, 4)
    assert (flow.previous_studies, flow.included_studies, flow.total_studies) == (2, 1, 3)
    assert (flow.previous_reports, flow.included_reports, flow.total_reports) == (2, 2, 4)


def test_merging_a_report_of_each_makes_two_studies_one(lead, few):
    for record in few[:4]:
        lead.decide(record, "include")
        at_text(lead, record, "include")
    link(lead.member, few[0], few[2])
    link(lead.member, few[1], few[3])
    judge(lead.member, (few[0], few[1]), same=True)
    flow = flow_of(lead.project)
    assert (flow.total_studies, flow.total_reports) == (1, 3)


def test_a_report_is_assessed_once_it_has_a_readable_file_or_a_vote(lead, few):
    for record in few[:5]:
        lead.decide(record, "include")
    add(lead, ("good.xml", article("Socks")), record=few[0])
    add(lead, ("broken.pdf", b"%PDF-1.7 and no more"), record=few[1])
    at_text(lead, few[2], "unretrieved")
    at_text(lead, few[3], "exclude", "Wrong outcome")
    flow = flow_of(lead.project)
    assert (flow.sought, flow.not_retrieved, flow.awaiting_retrieval) == (5, 1, 2)
    assert (flow.assessed, flow.awaiting_assessment) == (2, 1)
