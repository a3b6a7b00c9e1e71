"""Links that work once, for whoever can read the terminal in which the site started."""

from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.urls import reverse
from django.utils.crypto import salted_hmac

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
