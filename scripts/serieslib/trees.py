# SPDX-License-Identifier: GPL-2.0
"""The kernel trees that people edit: import, export and status.

A tree holds the series on the branch series-VERSION. Two refs remember its base and the commit
last imported or exported; what lies between that and the branch is the work to export.
"""

import subprocess
import tempfile
from pathlib import Path

from .commits import build, render
from .git import Git, SeriesError, to_bytes, to_text
from .store import TOP, File, Store, order_path, same, versions


def stock_tree(version: str) -> Path:
    command = [str(TOP / "scripts/lab"), "source", "--stock", "-k", version]
    done = subprocess.run(command, stdout=subprocess.PIPE, check=False)
    if done.returncode:
        raise SeriesError(f"could not get the source of Linux {version}; --tree names your own")
    return Path(to_text(done.stdout).rstrip("\n"))


def branch(version: str) -> str:
    return f"series-{version}"


def synced(git: Git, version: str) -> str:
    return git.resolve(f"refs/series/{version}/synced")


def find_base(git: Git, version: str, named: str | None = None) -> str:
    git.require_top()
    base = git.resolve(named) if named else git.resolve(f"refs/series/{version}/base")
    base = base if base or named else git.resolve("HEAD")
    if not base:
        raise SeriesError(f"{git.path} has no commit {named or 'HEAD'}")
    return base


def known_trees() -> list[str]:
    return to_text(Git(TOP).attempt("config", "--get-all", "series.tree").stdout).splitlines()


def remember(git: Git, version: str, base: str, head: str) -> None:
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


def import_series(version: str, tree: Path | None, named_base: str | None, rebase: bool) -> None:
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
    head = build(git, base, Store(version))
    if ahead:
        fork = git("merge-base", last, branch(version)).strip()
        remember(git, version, base, head)
        git("rebase", "--onto", head, fork, branch(version))
    else:
        git("checkout", "-q", "--no-overwrite-ignore", "-B", branch(version), head)
        remember(git, version, base, head)
    print(f"{git.path}: the series is on the branch {branch(version)}")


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


def export_series(version: str, tree: Path | None, named_base: str | None) -> None:
    git = Git(tree or default_tree(version))
    last, head = synced(git, version), git.resolve(branch(version))
    if not (last and head):
        raise SeriesError(f"{git.path} does not hold the series for {version}; import it first")
    base = find_base(git, version, named_base)
    require_finished(git)
    if git.resolve("HEAD") != head:
        raise SeriesError(f"{git.path} is not on the branch {branch(version)}")
    before = render(git, find_base(git, version), last, version)
    after = render(git, base, head, version)

    store, conflicts = Store(version), []
    for path in sorted(before.keys() | after.keys()):
        old, new, present = before.get(path), after.get(path), store.get(path)
        if same(path, old, new) or same(path, present, new):
            continue
        if same(path, present, old) or store.means(path, old):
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
    remember(git, version, base, head)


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
