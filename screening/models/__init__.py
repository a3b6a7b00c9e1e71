from screening.models.accounts import User
from screening.models.ai import Answer, Deliberation, Endpoint, Run
from screening.models.arrivals import Arrival
from screening.models.decisions import Bulk, Decision, Finish, Hold, Tag
from screening.models.jobs import Job, Worker
from screening.models.projects import Criteria, Event, Invitation, Member, Mode, Project, Stage
from screening.models.records import Pair, Record, Status, Study, Upload
from screening.models.scoring import Embedding, StoredFit
from screening.models.texts import Assessment, FullText
from screening.models.tokens import Token

__all__ = [
    "Answer",
    "Arrival",
    "Assessment",
    "Bulk",
    "Criteria",
    "Decision",
    "Deliberation",
    "Embedding",
    "Endpoint",
    "Event",
    "Finish",
    "FullText",
    "Hold",
    "Invitation",
    "Job",
    "Member",
    "Mode",
    "Pair",
    "Project",
    "Record",
    "Run",
    "Stage",
    "Status",
    "StoredFit",
    "Study",
    "Tag",
    "Token",
    "Upload",
    "User",
    "Worker",
]
