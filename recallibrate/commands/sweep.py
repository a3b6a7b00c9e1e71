from argparse import ArgumentParser, Namespace

from recallibrate import startup


def add_arguments(parser: ArgumentParser) -> None:
    """It has none."""


def run(options: Namespace) -> None:
    startup.load(production=True)
    from recallibrate import upgrading, worker

    upgrading.wait_until_migrated()
    worker.keep_sweeping()
