"""Invented search results for a review of music before surgery."""

import random

from screening.references.reference import Reference

TITLE = "Demo: music before surgery (invented data)"
QUESTION = "Does listening to music before surgery reduce anxiety in adults?"
INCLUSION = """Randomised controlled trials
Adults waiting for elective surgery
Recorded or live music, compared with usual care
Anxiety measured before the operation"""
EXCLUSION = """Children or adolescents
Reviews, surveys and case reports"""

# For each part of a study: the exclusion reason, what is eligible, and what is not.
PARTS = {
    "people": (
        "Wrong population",
        ["adults awaiting knee surgery", "women awaiting breast surgery", "patients before cataract surgery",
         "older adults before hip replacement", "adults before hernia repair", "men awaiting prostate surgery"],
        ["children awaiting tonsil surgery", "nursing students", "people with dementia", "adolescents at the dentist",
         "preterm infants", "adults receiving chemotherapy", "operating theatre staff", "people on dialysis"],
    ),
    "treatment": (
        "Wrong intervention",
        ["self-selected music", "relaxing music through headphones", "live piano music", "a music playlist",
         "listening to favourite songs", "music therapy"],
        ["lavender aromatherapy", "oral midazolam", "an information video", "hand massage", "acupressure",
         "virtual reality", "a warming blanket", "breathing exercises", "a carbohydrate drink", "melatonin"],
    ),
    "outcome": (
        "Wrong outcome",
        ["preoperative anxiety", "state anxiety", "anxiety and heart rate", "fear and worry"],
        ["postoperative nausea", "sleep quality", "length of stay", "wound pain", "satisfaction with care", "delirium"],
    ),
    "design": (
        "Wrong study design",
        ["randomised controlled trial", "randomized trial", "single-blind randomised trial"],
        ["systematic review", "cross-sectional survey", "retrospective cohort study", "case series", "interview study"],
    ),
}  # fmt: skip
TITLES = [
    "Effect of {treatment} on {outcome} in {people}: {design}",
    "{treatment} for {people}",
    "Does {treatment} change {outcome}? Results in {people}",
    "{outcome} after {treatment} among {people}",
]
ABSTRACT = (
    "BACKGROUND: Little is known about how {treatment} affects {people}, although it costs little and is easy to "
    "offer. OBJECTIVE: To assess its effect on {outcome}. METHODS: This {design} took in {size} {people} at {sites} "
    "hospitals over {months} months. We compared {treatment} with usual care, and the main outcome was {outcome} on a "
    "validated scale. RESULTS: Scores differed by {difference:.1f} points between the groups, and no harm was "
    "reported. CONCLUSIONS: {verdict} (This study is invented.)"
)
VERDICTS = ["The approach seems worth offering.", "Larger studies are needed.", "Any benefit is likely to be small."]


def invent(count: int, seed: int = 0) -> list[tuple[Reference, str]]:
    """Each study with the reason for excluding it, which is blank if it is eligible."""
    chance = random.Random(seed)
    return [_study(chance, number) for number in range(1, count + 1)]


def _study(chance: random.Random, number: int) -> tuple[Reference, str]:
    [faults] = chance.choices(range(5), weights=[9, 10, 26, 33, 22])
    wrong = chance.sample(list(PARTS), faults)
    parts = {name: chance.choice(bad if name in wrong else good) for name, (_, good, bad) in PARTS.items()}
    title = chance.choice(TITLES).format(**parts)
    abstract = ABSTRACT.format(
        **parts,
        size=chance.randint(24, 400),
        sites=chance.randint(2, 9),
        months=chance.randint(3, 24),
        difference=chance.uniform(0.2, 9),
        verdict=chance.choice(VERDICTS),
    )
    reference = Reference(
        title=title[0].upper() + title[1:],
        abstract=abstract if chance.random() > 0.04 else "",
        authors=[f"Invented Study Group {number}"],
        year=chance.randint(2005, 2026),
        journal="Journal of Invented Examples",
    )
    return reference, PARTS[wrong[0]][0] if wrong else ""
