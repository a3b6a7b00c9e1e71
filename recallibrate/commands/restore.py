import shutil
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from tempfile import TemporaryFile

from recallibrate import startup
from recallibrate.commands.serve import add_data_argument


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a backup, or - for standard input")
    add_data_argument(parser)


def run(options: Namespace) -> None:
    with TemporaryFile() if options.file == "-" else Path(options.file).open("rb") as file:
        if options.file == "-":  # A zip file is read from its end.
            shutil.copyfileobj(sys.stdin.buffer, file)
        startup.load(data=options.data)
        from recallibrate.backups import restoring

        manifest = restoring.restore(file)
    print(f"Restored {manifest.summary}.", file=sys.stderr)
