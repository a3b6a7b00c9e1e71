"""The evidence that the recall target was met, and how well the AI's scores held up."""

from collections.abc import Iterator
from dataclasses import astuple
from functools import partial

from django.urls import reverse

from calibration.confidence import Rated
from calibration.figures import SIZE
from calibration.fit import Fit
from calibration.track_record import measured
from calibration.validation import Confusion
from screening.confidence.ratings import Ratings
from screening.figures import DRAWINGS
from screening.models import Finish, Project
from screening.recall.checking import Check
from screening.reports.parts import Paragraph, Part, Picture, Table
from screening.reports.text import day
from screening.templatetags.figures import at_least, counted, percent

HOW = {
    "estimate": "The estimate fits a curve to where in the ranking the includes turned up, and bounds the number left "
    "among the unread records. It rests on that model.",
    "audit": "The audit drew records at random from those unread, and bounds the number of includes left with a "
    "betting martingale for sampling without replacement (Waudby-Smith and Ramdas 2020). It rests on no model.",
    "threshold": "The threshold on the LLM's score is an order statistic of the scores of a random sample's includes, "
    "chosen to meet the target with 95% confidence. People read the sample and what lay at or above the threshold.",
}
KEY = (
    "TP and FP count the AI's includes that people included and excluded; FN and TN, its excludes. The Brier score "
    "and the expected calibration error (ECE) say how far its chances lay from what people decided: 0 is best."
)


def recall_evidence(project: Project, fit: Fit, finish: Finish | None) -> list[Part]:
    """A finished stage is reported with the figures recorded at that moment."""
    now = {"target": fit.rules.target, "threshold": fit.threshold, **vars(fit.evidence)}
    figures = finish.evidence if finish else now
    kind = figures["kind"]
    how = HOW[kind] + (f" {measured(figures['target'])}" if kind == "estimate" else "")
    rows = [
        ("Recall target", percent(figures["target"])),
        ("Evidence", Project.Stop(kind).label.capitalize()),
        ("Includes confirmed by people", f"{figures['found']:,}"),
        ("Lower 95% bound on recall", at_least(figures["lower"])),
        ("Estimated recall", percent(figures["recall"])),
        *([("Threshold on the calibrated chance of inclusion", percent(figures["threshold"]))] * (kind != "threshold")),
        *([("Random draws", f"{figures['draws']:,}")] if kind == "audit" else []),
    ]
    return [
        Paragraph(f"Recall is the share of eligible records that reach full text, by the team's own decisions. {how}"),
        Table(f"When screening finished, on {day(finish.created_at)}" if finish else "So far", rows),
        _picture(project, Check(fit), "found", "Includes found against records read"),
    ]


def validation(project: Project, fit: Fit) -> Iterator[Part]:
    check = Check(fit)
    if fit.threshold is None or not check.size:
        yield Paragraph("There are too few decisions to calibrate the AI's scores.")
        return
    yield Paragraph(
        f"Scores were calibrated with {'isotonic regression' if fit.calibrator == 'isotonic' else 'a sigmoid'}, each "
        f"from before its own label was known. {_basis(check)}"
    )
    decisions = {"Calibrated, at the threshold": check.calibrated, "Raw score, at 0.5": check.raw}
    yield Table(
        "The AI's decisions against people's",
        head=("", "TP", "FP", "FN", "TN", "Recall", "Precision", "Brier score", "ECE"),
        rows=[
            (name, *_cells(counts), f"{brier:.3f}", f"{ece:.3f}")
            for (name, counts), (_, brier, ece) in zip(decisions.items(), reversed(check.errors), strict=True)
        ],
    )
    yield Paragraph(KEY)
    yield _picture(project, check, "reliability", "Reliability, before and after calibration")
    ratings = Ratings(check)
    if ratings.by_agents and ratings.report.n:
        yield Table(
            "The LLM's errors, by its confidence rating",
            head=("Rating", "Records", "Errors", "Chance of an error (95% interval)"),
            rows=[_rated(row) for row in ratings.report.ratings if row.n],
        )


def _cells(counts: Confusion) -> list[str]:
    return [*(f"{count:,}" for count in astuple(counts)), percent(counts.recall), percent(counts.precision)]


def _rated(row: Rated) -> list[str]:
    chance = f"{percent(row.error_probability)} ({percent(row.low)} to {percent(row.high)})"
    return [row.name, f"{row.n:,}", f"{row.errors:,}", chance]


def _basis(check: Check) -> str:
    records = counted(check.size, "record") + (", leaving out the pilot" if check.pilot.any() else "")
    if check.on_everything:
        return f"These figures rest on the whole review: {records}."
    if check.on_sample:
        return f"These figures rest on a random sample of {records}."
    return f"These figures rest on {records}, which the queue picked, so they do not stand for the whole review."


def _picture(project: Project, check: Check, name: str, caption: str) -> Picture:
    url = reverse("figure", args=[project.pk, name, "svg"])
    return Picture(caption, url, partial(DRAWINGS[name], check, True), (72 * SIZE[0], 72 * SIZE[1]))
