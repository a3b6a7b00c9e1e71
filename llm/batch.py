"""The screener through the Batch API: half the price, and answers within a day. Each function may raise Halted."""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import count, islice
from tempfile import TemporaryFile
from typing import IO
from urllib.parse import quote

from pydantic import ValidationError

from llm.client import Client
from llm.errors import Halted, NoLogprobs, NotFound, Unscorable
from llm.failures import failure, it_said
from llm.prompt import Criteria
from llm.replies import Batch, Batches, BatchLine, Completion, Counts, Stored
from llm.screener import Answer, answer_in, question

MOST_REQUESTS = 50_000
MOST_BYTES = 200_000_000
PAGE = 100
ENDPOINT = "/v1/chat/completions"
TAG = "recallibrate"

NO_API = "This server has no Batch API. Cancel the run, and start one without it."
GONE = "The provider does not have this batch or its results. It may have deleted them, or the key may have changed."
ENDINGS = {
    "completed": "",
    "failed": "The provider did not accept the batch.",
    "expired": "The provider did not finish the batch within 24 hours.",
    "cancelled": "The batch was cancelled.",
}
UNFINISHED = ("batch_expired", "batch_cancelled")


@dataclass(frozen=True)
class Submitted:
    batch_id: str
    record_ids: list[int]


@dataclass(frozen=True)
class Status:
    """`cause` says why a batch ended early, and is otherwise blank. `total` is 0 until the provider has counted."""

    ended: bool
    done: int
    total: int
    cause: str


def require_api(client: Client) -> None:
    with _explained(NO_API):
        client.retrying(lambda: client.get("/batches", Batches, limit=1))


def submit(client: Client, criteria: Criteria, records: Iterable[tuple[int, str, str]], tag: str) -> Submitted:
    """Takes as many of the records (id, title, abstract) as fit. Store the tag first, and use it for no other batch."""
    with _explained(NO_API), TemporaryFile() as file:
        record_ids = _write(file, client, criteria, records)
        if not record_ids:
            raise ValueError("A batch needs at least one record that fits.")
        # Some servers store files but run no batches. They are sent no records.
        require_api(client)
        uploaded = client.retrying(lambda: client.post("/files", Stored, {"purpose": "batch"}, file))
        return Submitted(_create(client, uploaded.id, tag), record_ids)


def find(client: Client, tag: str) -> str | None:
    """The batch that was submitted with this tag, in whatever state."""
    with _explained(NO_API):
        return _first(client, lambda batch: (batch.metadata or {}).get(TAG) == tag)


def check(client: Client, batch_id: str) -> Status:
    with _explained(GONE):
        batch = _fetch(client, batch_id)
    counts, cause = batch.request_counts or Counts(), ENDINGS.get(batch.status, "")
    if cause and batch.errors and batch.errors.data:
        cause += it_said(batch.errors.data[0].message or "", client.key)
    return Status(batch.status in ENDINGS, counts.completed + counts.failed, counts.total, cause)


def results(client: Client, batch_id: str) -> Iterator[tuple[int, Answer | Unscorable]]:
    """What an ended batch finished, in any order. Records that it did not get to are absent."""
    with _explained(GONE):
        batch = _fetch(client, batch_id)
        for file_id in filter(None, (batch.output_file_id, batch.error_file_id)):
            for line in _lines(client, file_id):
                if not (line.error and line.error.code in UNFINISHED):
                    yield line.custom_id, _outcome(client, line)


def cancel(client: Client, batch_id: str) -> None:
    """The batch ends some minutes later, and `results` then gives what was paid for. An ended one is left as it is."""

    def send() -> None:
        if _fetch(client, batch_id).status not in (*ENDINGS, "cancelling"):
            client.post(f"{_path('batches', batch_id)}/cancel", Batch)

    with _explained(GONE):
        client.retrying(send)


