"""Time each public operation beside its fastest peer, and print a Markdown table.

.venv/bin/python tests/benchmarks/run.py [PATTERN] [--seed N]
"""

import argparse
import os
import re
import time
from functools import lru_cache

os.environ["TQDM_DISABLE"] = "1"

from cases import CASES, make_data  # noqa: E402

SECONDS_EACH = 0.4
SETTLE = 0.15  # idle thread pools spin for a while, and would slow the next runner


def best_time(function):
    """Return the answer, and the best time of as many runs as fit in the allowance."""
    time.sleep(SETTLE)
    times = []
    while sum(times) < SECONDS_EACH or (len(times) < 3 and sum(times) < 1.5):
        start = time.perf_counter()
        answer = function()
        times.append(time.perf_counter() - start)
    return answer, min(times)


def ratio(case, size, data):
    race = case.prepare(data)
    ours, our_time = best_time(race.ours)
    answers, peer_times = zip(*map(best_time, race.peers), strict=True)
    if not all(race.agree(ours, theirs) for theirs in answers):
        raise SystemExit(f"{case.name} disagrees with {case.peer} at {describe(size)}")
    speed_up = min(peer_times) / our_time
    note = "  below the goal" * (speed_up < case.goal)
    line = f"{case.name:32} {describe(size):24} {our_time * 1e3:9.2f} ms"
    print(f"{line} {speed_up:6.1f}x{note}", flush=True)
    return speed_up


def describe(size):
    rows, columns, prevalence = size
    return f"{rows:,} × {columns}, {100 * prevalence:g}%"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="operations to time")
    parser.add_argument("--seed", type=int, default=0, help="seeds the data")
    options = parser.parse_args()
    data = lru_cache(maxsize=4)(make_data)
    table = ["| operation | peer | goal | ratio | lowest at |", "|---|---|---|---|---|"]
    for case in CASES:
        if re.search(options.pattern, case.name):
            ratios = {
                size: ratio(case, size, data(*size, options.seed))
                for size in case.sizes
            }
            low, high = min(ratios.values()), max(ratios.values())
            worst = describe(min(ratios, key=ratios.get))
            cells = (
                case.name,
                case.peer,
                f"{case.goal}x",
                f"{low:.1f}–{high:.1f}x",
                worst,
            )
            table.append(f"| {' | '.join(cells)} |")
    print("", *table, sep="\n")


if __name__ == "__main__":
    main()
