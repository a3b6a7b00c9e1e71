from django.db import models

from screening.documents.document import Document
from screening.models.accounts import User
from screening.models.ai import Reply
from screening.models.projects import Criteria, Project
from screening.models.records import Record, stored_name


class FullText(models.Model):
    """An uploaded article. A record's full text is the newest that is matched to it or to one of its duplicates."""

    class State(models.TextChoices):
        WAITING = "waiting"
        READ = "read"
        REFUSED = "refused"

    class Match(models.TextChoices):
        DOI = "doi", "by its DOI"
        TITLE = "title", "by its title"
        NAME = "name", "by its file name"
        PERSON = "person", "by hand"

    project = models.ForeignKey(Project, models.CASCADE, related_name="texts")
    record = models.ForeignKey(Record, models.SET_NULL, null=True, related_name="texts")
    match = models.CharField(max_length=10, choices=Match, blank=True)
    uploader = models.ForeignKey(User, models.PROTECT, related_name="+")
    name = models.CharField(max_length=255)
    file = models.FileField(upload_to=stored_name)
    digest = models.CharField(max_length=64)
    is_pdf = models.BooleanField(default=False)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    cause = models.TextField(blank=True)  # Why it was refused, or is not matched.
    title = models.TextField(blank=True)  # These three as the file gives them.
    doi = models.TextField(blank=True)
    characters = models.IntegerField(default=0)
    created_at = models.DateTimeField(auto_now_add=True)
    content = models.JSONField(null=True)  # Its Document, once read. It is large: defer it in lists.

    def __str__(self) -> str:
        return self.name

    @property
    def document(self) -> Document:
        return Document.from_json(self.content) if self.content else Document(())


class Assessment(Reply):
    """An LLM's answers on a full text, criterion by criterion. The row is made when a lead agrees to send the text."""

    text = models.ForeignKey(FullText, models.CASCADE, related_name="assessments")
    criteria = models.ForeignKey(Criteria, models.RESTRICT, related_name="+")
    agent = models.JSONField()  # The endpoint's id, address and model, as the lead saw them.
    prompt_version = models.CharField(max_length=50)
    started_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    answered_at = models.DateTimeField(null=True)
    include = models.BooleanField(null=True)
    findings = models.JSONField(default=list)
    share_read = models.FloatField(default=1)  # Below 1 for a text that was too long to send whole.
    raw = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["text", "criteria"], name="assessed_once")]

    def __str__(self) -> str:
        return self.cause or f"Assessment of file {self.text_id}"
