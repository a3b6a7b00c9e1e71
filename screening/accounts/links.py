"""Links that work once, for whoever a terminal or a site admin gives them to."""

from django.conf import settings
from django.contrib.auth.tokens import PasswordResetTokenGenerator, default_token_generator
from django.http import HttpRequest
from django.urls import reverse
from django.utils.crypto import salted_hmac
from django.utils.http import urlsafe_base64_encode

from screening.models import User


class EntryTokens(PasswordResetTokenGenerator):
    """A token dies when its user next signs in."""

    key_salt = "screening.accounts.entry"


def setup_path() -> str | None:
    """The page that creates the site admin. It exists only while there is no account."""
    if User.objects.exists():
        return None
    return reverse("setup", args=[salted_hmac("screening.accounts.setup", "", algorithm="sha256").hexdigest()[:32]])


def entry_path(user: User) -> str:
    return reverse("enter", args=[user.pk, EntryTokens().make_token(user)])


def reset_path(user: User) -> str:
    """The page that sets a new password. It dies when its user next signs in, as they do by using it."""
    return reverse(
        "reset", args=[urlsafe_base64_encode(str(user.pk).encode()), default_token_generator.make_token(user)]
    )


def site_address(request: HttpRequest) -> str:
    """Where others reach this site. A proxy hides the scheme, and whoever sends a request chooses its port."""
    return settings.PUBLIC_URL or f"{request.scheme}://{request.get_host()}"
