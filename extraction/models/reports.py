from typing import Any

from django.db import models

from extraction.models.outcomes import Item
from screening.models import Project, Record, User
from screening.models.records import stored_name


class Report(models.Model):
    """What people's work hangs on: a record or, with none, a trial that was added directly.

    Which reports make up a study is worked out anew each time, so no merge or change of decision moves a row.
    """

    project = models.ForeignKey(Project, models.CASCADE, related_name="reports")
    record = models.OneToOneField(Record, models.CASCADE, null=True, related_name="+")
    name = models.CharField(max_length=200, blank=True)  # The study's, in tables and plots.
    apart = models.BooleanField(default=False)  # A lead says that it is a study of its own, whatever its title.
    hidden = models.BooleanField(default=False)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name or str(self.record)


class Article(models.Model):
    """A document that was uploaded or pasted for extraction. It waits to be read while it has no content or cause."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="articles")
    report = models.ForeignKey(Report, models.CASCADE, related_name="articles")
    uploader = models.ForeignKey(User, models.PROTECT, related_name="+")
    name = models.CharField(max_length=255)
    file = models.FileField(upload_to=stored_name)
    digest = models.CharField(max_length=64)
    is_pdf = models.BooleanField(default=False)
    cause = models.TextField(blank=True)  # Why it was refused.
    title = models.TextField(blank=True)
    doi = models.TextField(blank=True)
    characters = models.IntegerField(null=True)  # None until it is read.
    content = models.JSONField(null=True)  # Its Document. It is large: defer it in lists.

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name


class Authored(models.Model):
    """Append-only: a correction is a new row."""

    report = models.ForeignKey(Report, models.CASCADE, related_name="+")
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    note = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        abstract = True
        ordering = ["pk"]

    def save(self, **options: Any) -> None:
        if not self._state.adding:
            raise TypeError("What people entered is append-only.")
        super().save(**options)


class Detail(Authored):
    """A study's characteristic, or a judgement on its risk of bias with the support for it as the note."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="details")
    value = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.value
