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
    concurrency = models.IntegerField(default=4, validators=[MinValueValidator(1), MaxValueValidator(256)])
    # Per million tokens, in US dollars.
    input_price = models.FloatField(null=True, blank=True, validators=[MinValueValidator(0)])
    output_price = models.FloatField(null=True, blank=True, validators=[MinValueValidator(0)])
    dialect = models.JSONField(null=True)  # What the last test found that it accepts; None until one passes.
    test_result = models.TextField(blank=True)
    pace = models.JSONField(null=True)  # What workers have learned of its rate limit.

    def __str__(self) -> str:
        return self.name

    @property
    def priced(self) -> bool:
        return self.input_price is not None and self.output_price is not None

    def cost(self, input_tokens: float, output_tokens: float) -> float:
        return (input_tokens * (self.input_price or 0) + output_tokens * (self.output_price or 0)) / 1e6


class Spending(models.Model):
    input_tokens = models.BigIntegerField(default=0)
    output_tokens = models.BigIntegerField(default=0)
    cost = models.FloatField(default=0)

    class Meta:
        abstract = True


class Run(Spending):
    """The scoring of a project by one screener, with one prompt and one version of the criteria."""

    class State(models.TextChoices):
        RUNNING = "running"
        PAUSED = "paused"
        CANCELLED = "cancelled"
        DONE = "done"

    class Mode(models.TextChoices):
        SCREENER = "screener", "Screener only"
        ESCALATION = "escalation", "Escalation: the panel takes the records in doubt"
        PANEL = "panel", "The whole panel, for every record"

    class Method(models.TextChoices):
        LOGPROBS = "logprobs", "log-probabilities"
        STATED = "stated", "stated probabilities"

    project = models.ForeignKey(Project, models.CASCADE, related_name="runs")
    scorer = models.CharField(max_length=64)  # A digest of the four fields below and the criteria.
    base_url = models.CharField(max_length=500)
    model = models.CharField(max_length=200)
    method = models.CharField(max_length=20, choices=Method)
    prompt_version = models.CharField(max_length=50)
    criteria = models.ForeignKey(Criteria, models.RESTRICT, related_name="+")

    # What the lead agreed to: who is asked, about how many records of which uploads, for how much.
    agents = models.JSONField()  # By role: the endpoint's id, address, model and method.
    mode = models.CharField(max_length=20, choices=Mode)
    pilot_only = models.BooleanField()
    goal = models.IntegerField()
    uploads = models.JSONField()
    cap = models.FloatField(null=True)
    batched = models.BooleanField()

    state = models.CharField(max_length=10, choices=State, default=State.RUNNING)
    cause = models.TextField(blank=True)
    batch = models.JSONField(null=True)  # The one that is with the provider: its tag, its id and its endpoint.
    started_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    started_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "scorer"], name="one_run_per_scorer")]

    def __str__(self) -> str:
        return self.model


class Reply(Spending):
    digest = models.CharField(max_length=64, db_index=True)  # Of the request, so that an identical one is not sent.
    cached = models.BooleanField(default=False)  # Copied from such a one: its tokens were spent before.
    cause = models.TextField(blank=True)  # Why there is no usable answer.
    again = models.BooleanField(default=False)  # A lead has asked for this failure to be retried.
    rating = models.IntegerField(null=True)  # From 0 (Low) to 3 (Very High).
    seconds = models.FloatField(default=0)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        abstract = True


class Answer(Reply):
    """The screener's."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="answers", db_index=False)
    record = models.ForeignKey(Record, models.CASCADE, related_name="answers")
    probability = models.FloatField(null=True)  # Uncalibrated.
    escalates = models.BooleanField(default=False)
    model = models.TextField(blank=True)  # As the server named it.
    raw = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "record"], name="asked_once")]

    def __str__(self) -> str:
        return self.cause or self.raw


class Deliberation(Reply):
    """The panel's, about a record that the screener has scored."""

    answer = models.OneToOneField(Answer, models.CASCADE, primary_key=True, related_name="deliberation")
    include = models.BooleanField(null=True)
    prompt_version = models.CharField(max_length=50)
    reason = models.TextField(blank=True)
    findings = models.JSONField(default=list)
    opinions = models.JSONField(default=list)

    def __str__(self) -> str:
        return self.cause or ("Include" if self.include else "Exclude")
