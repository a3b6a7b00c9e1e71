"""The site admin's pages for LLM endpoints. No one else chooses where the server connects."""

import re

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from llm.errors import Halted
from screening.ai import keys
from screening.ai.forms import EndpointForm
from screening.jobs.requests import request_refit
from screening.models import Endpoint, Project
from screening.projects.access import for_site_admins


@for_site_admins
def endpoints(request: HttpRequest) -> HttpResponse:
    keys.mirror_environment()
    return render(request, "ai/endpoints.html", {"endpoints": Endpoint.objects.order_by("pk")})


@for_site_admins
def edit(request: HttpRequest, endpoint_id: int | None = None) -> HttpResponse:
    endpoint = get_object_or_404(Endpoint, pk=endpoint_id) if endpoint_id else None
    form = EndpointForm(request.POST or None, instance=endpoint)
    if form.is_valid():
        _test(request, form.save())
        asking = request.GET.get("project", "")  # The project whose AI page sent the admin here.
        if form.instance.dialect is not None and re.fullmatch("[0-9]{1,18}", asking):
            return redirect("ai", asking)
        return redirect("endpoints")
    return render(request, "ai/endpoint.html", {"form": form, "endpoint": endpoint})


@require_POST
@for_site_admins
def test(request: HttpRequest, endpoint_id: int) -> HttpResponse:
    _test(request, get_object_or_404(Endpoint, pk=endpoint_id))
    return redirect("endpoints")


@require_POST
@for_site_admins
def remove(request: HttpRequest, endpoint_id: int) -> HttpResponse:
    Endpoint.objects.filter(pk=endpoint_id, from_environment=False).delete()
    return redirect("endpoints")


def _test(request: HttpRequest, endpoint: Endpoint) -> None:
    # The openai package takes a second to import, and only this page needs it in the web process.
    from llm.client import Connection
    from llm.probe import probe

    try:
        found = probe(Connection(endpoint.base_url, endpoint.model, keys.key_of(endpoint)))
    except Halted as error:
        endpoint.dialect, endpoint.test_result = None, str(error)
        messages.error(request, f"{endpoint} failed its test.")
    else:
        endpoint.model, endpoint.dialect, endpoint.test_result = found.model, found.dialect, found.summary
        messages.success(request, f"{endpoint} works. Leads can now use it.")
    endpoint.save(update_fields=["model", "dialect", "test_result"])
    for project in Project.objects.filter(stop=Project.Stop.THRESHOLD):  # Another model's scores are no evidence.
        request_refit(project)
