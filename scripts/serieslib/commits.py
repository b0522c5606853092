# SPDX-License-Identifier: GPL-2.0
"""Stored patches to kernel commits, and back."""

import os
import re
import tempfile
from collections import Counter
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

from .git import Git, SeriesError, to_bytes, to_text
from .hunks import function
from .patch import Diffs, Patch, split_diff, unnumbered
from .store import MAINLINE, NAME, TOP, File, Files, Store, order_path, patch_path, repository_path

# One form of diff, whatever the user has configured.
DIFF = ("-c", "diff.suppressBlankEmpty=true", "-c", "diff.indentHeuristic=true", "diff-tree", "-r")
# A hunk that a backport inherits may have the same lines of context as one of its own.
APPLY = ("apply", "--cached", "--whitespace=nowarn", "--allow-overlap")


class Misfit(SeriesError):
    """A stored diff does not fit the kernel that it was given."""


def identity() -> str:
    """The user's "name <address>", or "" if git has none."""
    done = Git(TOP).attempt("-c", "user.useConfigOnly=true", "var", "GIT_AUTHOR_IDENT")
    return to_text(done.stdout).rsplit(" ", 2)[0]


def diff_tree(git: Git, *args: str) -> str:
    # Reading the kernel's index, which is not needed, would take most of the time.
    return Git(git.path, GIT_INDEX_FILE="")(*DIFF, "--no-renames", *args)


def edits(git: Git, before: str, after: str, *paths: str) -> Diffs:
    """The diffs of the files that existed before."""
    diff = diff_tree(git, "-p", "--diff-filter=a", before, after, "--", *paths)
    return split_diff(re.sub(r"^index [0-9a-f]+\.\.[0-9a-f]+.*\n", "", diff, flags=re.MULTILINE))


def stage(index: Git, store: Store, paths: list[str], named_by: str) -> None:
    """Put the repository's copies of these new files into the index."""
    for path in paths:
        file = store.require(store.source(path), named_by)
        blob = index("hash-object", "-w", "--stdin", stdin=file.text).strip()
        index("update-index", "--add", "--cacheinfo", file.mode, blob, path)


def adaptations(git: Git, store: Store, commit: str, paths: list[str]) -> Diffs:
    """How these files of the commit differ from the repository's copies."""
    if not paths:
        return {}
    with tempfile.TemporaryDirectory() as scratch:
        index = Git(git.path, GIT_INDEX_FILE=str(Path(scratch, "index")))
        stage(index, store, paths, "a newer version")
        return edits(git, index("write-tree").strip(), commit, *paths)


def hunk_places(diff: str) -> list[str]:
    """The file and function of each hunk in C code."""
    places, path = [], ""
    for line in diff.split("\n"):
        if line.startswith("diff --git "):
            path = line.rpartition(" b/")[2]
        elif line.startswith("@@ ") and path.endswith((".c", ".h")):
            places.append(f"{path}: {function(line.split('@@', 2)[2])}")
    return places


def data(text: str) -> str:
    return f"data {len(to_bytes(text))}\n{text}\n"


def apply_edits(index: Git, patch: Patch) -> str:
    """Apply the patch's diff to the index, and return the change in fast-import's words."""
    if not patch.diff:
        return ""
    done = index.attempt(*APPLY, stdin=patch.diff)
    if done.returncode:
        raise Misfit(f"{patch.name} does not apply:\n{to_text(done.stderr).strip()}")
    paths = list(patch.diffs)
    change = "".join(f"D {path}\n" for path in paths)
    for entry in index("ls-files", "-s", "--", *paths).splitlines():
        mode, blob, _, path = entry.split(maxsplit=3)
        change += f"M {mode} {blob} {path}\n"
    return change


def adapted(patch: Patch) -> list[str]:
    """The new files that the patch adds with changes of its own."""
    return [path for path in patch.adds if path in patch.diffs]


def check_paths(git: Git, base: str, patches: list[Patch]) -> None:
    added: dict[str, str] = {}
    for patch in patches:
        for path in [*patch.adds, *patch.diffs]:
            if path in added:
                raise SeriesError(
                    f"{patch.name} changes {path}, which {added[path]} adds; "
                    "a new file is added whole, so fold the change into that commit"
                )
        added.update(dict.fromkeys(patch.adds, patch.name))
    if added:
        for path in git("ls-tree", "--name-only", base, "--", *added).splitlines():
            raise SeriesError(f"{added[path]} adds {path}, which this kernel has already")


