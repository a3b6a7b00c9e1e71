"""The way back in, for whoever can read the site's data."""

import sys
from argparse import ArgumentParser, Namespace

from recallibrate import data_folder, startup
from recallibrate.cli import CommandError
from recallibrate.commands.serve import add_data_argument


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("email", help="the address of an account that exists")
    add_data_argument(parser)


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
    last = settings.DATA / data_folder.ADDRESS
    address = settings.PUBLIC_URL or (last.exists() and last.read_text()) or "http://127.0.0.1:8000"
    print(address + links.reset_path(user))
