"""The `recallibrate` command. Only the chosen subcommand is imported, so that each starts fast."""

import argparse
import sys
from importlib import import_module

COMMANDS = {
    "serve": "run the site",
    "demo": "open a small invented review, part screened",
    "web": "run the web server of a site on PostgreSQL and Redis",
    "worker": "run the jobs of a site on PostgreSQL and Redis",
    "sweep": "give back the jobs of workers that have died",
    "backup": "save a whole site to one file, while it runs",
    "restore": "make a new site from a backup, on either database",
    "unpack": "import a project's archive that is too large for the browser",
    "admin": "make an account a site admin, and print a link that sets its password",
    "convert": "rewrite a reference file as JSON Lines, RIS, CSV or a workbook",
    "dedupe": "find the duplicates in one or more reference files",
    "simulate": "replay a labelled review through the queue, the model and the stopping rule",
    "calibrate": "calibrate any tool's scores and choose the threshold for a recall target",
    "confidence": "measure how often any tool is wrong at each of its confidence ratings",
    "extract": "read the numbers of outcomes from trial reports, or check proposed ones",
    "meta": "pool the studies in a table, and draw the forest plot",
}


class CommandError(Exception):
    """A cause that the user can act on, shown without a traceback."""


def parse(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="recallibrate", description="Screen studies to a recall target.")
    parser.add_argument("--version", action="version", version=_version() if "--version" in arguments else "")
    subparsers = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        subparser = subparsers.add_parser(name, help=summary, description=summary)
        if arguments[:1] == [name]:
            command = import_module(f"recallibrate.commands.{name}")
            command.add_arguments(subparser)
            subparser.set_defaults(run=command.run)
    return parser.parse_args(arguments)


def main() -> None:
    sys.stdout.reconfigure(encoding="utf-8")  # type: ignore[union-attr]
    options = parse(sys.argv[1:] or ["--help"])
    try:
        options.run(options)
    except BrokenPipeError:
        sys.exit(1)
    except CommandError as error:
        sys.exit(f"recallibrate {options.command}: {error}")
    except OSError as error:
        cause = f"{error.filename}: {error.strerror}" if error.filename else error
        sys.exit(f"recallibrate {options.command}: {cause}")
    except KeyboardInterrupt:
        sys.exit(130)


def _version() -> str:
    from importlib.metadata import version

    return f"Recallibrate {version('recallibrate')}"
