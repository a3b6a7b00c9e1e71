"""Making a project's archive."""

from collections.abc import Generator, Iterator
from contextlib import closing
from pathlib import Path
from typing import IO, cast, get_args
from zipfile import ZIP_DEFLATED, ZipFile

from django.core.files.storage import default_storage
from django.db.models import Q, QuerySet
from django.utils import timezone
from pydantic_core import to_json

from screening.archive.format import MANIFEST, NAME, VERSION, Manifest, Person, Work
from screening.archive.tables import Table, declarations, tables
from screening.jobs.requests import ACTIVE, unfinished
from screening.models import Decision, Job, Member, Project, Record, Stage, Upload, User
from screening.models.decisions import DecisionQuerySet
from screening.projects.progress import standing_finish
from screening.queue.blinding import visible
from screening.queue.settling import KEPT
from screening.snapshot import snapshot
from screening.templatetags.figures import counted
from screening.validation import Refused

LARGE = 10  # Rows with a file or a fit can be megabytes each.


def obstacle(member: Member) -> str:
    """Why this lead or admin cannot have the archive now; blank if they can."""
    project = member.project
    secret = project.decisions.exclude(pk__in=visible(member).values("pk"))
    if not member.is_lead and (project.verdicts_hidden or secret.exists()):
        return "The archive holds every vote and the AI's verdicts, which only a lead of this project may see."
    if blind := _still_open(project, secret).values_list(KEPT).distinct().count():
        return (
            f"The archive would reveal votes that are still blind, on {counted(blind, 'record')}. "
            "It can be made once the second votes are in."
        )
    if job := project.jobs.filter(ACTIVE).exclude(kind__in=[*get_args(Work), Job.Kind.LLM]).first():
        return f"Background work has not ended yet ({job}). Try again when it has."
    return " ".join(app.obstacle(member) for app in declarations() if hasattr(app, "obstacle")).strip()


def _still_open(project: Project, secret: DecisionQuerySet) -> QuerySet[Decision]:
    """Votes that no second will ever follow are left out, as they would stand in the way for good."""
    team = project.members.filter(user__is_active=True).values("user")
    votes = secret.made().filter(Q(undo=None) | Q(reviewer__in=team)).alias(kept=KEPT)
    on_abstracts = Q(stage=Stage.ABSTRACT, record__upload__state=Upload.State.IMPORTED)
    if standing_finish(project):
        on_abstracts &= Q(undo=None)
    return votes.filter(on_abstracts | Q(stage=Stage.TEXT, kept__in=Record.objects.sought(project).values("pk")))


class _Outlet(list[bytes]):
    """Where ZipFile puts what is still to be sent."""

    def write(self, data: bytes) -> int:
        self.append(data)
        return len(data)

    def flush(self) -> None:
        pass

    def emptied(self) -> bytes:
        data, self[:] = b"".join(self), []
        return data


def pieces(member: Member) -> Iterator[bytes]:
    """The project as it was at one moment, while people carry on. Sent as it is made, as that can take minutes."""
    outlet = _Outlet()
    with snapshot(), ZipFile(cast(IO[bytes], outlet), "w", ZIP_DEFLATED, compresslevel=1) as archive:
        member.project.refresh_from_db()
        if cause := obstacle(member):
            raise Refused(cause)
        project = member.project
        left = {job.kind for job in unfinished(project)}
        for table in tables():
            with closing(_write_table(archive, table, project)) as steps:  # Should the download be broken off.
                yield from (data for _ in steps if (data := outlet.emptied()))
        manifest = Manifest(
            format=NAME,
            version=VERSION,
            made_at=timezone.now(),
            made_by=member.user.name,
            people=_people(project),
            rows={table.name: table.rows(project).count() for table in tables()},
            work=[kind for kind in get_args(Work) if kind in left],
        )
        archive.writestr(MANIFEST, manifest.model_dump_json(indent=1))
    yield outlet.emptied()


def _write_table(archive: ZipFile, table: Table, project: Project) -> Generator[None, None, None]:
    """Pauses after each part, so that it can be sent."""
    rows = table.rows(project).order_by("pk")
    attached = [*table.files, *table.fits]
    absent = set()
    for column in attached:
        for pk, value in rows.values_list("pk", column).iterator(LARGE):
            if column in table.fits:
                archive.writestr(table.file_entry(pk, column), bytes(value))
            elif value and (path := Path(default_storage.path(value))).is_file():
                with path.open("rb") as source, archive.open(table.file_entry(pk, column), "w") as target:
                    while piece := source.read(2**20):
                        target.write(piece)
                        yield
            else:  # A refused file is not kept.
                absent.add((pk, column))
    names = [each.name for each in table.columns if each.name not in attached]
    with archive.open(table.entry, "w", force_zip64=True) as lines:
        for values in rows.values_list(*names).iterator(LARGE if attached else 1000):
            row = dict(zip(names, values, strict=True))
            for column in attached:
                row[column] = None if (row[table.key], column) in absent else table.file_entry(row[table.key], column)
            lines.write(to_json(row, bytes_mode="base64") + b"\n")
            yield


def _people(project: Project) -> list[Person]:
    ids: set[int | None] = set()
    for table in tables():
        for column in table.columns:
            if column.related_model is User:
                ids.update(table.rows(project).values_list(column.name, flat=True).distinct())
    roles = {member.user_id: member.roles for member in project.members.all()}
    named = User.objects.filter(pk__in=ids).order_by("pk").values_list("pk", "name")
    return [Person(id=pk, name=name, roles=roles.get(pk, "")) for pk, name in named]
