"""Nothing is lost under faults: python -m benchmarks.faults [SCENARIO...] [--mode MODE] [--seed N]

Each scenario starts the real site on invented records, shows that its fault struck in the middle of work, and then
checks what is left. Needs Linux, Chromium, PostgreSQL and Redis, and root for the full disk. Exits 0 when all hold.
"""

import argparse
import signal
import sys
import tempfile
import time
import traceback
from collections import Counter
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from benchmarks.faults.browsing import Dropped, Expired, in_the_browser
from benchmarks.faults.disk import full_disk, small_volume
from benchmarks.faults.findings import Findings
from benchmarks.faults.poison import poisoned_job
from benchmarks.faults.rigs import MODES, Rig
from benchmarks.faults.servers import flush_redis, restart
from benchmarks.faults.striking import in_mid_work

SCENARIOS: dict[str, Callable[[Rig, str], Findings]] = {
    "kill-web": lambda rig, seed: in_mid_work(rig, seed, rig.kill_web),
    "kill-workers": lambda rig, seed: in_mid_work(rig, seed, rig.kill_workers),
    "poisoned-job": poisoned_job,
    "full-disk": full_disk,
    "drop-connection": lambda rig, seed: in_the_browser(
        rig, seed, Dropped(after_saving=False), Dropped(after_saving=True)
    ),
    "expire-sign-in": lambda rig, seed: in_the_browser(rig, seed, Expired()),
}
OF_SERVERS: dict[str, Callable[[Any, str], Findings]] = {
    "restart-redis": lambda rig, seed: restart(rig, seed, "redis"),
    "flush-redis": flush_redis,
    "restart-postgres": lambda rig, seed: restart(rig, seed, "postgres"),
}
SCENARIOS |= OF_SERVERS
FIGURES = ["acknowledged", "lost", "doubled", "statuses wrong", "imports half visible", "jobs unfinished"]


def play(name: str, mode: str, seed: int) -> Findings:
    try:
        with (
            tempfile.TemporaryDirectory() as scratch,
            small_volume(Path(scratch)) if name == "full-disk" else nullcontext(),
            MODES[mode](Path(scratch)) as rig,
        ):
            return SCENARIOS[name](rig, f"{seed} {mode} {name}")
    except Exception as error:
        traceback.print_exc()
        return Findings(broken=[f"it did not run to its end: {error!r}"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenarios", nargs="*", metavar="SCENARIO", help=", ".join(SCENARIOS))
    parser.add_argument("--mode", choices=MODES, help="both if not given")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if unknown := set(options.scenarios) - set(SCENARIOS):
        parser.error(f"there is no scenario {min(unknown)}")
    modes = [options.mode] if options.mode else MODES
    chosen = [(name, mode) for mode in modes for name in options.scenarios or SCENARIOS]
    if not (chosen := [(name, mode) for name, mode in chosen if mode == "production" or name not in OF_SERVERS]):
        parser.error("the embedded site has no Redis or PostgreSQL")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that no server or volume is left behind.

    held, counts = 0, Counter[str]()
    for name, mode in chosen:
        began, findings = time.monotonic(), play(name, mode, options.seed)
        verdict = f"BROKEN: {'; '.join(findings.broken)}" if findings.broken else "held"
        print(
            f"{mode:11}{name:17}{time.monotonic() - began:4.0f} s  {verdict} ({', '.join(findings.struck)})", flush=True
        )
        held += not findings.broken
        counts.update(findings.counts)
    figures = ", ".join(f"{counts[name]:,} {name}" for name in dict.fromkeys([*FIGURES, *counts]))
    print(f"{held} of {len(chosen)} scenarios held; decisions: {figures}")
    sys.exit(int(held < len(chosen)))


if __name__ == "__main__":
    main()
