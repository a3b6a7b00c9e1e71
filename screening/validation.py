from typing import Any

from django.core.exceptions import BadRequest
from django.forms import Form

MAX_ID = 2**63 - 1


class Refused(Exception):
    """What was asked cannot be done as things stand. The message says why, for the person who asked."""


def cleaned(form: Form) -> dict[str, Any]:
    """The values of a form that the page's own controls keep valid, so that there is no error to show beside it."""
    if not form.is_valid():
        raise BadRequest(form.errors.as_text())
    return form.cleaned_data
