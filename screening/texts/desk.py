"""Reading one full text beside the criteria, and deciding on it."""

import time
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from llm.findings import Finding
from screening.documents.document import Place
from screening.documents.showing import shown
from screening.kept import acknowledged
from screening.models import Assessment, Decision, FullText, Member, Mode, Record, Stage
from screening.models.records import DISPUTED
from screening.projects.access import for_members, page
from screening.queue import deciding
from screening.queue.blinding import OPEN, visible
from screening.queue.cards import Card
from screening.queue.forms import UndoForm
from screening.queue.settling import histories, standing_decisions
from screening.records.rows import Row, rows
from screening.records.search import own_votes
from screening.templatetags.figures import shortened
from screening.texts.files import named, text_of
from screening.texts.order import awaiting, reading_order
from screening.texts.plans import assessments
from screening.texts.studies import sister_reports
from screening.texts.voting import TextForm, vote
from screening.validation import Refused, cleaned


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
    record = found.duplicate_of_id or record_id
    [row] = rows(member, None, [record])
    if request.method == "POST":
        values = cleaned(TextForm(request.POST))
        values["record"] = record_id
        try:
            decision = vote(member, **values)
        except Refused as error:
            messages.error(request, str(error))
        else:
            messages.success(request, _saved(decision))
            if row.text_decision in DISPUTED and member.is_lead:
                return redirect(f"{reverse('conflicts', args=[project.pk])}?stage={Stage.TEXT}")
            return redirect("next-text", project.pk)
    if not row.text_decision:
        return redirect("record", project.pk, record)
    return page(request, member, "texts/desk.html", **_desk(request, member, row))


def _saved(decision: Decision) -> str:
    reason = f" ({shortened(decision.reason, 50)})" if decision.reason else ""
    return f"You chose {decision}{reason} for {named(decision.record_id)}."


def _desk(request: HttpRequest, member: Member, row: Row) -> dict[str, Any]:
    project, record = member.project, row.record.pk
    history = histories(visible(member).select_related("reviewer"), [record])[record, Stage.TEXT]
    standing, own = standing_decisions(history), [each for each in history if each.reviewer_id == member.user_id]
    own_vote = next((each for each in standing if each in own), None)
    note = next((each.note for each in reversed(own) if not each.undoes_id), "")
    is_open, file = row.text_decision in OPEN, text_of(project, record)
    answered = assessments(project).filter(text=file).exclude(answered_at=None).first() if file else None
    ai_is_second = project.text_mode == Mode.AI
    hidden = (project.hide_verdicts or ai_is_second) and is_open and not own_vote
    upload = row.record.texts.defer("content").order_by("pk").last()
    return {
        "row": row,
        "card": Card(project, row.record, None, request.POST.get("note", note)),
        "criteria": project.criteria,
        "left": awaiting(member).count(),
        "history": history,
        "standing": standing,
        "other_reasons": list({each.reason: None for each in standing if each.reason not in ("", *project.reasons)}),
        "rules": member.is_lead and not is_open and any(each != own_vote for each in standing),
        "alone": ai_is_second and is_open and (answered is None or answered.include is None),
        "latest": own[-1].pk if own else 0,
        "to_undo": own_votes(member, Stage.TEXT).order_by("pk").values_list("pk", flat=True).last(),
        "sisters": Record.objects.filter(pk__in=sister_reports(project, record)).only("title"),
        "upload": upload,
        "busy": bool(upload and upload.state == FullText.State.WAITING),
        "opened": int(time.time()),
        **(_file(file, None if hidden else answered, request.GET.get("view")) if file else {}),
    }


def _file(file: FullText, assessment: Assessment | None, view: str | None) -> dict[str, Any]:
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
        "suggested": next((each.as_reason for each in findings if each.excludes), ""),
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
    messages.success(request, f"You took back your “{undone}” on this report.")
    return redirect("text", member.project_id, undone.record_id)
