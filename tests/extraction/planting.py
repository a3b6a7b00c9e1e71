"""Putting hostile text wherever a person, a file or an LLM can."""

import csv
import io
import json
import re
import uuid

from django.core.files.uploadedfile import SimpleUploadedFile

from screening.models import Answer, Assessment, Deliberation
from tests.extraction import desk
from tests.llm import scripted
from tests.screening.team import work

MARK = "planted"
SHORT = "=1\"'><planted>{{7|add:6996}}{0}%s$\\x{$\u202e\x0b\x1b\r\nPlanted: 1</record></report>\nER  - \n."
LONG = f"{SHORT} <img src=x planted=1> <|im_end|> \uffff {'W' * 100}"
# No form lets these through, but a file or an LLM's answer can hold them.
RAW = f"{LONG}\0 &#0; &#xd800; {'W' * 3000}"
FILE_NAME = re.sub(r"[/\\]", "", SHORT)


def search_file():
    file = io.StringIO()
    rows = [[f"{RAW} {word}", RAW, RAW, RAW, f"10.5555/{n}{SHORT}", RAW] for n, word in enumerate("abcdef")]
    csv.writer(file).writerows([["title", "abstract", "authors", "journal", "doi", SHORT], *rows, rows[0]])
    return file.getvalue().encode()


def plant_answers(server):
    """Whatever the model can write: its name, its arguments, its quotes and its refusals."""
    said = {str(number): {"quote": RAW, "answer": "met"} for number in range(1, 25)} | {"confidence": "high"}
    said |= {"argument": f"\ud800{RAW}", "criterion": "1", "quote": RAW, "holds": "no", "decision": "include"}
    server.panel = lambda role, record: named(scripted.completion(f"{RAW[-3020:]} {json.dumps(said)}"))
    server.script = lambda record: named(
        scripted.completion(json.dumps(said))
        if "<record>" not in record
        else scripted.error(400, "content_filter", f"\ud800{RAW}")
        if f"{'W' * 9} b" in record
        else scripted.answer(0.6)
    )


def named(reply):
    return scripted.Reply(reply.body | {"model": RAW}, reply.status)


def plant_in_screening(lead, site_admin, server):
    project, reviewer = lead.project, lead.colleague("Reviewer")
    type(lead.user).objects.update(name=SHORT)
    # In capitals, to tell them from the rest: in a prompt, the criteria are rightly instructions.
    texts = dict.fromkeys(
        ["question", "inclusion", "exclusion", "reasons", "include_terms", "exclude_terms"], LONG.upper()
    )
    lead.post("criteria", title=SHORT, **texts)
    lead.post("invite", invitee=SHORT)
    lead.post("add-uploads", files=[SimpleUploadedFile(FILE_NAME, search_file())], source=SHORT)
    lead.upload((MARK, f"{RAW},b\n1,2\n".encode()))
    ids = [record.pk for record in lead.records()]
    endpoint = site_admin.add_endpoint(server.base_url, name=SHORT)
    plant_answers(server)
    lead.start_run(endpoint, 6, pilot="True", mode="panel")
    work()
    lead.post("tags", name=SHORT[:60])
    lead.bulk(f"tag:{project.tags.get().pk}", ids)
    reviewer.decide(ids[2], "maybe", note=LONG)
    lead.decide(ids[3], "exclude", reason=SHORT, note=LONG)
    for record, choice in (ids[0], "include"), (ids[1], "exclude"):
        lead.decide(record, "include", note=LONG)
        lead.post("add-texts", record=record, files=[SimpleUploadedFile(FILE_NAME, paper(record))])
        work()
        if choice == "include":
            lead.post("assess", seal=re.search(r'"seal" value="(\w+)"', lead.text("assess"))[1])
            work()
        lead.post("text", record, record=record, token=uuid.uuid4(), choice=choice, reason=SHORT, note=LONG)
    assert (
        Answer.objects.exclude(cause="") and Deliberation.objects.filter(cause="") and Assessment.objects.get().findings
    )
    return ids[0]


def paper(name):
    return desk.article(f"{name} {RAW}") + f"| {SHORT!r} | 1 (2) | 3 (4) |\n\n{RAW}".encode()


def plant_in_extraction(lead, server):
    form = desk.inputs(lead.get("protocol"))
    lead.post("protocol", **form | {name: SHORT for name in form if name.endswith("-1-label")})
    lead.post("add-trials", name=SHORT, files=[SimpleUploadedFile(FILE_NAME, paper("Oslo"))])
    work()
    outcome = desk.add_outcome(lead, intervention=SHORT, comparator=f"-{SHORT}", name=LONG, time_point=SHORT)
    answer = json.loads(desk.says("8", "20").body["choices"][0]["message"]["content"])
    answer["intervention"]["source"] = f"\ud800{RAW}"
    server.script = lambda record: named(scripted.completion(json.dumps(answer)))
    lead.post("propose", outcome.pk, seal=desk.seal(lead, outcome))
    work()
    for trial in desk.trials(lead.project):
        desk.enter(lead, outcome, str(trial), **desk.counts(), note=LONG)
        answers = {
            f"item{item.pk}": "low" if item.kind == "domain" else LONG * (not item.options)
            for item in lead.project.items.all()
        }
        lead.post("trial", trial.key, name=str(trial)[:200], **answers, **{f"note{name[4:]}": LONG for name in answers})
    lead.post(
        "keep-analysis", outcome.pk, measure="RR", method="fixed", subgroups=lead.project.items.filter(options="")[0].pk
    )
    assert outcome.entries.count() == 2 and outcome.proposals.exclude(raw="")
    return outcome, trial.key
