"""Reading one full text beside the criteria, and deciding on it."""

import time
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.text import Truncator
from django.views.decorators.http import require_POST

from llm.findings import Finding
from screening.documents.document import Place
from screening.documents.showing import shown
from screening.kept import acknowledged
from screening.models import Decision, FullText, Member, Mode, Record, Stage
from screening.projects.access import for_members, page
from screening.queue import deciding
from screening.queue.blinding import OPEN, visible
from screening.queue.cards import Card
from screening.queue.forms import VOTES, SettleForm, UndoForm
from screening.queue.settling import histories, standing_decisions
from screening.records.rows import rows
from screening.records.search import own_votes
from screening.texts.files import text_of
from screening.texts.order import awaiting, reading_order
from screening.texts.plans import assessments
from screening.texts.studies import sister_reports
from screening.validation import Refused, cleaned


class TextForm(SettleForm):
    choice = forms.ChoiceField(choices=[*VOTES, (Decision.Choice.UNRETRIEVED, "")])
    opened = forms.FloatField(required=False)  # When the page was made.


class MeantForm(forms.Form):
    meant = forms.IntegerField(required=False)


@for_members
def next_text(request: HttpRequest, member: Member) -> HttpResponse:
    """The first in the member's order, or the one behind the record that they skip."""
    order, skipped = reading_order(member), request.GET.get("after")
    behind = next((at + 1 for at, pk in enumerate(order) if str(pk) == skipped), 0)
    if order[behind:]:
        return redirect("text", member.project_id, order[behind])
    return redirect("texts", member.project_id)


@acknowledged
@for_members
def text(request: HttpRequest, member: Member, record_id: int) -> HttpResponse:
    project = member.project
    found = get_object_or_404(Record.objects.imported(project).only("duplicate_of"), pk=record_id)
    if request.method == "POST":
        values = cleaned(TextForm(request.POST))
        opened = values.pop("opened")
        values.update(record=record_id, seconds=max(0, round(time.time() - opened, 1)) if opened else None)
        try:
            decision = deciding.decide(member, stage=Stage.TEXT, **values)
        except Refused as error:
            messages.error(request, str(error))
        else:
            messages.success(request, f"{decision}, saved for “{Truncator(str(decision.record)).chars(70)}”")
            return redirect("next-text", project.pk)
    [row] = rows(member, None, [record := found.duplicate_of_id or record_id])
    if not row.text_decision:
        return redirect("record", project.pk, record)
    history = histories(visible(member).select_related("reviewer"), [record])[record, Stage.TEXT]
    standing = standing_decisions(history)
    own = next((each for each in standing if each.reviewer_id == member.user_id), None)
    is_open, file = row.text_decision in OPEN, text_of(project, record)
    hidden = (project.hide_verdicts or project.text_mode == Mode.AI) and is_open and not own
    latest = row.record.texts.defer("content").order_by("pk").last()
    return page(
        request,
        member,
        "texts/desk.html",
        row=row,
        card=Card(project, row.record, None, request.POST.get("note", own.note if own else "")),
        criteria=project.criteria,
        own=own,
        left=awaiting(member).count(),
        history=history,
        standing=standing,
        rules=member.is_lead and not is_open and any(each != own for each in standing),
        last_own=own_votes(member, Stage.TEXT).order_by("pk").values_list("pk", flat=True).last(),
        sisters=Record.objects.filter(pk__in=sister_reports(project, record)).only("title"),
        latest=latest,
        busy=bool(latest and latest.state == FullText.State.WAITING),
        opened=int(time.time()),
        **(_file(member, file, hidden, request.GET.get("view")) if file else {}),
    )


def _file(member: Member, file: FullText, hidden: bool, view: str | None) -> dict[str, Any]:
    assessment = None if hidden else assessments(member.project).filter(text=file).exclude(answered_at=None).first()
    stored = assessment.findings if assessment else []
    places = [[Place(*place) for place in each.pop("places")] for each in stored]
    findings = [Finding(**each) for each in stored]
    as_pdf = file.is_pdf and (view == "pdf" or (view != "text" and not findings))
    document = None if as_pdf else file.document
    return {
        "file": file,
        "as_pdf": as_pdf,
        "document": document,
        "blocks": shown(document, [place for some in places for place in some]) if document else [],
        "assessment": assessment,
        "findings": [(each, some[0].anchor if some else "") for each, some in zip(findings, places, strict=True)],
        "more_reasons": [each.as_reason[:200] for each in findings if each.excludes],
    }


@require_POST
@acknowledged
@for_members
def undo(request: HttpRequest, member: Member) -> HttpResponse:
    undone = deciding.undo(
        member, stage=Stage.TEXT, **cleaned(UndoForm(request.POST)), **cleaned(MeantForm(request.GET))
    )
    if undone is None:
        messages.warning(request, "Nothing was taken back, as you have decided or undone something else since.")
        return redirect("texts", member.project_id)
    messages.success(request, f"Took back: {undone}.")
    return redirect("text", member.project_id, undone.record_id)
