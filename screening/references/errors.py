"""The one error that reading a file raises."""


class Unreadable(Exception):
    """Nothing can be read from a file. The text names the cause and the fix, for the person who chose the file."""
