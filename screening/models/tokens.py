from django.db import models

from screening.models.accounts import User


class Token(models.Model):
    """A person's key to the API. Only its digest is stored, and revoking it deletes it."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    seal = models.CharField(max_length=64)  # As a session has, so that it ends with the password it was made under.
    writes = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)
    expires_at = models.DateTimeField()
    used_on = models.DateField(null=True)

    def __str__(self) -> str:
        return self.name
