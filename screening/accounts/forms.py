from threading import Thread
from typing import Any

from django import forms
from django.contrib.auth.forms import (
    AuthenticationForm,
    BaseUserCreationForm,
    PasswordChangeForm,
    PasswordResetForm,
    SetPasswordForm,
)

from screening.accounts import throttle
from screening.models import User

TOO_MANY_GUESSES = (
    f"There were too many wrong passwords for this account. Wait {throttle.GUESSES.multiples} minutes, "
    "use a browser in which you have signed in before, or reset your password."
)


class PlainlyWorded(forms.BaseForm):
    """The same words on every form that asks for a new password twice."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        first, second = (field for name, field in self.fields.items() if name.endswith(("password1", "password2")))
        first.help_text = "At least 10 characters."
        second.label, second.help_text = f"{first.label} again", ""


class AccountForm(PlainlyWorded, BaseUserCreationForm):  # type: ignore[type-arg]
    class Meta:
        model = User
        fields = ["name", "email"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["email"].widget.attrs.pop("autofocus", None)
        self.fields["email"].widget.attrs["autocomplete"] = "username"


class ChangePasswordForm(PlainlyWorded, PasswordChangeForm):
    pass


class NewPasswordForm(PlainlyWorded, SetPasswordForm):  # type: ignore[type-arg]
    pass


class SignInForm(AuthenticationForm):
    error_messages = {**AuthenticationForm.error_messages, "invalid_login": "That email and password do not match."}

    def clean(self) -> dict[str, Any]:
        if self.errors or self.request is None:
            return self.cleaned_data
        email = self.cleaned_data["username"]
        if not throttle.may_guess(self.request, email):
            raise forms.ValidationError(TOO_MANY_GUESSES)
        super().clean()
        throttle.forget_guesses(self.request, email)
        return self.cleaned_data


class ForgottenPasswordForm(PasswordResetForm):
    def send_mail(self, *args: Any, **kwargs: Any) -> None:
        # A page that waited for the mail server would show by its delay which addresses have an account.
        if throttle.may_mail(self.cleaned_data["email"]):
            Thread(target=super().send_mail, args=args, kwargs=kwargs, daemon=True).start()


class NewcomerForm(forms.ModelForm):  # type: ignore[type-arg]
    """An account with no password, for someone whom the provider has signed in."""

    class Meta:
        model = User
        fields = ["name", "email"]


class ConfirmPasswordForm(forms.Form):
    password = forms.CharField(strip=False, widget=forms.PasswordInput({"autocomplete": "current-password"}))

    def __init__(self, user: User, *args: Any) -> None:
        super().__init__(*args)
        self.user = user

    def clean_password(self) -> None:
        if not self.user.check_password(self.cleaned_data["password"]):
            raise forms.ValidationError("That is not this account's password.")
