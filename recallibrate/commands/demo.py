import os
import sys
import tempfile
from argparse import ArgumentParser, Namespace

from recallibrate import startup
from recallibrate.commands.serve import add_site_arguments


def add_arguments(parser: ArgumentParser) -> None:
    add_site_arguments(parser)


def run(options: Namespace) -> None:
    with tempfile.TemporaryDirectory(prefix="recallibrate-demo-", ignore_cleanup_errors=True) as folder:
        # The demo must never land in a real site's database.
        for name in ("DATABASE_URL", "REDIS_URL", "RECALLIBRATE_URL", "RECALLIBRATE_SECRET_KEY"):
            os.environ.pop(name, None)
        startup.load(data=folder)
        print("Making an invented review. Everything in the demo is deleted when it stops.", file=sys.stderr)
        from recallibrate import site

        site.serve(port=options.port, browser=not options.no_browser, prepare=_first_path)


def _first_path() -> str:
    from recallibrate.demo import review

    return review.create()
