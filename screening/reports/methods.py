"""A methods section, written from the decisions that were made rather than from today's settings."""

from importlib.metadata import version

from screening.models import Answer, Finish, Member, Pair, Project, Stage, Upload
from screening.projects.progress import tally
from screening.reports.deciders import who_decided
from screening.reports.flow import Flow
from screening.reports.parts import Paragraph, Part
from screening.reports.text import day, listed, were
from screening.templatetags.figures import counted

TOOL = f"Recallibrate {version('recallibrate')}"


def methods(member: Member, flow: Flow, finish: Finish | None) -> list[Part]:
    project = member.project
    scores = Answer.objects.filter(run__project=project).exclude(probability=None)
    with_llm = scores.filter(created_at__lt=finish.created_at).exists() if finish else scores.exists()
    screening = [
        f"Titles and abstracts were screened in {TOOL}, which ranked the records with a model that learned from each "
        f"decision{', and with the scores of a large language model (LLM)' if with_llm else ''}.",
        *who_decided(member, Stage.ABSTRACT),
        finish.statement if finish else "Screening is not finished, so the AI has excluded nothing.",
    ]
    if finish and finish.explanation:
        screening.append(f"The reason for ending early was: “{finish.explanation}”")
    if finish and (later := tally(project).exclude - finish.evidence["exclude"]) > 0:
        screening.append(f"Afterwards, people excluded {later:,} more.")
    paragraphs = [_searches(project, flow), screening, _full_text(member, flow)]
    return [Paragraph(" ".join(sentences)) for sentences in paragraphs if sentences]


def _searches(project: Project, flow: Flow) -> list[str]:
    if not flow.sources:
        return []
    uploads = project.uploads.filter(state=Upload.State.IMPORTED, earlier=False).exclude(searched_on=None)
    last = {upload.source or upload.name: upload.searched_on for upload in uploads.order_by("searched_on")}
    sources = listed(
        f"{name} ({count:,}" + (f"; last searched {day(searched)})" if (searched := last.get(name)) else ")")
        for name, count in flow.sources
    )
    sentences = [f"The {'updated ' * flow.updated}searches found {counted(flow.identified, 'record')}, in {sources}."]
    if flow.duplicates:
        judged = project.pairs.filter(state=Pair.State.MERGED).exclude(judge=None).count()
        by_people = f"; people confirmed {counted(judged, 'pair')}" if judged else ""
        known = ", counting records that the previous version already had" * flow.updated
        sentences.append(f"Software removed {counted(flow.duplicates, 'duplicate')}{known}{by_people}.")
    return sentences


def _full_text(member: Member, flow: Flow) -> list[str]:
    done, sentences = flow.assessed - flow.awaiting_assessment, []
    if done or flow.not_retrieved:
        lost = f"{flow.not_retrieved:,} could not be retrieved and " * bool(flow.not_retrieved)
        sentences += [
            f"Of {counted(flow.sought, 'report')} sought, {lost}{done:,} {were(done)} assessed in full text.",
            *who_decided(member, Stage.TEXT),
        ]
    if flow.other_studies:
        sentences.append(f"Other methods identified {_studies(flow.other_studies)}, included without being screened.")
    total = f"The review includes {_studies(flow.total_studies)}, in {counted(flow.total_reports, 'report')}."
    return [*sentences, total] if sentences else []


def _studies(count: int) -> str:
    return f"{count:,} {'study' if count == 1 else 'studies'}"
