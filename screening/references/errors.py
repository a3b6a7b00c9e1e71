"""The errors that reading a file raises."""


class Unreadable(Exception):
    """Nothing can be read from a file. The text names the cause and the fix, for the person who chose the file."""


class Ambiguous(Unreadable):
    """A table can be read once someone says which columns hold the titles and abstracts.

    No two names in `header` are the same. `rows` are the first few, shortened. `guess` names a column for "title" and
    for "abstract", the latter blank if there seems to be none.
    """

    def __init__(self, cause: str, header: list[str], rows: list[list[str]], guess: dict[str, str]) -> None:
        super().__init__(cause)
        self.header, self.rows, self.guess = header, rows, guess
