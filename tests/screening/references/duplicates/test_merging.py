from dataclasses import replace

import pytest

from screening.references.duplicates.matching import details, fullest
from screening.references.reference import Reference

from .papers import ABSTRACT, BARE, OTHER_ABSTRACT, paper


def test_the_first_keeps_its_values_and_gains_what_it_lacks():
    first = paper(authors=[], **BARE)
    before = replace(first)
    assert fullest([first, paper(year=2020, pmid="101", pages="1")]) == paper(pmid="101")
    assert first == before


@pytest.mark.parametrize(
    ("own", "other", "kept"),
    [
        (ABSTRACT[:200] + "...", ABSTRACT, ABSTRACT),
        (ABSTRACT[:200] + " (ABSTRACT TRUNCATED AT 250 WORDS)", ABSTRACT, ABSTRACT),
        (ABSTRACT, ABSTRACT[:200], ABSTRACT),
        (ABSTRACT, ABSTRACT + " Copyright 2021 Pond Press.", ABSTRACT),
        (ABSTRACT, OTHER_ABSTRACT * 2, ABSTRACT),
    ],
    ids=["cut", "marked", "whole", "notice", "another"],
)
def test_only_an_abstract_that_goes_on_replaces_one(own, other, kept):
    assert fullest([paper(abstract=own), paper(abstract=other)]).abstract == kept


def test_details_come_from_the_file_s_own_fields():
    fields = {"TY": ["JOUR"], "M3": ["doi:10.5555/a"], "VL": ["7"], "SP": ["11"], "EP": ["19"]}
    found = details(Reference(source="ris", fields=fields))
    assert found == {"volume": "7", "issue": "", "pages": "11-19", "type": "JOUR"}


def test_a_shortened_list_of_authors_is_completed():
    assert fullest([paper(authors=["Müller A"]), paper()]).authors == paper().authors
