import sys
from argparse import ArgumentParser, Namespace
from contextlib import nullcontext
from pathlib import Path

from recallibrate import data_folder, startup
from recallibrate.cli import CommandError
from recallibrate.commands.serve import add_data_argument


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="the zip file to create, or - for standard output")
    add_data_argument(parser)


def run(options: Namespace) -> None:
    piped, path = options.file == "-", Path(options.file)
    if piped and sys.stdout.isatty():
        raise CommandError("a backup cannot be written to a terminal")
    if not piped and path.exists():
        raise CommandError(f"{path} exists; name a new file")
    startup.load_existing(data=options.data)
    from recallibrate.backups import saving

    with nullcontext(sys.stdout.buffer) if piped else data_folder.written_whole(path) as file:
        manifest = saving.save(file)
    print(f"Saved {manifest.summary}. It holds the secret key: keep it private.", file=sys.stderr)
