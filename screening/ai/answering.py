"""The screener's part of a run: which records, in what order, and what to make of each answer."""

import time
from collections.abc import Iterator
from functools import partial

import numpy as np

from calibration.sampling import in_sample
from llm import prompt, rating, screener
from llm.errors import Unscorable
from llm.probe import score_or_blame
from screening.ai.dispatch import Task
from screening.ai.identity import digest
from screening.ai.lines import Line
from screening.ai.plans import screener_spending
from screening.ai.storing import copy_of, known
from screening.models import Answer, Record, Run
from screening.pilot.sample import in_pilot
from screening.scoring.fits import latest_fit

CHUNK = 100
# The built-in model has an opinion only on its top tenth and its bottom half.
LIKELY_FROM, UNLIKELY_TO = 0.9, 0.5


class Screening:
    def __init__(self, run: Run, line: Line) -> None:
        self.run, self.line, self.criteria = run, line, prompt.Criteria(*run.criteria.texts)
        self.fit = latest_fit(run.project)
        self.cuts = np.quantile(self.fit.places.text, [UNLIKELY_TO, LIKELY_FROM]) if self.fit else None

    def waiting(self) -> list[int]:
        """Failures to retry, the random samples, then the likeliest includes, so that people can start at once."""
        run, project = self.run, self.run.project
        records = Record.objects.of(project).filter(upload__in=run.uploads).exclude(pk__in=run.answers.values("record"))
        ids = np.fromiter(records.values_list("pk", flat=True), np.int64)
        ids = ids[in_pilot(project, ids)] if run.pilot_only else ids
        drawn = in_sample(ids - project.shift, project.seed, project.sample_share) | in_pilot(project, ids)
        score = self.fit.places.text[self.fit.review.find(ids)] if self.fit else np.zeros(len(ids))
        first = ids[np.lexsort((ids, -score, ~drawn))][: max(run.goal - run.answers.count(), 0)]
        return [*run.answers.filter(again=True).values_list("record", flat=True), *first.tolist()]

    def records(self, ids: list[int]) -> Iterator[tuple[Record, Answer | None]]:
        """Each with the answer to an identical request, if there is one."""
        for start in range(0, len(ids), CHUNK):
            chunk = ids[start : start + CHUNK]
            records = Record.objects.only("title", "abstract").in_bulk(chunk)
            digests = {pk: self._digest(record) for pk, record in records.items()}
            cache = known(Answer, digests.values())
            for pk in chunk:
                hit = cache.get(digests[pk])
                yield records[pk], hit and self._rated(copy_of(hit, run_id=self.run.pk, record_id=pk))

    def tasks(self, ids: list[int]) -> Iterator[Task]:
        for record, cached in self.records(ids):
            yield Task(partial(self._ask, record, cached), 0 if cached else self.expected_cost(record))

    def expected_cost(self, record: Record) -> float:
        return screener_spending(self.line.endpoint, self.criteria, 1, len(record.title) + len(record.abstract))[1]

    def answer(self, record: Record, said: screener.Answer | Unscorable, *, discount: float = 1) -> Answer:
        answer = Answer(run=self.run, record_id=record.pk, digest=self._digest(record), raw=said.raw)
        answer.input_tokens, answer.output_tokens = said.input_tokens, said.output_tokens
        answer.cost = discount * self.line.endpoint.cost(said.input_tokens, said.output_tokens)
        if isinstance(said, Unscorable):
            answer.cause, answer.model = str(said), self.run.model
            return answer
        answer.probability, answer.model = said.probability, said.model
        return self._rated(answer)

    def _ask(self, record: Record, cached: Answer | None) -> Answer:
        if cached:
            return cached
        began = time.monotonic()
        try:
            answer = self.answer(record, score_or_blame(self.line.client, self.criteria, record.title, record.abstract))
        except Unscorable as error:
            answer = self.answer(record, error)
        answer.seconds = time.monotonic() - began
        return answer

    def _rated(self, answer: Answer) -> Answer:
        assert answer.probability is not None
        answer.rating = rating.rate_alone(answer.probability)
        answer.escalates = rating.escalates(answer.probability, self._built_in_includes(answer.record_id))
        return answer

    def _built_in_includes(self, record: int) -> bool | None:
        """By its score before anyone's decision on the record."""
        if self.fit is None or self.cuts is None or (at := self.fit.review.find(np.array([record]))[0]) < 0:
            return None
        score = self.fit.places.text[at]
        return True if score > self.cuts[1] else False if score < self.cuts[0] else None

    def _digest(self, record: Record) -> str:
        return digest(self.run.scorer, record.title, record.abstract)
