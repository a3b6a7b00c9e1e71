"""What a review must say about its use of AI: the models, the prompts, where data went, and who oversaw it."""

from collections.abc import Iterator
from datetime import datetime
from urllib.parse import urlsplit

from django.db.models import Count, Max, Min, Q

from calibration.embeddings import REPOSITORY
from llm import full_text_prompt, panel_prompts, prompt
from llm.dialect import Method
from screening.ai.identity import SCREENER, current_run
from screening.models import Assessment, Deliberation, Project, Run, StoredFit
from screening.reports.methods import TOOL
from screening.reports.parts import Paragraph, Part, Table, Verbatim
from screening.reports.text import day, listed
from screening.templatetags.figures import counted

TITLE, ABSTRACT = "[title]", "[abstract]"


def disclosure(project: Project) -> list[Part]:
    embedded = StoredFit.objects.filter(project=project, embedded=True).exists()
    view = "was hidden from reviewers" if project.verdicts_hidden else "was shown to reviewers, except on random draws"
    parts: list[Part] = [
        Paragraph(
            f"The built-in model of {TOOL} ran on the site's own server. It is a ridge regression on the words of each "
            f"title and abstract{f' and their sentence embeddings ({REPOSITORY})' if embedded else ''}, started from "
            "the criteria and trained on this review's decisions alone."
        ),
        Paragraph(
            "The AI excluded a record only when no person had read it and a lead had finished screening; a record that "
            "it could not score was never excluded. Only people excluded reports at full text. "
            f"As last set, the AI's view of a title and abstract {view}."
        ),
    ]
    assessments = list(_assessments(project))
    current = current_run(project)
    if not current and not assessments:
        return [*parts, Paragraph("No large language model was used in screening.")]
    parts += [_run(run, used=run == current) for run in project.runs.order_by("started_at")]
    return [*parts, *assessments, *(_prompts(current) if current else ())]


def _run(run: Run, *, used: bool) -> Table:
    answers = run.answers.aggregate(
        first=Min("created_at"),
        last=Max("created_at"),
        scored=Count("probability"),
        failed=Count("pk", filter=Q(probability=None)),
        panel=Count("deliberation"),
    )
    served = run.answers.exclude(model="").values_list("model", flat=True).distinct()[:10]
    rows = [
        ("Model", f"{run.model} (named by the server as {listed(served)})" if set(served) - {run.model} else run.model),
        ("Sent", f"The criteria, titles and abstracts, to {urlsplit(run.base_url).hostname}"),
        ("Dates", _dates(answers["first"], answers["last"])),
        ("Score", f"From {run.get_method_display()}, at temperature 0 where the model allows it"),
        ("Prompt", f"{run.prompt_version}, with the criteria of {day(run.criteria.created_at)}"),
        ("Records", f"{answers['scored']:,} scored; {answers['failed']:,} with no usable answer"),
    ]
    if answers["panel"]:
        agents = (f"{role} {_agent(agent)}" for role, agent in run.agents.items() if role != SCREENER)
        rows.append(("Agent panel", f"{counted(answers['panel'], 'record')}; {', '.join(agents)}"))
    return Table(f"LLM on titles and abstracts{'' if used else ': an earlier run, whose scores were replaced'}", rows)


def _assessments(project: Project) -> Iterator[Part]:
    answered = Assessment.objects.filter(text__project=project).exclude(answered_at=None)
    for each in answered.values("agent", "prompt_version").annotate(
        first=Min("answered_at"), last=Max("answered_at"), count=Count("pk")
    ):
        rows = [
            ("Model", _agent(each["agent"])),
            ("Task", "To answer each criterion with a quote, as advice to the reviewer"),
            ("Dates", _dates(each["first"], each["last"])),
            ("Prompt", each["prompt_version"]),
            ("Reports", f"{each['count']:,}"),
        ]
        yield Table("LLM on full texts", rows)
    if latest := answered.filter(prompt_version=full_text_prompt.VERSION).select_related("criteria").last():
        criteria = prompt.Criteria(*latest.criteria.texts)
        yield _verbatim("full-text reader", full_text_prompt.messages(criteria, TITLE, ["[full text]"]))


def _prompts(run: Run) -> Iterator[Part]:
    """Only today's wording is at hand, so an older prompt is named by its version alone."""
    criteria = prompt.Criteria(*run.criteria.texts)
    if run.prompt_version == prompt.VERSION:
        method: Method = "stated" if run.method == Run.Method.STATED else "logprobs"
        yield _verbatim("screener", prompt.messages(criteria, TITLE, ABSTRACT, method))
    if Deliberation.objects.filter(answer__run=run, prompt_version=panel_prompts.VERSION).exists():
        for role in panel_prompts.ROLES:
            earlier = [] if role == "assessor" else ["[the earlier agents' answers]"]
            yield _verbatim(role, panel_prompts.messages(role, criteria, TITLE, ABSTRACT, earlier))


def _verbatim(role: str, messages: list[dict[str, str]]) -> Verbatim:
    text = "\n\n".join(f"{each['role'].upper()}\n{each['content']}" for each in messages)
    return Verbatim(f"The {role}'s prompt", text, folded=True)


def _agent(agent: dict[str, str]) -> str:
    return f"{agent['model']} at {urlsplit(agent['base_url']).hostname}"


def _dates(first: datetime | None, last: datetime | None) -> str:
    return " to ".join(dict.fromkeys(map(day, (first, last)))) if first and last else "None yet"
