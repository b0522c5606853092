# SPDX-License-Identifier: GPL-2.0
"""race.py ROUNDS BASELINE BUILD... -- ARGUMENT...: the CPU time that each build saves.

Each round runs every build once, in a new order, so that a change in the machine's load meets
them all alike. A saving is the median over the rounds, against the baseline in the same round.
Its interval holds 95% of the medians of rounds drawn again at random.

A build named TOOL-PROFILE is also compared with TOOL-instrumented.
"""

import os
import random
import subprocess
import sys
from collections.abc import Callable, Sequence
from functools import partial
from statistics import median, quantiles

DRAWS = 1000
Round = dict[str, float]


def run(build: str, arguments: list[str]) -> tuple[float, bytes]:
    """The seconds of CPU time that a run takes, and what it prints"""
    # One name for all, since its length would move the program's stack and heap.
    command = ["program", *arguments]
    with subprocess.Popen(command, executable=f"./{build}", stdout=subprocess.PIPE) as child:
        assert child.stdout
        answer = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
    if status or not answer:
        sys.exit(f"{build} failed, with wait status {status} and output {answer!r}")
    return usage.ru_utime + usage.ru_stime, answer


def race(count: int, builds: list[str], arguments: list[str]) -> list[Round]:
    expected = run(builds[0], arguments)[1]
    rounds: list[Round] = [{} for _ in range(count)]
    for times in rounds:
        for build in random.sample(builds, len(builds)):
            times[build], answer = run(build, arguments)
            if answer != expected:
                sys.exit(f"{build} computes {answer!r}, and not {expected!r}")
    return rounds


def saving(baseline: str, build: str, rounds: Sequence[Round]) -> float:
    return 100 - 100 * median(times[build] / times[baseline] for times in rounds)


def share(baseline: str, build: str, best: str, rounds: Sequence[Round]) -> float:
    return 100 * saving(baseline, build, rounds) / saving(baseline, best, rounds)


def estimate(measure: Callable[[Sequence[Round]], float], rounds: list[Round]) -> str:
    again = [measure(random.choices(rounds, k=len(rounds))) for _ in range(DRAWS)]
    low, *_, high = quantiles(again, n=40)
    return f"{measure(rounds):5.1f}% ({low:.1f} to {high:.1f})"


def report(builds: list[str], rounds: list[Round]) -> None:
    baseline = builds[0]
    low, middle, high = quantiles((1000 * times[baseline] for times in rounds), n=4)
    print(f"{baseline}: {middle:.1f} ms; half of {len(rounds)} runs took {low:.1f} to {high:.1f}")
    for build in builds[1:]:
        line = f"{build:20} saves {estimate(partial(saving, baseline, build), rounds):24}"
        best = f"{build.partition('-')[0]}-instrumented"
        if best in builds and best != build:
            line += f"{estimate(partial(share, baseline, build, best), rounds)} of {best}'s gain"
        print(line.rstrip())


def main(words: list[str]) -> None:
    if "--" not in words[3:] or not words[0].isdecimal() or int(words[0]) < 10:
        sys.exit("usage: race.py ROUNDS BASELINE BUILD... -- ARGUMENT..., with 10 rounds or more")
    end = words.index("--")
    builds = words[1:end]
    for build in builds:
        if not os.access(build, os.X_OK):
            sys.exit(f"there is no program {build}")
    random.seed(0)
    report(builds, race(int(words[0]), builds, words[end + 1 :]))


if __name__ == "__main__":
    main(sys.argv[1:])
