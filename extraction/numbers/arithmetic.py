"""What a meta-analysis needs, from what trials print. Each function shows its working."""

import math
from statistics import NormalDist

from extraction.numbers.printed import Number
from extraction.numbers.results import Value
from screening.documents.document import Place

# The Cochrane Handbook's advice: a smaller group's interval will have come from a t distribution.
NORMAL_FROM = 60


def as_printed(number: Number) -> Value:
    working = f"{' + '.join(map(str, number.parts))} = {number}" if number.parts else ""
    return Value(number.value, _places(number), working)


def total(yes: Number, no: Number) -> Number:
    """A group's size, from those with the outcome and those without."""
    return Number(yes.value + no.value, parts=(yes, no))


def is_share(count: float, size: float, percent: Number) -> bool:
    """Whether the percentage is that of the count, rounded (perhaps twice) or cut short."""
    excess = (100 * count / size - percent.value) * 10.0**percent.decimals if size > 0 else math.inf
    return count <= size and -0.551 <= excess < 1


def counts_for(percent: Number, size: float) -> range:
    """Every count that rounds to the percentage."""
    half = 0.501 / 10**percent.decimals
    lowest, highest = (percent.value - half) * size / 100, (percent.value + half) * size / 100
    return range(max(math.ceil(lowest), 0), min(math.floor(highest), int(size)) + 1)


def count_from_percent(percent: Number, size: Number) -> Value:
    exact = percent.value * size.value / 100
    count, counts = math.floor(exact + 0.5), counts_for(percent, size.value)
    working = f"{percent}% of {size} = {exact:.2f}, so {count}"
    if len(counts) > 1:
        working += f"; any count from {counts[0]} to {counts[-1]} gives that percentage"
    elif not is_share(count, size.value, percent):
        working += "; no count gives exactly that percentage"
    return Value(count, _places(percent, size), working, estimated=";" in working)


def size_from_share(count: Number, percent: Number, size: Number) -> Value:
    return Value(size.value, _places(count, percent), f"{count} is {percent}% of {size}")


def sd_from_se(error: Number, size: Number) -> Value:
    return _derived(error.value * math.sqrt(size.value), f"SE {error} × √{size}", error, size)


def sd_from_ci(low: Number, high: Number, size: Number, level: float = 95) -> Value:
    tail = 0.5 + level / 200
    if size.value >= NORMAL_FROM:
        name, quantile = "z", NormalDist().inv_cdf(tail)
    else:
        from scipy.special import stdtrit

        name, quantile = "t", float(stdtrit(size.value - 1, tail))
    sd = math.sqrt(size.value) * (high.value - low.value) / (2 * quantile)
    working = f"√{size} × the width of the {level:g}% CI {low} to {high} / (2 × {name} of {quantile:.3f})"
    return _derived(sd, working, low, high, size)


def from_median(median: Number, low: Number, high: Number, size: Number, quartiles: bool) -> tuple[Value, Value]:
    """The mean of Luo and others (2018) and the SD of Wan and others (2014). Both assume a normal distribution."""
    n = size.value
    weight = 0.7 + 0.39 / n if quartiles else 4 / (4 + n**0.75)
    width = 2 * NormalDist().inv_cdf((0.75 * n - 0.125 if quartiles else n - 0.375) / (n + 0.25))
    ends = f"{'quartiles' if quartiles else 'range'} {low} to {high}"
    mean = weight * (low.value + high.value) / 2 + (1 - weight) * median.value
    working = f"{weight:.3f} × the middle of the {ends} + {1 - weight:.3f} × the median {median}"
    return (
        _derived(mean, working, median, low, high, size, estimated=True),
        _derived(
            (high.value - low.value) / width, f"the width of the {ends} / {width:.3f}", low, high, size, estimated=True
        ),
    )


def _derived(exact: float, working: str, *sources: Number, estimated: bool = False) -> Value:
    number = float(f"{exact:.5g}")
    return Value(number, _places(*sources), f"{working} = {number:g}", estimated)


def _places(*numbers: Number) -> tuple[Place, ...]:
    return tuple(each.place for number in numbers for each in (number, *number.parts) if each.place)
