# SPDX-License-Identifier: GPL-2.0
"""The kernel trees that people edit: import, export and status.

A tree holds the series on the branch series-VERSION. Two refs remember its base and the commit
last imported or exported; what lies between that and the branch is the work to export. After an
import that had to merge, a third ref has the series as it is stored, so that export writes the
merged patches too.
"""

import hashlib
import re
import tempfile
from functools import cache
from pathlib import Path

from .commits import build, new_files, read_commit, render
from .conflicts import set_aside
from .git import Git, SeriesError, say, to_bytes, to_text
from .merge import Conflict, Reference, apply_by_hand, fit, stock_tree
from .patch import Patch
from .store import TOP, File, Files, Store, order_path, patch_path, same, versions

# Where the user resolves the conflicts of "format". The name holds the base.
RESOLVED = re.compile(r"series-on-([0-9a-f]{12})-[0-9a-f]{8}")


def branch(version: str) -> str:
    return f"series-{version}"


def synced(git: Git, version: str) -> str:
    return git.resolve(f"refs/series/{version}/synced")


def find_base(git: Git, version: str, named: str | None = None) -> str:
    git.require_top()
    if not named and (resolved := RESOLVED.fullmatch(git("branch", "--show-current").strip())):
        named = resolved[1]
    base = git.resolve(named) if named else git.resolve(f"refs/series/{version}/base")
    base = base if base or named else git.resolve("HEAD")
    if not base:
        raise SeriesError(f"{git.path} has no commit {named or 'HEAD'}")
    return base


def known_trees() -> list[str]:
    return to_text(Git(TOP).attempt("config", "--get-all", "series.tree").stdout).splitlines()


def remember(git: Git, version: str, base: str, head: str, merged_from: Reference | None) -> None:
    stored = f"refs/series/{version}/stored"
    git("update-ref", *([stored, merged_from.head] if merged_from else ["-d", stored]))
    git("update-ref", f"refs/series/{version}/base", base)
    git("update-ref", f"refs/series/{version}/synced", head)
    if (TOP / ".git").exists() and str(git.path) not in known_trees():
        Git(TOP)("config", "--add", "series.tree", str(git.path))


def unfinished(git: Git) -> str:
    """Describe the work in the tree that is in no commit yet, if any."""
    state = Path(git("rev-parse", "--absolute-git-dir").strip())
    if any((state / name).exists() for name in ("rebase-merge", "rebase-apply")):
        return "a rebase or git am is under way"
    changes = git("status", "--short", "--untracked-files=normal").splitlines()
    return "\n".join(["there are uncommitted changes:", *changes[:10]]) if changes else ""


def unexported(git: Git, version: str) -> bool:
    last, head = synced(git, version), git.resolve(branch(version))
    return bool(head) and head != last


def require_finished(git: Git) -> None:
    if why := unfinished(git):
        raise SeriesError(f"{git.path}: {why}")


def default_tree(version: str) -> Path:
    return TOP / f"build/linux-{version}"


def import_series(
    version: str, tree: Path | None, named_base: str | None, rebase: bool, resolving: bool
) -> None:
    git = Git(tree or default_tree(version))
    if not git.path.exists():
        stock = stock_tree(version)
        git.path.parent.mkdir(parents=True, exist_ok=True)
        print(f"cloning Linux {version} into {git.path}", flush=True)
        Git(stock)("clone", "-q", ".", str(git.path))
    base = find_base(git, version, named_base)
    require_finished(git)
    last, ahead = synced(git, version), unexported(git, version)
    if ahead and not (rebase and last):
        raise SeriesError(
            f"{git.path}: {branch(version)} holds commits that were not exported; "
            "export them, or import with --rebase"
        )
    store = Store(version)
    patches = set_aside(git, base, store) if resolving else store.patches()
    try:
        _, head, merged_from = fit(git, base, store, patches)
    except Conflict as conflict:
        if ahead:
            raise
        git("checkout", "-q", "--no-overwrite-ignore", "-B", branch(version), base)
        remember(git, version, base, base, conflict.reference)
        apply_by_hand(git, conflict, patches, f"export {version} stores them for this kernel")
        head, merged_from = git.resolve("HEAD"), conflict.reference
    if ahead:
        fork = git("merge-base", last, branch(version)).strip()
        remember(git, version, base, head, merged_from)
        git("rebase", "--onto", head, fork, branch(version))
    else:
        git("checkout", "-q", "--no-overwrite-ignore", "-B", branch(version), head)
        remember(git, version, base, head, merged_from)
    print(f"{git.path}: the series is on the branch {branch(version)}")
    if merged_from:
        say(f"some patches had to be merged; export {version} would store them for this kernel")
    for patch in patches:
        for text in patch.conflicts:
            say(f'"{patch.subject}": {text}')
    if any(patch.conflicts for patch in patches):
        say(f"amend those commits as they need, and then: export {version} --resolve")


