"""The figures, in one theme. Lines differ by dash and marker as well as by colour."""

import io
import math
import threading
from pathlib import Path
from typing import Literal, cast, get_args

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter, StrMethodFormatter
from numpy.typing import ArrayLike
from scipy.special import logit

from calibration.confidence import Report
from calibration.threshold import SLACK
from calibration.validation import THRESHOLDS, Curves, Reliability

Format = Literal["svg", "png", "pdf"]
FORMATS = get_args(Format)

INK, ACCENT, SECONDARY, MUTED, GRID = "#1c2024", "#0b5d6b", "#a4481b", "#60666d", "#1c20241f"
SIZE = (5.2, 3.6)
LEFT, BOTTOM, WIDTH, HEIGHT = 0.135, 0.14, 0.825, 0.75  # Fixed, so that a page can draw over the image.
TICKS = np.array([0.001, 0.003, 0.01, 0.03, 0.1, 0.25, 0.5, 0.75, 0.9, 0.99])
FEWEST_JOINED = 10  # Records in a bin; a line through sparser ones would zigzag by chance.
LEAST_RECALL = 0.05  # Below this, precision rests on too few records to draw.

# Set once: changing these around each figure would race between threads.
matplotlib.rcParams.update(
    {
        "font.sans-serif": ["Helvetica Neue", "Segoe UI", "Arial", "Liberation Sans", "DejaVu Sans"],
        "font.size": 9,
        "text.color": INK,
        "axes.labelcolor": INK,
        "axes.edgecolor": MUTED,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "xtick.color": MUTED,
        "ytick.color": MUTED,
        "grid.color": GRID,
        "lines.linewidth": 1.6,
        "legend.frameon": False,
        "svg.fonttype": "none",
        "svg.hashsalt": "recallibrate",
        "pdf.fonttype": 42,
    }
)
_drawing = threading.Lock()  # Matplotlib shares its font and text caches between figures.


def threshold_curves(curves: Curves, threshold: float | None = None, *, expected: bool = False) -> Figure:
    """Recall, precision and F1 against the threshold, on a log-odds axis: measured on labels, or `expected`."""
    measures = f"{'Expected recall' if expected else 'Recall'}, precision and F1"
    figure, axes = _canvas("Threshold: calibrated chance of inclusion", measures)
    x = _across(curves.threshold)
    axes.plot(x, curves.recall, color=ACCENT, linewidth=2, label="Recall")
    axes.plot(
        x,
        np.where(curves.recall >= LEAST_RECALL, curves.precision, np.nan),
        color=SECONDARY,
        linestyle="--",
        label="Precision",
    )
    axes.plot(x, curves.f1, color=INK, linestyle=":", label="F1")
    if threshold is not None:
        label = f"Threshold {_percent(threshold)}"
        axes.axvline(float(_across(threshold)), color=INK, linewidth=1, label=label, clip_on=False)
    axes.set_xticks(_across(TICKS), [_percent(tick) for tick in TICKS])
    axes.set(xlim=(0, 1), ylim=(0, 1.02))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    _legend(axes)
    return figure


def marker_position(threshold: float) -> tuple[float, float, float]:
    """A threshold's line on `threshold_curves`: x, top and bottom, as fractions of the image from its top left.

    A threshold beyond the axis sits at its end.
    """
    return LEFT + WIDTH * float(_across(threshold)), 1 - BOTTOM - HEIGHT, 1 - BOTTOM


def reliability_diagram(before: Reliability | None, after: Reliability | None) -> Figure:
    """Observed against predicted. A marker grows with the records in its bin, so that sparse bins look it."""
    figure, axes = _canvas("Predicted chance of inclusion", "Share that were includes")
    for bins, label, colour, fill, marker, dash in (
        (before, "Raw score", SECONDARY, "none", "s", "--"),
        (after, "Calibrated", ACCENT, ACCENT, "o", "-"),
    ):
        if bins is not None:
            joined = bins.count >= FEWEST_JOINED
            axes.plot(bins.predicted[joined], bins.observed[joined], color=colour, linestyle=dash, linewidth=1)
            area = 8 + 110 * np.sqrt(bins.count / bins.count.sum())
            axes.scatter(bins.predicted, bins.observed, area, marker=marker, facecolor=fill, edgecolor=colour, zorder=3)
            axes.plot([], color=colour, linestyle=dash, linewidth=1, marker=marker, markerfacecolor=fill, label=label)
    axes.plot([0, 1], [0, 1], color=MUTED, linestyle=":", linewidth=1, label="Perfect calibration")
    axes.set(xlim=(-0.03, 1.03), ylim=(-0.04, 1.04))
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(PercentFormatter(1))
    _legend(axes)
    return figure


