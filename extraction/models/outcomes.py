from typing import cast

from django.db import models

from extraction.meta import choices
from extraction.numbers.results import OutcomeType, Question
from screening.ai.identity import digest
from screening.models import Project


class Protocol(models.Model):
    """How a project extracts. The row is made, with the usual items, when it is first needed."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    double = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project"], name="one_protocol")]

    def __str__(self) -> str:
        return (
            "Two people extract each result, blind to each other" if self.double else "One person confirms each result"
        )


class Item(models.Model):
    """A question on the form that is filled in for each study. Hiding one keeps its answers."""

    class Kind(models.TextChoices):
        CHARACTERISTIC = "characteristic"
        DOMAIN = "domain"  # Of the risk of bias.

    project = models.ForeignKey(Project, models.CASCADE, related_name="items")
    kind = models.CharField(max_length=20, choices=Kind)
    label = models.CharField(max_length=100)
    options = models.CharField(max_length=1_000, blank=True)  # Parted by semicolons. Blank allows any text.
    hidden = models.BooleanField(default=False)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.label


class Outcome(models.Model):
    """One outcome of one comparison."""

    class Type(models.TextChoices):
        BINARY = "binary", "Binary: events and group sizes"
        CONTINUOUS = "continuous", "Continuous: means, SDs and group sizes"

    class Better(models.TextChoices):
        LOWER = "lower", "Lower values, or fewer events"
        HIGHER = "higher", "Higher values, or more events"

    project = models.ForeignKey(Project, models.CASCADE, related_name="outcomes")
    intervention = models.CharField(max_length=200)
    comparator = models.CharField(max_length=200)
    name = models.CharField(max_length=300)
    time_point = models.CharField(max_length=100, blank=True)
    type = models.CharField(max_length=10, choices=Type)
    guessed = models.BooleanField(default=False)  # The type comes from the name alone, so documents may correct it.
    better = models.CharField(max_length=10, choices=Better, blank=True)
    edition = models.IntegerField(default=0)  # Grows when its meaning changes, so that numbers need confirming again.
    hidden = models.BooleanField(default=False)
    asked_at = models.DateTimeField(null=True)  # When someone last set the table reader to work on it.
    # The analysis that the report gives. Blank means the default.
    measure = models.CharField(max_length=10, choices=choices.MEASURES, blank=True)
    method = models.CharField(max_length=10, choices=choices.METHODS, blank=True)
    subgroups = models.ForeignKey(Item, models.SET_NULL, null=True, related_name="+")

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.name} ({self.time_point})" if self.time_point else self.name

    @property
    def comparison(self) -> str:
        return f"{self.intervention} versus {self.comparator}"

    @property
    def question(self) -> Question:
        return Question(self.intervention, self.comparator, self.name, self.time_point, cast(OutcomeType, self.type))

    @property
    def digest(self) -> str:
        """A proposal holds only for the very question that was asked."""
        return digest(self.intervention, self.comparator, self.name, self.time_point, self.type)
