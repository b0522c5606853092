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


def patch_path(name: str, version: str = MAINLINE) -> str:
    return f"patches/{name}.patch" if version == MAINLINE else f"patches/{version}/{name}.patch"


def repository_path(kernel_path: str) -> str:
    parts = kernel_path.split("/")
    if parts[0] not in KERNEL_DIRS or ".." in parts:
        raise SeriesError(f"{kernel_path}: new files belong below {', '.join(KERNEL_DIRS)}")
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
        if path.startswith("patches/"):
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

    def patch(self, name: str) -> Patch:
        path = patch_path(name, self.version)
        if not self.get(path):
            path = patch_path(name)
        patch = parse(name, path, self.require(path, order_path(self.version)).text)
        if not patch.adapts:
            return patch
        for store in self.newer():
            if store.version == patch.adapts:
                return patch.laid_over(store.patch(name))
        raise SeriesError(f"{path} adapts '{patch.adapts}', which is not a newer version")

    def means(self, path: str, file: File | None) -> bool:
        """Is this file another way to store the backport that is at the path now?"""
        name = path.removeprefix(f"patches/{self.version}/").removesuffix(".patch")
        if not (file and self.get(path) and path == patch_path(name, self.version)):
            return False
        other = Store(self.version, self.pending | {path: file})
        return unnumbered(other.patch(name).text()) == unnumbered(self.patch(name).text())

    def patches(self) -> list[Patch]:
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
        return [self.patch(name) for name in names]
