# SPDX-License-Identifier: GPL-2.0
"""empty RECORDING...: in each, few samples have an empty branch stack."""

import sys
from pathlib import Path

from .recording import Recording, describe_stacks, percent_empty

MOST_PERCENT = 1


def has_few(path: Path) -> bool:
    samples = list(Recording(path))
    if not samples:
        sys.exit(f"{path} has no samples")
    print(describe_stacks(samples))
    return percent_empty(samples) < MOST_PERCENT


if __name__ == "__main__":
    verdicts = [has_few(Path(path)) for path in sys.argv[1:]]
    sys.exit(not all(verdicts))
