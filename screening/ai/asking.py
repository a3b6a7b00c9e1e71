"""The job that asks the LLM about a run's records. Each answer is stored as it comes, so a restart repeats none."""

from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait

import numpy as np

from calibration.sampling import in_sample
from llm import prompt, screener
from llm.client import Client, Connection
from llm.errors import Halted, Unscorable
from llm.probe import score_or_blame
from screening.ai import keys
from screening.ai.runs import staleness
from screening.jobs.requests import request_refit
from screening.jobs.running import Claim
from screening.models import Answer, Record, Run
from screening.scoring.fits import latest_fit, positions


def ask(claim: Claim) -> None:
    running = claim.project.runs.filter(pk=claim.subject, state=Run.State.RUNNING)
    run = running.first()
    if run is None:
        return
    unchanged = running.filter(started_at=run.started_at)
    try:
        if run.endpoint is None or run.endpoint.dialect is None:
            raise Halted("The endpoint was removed, or has not passed its latest test.")
        if cause := staleness(claim.project, run):  # The lead did not agree to this.
            raise Halted(f"Since the run was started, {cause}.")
        connection = Connection(run.base_url, run.model, keys.key_of(run.endpoint), run.endpoint.dialect)
        with Client(connection) as client:
            done = run.answers.count()
            waiting = _waiting(run)[: max(run.goal - done, 0)]
            total = done + len(waiting)
            claim.report(done, total)
            wanted = _while_wanted(claim, run, waiting)
            for answer in _answers(client, run, wanted, run.endpoint.concurrency):
                Answer.objects.bulk_create([answer], ignore_conflicts=True)
                done += 1
                claim.report(done, total)
    except Halted as error:
        unchanged.update(state=Run.State.PAUSED, cause=str(error))
    else:
        if done < total:
            claim.come_back()
        else:
            unchanged.update(state=Run.State.DONE)
    finally:
        request_refit(claim.project)


def _waiting(run: Run) -> list[int]:
    """The calibration sample first, then the likeliest includes, so that people can start at once."""
    project = run.project
    records = Record.objects.of(project).filter(upload__in=run.uploads).exclude(pk__in=run.answers.values("record"))
    ids = np.fromiter(records.values_list("pk", flat=True), np.int64)
    fit = latest_fit(project)
    score = fit.places.text[positions(fit.review.ids, ids)] if fit else np.zeros(len(ids))
    order = np.lexsort((ids, -score, ~in_sample(ids, project.seed, project.sample_share)))
    return ids[order].tolist()  # type: ignore[no-any-return]


def _while_wanted(claim: Claim, run: Run, ids: list[int]) -> Iterator[Record]:
    for record_id in ids:
        if not Run.objects.filter(pk=run.pk, state=Run.State.RUNNING, started_at=run.started_at).exists():
            return
        yield Record.objects.only("title", "abstract").get(pk=record_id)
        if claim.turn_is_over:
            return


def _answers(client: Client, run: Run, records: Iterator[Record], concurrency: int) -> Iterator[Answer]:
    """After a halt no more is sent, but the answers already paid for still come out before it is raised."""
    criteria = prompt.Criteria(*run.criteria.texts)
    halt: Halted | None = None
    in_flight: set[Future[Answer]] = set()
    with ThreadPoolExecutor(concurrency) as pool:
        while True:
            while halt is None and len(in_flight) < concurrency and (record := next(records, None)):
                in_flight.add(pool.submit(_answer, client, run, criteria, record))
            if not in_flight:
                break
            ended, in_flight = wait(in_flight, return_when=FIRST_COMPLETED)
            for future in ended:
                try:
                    yield future.result()
                except Halted as error:
                    halt = error
    if halt:
        raise halt


def _answer(client: Client, run: Run, criteria: prompt.Criteria, record: Record) -> Answer:
    said: screener.Answer | Unscorable
    try:
        said = score_or_blame(client, criteria, record.title, record.abstract)
        answer = Answer(probability=said.probability, model=said.model)
    except Unscorable as error:
        said, answer = error, Answer(cause=str(error), model=run.model)
    answer.run, answer.record, answer.raw = run, record, said.raw
    answer.input_tokens, answer.output_tokens = said.input_tokens, said.output_tokens
    return answer
