import shutil
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from tempfile import TemporaryFile

from recallibrate import startup


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a backup, or - for standard input")
    parser.add_argument("--data", metavar="DIR", help="the new site's data folder")


def run(options: Namespace) -> None:
    with TemporaryFile() if options.file == "-" else Path(options.file).open("rb") as file:
        if options.file == "-":  # A zip file is read from its end.
            shutil.copyfileobj(sys.stdin.buffer, file)
        startup.load(data=options.data)
        from recallibrate.backups import restoring

        manifest = restoring.restore(file)
    print(f"Restored {manifest.summary}.", file=sys.stderr)
