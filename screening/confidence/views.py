from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from calibration.error_model import NAMES
from screening.confidence.ratings import OFFERED, Ratings
from screening.models import Member
from screening.projects.access import for_leads, for_members, page
from screening.recall.actions import change_while_open
from screening.recall.checking import Check
from screening.recall.standing import standing
from screening.validation import cleaned


class RatingsForm(forms.Form):
    ratings_read = forms.IntegerField(min_value=min(OFFERED), max_value=max(OFFERED))


@for_members
def confidence(request: HttpRequest, member: Member) -> HttpResponse:
    now = standing(member.project)
    ratings = Ratings(Check(now.fit)) if now.fit else None
    return page(request, member, "confidence/page.html", standing=now, ratings=ratings)


@require_POST
@for_leads
def choose_ratings(request: HttpRequest, member: Member) -> HttpResponse:
    count = cleaned(RatingsForm(request.POST))["ratings_read"]
    text = f"Set the ratings that people read to: {', '.join(NAMES[:count])}."
    change_while_open(request, member, text, ratings_read=count)
    return redirect("confidence", member.project_id)
