# SPDX-License-Identifier: GPL-2.0
"""Who should get the mails, by the kernel tree's own MAINTAINERS."""

import re
import subprocess
from email.utils import formataddr
from pathlib import Path

from .git import SeriesError, say, to_text

SCRIPT = "scripts/get_maintainer.pl"
# Debian's source has no history to ask. These also override a .get_maintainer.conf.
OPTIONS = "--no-tree --nogit --nogit-fallback --nofixes --norolestats --roles --multiline".split()
LINE = re.compile(r'(?:"?(?P<name>.*?)"? <)?(?P<address>[^\s<>]+@[^\s<>]+)>? \((?P<roles>.*)\)')


def recipients(tree: Path, mails: list[Path]) -> dict[str, list[str]]:
    """Maintainers go in To, and reviewers and lists in Cc."""
    found: dict[str, list[str]] = {"To": [], "Cc": []}
    if not (tree / SCRIPT).exists():
        say(f"{tree} has no {SCRIPT}, so the mails have no recipients")
        return found
    command = ["perl", SCRIPT, *OPTIONS, *map(str, mails)]
    done = subprocess.run(command, cwd=tree, capture_output=True, check=False)
    if done.returncode:
        raise SeriesError(f"{tree / SCRIPT}: {to_text(done.stderr).strip()}")
    for line in to_text(done.stdout).splitlines():
        entry = LINE.fullmatch(line)
        if not entry:
            raise SeriesError(f"{tree / SCRIPT} printed '{line}', which is no recipient")
        header = "To" if re.search(r"(^|,)(maintainer|supporter)\b", entry["roles"]) else "Cc"
        found[header].append(formataddr((entry["name"], entry["address"])))
    return found
