"""No input breaks a parser: python -m benchmarks.fuzz [PARSER...] [--seconds N] [--seed N]

A parser must give what a database can store, or its own refusal, within caps on time and memory, and its time must
grow no faster than its input. Needs Linux and `uv sync --group fuzz`. Exits 0 when no input shows a fault.
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

MAKERS = {
    "references": ["ris", "tagged", "bibtex", "xml", "delimited", "workbook", "meta"],
    "documents": ["jats", "pasted", "pdf", "printed", "typed"],
    "archives": ["archive"],
    "replies": ["replies"],
}
PARSERS = {name: f"{module}.{name}" for module, names in MAKERS.items() for name in names}


def search(name: str, seconds: float, seed: int) -> tuple[int, dict[str, str]]:
    """How many inputs were tried, and for each fault a file that shows it."""
    folder = Path(tempfile.mkdtemp(prefix=f"fuzz-{name}-"))
    command = [sys.executable, "-m", "benchmarks.fuzz.searching", PARSERS[name], folder, str(seconds), str(seed)]
    with (folder / "log").open("w") as log:
        if subprocess.run(command, stdout=log, stderr=log).returncode:
            return 0, {"the process died": log.name}
    inputs, faults = json.loads((folder / "result.json").read_text())
    if not faults:
        shutil.rmtree(folder)
    return inputs, faults


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parsers", nargs="*", metavar="PARSER", help=", ".join(PARSERS))
    parser.add_argument("--seconds", type=float, default=20, help="of processor time for each parser")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if unknown := set(options.parsers) - set(PARSERS):
        parser.error(f"there is no parser {min(unknown)}")
    chosen, all_inputs, all_faults = options.parsers or PARSERS, 0, 0
    for name in chosen:
        inputs, faults = search(name, options.seconds, options.seed)
        print(
            f"{name:10}{inputs:9,} inputs",
            *(f"  {fault}: {path}" for fault, path in faults.items()),
            sep="\n",
            flush=True,
        )
        all_inputs, all_faults = all_inputs + inputs, all_faults + len(faults)
    print(f"{len(chosen)} parsers, {all_inputs:,} inputs, {all_faults} faults")
    sys.exit(int(all_faults > 0))


if __name__ == "__main__":
    main()
