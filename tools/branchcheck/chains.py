# SPDX-License-Identifier: GPL-2.0
"""chains RECORDING [PROGRAM]: each call chain belongs to its sample's address.

It has to begin with that address. Within PROGRAM, which makes no tail calls, each return address
also has to follow a call of the function that the chain names before it.
"""

import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from .binaries import locate
from .recording import Recording, Sample


def calls(sample: Sample, program: str) -> Iterator[tuple[str, str]]:
    """For each direct call, the function that the chain has and the one that was called."""
    places = [locate(sample.mappings, address) for address in sample.chain]
    for inner, outer in zip(places, places[1:], strict=False):
        if inner and outer and inner[0] is outer[0] and inner[0].path.name == program:
            file = inner[0]
            if called := file.callees.get(outer[1]):
                yield file.functions[inner[1]], called


def main(path: str, program: str = "") -> None:
    samples = list(Recording(Path(path)))
    astray = sum(sample.chain[:1] != [sample.address] for sample in samples)
    print(f"{astray} of {len(samples)} chains begin elsewhere than at their sample's address")
    if astray or not samples:
        sys.exit(1)
    if not program:
        return
    pairs = Counter(pair for sample in samples for pair in calls(sample, program))
    wrong = Counter({pair: count for pair, count in pairs.items() if pair[0] != pair[1]})
    print(f"{wrong.total()} of {pairs.total()} return addresses follow another function's call")
    for (found, called), count in wrong.most_common(4):
        print(f"{count:6} have {found} below a call of {called}")
    sys.exit(bool(wrong) or not pairs)


if __name__ == "__main__":
    main(*sys.argv[1:])
