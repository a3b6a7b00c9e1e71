"""The forest plot."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import accumulate
from statistics import median
from typing import Literal

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from calibration.figures import ACCENT, INK, MUTED
from screening.reports.lettering import LINE, MARGIN, NAME_WIDTH, SMALL, Sheet, check_rows, shortened, width, wrapped

from . import wording
from .analysis import Analysis, Row
from .choices import MEASURES, METHODS
from .pooling import Estimate, Pooled
from .scale import set_scale

PLOT_WIDTH, GAP = 170, 11
NARROW_PLOT, NARROW_NAME = 120, 80
HEADS = {"binary": ["Events", "Total"], "continuous": ["Mean", "SD", "Total"]}


@dataclass(frozen=True)
class _Line:
    """`cells` are the groups' numbers, the effect and the weight. `span` is an interval's ends, with its estimate."""

    kind: Literal["study", "total", "prediction", "subgroup", "remark"]
    name: str = ""
    cells: list[str] = field(default_factory=list)
    span: tuple[float, float, float] | None = None
    weight: float = 0


def forest(
    analysis: Analysis,
    *,
    title: str = "",
    groups: tuple[str, str] = ("Intervention", "Comparator"),
    lower_is_better: bool | None = None,
    narrow: bool = False,
) -> Figure:
    """ValueError with no rows, or too many. The axis says which group a side favours only if told what is better.

    A `narrow` one is for a phone, and leaves out the groups' numbers and the weights.
    """
    check_rows(len(analysis.rows))
    if not analysis.rows:
        raise ValueError(analysis.notes[0])
    marks = {note: f"note {at}" for at, note in enumerate(dict.fromkeys(r.note for r in analysis.rows if r.note), 1)}
    lines = list(_lines(analysis, marks))
    heads = [*HEADS[analysis.kind] * 2, f"{analysis.measure} (95% CI)", "Weight"]
    plot, at = (NARROW_PLOT, 0) if narrow else (PLOT_WIDTH, len(heads) - 2)
    if narrow:
        heads, lines = heads[-2:-1], [_narrowed(line) for line in lines]
    table = [heads, *(line.cells for line in lines if line.cells)]
    widths = [GAP + max(width(cell, bold=True) for cell in column) for column in zip(*table, strict=True)]
    widths[at] += plot + 2 * GAP
    names = max(width(line.name, bold=line.kind == "total") for line in lines if line.cells)
    edges = list(accumulate(widths, initial=MARGIN + max(names, 50 if narrow else 90)))
    left = edges[at] + 1.5 * GAP

    sheet = Sheet(edges[-1] + MARGIN)
    sheet.heading(title, warning=wording.DRAFT * analysis.draft)
    if not narrow:
        _name_groups(sheet, groups, edges[:: len(HEADS[analysis.kind])])
    _write(sheet, _Line("total", "Study", heads), edges)
    sheet.rule()
    top = sheet.y - LINE / 2 - 3
    placed = [(_write(sheet, line, edges), line) for line in lines]
    bottom = sheet.y - LINE / 2
    sheet.y += LINE + 2
    sheet.write(left + plot / 2, wording.axis(analysis), ha="center")
    if lower_is_better is not None:
        sheet.y += LINE - 2
        sides = groups if lower_is_better else groups[::-1]
        lower, higher = (shortened(group, 70 if narrow else 130) for group in sides)
        sheet.write(left + plot / 2 - GAP, f"← Favours {lower}", ha="right", size=SMALL)
        sheet.write(left + plot / 2 + GAP, f"Favours {higher} →", size=SMALL)
    sheet.y += LINE + 2
    for text in _footnotes(analysis, marks):
        sheet.paragraph(text)
    box = (left, top, plot, bottom - top)
    _draw(sheet.axes.inset_axes(box, transform=sheet.axes.transData, ylim=(bottom, top)), analysis, placed)
    return sheet.finished()


def _lines(analysis: Analysis, marks: dict[str, str]) -> Iterator[_Line]:
    for group in analysis.subgroups:
        yield _Line("subgroup", shortened(group.name, NAME_WIDTH, bold=True))
        yield from (_study(analysis, row, marks) for row in group.rows)
        yield _total(analysis, "Subtotal", group.rows, group.pooled)
        if group.pooled and group.pooled.heterogeneity:
            yield _Line("remark", wording.heterogeneity(group.pooled.heterogeneity))
        yield _Line("remark")
    if not analysis.subgroups:
        yield from (_study(analysis, row, marks) for row in analysis.rows)
    total = _total(analysis, "Total", analysis.rows, analysis.pooled)
    yield total
    if analysis.pooled and (ends := analysis.pooled.prediction):
        cells = [""] * (len(total.cells) - 2) + [f"({wording.span(analysis, *ends)})", ""]
        yield _Line("prediction", "Prediction interval", cells, (*ends, analysis.pooled.effect.estimate))


def _narrowed(line: _Line) -> _Line:
    """A mark for a draft stays when the name is cut."""
    if not line.cells:
        return replace(line, name="" if line.kind == "remark" else line.name)
    name = shortened(line.name.removesuffix(" *"), NARROW_NAME) + " *" * line.name.endswith(" *")
    return replace(line, name=name, cells=line.cells[-2:-1])


def _study(analysis: Analysis, row: Row, marks: dict[str, str]) -> _Line:
    name = shortened(row.name, NAME_WIDTH) + (f" [{marks[row.note]}]" if row.note else "")
    cells = [*wording.numbers(analysis, row), wording.interval(analysis, row.effect), wording.weight(row)]
    return _Line("study", name + " *" * (not row.study.confirmed), cells, _span(row.effect), row.weight)


def _total(analysis: Analysis, name: str, rows: list[Row], pooled: Pooled | None) -> _Line:
    effect = pooled.effect if pooled else None
    cells = [*wording.totals(analysis, rows), wording.interval(analysis, effect), wording.weight(*rows)]
    return _Line("total", name, cells, _span(effect))


def _span(effect: Estimate | None) -> tuple[float, float, float] | None:
    return (effect.ci_low, effect.ci_high, effect.estimate) if effect else None


def _footnotes(analysis: Analysis, marks: dict[str, str]) -> Iterator[str]:
    yield f"{MEASURES[analysis.measure]}. {METHODS[analysis.method]}."
    yield from wording.tests(analysis) if analysis.pooled else analysis.notes[:1]
    yield from (f"[{mark}] {note}" for note, mark in marks.items())
    if analysis.draft:
        yield "* Not confirmed."
    if names := [shortened(each.study.name, NAME_WIDTH) for each in analysis.left_out]:
        yield f"Rows left out: {'; '.join(names[:20])}{f'; and {len(names) - 20} more' * (len(names) > 20)}."


def _name_groups(sheet: Sheet, groups: tuple[str, str], edges: list[float]) -> None:
    """Each name stands over its group's columns, on as many lines as it needs."""
    stacks = [
        ((start + GAP + end) / 2, wrapped(shortened(group, NAME_WIDTH), end - start - 6, bold=True))
        for group, start, end in zip(groups, edges, edges[1:], strict=False)
    ]
    for above in range(max(len(lines) for _, lines in stacks), 0, -1):
        for x, lines in stacks:
            if above <= len(lines):
                sheet.write(x, lines[-above], ha="center", weight="bold")
        sheet.y += LINE - 3


