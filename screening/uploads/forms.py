from datetime import date, timedelta
from typing import Any

from django import forms

from screening.models import Upload


class SearchForm(forms.ModelForm):  # type: ignore[type-arg]
    """What PRISMA asks about a search."""

    searched_on = forms.DateField(
        required=False,
        label="Date of the search",
        input_formats=["%Y-%m-%d"],  # Day and month are ambiguous in any other order.
        widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"),
        error_messages={"invalid": "Write the date as year-month-day, such as 2027-01-31."},
    )

    class Meta:
        model = Upload
        fields = ["source", "searched_on", "earlier"]
        labels = {"source": "Database or register", "earlier": "From the previous version of this review"}

    def clean_searched_on(self) -> date | None:
        day: date | None = self.cleaned_data["searched_on"]
        if day and day > date.today() + timedelta(days=1):  # It may be tomorrow already where the user is.
            raise forms.ValidationError("That date is in the future.")
        return day


class ColumnsForm(forms.Form):
    title = forms.ChoiceField(label="The titles are in")
    abstract = forms.ChoiceField(label="The abstracts are in", required=False)

    def __init__(self, data: Any, preview: dict[str, Any]) -> None:
        super().__init__(data, initial=preview["guess"])
        names = [(name, name) for name in preview["header"] if name]
        self.fields["title"].choices = names  # type: ignore[attr-defined]
        self.fields["abstract"].choices = [("", "No column"), *names]  # type: ignore[attr-defined]
