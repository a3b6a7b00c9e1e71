from functools import cached_property
from typing import Any
from urllib.parse import urlsplit

from django import forms

from llm.environment import OPENAI_URL
from llm.panel_prompts import ROLES
from screening.ai import keys
from screening.ai.consent import working_endpoints
from screening.ai.identity import SCREENER, current_run
from screening.ai.plans import Plan
from screening.models import Endpoint, Project, Run

SAME = "The same as the screener"


class EndpointForm(forms.ModelForm):  # type: ignore[type-arg]
    key = forms.CharField(
        label="API key",
        required=False,
        max_length=4_000,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        help_text="Stored encrypted and never shown again. A local server may need none.",
    )
    field_order = ["name", "base_url", "key"]

    class Meta:
        model = Endpoint
        fields = ["name", "base_url", "model", "concurrency", "input_price", "output_price"]
        labels = {
            "base_url": "Address",
            "concurrency": "Requests at once",
            "input_price": "Price of a million input tokens, in US dollars",
            "output_price": "Price of a million output tokens, in US dollars",
        }
        widgets = {
            "name": forms.TextInput({"autocomplete": "off"}),
            "base_url": forms.TextInput({"autocomplete": "off"}),
        }
        help_texts = {
            "name": "What leads see when they choose where to send their records.",
            "base_url": f"Such as {OPENAI_URL}, https://NAME.openai.azure.com/openai/v1 "
            "or, for Ollama, http://127.0.0.1:11434/v1.",
            "model": "On Azure, the deployment. Leave it blank if the server has only one.",
            "concurrency": "The most, for all projects together. Runs go slower while the server asks them to.",
            "input_price": "With both prices, leads see costs and can cap them.",
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.from_environment:
            del self.fields["key"], self.fields["base_url"]
        elif self.instance.sealed_key:
            self.fields["key"].help_text = "A key is stored. Leave this blank to keep it, unless the address changes."

    def clean_base_url(self) -> str:
        url: str = self.cleaned_data["base_url"]
        try:
            parts = urlsplit(url)
        except ValueError:
            raise forms.ValidationError("This is not a web address.") from None
        if parts.scheme not in ("http", "https") or not parts.hostname:
            raise forms.ValidationError("The address must begin with https:// or http://.")
        if "@" in parts.netloc or parts.query:
            raise forms.ValidationError("Leads can see the address, so put no key or password in it.")
        return url.rstrip("/")

    def save(self, commit: bool = True) -> Any:
        # A stored key never follows the endpoint to another server.
        moved = urlsplit(self.instance.base_url)[:2] != urlsplit(self.initial.get("base_url", ""))[:2]
        if self.cleaned_data.get("key") or moved:
            self.instance.sealed_key = keys.seal(self.cleaned_data.get("key", ""))
        self.instance.pace = None
        if moved or "model" in self.changed_data:
            self.instance.dialect, self.instance.test_result = None, ""
        return super().save(commit)


class EndpointChoice(forms.ModelChoiceField):  # type: ignore[type-arg]
    def __init__(self, **options: Any) -> None:
        super().__init__(working_endpoints(), **options)

    def label_from_instance(self, obj: Endpoint) -> str:
        return f"{obj} ({obj.model})"


class CapForm(forms.Form):
    cap = forms.FloatField(
        min_value=0, required=False, label="Spend at most, in US dollars", help_text="Blank for no cap."
    )


class PlanForm(CapForm):
    screener = EndpointChoice(empty_label=None, help_text="It scores every record, so choose a cheap model.")
    mode = forms.ChoiceField(
        choices=Run.Mode.choices,
        widget=forms.RadioSelect,
        label="Who is asked",
        help_text="The screener only scores a record. The panel, of up to three more LLM calls, "
        "also checks each criterion and quotes the abstract for reviewers.",
    )
    count = forms.IntegerField(min_value=1, required=False, label="Records")
    pilot = forms.BooleanField(required=False, widget=forms.HiddenInput)
    assessor = EndpointChoice(required=False, empty_label=SAME, help_text="Answers each criterion with a quote.")
    challenger = EndpointChoice(required=False, empty_label=SAME, help_text="Argues the other side.")
    arbiter = EndpointChoice(required=False, empty_label=SAME, help_text="Settles a disagreement.")
    batched = forms.BooleanField(
        required=False, label="Screen through the Batch API", help_text="Half the price, but it can take a day."
    )

    def __init__(self, data: Any, project: Project) -> None:
        super().__init__(data)
        self.project = project
        if self["pilot"].value():
            self.fields["count"].label, self.fields["count"].required = "Sample size", True
        else:
            self.fields["count"].help_text = "Blank for all. Random samples go first, then the likeliest includes."

    def clean(self) -> None:
        if not self.errors and self.cleaned_data["cap"] is not None and not self.plan.priced:
            self.add_error("cap", "A cap needs prices, which a site admin has not set for every endpoint chosen.")

    @cached_property
    def plan(self) -> Plan:
        chosen = self.cleaned_data
        roles = [SCREENER] if chosen["mode"] == Run.Mode.SCREENER else [SCREENER, *ROLES]
        endpoints = {role: chosen[role] or chosen[SCREENER] for role in roles}
        options = {name: chosen[name] for name in ("mode", "count", "pilot", "cap", "batched")}
        return Plan(self.project, endpoints, **options)


def first_plan(project: Project, **choices: object) -> PlanForm | None:
    """The form as the page opens: the latest run's choices, or the defaults. None without a tested endpoint."""
    tested = list(working_endpoints().values_list("pk", flat=True))
    if not tested:
        return None
    data: dict[str, object] = {SCREENER: tested[0], "mode": Run.Mode.ESCALATION}
    if run := current_run(project):
        data |= {role: agent["endpoint"] for role, agent in run.agents.items() if agent["endpoint"] in tested}
        data = {name: value for name, value in data.items() if name == SCREENER or value != data[SCREENER]}
        if not run.pilot_only:  # A pilot can afford the whole panel, which a full run must not inherit unasked.
            data["mode"] = run.mode
    return PlanForm(data | choices, project)
