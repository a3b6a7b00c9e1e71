"""What people do on the extraction pages, and the invented trials that they do it to."""

import html
import re

from django.core.files.uploadedfile import SimpleUploadedFile

from extraction.results.standing import results
from extraction.studies.listing import trials
from extraction.synthesis.analysing import Synthesis
from tests.extraction.trials import SHIVERING, article, says
from tests.screening.team import work


def counts(events1=8, n1=40, events2=20, n2=50):
    return {"events1": events1, "n1": n1, "events2": events2, "n2": n2}


def add_trials(person, **files):
    page = person.post("add-trials", files=[SimpleUploadedFile(f"{name}.txt", data) for name, data in files.items()])
    work()
    return page


def add_outcome(person, **fields):
    person.post("new-outcome", **SHIVERING | fields)
    return person.project.outcomes.last()


def read(person, outcome):
    person.post("read-outcome", outcome.pk)
    work()


def result(outcome, name=None):
    outcome.refresh_from_db()
    [found] = [each for each in results(outcome, trials(outcome.project)) if name in (None, str(each.trial))]
    return found


def analysis(outcome):
    outcome.refresh_from_db()
    return Synthesis.of(outcome, trials(outcome.project)).analysis


def inputs(page):
    """What a browser would send of the page's filled-in inputs."""
    found = re.findall(r'<input type="(?:text|hidden)" name="([\w-]+)" value="([^"]*)"', page.text)
    return {name: html.unescape(value) for name, value in found}


def opened(person, outcome, name=None):
    """Opens the form. Calling what it returns changes some fields and saves."""
    key = result(outcome, name).trial.key
    shown = inputs(person.get("result", outcome.pk, key))
    return lambda **changes: person.post("result", outcome.pk, key, **shown | changes)


def enter(person, outcome, name=None, **changes):
    return opened(person, outcome, name)(**changes)


def save_form(lead, **changes):
    return lead.post("protocol", **inputs(lead.get("protocol")) | changes)


def seal(lead, outcome):
    return re.search(r'name="seal" value="(\w+)"', lead.get("propose", outcome.pk).text)[1]


def extract_something(lead, endpoint, server):
    """Leaves a row in each of extraction's tables."""
    add_trials(lead, Oslo=article("Oslo"))
    outcome, script = add_outcome(lead), server.script
    server.script = lambda _: says("8", "20")
    lead.post("propose", outcome.pk, seal=seal(lead, outcome))
    work()
    server.script = script
    enter(lead, outcome, "Oslo")
    enter(lead, outcome, "Oslo", events1=9)
    item = lead.project.items.last()
    lead.post("trial", result(outcome, "Oslo").trial.key, name="Oslo", **{f"item{item.pk}": "low"})
