"""What a lead needs to see of a record to rule on it."""

from collections.abc import Sequence
from dataclasses import dataclass

from screening.models import Decision, Member, Mode, Record
from screening.models.records import DECISION_FIELD, DISPUTED
from screening.queue.blinding import statuses_seen_as, visible
from screening.queue.cards import Card
from screening.queue.settling import histories, standing_decisions


@dataclass(frozen=True)
class Dispute:
    card: Card
    votes: list[Decision]

    @property
    def ai_vote(self) -> str:
        return next((vote.ai_vote for vote in self.votes if vote.mode == Mode.AI), "")

    @property
    def reasons(self) -> list[str]:
        return list(dict.fromkeys(vote.reason for vote in self.votes if vote.reason))

    @property
    def excluder(self) -> Decision | None:
        """A vote with the one reason that was given, for the ruling to start from."""
        return next(vote for vote in self.votes if vote.reason) if len(self.reasons) == 1 else None


def disputed(member: Member, stage: str) -> list[int]:
    """The ids, those that have waited longest first."""
    records = Record.objects.standing_at(member.project, stage, statuses_seen_as(member, stage, DISPUTED))
    return list(records.order_by(DECISION_FIELD[stage]).values_list("pk", flat=True))


def disputes(member: Member, stage: str, ids: Sequence[int]) -> list[Dispute]:
    records = Record.objects.defer("words", "fields").in_bulk(ids)
    history = histories(visible(member).select_related("reviewer"), ids)
    return [Dispute(Card(member.project, records[pk], None), standing_decisions(history[pk, stage])) for pk in ids]
