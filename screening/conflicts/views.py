from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from screening.conflicts.disputes import disputed, disputes
from screening.models import Member, Record, Stage
from screening.models.records import DISPUTED
from screening.projects.access import for_leads, page
from screening.queue.deciding import decide
from screening.queue.forms import SettleForm
from screening.validation import Refused, cleaned

PAGE_SIZE = 10


class StageForm(forms.Form):
    stage = forms.ChoiceField(choices=Stage.choices, required=False)


@for_leads
def conflicts(request: HttpRequest, member: Member) -> HttpResponse:
    stage = cleaned(StageForm(request.GET))["stage"]
    if request.method == "POST":
        _rule(request, member, stage or Stage.ABSTRACT)
        return redirect(request.get_full_path())
    waiting = {each: disputed(member, each) for each in Stage}
    if not stage:  # The forms post to this address, so it must name their stage.
        only_texts = waiting[Stage.TEXT] and not waiting[Stage.ABSTRACT]
        return redirect(f"{request.path}?stage={Stage.TEXT if only_texts else Stage.ABSTRACT}")
    shown = Paginator(waiting[stage], PAGE_SIZE).get_page(request.GET.get("page"))
    return page(
        request,
        member,
        "conflicts/list.html",
        stage=stage,
        at_full_text=stage == Stage.TEXT,
        tabs=[(each, len(ids)) for each, ids in waiting.items()],
        page=shown,
        disputes=disputes(member, stage, list(shown)),
    )


def _rule(request: HttpRequest, member: Member, stage: str) -> None:
    values = cleaned(SettleForm(request.POST))
    record = get_object_or_404(Record.objects.imported(member.project), pk=values["record"])
    try:
        ruling = decide(member, stage=stage, **values)
    except Refused as error:
        messages.error(request, str(error))
        return
    record.refresh_from_db()
    if record.status_in(stage) in DISPUTED:
        messages.warning(request, f"Someone voted on “{record}” meanwhile, so it needs another look.")
    else:
        messages.success(request, f"{ruling}: {record}")
