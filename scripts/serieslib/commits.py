# SPDX-License-Identifier: GPL-2.0
"""Stored patches to kernel commits, and back."""

import os
import re
import tempfile
from pathlib import Path

from .git import Git, SeriesError, to_bytes, to_text
from .store import (
    MAINLINE,
    NAME,
    TOP,
    File,
    Files,
    Patch,
    Store,
    order_path,
    patch_path,
    repository_path,
    same,
)

# One form of diff, whatever the user has configured.
DIFF = ("-c", "diff.suppressBlankEmpty=true", "-c", "diff.indentHeuristic=true", "diff-tree", "-r")


def identity() -> str:
    """The user's "name <address>", or "" if git has none."""
    done = Git(TOP).attempt("-c", "user.useConfigOnly=true", "var", "GIT_AUTHOR_IDENT")
    return to_text(done.stdout).rsplit(" ", 2)[0]


def diff_tree(git: Git, *args: str) -> str:
    # Reading the kernel's index, which is not needed, would take most of the time.
    return Git(git.path, GIT_INDEX_FILE="")(*DIFF, "--no-renames", *args)


def edits(git: Git, before: str, after: str) -> str:
    """The diff of the files that existed before."""
    diff = diff_tree(git, "-p", "--diff-filter=a", before, after)
    return re.sub(r"^index [0-9a-f]+\.\.[0-9a-f]+.*\n", "", diff, flags=re.MULTILINE)


def edited_paths(diff: str) -> list[str]:
    return re.findall(r"^diff --git a/(.+) b/\1$", diff, flags=re.MULTILINE)


def hunk_places(diff: str) -> list[str]:
    """The file and function of each hunk in C code."""
    places, path = [], ""
    for line in diff.split("\n"):
        if line.startswith("diff --git "):
            path = line.rpartition(" b/")[2]
        elif line.startswith("@@ ") and path.endswith((".c", ".h")):
            heading = line.split("@@", 2)[2].strip()
            function = re.search(r"(\w+)\(", heading)
            places.append(f"{path}: {function[1] + '()' if function else heading or 'the top'}")
    return places


def data(text: str) -> str:
    return f"data {len(to_bytes(text))}\n{text}\n"


def apply_edits(index: Git, patch: Patch) -> str:
    """Apply the patch's diff to the index, and return the change in fast-import's words."""
    if not patch.diff:
        return ""
    done = index.attempt("apply", "--cached", "--whitespace=nowarn", stdin=patch.diff)
    if done.returncode:
        raise SeriesError(f"{patch.name} does not apply:\n{to_text(done.stderr).strip()}")
    paths = edited_paths(patch.diff)
    change = "".join(f"D {path}\n" for path in paths)
    for entry in index("ls-files", "-s", "--", *paths).splitlines():
        mode, blob, _, path = entry.split(maxsplit=3)
        change += f"M {mode} {blob} {path}\n"
    return change


def check_paths(git: Git, base: str, patches: list[Patch]) -> None:
    added: dict[str, str] = {}
    for patch in patches:
        for path in patch.adds + edited_paths(patch.diff):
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
        paths = {path for patch in patches for path in edited_paths(patch.diff)}
        if paths:
            index("update-index", "--index-info", stdin=git("ls-tree", base, "--", *paths))
        for patch in patches:
            message = patch.message + (f"\nTopic: {patch.topic}\n" if topics else "")
            stream += f"commit {ref}\ncommitter {who}\n{data(message)}{apply_edits(index, patch)}"
            for path in patch.adds:
                file = store.require(repository_path(path), patch.name)
                stream += f"M {file.mode} inline {path}\n{data(file.text)}"
    git("fast-import", "--quiet", "--force", stdin=stream)
    head = git.resolve(ref)
    git("update-ref", "-d", ref)

    for depth, patch in enumerate(reversed(patches)):
        if patch.diff:
            landed = hunk_places(edits(git, f"{head}~{depth + 1}", f"{head}~{depth}"))
            for meant, got in zip(hunk_places(patch.diff), landed, strict=False):
                if meant != got:
                    raise SeriesError(f"{patch.name}: a hunk meant for {meant} lands in {got}")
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


def render(git: Git, base: str, head: str, version: str) -> Files:
    """The repository's files that stand for the commits from base to head."""
    if git.attempt("merge-base", "--is-ancestor", base, head).returncode:
        raise SeriesError("the branch has left its base; name the new one with --base")
    if git("rev-list", "--merges", f"{base}..{head}"):
        raise SeriesError("the branch holds a merge; rebase it, or name a new base with --base")
    files: Files = {}
    patches: list[Patch] = []
    for commit in git("rev-list", "--reverse", f"{base}..{head}").split():
        patch = read_commit(git, commit, patches[-1].topic if patches else "")
        if any(patch.name == other.name for other in patches):
            raise SeriesError(f"two commits would be stored as {patch.name}; reword one")
        patches.append(patch)
        stored, shared = File(patch.text()), patch_path(patch.name)
        if version == MAINLINE or not same(shared, stored, Store(MAINLINE).get(shared)):
            files[patch_path(patch.name, version)] = stored
        if patch.adds:
            for entry in git("ls-tree", commit, "--", *patch.adds).splitlines():
                mode, _, blob, path = entry.split(maxsplit=3)
                files[repository_path(path)] = File(git("cat-file", "blob", blob), mode)
    check_paths(git, base, patches)
    files[order_path(version)] = File("".join(f"{patch.name}\n" for patch in patches))
    return files