def resolve(git: Git, base: str, store: Store, patches: list[Patch], why: Conflict) -> list[Patch]:
    """The patches as the user has resolved their conflicts. The first call only starts that.

    The branch is named after all that goes into it, so a changed patch never meets an old
    resolution. The new files on it replace the repository's in the store, and nowhere else.
    """
    files = [store.get(store.source(path)) for patch in patches for path in patch.adds]
    name = (
        f"series-on-{base[:12]}-{hashlib.sha256(ascii((patches, files)).encode()).hexdigest():.8}"
    )
    require_finished(git)
    # git am --abort leaves the branch at the base.
    if git.resolve(name) in ("", base):
        git("checkout", "-q", "--no-overwrite-ignore", "-B", name, base)
        apply_by_hand(git, why, patches, "run this command again")
    resolved: list[Patch] = []
    for commit in git("rev-list", "--reverse", f"{base}..{name}").split():
        resolved.append(read_commit(git, commit, (resolved or patches)[-1].topic))
        for path, file in new_files(git, commit, resolved[-1]).items():
            store.pending[store.source(path)] = file
    for patch in patches:
        if all(patch.subject != other.subject for other in resolved):
            say(f'left out "{patch.subject}", which the branch {name} lacks')
    return resolved


def merge(path: str, ours: File, old: File, theirs: File, union: bool) -> File | None:
    """Join two people's changes to a file. None means that they conflict."""
    if path.endswith(".patch"):
        return None
    with tempfile.TemporaryDirectory() as scratch:
        for name, file in (("ours", ours), ("old", old), ("theirs", theirs)):
            Path(scratch, name).write_bytes(to_bytes(file.text))
        options = ["--union"] if union else []
        done = Git(Path(scratch)).attempt("merge-file", "-p", *options, "ours", "old", "theirs")
    mode = ours.mode if theirs.mode == old.mode else theirs.mode
    return None if done.returncode else File(to_text(done.stdout), mode)


def save(path: str, file: File | None) -> None:
    place = TOP / path
    if not file:
        place.unlink()
        return
    place.parent.mkdir(parents=True, exist_ok=True)
    draft = place.with_name(f".{place.name}.new")
    if file.mode == "120000":
        draft.symlink_to(file.text)
    else:
        draft.write_bytes(to_bytes(file.text))
        draft.chmod(int(file.mode[-3:], 8))
    draft.replace(place)


def afresh(git: Git, base: str, version: str, patches: list[Patch] | None) -> Files | None:
    """The repository's series as export would write it now, or None if it does not apply.

    One backport can be stored in several ways, and a fix in a newer version rewrites none of them.
    """
    try:
        return render(git, base, build(git, base, Store(version), patches), version)
    except SeriesError:
        return None


def warn_of_conflicts(version: str) -> None:
    """Tell which backports cannot follow what has just been exported."""
    errors = []
    for store in map(Store, versions()):
        try:
            if any(newer.version == version for newer in store.newer()):
                store.patches()
        except SeriesError as error:
            errors.append(str(error))
    for text in dict.fromkeys(errors):
        say(text)


def export_series(version: str, tree: Path | None, named_base: str | None, resolving: bool) -> None:
    git = Git(tree or default_tree(version))
    last, head = synced(git, version), git.resolve(branch(version))
    if not (last and head):
        raise SeriesError(f"{git.path} does not hold the series for {version}; import it first")
    base = find_base(git, version, named_base)
    require_finished(git)
    if git.resolve("HEAD") != head:
        raise SeriesError(f"{git.path} is not on the branch {branch(version)}")
    if stored := git.resolve(f"refs/series/{version}/stored"):
        if head == base:
            raise SeriesError(f"{git.path}: the import was aborted; import the series again")
        old_base, last = git("rev-list", "--max-parents=0", stored).strip(), stored
    else:
        old_base = find_base(git, version)
    before, after = render(git, old_base, last, version), render(git, base, head, version)

    store, conflicts = Store(version), []
    patches = set_aside(git, old_base, store) if resolving else None
    resolved = {patch_path(patch.name, version) for patch in patches or [] if patch.conflicts}
    current = cache(lambda: afresh(git, old_base, version, patches))

    def unchanged(path: str) -> bool:
        """Does the repository still have the patch that the tree started from?"""
        files = current() if path.endswith(".patch") else None
        return files is not None and same(path, files.get(path), before.get(path))

    for path in sorted(before.keys() | after.keys() | resolved):
        old, new, present = before.get(path), after.get(path), store.get(path)
        if (same(path, old, new) and path not in resolved) or same(path, present, new):
            continue
        if same(path, present, old) or unchanged(path):
            store.pending[path] = new
        elif (
            present
            and old
            and new
            and (merged := merge(path, present, old, new, path == order_path(version)))
        ):
            store.pending[path] = merged
        else:
            conflicts.append(path)
    try:
        if conflicts:
            raise SeriesError(f"changed here as well as in the tree: {', '.join(conflicts)}")
        build(git, base, store)
    except SeriesError as error:
        raise SeriesError(f"{error}\nNothing was written. Try: import --rebase") from error

    for path, file in store.pending.items():
        save(path, file)
        print("wrote" if file else "removed", path)
    remember(git, version, base, head, None)
    warn_of_conflicts(version)


def status() -> int:
    pending = False
    for path in known_trees():
        git = Git(Path(path))
        if not (git.path / ".git").exists():
            continue
        notes = [f"{branch(v)} is not exported" for v in versions() if unexported(git, v)]
        notes += filter(None, [unfinished(git)])
        pending |= bool(notes)
        print(f"{path}: {'; '.join(notes) or 'all exported'}")
    if not pending:
        print("nothing to export")
    return int(pending)
