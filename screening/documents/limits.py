"""How large a full text may be."""

from screening.references.errors import Unreadable

MAX_BYTES = 50 * 2**20
MAX_PAGES = 300
MAX_CHARACTERS = 1_500_000
MAX_CELLS = 50_000
MAX_COLUMNS = 100
MAX_TAGS = 500_000
LONGEST_SECTION = 500  # Its name is stored with each of its blocks.


def refuse_over(limit: int, amount: int, what: str) -> None:
    if amount > limit:
        raise Unreadable(f"The document has more than the limit of {limit:,} {what}. Use the article alone.")
