from typing import Any

from django.contrib.auth.forms import AuthenticationForm, BaseUserCreationForm

from screening.models import User


class AccountForm(BaseUserCreationForm):  # type: ignore[type-arg]
    class Meta:
        model = User
        fields = ["name", "email"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["email"].widget.attrs.pop("autofocus", None)
        self.fields["email"].widget.attrs["autocomplete"] = "username"
        self.fields["password1"].help_text = "At least 10 characters."
        self.fields["password2"].label = "Password again"
        self.fields["password2"].help_text = ""


class SignInForm(AuthenticationForm):
    error_messages = {**AuthenticationForm.error_messages, "invalid_login": "That email and password do not match."}
