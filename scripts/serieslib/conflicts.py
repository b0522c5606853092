# SPDX-License-Identifier: GPL-2.0
"""A backport whose adaptations conflict with a fix that was made in a newer version."""

import tempfile
from pathlib import Path

from . import hunks
from .commits import APPLY, adapted, stage
from .git import Git
from .patch import Patch
from .store import Store


def apply_what_fits(index: Git, patch: Patch) -> None:
    """Move the hunks that do not apply from the patch's diffs to its conflicts."""
    if not index.attempt(*APPLY, stdin=patch.diff).returncode:
        return
    for path, diff in sorted(patch.diffs.items()):
        head, texts = hunks.split(diff)
        kept = ""
        for text in texts:
            if index.attempt(*APPLY, "--check", stdin=head + kept + text).returncode:
                patch.conflicts.append(f"{path}: left out this hunk:\n{text}".rstrip())
            else:
                kept += text
        if texts and not kept:
            del patch.diffs[path]
        else:
            patch.diffs[path] = head + kept
            index(*APPLY, stdin=head + kept)


def set_aside(git: Git, base: str, store: Store) -> list[Patch]:
    """The series with all that does not conflict. Each patch lists what it lacks."""
    patches = store.patches(strict=False)
    with tempfile.TemporaryDirectory() as scratch:
        index = Git(git.path, GIT_INDEX_FILE=str(Path(scratch, "index")))
        if paths := {path for patch in patches for path in patch.diffs}:
            index("update-index", "--index-info", stdin=git("ls-tree", base, "--", *paths))
        for patch in patches:
            if patch.diffs:
                stage(index, store, adapted(patch), patch.name)
                apply_what_fits(index, patch)
    return patches
