import pytest
from scipy import stats

from extraction.numbers.extracting import check, extract
from extraction.numbers.printed import statistics
from extraction.numbers.results import Question
from screening.documents.reading import read_text
from tests.extraction.numbers.layouts import ARMS, BINARY, CONTINUOUS, table

SHIVERING = {"events1": 6, "n1": 40, "events2": 15, "n2": 38}
PAIN = {"mean1": 2.4, "sd1": 1.1, "n1": 40, "mean2": 3.6, "sd2": 1.4, "n2": 38}


def ask(document, outcome, proposal=(), **more):
    return check(document, Question("Warm socks", "Usual care", outcome, **more), dict(proposal))


def numbers(result):
    return {name: value.number for name, value in result.values.items()}


@pytest.mark.parametrize("layout", BINARY)
def test_counts_are_read_from(layout):
    assert numbers(ask(BINARY[layout], "Shivering")) == SHIVERING


@pytest.mark.parametrize("layout", CONTINUOUS)
def test_means_are_read_from(layout):
    assert numbers(ask(CONTINUOUS[layout], "Pain")) == pytest.approx(PAIN, rel=0.01)


@pytest.mark.parametrize(
    ("intervention", "comparator", "headings", "columns"),
    [
        ("Vitamin D 2000 IU", "Vitamin D 400 IU", ["400 IU", "2000 IU"], [1, 0]),
        ("High-dose aspirin", "Low-dose aspirin", ["Placebo", "Low dose", "High dose"], [2, 1]),
        ("Zinc plus exercise", "Exercise alone", ["Exercise", "Zinc + exercise", "Zinc"], [1, 0]),
        ("Cognitive behavioural therapy", "Treatment as usual", ["TAU", "CBT"], [1, 0]),
        ("Ibuprofen", "Ketorolac", ["Treatment", "Control"], [0, 1]),
        ("Placebo", "Ibuprofen", ["Ibuprofen", "Placebo"], [1, 0]),
        ("Acupuncture", "Sham acupuncture", ["Sham acupuncture", "Acupuncture", "Waitlist"], [1, 0]),
        ("With drain", "Without drain", ["No drain", "Drain"], [1, 0]),
        ("10-day course", "5-day course", ["5-day group", "10-day group"], [1, 0]),
        ("Metformin", "Placebo", ["Metformin 500 mg", "Metformin 1000 mg", "Placebo"], []),
        ("Ibuprofen", "Paracetamol", ["Ibuprofen", "Placebo", "Acetaminophen"], []),
    ],
)
def test_arms_are_told_apart_or_left_alone(intervention, comparator, headings, columns):
    document = table(
        "|" + "|".join(f"{each} (n=50)" for each in headings), "Nausea|" + "|".join("012"[: len(headings)])
    )
    found = numbers(extract(document, Question(intervention, comparator, "Nausea")).result)
    assert [found[name] for name in ("events1", "events2") if name in found] == columns


def test_sizes_are_read_after_the_names_of_groups():
    document = read_text("We enrolled 78 women (socks group: 40 [51%], control group: 38 [49%]).")
    assert numbers(ask(document, "Pain")) == {"n1": 40, "n2": 38}


@pytest.mark.parametrize(
    ("name", "level"), [("90% CI", 90), ("97.5% CI", 97.5), ("98.75% CI", 98.75), ("95.00% CI", 95), ("CI 99%", 99)]
)
def test_an_sd_comes_from_the_level_that_its_interval_has(name, level):
    ends = (stats.t.interval(level / 100, n - 1, mean, sd / n**0.5) for mean, sd, n in ((2.4, 1.1, 40), (3.6, 1.4, 38)))
    first, second = (f"{low:.3f} to {high:.3f}" for low, high in ends)
    for document in (
        table(ARMS, f"Pain, mean ({name}) | 2.4 ({first}) | 3.6 ({second})"),
        table(ARMS, f"Pain, mean | 2.4 ({name} {first}) | 3.6 ({name} {second})"),
    ):
        assert numbers(ask(document, "Pain")) == pytest.approx(PAIN, rel=0.01)


@pytest.mark.parametrize(
    ("text", "first", "spread"),
    [
        ("0,412 ± 0,104", 0.412, 0.104),
        ("2,412 ± 0,104", 2.412, 0.104),
        ("2,412 (1,104)", 2412, 1104),
        ("1'240 ± 1’100", 1240, 1100),
        ("One hundred and twenty-five ± 3", 125, 3),
        ("－2．4（1．1）", -2.4, 1.1),
        ("﹣2∙4 ± 1⋅1", -2.4, 1.1),
        ("a hundred ± 3", 100, 3),
    ],
)
def test_a_number_is_read_whole(text, first, spread):
    (printed,) = statistics(text)
    assert (printed.first.value, (printed.spread or printed.bracketed).value) == (first, spread)
