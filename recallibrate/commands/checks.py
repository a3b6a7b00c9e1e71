"""What the commands on files check alike, before they begin their work."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from recallibrate.cli import CommandError
from screening.references.errors import Unreadable
from screening.references.tables import Table, read_table


def check_target(target: float) -> None:
    if not 0 < target <= 1:
        raise CommandError("The target must be above 0 and at most 1, such as 0.95 for 95%.")


def check_outputs(inputs: Iterable[Path], *outputs: Path | None) -> None:
    used = {path.resolve() for path in inputs}
    for path in filter(None, outputs):
        # Where letter case does not count, two names may be one file.
        if path.resolve() in used or (path.exists() and any(path.samefile(each) for each in used if each.exists())):
            raise CommandError(f"{path} would be overwritten. Choose another name.")
        if not path.parent.is_dir():
            raise CommandError(f"There is no folder {path.parent} for {path.name}.")
        used.add(path.resolve())


def check_figures(*paths: Path | None) -> None:
    for path in filter(None, paths):
        from calibration.figures import FORMATS  # Slow to import.

        if path.suffix.lower().removeprefix(".") not in FORMATS:
            raise CommandError(f"The figure's name must end in .svg, .png or .pdf: {path}")


@contextmanager
def checked_table(path: Path, *columns: str) -> Iterator[Table]:
    """Whatever is Unreadable in the block stops the command, and lesser problems are listed after it."""
    try:
        yield (table := read_table(path, columns))
    except Unreadable as error:
        raise CommandError(f"{path}: {error}") from error
    for problem in table.problems:
        print(f"{problem.place}: {problem.cause}", file=sys.stderr)
