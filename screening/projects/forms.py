import re
from typing import Any

from django import forms

from screening.models import Invitation, Mode, Stage


class Paragraphs(forms.CharField):
    def __init__(self, *, rows: int, **options: Any) -> None:
        super().__init__(widget=forms.Textarea({"rows": rows}), **options)

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")


class Items(Paragraphs):
    """A list typed as text."""

    def __init__(self, *, separators: str, most: int, **options: Any) -> None:
        super().__init__(required=False, **options)
        self.separators, self.most = separators, most

    def prepare_value(self, value: Any) -> Any:
        return (", " if "," in self.separators else "\n").join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        parts = (part.strip() for part in re.split(f"[{self.separators}]", super().clean(value)))
        items = list(dict.fromkeys(filter(None, parts)))
        if len(items) > self.most:
            raise forms.ValidationError(f"There are {len(items)} here; the most is {self.most}.")
        if any(len(item) > 200 for item in items):
            raise forms.ValidationError("Keep each under 200 characters.")
        return items


class ProjectForm(forms.Form):
    title = forms.CharField(max_length=200, help_text="A short name for the review.")
    question = Paragraphs(rows=2, max_length=2_000, label="Review question")
    inclusion = Paragraphs(
        rows=5,
        max_length=20_000,
        required=False,
        label="Inclusion criteria",
        help_text="One per line, in the words that abstracts use. The ranking starts from these and the question.",
    )
    exclusion = Paragraphs(rows=4, max_length=20_000, required=False, label="Exclusion criteria")


class CriteriaForm(ProjectForm):
    reasons = Items(
        rows=5, separators="\n", most=9, label="Exclusion reasons", help_text="One per line. They get the keys 1 to 9."
    )
    include_terms = Items(
        rows=2,
        separators=",;\n",
        most=200,
        label="Highlight as signs of an include",
        help_text="Separate terms with commas. End one with * to match any ending, as in random*.",
    )
    exclude_terms = Items(rows=2, separators=",;\n", most=200, label="Highlight as signs of an exclude")


class InvitationForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = Invitation
        fields = ["invitee", "is_admin", "is_lead"]
        labels = {"invitee": "Who is it for?"}
        help_texts = {
            "invitee": "A name, to tell the invitations apart. Every member can screen.",
            "is_admin": "Uploads files and manages the team.",
            "is_lead": "Writes the criteria, sets the recall target and finishes screening.",
        }


class RolesForm(forms.Form):
    is_admin = forms.BooleanField(required=False)
    is_lead = forms.BooleanField(required=False)


class ModesForm(forms.Form):
    abstract = forms.ChoiceField(choices=Mode.choices, widget=forms.RadioSelect, label=Stage.ABSTRACT.label)
    text = forms.ChoiceField(choices=Mode.choices, widget=forms.RadioSelect, label=Stage.TEXT.label)
