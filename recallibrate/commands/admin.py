"""The way back in, for whoever can read the site's data."""

import sys
from argparse import ArgumentParser, Namespace

from recallibrate import startup
from recallibrate.cli import CommandError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("email", help="the address of an account that exists")
    parser.add_argument("--data", metavar="DIR", help="the site's data folder, as given to serve")
    parser.add_argument("--port", type=int, default=8000, metavar="N", help="the site's port (default: 8000)")


def run(options: Namespace) -> None:
    startup.load_existing(data=options.data)
    from django.conf import settings

    from screening.accounts import links
    from screening.models import User

    user = User.objects.filter(email=options.email.strip().lower()).first()
    if user is None:
        admins = ", ".join(User.objects.filter(is_site_admin=True).values_list("email", flat=True)) or "none"
        raise CommandError(f"no account has the address {options.email}; the site's admins are: {admins}")
    User.objects.filter(pk=user.pk).update(is_active=True, is_site_admin=True)
    print(f"{user.email} is an active site admin. While the site runs, this link sets the password:", file=sys.stderr)
    print((settings.PUBLIC_URL or f"http://127.0.0.1:{options.port}") + links.reset_path(user))
