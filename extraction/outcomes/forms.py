from typing import Any

from django import forms

from extraction.meta.traffic_light import MOST_DOMAINS
from extraction.models import Item, Outcome
from extraction.numbers.results import infer_type

WORDING = ("intervention", "comparator", "name", "time_point")
MOST_ITEMS = {Item.Kind.CHARACTERISTIC: 50, Item.Kind.DOMAIN: MOST_DOMAINS}


class OutcomeForm(forms.ModelForm):  # type: ignore[type-arg]
    type = forms.ChoiceField(
        choices=[("", "Infer it from the name and the documents"), *Outcome.Type.choices], required=False
    )
    better = forms.ChoiceField(
        choices=[("", "Do not say"), *Outcome.Better.choices],
        required=False,
        label="Which is better?",
        help_text="The forest plot then says which arm each side favours.",
    )
    same = forms.BooleanField(
        required=False,
        label="Only the wording changes",
        help_text="Otherwise people's numbers are kept, but need confirming again.",
    )

    class Meta:
        model = Outcome
        fields = [*WORDING, "type", "better"]
        labels = {"name": "Outcome", "time_point": "Time point (optional)"}
        help_texts = {
            "intervention": "Name the arms as the trials do: the search for their numbers goes by these words.",
            "time_point": "Such as “day 28”. With none, the last one is taken.",
        }

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        if not (self.instance.pk and self.instance.entries.exists()):
            del self.fields["same"]

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        self.instance.guessed = not data.get("type")
        data["type"] = data.get("type") or infer_type(data.get("name", ""))
        others = self.instance.project.outcomes.filter(hidden=False).exclude(pk=self.instance.pk)
        if others.filter(type=data["type"], **{f"{name}__iexact": data.get(name, "") for name in WORDING}).exists():
            raise forms.ValidationError("This comparison has that outcome already.")
        reworded = any(data.get(name) != self.initial.get(name) for name in WORDING) and not data.get("same")
        if self.instance.pk and (reworded or data["type"] != self.initial["type"]):
            self.instance.edition += 1
        return data


class ItemForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = Item
        fields = ["label", "options", "hidden"]
        widgets = {
            "label": forms.TextInput({"placeholder": "A new name"}),
            "options": forms.TextInput({"placeholder": "Options, or any text"}),
        }


def item_forms(kind: Item.Kind) -> Any:
    most = MOST_ITEMS[kind]
    return forms.modelformset_factory(Item, ItemForm, extra=2, max_num=most, validate_max=True)
