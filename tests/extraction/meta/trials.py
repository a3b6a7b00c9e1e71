"""Invented trials."""

from hypothesis import strategies as st

from extraction.meta.choices import METHODS_FOR, outcome_type
from extraction.meta.study import COLUMNS, Study

HOSTILE = ["$\\frac{a$ and $b^$", "<script>&\x00\x1b[2J\u202e", "=1+1", "@SUM(A1)", "<r>x</r>", "Long " * 500 + "2021"]


def counts(name, *numbers, **more):
    return Study(name, **dict(zip(COLUMNS["binary"], numbers, strict=True)), **more)


def means(name, *numbers, **more):
    return Study(name, **dict(zip(COLUMNS["continuous"], numbers, strict=True)), **more)


def differences(*effects, variance=1, **more):
    """Studies whose mean differences are `effects`, each with this variance."""
    sd = variance**0.5 * 2
    return [means(f"Trial {effect}", effect, sd, 8, 0, sd, 8, **more) for effect in effects]


_counted = st.integers(1, 300).flatmap(lambda n: st.tuples(st.sampled_from([0, n]) | st.integers(0, n), st.just(n)))
_measured = st.tuples(st.integers(-9999, 9999).map(lambda x: x / 10), st.floats(0.01, 500), st.integers(2, 5000))


@st.composite
def analyses(draw):
    """Arguments for `analyse`, rich in zero cells."""
    measure, method = draw(st.sampled_from([(a, b) for a, methods in METHODS_FOR.items() for b in methods]))
    make, group = (counts, _counted) if outcome_type(measure) == "binary" else (means, _measured)
    pairs = draw(st.lists(st.tuples(group, group), min_size=1, max_size=6))
    return [make(f"Trial {at}", *first, *second) for at, (first, second) in enumerate(pairs)], measure, method
