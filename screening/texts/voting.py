"""A decision on a full text, from a form that may have waited in a browser."""

import time
from typing import Any

from django import forms
from django.db import transaction

from screening.models import Decision, Member, Record, Stage
from screening.queue.deciding import decide
from screening.queue.forms import VOTES, SettleForm
from screening.texts.files import current_texts
from screening.validation import MAX_ID, Refused


class TextForm(SettleForm):
    # A reason's button sends no choice.
    choice = forms.ChoiceField(choices=[*VOTES, (Decision.Choice.UNRETRIEVED, "")], required=False)
    opened = forms.FloatField(required=False)  # When the page was made,
    latest = forms.IntegerField(required=False, min_value=0, max_value=MAX_ID)  # and their latest decision on it then.


@transaction.atomic
def vote(
    member: Member, *, record: int, choice: str, opened: float | None, latest: int | None, **values: Any
) -> Decision:
    """Raises Refused. The checks come last, when the record is locked and a repeat is known for one."""
    values["seconds"] = max(0, round(time.time() - opened, 1)) if opened else None
    choice = choice or Decision.Choice.EXCLUDE
    decision = decide(member, stage=Stage.TEXT, record=record, choice=choice, **values)
    kept = decision.record.duplicate_of_id or record
    own = Decision.objects.filter(
        record__in=Record.objects.with_duplicates([kept]), stage=Stage.TEXT, reviewer=member.user_id
    )
    if latest is not None and own.filter(pk__gt=latest, pk__lt=decision.pk).exists():
        raise Refused(f"Your “{decision}” was not saved, as you have made a newer decision on this report.")
    if choice == Decision.Choice.UNRETRIEVED and current_texts(member.project, [kept]):
        raise Refused("This report has a file by now, so it was retrieved.")
    return decision
