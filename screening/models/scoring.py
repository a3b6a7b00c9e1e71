from django.db import models

from screening.models.projects import Project
from screening.models.records import Record


class StoredFit(models.Model):
    """A project's latest fit. A refit rewrites this one row and no record."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="+")
    stamp = models.UUIDField()  # Changes with every refit.
    fitted_at = models.DateTimeField()
    embedded = models.BooleanField()
    can_finish = models.BooleanField()  # Once what people have begun is settled.
    enough = models.IntegerField(null=True)  # How many records will have been read by then, if there is a forecast.
    head = models.JSONField()  # The first queue entries, so that serving a card need not load the arrays.
    data = models.BinaryField()

    def __str__(self) -> str:
        return str(self.stamp)


class Embedding(models.Model):
    record = models.OneToOneField(Record, models.CASCADE, primary_key=True, related_name="embedding")
    model = models.CharField(max_length=200)
    vector = models.BinaryField()  # Little-endian float16.

    def __str__(self) -> str:
        return f"Record {self.record_id}"