def _write(sheet: Sheet, line: _Line, edges: list[float]) -> float:
    """Returns the line's height on the sheet."""
    y, weight = sheet.y, "bold" if line.kind in ("total", "subgroup") else "normal"
    if line.kind == "remark":
        sheet.y -= 2
        sheet.write(MARGIN, line.name, size=SMALL - 0.5, color=MUTED)
    else:
        sheet.write(MARGIN, line.name, weight=weight)
    for cell, edge in zip(line.cells, edges[1:], strict=False):
        sheet.write(edge, cell, ha="right", weight=weight)
    sheet.y += LINE if line.name else LINE / 2
    return y


def _draw(axes: Axes, analysis: Analysis, placed: list[tuple[float, _Line]]) -> None:
    drawn = [(y, line, line.span) for y, line in placed if line.span]
    lows, highs, middles = zip(*(span for _, _, span in drawn), strict=True) if drawn else ((-1,), (1,), (0,))
    # One very wide interval is cut short with an arrow, so that it does not flatten the others.
    reach = 2 * median(high - low for low, high in zip(lows, highs, strict=True))
    start, end = max(min(lows), min(middles) - reach), min(max(highs), max(middles) + reach)
    start, end = set_scale(axes, start, end, ratio=analysis.ratio)
    axes.set(yticks=[], facecolor="none")
    axes.spines["left"].set_visible(False)
    axes.tick_params(labelsize=SMALL, labelcolor=INK, length=3, pad=2)
    axes.axvline(0, color=INK, linewidth=0.7, clip_on=False)
    if analysis.pooled:
        axes.axvline(analysis.pooled.effect.estimate, color=MUTED, linewidth=0.7, linestyle=":")
    heaviest = max(line.weight for _, line in placed) or 1
    for y, line, (low, high, middle) in drawn:
        if line.kind == "total":
            axes.fill([low, middle, high, middle], [y, y - 5, y, y + 5], color=INK, linewidth=0, zorder=3)
        elif line.kind == "prediction":
            axes.fill([low, low, high, high], [y - 1.5, y + 1.5, y + 1.5, y - 1.5], fill=False, linewidth=0.7)
        else:
            axes.plot([low, high], [y, y], color=INK, linewidth=0.8, solid_capstyle="butt")
            side = max(2.5, 10 * (line.weight / heaviest) ** 0.5)
            axes.plot(middle, y, marker="s", markersize=side, markeredgewidth=0, color=ACCENT, clip_on=False)
        for beyond, at, arrow in ((low < start, start, "<"), (high > end, end, ">")):
            if beyond:
                size = 11 if line.kind == "total" else 6
                axes.plot(at, y, marker=arrow, markersize=size, color=INK, mec="white", clip_on=False, zorder=4)
