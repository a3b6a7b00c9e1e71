"""What a lead can do from the Recall page."""

from dataclasses import replace

from django.contrib import messages
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from calibration.outlook import outlook
from calibration.sampling import calibration_sample, share_for
from screening.locks import share_project
from screening.models import Member, Project
from screening.projects.access import for_leads, page
from screening.projects.changes import change_rules
from screening.projects.progress import standing_finish
from screening.queue.head import second_looks
from screening.recall import borrowing, finishing
from screening.recall.forms import FinishForm, SampleForm, StopForm, TargetForm
from screening.recall.standing import standing
from screening.scoring.fits import latest_fit
from screening.templatetags.figures import counted, percent
from screening.validation import Refused, cleaned


@transaction.atomic
def change_while_open(request: HttpRequest, member: Member, text: str, *, detail: str = "", **fields: object) -> bool:
    """False if screening is finished. `detail` is for the trail alone."""
    share_project(member.project)
    if standing_finish(member.project):
        messages.error(request, "Screening is finished. Reopen it to change this.")
        return False
    change_rules(member, text + detail, **fields)
    messages.success(request, text)
    return True


@require_POST
@for_leads
def apply_target(request: HttpRequest, member: Member) -> HttpResponse:
    target, fit, detail = cleaned(TargetForm(request.POST))["target"], latest_fit(member.project), ""
    if fit and (threshold := outlook(fit, target).threshold) is not None:
        detail = f" As things stood, that put the threshold at {percent(threshold)}."
    change_while_open(request, member, f"Set the recall target to {percent(target)}.", detail=detail, target=target)
    return redirect("recall", member.project_id)


@require_POST
@for_leads
@transaction.atomic
def choose_evidence(request: HttpRequest, member: Member) -> HttpResponse:
    chosen = cleaned(StopForm(request.POST))
    stop = Project.Stop(chosen["stop"])
    change_while_open(request, member, f"Chose {stop.label} as the evidence for stopping.", stop=stop)
    if chosen["size"]:
        _order(request, member, chosen["size"])
    return redirect("recall", member.project_id)


@require_POST
@for_leads
def order_sample(request: HttpRequest, member: Member) -> HttpResponse:
    _order(request, member, **cleaned(SampleForm(request.POST)))
    return redirect("recall", member.project_id)


@transaction.atomic
def _order(request: HttpRequest, member: Member, size: int) -> None:
    project, fit = member.project, latest_fit(member.project)
    if fit is None:
        raise Http404
    # It can only grow: a sample that could be drawn again until it suits would not be random.
    eligible = fit.review.lots[calibration_sample(fit.review, replace(fit.rules, sample_share=1))]
    share = max(project.sample_share, share_for(eligible, project.seed, size))
    sample = calibration_sample(fit.review, replace(fit.rules, sample_share=share))
    text, passed = f"Ordered a random sample of {counted(int(sample.sum()), 'record')}.", sample & fit.review.passed
    if passed.any():
        text += " Those of it that had been passed on unread are back in the queue."
    if change_while_open(request, member, text, sample_share=share):
        finishing.requeue(project, fit.review.ids[passed].tolist())


@require_POST
@for_leads
def borrow(request: HttpRequest, member: Member, lender_id: int) -> HttpResponse:
    for lender, check in borrowing.lenders(member).items():
        if lender.pk == lender_id:
            text = f"Reused the calibration of “{lender}”."
            change_while_open(request, member, text, borrowed=borrowing.sample_of(lender, check))
            return redirect("recall", member.project_id)
    raise Http404


@for_leads
def finish(request: HttpRequest, member: Member) -> HttpResponse:
    if request.method == "POST":
        try:
            finishing.finish(member, **cleaned(FinishForm(request.POST)))
            return redirect("project", member.project_id)
        except Refused as error:
            messages.error(request, str(error))
    now = standing(member.project)
    if now.finish or now.fit is None:
        return redirect("recall", member.project_id)
    if request.method != "POST" and (cause := finishing.half_screened(now)):
        messages.warning(request, cause)
    passing = 0 if now.can_finish else len(finishing.to_pass_on(now.fit))
    return page(
        request,
        member,
        "recall/finish.html",
        standing=now,
        passing=passing,
        statement=finishing.statement(now, passing),
        second_looks=len(second_looks(now.fit)),
        form=FinishForm(request.POST or None),
    )


@require_POST
@for_leads
def reopen(request: HttpRequest, member: Member) -> HttpResponse:
    finishing.reopen(member.project, member.user)
    return redirect("recall", member.project_id)


@require_POST
@for_leads
def pass_on(request: HttpRequest, member: Member) -> HttpResponse:
    try:
        finishing.pass_on(member)
    except Refused as error:
        messages.error(request, str(error))
    return redirect("recall", member.project_id)


@require_POST
@for_leads
def take_back(request: HttpRequest, member: Member) -> HttpResponse:
    finishing.take_back(member)
    return redirect("recall", member.project_id)
