"""One input to one parser, under caps on time and memory."""

import json
import resource
import signal
import time
import traceback
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, fields, is_dataclass
from pathlib import Path

CAP_SECONDS = 5  # Of processor time, so that a busy machine raises no alarm.
CAP_BYTES = 512 * 2**20  # Beyond what the process holds once the parser is loaded.
MOST_GROWTH, ALLOWANCE = 100, 2**26  # Characters out for each byte in, and for any input.
ROOT = str(Path(__file__).parents[2])


@dataclass(frozen=True)
class Target:
    """`read` returns what would be stored, or raises one of the `refusals`."""

    read: Callable[[bytes], object]
    seeds: Sequence[bytes]
    refusals: tuple[type[Exception], ...] = ()
    words: Sequence[bytes] = field(default_factory=tuple)  # Those that mean something in its format.


class Fault(BaseException):
    """Not an Exception, which a parser may take for damage in the file."""


def impose_caps() -> None:
    def too_slow(*_: object) -> None:
        raise Fault("too slow")

    signal.signal(signal.SIGVTALRM, too_slow)
    held = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (held + CAP_BYTES, resource.RLIM_INFINITY))


def attempt(target: Target, data: bytes) -> tuple[str, float]:
    """The fault, blank if there is none, and the seconds taken."""
    began = time.process_time()
    try:
        signal.setitimer(signal.ITIMER_VIRTUAL, CAP_SECONDS)
        try:
            _check(_outcome(target, data), MOST_GROWTH * len(data) + ALLOWANCE)
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    except (Fault, Exception) as error:
        return f"{error if isinstance(error, Fault) else type(error).__name__}{_place(error)}", 0
    return "", time.process_time() - began


def _outcome(target: Target, data: bytes) -> object:
    try:
        return target.read(data)
    except target.refusals as refusal:
        if isinstance(refusal.__cause__, MemoryError):
            raise refusal.__cause__ from None
        return str(refusal)


def _check(outcome: object, room: int) -> None:
    for value in _values(outcome):
        if isinstance(value, str):
            if (room := room - len(value)) < 0:
                raise Fault("too much comes out")
            if "\0" in value:
                raise Fault("a NUL comes out")
            value.encode()
        elif isinstance(value, float):
            json.dumps(value, allow_nan=False)
        elif isinstance(value, int) and abs(value) >= 2**31:
            raise Fault("a number comes out that no column holds")


def _values(outcome: object) -> Iterator[object]:
    if is_dataclass(outcome):
        outcome = [getattr(outcome, each.name) for each in fields(outcome)]
    if isinstance(outcome, dict | list | tuple):
        for part in outcome.items() if isinstance(outcome, dict) else outcome:
            yield from _values(part)
    else:
        yield outcome


def _place(error: BaseException) -> str:
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename.startswith(ROOT)]
    ours = [frame for frame in frames if "benchmarks" not in frame.filename and ".venv" not in frame.filename]
    return f" in {Path(ours[-1].filename).relative_to(ROOT)}, {ours[-1].name}" if ours else ""
