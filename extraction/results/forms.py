import json
import re
import uuid
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any

from django import forms

from extraction.meta.study import PARTS, Study, fault
from extraction.models import Entry
from extraction.numbers.printed import numbers_in
from extraction.numbers.results import Value
from extraction.results.entering import enter
from extraction.results.figures import ARMS, COMPARATOR, Figure, Figures, arms_in, sourced
from extraction.results.standing import Result
from extraction.results.typed import value_of
from screening.documents.document import Document
from screening.models import Member
from screening.validation import MAX_ID, Refused

LABELS = {"events": "Events", "mean": "Mean", "sd": "SD", "n": "Group size"}
# A number that was picked in a document: the document's digest, the anchor of its block or cell, and its start.
PICK = re.compile(r"(\w+) b(\d{1,9})(?:-c(-?\d{1,9}))? (\d{1,9})")


def comparisons(figures: Figures, kind: str, name: str, **more: Any) -> list[Study]:
    """One for each of the intervention's arms, all against the same comparator."""

    def group(arm: int, side: int) -> dict[str, Any]:
        return {f"{part}{side}": figures[f"{part}{arm}"].number for part in PARTS[kind] if f"{part}{arm}" in figures}

    return [Study(name, arm=str(arm), **group(arm, 1), **group(COMPARATOR, 2), **more) for arm in arms_in(figures)]


def for_script(figures: Figures) -> dict[str, Any]:
    """What static/extract.js needs to fill each field and to show its source."""
    return {
        name: {
            "text": str(each),
            "document": each.document,
            "places": [(place.anchor, place.start, place.end) for place in each.places],
            "says": says(each),
        }
        for name, each in figures.items()
    }


def says(figure: Figure) -> str:
    working = f"{'Estimate' if figure.estimated else 'Worked out'}: {figure.working}. " if figure.working else ""
    return working + (f"“{figure.quote}”" if figure.quote else "It has no place in a document.")


class EntryForm(forms.Form):
    """After cleaning, `figures` has the numbers with their sources. It is empty if there is no usable result."""

    note = forms.CharField(required=False, max_length=2_000, widget=forms.Textarea({"rows": 2}))
    token = forms.UUIDField(required=False, widget=forms.HiddenInput)
    seen = forms.RegexField(r"^[0-9 ]*$", required=False, max_length=2_000, widget=forms.HiddenInput)
    latest = forms.IntegerField(required=False, min_value=0, max_value=MAX_ID, widget=forms.HiddenInput)
    edition = forms.IntegerField(widget=forms.HiddenInput)
    document = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(self, data: Any, result: Result, member: Member, document: str) -> None:
        self.result, self.kind, self.offers = result, result.outcome.type, result.offers(member)
        self.start = self.offers[0][1] if self.offers else {}
        self.figures: Figures = {}
        seen = [each for each in result.seen_by(member) if each in result.standing]
        initial = {"seen": " ".join(str(each.pk) for each in seen), "edition": result.outcome.edition}
        initial |= {"note": seen[-1].note if seen else "", "document": document, "token": uuid.uuid4()}
        initial["latest"] = max((each.pk for each in result.entries if each.author_id == member.user_id), default=0)
        super().__init__(data, initial=initial | {name: str(each) for name, each in self.start.items()})
        for arm in ARMS:
            for part in PARTS[self.kind]:
                box = forms.TextInput({"autocomplete": "off", "data-part": part})
                self.fields[f"{part}{arm}"] = forms.CharField(
                    label=LABELS[part], required=False, max_length=60, widget=box
                )
                self.fields[f"{part}{arm}_pick"] = forms.CharField(required=False, widget=forms.HiddenInput)

    def arms(self) -> Iterator[dict[str, Any]]:
        outcome = self.result.outcome
        for arm in ARMS:
            names = [f"{part}{arm}" for part in PARTS[self.kind]]
            name = {1: outcome.intervention, 2: outcome.comparator}.get(arm, f"{outcome.intervention}, arm {arm - 1}")
            yield {
                "name": name,
                "fields": [(self[each], self[f"{each}_pick"]) for each in names],
                "used": any(self[each].value() for each in names),
                "workings": [self.start[each] for each in names if each in self.start and self.start[each].working],
            }

    @property
    def sources(self) -> str:
        return json.dumps(for_script(self.start))

    def catch_up(self, *names: str) -> None:
        """Once the person is told what has changed, the same numbers may be sent again."""
        self.data = self.data.copy()  # type: ignore[attr-defined]
        for name in names:
            self.data[name] = self.initial[name]

    def clean(self) -> None:
        if self.cleaned_data.get("edition") != self.result.outcome.edition:
            self.catch_up("edition")
            raise forms.ValidationError("A lead has changed the outcome meanwhile. Check your numbers against it.")
        if "absent" in self.data:
            return
        for arm in ARMS:
            for part in PARTS[self.kind][::-1]:  # The size first, as the others may be worked out from it.
                if text := self.cleaned_data.get(name := f"{part}{arm}"):
                    size = self.figures.get(f"n{arm}")
                    try:
                        self.figures[name] = self._traced(name, value_of(text, part, size.number if size else None))
                    except ValueError as error:
                        self.add_error(name, str(error))
        for study in [] if self.errors else comparisons(self.figures, self.kind, ""):
            if cause := fault(study, self.kind):
                raise forms.ValidationError(cause)

    def save(self, member: Member) -> Entry | None:
        """None, with the cause among the errors, if it is refused."""
        given = {name: self.cleaned_data[name] for name in ("note", "latest", "document", "token")}
        seen = [int(pk) for pk in self.cleaned_data["seen"].split()]
        try:
            return enter(member, self.result, self.figures, seen=seen, **given)
        except Refused as error:
            self.add_error(None, str(error))
            self.catch_up("latest")
            return None

    def _traced(self, name: str, value: Value) -> Figure:
        """A number has a source only if it is printed where it was picked, or is one that was offered."""
        pick = PICK.fullmatch(self.cleaned_data.get(f"{name}_pick", ""))
        if pick and (document := self._documents.get(pick[1])):
            at = int(pick[2]), int(pick[3]) if pick[3] else None
            text = next((text for block, cell, text in document.texts() if (block, cell) == at), "")
            for number in numbers_in(text, *at):
                fits = str(number) in value.working if value.working else number.value == value.number
                if number.place and number.place.start == int(pick[4]) and fits:
                    return sourced(replace(value, places=(number.place,)), pick[1], document)
        typed = Figure(value.number, working=value.working, estimated=value.estimated)
        return typed if value.working else self._offered(name, typed)

    def _offered(self, name: str, typed: Figure) -> Figure:
        """ValueError if it was worked out from a size that has since been corrected."""
        offer = next((each for _, each in self.offers if str(each.get(name)) == str(typed)), None)
        if offer is None:
            return typed
        found, size = offer[name], f"n{name[-1]}"
        hangs_on_size = name.startswith("events") or (name.startswith("sd") and not found.estimated)
        if found.working and hangs_on_size and str(offer.get(size)) != str(self.figures.get(size)):
            printed = "percentage, as in 12.5%" if name.startswith("events") else "SE or CI, as in SE 0.4"
            raise ValueError(f"{found} was worked out from another group size. Type the {printed}.")
        return found

    @cached_property
    def _documents(self) -> dict[str, Document]:
        return {each.digest: each.document for each in self.result.trial.sources}
