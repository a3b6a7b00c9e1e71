"""The lead's view of the queue: its lanes, and the rules that order them."""

from dataclasses import dataclass

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from calibration.fit import Fit, Lane
from screening.models import Member, Project
from screening.projects.access import for_leads, page
from screening.projects.changes import change_rules
from screening.queue.entries import LANE_NAMES, LANES
from screening.queue.forms import QueueForm
from screening.recall.standing import standing
from screening.records.rows import Row, rows

SHOWN = 8
MEANINGS = {
    Lane.DOUBTFUL: "The AI is unsure of these, or could not score them. People read them all.",
    Lane.BELOW: "The AI would exclude these. People read from the top until the evidence supports the target.",
    Lane.CONFIRM: "The AI would include these. People confirm them, or the lead passes them on unread.",
    Lane.RANDOM: "Drawn at random for the calibration sample or the audit, and mixed in among the others.",
    Lane.REST: "Least likely of all. As things stand, the target does not need them read.",
}


@dataclass(frozen=True)
class LaneList:
    key: str
    name: str
    meaning: str
    size: int
    first: list[Row]


def _lane_list(member: Member, fit: Fit, lane: Lane) -> LaneList:
    ids = fit.review.ids[fit.queue[fit.lane[fit.queue] == lane]]
    key = LANES[lane]
    return LaneList(key, LANE_NAMES[key], MEANINGS[lane], len(ids), rows(member, fit, ids[:SHOWN].tolist()))


@for_leads
def lanes(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    form = QueueForm(request.POST or None, project)
    if form.is_valid():
        order, hidden = Project.Order(form.cleaned_data["order"]).label, form.cleaned_data["hide_verdicts"]
        text = f"Set the queue to {order.lower()}, with the AI's verdict {'hidden' if hidden else 'shown'}."
        if form.cleaned_data.get("second_votes_only"):
            text += " It deals only second votes."
            project.holds.all().delete()
        change_rules(member, text, **form.cleaned_data)
        messages.success(request, text)
        return redirect("lanes", project.pk)
    now = standing(project)
    fit = now.fit
    lists = [_lane_list(member, fit, lane) for lane in Lane] if fit else []
    return page(request, member, "queue/lanes.html", form=form, lanes=lists, tally=now.tally, busy=now.busy)
