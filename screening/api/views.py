"""The page on which a person makes and revokes their tokens."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from screening.api import tokens
from screening.models import User
from screening.projects.access import signed_in

MOST = 20


class TokenForm(forms.Form):
    name = forms.CharField(max_length=100, label="What is it for?")
    days = forms.TypedChoiceField(
        label="It lasts", coerce=int, initial=90, choices=[(7, "A week"), (90, "90 days"), (365, "A year")]
    )
    writes = forms.BooleanField(
        required=False, label="It may make changes", help_text="Such as uploads and decisions. Otherwise it only reads."
    )

    def __init__(self, data: Any, user: User) -> None:
        super().__init__(data)
        self.names = list(tokens.live(user).values_list("name", flat=True))

    def clean_name(self) -> str:
        if self.cleaned_data["name"] in self.names:  # As after a reload of the page that showed it.
            raise forms.ValidationError("You have a token of that name already.")
        if len(self.names) >= MOST:
            raise forms.ValidationError(f"You have {MOST} tokens, which is the most. Revoke one first.")
        return str(self.cleaned_data["name"])


def own_tokens(request: HttpRequest) -> HttpResponse:
    user, secret = signed_in(request), ""
    form = TokenForm(request.POST or None, user)
    if form.is_valid():  # No redirect, as the session would have to store the secret.
        secret, form = tokens.issue(user, **form.cleaned_data), TokenForm(None, user)
    context = {"form": form, "secret": secret, "tokens": tokens.live(user).order_by("pk")}
    return render(request, "api/tokens.html", context)


@require_POST
def revoke(request: HttpRequest, token_id: int) -> HttpResponse:
    token = get_object_or_404(signed_in(request).tokens, pk=token_id)
    token.delete()
    messages.success(request, f"Revoked “{token}”.")
    return redirect("tokens")
