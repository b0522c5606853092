# SPDX-License-Identifier: GPL-2.0
"""What a kernel tree's history says about a fix. Every commit ID here comes from git."""

import re
from collections import Counter

from .commits import diff_tree, edits
from .git import Git

HUNK = re.compile(r"^@@ -(\d+)(?:,(\d+))? ", re.MULTILINE)
MOST_CANDIDATES = 3

Ranges = dict[str, list[tuple[int, int]]]


def exists(git: Git, base: str) -> bool:
    """A tarball that was put under git has none. A shallow clone's commits keep their parents."""
    return "\nparent " in git("cat-file", "commit", base).partition("\n\n")[0]


def is_published(git: Git, base: str) -> bool:
    return not git("rev-list", "-1", base, "--not", "--remotes", "--tags")


def suspect_lines(git: Git, commit: str) -> Ranges:
    """The lines that the commit replaces or, if it only adds, the line before each addition."""
    replaced: Ranges = {}
    beside: Ranges = {}
    for path in edits(git, f"{commit}^", commit):
        for start, count in HUNK.findall(diff_tree(git, "-U0", f"{commit}^", commit, "--", path)):
            if count != "0":
                replaced.setdefault(path, []).append((int(start), int(count or 1)))
            elif start != "0":
                beside.setdefault(path, []).append((int(start), 1))
    return replaced or beside


def candidates(git: Git, base: str, commit: str) -> list[str]:
    """Fixes: tags for the commits that last changed the suspect lines, most lines first."""
    ours = git("rev-list", f"{base}..{commit}").split()
    lines: Counter[str] = Counter()
    for path, ranges in suspect_lines(git, commit).items():
        limits = [f"-L{start},+{count}" for start, count in ranges]
        blame = git(
            "-c", "blame.showRoot=false", "blame", "-lsw", *limits, f"{commit}^", "--", path
        )
        # A line that is as old as the history has a "^" first, and that commit did not write it.
        lines.update(re.findall(r"^[0-9a-f]+", blame, flags=re.MULTILINE))
    culprits = [name for name, _ in lines.most_common() if name not in ours]
    tag = ("log", "-1", "--no-show-signature", "--abbrev=12", '--format=Fixes: %h ("%s")')
    return [git(*tag, name).strip() for name in culprits[:MOST_CANDIDATES]]
