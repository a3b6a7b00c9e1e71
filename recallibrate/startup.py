"""Loading Django for a command, with a wrong setting reported by its name."""

import os
from importlib.util import find_spec

from recallibrate.cli import CommandError


def load(*, data: str | None = None, production: bool = False) -> None:
    import django
    from django.core.exceptions import ImproperlyConfigured

    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "recallibrate.settings")
    if data:
        os.environ["RECALLIBRATE_DATA"] = data
    if production:
        if missing := [name for name in ("DATABASE_URL", "REDIS_URL") if not os.environ.get(name)]:
            raise CommandError(f"set {' and '.join(missing)}, or use `recallibrate serve`, which needs no servers")
        if not all(map(find_spec, ("gunicorn", "psycopg", "redis"))):
            raise CommandError("install Recallibrate with its `production` extra")
    try:
        django.setup()
    except ImproperlyConfigured as error:
        raise CommandError(error) from None
