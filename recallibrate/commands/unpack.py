"""Importing an archive from the site's own disk, where no limit on a request applies."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from recallibrate import startup
from recallibrate.cli import CommandError
from recallibrate.commands.serve import add_data_argument


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="the zip file from a project's Archive page")
    parser.add_argument("email", help="the account that becomes the project's admin and lead")
    add_data_argument(parser)


def run(options: Namespace) -> None:
    startup.load_existing(data=options.data)
    from django.core.files import File

    from screening.archive import arriving
    from screening.models import User
    from screening.validation import Refused

    user = User.objects.filter(email=options.email.strip().lower(), is_active=True).first()
    if user is None:
        raise CommandError(f"no active account has the address {options.email}")
    with options.file.open("rb") as file:
        try:
            arriving.receive(user, File(file, options.file.name), any_size=True)
        except Refused as error:
            raise CommandError(error) from None
    print(f"The running site imports it. {user.name} can follow that under Import a project.", file=sys.stderr)
