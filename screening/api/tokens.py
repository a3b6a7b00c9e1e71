"""Personal tokens: making one, and knowing it again."""

import hashlib
import secrets
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.crypto import constant_time_compare

from screening.models import Token, User

PREFIX = "rcl_"  # So that a secret scanner, or a person, can tell what it is.


def _digest(secret: str) -> str:
    """It is too long to guess, so a slow hash would add nothing."""
    return hashlib.sha256(secret.encode()).hexdigest()


def issue(user: User, *, name: str, writes: bool, days: int) -> str:
    secret = PREFIX + secrets.token_urlsafe(32)
    user.tokens.exclude(pk__in=live(user)).delete()
    user.tokens.create(
        name=name,
        writes=writes,
        digest=_digest(secret),
        seal=user.get_session_auth_hash(),
        expires_at=timezone.now() + timedelta(days=days),
    )
    return secret


def live(user: User) -> QuerySet[Token]:
    return user.tokens.filter(seal=user.get_session_auth_hash(), expires_at__gt=timezone.now())


def recognize(secret: str) -> Token | None:
    now = timezone.now()
    valid = Token.objects.filter(digest=_digest(secret), expires_at__gt=now, user__is_active=True)
    token = valid.select_related("user").first()
    if token is None or not constant_time_compare(token.seal, token.user.get_session_auth_hash()):
        return None
    if token.used_on != now.date():  # By the day, so that reading seldom writes.
        valid.update(used_on=now.date())
    return token
