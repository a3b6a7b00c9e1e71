"""Changing a password, and replacing a forgotten one."""

from typing import Any

from django.conf import settings
from django.contrib.auth.views import PasswordChangeView, PasswordResetConfirmView, PasswordResetView
from django.contrib.messages.views import SuccessMessageMixin
from django.http import HttpRequest, HttpResponse
from django.urls import reverse_lazy

from screening.accounts import links
from screening.accounts.forms import ChangePasswordForm, ForgottenPasswordForm, NewPasswordForm


class Change(SuccessMessageMixin, PasswordChangeView):  # type: ignore[type-arg]
    template_name = "accounts/password.html"
    form_class = ChangePasswordForm
    success_url = reverse_lazy("projects")
    success_message = "Your password is changed, and your other browsers are signed out."


class Forgotten(SuccessMessageMixin, PasswordResetView):  # type: ignore[type-arg]
    template_name = "accounts/forgotten.html"
    subject_template_name = "accounts/reset_subject.txt"
    email_template_name = "accounts/reset_mail.txt"
    form_class = ForgottenPasswordForm
    success_url = reverse_lazy("sign-in")
    success_message = (
        "If that address has an account with a password, a link is on its way. If none comes, ask a site admin for one."
    )

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(by_mail=bool(settings.EMAIL_HOST), **kwargs)

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        self.extra_email_context = {"address": links.site_address(request)}
        return super().post(request) if settings.EMAIL_HOST else self.get(request)


class Reset(SuccessMessageMixin, PasswordResetConfirmView):  # type: ignore[type-arg]
    template_name = "accounts/reset.html"
    form_class = NewPasswordForm
    post_reset_login = True
    success_url = reverse_lazy("projects")
    success_message = Change.success_message

    def get_user(self, uidb64: str) -> Any:
        user = super().get_user(uidb64)
        return user if user and user.is_active else None
