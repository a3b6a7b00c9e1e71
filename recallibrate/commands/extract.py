"""Read each outcome's numbers from trial reports, or check someone else's, and say where each is printed."""

import argparse
import csv
import json
import os
import sys
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING

from extraction.numbers.extracting import check, extract
from extraction.numbers.results import Result, infer_type
from extraction.numbers.sheets import COLUMNS, Asked, read_numbers, read_questions, row_of
from llm import environment
from llm.errors import Halted
from recallibrate.cli import CommandError
from screening.references.errors import Unreadable

if TYPE_CHECKING:
    from llm.client import Client


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "questions",
        type=Path,
        help="a table with the columns article, intervention, comparator and outcome, and perhaps id, time_point, type",
    )
    parser.add_argument("--articles", type=Path, required=True, metavar="DIR", help="the PDF, JATS XML or text files")
    add_readers(parser)
    parser.add_argument("--json", action="store_true", help="print JSON, with each value's places and the alternatives")


def add_readers(parser: argparse.ArgumentParser) -> None:
    first = parser.add_mutually_exclusive_group()
    first.add_argument("--proposals", type=Path, metavar="FILE", help="numbers to check, in the output's columns")
    first.add_argument(
        "--llm",
        nargs="?",
        const="",
        metavar="URL",
        help="ask the LLM at this address; with none, the one at OPENAI_BASE_URL, with OPENAI_API_KEY",
    )
    parser.add_argument("--model", default="", metavar="NAME", help="default: OPENAI_MODEL, or the server's only one")
    parser.add_argument("--key-from", metavar="NAME", help="the environment variable that holds the key for the URL")
    parser.add_argument(
        "--at-once", type=int, choices=range(1, 33), default=4, metavar="N", help="requests to the LLM (default: 4)"
    )


def run(options: argparse.Namespace) -> None:
    try:
        questions = read_questions(options.questions, options.articles)
        proposals = read_numbers(options.proposals) if options.proposals else {}
    except Unreadable as error:
        raise CommandError(error) from None
    if unknown := proposals.keys() - {asked.id for asked in questions}:
        if len(unknown) == len(proposals):  # Or the reader's own numbers would pass for checked proposals.
            raise CommandError(f"{options.proposals}: No proposal has a question's id. One of them is {min(unknown)}.")
        print(f"Proposals for no question are left out: {len(unknown):,}, such as {min(unknown)}.", file=sys.stderr)
    with connected(options) as client, workers(options) as pool:

        def answer(asked: Asked) -> Result:
            if asked.fault:
                return Result(asked.question.type or infer_type(asked.question.outcome), reason=asked.fault)
            if proposal := proposals.get(asked.id):
                return check(
                    asked.document, replace(asked.question, type=asked.question.type or proposal.type), proposal.numbers
                )
            return extract(asked.document, asked.question, client).result

        _write(zip(questions, pool.map(answer, questions), strict=True), options.json)


@contextmanager
def workers(options: argparse.Namespace) -> Iterator[ThreadPoolExecutor]:
    pool = ThreadPoolExecutor(1 if options.llm is None else options.at_once)
    try:
        yield pool
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


@contextmanager
def connected(options: argparse.Namespace) -> Iterator["Client | None"]:
    if options.llm is None:
        if options.model or options.key_from:
            raise CommandError("Add --llm to ask a model, or leave out --model and --key-from.")
        yield None
        return
    from llm.client import Client, Connection
    from llm.probe import probe

    key = "" if options.llm else environment.api_key()  # It is sent to no other server unasked.
    if options.key_from and not (key := os.environ.get(options.key_from, "")):
        raise CommandError(f"The environment variable {options.key_from} is not set.")
    if not (url := options.llm or environment.base_url(key)):
        raise CommandError("Give --llm an address, or set OPENAI_API_KEY or OPENAI_BASE_URL.")
    try:
        found = probe(Connection(url, options.model or environment.model(), key))
        with Client(Connection(url, found.model, key, found.dialect)) as client:
            yield client
    except Halted as error:
        raise CommandError(error) from None


def _write(answers: Iterator[tuple[Asked, Result]], as_json: bool) -> None:
    """Each row goes out as it is ready, so that a run which halts keeps what it paid for."""
    writer, statuses, results = csv.DictWriter(sys.stdout, COLUMNS, lineterminator="\n"), Counter[str](), []
    if not as_json:
        writer.writeheader()
    try:
        for asked, result in answers:
            statuses[result.status] += 1
            if asked.fault:
                print(f"Question {asked.id}: {asked.fault}", file=sys.stderr)
            if as_json:
                results.append({"id": asked.id, **asdict(result)})
            else:
                writer.writerow(row_of(asked, result))
    finally:
        if as_json:
            print(json.dumps(results, ensure_ascii=False))
    print(
        f"{statuses['verified']} verified, {statuses['check']} to check, {statuses['missing']} missing.",
        file=sys.stderr,
    )
