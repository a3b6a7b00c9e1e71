"""Screening through a provider's Batch API: half the price, within a day. A run has one batch out at a time."""

import uuid
from itertools import islice

from llm import batch
from llm.errors import Halted, NotFound
from screening.ai.answering import Screening
from screening.ai.identity import SCREENER
from screening.ai.lines import lines
from screening.ai.plans import BATCH_DISCOUNT, CAP_REACHED
from screening.ai.storing import store
from screening.jobs.running import Claim
from screening.models import Endpoint, Record, Run

CHUNK = 200


def submit(screening: Screening, ids: list[int], budget: float) -> None:
    run, cached, wanted = screening.run, [], []
    for record, known in screening.records(ids):
        if known:
            cached.append(known)
        elif (budget := budget - BATCH_DISCOUNT * screening.expected_cost(record)) >= 0:
            wanted.append((record.pk, record.title, record.abstract))
    for start in range(0, len(cached), CHUNK):
        store(run, cached[start : start + CHUNK])
    if wanted:
        batch.require_api(screening.line.client)  # Or no later turn could rule out that the batch was made.
        # The tag is stored first, so that after a kill the batch is found again and not paid for twice.
        tag = uuid.uuid4().hex
        sent = {"tag": tag, "id": None, "agent": run.agents[SCREENER]}
        _remember(run, sent)
        _remember(run, sent | {"id": batch.submit(screening.line.client, screening.criteria, wanted, tag).batch_id})
    elif not cached:
        raise Halted(CAP_REACHED)


def collect(run: Run, claim: Claim) -> bool:
    """Store the results of the run's batch if it has ended. False while it is still out."""
    try:
        return _collect(run, claim)
    except NotFound as error:
        if run.state != Run.State.CANCELLED:  # The right key may yet fetch what was paid for.
            raise Halted(f"{error} Restore the key and resume, or cancel the run to give the batch up.") from None
        _remember(run, None)
        return True


def _collect(run: Run, claim: Claim) -> bool:
    assert run.batch
    sender = run.batch["agent"]
    # An endpoint that was removed and added again has the same address and model, or this would be another run.
    kept = Endpoint.objects.filter(pk=sender["endpoint"]).exists()
    with lines({SCREENER: sender if kept else run.agents[SCREENER]}) as opened:
        screening, client = Screening(run, opened[SCREENER]), opened[SCREENER].client
        batch_id = run.batch["id"] or batch.find(client, run.batch["tag"])
        if batch_id is None:  # It never reached the provider.
            _remember(run, None)
            return True
        status = batch.check(client, batch_id)
        if not status.ended:
            if run.state == Run.State.CANCELLED:
                batch.cancel(client, batch_id)
            claim.report(status.done, status.total)
            return False
        answered, results = 0, batch.results(client, batch_id)
        while chunk := dict(islice(results, CHUNK)):
            records = Record.objects.imported(run.project).only("title", "abstract").in_bulk(chunk)
            store(run, [screening.answer(each, chunk[pk], discount=BATCH_DISCOUNT) for pk, each in records.items()])
            answered += len(records)
        _remember(run, None)
        batch.forget(client, batch_id)
    if not answered and run.state == Run.State.RUNNING:
        raise Halted(f"The batch came back with no answers. {status.cause}")
    return True


def _remember(run: Run, sent: dict[str, object] | None) -> None:
    run.batch = sent
    run.save(update_fields=["batch"])
