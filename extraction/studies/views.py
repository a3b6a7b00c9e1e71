from django import forms
from django.contrib import messages
from django.core.files import File
from django.core.files.base import ContentFile
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from extraction.outcomes.protocol import protocol_of
from extraction.studies import articles, details
from extraction.studies.listing import Trial, trials
from extraction.studies.paper import paper
from screening.models import Member
from screening.projects.access import for_leads, for_members, page
from screening.texts.file_views import file_response
from screening.validation import Refused, cleaned


class AddForm(forms.Form):
    name = forms.CharField(required=False, max_length=200)
    text = forms.CharField(required=False, strip=False)


def _trial(studies: list[Trial], key: str) -> Trial:
    if found := next((each for each in studies if key in each.keys), None):
        return found
    raise Http404


def _documents(request: HttpRequest) -> "list[File[bytes]]":
    text = cleaned(AddForm(request.POST))["text"]
    pasted = [ContentFile(text.encode(), name="Pasted text.txt")] if text.strip() else []
    return [*request.FILES.getlist("files"), *pasted]


@require_POST
@for_leads
def add_trials(request: HttpRequest, member: Member) -> HttpResponse:
    name, files = cleaned(AddForm(request.POST))["name"], _documents(request)
    if not (name or files):
        messages.error(request, "Choose at least one file, or name a trial.")
    for together in [files] if name else [[file] for file in files]:
        try:
            articles.add_trial(member, name, together)
        except Refused as error:
            messages.warning(request, str(error))
    return redirect("extract", member.project_id)


@require_POST
@for_leads
def change_trial(request: HttpRequest, member: Member, report_id: int) -> HttpResponse:
    report = get_object_or_404(member.project.reports, pk=report_id, record=None)
    if "apart" in request.POST:
        articles.set_apart(member, report, request.POST["apart"] == "yes")
    else:
        articles.set_hidden(member, report, "back" not in request.POST)
    return redirect("extract", member.project_id)


@for_members
def study(request: HttpRequest, member: Member, key: str) -> HttpResponse:
    project = member.project
    if not project.archived:
        protocol_of(project)
    studies = trials(project)
    trial = _trial(studies, key)
    at = studies.index(trial)
    following = next(iter(details.unjudged(project, studies[at + 1 :] + studies[:at])), None)
    form = details.DetailsForm(request.POST or None, trial)
    if form.is_valid():
        form.save(member)
        messages.success(request, f"Saved for {form.cleaned_data['name']}.")
        if "onward" not in request.POST:
            return redirect("trial", project.pk, key)
        return redirect("trial", project.pk, following.key) if following else redirect("synthesis", project.pk)
    return page(
        request,
        member,
        "extraction/study.html",
        trial=trial,
        form=form,
        history=[
            (each.created_at, each.author, f"{each.item}: {details.in_words(each) or '(blank)'}", each.note)
            for each in details.history([trial])[::-1]
        ],
        following=following,
        busy=trial.being_read,
        **paper(trial, [request.GET.get("document", "")]),
    )


@require_POST
@for_members
def add_articles(request: HttpRequest, member: Member, key: str) -> HttpResponse:
    trial, files = _trial(trials(member.project), key), _documents(request)
    if not files:
        messages.error(request, "Choose a file, or paste some text.")
    for file in files:
        try:
            articles.add_article(member, trial, file)
        except Refused as error:
            messages.warning(request, str(error))
    return redirect("trial", member.project_id, key)


@require_POST
@for_members
def remove_article(request: HttpRequest, member: Member, article_id: int) -> HttpResponse:
    articles.remove_article(member, get_object_or_404(member.project.articles.defer("content"), pk=article_id))
    return redirect("extract", member.project_id)


@for_members
def article_file(request: HttpRequest, member: Member, article_id: int) -> FileResponse:
    read = member.project.articles.defer("content").exclude(characters=None)
    article = get_object_or_404(read, pk=article_id)
    return file_response(article.file, article.name, is_pdf=article.is_pdf)
