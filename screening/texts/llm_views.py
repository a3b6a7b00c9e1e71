from django.contrib import messages
from django.db.models import Count, Q, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from llm import full_text_prompt, prompt
from screening.jobs.requests import unfinished
from screening.models import Job, Member
from screening.projects.access import for_leads, page
from screening.texts import plans


@for_leads
def assess(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    jobs = list(unfinished(project).filter(kind=Job.Kind.ASSESS))
    offered = plans.plans(project)
    if request.method == "POST":
        if "stop" in request.POST:
            plans.stop(member)
        elif agreed := next((plan for plan in offered if plan.lengths and plan.seal == request.POST.get("seal")), None):
            plans.start(member, agreed)
        else:
            messages.error(request, "That would no longer be what the page showed. Nothing was sent; check it again.")
        return redirect("assess", project.pk)
    made = plans.assessments(project)
    return page(
        request,
        member,
        "texts/assess.html",
        plans=offered,
        jobs=jobs,
        busy=any(job.active for job in jobs),
        totals=made.aggregate(
            answered=Count("include"),
            waiting=Count("pk", filter=Q(answered_at=None)),
            tokens=Sum("input_tokens", default=0) + Sum("output_tokens", default=0),
            spent=Sum("cost", default=0),
        ),
        failures=made.exclude(cause="").values_list("cause").annotate(Count("pk")).order_by("-pk__count")[:10],
        prompt=full_text_prompt.messages(prompt.Criteria(*project.criteria.texts), "(the title)", ["(the text)"]),
    )
