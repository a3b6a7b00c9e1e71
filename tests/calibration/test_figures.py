from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from calibration import figures
from calibration.confidence import report
from calibration.validation import curves, reliability

P = np.linspace(0, 1, 50) ** 3
BINS, EMPTY = reliability(P, P > 0.3), reliability([], [])
RATED = report(np.repeat([0, 1, 3], [20_000, 5, 100_000]), np.arange(120_005) < 7, np.zeros(120_005))
FIGURES = {
    "curves": lambda: figures.threshold_curves(curves(P, P), 0.000123),
    "no curves": lambda: figures.threshold_curves(curves([], [])),
    "reliability": lambda: figures.reliability_diagram(BINS, BINS),
    "no reliability": lambda: figures.reliability_diagram(None, EMPTY),
    "recall": lambda: figures.recall_curve(np.arange(50_000) < 12_000, 25_000, 0.995),
    "no recall": lambda: figures.recall_curve([], None, 0.95),
    "error curve": lambda: figures.error_curve(RATED),
    "no error curve": lambda: figures.error_curve(report([], [], [])),
    "ratings": lambda: figures.error_by_rating(RATED),
    "no ratings": lambda: figures.error_by_rating(report([], [], [])),
}


@pytest.mark.parametrize("name", FIGURES)
def test_no_label_is_clipped(name):
    figure = FIGURES[name]()
    figure.draw_without_rendering()
    drawn = figure.get_tightbbox()
    assert (drawn.min >= 0).all()
    assert (drawn.max <= figures.SIZE).all()


@pytest.mark.parametrize("threshold", [0, 0.002, 0.1, 0.9, 1])
def test_the_marker_position_is_where_the_figure_draws_the_threshold(threshold):
    figure = figures.threshold_curves(curves(P, P), threshold)
    line = figure.axes[0].lines[-1]
    (x, bottom), (_, top) = (line.get_transform() - figure.transFigure).transform(line.get_xydata())
    assert figures.marker_position(threshold) == pytest.approx((x, 1 - top, 1 - bottom))


def test_svg_keeps_its_text_and_has_no_background():
    svg = figures.render(FIGURES["curves"](), "svg").decode()
    assert ">Precision</text>" in svg
    assert "#ffffff" not in svg


def test_the_target_is_drawn_only_when_the_total_is_known():
    for complete in (True, False):
        svg = figures.render(figures.recall_curve([1, 0, 1], 2, 0.95, complete=complete), "svg")
        assert (b"Target 95%" in svg) == complete


def test_the_error_curves_have_a_marker_at_each_rating_with_records():
    probabilities = [row.error_probability for row in RATED.ratings if row.n]
    for line in figures.error_curve(RATED).axes[0].lines[:2]:
        assert line.get_xdata()[line.get_markevery()].tolist() == probabilities


def test_threads_draw_the_same_image():
    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(lambda _: figures.render(FIGURES["curves"](), "svg"), range(4)))) == 1


@pytest.mark.parametrize(("name", "start"), [("a.PNG", b"\x89PNG"), ("a.pdf", b"%PDF"), ("a.svg", b"<?xml")])
def test_the_name_chooses_the_format(tmp_path, name, start):
    figures.save(FIGURES["reliability"](), tmp_path / name)
    assert (tmp_path / name).read_bytes().startswith(start)
