"""Whether sets of values are possible, and whether two agree."""

from extraction.numbers.results import NAMES, Values, main_numbers


def overflows(values: Values) -> bool:
    """Whether an arm has more events than people, as when episodes were counted."""
    arms = ((values.get(f"events{side}"), values.get(f"n{side}")) for side in (1, 2))
    return any(events and size and events.number > size.number for events, size in arms)


def conflict(one: Values, other: Values) -> bool:
    """Whether counts or means differ by more than rounding."""
    return any(_differ(name, one, other) for name in main_numbers(one).keys() & main_numbers(other).keys())


def _differ(name: str, one: Values, other: Values) -> bool:
    ours, theirs = one[name].number, other[name].number
    if name.startswith("mean"):
        decimals = min(len(f"{number:.10g}".partition(".")[2]) for number in (ours, theirs))
        return abs(ours - theirs) > 0.501 / 10.0**decimals
    size = one.get(f"n{name[-1]}")
    rounded = size and (one[name].working or other[name].working)
    return abs(ours - theirs) > (0.005 * size.number if size and rounded else 0)


def changes(proposal: Values, values: Values) -> str:
    changed = [
        f"{NAMES[name]} from {value.number:.10g} to {f'{values[name].number:.10g}' if name in values else 'unknown'}"
        for name, value in proposal.items()
        if name not in values or values[name].number != value.number
    ]
    return f"Changed {', '.join(changed)}." if changed else ""