def recall_curve(
    served_labels: ArrayLike, stop: int | None = None, target: float | None = None, *, complete: bool = True
) -> Figure:
    """Includes found against records read.

    Unless the labels are `complete`, the total of includes is unknown, so the target and random order are not drawn.
    """
    found = np.r_[0, np.cumsum(np.asarray(served_labels) == 1)]
    read, total = len(found) - 1, int(found[-1])
    figure, axes = _canvas("Records read", "Includes found")
    steps = np.unique(np.r_[0, np.flatnonzero(np.diff(found)) + 1, read])
    axes.step(steps, found[steps], where="post", color=ACCENT, linewidth=2, label="Found", zorder=3)
    if complete and total:
        axes.plot([0, read], [0, total], color=MUTED, linestyle=":", linewidth=1, label="Random order")
        if target is not None:
            needed = math.ceil(target * total - SLACK)
            axes.axhline(needed, color=SECONDARY, linestyle="--", linewidth=1, label=f"Target {_percent(target)}")
    if stop is not None:
        axes.axvline(stop, color=INK, linewidth=1, label="Stop", clip_on=False)
    axes.set(xlim=(0, max(read, stop or 0, 1)), ylim=(0, max(total, 1) * 1.04))
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
        axis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    if len(axes.lines) > 1:
        _legend(axes)
    return figure


def error_curve(report: Report) -> Figure:
    """The error model's calibration, with a marker at each rating. Only the diagonal if there is no validation."""
    figure, axes = _canvas("Predicted chance that the AI is wrong", "Share that were wrong")
    top = 1.0
    if report.validation:
        curve = report.validation.curve
        marks = np.searchsorted(curve.predicted, [row.error_probability or 0 for row in report.ratings if row.n])
        hollow = {"marker": "s", "markersize": 7, "markerfacecolor": "none", "linestyle": "--", "linewidth": 1}
        for y, label, colour, style in (
            (curve.apparent, "Apparent", SECONDARY, hollow),
            (curve.corrected, "Corrected", ACCENT, {"marker": "o", "markersize": 4}),
        ):
            axes.plot(curve.predicted, y, color=colour, label=label, markevery=marks.tolist())[0].set(**style)
        top = min(top, 1.1 * max(*curve.predicted, *curve.apparent, *curve.corrected))
    axes.plot([0, top], [0, top], color=MUTED, linestyle=":", linewidth=1, label="Perfect calibration", zorder=1)
    axes.set(xlim=(-0.03 * top, 1.03 * top), ylim=(-0.04 * top, 1.04 * top))
    for axis in (axes.xaxis, axes.yaxis):
        _in_percent(axis)
    _legend(axes)
    return figure


def error_by_rating(report: Report) -> Figure:
    """Each rating's error probability, with its 95% interval and its number of records."""
    figure, axes = _canvas("Rating (records)", "Chance that the AI is wrong")
    x = np.arange(len(report.ratings))
    p, low, high = np.array([(row.error_probability, row.low, row.high) for row in report.ratings], dtype=float).T
    axes.plot(x, p, color=ACCENT, linestyle="none", marker="o", markersize=5, label="Error probability", zorder=3)
    axes.vlines(x, low, high, color=INK, linewidth=1, label="95% interval")
    for at in x[~np.isnan(p)]:
        axes.annotate(_percent(p[at]) if p[at] else "0%", (at, p[at]), (7, 0), textcoords="offset points", va="center")
    axes.set_xticks(x, [f"{row.name} ({row.n:,})" for row in report.ratings])
    top = np.nanmax(high) if report.n else 1
    axes.set(xlim=(-0.5, len(x) - 0.5), ylim=(-0.04 * top, 1.04 * top))
    _in_percent(axes.yaxis)
    _legend(axes)
    return figure


def render(figure: Figure, format: Format) -> bytes:
    """SVG is transparent, for a page to show through; PNG and PDF are on white."""
    image = io.BytesIO()
    undated = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}.get(format)
    with _drawing:
        figure.savefig(image, format=format, dpi=300, transparent=format == "svg", metadata=undated)
    return image.getvalue()


def save(figure: Figure, path: str | Path) -> None:
    """Write the format that the file's name ends in; ValueError for any other."""
    format = Path(path).suffix.lower().removeprefix(".")
    if format not in FORMATS:
        raise ValueError(f"The figure's name must end in .svg, .png or .pdf: {path}")
    Path(path).write_bytes(render(figure, cast(Format, format)))


def _canvas(xlabel: str, ylabel: str) -> tuple[Figure, Axes]:
    figure = Figure(figsize=SIZE)
    axes = figure.add_axes((LEFT, BOTTOM, WIDTH, HEIGHT), xlabel=xlabel, ylabel=ylabel, axisbelow=True)
    axes.grid(axis="y", linewidth=0.6)
    return figure, axes


def _legend(axes: Axes) -> None:
    """Above the plot, where it can hide no line."""
    axes.legend(
        loc="lower left", bbox_to_anchor=(0, 1.01), ncols=4, borderaxespad=0, columnspacing=1, handletextpad=0.5
    )


def _in_percent(axis: Axis) -> None:
    """Round ticks, however small the shares."""
    axis.set_major_locator(MaxNLocator(8, steps=[1, 2, 5, 10]))
    axis.set_major_formatter(lambda share, _: f"{100 * share:.3g}%")


def _across(threshold: ArrayLike) -> np.ndarray:
    """From 0 at the left of the threshold axis to 1 at its right."""
    return np.asarray(np.interp(logit(threshold), logit(THRESHOLDS[[0, -1]]), [0, 1]))


def _percent(share: float) -> str:
    return f"{share:.1%}".replace(".0%", "%") if share >= 0.001 else "<0.1%"
