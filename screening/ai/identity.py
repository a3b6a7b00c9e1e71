"""What makes two scores comparable, and two requests the same."""

import hashlib
import json
from typing import Any

from llm import prompt
from llm.dialect import method_of
from screening.models import Criteria, Endpoint, Project, Run

SCREENER = "screener"


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


def agent(endpoint: Endpoint) -> dict[str, Any]:
    """The endpoint as a lead agrees to it."""
    method = method_of(endpoint.dialect or {})
    return {"endpoint": endpoint.pk, "base_url": endpoint.base_url, "model": endpoint.model, "method": method}


def scorer(screener: dict[str, Any], criteria: Criteria) -> str:
    texts = [" ".join(text.split()) for text in criteria.texts]
    return digest(screener["base_url"], screener["model"], screener["method"], prompt.VERSION, texts)


def current_run(project: Project) -> Run | None:
    """The run whose scores the model uses."""
    return project.runs.select_related("criteria").order_by("started_at").last()


def staleness(project: Project, run: Run | None) -> str:
    """What has changed since the run's scores were given; blank if nothing has."""
    if run is None:
        return ""
    screener = run.agents[SCREENER]
    if run.prompt_version != prompt.VERSION:
        return "the prompt has changed"
    now = Endpoint.objects.filter(pk=screener["endpoint"], dialect__isnull=False).first()
    if now and agent(now) != screener:
        return "the endpoint's model has changed"
    return "" if scorer(screener, project.criteria) == run.scorer else "the criteria have changed"
