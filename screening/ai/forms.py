from typing import Any
from urllib.parse import urlsplit

from django import forms

from screening.ai import keys
from screening.models import Endpoint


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
        fields = ["name", "base_url", "model", "concurrency"]
        labels = {"base_url": "Address", "concurrency": "Requests at once"}
        help_texts = {
            "name": "What leads see when they choose where to send their records.",
            "base_url": f"Such as {keys.OPENAI_URL}, https://NAME.openai.azure.com/openai/v1 "
            "or, for Ollama, http://127.0.0.1:11434/v1.",
            "model": "On Azure, the deployment. Leave it blank if the server has only one.",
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
        self.instance.dialect, self.instance.test_result = None, ""
        return super().save(commit)


class StartForm(forms.Form):
    """The address and model come back as they were shown, to be sure that the lead agreed to these."""

    endpoint = forms.IntegerField()
    base_url = forms.CharField()
    model = forms.CharField()
    count = forms.IntegerField(min_value=1)
