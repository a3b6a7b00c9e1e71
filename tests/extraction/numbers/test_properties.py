import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from extraction.numbers.arithmetic import count_from_percent, sd_from_ci
from extraction.numbers.printed import Number, statistics
from extraction.numbers.results import FIELDS
from tests.extraction.numbers.layouts import table
from tests.extraction.numbers.test_reader import ask, numbers

quick = settings(derandomize=True, deadline=None, max_examples=150)


@quick
@given(st.integers(1, 3000), st.floats(0, 1), st.integers(0, 2))
def test_a_count_from_a_percentage_is_right_or_marked(size, share, decimals):
    count = round(size * share)
    derived = count_from_percent(Number(round(100 * count / size, decimals), decimals), Number(size))
    assert derived.number == count or derived.estimated


@quick
@given(st.integers(2, 59), st.floats(0.1, 100), st.sampled_from([90, 95, 99]))
def test_a_t_interval_gives_back_its_sd(size, sd, level):
    low, high = stats.t.interval(level / 100, size - 1, scale=sd / math.sqrt(size))
    assert sd_from_ci(Number(low), Number(high), Number(size), level).number == pytest.approx(sd, rel=1e-4)


@quick
@given(st.integers(-99999, 99999), st.integers(0, 9999), st.sampled_from(["{} ± {}", "{}+/-{}", "{} (SD {})"]))
def test_a_mean_and_its_spread_are_read_with_their_sign(mean, spread, form):
    (printed,) = statistics(form.format(f"{mean / 100:.2f}".replace("-", "−"), f"{spread / 100:.2f}"))
    assert (printed.first.value, printed.spread.value) == (mean / 100, spread / 100)


CELLS = [
    *("", "Socks", "Usual care", "Socks (n=0)", "Socks (n=1)>2", "Control (n=9)^2", "Pain", "Pain (n=3/0)", "n", "%"),
    *("SD", "95% CI", "Total", "Median (range)", "Mean (SE)", "0", "1", "0/0", "12/5", "3 (0)", "150%", "-2 ± 0"),
    *("(1.5)", "2 (3-1)", "1-2", "4 (44.4)", "0.25", "Week 0", "2.5 (1.5 to 3.5)"),
]


@quick
@given(
    st.lists(st.lists(st.sampled_from(CELLS), min_size=3, max_size=5).map("|".join), max_size=4),
    st.lists(st.sampled_from([*CELLS, "vs", "and", "in", "of", "respectively"]), max_size=12).map(" ".join),
    st.sampled_from(["| Socks (n=9) | Usual care (n=1)", "| Socks>2 | Usual care>2", ""]),
    st.dictionaries(st.sampled_from([*FIELDS["binary"], *FIELDS["continuous"]]), st.sampled_from([-1, 0, 1, 2.5, 4])),
    st.sampled_from(list(FIELDS)),
)
def test_any_table_gives_a_result_and_a_verified_one_is_possible(rows, text, header, proposal, kind):
    result = ask(table(header, *rows, text=text, caption="Pain"), "Pain", proposal, type=kind)
    found = numbers(result)
    assert result.reason
    if result.status == "verified":
        assert tuple(found) == FIELDS[kind]
        assert all(value.places for value in result.values.values())
        assert all(0 <= found.get(f"events{side}", 0) <= found[f"n{side}"] for side in (1, 2))
