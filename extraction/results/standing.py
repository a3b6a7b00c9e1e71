"""From proposals and people's entries to how each study's result stands, and who may see what."""

from dataclasses import dataclass
from functools import cached_property

from extraction.models import Entry, Outcome, Proposal
from extraction.outcomes.protocol import is_double
from extraction.results.figures import Figures, loaded, summary
from extraction.studies.listing import Source, Trial
from screening.models import Member

# Doubtful first. Each state has its label, and the class of its badge.
STATES = {
    "conflict": ("Conflict", "conflict"),
    "check": ("Check", "doubtful"),
    "missing": ("Missing", "exclude"),
    "unread": ("Not extracted", ""),
    "verified": ("Verified", "pending"),
    "pending": ("Awaiting a second", "pending"),
    "confirmed": ("Confirmed", "include"),
    "absent": ("No usable result", ""),
}


@dataclass(frozen=True)
class Result:
    outcome: Outcome
    trial: Trial
    proposals: list[Proposal]  # The latest on each document, best first.
    entries: list[Entry]  # Oldest first.
    double: bool

    @cached_property
    def standing(self) -> list[Entry]:
        overruled = {pk for entry in self.entries for pk in entry.overrules}
        return [each for each in self.entries if each.pk not in overruled and each.edition == self.outcome.edition]

    @cached_property
    def state(self) -> str:
        if not (standing := self.standing):
            if self.entries or self._documents_differ:
                return "check"
            return self.proposals[0].status if self.proposals else "unread"
        if any(each.numbers != standing[0].numbers for each in standing):
            return "conflict"
        if self.double and len({each.author_id for each in standing}) < 2 and not any(each.final for each in standing):
            return "pending"
        return "confirmed" if standing[0].values else "absent"

    @property
    def badge(self) -> tuple[str, str]:
        return STATES[self.state]

    @property
    def settled(self) -> bool:
        return self.state in ("confirmed", "absent")

    @property
    def figures(self) -> Figures:
        """What everyone may see, and a plot uses. No one's entry shows here until the result is settled."""
        if self.settled:
            return self.standing[-1].figures
        return self.proposals[0].figures if self.proposals else {}

    @property
    def summary(self) -> str:
        return summary(self.figures)

    @property
    def reason(self) -> str:
        if self.settled:
            return self.standing[-1].note
        if self.standing:
            return "People's entries differ." if self.state == "conflict" else "One person has extracted it."
        if self.entries:
            return "The outcome has changed since its numbers were entered."
        if self.proposals:
            return "Its documents give different numbers. " * self._documents_differ + self.proposals[0].reason
        return "" if self.trial.sources or self.trial.being_read else "It has no document to read."

    @property
    def unread(self) -> list[Source]:
        read = {each.document for each in self.proposals}
        return [each for each in self.trial.to_read if each.digest not in read]

    def may_rule(self, member: Member) -> bool:
        """Whether their entry settles the result. No ruling can stand in for a second extraction."""
        return not self.double or (member.is_lead and (self.settled or self.state == "conflict"))

    def seen_by(self, member: Member) -> list[Entry]:
        unblinded = self.settled or self.may_rule(member)
        return [each for each in self.entries if unblinded or each.author_id == member.user_id]

    def needs(self, member: Member) -> bool:
        if self.state == "pending":
            return self.standing[0].author_id != member.user_id
        return self.may_rule(member) if self.state == "conflict" else not self.settled

    def offers(self, member: Member) -> list[tuple[str, Figures]]:
        """Each set of numbers that they could take, with whose it is. The form starts from the first."""
        seen = self.seen_by(member)[::-1]
        entries = [each for each in seen if each in self.standing] or seen[:1]
        other = "mean1" if self.outcome.type == Outcome.Type.BINARY else "events1"
        offers = [(f"Entered by {each.author}", each.figures) for each in entries if other not in each.values]
        for proposal in self.proposals:
            offers += [(str(proposal), proposal.figures)]
            offers += [(label, loaded(values)) for label, values in proposal.alternatives]
        return offers

    @cached_property
    def _documents_differ(self) -> bool:
        found = [each.figures for each in self.proposals if each.status != Proposal.Status.MISSING]
        return any(one[name].number != found[0][name].number for one in found for name in one.keys() & found[0].keys())


def results(outcome: Outcome, trials: list[Trial]) -> list[Result]:
    answered = outcome.proposals.filter(digest=outcome.digest).exclude(answered_at=None).defer("raw")
    # An LLM's answer has been through the reader, so it comes before the reader's own.
    ordered = sorted(answered, key=lambda each: (bool(each.agent and not each.cause), each.pk))
    latest = {each.document: each for each in ordered}
    entries, double = list(outcome.entries.select_related("author")), is_double(outcome.project)
    found = []
    for trial in trials:
        proposals = [latest[each.digest] for each in trial.to_read if each.digest in latest]
        proposals.sort(key=lambda each: (Proposal.Status.values.index(each.status), -len(each.values)))
        reports = {each.pk for each in trial.reports}
        found.append(Result(outcome, trial, proposals, [each for each in entries if each.report_id in reports], double))
    return sorted(found, key=lambda each: list(STATES).index(each.state))
