"""A person says whether two records are the same."""

from django.db import transaction
from django.db.models import F, QuerySet
from django.db.models.functions import Coalesce

from screening.duplicates.groups import regroup
from screening.jobs.requests import records_changed, request_job
from screening.locks import lock_project
from screening.models import Job, Member, Pair, Project, Upload
from screening.projects.changes import log
from screening.recall.finishing import reopen


def shown_pairs(project: Project, state: str) -> QuerySet[Pair]:
    imported = Upload.State.IMPORTED
    pairs = project.pairs.filter(state=state, first__upload__state=imported, second__upload__state=imported)
    if state == Pair.State.MERGED:
        return pairs
    # Other merges may have joined the two since.
    kept = {side: Coalesce(f"{side}__duplicate_of", side) for side in ("first", "second")}
    return pairs.alias(one=kept["first"], other=kept["second"]).exclude(one=F("other"))


@transaction.atomic
def judge(member: Member, records: tuple[int, int], *, same: bool) -> None:
    project, (first, second) = member.project, sorted(records)
    lock_project(project)
    state = Pair.State.MERGED if same else Pair.State.APART
    was = project.pairs.filter(first=first, second=second).values_list("state", flat=True).first()
    project.pairs.update_or_create(first_id=first, second_id=second, defaults={"state": state, "judge": member.user})
    if was != state and Pair.State.MERGED in (was, state):
        reopen(project, member.user, "duplicates were merged or parted")
        regroup(records)
        records_changed(project)
        request_job(project, Job.Kind.EMBED)
        log(member, f"{'Merged' if same else 'Parted'} records {first} and {second}.")
