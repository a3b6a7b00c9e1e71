"""The funnel plot."""

from matplotlib.figure import Figure

from calibration.figures import ACCENT, INK, MUTED, SIZE
from screening.reports.lettering import LINE, MARGIN, Sheet

from . import wording
from .analysis import Analysis
from .pooling import Estimate
from .scale import set_scale

LEFT, HEIGHT = 52, 190


def funnel(analysis: Analysis, *, title: str = "") -> Figure:
    """Each study's effect against its standard error. ValueError if there is no pooled result."""
    if analysis.pooled is None:
        raise ValueError(analysis.notes[0])
    x, se = zip(*((row.effect.estimate, row.effect.se) for row in analysis.rows if row.effect), strict=True)
    centre, depth = analysis.pooled.effect.estimate, 1.08 * max(se)
    base = Estimate.of(centre, depth**2)
    sheet = Sheet(72 * SIZE[0])
    sheet.heading(title, warning=wording.DRAFT * analysis.draft)
    box = (LEFT, sheet.y + LINE, sheet.width - LEFT - 2 * MARGIN, HEIGHT)
    axes = sheet.axes.inset_axes(box, transform=sheet.axes.transData, facecolor="none", ylim=(depth, 0))
    axes.set(xlabel=wording.axis(analysis), ylabel="Standard error" + " of the log ratio" * analysis.ratio)
    set_scale(axes, min(*x, base.ci_low), max(*x, base.ci_high), ratio=analysis.ratio)
    axes.yaxis.set_major_formatter(lambda tick, _: wording.number(float(tick)))
    axes.plot(x, se, "o", color=ACCENT, markersize=4.5, alpha=0.8, label="Study", zorder=3, clip_on=False)
    axes.axvline(centre, color=INK, linewidth=1, label="Pooled effect")
    sides = [base.ci_low, centre, base.ci_high], [depth, 0, depth]
    axes.plot(*sides, color=MUTED, linestyle="--", linewidth=1, label="95% limits of chance")
    axes.legend(loc="lower left", bbox_to_anchor=(0, 1.01), ncols=3, borderaxespad=0, handletextpad=0.5)
    sheet.y += HEIGHT + 4.3 * LINE
    sheet.paragraph(wording.asymmetry(analysis))
    return sheet.finished()
