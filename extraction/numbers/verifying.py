"""Someone else's numbers held against the reader's: proven, repaired or left in doubt."""

from dataclasses import replace

from extraction.numbers.absence import why_absent
from extraction.numbers.arithmetic import as_printed
from extraction.numbers.doubts import CERTAIN, changes, conflict, doubts_of
from extraction.numbers.interpreting import NO_SD, UNNAMED_SPREAD
from extraction.numbers.reader import ALIKE, RELEVANT, Candidate, Reader
from extraction.numbers.results import FIELDS, Alternative, OutcomeType, Result, Value, Values, leads
from extraction.numbers.tracing import OTHER_ARMS, UNNAMED, trace

# Fits, from 0 to 1: enough to fill in a blank, and the lead that overrules another reader.
CONVINCING = 0.55
OVERRULING = 0.2
MOST_ALTERNATIVES = 3

UNMATCHED = "The proposed numbers could not be matched to both arms in a table or a sentence."


def verify(reader: Reader, kind: OutcomeType, proposal: Values) -> Result:
    """With an empty proposal, this is the reader's own answer."""
    proposal = {name: proposal[name] for name in FIELDS[kind] if name in proposal}
    ranked = reader.candidates(kind, proposal)
    relevant = [each for each in ranked if each.fit >= RELEVANT and each.telling]
    source = trace(reader, kind, proposal, ranked)
    chosen, fault = _choose(ranked, source, bool(leads(proposal)))
    if chosen:
        seconded = proposal if chosen is source else {}
        values = _with_spreads(chosen, seconded)
        doubts = [*filter(None, [fault]), *doubts_of(reader, replace(chosen, values=values), relevant, seconded)]
    else:
        values = proposal | _sizes(reader, proposal)
        doubts = [UNMATCHED if leads(proposal) else why_absent(reader)]
    changed = changes(proposal, values)
    others = _alternatives(chosen, values, relevant)
    if changed and leads(proposal):
        others.append(Alternative("As proposed", proposal))
    values = {name: values[name] for name in FIELDS[kind] if name in values}
    if chosen and not doubts and len(values) == len(FIELDS[kind]):
        return Result(kind, values, "verified", f"Both arms are in {chosen.name}. {changed}".strip(), tuple(others))
    return Result(
        kind, values, "check" if leads(values) else "missing", " ".join([*doubts, changed]).strip(), tuple(others)
    )


def _choose(ranked: list[Candidate], source: Candidate | None, proposed: bool) -> tuple[Candidate | None, str]:
    """The reading to use, and what was wrong with the proposal if that is another."""
    best = _convincing(ranked)
    if not source:
        if best and proposed:
            return (best, "The proposed numbers are not printed for this outcome.") if best.in_table else (None, "")
        return best, ""
    fault = ""
    if source.pair.doubt in (UNNAMED, OTHER_ARMS) and (beside := _right_arms(source, ranked)):
        source, fault = beside, "The proposal took another group's numbers."
    if not best or best.numbers == source.numbers or len(best.values) < len(source.values):
        return source, fault
    if best.in_table and best.fit >= CERTAIN and source.pair.doubt:
        return best, f"The table has other numbers than the proposal, which took {source.name}."
    if best.in_table and source.in_table and best.fit >= max(CERTAIN, source.fit + OVERRULING):
        return best, f"The proposal took another outcome, from {source.name}."
    later = best.timeliness > source.timeliness and best.in_table and best.block == source.block
    if best.fit > source.fit - ALIKE and (source.mistimed or later):
        return best, f"The proposal took another time point, from {source.name}."
    # The abstract often rounds, or leaves out the SDs.
    if (
        best.in_table
        and not source.in_table
        and not conflict(best.values, source.values)
        and len(best.values) > len(source.values)
    ):
        return best, fault
    return source, fault


def _convincing(ranked: list[Candidate]) -> Candidate | None:
    """The reading that can stand with no second reader. A table says more surely than a sentence what a number is."""
    sound = [each for each in ranked if each.telling and not (each.mistimed or each.pair.doubt)]
    if not sound:
        return None
    near = (
        each for each in sound if each.fit > sound[0].fit - OVERRULING and each.timeliness[0] >= sound[0].timeliness[0]
    )
    best = next((each for each in near if each.in_table and each.fit >= CONVINCING), sound[0])
    return (
        best if best.fit >= (CONVINCING if best.in_table and NO_SD not in best.doubts else CONVINCING + 0.15) else None
    )


def _right_arms(source: Candidate, ranked: list[Candidate]) -> Candidate | None:
    """Those in the same row, or the same column."""
    line = source.pair.arms[0].lines & source.pair.arms[1].lines
    beside = (each for each in ranked if all(line & arm.lines for arm in each.pair.arms) and not each.pair.doubt)
    return next((each for each in beside if each.in_table and each.fit > source.fit - OVERRULING), None)


def _with_spreads(chosen: Candidate, proposal: Values) -> Values:
    """An SD that the reader did not see, or did not know to derive, may yet be right. It is kept, unproven."""
    proposed = {name: proposal[name] for name in ("sd1", "sd2") if name in proposal and leads(chosen.values)}
    derived = {name: value for name, value in proposed.items() if value.working and UNNAMED_SPREAD in chosen.doubts}
    return proposed | chosen.values | derived


def _sizes(reader: Reader, proposal: Values) -> dict[str, Value]:
    found = [reader.sizes_for(side, proposal) for side in (0, 1)]
    return {f"n{side + 1}": as_printed(sizes[0]) for side, sizes in enumerate(found) if sizes}


def _alternatives(chosen: Candidate | None, values: Values, relevant: list[Candidate]) -> list[Alternative]:
    others: list[Alternative] = []
    for each in [*filter(None, [chosen]), *relevant]:
        offered = each.values | each.estimates
        known = [each for each in (values, *(other.values for other in others)) if leads(each)]
        close = each is chosen or each.fit > relevant[0].fit - OVERRULING
        if close and leads(offered) and all(conflict(offered, other) for other in known):
            others.append(
                Alternative(f"{'Estimated from medians in' if each.estimates else 'In'} {each.name}", offered)
            )
    return others[:MOST_ALTERNATIVES]
