import math
from itertools import combinations
from xml.etree import ElementTree

import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from pytest import approx

from calibration.figures import render
from extraction.meta.analysis import analyse
from extraction.meta.forest import forest
from extraction.meta.funnel import funnel
from extraction.meta.traffic_light import traffic_light
from tests.extraction.meta.trials import HOSTILE, counts, differences, means

AWKWARD = analyse(
    [
        counts(name, at, 40, 2 * at, 50, subgroup=HOSTILE[-(at % 2)], confirmed=at > 1)
        for at, name in enumerate(HOSTILE)
    ],
    "OR",
)
PLOTS = {
    "forest": lambda: forest(AWKWARD, title=HOSTILE[0], groups=(HOSTILE[-1], HOSTILE[0]), lower_is_better=True),
    "funnel": lambda: funnel(AWKWARD, title=HOSTILE[0]),
    "lights": lambda: traffic_light(HOSTILE, [(name, ["low", "some", "high", "unclear", "", ""]) for name in HOSTILE]),
}


def words(figure):
    return [each.text for each in ElementTree.fromstring(render(figure, "svg")).iterfind(".//{*}text")]


def plot(figure):
    return figure.axes[0].child_axes[0]


@pytest.mark.parametrize("name", PLOTS)
def test_any_name_stays_text_within_the_figure_and_clear_of_the_others(name):
    figure = PLOTS[name]()
    assert HOSTILE[0] in words(figure)
    renderer = FigureCanvasAgg(figure).get_renderer()
    boxes = [text.get_window_extent(renderer) for text in figure.axes[0].texts if text.get_text()]
    assert all(figure.bbox.contains(*box.min) and figure.bbox.contains(*box.max) for box in boxes)
    assert not any(first.overlaps(second) for first, second in combinations(boxes, 2))


def test_the_forest_draws_what_it_prints():
    analysis = analyse([counts("Ash", 10, 50, 20, 50), counts("Birch", 30, 100, 30, 100)], "RR", "fixed")
    figure = forest(analysis, lower_is_better=False)
    printed = words(figure)
    assert {"0.50 (0.26 to 0.96)", "40", "150", "← Favours Comparator"} <= set(printed)
    assert not any("Draft" in text for text in printed)
    ash, birch = (line for line in plot(figure).lines if line.get_marker() == "s")
    assert (ash.get_xdata()[0], birch.get_xdata()[0]) == approx((math.log(0.5), 0))
    assert (ash.get_markersize() / birch.get_markersize()) ** 2 == approx((2 * 0.7 / 30) / 0.11)
    ticks = plot(figure).get_xticklabels()
    assert [math.exp(tick.get_position()[0]) for tick in ticks] == approx([float(tick.get_text()) for tick in ticks])


def test_unconfirmed_numbers_and_rows_left_out_are_shown_on_the_figure():
    printed = " ".join(words(forest(AWKWARD)))
    assert all(text in printed for text in ("Draft:", "Not estimable", "Rows left out:"))


@pytest.mark.parametrize(
    "analysis",
    [
        analyse([counts("Ash", 0, 9, 0, 9)], "RR"),
        analyse([counts("Ash", 10**9, 10**9, 0, 10**9), counts("Birch", 1, 2, 1, 2)], "OR"),
        analyse([means("Ash", 1e-6, 1e-7, 9, 0, 1e-7, 9)], "MD"),
        analyse(differences(-1e9, 5, 1e9), "MD"),
    ],
)
def test_the_axis_holds_every_estimate_and_no_effect(analysis):
    start, end = plot(forest(analysis)).get_xlim()
    estimates = [0, *(row.effect.estimate for row in analysis.rows if row.effect)]
    assert start <= min(estimates) <= max(estimates) <= end


def test_each_judgement_has_its_own_sign():
    printed = words(traffic_light(["Blinding", "Overall"], [("Ash", ["low", "high"]), ("Birch", ["some", "unclear"])]))
    assert printed[:9] == ["Study", "D1", "Overall", "Ash", "+", "×", "Birch", "−", "?"]
    assert printed[-1] == "D1: Blinding"


def test_a_plot_too_long_to_read_is_refused():
    with pytest.raises(ValueError, match="at most 200"):
        forest(analyse(differences(*range(201)), "MD", "fixed"))
