from django.db import models
from django.db.models.functions import Now

from screening.models.projects import Project


class Worker(models.Model):
    """A process that runs jobs, or with no queues the sweep."""

    class Ending(models.TextChoices):
        STOPPED = "stopped", "Stopped"
        DIED = "died", "Died"

    name = models.CharField(max_length=100)
    queues = models.CharField(max_length=100, blank=True)
    started_at = models.DateTimeField(db_default=Now())
    beat_at = models.DateTimeField(db_default=Now())
    ending = models.CharField(max_length=10, choices=Ending, blank=True)

    def __str__(self) -> str:
        return self.name


class Job(models.Model):
    """One row for each piece of work, however often it is asked for: a burst of requests causes one run.

    It waits while `wanted`, and runs while it has a `claim`. Both at once mean that it will run again.
    """

    MOST_CRASHES = 3

    class Kind(models.TextChoices):
        IMPORT = "import", "Reading a file"
        BRING = "bring", "Bringing decisions along"
        REFIT = "refit", "Ranking the records"
        EMBED = "embed", "Adding sentence embeddings"
        LLM = "llm", "Scoring with the LLM"
        TEXTS = "texts", "Reading full texts"
        ASSESS = "assess", "Checking full texts with the LLM"
        EXTRACT = "extract", "Reading documents for extraction"
        PROPOSE = "propose", "Extracting with the LLM"
        UNPACK = "unpack", "Importing the archive"
        DELETE = "delete", "Deleting the project"

    project = models.ForeignKey(Project, models.CASCADE, related_name="jobs")
    kind = models.CharField(max_length=20, choices=Kind)
    subject = models.BigIntegerField(default=0)  # The id of the upload or run that it is about.
    wanted = models.BooleanField(default=True, db_index=True)
    not_before = models.DateTimeField(null=True)
    sent_at = models.DateTimeField(null=True)
    claim = models.UUIDField(null=True, db_index=True)
    worker = models.ForeignKey(Worker, models.SET_NULL, null=True, related_name="jobs")
    started_at = models.DateTimeField(null=True)
    seconds = models.FloatField(null=True)  # That its last turn took.
    crashes = models.IntegerField(default=0)  # Deaths of its worker, in a row.
    retries = models.IntegerField(default=0)  # Outages that stopped it, in a row.
    error = models.TextField(blank=True)
    allowance = models.FloatField(null=True)  # What it may still spend on sending documents to an LLM.
    done = models.IntegerField(default=0)
    total = models.IntegerField(default=0)
    seconds_left = models.FloatField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "kind", "subject"], name="one_row_per_job")]

    def __str__(self) -> str:
        return self.get_kind_display()

    @property
    def label(self) -> str:
        """For the log."""
        return f"Job {self.pk} ({self.kind}, project {self.project_id})"

    @property
    def active(self) -> bool:
        return self.wanted or self.claim is not None
