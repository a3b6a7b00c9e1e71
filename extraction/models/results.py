from django.db import models

from extraction.models.outcomes import Outcome
from extraction.models.reports import Authored
from extraction.results.figures import Figures, loaded
from screening.models import User
from screening.models.ai import Reply


class Proposal(Reply):
    """What the table reader, perhaps after an LLM, made of one document. Its `digest` is that of the question.

    With an LLM, the row is made when a lead agrees to send the document.
    """

    class Status(models.TextChoices):
        VERIFIED = "verified"
        CHECK = "check"
        MISSING = "missing"

    outcome = models.ForeignKey(Outcome, models.CASCADE, related_name="proposals")
    document = models.CharField(max_length=64)  # Its digest, so that a proposal goes wherever the document does.
    agent = models.JSONField(null=True)  # The endpoint's id, address and model, as the lead saw them.
    prompt_version = models.CharField(max_length=50, blank=True)
    started_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    answered_at = models.DateTimeField(null=True)
    status = models.CharField(max_length=10, choices=Status, default=Status.MISSING)
    reason = models.TextField(blank=True)
    values = models.JSONField(default=dict)
    alternatives = models.JSONField(default=list)  # Each is a label and its values.
    raw = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"{self.agent['model']} and the table reader" if self.agent else "The table reader"

    @property
    def figures(self) -> Figures:
        return loaded(self.values)


class Entry(Authored):
    """A person's numbers for one study and outcome. With no values, they found none that can be used."""

    token = models.UUIDField(null=True)  # Made with the form, so that sending it twice counts once.
    outcome = models.ForeignKey(Outcome, models.CASCADE, related_name="entries")
    edition = models.IntegerField()  # The outcome's.
    values = models.JSONField(default=dict)
    overrules = models.JSONField(default=list)  # The ids of the entries that it takes the place of.
    final = models.BooleanField()  # It needs no second: one person was enough when it was made, or a lead ruled.

    def __str__(self) -> str:
        return f"{self.author}, {self.created_at:%d %b %Y}"

    @property
    def figures(self) -> Figures:
        return loaded(self.values)

    @property
    def numbers(self) -> dict[str, float]:
        return {name: figure.number for name, figure in self.figures.items()}
