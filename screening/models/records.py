import dataclasses
import uuid
from collections.abc import Collection
from typing import TYPE_CHECKING

from django.db import models

from screening.models.accounts import User
from screening.models.projects import Project, Stage
from screening.references.reference import Reference

if TYPE_CHECKING:
    from screening.models.texts import FullText

REFERENCE_FIELDS = [field.name for field in dataclasses.fields(Reference)]


def stored_name(upload: "Upload | FullText", filename: str) -> str:
    """The user's file name is only ever text: it plays no part in a path."""
    return f"{upload.project_id}/{uuid.uuid4().hex}"


class Upload(models.Model):
    class State(models.TextChoices):
        WAITING = "waiting"
        IMPORTED = "imported"
        ASKING = "asking"  # For the columns of a table.
        REFUSED = "refused"
        WITHDRAWN = "withdrawn"

    project = models.ForeignKey(Project, models.CASCADE, related_name="uploads")
    uploader = models.ForeignKey(User, models.PROTECT, related_name="+")
    name = models.CharField(max_length=255)
    source = models.CharField(max_length=200, blank=True)
    searched_on = models.DateField(null=True, blank=True)
    earlier = models.BooleanField(default=False)  # It belongs to the previous version of an updated review.
    file = models.FileField(upload_to=stored_name)
    digest = models.CharField(max_length=64)
    state = models.CharField(max_length=20, choices=State, default=State.WAITING)
    cause = models.TextField(blank=True)
    format = models.CharField(max_length=50, blank=True)
    record_count = models.IntegerField(default=0)
    without_abstract = models.IntegerField(default=0)
    problems = models.JSONField(default=list)  # The place and cause of each bad entry, and whether it was kept.
    field_names = models.JSONField(default=list)  # Those that say more than a record's own columns do.
    preview = models.JSONField(null=True)  # The header and first rows of a table whose columns were not clear.
    columns = models.JSONField(default=dict)  # The admin's answer.
    decision_sources = models.JSONField(default=list)  # Where the file holds another tool's decisions.
    brought = models.TextField(blank=True)  # The key of the one that the admin chose.
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name


class Status(models.TextChoices):
    UNREAD = "unread", "Unread"
    PENDING = "pending", "Awaiting a second vote"
    INCLUDE = "include", "Included"
    EXCLUDE = "exclude", "Excluded"
    MAYBE = "maybe", "Maybe"
    CONFLICT = "conflict", "Conflict"
    PASSED = "passed", "Passed on unread"
    DUPLICATE = "duplicate", "Duplicate"
    UNRETRIEVED = "unretrieved", "Not retrieved"  # At full text only.


SOUGHT = [Status.INCLUDE, Status.PASSED]
DISPUTED = [Status.MAYBE, Status.CONFLICT]
# The fields of a record that say how it stands in each stage.
STATUS_FIELD: dict[str, str] = {Stage.ABSTRACT: "status", Stage.TEXT: "text_status"}
DECISION_FIELD: dict[str, str] = {Stage.ABSTRACT: "decision", Stage.TEXT: "text_decision"}


class Study(models.Model):
    """Joins the records that report one study. A record without one is a study of its own."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="studies")

    def __str__(self) -> str:
        return f"Study {self.pk}"


class RecordQuerySet(models.QuerySet["Record"]):
    def imported(self, project: Project) -> "RecordQuerySet":
        """An import writes in many short transactions; its records appear together when the last one ends."""
        return self.filter(upload__project=project, upload__state=Upload.State.IMPORTED)

    def of(self, project: Project) -> "RecordQuerySet":
        """The records to screen."""
        return self.imported(project).exclude(status=Status.DUPLICATE)

    def sought(self, project: Project) -> "RecordQuerySet":
        """The records at full text. `text_status` means nothing on any other."""
        return self.imported(project).filter(status__in=SOUGHT)

    def included(self, project: Project) -> "RecordQuerySet":
        """The reports in the review."""
        return self.sought(project).filter(text_status=Status.INCLUDE)

    def standing_at(self, project: Project, stage: str, statuses: Collection[str]) -> "RecordQuerySet":
        records = self.sought(project) if stage == Stage.TEXT else self.imported(project)
        return records.filter(**{f"{STATUS_FIELD[stage]}__in": statuses})

    def with_duplicates(self, ids: Collection[int]) -> "RecordQuerySet":
        return self.filter(models.Q(pk__in=ids) | models.Q(duplicate_of__in=ids))

    def not_unread(self) -> "RecordQuerySet":
        # A list rather than `exclude`, so that the index is searched and not scanned.
        return self.filter(status__in=[status for status in Status if status != Status.UNREAD])


class Record(models.Model):
    upload = models.ForeignKey(Upload, models.CASCADE, related_name="records", db_index=False)
    position = models.IntegerField()
    duplicate_of = models.ForeignKey("self", models.RESTRICT, null=True, related_name="duplicates")
    # These four sum up its decisions and its duplicates'; screening.queue.settling keeps them true.
    status = models.CharField(max_length=12, choices=Status, default=Status.UNREAD)
    decision = models.ForeignKey("Decision", models.SET_NULL, null=True, related_name="+")
    text_status = models.CharField(max_length=12, choices=Status, default=Status.UNREAD)
    text_decision = models.ForeignKey("Decision", models.SET_NULL, null=True, related_name="+")
    study = models.ForeignKey(Study, models.SET_NULL, null=True, related_name="reports")
    words = models.TextField()  # What a search looks through: each word once, without case or accents.
    title = models.TextField()
    abstract = models.TextField()
    authors = models.JSONField(default=list)
    year = models.IntegerField(null=True)
    journal = models.TextField()
    doi = models.TextField()
    pmid = models.TextField()
    source = models.CharField(max_length=20)
    fields = models.JSONField(default=dict)  # Every field of the original entry, unchanged.
    own = models.JSONField(default=dict)  # Its own values, where a duplicate's fuller ones have replaced them.

    objects = RecordQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["upload", "position"], name="record_imported_once")]
        indexes = [models.Index(fields=["upload", "status", "decision"], name="record_by_status")]

    def __str__(self) -> str:
        return self.title or "(No title)"

    @property
    def discreet_status(self) -> str:
        """For any reader: it does not say why a record is not settled, which could give a vote away."""
        return "Not settled yet" if self.status in (Status.PENDING, *DISPUTED) else Status(self.status).label

    def status_in(self, stage: str) -> str:
        return self.text_status if stage == Stage.TEXT else self.status

    @property
    def reference(self) -> Reference:
        return Reference(**{name: getattr(self, name) for name in REFERENCE_FIELDS})

    @property
    def own_reference(self) -> Reference:
        return dataclasses.replace(self.reference, **self.own)


class Pair(models.Model):
    """Two records that are, or may be, the same. Merged pairs join records into groups, which the oldest stands for."""

    class State(models.TextChoices):
        UNSURE = "unsure"
        MERGED = "merged"
        APART = "apart"

    project = models.ForeignKey(Project, models.CASCADE, related_name="pairs")
    first = models.ForeignKey(Record, models.CASCADE, related_name="+", db_index=False)
    second = models.ForeignKey(Record, models.CASCADE, related_name="+")
    state = models.CharField(max_length=10, choices=State)
    reason = models.TextField(blank=True)
    judge = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")  # None when no person has judged it.
    changed_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["first", "second"], name="paired_once"),
            models.CheckConstraint(condition=models.Q(first__lt=models.F("second")), name="older_record_first"),
        ]

    def __str__(self) -> str:
        return f"Records {self.first_id} and {self.second_id}"
