"""Signing in at an OpenID Connect provider.

An account is found by the provider's own name for the person, and never by an email address: neither the provider
nor this site can be relied on to have verified one.
"""

import hashlib
import json
import logging
from datetime import timedelta
from functools import cache
from typing import Any

from authlib.common.errors import AuthlibBaseError
from authlib.integrations.django_client import OAuth
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import is_valid_path, reverse
from django.utils.http import url_has_allowed_host_and_scheme, urlencode
from requests import RequestException

from screening.accounts import links
from screening.accounts.forms import ConfirmPasswordForm, NewcomerForm
from screening.models import User
from screening.projects import team
from screening.projects.access import signed_in

logger = logging.getLogger(__name__)

# The provider does not say when it closes an account, so it is asked again each working day.
SESSION = timedelta(hours=16)
FAILURES = (AuthlibBaseError, RequestException, KeyError, RuntimeError, ValueError)
NO_ACCOUNT = (
    "No account here uses that sign-in. If you have one with a password, sign in with that, and switch in the menu "
    "under your name. If you are new, open your invitation link first."
)


def context(request: HttpRequest) -> dict[str, str]:
    return {"provider": settings.OIDC_NAME if settings.OIDC_ISSUER else ""}


@login_not_required
def leave(request: HttpRequest) -> HttpResponse:
    onward = request.GET.get("next", "")
    request.session["onward"] = (
        onward if onward.startswith("/") and url_has_allowed_host_and_scheme(onward, None) else "/"
    )
    try:
        back = links.site_address(request) + reverse("provider-return")
        response: HttpResponse = _client().authorize_redirect(request, back)
    except FAILURES as error:
        return _failed(request, error)
    return response


@login_not_required
def come_back(request: HttpRequest) -> HttpResponse:
    try:
        claims = _client().authorize_access_token(request)["userinfo"]
        credential = _credential(claims)
    except FAILURES as error:
        return _failed(request, error)
    identity = {"credential": credential, "name": claims.get("name", ""), "email": claims.get("email", "")}
    onward = request.session.get("onward", "/")
    if user := User.objects.filter(password=credential).first():
        if not user.is_active:
            return _refused(request, "This account is deactivated. Ask a site admin.")
        if request.user.is_authenticated and request.user != user:
            return _refused(request, "Another account here uses that sign-in. Sign out first to use it.")
        login(request, user)
        request.session.set_expiry(SESSION)
        return redirect(onward)
    if request.user.is_authenticated:
        request.session["identity"] = identity
        return redirect("provider-switch")
    if (match := is_valid_path(onward)) and match.url_name == "join":
        request.session["identity"] = identity
        return redirect(reverse("provider-join", kwargs=match.kwargs))
    return _refused(request, NO_ACCOUNT)


@transaction.atomic
def switch(request: HttpRequest) -> HttpResponse:
    """Takes the password, so that a browser left open is not enough to take the account for good."""
    if not (identity := _unclaimed_identity(request)):
        return redirect("projects")
    user = signed_in(request)
    form = ConfirmPasswordForm(user, request.POST or None)
    if not form.is_valid():
        return render(request, "accounts/switch.html", {"form": form, "identity": identity})
    user.password = request.session.pop("identity")["credential"]
    user.save(update_fields=["password"])
    update_session_auth_hash(request, user)
    request.session.set_expiry(SESSION)
    messages.success(request, f"From now on you sign in with {settings.OIDC_NAME}.")
    return redirect("projects")


@login_not_required
@transaction.atomic
def join(request: HttpRequest, token: str) -> HttpResponse:
    if request.user.is_authenticated or not (identity := _unclaimed_identity(request)):
        return redirect("join", token)
    form = NewcomerForm(request.POST or None, initial=identity, instance=User(password=identity["credential"]))
    if not form.is_valid():
        return render(request, "accounts/newcomer.html", {"form": form})
    del request.session["identity"]
    request.user = newcomer = form.save()
    response = team.join(request, token)
    if newcomer.memberships.exists():
        request.session.set_expiry(SESSION)
        return response
    transaction.set_rollback(True)  # There is no account without an invitation.
    return redirect("join", token)


def _credential(claims: dict[str, Any]) -> str:
    """It takes the place of the password's hash, so an account has one way in, and a change ends its sessions."""
    if not claims["sub"]:
        raise ValueError("The token names no one.")
    digest = hashlib.sha256(json.dumps([claims["iss"], claims["sub"]]).encode()).hexdigest()
    return f"{UNUSABLE_PASSWORD_PREFIX}oidc${digest}"


def _unclaimed_identity(request: HttpRequest) -> dict[str, str] | None:
    identity: dict[str, str] | None = request.session.get("identity")
    return identity if identity and not User.objects.filter(password=identity["credential"]).exists() else None


def _client() -> Any:
    if not settings.OIDC_ISSUER:
        raise Http404
    return _registered(settings.OIDC_ISSUER, settings.OIDC_CLIENT_ID, settings.OIDC_CLIENT_SECRET)


@cache
def _registered(issuer: str, client_id: str, client_secret: str) -> Any:
    return OAuth().register(
        "provider",
        client_id=client_id,
        client_secret=client_secret,
        server_metadata_url=f"{issuer.rstrip('/')}/.well-known/openid-configuration",
        client_kwargs={"scope": "openid email profile", "code_challenge_method": "S256", "default_timeout": 10},
    )


def _failed(request: HttpRequest, error: Exception) -> HttpResponse:
    logger.warning("OpenID Connect failed", exc_info=error)
    return _refused(request, f"Signing in with {settings.OIDC_NAME} did not work. Try again, or tell a site admin.")


def _refused(request: HttpRequest, cause: str) -> HttpResponse:
    messages.error(request, cause)
    if request.user.is_authenticated:
        return redirect("projects")
    return redirect(f"{reverse('sign-in')}?{urlencode({'next': request.session.get('onward', '/')})}")
