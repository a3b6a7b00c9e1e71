"""Pool the studies in a table."""

import argparse
import json
import sys
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

from extraction.meta import choices, reading, wording
from extraction.meta.analysis import Analysis, analyse
from extraction.meta.pooling import Pooled
from recallibrate.cli import CommandError
from recallibrate.commands.checks import check_figures, check_outputs, checked_table
from recallibrate.commands.printing import aligned
from screening.reports.text import one_line


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, help="a table of study, and events1, n1, events2, n2 or mean1, sd1, n1, mean2, sd2, n2")
    add("--measure", type=str.upper, choices=choices.MEASURES, help="default: RR for events, MD for means")
    add("--method", type=str.lower, choices=choices.METHODS, default=choices.DEFAULT_METHOD, help="default: reml-hk")
    add("--subgroup", metavar="COL", help="the column of subgroups (default: subgroup, if there is one)")
    add("--leave-one-out", action="store_true", help="also print the result without each study")
    add("--plot", type=Path, metavar="FILE", help="draw the forest plot (.svg, .png or .pdf)")
    add("--funnel", type=Path, metavar="FILE", help="draw the funnel plot")
    add("--title", default="", help="for the plots")
    add("--better", choices=("lower", "higher"), help="which values are better, to label the forest plot's sides")
    add("--export", type=Path, metavar="FILE", help="write the rows as analysed (.csv for metafor, or .xlsx)")
    add("--json", action="store_true", help="print JSON, with ratios as natural logs")


def run(options: argparse.Namespace) -> None:
    if options.export and options.export.suffix.lower() not in (".csv", ".xlsx"):
        raise CommandError(f"The export's name must end in .csv or .xlsx: {options.export}")
    check_figures(options.plot, options.funnel)
    check_outputs([options.file], options.export, options.plot, options.funnel)
    with checked_table(options.file, *reading.WANTED) as table:
        measure = options.measure or choices.DEFAULT_MEASURE[reading.outcome_type(table)]
        studies = reading.read_studies(table, choices.outcome_type(measure), options.subgroup)
    try:
        analysis = analyse(studies, measure, options.method)
        for text in _changes(analysis):
            print(one_line(text), file=sys.stderr)
        if analysis.pooled is None:
            raise CommandError(analysis.notes[0])
        _save(analysis, options)
    except ValueError as error:
        raise CommandError(error) from error
    if options.json:
        print(json.dumps(as_json(analysis), allow_nan=False))
    else:
        print(*_report(analysis), *(_omissions(analysis) if options.leave_one_out else ()), sep="\n")


def as_json(analysis: Analysis) -> dict[str, object]:
    return {
        "measure": analysis.measure,
        "method": analysis.method,
        **_pooled(analysis.pooled),
        "tau2_interval": analysis.tau2_interval,
        "k": analysis.study_count,
        "participants": analysis.participants,
        "studies": [
            {"study": row.name, **(asdict(row.effect) if row.effect else {}), "weight": row.weight, "note": row.note}
            for row in analysis.rows
        ],
        "subgroups": [{"subgroup": group.name, **_pooled(group.pooled)} for group in analysis.subgroups],
        "subgroup_test": analysis.subgroup_test and asdict(analysis.subgroup_test),
        "leave_one_out": [{"study": each.name, **_pooled(each.pooled)} for each in analysis.leave_one_out],
        "egger": analysis.egger and asdict(analysis.egger),
        "left_out": [{"study": each.study.name, "cause": each.cause} for each in analysis.left_out],
        "notes": analysis.notes,
    }


def _pooled(pooled: Pooled | None) -> dict[str, object]:
    if pooled is None:
        return {"estimate": None}
    spread = pooled.heterogeneity and asdict(pooled.heterogeneity)
    return asdict(pooled.effect) | {"heterogeneity": spread, "prediction": pooled.prediction}


def _changes(analysis: Analysis) -> Iterator[str]:
    """Wherever the analysis is not simply the file's rows."""
    yield from (f"{each.study.name} is left out. {each.cause}" for each in analysis.left_out)
    yield from (f"{row.name}: {row.note}" for row in analysis.rows if row.note)
    keys = [source.key for row in analysis.counted for source in row.sources]
    if len(keys) > analysis.study_count or any(each.study.key in keys for each in analysis.left_out):
        yield "Rows with one name are taken for one study. If they share no participants, give each its own name."


def _report(analysis: Analysis) -> Iterator[str]:
    if analysis.draft:
        yield wording.DRAFT
    yield wording.headline(analysis)
    yield choices.METHODS[analysis.method]
    yield ""
    rows = [("Study", f"{analysis.measure} (95% CI)", "Weight")]
    rows += [(one_line(row.name), wording.interval(analysis, row.effect), wording.weight(row)) for row in analysis.rows]
    for group in analysis.subgroups:
        effect = wording.interval(analysis, group.pooled.effect if group.pooled else None)
        rows.append((f"Subgroup: {one_line(group.name)}", effect, wording.weight(*group.rows)))
    yield from aligned(*rows)
    yield ""
    yield from wording.tests(analysis)
    if analysis.tau2_interval:
        yield f"95% interval for τ²: {' to '.join(map(wording.variance, analysis.tau2_interval))}"
    yield wording.prediction(analysis)
    yield wording.asymmetry(analysis)
    yield from map(one_line, analysis.notes)


def _omissions(analysis: Analysis) -> Iterator[str]:
    rows = [("Without", f"{analysis.measure} (95% CI)", "I²")]
    for each in analysis.leave_one_out:
        effect, spread = (each.pooled.effect, each.pooled.heterogeneity) if each.pooled else (None, None)
        rows.append((one_line(each.name), wording.interval(analysis, effect), f"{spread.i2:.0f}%" if spread else "–"))
    yield ""
    yield from aligned(*rows)


def _save(analysis: Analysis, options: argparse.Namespace) -> None:
    if path := options.export:
        from extraction.meta import sheets

        as_csv = path.suffix.lower() == ".csv"
        path.write_bytes(sheets.write_csv(analysis).encode() if as_csv else sheets.write_xlsx(analysis))
    if options.plot or options.funnel:
        from calibration.figures import save
        from extraction.meta.forest import forest
        from extraction.meta.funnel import funnel

        if options.plot:
            lower = options.better == "lower" if options.better else None
            save(forest(analysis, title=options.title, lower_is_better=lower), options.plot)
        if options.funnel:
            save(funnel(analysis, title=options.title), options.funnel)
