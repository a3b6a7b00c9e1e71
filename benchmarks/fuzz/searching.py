"""The two searches, for one parser. They end their process, as libFuzzer does not return."""

import importlib
import json
import os
import re
import sys
import time
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from random import Random

import atheris

from benchmarks.fuzz.changes import changed, stretched
from benchmarks.fuzz.trials import Target, attempt, impose_caps

SIZE = 60_000
NOTICEABLE_SECONDS = 0.2
MOST_SLOWING = 2.9  # For twice the input: 2 is linear, and 4 quadratic.
WATCHED = (
    "screening.references",
    "screening.documents",
    "screening.archive",
    "extraction.numbers",
    "extraction.meta",
    "llm",
)


class Search:
    def __init__(self, maker: str, folder: Path, seconds: float, seed: int) -> None:
        module, name = maker.split(".")
        self.target: Target = getattr(importlib.import_module(f"benchmarks.fuzz.{module}"), name)(folder)
        self.folder, self.seconds, self.seed = folder, seconds, seed
        self.inputs, self.faults = 0, dict[str, str]()
        for data in self.target.seeds:  # They must be sound, and they load whatever is imported late.
            self.target.read(data)
        impose_caps()

    def attempt(self, data: bytes) -> float:
        fault, seconds = attempt(self.target, data)
        self.inputs += 1
        if fault:
            self._keep(fault, data)
        return seconds

    def _keep(self, fault: str, data: bytes) -> None:
        if fault not in self.faults:
            (path := self.folder / re.sub(r"\W+", "-", fault)).write_bytes(data)
            self.faults[fault] = str(path)

    def _timer(self) -> Callable[[], bool]:
        end = time.process_time() + self.seconds / 2
        return lambda: time.process_time() < end

    def stretch(self) -> None:
        """For time or memory that grows faster than the input."""
        chance, has_time = Random(self.seed), self._timer()
        while has_time():
            at_size = stretched(chance.choice(self.target.seeds), self.target, chance)
            if self.attempt(data := at_size(SIZE)) > NOTICEABLE_SECONDS:
                # Twice over, as an input that grows may also take another path.
                times = (min(self.attempt(at_size(size)) for _ in range(2)) for size in (SIZE // 2, SIZE, 2 * SIZE))
                if all(larger > MOST_SLOWING * smaller for smaller, larger in pairwise(times)):
                    self._keep(f"time grows faster than input {self.inputs}", data)

    def mutate(self) -> None:
        """For exceptions. libFuzzer keeps the inputs that reach new branches, and changes them further."""
        for module in [module for name, module in sys.modules.items() if name.startswith(WATCHED)]:
            _watch(module, module.__name__)
        corpus = self.folder / "corpus"
        corpus.mkdir()
        for number, data in enumerate(self.target.seeds):
            (corpus / str(number)).write_bytes(data)
        has_time = self._timer()

        def one(data: bytes) -> None:
            self.attempt(data)
            if not has_time():
                (self.folder / "result.json").write_text(json.dumps([self.inputs, self.faults]))
                os._exit(0)

        def mutator(data: bytes, most: int, seed: int) -> bytes:
            chance = Random(seed)
            return changed(data, self.target, chance)[:most] if chance.random() < 0.6 else atheris.Mutate(data, most)

        longest = 2_000 + max(map(len, self.target.seeds))
        options = f"-seed={self.seed + 1} -max_len={longest} -len_control=0 -rss_limit_mb=0 -artifact_prefix={corpus}-"
        atheris.Setup(["fuzz", str(corpus), *options.split()], one, custom_mutator=mutator)
        atheris.Fuzz()


def _watch(holder: object, module: str) -> None:
    """Only now, as the counters would distort the first search's times."""
    for value in list(vars(holder).values()):
        if getattr(value, "__module__", None) == module:
            if isinstance(value, type):
                _watch(value, module)
            elif hasattr(value, "__code__"):
                atheris.instrument_func(value)


if __name__ == "__main__":
    search = Search(sys.argv[1], Path(sys.argv[2]), float(sys.argv[3]), int(sys.argv[4]))
    search.stretch()
    search.mutate()
