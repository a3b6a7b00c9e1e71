import numpy as np
import pytest

from calibration.features import build
from calibration.review import Rules
from calibration.simulation import simulate
from recallibrate.demo import studies


def test_the_criteria_start_the_ranking_and_decisions_improve_it():
    invented = studies.invent(300)
    truth = np.array([not reason for _, reason in invented], int)
    titles, abstracts = zip(*((reference.title, reference.abstract) for reference, _ in invented), strict=True)
    features = build(titles, abstracts, f"{studies.QUESTION} {studies.INCLUSION}")
    by_criteria = truth[np.argsort(-features.match)]
    learned = truth[simulate(features, truth, Rules(order="likeliest"), growth=0.1).order]
    assert np.flatnonzero(learned).mean() < np.flatnonzero(by_criteria).mean() < 75


def test_texts_with_no_spaces_are_alike_when_they_share_a_phrase():
    titles = ["術前の音楽療法と不安", "成人の術前の音楽療法の効果", "小児喘息の吸入治療", "小児喘息の吸入器の比較"]
    terms = build(titles, [""] * 4, "").vectors().terms
    alike = (terms @ terms.T).toarray()
    assert alike[0, 1] > alike[0, 2] < alike[2, 3]


@pytest.mark.parametrize("titles", [[], [""], ["", "?"], ["One"], ["Same"] * 3])
def test_next_to_no_text_still_gives_a_number_for_each_record(titles):
    features = build(titles, [""] * len(titles), "")
    assert len(features.match) == len(titles)
    assert np.isfinite(features.match).all()
    assert np.isfinite(features.vectors().dense).all()
