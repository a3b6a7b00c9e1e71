"""Each record's depth in the ranking, fixed before its label was known.

The ranking changes with every decision, so depths are kept like seats: a decided record keeps its seat, and the unread
take the free ones in the order of their present scores. Read likeliest first, depth is the order of reading. A random
draw takes a seat far down, and a confident include that is left for later, or passed on, keeps one near the top.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from calibration.features import Features
from calibration.fit import Fit, Lane, Places
from calibration.fusion import fuse
from calibration.ranking import text_score
from calibration.review import Bools, Floats, Ints, Label, Review, Rules, carried
from calibration.sampling import calibration_sample, pilot_sample

LEEWAY = 100  # How far down the queue a card may have slipped while a reviewer held it.
MOST_GONE = 0.02  # The share of the records that may leave at once without upsetting the seats.
MOST_UNSCORED = 0.1  # Of the decided records, once a new LLM has caught up with the reading.


class Ranking(NamedTuple):
    places: Places
    score: Floats  # By all that is known now. A decided record's knows its own label, so it is no evidence.
    llm_share: float | None


def rank(features: Features, review: Review, rules: Rules, previous: Fit | None) -> Ranking:
    places = _replay(features, review, rules) if previous is None else _follow(features, review, rules, previous)
    return _seat(features, review, rules, replace(places, counts=places.counts & ~review.imported))


def _follow(features: Features, review: Review, rules: Rules, previous: Fit) -> Places:
    """The seats are kept, unless they belong to another ranking than the one that reading goes on by."""
    places = _carry(features, review, previous)
    other_llm = previous.rules.scorer != rules.scorer and previous.llm_share is not None
    scored = np.isnan(review.llm[review.settled]).sum() <= MOST_UNSCORED * review.settled.sum()
    # A file that is taken back would leave the other records in the seats that it brought.
    gone = (review.find(previous.review.ids) < 0).mean() > MOST_GONE
    if other_llm or gone or (previous.places.stopgap and scored):
        places = replace(_replay(features, review, rules), counts=places.counts)  # Who strayed is known.
    return replace(places, stopgap=bool((other_llm or previous.places.stopgap) and not scored))


def _seat(features: Features, review: Review, rules: Rules, places: Places) -> Ranking:
    unread = np.flatnonzero(review.unread)
    text = text_score(features, review, -places.depth, rules.seed)
    blind = np.where(review.unread, text, places.text)
    score, llm_share = fuse(text, blind, features.no_abstract, review)
    # A newcomer may be as good as any record, so newcomers bring seats from top to bottom.
    newcomers, counts = review.unread & ~places.counts, review.unread | places.counts
    depth = places.depth.copy()
    depth[newcomers] = _depths(score[newcomers])
    seated = places.seated(review)
    depth[seated] = _depths(-depth[seated])
    depth[unread[np.argsort(-score[unread], kind="stable")]] = np.sort(depth[unread])
    return Ranking(replace(places, text=blind, depth=depth, counts=counts), score, llm_share)


def _carry(features: Features, review: Review, previous: Fit) -> Places:
    at, before = previous.review.find(review.ids), previous.places
    drawn = previous.lane == Lane.RANDOM
    strayed = _strayed(review, at, previous.queue, carried(drawn, at, False))
    # One that is unread again, or no longer imported, brings its old seat back. A newcomer passes for average.
    back = (review.unread & (at >= 0)) | carried(previous.review.imported, at, False)
    return Places(
        text=carried(before.text, at, features.match),
        depth=carried(before.depth, at, _depths(features.match) if (at < 0).any() else 0),
        counts=(carried(before.counts, at, False) & ~strayed) | back,
    )


def _replay(features: Features, review: Review, rules: Rules) -> Places:
    """Places for decisions that no fit has seen, from models that know only the decisions before them."""
    everyone = np.arange(len(review.ids))
    places = Places(features.match, _depths(features.match), np.ones(len(everyone), bool))
    decided = np.flatnonzero(~review.unread)
    decided = decided[np.argsort(review.turn[decided], kind="stable")]
    drawn = calibration_sample(review, rules) | pilot_sample(review, rules)
    then, known = replace(review, label=np.full(len(everyone), Label.UNREAD)), 0
    while known < len(decided):
        places = _seat(features, then, rules, places).places
        queue = np.argsort(places.depth)
        queue = queue[then.unread[queue]]
        known += max(10, known // 2)
        label = then.label.copy()
        label[decided[:known]] = review.label[decided[:known]]
        then = replace(review, label=label)
        places = replace(places, counts=places.counts & ~_strayed(then, everyone, queue, drawn))
    return places


def _strayed(review: Review, at: Ints, queue: Ints, drawn: Bools) -> Bools:
    """Records decided from far down the queue. Whoever picked them may have known something that the score did not."""
    position = np.full(max(at.max(initial=0), queue.max(initial=0)) + 1, -1)
    position[queue] = np.arange(len(queue))
    position = carried(position, at, -1)
    decided = ~review.unread & ~review.passed & (position >= 0)
    return np.asarray(decided & ~drawn & (position >= decided.sum() + LEEWAY))


def _depths(score: Floats) -> Floats:
    depth = np.empty(len(score))
    depth[np.argsort(-score, kind="stable")] = (np.arange(len(score)) + 0.5) / max(len(score), 1)
    return depth