def build(
    git: Git, base: str, store: Store, patches: list[Patch] | None = None, topics: bool = True
) -> str:
    """Commit the patches on top of base, touching no branch or file. Returns the last commit."""
    patches = store.patches() if patches is None else patches
    if not patches:
        return base
    check_paths(git, base, patches)
    # The repository's date: the same series then gives the same commits and mails.
    date = to_text(Git(TOP).attempt("log", "-1", "--format=%ct").stdout).strip() or "0"
    who = f"{identity() or 'series <>'} {date} +0000"
    ref = f"refs/series/building-{os.getpid()}"
    stream = f"reset {ref}\nfrom {base}\n"
    with tempfile.TemporaryDirectory() as scratch:
        # An index of the edited files alone is far quicker than the kernel's own.
        index = Git(git.path, GIT_INDEX_FILE=str(Path(scratch, "index")))
        paths = {path for patch in patches for path in patch.diffs}
        if paths:
            index("update-index", "--index-info", stdin=git("ls-tree", base, "--", *paths))
        for patch in patches:
            message = patch.message + (f"\nTopic: {patch.topic}\n" if topics else "")
            stream += f"commit {ref}\ncommitter {who}\n{data(message)}"
            for path in patch.adds:
                file = store.require(store.source(path), patch.name)
                stream += f"M {file.mode} inline {path}\n{data(file.text)}"
            stage(index, store, adapted(patch), patch.name)
            stream += apply_edits(index, patch)
    git("fast-import", "--quiet", "--force", stdin=stream)
    head = git.resolve(ref)
    git("update-ref", "-d", ref)

    for depth, patch in enumerate(reversed(patches)):
        if patch.diff:
            commit = f"{head}~{depth}"
            landed = edits(git, f"{commit}^", commit)
            landed |= adaptations(git, store, commit, adapted(patch))
            diff = "".join(landed.get(path, "") for path in sorted(patch.diffs))
            # A backport's hunks are not in the file's order.
            meant, got = Counter(hunk_places(patch.diff)), Counter(hunk_places(diff))
            for lost, found in zip(meant - got, got - meant, strict=False):
                raise Misfit(f"{patch.name}: a hunk meant for {lost} lands in {found}")
    return head


def read_commit(git: Git, commit: str, topic: str) -> Patch:
    """A commit with no Topic: line belongs to the topic given."""
    message = git("cat-file", "commit", commit).partition("\n\n")[2]
    subject = message.partition("\n")[0]
    trailer = re.compile(r"^Topic: *(.*)\n?", re.MULTILINE)
    topic = [topic, *trailer.findall(message)][-1]
    name = f"{topic}/{re.sub(r'[^a-z0-9]+', '-', subject.lower())[:60].strip('-')}"
    if not NAME.fullmatch(name):
        raise SeriesError(f"'{subject}' needs a line 'Topic: NAME', in lower case with hyphens")
    if re.search(r"^---$", message, re.MULTILINE):
        raise SeriesError(f"'{subject}': git am would cut the message at its '---' line")
    adds = diff_tree(git, "--name-only", "--diff-filter=A", f"{commit}^", commit)
    message = trailer.sub("", message).rstrip() + "\n"
    return Patch(name, message, adds.splitlines(), edits(git, f"{commit}^", commit))


def new_files(git: Git, commit: str, patch: Patch) -> Files:
    """The files that the patch's commit adds, by their kernel paths."""
    files: Files = {}
    for entry in git("ls-tree", commit, "--", *patch.adds).splitlines() if patch.adds else []:
        mode, _, blob, path = entry.split(maxsplit=3)
        files[path] = File(git("cat-file", "blob", blob), mode)
    return files


def original(git: Git, store: Store, commit: str, patch: Patch, path: str) -> str:
    """The text that the patch's diff of this file applies to."""
    if path in patch.adds:
        return store.require(store.source(path), patch.name).text
    return git("cat-file", "blob", f"{commit}^:{path}")


def stored_form(
    patch: Patch, newer: dict[str, dict[str, Patch]], read: Callable[[str], str]
) -> Patch | None:
    """The shortest way to store the patch; None if it is the newest version's, unchanged."""
    others = [(v, patches[patch.name]) for v, patches in newer.items() if patch.name in patches]
    for version, other in others:
        if version == MAINLINE and unnumbered(other.text()) == unnumbered(patch.text()):
            return None
    forms = [patch.relative_to(other, version, read) for version, other in others]
    return min(forms, key=lambda form: len(form.text())) if forms else patch


def render(git: Git, base: str, head: str, version: str) -> Files:
    """The repository's files that stand for the commits from base to head."""
    if git.attempt("merge-base", "--is-ancestor", base, head).returncode:
        raise SeriesError("the branch has left its base; name the new one with --base")
    if git("rev-list", "--merges", f"{base}..{head}"):
        raise SeriesError("the branch holds a merge; rebase it, or name a new base with --base")
    store = Store(version)
    newer = {other.version: {p.name: p for p in other.patches()} for other in store.newer()}
    shared = {path for patches in newer.values() for p in patches.values() for path in p.adds}
    files: Files = {}
    patches: list[Patch] = []
    for commit in git("rev-list", "--reverse", f"{base}..{head}").split():
        patch = read_commit(git, commit, patches[-1].topic if patches else "")
        if any(patch.name == other.name for other in patches):
            raise SeriesError(f"two commits would be stored as {patch.name}; reword one")
        patches.append(patch)
        changed = []
        for path, file in new_files(git, commit, patch).items():
            own = repository_path(path, version)
            if path not in shared or store.get(own):
                files[own] = file
            elif file != store.get(store.source(path)):
                changed.append(path)
        patch.diffs |= adaptations(git, store, commit, changed)
        if stored := stored_form(patch, newer, cache(partial(original, git, store, commit, patch))):
            files[patch_path(patch.name, version)] = File(stored.text())
    check_paths(git, base, patches)
    files[order_path(version)] = File("".join(f"{patch.name}\n" for patch in patches))
    return files
