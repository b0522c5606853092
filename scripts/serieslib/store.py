# SPDX-License-Identifier: GPL-2.0
"""The series as the repository stores it. docs/series.md describes the files."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from .git import SeriesError, to_text
from .patch import Patch, parse, unnumbered

TOP = Path(__file__).resolve().parents[2]
MAINLINE = "7.3"
SELFTESTS = "tools/testing/selftests/"
KERNEL_DIRS = ("Documentation", "arch", "drivers", "include", "kernel", "lib", "mm", "tools")
NAME = re.compile(r"[a-z][a-z0-9-]*/[a-z0-9][a-z0-9-]*")
BACKPORT_FILE = re.compile(r"patches/[^/]+/files/[^/]+/")


@dataclass(frozen=True)
class File:
    text: str
    mode: str = "100644"


Files = dict[str, File]


def versions() -> list[str]:
    """Newest first."""
    names = [path.stem for path in TOP.glob("patches/*.series")]
    return sorted(names, key=lambda name: [*map(int, re.findall(r"\d+", name))], reverse=True)


def order_path(version: str) -> str:
    return f"patches/{version}.series"


def patch_path(name: str, version: str) -> str:
    return f"patches/{version}/{name}.patch"


def repository_path(kernel_path: str, version: str) -> str:
    """Where a new file is kept, if this is the newest version that has it."""
    parts = kernel_path.split("/")
    if parts[0] not in KERNEL_DIRS or ".." in parts:
        raise SeriesError(f"{kernel_path}: new files belong below {', '.join(KERNEL_DIRS)}")
    if version != MAINLINE:
        return f"patches/{version}/files/{kernel_path}"
    if kernel_path.startswith(SELFTESTS):
        return "selftests/" + kernel_path.removeprefix(SELFTESTS)
    return kernel_path


def same(path: str, one: File | None, other: File | None) -> bool:
    """Compare two states of a file."""
    if one and other and path.endswith(".patch"):
        return unnumbered(one.text) == unnumbered(other.text)
    return one == other


@dataclass
class Store:
    version: str
    # Changes that are not on disk yet. None deletes.
    pending: dict[str, File | None] = field(default_factory=dict)

    def get(self, path: str) -> File | None:
        if path in self.pending:
            return self.pending[path]
        place = TOP / path
        if place.is_symlink():
            return File(str(place.readlink()), "120000")
        if not place.is_file():
            return None
        if path.startswith("patches/") and not BACKPORT_FILE.match(path):
            return File(place.read_text(encoding="utf-8-sig", errors="surrogateescape"))
        executable = place.stat().st_mode & 0o100
        return File(to_text(place.read_bytes()), "100755" if executable else "100644")

    def require(self, path: str, named_by: str) -> File:
        file = self.get(path)
        if not file:
            raise SeriesError(f"{path} does not exist, but {named_by} needs it")
        return file

    def newer(self) -> list["Store"]:
        """The versions that this one shares patches and files with, newest first."""
        if self.version == MAINLINE:
            return []
        names = versions()
        names = [MAINLINE, *names[names.index(MAINLINE) + 1 : names.index(self.version)]]
        return [Store(name, self.pending) for name in names]

    def source(self, kernel_path: str) -> str:
        """Where this version's copy of a new file is."""
        stores = [self, *reversed(self.newer())]
        paths = [repository_path(kernel_path, store.version) for store in stores]
        return next(filter(self.get, paths), paths[-1])

    def patch(self, name: str, strict: bool = True) -> Patch:
        """Unless it is strict, the result may have conflicts."""
        path = patch_path(name, self.version)
        if not self.get(path):
            path = patch_path(name, MAINLINE)
        patch = parse(name, path, self.require(path, order_path(self.version)).text)
        if not patch.adapts:
            return patch
        stores = {store.version: store for store in self.newer()}
        if patch.adapts not in stores:
            raise SeriesError(f"{path} adapts '{patch.adapts}', which is not a newer version")
        newer = stores[patch.adapts].patch(name)
        try:
            whole = patch.laid_over(newer)
        except SeriesError as error:
            raise SeriesError(f"{path}: {error}") from error
        if strict and whole.conflicts:
            lines = [f"{path} conflicts with {patch.adapts}'s patch", *whole.conflicts]
            raise SeriesError("\n".join([*lines, f"Try: import {self.version} --resolve"]))
        return whole

    def patches(self, strict: bool = True) -> list[Patch]:
        path = order_path(self.version)
        names: list[str] = []
        for number, line in enumerate(self.require(path, "this version").text.splitlines(), 1):
            name = line.strip()
            if not name:
                continue
            if not NAME.fullmatch(name):
                raise SeriesError(f"{path}:{number}: expected topic/name, found '{name}'")
            if name in names:
                raise SeriesError(f"{path}:{number}: {name} is listed twice")
            names.append(name)
        return [self.patch(name, strict) for name in names]
