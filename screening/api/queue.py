from typing import Any

from django.http import HttpRequest
from ninja import Router
from pydantic import Field

from screening.api.access import admitted
from screening.api.records import Citation, citation
from screening.api.schemas import Id, Output
from screening.jobs.requests import unfinished
from screening.models import Job
from screening.projects.progress import standing_finish
from screening.queue.cards import cards
from screening.queue.dealing import deal

router = Router(tags=["Queue"])


class Card(Citation):
    lane: str = Field(description="Why it is in the queue. Blank where the AI's verdicts are hidden.")


class Hand(Output):
    cards: list[Card]
    finished: bool
    busy: bool = Field(description="Records are being read or ranked, so an empty hand may fill.")


@router.post("/projects/{project_id}/queue", response=Hand)
def next_cards(request: HttpRequest, project_id: Id) -> Any:
    """Your next two records, which are held for you for a while. They come again until you decide on them."""
    member = admitted(request, project_id)
    project = member.project
    busy = any(job.active for job in unfinished(project).filter(kind__in=[Job.Kind.IMPORT, Job.Kind.REFIT]))
    finished = standing_finish(project) is not None
    shown = [
        citation(card.record, card.entry)
        | {"lane": card.entry.lane if card.entry and not project.verdicts_hidden else ""}
        for card in cards(project, [] if finished else deal(member).new)
    ]
    return {"cards": shown, "finished": finished, "busy": busy}
