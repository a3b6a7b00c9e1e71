"""Finding a project's records. The list and the export take the same filters."""

import numpy as np
from django import forms
from django.db.models import Q

from calibration.fit import Fit, Lane
from screening.models import Member, Record, Status
from screening.models.records import RecordQuerySet
from screening.queue.entries import LANE_NAMES, LANES, SECOND_LOOK
from screening.queue.head import second_looks
from screening.records.words import words
from screening.scoring.fits import positions

GROUPS = {
    "full_text": [Status.INCLUDE, Status.PASSED],
    "unsettled": [Status.MAYBE, Status.CONFLICT],
}


class SearchForm(forms.Form):
    q = forms.CharField(required=False, max_length=500, label="Search")
    status = forms.ChoiceField(
        required=False,
        label="Decision",
        choices=[("", "Any"), ("full_text", "Going to full text"), ("unsettled", "Maybe or conflict"), *Status.choices],
    )
    lane = forms.ChoiceField(
        required=False, choices=[("", "Any"), *((key, LANE_NAMES[key]) for key in [*LANES.values(), SECOND_LOOK])]
    )
    sort = forms.ChoiceField(
        required=False, choices=[("", "As imported"), ("likeliest", "Likeliest first"), ("latest", "Latest decision")]
    )
    mine = forms.BooleanField(required=False, label="Decided by me")


def search(
    member: Member,
    fit: Fit | None,
    *,
    q: str = "",
    status: str = "",
    lane: str = "",
    sort: str = "",
    mine: bool = False,
) -> list[int]:
    records = (Record.objects.imported if status == Status.DUPLICATE else Record.objects.of)(member.project)
    for word in words(q.replace('"', " ")):
        records = records.filter(words__contains=word)
    if status:
        records = records.filter(status__in=GROUPS.get(status, [status]))
    if mine:
        own = member.project.decisions.filter(reviewer=member.user_id, undo=None, undoes=None, imported=False)
        records = records.filter(Q(pk__in=own.values("record")) | Q(pk__in=own.values("record__duplicate_of")))
    if lane in LANES.values():
        records = records.filter(status=Status.UNREAD)
    ids = _sorted(records, fit, sort)
    if not lane:
        return ids
    in_lane = _in_lane(fit, lane) if fit else []
    order, allowed = (ids, set(in_lane)) if sort else (in_lane, set(ids))
    return [pk for pk in order if pk in allowed]


def _sorted(records: RecordQuerySet, fit: Fit | None, sort: str) -> list[int]:
    if sort == "latest":
        return [pk for pk, _ in sorted(records.values_list("pk", "decision"), key=lambda row: (-(row[1] or 0), row[0]))]
    ids = np.sort(np.fromiter(records.values_list("pk", flat=True), np.int64))
    if sort == "likeliest" and fit:
        at = positions(fit.review.ids, ids)
        ids = ids[np.lexsort((-fit.raw[at], -np.nan_to_num(fit.probability[at]), at < 0))]
    return ids.tolist()  # type: ignore[no-any-return]


def _in_lane(fit: Fit, lane: str) -> list[int]:
    if lane == SECOND_LOOK:
        return [entry.record for entry in second_looks(fit)]
    return fit.review.ids[fit.queue[fit.lane[fit.queue] == Lane[lane.upper()]]].tolist()  # type: ignore[no-any-return]
