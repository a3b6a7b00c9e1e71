from typing import Any

from django.db import models

from screening.models.accounts import User
from screening.models.projects import Mode, Project, Stage
from screening.models.records import Record


class Tag(models.Model):
    """The team's own label. Tags are shared, and are no votes."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="tags")
    name = models.CharField(max_length=200)
    records = models.ManyToManyField(Record, related_name="tags")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="tag_named_once")]

    def __str__(self) -> str:
        return self.name


class Bulk(models.Model):
    """One action on many records: the decisions that point to it, or a tag given or taken."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="bulks")
    token = models.UUIDField(unique=True)
    actor = models.ForeignKey(User, models.PROTECT, related_name="+")
    text = models.TextField()  # Names the choice, so it is as secret as a vote.
    tag = models.ForeignKey(Tag, models.CASCADE, null=True, related_name="+")
    tagged = models.JSONField(default=list)  # Ids of the records that it gave the tag to,
    untagged = models.JSONField(default=list)  # and of those that it took it from.
    undone = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.text


class DecisionQuerySet(models.QuerySet["Decision"]):
    def made(self) -> "DecisionQuerySet":
        """Those that are no undo. Not by `undoes=None`, for which SQLite would walk through that whole index."""
        return self.exclude(choice=Decision.Choice.UNDO)

    def not_undone(self) -> "DecisionQuerySet":
        return self.made().filter(undo=None)


class Decision(models.Model):
    """Append-only: a change of mind and an undo are new rows."""

    class Choice(models.TextChoices):
        INCLUDE = "include"
        EXCLUDE = "exclude"
        MAYBE = "maybe"
        UNRETRIEVED = "unretrieved", "Not retrieved"
        UNDO = "undo"

    token = models.UUIDField(unique=True)  # Made with the form, so that sending it twice counts once.
    project = models.ForeignKey(Project, models.CASCADE, related_name="decisions")
    record = models.ForeignKey(Record, models.RESTRICT, related_name="decisions")
    reviewer = models.ForeignKey(User, models.PROTECT, related_name="+")
    stage = models.CharField(max_length=10, choices=Stage, default=Stage.ABSTRACT)
    mode = models.CharField(max_length=10, choices=Mode, default=Mode.SINGLE)  # The stage's, when it was made.
    choice = models.CharField(max_length=12, choices=Choice)
    ai_vote = models.CharField(max_length=12, blank=True)  # What the AI made of the record before anyone had decided.
    bulk = models.ForeignKey(Bulk, models.RESTRICT, null=True, related_name="decisions")  # No evidence for stopping.
    reason = models.CharField(max_length=200, blank=True)
    note = models.TextField(max_length=10_000, blank=True)
    undoes = models.OneToOneField("self", models.RESTRICT, null=True, related_name="undo")
    overrules = models.JSONField(default=list)  # The ids of the decisions that a lead saw, and settled with this one.
    # Made in another tool and brought along by `reviewer`: it trains the model, but is no evidence for stopping.
    imported = models.BooleanField(default=False)
    imported_name = models.TextField(blank=True)
    entry = models.JSONField(null=True)  # The queue entry as it was served.
    seconds = models.FloatField(null=True)
    created_at = models.DateTimeField(auto_now_add=True)

    objects = DecisionQuerySet.as_manager()

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=models.Q(choice="undo") ^ models.Q(undoes=None), name="only_an_undo_undoes"
            )
        ]

    def __str__(self) -> str:
        return self.get_choice_display()

    def save(self, **options: Any) -> None:
        if not self._state.adding:
            raise TypeError("Decisions are append-only.")
        super().save(**options)

    @property
    def author(self) -> str:
        return f"{self.imported_name or 'Unnamed'} (imported)" if self.imported else self.reviewer.name


class Hold(models.Model):
    """A record is on one reviewer's screen, so the queue gives it to no one else."""

    record = models.OneToOneField(Record, models.CASCADE, related_name="hold")
    project = models.ForeignKey(Project, models.CASCADE, related_name="holds")
    reviewer = models.ForeignKey(User, models.CASCADE, related_name="+")
    entry = models.JSONField()
    returned = models.BooleanField(default=False)  # By an undo, which puts it on top.
    until = models.DateTimeField()

    def __str__(self) -> str:
        return f"Record {self.record_id}"


class Finish(models.Model):
    """The lead ended screening. While this stands, the AI excludes every unread record."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="finishes")
    lead = models.ForeignKey(User, models.PROTECT, related_name="+")
    met = models.BooleanField()
    statement = models.TextField()
    explanation = models.TextField(blank=True)  # The lead's own words for stopping short.
    evidence = models.JSONField()
    fit = models.BinaryField()
    passed = models.JSONField(default=list)  # Ids of the records that finishing short passed on unread.
    created_at = models.DateTimeField(auto_now_add=True)
    reopened_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project"], condition=models.Q(reopened_at=None), name="finished_once")
        ]

    def __str__(self) -> str:
        return self.statement
