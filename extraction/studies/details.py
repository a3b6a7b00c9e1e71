"""Studies' characteristics and risk of bias. The latest word on each item stands."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, cast

from django import forms
from django.db import transaction
from django.forms import BoundField

from extraction.meta.traffic_light import LIGHTS, OVERALL, Judgement
from extraction.models import Detail, Item, Report
from extraction.outcomes.protocol import items
from extraction.studies.listing import Trial
from screening.models import Member, Project
from screening.projects.changes import log

JUDGEMENTS: dict[str, str] = {key: LIGHTS[key][0] for key in sorted(LIGHTS, key=bool)}
JUDGED = {label for key, label in JUDGEMENTS.items() if key}


def domains(project: Project) -> list[Item]:
    return sorted(items(project, Item.Kind.DOMAIN), key=lambda each: each.label == OVERALL)


def history(trials: Sequence[Trial]) -> list[Detail]:
    reports = [report for trial in trials for report in trial.reports]
    return list(Detail.objects.filter(report__in=reports).select_related("item", "author"))


def details(trials: Sequence[Trial]) -> dict[str, dict[int, Detail]]:
    """By the study's key, then by item."""
    keys = {report.pk: trial.key for trial in trials for report in trial.reports}
    found: dict[str, dict[int, Detail]] = {trial.key: {} for trial in trials}
    for detail in history(trials):
        found[keys[detail.report_id]][detail.item_id] = detail
    return found


def in_words(detail: Detail | None) -> str:
    if detail is None:
        return ""
    return JUDGEMENTS.get(detail.value, "") if detail.item.kind == Item.Kind.DOMAIN else detail.value


def table(trials: Sequence[Trial], columns: Sequence[Item]) -> list[tuple[Trial, list[str]]]:
    found = details(trials)
    return [(trial, [in_words(found[trial.key].get(item.pk)) for item in columns]) for trial in trials]


def answered(trials: Sequence[Trial], columns: Iterable[Item]) -> list[Item]:
    """Those that some study has an answer to."""
    used = {pk for found in details(trials).values() for pk, detail in found.items() if detail.value}
    return [each for each in columns if each.pk in used]


def unjudged(project: Project, trials: Sequence[Trial]) -> list[Trial]:
    """Those whose risk of bias is not judged in every domain."""
    columns = domains(project)
    return [trial for trial, cells in table(trials, columns) if not (columns and set(cells) <= JUDGED)]


def judgements(trials: Sequence[Trial], columns: Sequence[Item]) -> list[tuple[str, list[Judgement]]]:
    """As the traffic-light plot takes them. Empty until someone has judged something."""
    keys = {label: cast(Judgement, key) for key, label in JUDGEMENTS.items()}
    rows = [(str(trial), [keys.get(cell, "") for cell in cells]) for trial, cells in table(trials, columns)]
    return rows if any(any(cells) for _, cells in rows) else []


class DetailsForm(forms.Form):
    """Only what a person changed is saved, so two people can work on one study at once."""

    name = forms.CharField(max_length=200, label="Name in tables and plots", show_hidden_initial=True)

    def __init__(self, data: Any, trial: Trial) -> None:
        super().__init__(data, initial={"name": str(trial)})
        self.trial, self.known = trial, details([trial])[trial.key]
        self.items = [*items(trial.project, Item.Kind.CHARACTERISTIC), *domains(trial.project)]
        for item in self.items:
            known = self.known.get(item.pk) or Detail()
            options = [each.strip() for each in item.options.split(";") if each.strip()]
            shared: dict[str, Any] = {"required": False, "show_hidden_initial": True, "label": item.label}
            if item.kind == Item.Kind.DOMAIN:
                self.fields[f"item{item.pk}"] = forms.ChoiceField(choices=JUDGEMENTS, initial=known.value, **shared)
                self.fields[f"note{item.pk}"] = _text(known.note, shared | {"label": "Support for the judgement"})
            elif options:
                choices = {each: each for each in ["", *options, known.value]}
                self.fields[f"item{item.pk}"] = forms.ChoiceField(choices=choices, initial=known.value, **shared)
            else:
                self.fields[f"item{item.pk}"] = _text(known.value, shared)

    def characteristics(self) -> Iterator[BoundField]:
        return (self[f"item{each.pk}"] for each in self.items if each.kind == Item.Kind.CHARACTERISTIC)

    def domains(self) -> list[tuple[BoundField, BoundField]]:
        return [(self[f"item{one.pk}"], self[f"note{one.pk}"]) for one in self.items if one.kind == Item.Kind.DOMAIN]

    @transaction.atomic
    def save(self, member: Member) -> None:
        changed = {name: self.cleaned_data[name] for name in self.changed_data if name in self.data}
        report = self.trial.report()
        if "name" in changed:
            Report.objects.filter(pk=report.pk).update(name=changed["name"])
            log(member, f"Renamed the study {self.trial} to {changed['name']}.")
        for item in self.items:
            if changed.keys() & {f"item{item.pk}", f"note{item.pk}"}:
                known = self.known.get(item.pk) or Detail()
                value, note = changed.get(f"item{item.pk}", known.value), changed.get(f"note{item.pk}", known.note)
                item.details.create(report=report, author=member.user, value=value, note=note)


def _text(initial: str, options: dict[str, Any]) -> forms.CharField:
    return forms.CharField(max_length=2_000, initial=initial, widget=forms.Textarea({"rows": 2}), **options)