def forget(client: Client, batch_id: str) -> None:
    """Delete the provider's copies of an ended batch's records and answers. Safe to repeat."""
    with _explained(GONE), suppress(NotFound):
        batch = _fetch(client, batch_id)
        for file_id in filter(None, (batch.input_file_id, batch.output_file_id, batch.error_file_id)):
            _delete(client, file_id)


def _write(file: IO[bytes], client: Client, criteria: Criteria, records: Iterable[tuple[int, str, str]]) -> list[int]:
    record_ids = []
    for record_id, title, abstract in islice(records, MOST_REQUESTS):
        body = client.body(*question(client, criteria, title, abstract))
        line = json.dumps({"custom_id": str(record_id), "method": "POST", "url": ENDPOINT, "body": body}) + "\n"
        if file.tell() + len(line) > MOST_BYTES:
            break
        file.write(line.encode())
        record_ids.append(record_id)
    return record_ids


def _create(client: Client, file_id: str, tag: str) -> str:
    order = {"input_file_id": file_id, "endpoint": ENDPOINT, "completion_window": "24h", "metadata": {TAG: tag}}
    tries = count()

    def existing() -> str | None:
        return _first(client, lambda batch: batch.input_file_id == file_id)

    try:
        # A request whose reply was lost may have made the batch, and a second would be paid for too.
        return client.retrying(lambda: (next(tries) and existing()) or client.post("/batches", Stored, order).id)
    except Halted:
        with suppress(Halted):
            if batch_id := existing():
                return batch_id
            _delete(client, file_id)
        raise


def _first(client: Client, wanted: Callable[[Batch], bool]) -> str | None:
    after: dict[str, str] = {}
    while True:
        page = client.retrying(lambda: client.get("/batches", Batches, limit=PAGE, **after))
        if found := next(filter(wanted, page.data or []), None):
            return found.id
        if not (page.has_more and page.data) or page.data[-1].id == after.get("after"):
            return None
        after["after"] = page.data[-1].id


def _fetch(client: Client, batch_id: str) -> Batch:
    return client.retrying(lambda: client.get(_path("batches", batch_id), Batch))


def _delete(client: Client, file_id: str) -> None:
    with suppress(NotFound):
        client.retrying(lambda: client.delete(_path("files", file_id)))


def _lines(client: Client, file_id: str) -> Iterator[BatchLine]:
    # With their log-probabilities, 50,000 answers are too many to hold in memory.
    with TemporaryFile() as file:
        client.retrying(lambda: client.download(file_id, file))
        file.seek(0)
        for text in filter(bytes.strip, file):
            try:
                yield BatchLine.model_validate_json(text)
            except ValidationError:
                # Skipped, its record would pass for unfinished and be paid for again.
                raise Halted("The batch's results are not in the form of OpenAI's Batch API.") from None


def _outcome(client: Client, line: BatchLine) -> Answer | Unscorable:
    if line.response is None:
        said = it_said(line.error.message or "", client.key) if line.error else ""
        return Unscorable(f"The provider could not run this request.{said}")
    if line.response.status_code != 200:
        error = failure(line.response.status_code, json.dumps(line.response.body), {}, client.key)
        return error if isinstance(error, Unscorable) else Unscorable(str(error))
    try:
        completion = Completion.model_validate(line.response.body)
        return answer_in(client, completion)
    except ValidationError:
        return Unscorable("The provider's reply about this record is malformed.")
    except NoLogprobs as error:
        return Unscorable(str(error), "", *completion.spent)
    except Unscorable as error:
        return error.with_traceback(None)


def _path(collection: str, name: str) -> str:
    return f"/{collection}/{quote(name, safe='')}"


@contextmanager
def _explained(if_not_found: str) -> Iterator[None]:
    try:
        yield
    except NotFound:
        raise NotFound(if_not_found) from None
    except Unscorable:
        raise Halted("The server refused the batch as a whole, as too large or for its content.") from None
