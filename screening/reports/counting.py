"""A project's flow of records, as it stands now."""

from collections import Counter

from django.db.models import Count, Q
from django.db.models.functions import Coalesce

from screening.models import Project, Record, Status, Upload
from screening.models.records import SOUGHT
from screening.projects.progress import standing_finish
from screening.reports.flow import Flow
from screening.reports.later import added_studies
from screening.texts.files import current_texts
from screening.texts.studies import included_studies

NO_REASON = "No reason given"


def flow_of(project: Project) -> Flow:
    """In an updated review, a record that the previous version already had is one of the new search's duplicates."""
    uploads = list(project.uploads.filter(state=Upload.State.IMPORTED).order_by("pk"))
    sources = Counter[str]()
    for upload in uploads:
        if not upload.earlier:
            sources[upload.source or upload.name] += upload.record_count
    earlier = Record.objects.filter(upload__in=[upload for upload in uploads if upload.earlier])
    had = Q(pk__in=earlier.values(kept=Coalesce("duplicate_of", "pk")))
    new = Record.objects.of(project).exclude(had)
    statuses = Counter(dict(new.values_list("status").annotate(Count("pk"))))
    by_automation = statuses[Status.UNREAD] if standing_finish(project) else 0

    at_hand = current_texts(project)
    sought = list(new.filter(status__in=SOUGHT).values_list("pk", "text_status", "text_decision__reason"))
    texts = Counter(status for _, status, _ in sought)
    awaited = sum(status == Status.UNREAD and pk not in at_hand for pk, status, _ in sought)
    assessed = len(sought) - texts[Status.UNRETRIEVED] - awaited
    reasons = Counter(reason or NO_REASON for _, status, reason in sought if status == Status.EXCLUDE)

    studies, added = included_studies(project), added_studies(project)
    other_reports = sum(map(len, added))
    previous = set(Record.objects.included(project).filter(had).values_list("pk", flat=True))
    previous_studies = sum(not previous.isdisjoint(reports) for reports in studies)
    return Flow(
        sources=list(sources.items()),
        duplicates=sources.total() - statuses.total(),
        screened=statuses.total(),
        excluded_by_people=statuses[Status.EXCLUDE],
        excluded_by_automation=by_automation,
        awaiting_screening=statuses.total() - statuses[Status.EXCLUDE] - by_automation - len(sought),
        sought=len(sought),
        not_retrieved=texts[Status.UNRETRIEVED],
        awaiting_retrieval=awaited,
        assessed=assessed,
        excluded_reports=reasons.most_common(),
        awaiting_assessment=assessed - texts[Status.EXCLUDE] - texts[Status.INCLUDE],
        other_reports=other_reports,
        other_studies=len(added),
        included_reports=texts[Status.INCLUDE] + other_reports,
        included_studies=len(studies) + len(added) - previous_studies,
        updated=any(upload.earlier for upload in uploads),
        previous_reports=len(previous),
        previous_studies=previous_studies,
        total_studies=len(studies) + len(added),
        total_reports=sum(map(len, studies)) + other_reports,
    )
