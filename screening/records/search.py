"""Finding a project's records. The list and the export take the same filters."""

from collections.abc import Collection
from typing import Any

import numpy as np
from django import forms
from django.db.models import Max, QuerySet

from calibration.fit import Fit, Lane
from calibration.review import Ints
from screening.models import Decision, Member, Record, Stage, Status, Tag
from screening.models.records import DISPUTED, SOUGHT, RecordQuerySet
from screening.prepared import prepared
from screening.projects.progress import standing_finish
from screening.queue.blinding import is_blind, statuses_seen_as
from screening.queue.entries import LANE_NAMES, LANES, SECOND_LOOK
from screening.queue.forms import VOTES
from screening.queue.head import second_looks
from screening.queue.settling import KEPT
from screening.records.lookup import having, ids_of, look_up
from screening.records.tags import tagged

GROUPS = {"full_text": SOUGHT, "unsettled": [Status.PENDING, *DISPUTED]}
ANY_VOTE = "on"


def status_choices(member: Member, stage: str) -> list[tuple[str, str]]:
    absent = [Status.PASSED, Status.DUPLICATE] if stage == Stage.TEXT else [Status.UNRETRIEVED]
    if is_blind(member, stage):
        absent += GROUPS["unsettled"]
    return [("", "Any"), ("unsettled", "Not settled yet"), *(each for each in Status.choices if each[0] not in absent)]


class SearchForm(forms.Form):
    q = forms.CharField(required=False, max_length=500, label="Search")
    status = forms.ChoiceField(required=False, label="Decision")
    text = forms.ChoiceField(required=False, label="Full text")
    mine = forms.ChoiceField(required=False, label="My vote", choices=[("", "Any"), (ANY_VOTE, "I voted"), *VOTES])
    tag = forms.ModelChoiceField(Tag.objects.none(), required=False, empty_label="Any")
    lane = forms.ChoiceField(
        required=False, choices=[("", "Any"), *((key, LANE_NAMES[key]) for key in [*LANES.values(), SECOND_LOOK])]
    )
    sort = forms.ChoiceField(
        required=False, choices=[("", "As imported"), ("likeliest", "Likeliest first"), ("latest", "Latest decision")]
    )

    def __init__(self, data: Any, member: Member) -> None:
        super().__init__(data)
        fields: dict[str, Any] = self.fields
        statuses = dict(status_choices(member, Stage.ABSTRACT), full_text="Going to full text")
        if standing_finish(member.project):
            statuses |= {Status.UNREAD: "Excluded by the AI", Status.EXCLUDE: "Excluded by people"}
        fields["status"].choices = statuses
        fields["text"].choices = status_choices(member, Stage.TEXT)
        fields["tag"].queryset = member.project.tags.order_by("name")
        if not fields["tag"].queryset.exists():
            fields["tag"].widget = forms.HiddenInput()
        if _ranking_hidden(member):
            del fields["lane"]
            fields["sort"].choices = [each for each in fields["sort"].choices if each[0] != "likeliest"]


def search(
    member: Member,
    fit: Fit | None,
    *,
    q: str = "",
    status: str = "",
    lane: str = "",
    sort: str = "",
    text: str = "",
    mine: str = "",
    tag: Tag | None = None,
) -> list[int]:
    if _ranking_hidden(member):
        fit = None
    records = everything = Record.objects.imported(member.project)
    if status:
        records = records.filter(status__in=statuses_seen_as(member, Stage.ABSTRACT, GROUPS.get(status, [status])))
    if text:
        wanted = statuses_seen_as(member, Stage.TEXT, GROUPS.get(text, [text]))
        records = records.filter(status__in=SOUGHT, text_status__in=wanted)
    if tag:
        records = records.filter(pk__in=tagged(tag))
    if mine:
        votes = own_votes(member, Stage.ABSTRACT)
        if mine != ANY_VOTE:
            votes = Decision.objects.filter(
                pk__in=votes.values("record").annotate(last=Max("pk")).values("last"), choice=mine
            )
        records = records.filter(pk__in=votes.values_list(KEPT))
    if lane in LANES.values():
        records = records.filter(status=Status.UNREAD)
    if status == Status.DUPLICATE:
        found = ids_of(having(records, q))
    else:
        found = look_up(member.project, q)
        if records is not everything:
            found = found[np.isin(found, ids_of(records))]
    ids: list[int] = _sorted(found, records, fit, sort).tolist()
    if not lane:
        return ids
    in_lane = _in_lane(fit, lane) if fit else []
    order, allowed = (ids, set(in_lane)) if sort else (in_lane, set(ids))
    return [pk for pk in order if pk in allowed]


def own_votes(member: Member, stage: str) -> QuerySet[Decision]:
    return _votes(member.project_id, member.user_id, stage)


def own_choices(member: Member, stage: str, ids: Collection[int]) -> dict[int, str]:
    """The member's last word on each of these records that has one."""
    return dict(_choices(member.project_id, member.user_id, stage, ids))


def _votes(project: int, user: int, stage: str) -> QuerySet[Decision]:
    return Decision.objects.not_undone().filter(project=project, reviewer=user, stage=stage, imported=False)


@prepared
def _choices(project: int, user: int, stage: str, ids: Collection[int]) -> QuerySet[Decision, tuple[int, str]]:
    votes = _votes(project, user, stage).filter(record__in=Record.objects.with_duplicates(ids))
    return votes.order_by("pk").values_list(KEPT, "choice")


def _ranking_hidden(member: Member) -> bool:
    """A record's lane or rank would give the AI's verdict away."""
    return member.project.verdicts_hidden and not member.is_lead


def _sorted(ids: Ints, records: RecordQuerySet, fit: Fit | None, sort: str) -> Ints:
    if sort == "latest":
        decisions = dict(records.filter(decision__isnull=False).values_list("pk", "decision"))
        return ids[np.argsort([-decisions.get(pk, 0) for pk in ids.tolist()], kind="stable")]
    if sort == "likeliest" and fit:
        at = fit.review.find(ids)
        return ids[np.lexsort((-fit.raw[at], -np.nan_to_num(fit.probability[at]), at < 0))]
    return ids


def _in_lane(fit: Fit, lane: str) -> list[int]:
    if lane == SECOND_LOOK:
        return [entry.record for entry in second_looks(fit)]
    return fit.review.ids[fit.queue[fit.lane[fit.queue] == Lane[lane.upper()]]].tolist()  # type: ignore[no-any-return]
