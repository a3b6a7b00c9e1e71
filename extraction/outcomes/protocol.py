"""What a project asks about each study, and how many people extract."""

from django.db import transaction
from django.db.models import QuerySet

from extraction.meta.traffic_light import OVERALL
from extraction.models import Item, Protocol
from screening.models import Member, Mode, Project
from screening.projects.changes import log

USUAL_CHARACTERISTICS = {
    "Design": "Parallel groups; Crossover; Cluster",
    "Setting": "",
    "Participants": "",
    "Intervention as given": "",
    "Funding": "",
}
# Those of Cochrane's RoB 2.
USUAL_DOMAINS = (
    "Randomisation process",
    "Deviations from the intended interventions",
    "Missing outcome data",
    "Measurement of the outcome",
    "Selection of the reported result",
    OVERALL,
)


@transaction.atomic
def protocol_of(project: Project) -> Protocol:
    """Makes it if there is none yet. A team that reads full texts in pairs starts by extracting in pairs."""
    protocol, new = Protocol.objects.get_or_create(project=project, defaults={"double": project.text_mode == Mode.DUAL})
    if new:
        for label, options in USUAL_CHARACTERISTICS.items():
            project.items.create(kind=Item.Kind.CHARACTERISTIC, label=label, options=options)
        for label in USUAL_DOMAINS:
            project.items.create(kind=Item.Kind.DOMAIN, label=label)
    return protocol


def is_double(project: Project) -> bool:
    return Protocol.objects.filter(project=project, double=True).exists()


@transaction.atomic
def set_double(member: Member, double: bool) -> None:
    protocol = protocol_of(member.project)
    if protocol.double != double:
        protocol.double = double
        protocol.save()
        log(member, f"Set extraction to: {protocol}.")


def items(project: Project, kind: str) -> QuerySet[Item]:
    return project.items.filter(kind=kind, hidden=False)
