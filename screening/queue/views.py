"""The screening page. Its requests answer with the cards that refill the reviewer's hand."""

from typing import Any

from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.http import require_POST
from django_htmx.http import trigger_client_event

from screening.jobs.requests import unfinished
from screening.models import Job, Member, Record, Stage
from screening.projects.access import for_members, page
from screening.projects.progress import recent_tally, standing_finish, tally
from screening.queue import deciding
from screening.queue.blinding import as_seen
from screening.queue.cards import Card, cards
from screening.queue.dealing import Deal, deal
from screening.queue.forms import CardForm, CardUndoForm, HandForm
from screening.queue.head import stored_head
from screening.validation import cleaned


@for_members
def screen(request: HttpRequest, member: Member) -> HttpResponse:
    dealt = _deal(member)
    shown = cards(member.project, dealt.new)
    return _answer(request, member, "queue/screen.html", shown, criteria=member.project.criteria)


@require_POST
@for_members
def refill(request: HttpRequest, member: Member) -> HttpResponse:
    return _refilled(request, member, _deal(member, **cleaned(HandForm(request.POST))))


@require_POST
@for_members
def decide(request: HttpRequest, member: Member) -> HttpResponse:
    decision, hand = cleaned(CardForm(request.POST)), cleaned(HandForm(request.POST))
    try:
        with transaction.atomic():  # One commit, so one wait for the disk.
            deciding.decide(member, **decision)
            dealt = _deal(member, **hand)
    except Record.DoesNotExist:
        raise Http404 from None
    return _refilled(request, member, dealt)


@require_POST
@for_members
def undo(request: HttpRequest, member: Member) -> HttpResponse:
    undone = deciding.undo(member, **cleaned(CardUndoForm(request.POST)))
    shown = cards(member.project, [deciding.served_as(undone)], undone.note) if undone else []
    return _answer(request, member, "queue/refill.html", shown, undoing=True, undone=undone)


def _deal(member: Member, **held: list[int]) -> Deal:
    closed = member.project.archived or standing_finish(member.project)
    return Deal([], held.get("hand", [])) if closed else deal(member, **held)


def _refilled(request: HttpRequest, member: Member, dealt: Deal) -> HttpResponse:
    response = _answer(request, member, "queue/refill.html", cards(member.project, dealt.new))
    return trigger_client_event(response, "gone", {"records": dealt.gone}) if dealt.gone else response


def _answer(request: HttpRequest, member: Member, template: str, shown: list[Card], **context: Any) -> HttpResponse:
    project = member.project
    counts = as_seen(member, Stage.ABSTRACT, (recent_tally if shown else tally)(project))
    head = stored_head(project)
    context |= {"cards": shown, "tally": counts, "can_finish": head.can_finish, "goal": head.goal(counts)}
    if not shown:  # The hand may be about to run out, and the page must say why.
        context |= {
            "finish": standing_finish(project),
            "jobs": unfinished(project).filter(kind__in=[Job.Kind.IMPORT, Job.Kind.REFIT]),
        }
    return page(request, member, template, **context)
