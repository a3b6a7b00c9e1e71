from django import forms

from screening.models import Project

LOWEST_TARGET = 70


class TargetForm(forms.Form):
    target = forms.IntegerField(min_value=LOWEST_TARGET, max_value=100)

    def clean_target(self) -> float:
        return float(self.cleaned_data["target"]) / 100


class SampleForm(forms.Form):
    size = forms.IntegerField(min_value=1)


class StopForm(forms.Form):
    stop = forms.ChoiceField(choices=Project.Stop.choices)
    size = forms.IntegerField(min_value=1, required=False)  # Of a sample to order with it.


class FinishForm(forms.Form):
    explanation = forms.CharField(
        required=False,
        max_length=2_000,
        widget=forms.Textarea({"rows": 3, "required": True}),
        label="Why are you stopping short?",
        help_text="Your words are kept with the statement above.",
    )
