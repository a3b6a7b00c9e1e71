"""Someone else's numbers held against the reader's: proven, repaired or left in doubt."""

from dataclasses import replace

from extraction.numbers.absence import why_absent
from extraction.numbers.arithmetic import as_printed
from extraction.numbers.candidates import RELEVANT, Candidate
from extraction.numbers.choosing import OVERRULING, choose
from extraction.numbers.comparing import changes, conflict
from extraction.numbers.doubts import doubts_of
from extraction.numbers.interpreting import UNNAMED_SPREAD
from extraction.numbers.reader import Reader
from extraction.numbers.results import FIELDS, Alternative, OutcomeType, Result, Values, main_numbers
from extraction.numbers.tracing import trace

MOST_ALTERNATIVES = 3

UNMATCHED = "The proposed numbers could not be matched to both arms in a table or a sentence."


def verify(reader: Reader, kind: OutcomeType, proposal: Values) -> Result:
    """With an empty proposal, this is the reader's own answer."""
    proposal = {name: proposal[name] for name in FIELDS[kind] if name in proposal}
    ranked = reader.candidates(kind, proposal)
    relevant = [each for each in ranked if each.fit >= RELEVANT and each.telling]
    source = trace(reader, kind, proposal, ranked)
    chosen, fault = choose(reader, ranked, source, proposal)
    if chosen:
        seconded = proposal if source and not fault else {}
        values = _with_unrefuted(chosen, seconded)
        doubts = [*filter(None, [fault]), *doubts_of(reader, replace(chosen, values=values), relevant, seconded)]
    else:
        values = proposal | _sizes(reader, proposal)
        doubts = [UNMATCHED if main_numbers(proposal) else why_absent(reader)]
    changed = changes(proposal, values)
    others = _alternatives(chosen, values, relevant)
    if changed and main_numbers(proposal):
        others.append(Alternative("As proposed", proposal))
    values = {name: values[name] for name in FIELDS[kind] if name in values}
    if chosen and not doubts and len(values) == len(FIELDS[kind]):
        return Result(kind, values, "verified", f"Both arms are in {chosen.name}. {changed}".strip(), tuple(others))
    reason = " ".join([*doubts, changed]).strip()
    return Result(kind, values, "check" if main_numbers(values) else "missing", reason, tuple(others))


def _with_unrefuted(chosen: Candidate, proposal: Values) -> Values:
    """What the reader cannot refute is kept, unproven.

    That is an SD which it did not see or did not know to derive, and a size where the heading may be another group's.
    """
    proposed = {name: proposal[name] for name in ("sd1", "sd2") if name in proposal and main_numbers(chosen.values)}
    derived = {name: value for name, value in proposed.items() if value.working and UNNAMED_SPREAD in chosen.doubts}
    sizes = {
        name: proposal[name]
        for name, arm in zip(("n1", "n2"), chosen.pair.arms, strict=True)
        if name in proposal and chosen.numbers.get(name) != proposal[name].number
        if name not in chosen.values or (chosen.pair.doubt and not arm.printed.size)
    }
    return proposed | chosen.values | derived | sizes


def _sizes(reader: Reader, proposal: Values) -> Values:
    """With no result to show who was analysed, nothing refutes a proposed size."""
    values = {}
    for side, name in enumerate(("n1", "n2")):
        sizes = reader.sizes_for(side, proposal)
        if fitting := [size for size in sizes if name not in proposal or size.value == proposal[name].number]:
            values[name] = as_printed(fitting[0])
    return values


def _alternatives(chosen: Candidate | None, values: Values, relevant: list[Candidate]) -> list[Alternative]:
    others: list[Alternative] = []
    for each in [*filter(None, [chosen]), *relevant]:
        offered = each.values | each.estimates
        known = [each for each in (values, *(other.values for other in others)) if main_numbers(each)]
        close = each is chosen or each.fit > relevant[0].fit - OVERRULING
        if close and main_numbers(offered) and all(conflict(offered, other) for other in known):
            others.append(
                Alternative(f"{'Estimated from medians in' if each.estimates else 'In'} {each.name}", offered)
            )
    return others[:MOST_ALTERNATIVES]
