from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from llm import full_text_prompt, prompt
from screening.ai import consent
from screening.jobs.requests import unfinished
from screening.models import Job, Member
from screening.projects.access import for_leads, page
from screening.texts import plans


@for_leads
def assess(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    if request.method == "POST":
        if "stop" in request.POST:
            consent.withdraw(member, plans.Plan, plans.waiting(project))
        else:
            consent.agree(request, member, lambda: plans.plans(project))
        return redirect("assess", project.pk)
    jobs = list(unfinished(project).filter(kind=Job.Kind.ASSESS))
    said = full_text_prompt.messages(prompt.Criteria(*project.criteria.texts), "(the title)", ["(the text)"])
    return page(
        request,
        member,
        "texts/assess.html",
        plans=plans.plans(project),
        jobs=jobs,
        busy=any(job.active for job in jobs),
        waiting=plans.waiting(project).count(),
        prompt=[message["content"] for message in said],
        **consent.so_far(plans.assessments(project)),
    )
