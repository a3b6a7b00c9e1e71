"""Limits on guessing passwords and on asking for mail.

Behind a proxy every request has one network address, and a header that names another can be forged, so tries are
counted by account. Browsers that have signed in to it carry a cookie and are counted apart, which leaves an outsider
no way to use up their tries (OWASP's device cookies).
"""

from datetime import timedelta

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import constant_time_compare, salted_hmac
from limits import RateLimitItemPerHour, RateLimitItemPerMinute
from limits.storage import storage_from_string
from limits.strategies import MovingWindowRateLimiter

from screening.models import User

GUESSES = RateLimitItemPerMinute(10, 15, namespace="guesses")
MAILS = RateLimitItemPerHour(3, namespace="mails")

limiter = MovingWindowRateLimiter(storage_from_string(settings.REDIS_URL or "memory://", socket_timeout=5))


def may_guess(request: HttpRequest, email: str) -> bool:
    """A try is counted before its password is checked, so that tries sent at once cannot pass the limit."""
    return limiter.hit(GUESSES, _guesser(request, email))


def forget_guesses(request: HttpRequest, email: str) -> None:
    limiter.clear(GUESSES, _guesser(request, email))


def may_mail(email: str) -> bool:
    return limiter.hit(MAILS, _digest("mail", email.lower()))


def remember_browser(request: HttpRequest, response: HttpResponse, user: User) -> None:
    if not _knows(request, user):
        secure = settings.SESSION_COOKIE_SECURE
        response.set_cookie(*_cookie(user), timedelta(days=365), secure=secure, httponly=True, samesite="Lax")


def _guesser(request: HttpRequest, email: str) -> str:
    user = User.objects.filter(email=email.lower()).first()
    return _digest("known" if user and _knows(request, user) else "stranger", email.lower())


def _knows(request: HttpRequest, user: User) -> bool:
    name, value = _cookie(user)
    return constant_time_compare(request.COOKIES.get(name, ""), value)


def _cookie(user: User) -> tuple[str, str]:
    """A new password makes a stranger of whoever knew the old one."""
    return f"known-{_digest('name', str(user.pk))[:8]}", _digest("browser", f"{user.pk} {user.password}")


def _digest(purpose: str, text: str) -> str:
    return salted_hmac(f"screening.accounts.{purpose}", text, algorithm="sha256").hexdigest()[:32]
