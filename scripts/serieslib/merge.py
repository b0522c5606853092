# SPDX-License-Identifier: GPL-2.0
"""Putting patches on a kernel that their diffs do not fit.

A stored diff names no blobs, so git cannot merge it. Applying the series to the kernel that it
was written for gives those blobs. That is done in the user's tree, on a copy of only the files
that the series edits.
"""

import dataclasses
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

from .commits import Misfit, adapted, build, diff_tree, edits, hunk_places, identity
from .git import Git, SeriesError, say, to_bytes, to_text
from .patch import Patch
from .store import MAINLINE, TOP, Store


def stock_tree(version: str) -> Path:
    command = [str(TOP / "scripts/lab"), "source", "--stock", "-k", version]
    done = subprocess.run(command, stdout=subprocess.PIPE, check=False)
    if done.returncode:
        raise SeriesError(f"could not get Debian's source of Linux {version}")
    return Path(to_text(done.stdout).rstrip("\n"))


def root_commit(git: Git, tree: str, message: str) -> str:
    name, _, address = (identity() or "series <>").rstrip(">").partition(" <")
    who = {f"GIT_{role}_NAME": name for role in ("AUTHOR", "COMMITTER")}
    who |= {f"GIT_{role}_EMAIL": address for role in ("AUTHOR", "COMMITTER")}
    return Git(git.path, **who)("commit-tree", tree, stdin=message).strip()


class Reference:
    """The series on the kernel that it was written for."""

    def __init__(self, git: Git, version: str) -> None:
        self.git = git
        # A version that adapts nothing yet has only the mainline's patches.
        self.version = version if any(TOP.glob(f"patches/{version}/*/*.patch")) else MAINLINE
        store, stock = Store(self.version), Git(stock_tree(self.version))
        patches = store.patches()
        paths = {path for patch in patches for path in patch.diffs}
        with tempfile.TemporaryDirectory() as scratch:
            index = Git(git.path, GIT_INDEX_FILE=str(Path(scratch, "index")))
            entries = stock("ls-tree", "stock", "--", *paths)
            blobs = "".join(f"{entry.split()[2]}\n" for entry in entries.splitlines())
            git("unpack-objects", "-q", stdin=stock("pack-objects", "-q", "--stdout", stdin=blobs))
            index("update-index", "--index-info", stdin=entries)
            base = root_commit(git, index("write-tree").strip(), "The files that we edit\n")
        self.head = build(git, base, store)
        self.commits = {p.name: f"{self.head}~{i}" for i, p in enumerate(reversed(patches))}

    def diff(self, patch: Patch, *paths: str) -> str:
        """With the index lines that a three-way merge needs.

        git am merges only if the diff fits nowhere. Whole functions keep it from fitting elsewhere.
        """
        if patch.name not in self.commits:
            raise SeriesError(f"{patch.name} cannot be merged: {self.version}'s series lacks it")
        commit = self.commits[patch.name]
        options = ("--binary", "--function-context")
        return diff_tree(self.git, *options, f"{commit}^", commit, "--", *paths)

    def mail(self, patch: Patch) -> str:
        message = f"{patch.message}\nTopic: {patch.topic}\n"
        commit = root_commit(self.git, f"{self.head}^{{tree}}", message)
        head = self.git("log", "--format=email", "--no-show-signature", commit)
        return f"{head}---\n{self.diff(patch)}"


class Conflict(SeriesError):
    def __init__(self, reference: Reference, patch: Patch) -> None:
        super().__init__(f"{patch.name} conflicts with this kernel")
        self.reference = reference


def merge(git: Git, base: str, store: Store, patches: list[Patch], was: Reference) -> list[Patch]:
    """The same patches, with diffs that fit the base. Leaves out what is there already."""
    merged = []
    with tempfile.TemporaryDirectory() as scratch:
        index = Git(git.path, GIT_INDEX_FILE=str(Path(scratch, "index")))
        paths = {path for patch in patches for path in patch.diffs}
        index("update-index", "--index-info", stdin=git("ls-tree", base, "--", *paths))
        before = index("write-tree").strip()
        for patch in patches:
            if existing := patch.diffs.keys() - patch.adds:
                diff = was.diff(patch, *existing)
                apply = ("apply", "--cached", "--3way", "--whitespace=nowarn")
                if index.attempt(*apply, stdin=diff).returncode:
                    raise Conflict(was, patch)
                after = index("write-tree").strip()
                diffs = {path: patch.diffs[path] for path in adapted(patch)}
                meant = hunk_places(patch.diff)
                patch = dataclasses.replace(patch, diffs=diffs | edits(git, before, after))
                before = after
                # Either a function was renamed, or git has taken a copy for the original.
                for place in sorted({*hunk_places(patch.diff)} - {*meant}):
                    say(f'check "{patch.subject}": the merge moved a change to {place}')
            if patch.diffs or patch.adds:
                merged.append(patch)
            else:
                say(f'left out "{patch.subject}", which this kernel has already')
    return merged


class Fitted(NamedTuple):
    patches: list[Patch]
    head: str
    merged_from: Reference | None


def fit(git: Git, base: str, store: Store, patches: list[Patch]) -> Fitted:
    """Commit the patches on top of base, merging them if need be. Touches no branch or file."""
    try:
        return Fitted(patches, build(git, base, store, patches), None)
    except Misfit as misfit:
        try:
            reference = Reference(git, store.version)
        except (SeriesError, OSError) as error:
            if str(error) == str(misfit):
                raise
            raise SeriesError(f"{misfit}\nThere is nothing to merge it from: {error}") from error
    patches = merge(git, base, store, patches, reference)
    return Fitted(patches, build(git, base, store, patches), reference)


def apply_by_hand(git: Git, conflict: Conflict, patches: list[Patch], then: str) -> None:
    """Apply the patches to the checked-out branch with git am, which stops at each conflict."""
    with tempfile.TemporaryDirectory() as scratch:
        mails = [Path(scratch, str(number)) for number in range(len(patches))]
        for mail, patch in zip(mails, patches, strict=True):
            mail.write_bytes(to_bytes(conflict.reference.mail(patch)))
        options = ("--3way", "--quiet", "--keep-cr", "--no-scissors", "--whitespace=nowarn")
        done = git.attempt("am", *options, *map(str, mails))
    # It can also succeed, since it follows files that were renamed.
    if done.returncode:
        files = git("diff", "--name-only", "--diff-filter=U").splitlines()
        branch = git("branch", "--show-current").strip()
        cause = f"{conflict}, in {', '.join(files)}" if files else to_text(done.stderr).strip()
        raise SeriesError(
            f"{cause}\nIn {git.path}, git am has stopped on the branch {branch}.\n"
            "Resolve each conflict, git add the files, and run git am --continue.\n"
            f"git am --skip leaves a patch out. At the end, {then}."
        )
