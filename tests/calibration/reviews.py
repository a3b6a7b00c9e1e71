"""Invented reviews whose includes are as easy or as hard to find as a test needs."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from calibration.features import Features, Vectors, standard
from calibration.refit import refit
from calibration.review import Label, Review, Rules
from calibration.simulation import screen


def invent(records=400, includes=40, separation=3.0, seed=0):
    """Features and the true labels. At a separation of 0 the text says nothing."""
    chance = np.random.default_rng(seed)
    truth = chance.permutation(np.arange(records) < includes).astype(int)
    dense = chance.normal(size=(records, 4))
    dense[:, 0] += separation * truth
    match = standard(dense[:, 0] + chance.normal(size=records))
    return features_of(dense.astype(np.float32) / 3, match), truth


def features_of(dense, match):
    vectors = Vectors(sparse.csr_array((len(match), 1), dtype=np.float32), dense)
    return Features(lambda: vectors, match, np.zeros(len(match), bool))


def review_of(truth, read=(), **more):
    count, read = len(truth), np.asarray(read, int)
    label, turn, no = np.full(count, Label.UNREAD), np.zeros(count, int), np.zeros(count, bool)
    label[read], turn[read] = truth[read], 1 + np.arange(len(read))
    fields = {"ids": np.arange(count), "label": label, "turn": turn, "llm": np.full(count, np.nan), "imported": no}
    return Review(**fields | {"unscorable": no, "agents_include": no, "agents_rating": np.full(count, -1)} | more)


FEATURES, TRUTH = invent()


def first_fit(when, rules=None, llm=None):
    return next(fit for fit, _ in screen(FEATURES, TRUTH, rules or Rules(), llm, growth=0.1) if when(fit))


def relabelled(fit, at, label, **more):
    labels = fit.review.label.copy()
    labels[at] = label
    return refit(FEATURES, replace(fit.review, label=labels, **more), fit.rules, fit)
