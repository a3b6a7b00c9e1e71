"""Reading a PDF in a process of its own: a file of two kilobytes can make PDFium take all the memory there is."""

import json
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from screening.documents.document import Document
from screening.references.errors import Unreadable

MOST_BYTES = 2**30
MOST_SECONDS = 120  # Of processor time. Five times as long by the clock, for systems that impose no limits.
TOO_HARD = "The PDF is damaged, or takes more time or memory than an article does. Print it to a new PDF."


def read_apart(data: bytes) -> Document:
    command = [sys.executable, "-m", __name__, str(MOST_BYTES), str(MOST_SECONDS)]
    try:
        # In a session of its own, or stopping the site would end it first and pass for the file's fault.
        done = subprocess.run(
            command,
            input=data,
            stdout=subprocess.PIPE,
            cwd=Path(__file__).parents[2],
            timeout=5 * MOST_SECONDS,
            start_new_session=True,
            check=True,
        )
    except (subprocess.CalledProcessError, subprocess.TimeoutExpired):
        raise Unreadable(TOO_HARD) from None
    if isinstance(answer := json.loads(done.stdout), str):
        raise Unreadable(answer)
    return Document.from_json(answer)


def _answer(most_bytes: int, most_seconds: int) -> object:
    from screening.documents.pdf import read_pdf

    with suppress(ImportError, ValueError):  # Windows has no such limits, and macOS refuses the last.
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_CPU, (most_seconds, most_seconds))
        resource.setrlimit(resource.RLIMIT_AS, (most_bytes, most_bytes))
    try:
        return read_pdf(sys.stdin.buffer.read()).to_json()
    except Unreadable as error:
        return str(error)


if __name__ == "__main__":
    print(json.dumps(_answer(*map(int, sys.argv[1:]))))
