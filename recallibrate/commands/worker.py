from argparse import ArgumentParser, Namespace

from recallibrate import startup
from recallibrate.cli import CommandError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("queues", nargs="*", metavar="QUEUE", help="fit, files or llm (default: all three)")


def run(options: Namespace) -> None:
    startup.load(production=True)
    from recallibrate import upgrading, worker
    from screening.jobs.kinds import QUEUES

    if unknown := set(options.queues) - set(QUEUES):
        raise CommandError(f"there is no queue {min(unknown)}; the queues are {', '.join(QUEUES)}")
    upgrading.wait_until_migrated()
    worker.work(options.queues or QUEUES)
