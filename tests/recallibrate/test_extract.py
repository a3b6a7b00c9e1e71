import argparse
import csv
import io
import json
import sys

import pytest

from benchmarks import extraction as benchmark
from recallibrate.cli import CommandError
from recallibrate.commands import extract
from tests.extraction.numbers.test_asking import says
from tests.llm.scripted import ScriptedServer
from tests.screening.documents.trial import JATS

HEADER = "id,article,intervention,comparator,outcome\n"
QUESTIONS = f"{HEADER}a,socks.xml,Warm socks,Usual care,Shivering\nb,socks.xml,Warm socks,Usual care,Pain at rest\n"
NUMBERS = "id,type,events1,mean1,sd1,n1,events2,mean2,sd2,n2\n"
GOLD = f"{NUMBERS}a,binary,6,,,42,15,,,40\nb,continuous,,2.4,1.1,40,,3.6,1.4,38\n"


@pytest.fixture
def run(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("OPENAI_API_KEY", "OPENAI_BASE_URL", "OPENAI_MODEL"):
        monkeypatch.delenv(name, raising=False)
    (tmp_path / "articles").mkdir()
    (tmp_path / "articles/socks.xml").write_text(JATS, encoding="utf-8")
    (tmp_path / "proposals.csv").write_text(GOLD.replace("1.1,40", "1.1,42"))

    def run(*arguments, questions=QUESTIONS):
        (tmp_path / "questions.csv").write_text(questions)
        parser = argparse.ArgumentParser()
        extract.add_arguments(parser)
        extract.run(parser.parse_args(["questions.csv", "--articles", "articles", *arguments]))
        return capsys.readouterr().out

    return run


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


@pytest.mark.parametrize("arguments", [(), ("--proposals", "proposals.csv")])
def test_numbers_come_with_their_sources(run, arguments):
    found = rows(run(*arguments))
    assert [{name: row[name] for name in NUMBERS.strip().split(",")} for row in found] == rows(GOLD)
    assert "mean1: “2.4 (1.1)ᵃ” (Table 1, row 3, column 3)" in found[1]["sources"]


def test_proposals_for_other_questions_are_refused(run):
    with pytest.raises(CommandError, match="No proposal has a question's id"):
        run("--proposals", "proposals.csv", questions=f"{HEADER}c,socks.xml,Warm socks,Usual care,Shivering\n")


def test_json_has_places(run):
    assert json.loads(run("--json"))[0]["values"]["events1"]["places"][0]["block"] == 1


def test_an_unreadable_article_spoils_only_its_own_row(run):
    found = rows(run(questions=f"{QUESTIONS}=c,lost.pdf,A,B,Pain\n"))
    assert [row["status"] for row in found] == ["check", "verified", "missing"]  # The first is in a sentence.
    assert (found[2]["id"], found[2]["reason"]) == ("'=c", "lost.pdf: No such file or directory.")


@pytest.mark.parametrize(
    ("questions", "cause"),
    [
        ("article,outcome\nsocks.xml,Pain\n", 'no column "intervention"'),
        (f"{HEADER}a,socks.xml,Socks,,Pain\n", "line 2"),
        (QUESTIONS.replace("b,", "a,"), 'the id "a"'),
    ],
)
def test_bad_questions_are_refused_with_the_cause(run, questions, cause):
    with pytest.raises(CommandError, match=cause):
        run(questions=questions)


def test_an_endpoint_is_asked_and_gets_only_the_key_meant_for_it(run, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-for-another-server")
    answer = says("binary", {"events": "6", "size": "42"}, {"events": "15", "size": "40"})
    with ScriptedServer() as server:
        server.vet = lambda request: answer if "<report>" in json.dumps(request.body) else None
        found = rows(run("--llm", server.base_url, questions=QUESTIONS.rpartition("b,")[0]))
    assert (found[0]["events1"], found[0]["status"]) == ("6", "verified")
    assert server.requests[-1].body["response_format"]["json_schema"]["strict"]
    assert not any("authorization" in request.headers for request in server.requests)


def test_an_llm_needs_an_address(run):
    with pytest.raises(CommandError, match="Give --llm an address"):
        run("--llm")
    with pytest.raises(CommandError, match="Add --llm"):
        run("--model", "invented")


def test_the_benchmark_scores_proposals_before_and_after(run, tmp_path, monkeypatch, capsys):
    run()
    (tmp_path / "gold.csv").write_text(GOLD)
    monkeypatch.setattr(sys, "argv", ["extraction", ".", "--proposals", "proposals.csv"])
    benchmark.main()
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert lines[0].startswith("Outcome type: 100.0% (2/2) right")
    assert {"All fields right 0.0% (0/1) 100.0% (1/1)", "At least 5 right 100.0% (1/1) 100.0% (1/1)"} <= set(lines)
