"""Keeping text from being run as a spreadsheet formula, in a way that reading can undo."""

import re

_FORMULA = re.compile(r"['\s]*[=+@-]")
_NUMBER = re.compile(r"-[0-9]+(?:\.[0-9]+)?")


def guarded(cell: str) -> str:
    return "'" + cell if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
