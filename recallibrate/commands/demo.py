import os
import re
import sys
import tempfile
from argparse import ArgumentParser, Namespace

from recallibrate import startup
from recallibrate.commands.serve import add_site_arguments

SITE_SETTINGS = re.compile(r"DATABASE_URL|REDIS_URL|RECALLIBRATE_(URL|SECRET_KEY|MAIL_|OIDC_)")


def add_arguments(parser: ArgumentParser) -> None:
    add_site_arguments(parser)


def run(options: Namespace) -> None:
    with tempfile.TemporaryDirectory(prefix="recallibrate-demo-", ignore_cleanup_errors=True) as folder:
        # The demo must never land in a real site's database, nor take its address, mail or sign-in.
        for name in filter(SITE_SETTINGS.match, list(os.environ)):
            del os.environ[name]
        startup.load(data=folder)
        print("Making an invented review. Everything in the demo is deleted when it stops.", file=sys.stderr)
        from recallibrate import site

        site.serve(port=options.port, browser=not options.no_browser, prepare=_first_path)


def _first_path() -> str:
    from recallibrate.demo import review

    return review.create()
