"""An invented paper, to be varied."""

from screening.references.reference import Reference

TITLE = "Green tea for fatigue in captive otters: a randomised trial"
ABSTRACT = (
    "Fatigue is common among captive otters, and keepers have few ways to prevent it. We gave 48 otters a daily cup "
    "of green tea or of warm water for 12 weeks. Swimming improved by 31 minutes a day with tea (95% CI 14 to 48). "
    "Five otters refused their cup. Keepers may offer tea, except before bedtime."
)
OTHER_ABSTRACT = (
    "Herons nap by day, but nobody knows why. We followed 203 birds from six marshes with video cameras between 2011 "
    "and 2016. Naps became more frequent after poor fishing, and briefer in windy months. Quiet banks deserve "
    "protection from walkers, dogs and motorboats, above all while chicks are being fed."
)
NO_CITATION = {"volume": "", "issue": "", "pages": ""}
BARE = {"doi": "", "abstract": ""}


def paper(volume="12", issue="3", pages="231-239", type="", url="", **changes):
    further = {"volume": volume, "issue": issue, "pages": pages, "item type": type, "url": url}
    usual = {
        "title": TITLE,
        "abstract": ABSTRACT,
        "authors": ["Müller, Ann", "Lindqvist, Bo", "Okafor, Cy"],
        "year": 2021,
        "journal": "Journal of Pond Medicine",
        "doi": "10.5555/pond.1",
    }
    return Reference(**usual | changes, source="table", fields={name: [text] for name, text in further.items() if text})
