from typing import Any

from django import forms

from screening.models import Decision, Mode, Project
from screening.validation import MAX_ID

VOTES = [(choice.value, choice.label) for choice in map(Decision.Choice, ("include", "exclude", "maybe"))]


class Ids(forms.CharField):
    """Record ids, separated by spaces."""

    def clean(self, value: Any) -> list[int]:
        return [forms.IntegerField(min_value=1, max_value=MAX_ID).clean(word) for word in super().clean(value).split()]


class HandForm(forms.Form):
    hand = Ids(required=False, max_length=2_000)
    unsent = Ids(required=False, max_length=2_000)


class OutboxForm(forms.Form):
    waited = forms.IntegerField(min_value=0, max_value=2**31, required=False)  # Seconds, in the browser.


class UndoForm(forms.Form):
    token = forms.UUIDField()


class CardUndoForm(UndoForm, OutboxForm):
    vote = forms.UUIDField(required=False)


class DecisionForm(forms.Form):
    token = forms.UUIDField()
    record = forms.IntegerField(min_value=1, max_value=MAX_ID)
    choice = forms.ChoiceField(choices=VOTES)
    reason = forms.CharField(max_length=200, required=False)
    note = forms.CharField(max_length=20_000, required=False)  # The page allows 10,000; a line break may count twice.
    seconds = forms.FloatField(min_value=0, required=False)


class CardForm(DecisionForm, OutboxForm):
    pass


class SettleForm(DecisionForm):
    overrules = Ids(required=False, max_length=2_000)


class QueueForm(forms.Form):
    order = forms.ChoiceField(
        choices=Project.Order.choices,
        widget=forms.RadioSelect,
        label="Order",
        help_text="Doubtful first deals the lanes below one after another. Likeliest first finds includes soonest.",
    )
    hide_verdicts = forms.BooleanField(required=False, label="Hide the AI's verdict on every card")
    second_votes_only = forms.BooleanField(
        required=False,
        label="Deal only second votes",
        help_text="To finish short of the target, or make an archive, with no record half screened.",
    )

    def __init__(self, data: Any, project: Project) -> None:
        super().__init__(data, initial={name: getattr(project, name) for name in self.base_fields})
        if project.mode != Mode.DUAL:
            del self.fields["second_votes_only"]
