"""Any number of records with a realistic vocabulary: invented, or made from a folder of reviews.

Each review is a folder with records.csv (title, abstract, label) and criteria.txt. The one with most includes gives
the criteria and the includes; the others' records are all excludes, as in a search that is far too wide.
"""

import re
from argparse import ArgumentParser
from dataclasses import dataclass
from pathlib import Path
from string import ascii_lowercase

import numpy as np
import pandas as pd

from recallibrate.commands.convert import written
from screening.references.reference import Reference

VOCABULARY = 200_000
LONGEST = 30_000  # Characters. A few real abstracts are whole papers, and ASReview refuses a file with longer mixtures.
SENTENCE_END = re.compile(r"(?<=[.?!])\s+")


@dataclass(frozen=True)
class Corpus:
    criteria: str
    titles: list[str]
    abstracts: list[str]
    labels: list[bool]

    def write(self, path: Path) -> Path:
        """In the format that the path's extension names."""
        with path.open("wb") as file:
            if path.suffix == ".csv":  # Without the empty columns that an export has.
                pd.DataFrame({"title": self.titles, "abstract": self.abstracts}).to_csv(file, index=False)
            else:
                file.writelines(written(lambda: map(Reference, self.titles, self.abstracts), path.suffix[1:]))
        return path


def add_reviews_argument(parser: ArgumentParser) -> None:
    parser.add_argument("--reviews", type=Path, metavar="FOLDER", help="real reviews to mix; default: invented words")


def corpus(folder: Path | None, count: int, seed: int = 0) -> Corpus:
    return _remixed(folder, count, seed) if folder else _invented(count, seed)


def _invented(count: int, seed: int) -> Corpus:
    """Words that mean nothing, as long and as unevenly used as real ones (Zipf's law). Includes share a few more."""
    chance = np.random.default_rng(seed)
    letters = np.array(list(ascii_lowercase))
    words = np.array(
        ["".join(chance.choice(letters, 2 + int(np.log(rank + 1) * 0.8))) for rank in range(VOCABULARY)], object
    )
    topic, labels = words[2_000:2_100], (chance.random(count) < 0.02).tolist()

    def text(length: int, on_topic: int) -> str:
        ranks = (VOCABULARY ** chance.random(length)).astype(int) - 1
        return " ".join([*words[ranks], *chance.choice(topic, chance.poisson(on_topic))]).capitalize() + "."

    titles, abstracts = [text(14, label) for label in labels], [text(210, 1 + 5 * label) for label in labels]
    return Corpus(" ".join(topic[:20]), titles, abstracts, labels)


def _remixed(folder: Path, count: int, seed: int) -> Corpus:
    """Each record mixes the title words and the sentences of real ones with its review and label, so few are twins."""
    reviews = {path.parent: pd.read_csv(path).dropna(subset="title") for path in sorted(folder.glob("*/records.csv"))}
    if not reviews:
        raise SystemExit(f"{folder} holds no folder with a records.csv")
    main = max(reviews, key=lambda review: reviews[review].label.sum())
    real = pd.concat(
        table.assign(review=review, label=table.label * (review == main)) for review, table in reviews.items()
    )
    chance, made = np.random.default_rng(seed), []
    groups = [group for _, group in real.groupby(["review", "label"])]
    for group, size in zip(groups, chance.multinomial(count, [len(each) / len(real) for each in groups]), strict=True):
        titles = _mixed([title.split() for title in group.title], size, chance, least=8)
        abstracts = _mixed(
            [SENTENCE_END.split(text) if text else [] for text in group.abstract.fillna("")], size, chance
        )
        made += [(*texts, bool(group.label.iloc[0])) for texts in zip(titles, abstracts, strict=True)]
    columns = zip(*(made[at] for at in chance.permutation(count)), strict=True)
    return Corpus((main / "criteria.txt").read_text(encoding="utf-8"), *map(list, columns))


def _mixed(texts: list[list[str]], count: int, chance: np.random.Generator, least: int = 0) -> list[str]:
    """New texts as long as the real ones, of pieces drawn from them all."""
    pieces = np.array([piece for text in texts for piece in text], object)
    lengths = chance.choice([max(len(text), least) for text in texts], count)
    return [" ".join(pieces[chance.integers(len(pieces), size=length)])[:LONGEST] for length in lengths]
