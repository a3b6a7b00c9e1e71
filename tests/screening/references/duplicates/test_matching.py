from itertools import combinations

from hypothesis import given, settings
from hypothesis import strategies as st

from screening.references.duplicates import matching
from screening.references.duplicates.keys import key_of
from screening.references.duplicates.matching import among, find

from .papers import ABSTRACT, BARE, NO_CITATION, OTHER_ABSTRACT, TITLE, paper


def find_after(known, references):
    return among([*map(key_of, references)], known=known)


def pairs(matches):
    return [pair[:2] for pair in matches.unsure]


def test_copies_that_each_lack_something_make_one_cluster():
    other = paper(title="Why herons nap", abstract=OTHER_ABSTRACT, doi="10.5555/pond.2", pages="240-244")
    matches = find([paper(**BARE), other, paper(**NO_CITATION), paper(authors=[])])
    assert (matches.clusters, matches.unsure) == ([[0, 2, 3]], [])


def test_a_vague_record_does_not_chain_two_papers_together():
    one, other, vague = paper(**BARE), paper(pages="410-418", **BARE), paper(pages="", **BARE)
    matches = find([one, vague, other, one])
    assert (matches.clusters, pairs(matches)) == ([[0, 3]], [(0, 1), (0, 2), (1, 2)])


def test_records_that_a_person_kept_apart_are_not_joined_or_asked_about_again():
    matches = find_after(2, [paper(), paper()])
    assert (matches.clusters, matches.unsure) == ([], [])


def test_a_new_copy_joins_the_one_that_it_equals_of_two_kept_apart():
    matches = find_after(2, [paper(**BARE), paper(), paper()])
    assert (matches.clusters, matches.unsure) == ([[1, 2]], [])


def test_a_new_copy_that_fits_both_of_two_kept_apart_is_left_to_a_person():
    matches = find_after(2, [paper(), paper(), paper(**BARE)])
    assert (matches.clusters, pairs(matches)) == ([], [(0, 2), (1, 2)])


def test_many_copies_make_one_cluster():
    assert find([paper()] * 300).clusters == [list(range(300))]


def test_the_work_and_the_list_grow_linearly_when_every_record_has_one_title(monkeypatch):
    judged, judge = [], matching.judge
    monkeypatch.setattr(matching, "judge", lambda *keys: judged.append(keys) or judge(*keys))
    matches = find([paper(pages=str(100 + number), **BARE) for number in range(500)])
    assert not matches.clusters
    assert len(judged) <= 10 * 500
    assert len(matches.unsure) <= 3 * 500


PAPERS = st.builds(
    paper,
    title=st.sampled_from([TITLE, TITLE, TITLE.upper(), f"Erratum: {TITLE}", f"{TITLE}. Part II", ""]),
    abstract=st.sampled_from([ABSTRACT, ""]),
    year=st.sampled_from([2021, 2022, None]),
    pages=st.sampled_from(["231-239", "410-418", ""]),
    doi=st.sampled_from(["10.5555/pond.1", ""]),
    pmid=st.sampled_from(["101", "102", "", ""]),
)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(PAPERS, max_size=8), st.integers(0, 3))
def test_no_cluster_holds_two_papers_whatever_links_them(references, known):
    matches = find_after(known, references)
    members = [at for cluster in matches.clusters for at in cluster]
    assert len(members) == len(set(members))
    for cluster in matches.clusters:
        assert cluster == sorted(cluster)
        assert cluster[1] >= known
        for one, other in combinations((references[at] for at in cluster), 2):
            assert one.title.lower() == other.title.lower() != ""
            assert {one.pmid, other.pmid} != {"101", "102"}
    merged_away = {at for cluster in matches.clusters for at in cluster[1:]}
    assert len(set(pairs(matches))) == len(matches.unsure)
    for first, second in pairs(matches):
        assert first < second >= known
        assert not {first, second} & merged_away
