from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

from screening.models.accounts import User
from screening.models.projects import Criteria, Project
from screening.models.records import Record


class Endpoint(models.Model):
    name = models.CharField(max_length=100)
    base_url = models.CharField(max_length=500)
    model = models.CharField(max_length=200, blank=True)
    sealed_key = models.TextField(blank=True)
    from_environment = models.BooleanField(default=False)  # Its key stays in the environment.
    concurrency = models.IntegerField(default=4, validators=[MinValueValidator(1), MaxValueValidator(64)])
    dialect = models.JSONField(null=True)  # What the last test found that it accepts; None until one passes.
    test_result = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.name


class Run(models.Model):
    """The scoring of a project by one model, with one prompt and one version of the criteria."""

    class State(models.TextChoices):
        RUNNING = "running"
        PAUSED = "paused"
        DONE = "done"

    project = models.ForeignKey(Project, models.CASCADE, related_name="runs")
    scorer = models.CharField(max_length=64)  # A digest of the address, model, prompt version and criteria.
    endpoint = models.ForeignKey(Endpoint, models.SET_NULL, null=True, related_name="+")
    base_url = models.CharField(max_length=500)
    model = models.CharField(max_length=200)
    prompt_version = models.CharField(max_length=50)
    criteria = models.ForeignKey(Criteria, models.PROTECT, related_name="+")
    # What the lead agreed to send: this many records, and none from a later upload.
    goal = models.IntegerField()
    uploads = models.JSONField()
    state = models.CharField(max_length=10, choices=State)
    cause = models.TextField(blank=True)
    started_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    started_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "scorer"], name="one_run_per_scorer")]

    def __str__(self) -> str:
        return self.model


class Answer(models.Model):
    run = models.ForeignKey(Run, models.CASCADE, related_name="answers", db_index=False)
    record = models.ForeignKey(Record, models.CASCADE, related_name="answers")
    probability = models.FloatField(null=True)  # Uncalibrated. None when the record could not be scored.
    cause = models.TextField(blank=True)
    model = models.TextField(blank=True)  # As the server named it.
    raw = models.TextField(blank=True)
    input_tokens = models.IntegerField()
    output_tokens = models.IntegerField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "record"], name="asked_once")]

    def __str__(self) -> str:
        return self.cause or self.raw
