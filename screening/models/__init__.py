from screening.models.accounts import User
from screening.models.ai import Answer, Deliberation, Endpoint, Run
from screening.models.decisions import Decision, Finish, Hold
from screening.models.jobs import Job
from screening.models.projects import Criteria, Event, Invitation, Member, Project
from screening.models.records import Pair, Record, Status, Upload
from screening.models.scoring import Embedding, StoredFit

__all__ = [
    "Answer",
    "Criteria",
    "Decision",
    "Deliberation",
    "Embedding",
    "Endpoint",
    "Event",
    "Finish",
    "Hold",
    "Invitation",
    "Job",
    "Member",
    "Pair",
    "Project",
    "Record",
    "Run",
    "Status",
    "StoredFit",
    "Upload",
    "User",
]
