from typing import Any

from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LoginView
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.crypto import constant_time_compare

from screening.accounts import links
from screening.accounts.forms import AccountForm, SignInForm
from screening.models import User


class SignIn(LoginView):
    template_name = "accounts/sign_in.html"
    form_class = SignInForm

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(needs_setup=not User.objects.exists(), **kwargs)


@login_not_required
@transaction.atomic
def setup(request: HttpRequest, token: str) -> HttpResponse:
    if not constant_time_compare(request.path, links.setup_path() or ""):
        return _spent(request, "That link no longer works. It is only for making a site's first account.")
    form = AccountForm(request.POST or None, instance=User(is_site_admin=True))
    if form.is_valid():
        login(request, form.save())
        return redirect("new-project")
    return render(request, "accounts/setup.html", {"form": form})


@login_not_required
def enter(request: HttpRequest, user_id: int, token: str) -> HttpResponse:
    user = User.objects.filter(pk=user_id, is_active=True).first()
    if not links.EntryTokens().check_token(user, token):
        return _spent(request, "That link works once, and has been used. Start the demo again for a new one.")
    login(request, user)
    return redirect("projects")


def _spent(request: HttpRequest, cause: str) -> HttpResponse:
    if not request.user.is_authenticated:
        messages.warning(request, cause)
    return redirect("projects")
