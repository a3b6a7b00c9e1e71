"""Risk of bias, by study and domain. Each judgement has a sign as well as a colour."""

from collections.abc import Sequence
from typing import Literal

from matplotlib.figure import Figure
from matplotlib.patches import Circle

from calibration.figures import INK, MUTED, SECONDARY
from screening.reports.lettering import LINE, MARGIN, NAME_WIDTH, SMALL, Sheet, check_rows, shortened, width

Judgement = Literal["low", "some", "high", "unclear", ""]

# The label, the fill, the sign and its colour.
LIGHTS: dict[Judgement, tuple[str, str, str, str]] = {
    "low": ("Low risk", "#a9d6d2", "+", INK),
    "some": ("Some concerns", "#f0c85a", "−", INK),
    "high": ("High risk", SECONDARY, "×", "white"),
    "unclear": ("Unclear", "#dde0e3", "?", INK),
    "": ("Not assessed", "none", "", INK),
}
OVERALL = "Overall"
CELL, ROW, MOST_DOMAINS = 30, 18, 20


def traffic_light(
    domains: Sequence[str], studies: Sequence[tuple[str, Sequence[Judgement]]], *, title: str = ""
) -> Figure:
    """Each study has a name and a judgement for each domain. Domains are numbered, except one named OVERALL."""
    check_rows(len(studies))
    if not studies or not 0 < len(domains) <= MOST_DOMAINS:
        raise ValueError(f"A risk-of-bias plot needs a study, and from 1 to {MOST_DOMAINS} domains.")
    names = [shortened(name, NAME_WIDTH) for name, _ in studies]
    heads = [domain if domain == OVERALL else f"D{at}" for at, domain in enumerate(domains, 1)]
    used = {judgement for _, judgements in studies for judgement in judgements}
    key = [judgement for judgement in LIGHTS if judgement in used]
    table = max(map(width, ["Study", *names])) + CELL * len(domains) + LINE
    sheet = Sheet(2 * MARGIN + max(table, 240, sum(width(LIGHTS[each][0]) + ROW for each in key)))
    columns = [sheet.width - MARGIN - CELL * (len(domains) - at - 0.5) for at in range(len(domains))]
    sheet.heading(title)
    sheet.write(MARGIN, "Study", weight="bold")
    for x, head in zip(columns, heads, strict=True):
        sheet.write(x, head, ha="center", weight="bold")
    sheet.y += LINE
    sheet.rule()
    for name, (_, judgements) in zip(names, studies, strict=True):
        sheet.write(MARGIN, name)
        for x, judgement in zip(columns, judgements, strict=True):
            _light(sheet, x, judgement)
        sheet.y += ROW
    sheet.rule()
    x, sheet.y = MARGIN, sheet.y + 2
    for judgement in key:
        _light(sheet, x + 7, judgement)
        sheet.write(x + 17, label := LIGHTS[judgement][0], size=SMALL)
        x += width(label) + ROW
    sheet.y += ROW
    for head, domain in zip(heads, domains, strict=True):
        if head != domain:
            sheet.paragraph(f"{head}: {shortened(domain, 2 * sheet.width)}")
    return sheet.finished()


def _light(sheet: Sheet, x: float, judgement: Judgement) -> None:
    _, fill, sign, ink = LIGHTS[judgement]
    sheet.axes.add_artist(Circle((x, sheet.y), 6.8, facecolor=fill, edgecolor=MUTED, linewidth=0.5))
    sheet.write(x, sign, size=11, ha="center", weight="bold", color=ink)
