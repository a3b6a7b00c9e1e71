"""The people in an archive. A file cannot show who anyone is, so each becomes an account that no one can use."""

import uuid

from screening.archive.format import Person
from screening.models import User


def _domain(project: int) -> str:
    return f"@project-{project}.invalid"  # No mail can reach such an address (RFC 2606).


def create(project: int, people: list[Person]) -> dict[int, int]:
    """From their ids in the archive to their ids here."""
    return {
        person.id: User.objects.create_user(
            email=f"stand-in-{uuid.uuid4().hex[:12]}{_domain(project)}", name=person.name, is_active=False
        ).pk
        for person in people
    }


def remove(project: int) -> None:
    """Once the project's rows are gone. One that a site admin has given a sign-in is a person's now."""
    User.objects.filter(email__endswith=_domain(project), is_active=False, last_login=None).delete()
