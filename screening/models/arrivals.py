import uuid

from django.db import models

from screening.models.accounts import User
from screening.models.projects import Project


def arrival_name(arrival: "Arrival", filename: str) -> str:
    return f"archives/{uuid.uuid4().hex}"


class Arrival(models.Model):
    """A project archive on its way in. Its project has no member, and so no page, until all of it is there."""

    class State(models.TextChoices):
        WAITING = "waiting"
        IMPORTED = "imported"
        REFUSED = "refused"

    user = models.ForeignKey(User, models.CASCADE, related_name="arrivals")
    project = models.OneToOneField(Project, models.CASCADE, null=True, related_name="arrival")  # None once refused.
    name = models.CharField(max_length=255)
    file = models.FileField(upload_to=arrival_name)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    cause = models.TextField(blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name
