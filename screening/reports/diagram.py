"""The PRISMA 2020 flow diagram."""

import math

from matplotlib.figure import Figure
from matplotlib.patches import Polygon, Rectangle

from calibration.figures import ACCENT, INK, MUTED
from screening.reports.flow import Flow, Line
from screening.reports.lettering import MARGIN, SIZE, Sheet, shortened, width, wrapped

BOX, GAP, PADDING, INDENT, BAND, LEADING = 190, 24, 8, 10, 20, 11.5
TINT = "#e3eef0"
MOST_PARTS = 40  # In one box. Any more are drawn as one, and listed in the table of counts.
Point = tuple[float, float]


def flow_diagram(flow: Flow) -> Figure:
    first = MARGIN + BAND + PADDING
    main = first + (BOX + GAP) * flow.updated
    side, middle = main + BOX + GAP, main + BOX / 2
    sheet = Sheet(diagram_size(flow)[0])
    heading = f"Identification of {'new ' * flow.updated}studies via databases and registers"
    _band(sheet, main, MARGIN, 2 * BOX + GAP, BAND, heading)
    y, tops = float(first), []
    for stage, left in flow.stages():
        tops.append(y)
        height = max(_height([stage]), _height(left))
        _box(sheet, main, y, [stage], height)
        _box(sheet, side, y, left, height)
        _arrow(sheet, (main + BOX, y + height / 2), (side, y + height / 2))
        _arrow(sheet, (middle, y + height), (middle, y + height + GAP))
        y += height + GAP
    bottom = _box(sheet, main, y, flow.included(), width("Included", bold=True) + 2 * PADDING, ACCENT)
    if flow.others():
        other, level = side + BOX + GAP, (y + bottom) / 2
        _band(sheet, other, MARGIN, BOX, BAND, "Identification via other methods")
        x = other + BOX / 2
        _arrow(sheet, (x, _box(sheet, other, first, flow.others())), (x, level), (main + BOX, level))
    if flow.updated:
        _arrow(sheet, (middle, bottom), (middle, bottom + GAP))
        bottom = _box(sheet, main, bottom + GAP, flow.totals(), edge=ACCENT)
        _band(sheet, first, MARGIN, BOX, BAND, "Previous studies")
        x, level = first + BOX / 2, bottom - _height(flow.totals()) / 2
        _arrow(sheet, (x, _box(sheet, first, first, flow.previous())), (x, level), (main, level))
    phases = ("Identification", MARGIN, tops[1] - GAP), ("Screening", tops[1], y - GAP), ("Included", y, bottom)
    for phase, top, end in phases:
        _band(sheet, MARGIN, top, BAND, end - top, phase)
    sheet.y = bottom + MARGIN / 2
    return sheet.finished()


def diagram_size(flow: Flow) -> Point:
    """In points, without drawing it. The height is within a line or two."""
    columns = 2 + flow.updated + bool(flow.others())
    boxes = [max(_height([stage]), _height(left)) for stage, left in flow.stages()]
    boxes += map(_height, [flow.included(), *[flow.totals()] * flow.updated])
    frame = 2 * MARGIN + BAND + PADDING
    return frame + columns * (BOX + GAP) - GAP, frame + sum(boxes) + GAP * (len(boxes) - 1) + LEADING


def _band(sheet: Sheet, x: float, y: float, across: float, down: float, words: str) -> None:
    sheet.axes.add_artist(Rectangle((x, y), across, down, facecolor=TINT))
    turn = 90 * (down > across)
    sheet.axes.text(
        x + across / 2, y + down / 2, words, size=SIZE, weight="bold", ha="center", va="center", rotation=turn
    )


def _box(sheet: Sheet, x: float, y: float, lines: list[Line], least: float = 0, edge: str = MUTED) -> float:
    """Returns where it ends."""
    height = max(least, _height(lines))
    sheet.axes.add_artist(Rectangle((x, y), BOX, height, fill=False, edgecolor=edge, linewidth=0.8))
    sheet.y = y + PADDING + (height - _height(lines) + LEADING) / 2
    for indent, words in _set(lines):
        sheet.write(x + PADDING + indent, words)
        sheet.y += LEADING
    return y + height


def _height(lines: list[Line]) -> float:
    return len(_set(lines)) * LEADING + 2 * PADDING


def _set(lines: list[Line]) -> list[tuple[int, str]]:
    """Each printed line with its indent. A part that runs on is indented further, so that a list can be scanned."""
    printed = []
    for line in lines:
        printed += [(0, piece) for piece in _counted(line.label, line.count, BOX - 2 * PADDING)]
        others = [("Others", sum(count for _, count in line.parts[MOST_PARTS:]))] * (len(line.parts) > MOST_PARTS)
        for label, count in (*line.parts[:MOST_PARTS], *others):
            pieces = _counted(label, count, BOX - 2 * PADDING - 2 * INDENT)
            printed += [(2 * INDENT if at else INDENT, piece) for at, piece in enumerate(pieces)]
    return printed


def _counted(label: str, count: int, room: float) -> list[str]:
    *lines, last = wrapped(shortened(label, 4 * room), room) or [""]
    number = f"(n = {count:,})"
    return [*lines, f"{last} {number}"] if width(f"{last} {number}") <= room else [*lines, last, number]


def _arrow(sheet: Sheet, *points: Point) -> None:
    """Its last leg runs sideways or downwards."""
    (x, y), across = points[-1], int(points[-1][1] == points[-2][1])
    base_x, base_y = x - math.copysign(5, x - points[-2][0]) * across, y - 5 * (1 - across)
    sheet.axes.plot(*zip(*points[:-1], (base_x, base_y), strict=True), color=INK, linewidth=0.8)
    wings = [(base_x + side * (1 - across), base_y + side * across) for side in (2.5, -2.5)]
    sheet.axes.add_artist(Polygon([(x, y), *wings], facecolor=INK))
