"""Saving a person's numbers."""

from collections.abc import Collection
from uuid import UUID

from django.db import transaction

from extraction.models import Entry
from extraction.results.figures import Figures, stored
from extraction.results.standing import Result
from screening.models import Member
from screening.validation import Refused


@transaction.atomic
def enter(
    member: Member,
    result: Result,
    figures: Figures,
    *,
    note: str = "",
    seen: Collection[int] = (),
    latest: int | None = None,
    document: str = "",
    token: UUID | None = None,
) -> Entry:
    """It replaces their own entries, and others' only if they may rule and have `seen` them.

    So two people who save different numbers at once make a conflict, and neither is lost. Raises Refused if they
    have made an entry since the `latest` that their form knew of: a form can wait in a browser for days.
    """
    Member.objects.select_for_update().get(pk=member.pk)  # A repeat waits for the first to be stored.
    if token and (repeat := result.outcome.entries.filter(token=token, author=member.user_id).first()):
        return repeat
    own = result.outcome.entries.filter(author=member.user_id, report__in=result.trial.reports)
    if latest is not None and own.filter(pk__gt=latest).exists():
        raise Refused("These numbers were not saved, as you have entered newer ones. Confirm to use these after all.")
    rules = result.may_rule(member)
    replaced = [each for each in result.standing if each.author_id == member.user_id or (rules and each.pk in seen)]
    used = next((each.document for each in figures.values() if each.places), document)
    return result.outcome.entries.create(
        token=token,
        report=result.trial.report(used),
        author=member.user,
        edition=result.outcome.edition,
        values=stored(figures),
        note=note,
        overrules=[each.pk for each in replaced],
        final=rules,
    )
