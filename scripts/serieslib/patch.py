# SPDX-License-Identifier: GPL-2.0
"""One patch: its stored text, and the difference between two versions of it."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from . import sharing
from .git import SeriesError

NOTE = re.compile(r"^\[Backport: .*?\]\n\n", re.MULTILINE | re.DOTALL)

# A diff for each file
Diffs = dict[str, str]


def split_diff(diff: str) -> Diffs:
    diffs: Diffs = {}
    for part in filter(None, re.split(r"^(?=diff --git )", diff, flags=re.MULTILINE)):
        path = part.partition("\n")[0].rpartition(" b/")[2]
        diffs[path] = diffs.get(path, "") + part
    return diffs


def unnumbered(text: str) -> str:
    """A hunk's line numbers move with every point release."""
    return re.sub(r"^@@ -\S+ \+\S+ @@", "@@", text, flags=re.MULTILINE)


@dataclass
class Patch:
    name: str  # topic/slug
    message: str
    adds: list[str]
    diffs: Diffs
    # If set, the rest is only what differs from this version's patch.
    adapts: str = ""
    omits: list[str] = field(default_factory=list)
    # What a newer version has changed, and this one has yet to follow
    conflicts: list[str] = field(default_factory=list)

    @property
    def topic(self) -> str:
        return self.name.split("/")[0]

    @property
    def subject(self) -> str:
        return self.message.partition("\n")[0]

    @property
    def diff(self) -> str:
        return "".join(self.diffs[path] for path in sorted(self.diffs))

    def text(self) -> str:
        head = f"Adapts: {self.adapts}\n" if self.adapts else ""
        head += "".join(f"Omits: {path}\n" for path in self.omits)
        head += "".join(f"Adds: {path}\n" for path in self.adds)
        return f"{self.message}---\n{head}" + (f"\n{self.diff}" if self.diffs else "")

    def with_note(self, note: str) -> str:
        """The message, with this note before its trailers in place of any other."""
        body, gap, trailers = NOTE.sub("", self.message).rpartition("\n\n")
        return f"{body}{gap}{note}\n{trailers}"

    def relative_to(self, newer: "Patch", version: str, read: Callable[[str], str]) -> "Patch":
        """read() gives the text that the diff of a path applies to."""
        note = "".join(NOTE.findall(self.message))[:-1]
        omits = {*newer.adds} - {*self.adds} | {*self.adds} & newer.diffs.keys() - {*newer.adds}
        diffs = {}
        for path in {*self.diffs, *newer.diffs}:
            diff, other = self.diffs.get(path, ""), newer.diffs.get(path, "")
            if path not in omits and other:
                if unnumbered(diff) == unnumbered(other):
                    continue
                rest = sharing.subtract(path, diff, other, version, read(path) if diff else "")
                if rest is None:
                    omits.add(path)
                else:
                    diff = rest
            if diff:
                diffs[path] = diff
        adds = [path for path in self.adds if path in omits or path not in newer.adds]
        message = note if note and newer.with_note(note) == self.message else self.message
        return Patch(self.name, message, adds, diffs, version, sorted(omits))

    def laid_over(self, newer: "Patch") -> "Patch":
        """The reverse of relative_to()."""
        is_note = NOTE.fullmatch(self.message + "\n")
        message = newer.with_note(self.message) if is_note else self.message
        adds = {*newer.adds} - {*self.omits} | {*self.adds}
        diffs = {path: diff for path, diff in newer.diffs.items() if path not in self.omits}
        conflicts = []
        for path, stored in self.diffs.items():
            if path in diffs or sharing.refers(stored):
                stored, found = sharing.combine(path, stored, diffs.pop(path, ""))
                conflicts += [f"{path}: {text}" for text in found]
            if stored:
                diffs[path] = stored
        return Patch(self.name, message, sorted(adds), diffs, conflicts=conflicts)


def parse(name: str, path: str, stored: str) -> Patch:
    text = stored.rstrip("\n") + "\n"
    message, rule, rest = text.partition("\n---\n")
    if not rule:
        raise SeriesError(f"{path}: no '---' line ends the message")
    head, start, diff = rest.partition("diff --git ")
    fields: dict[str, list[str]] = {"Adds": [], "Adapts": [], "Omits": []}
    for line in filter(None, map(str.strip, head.splitlines())):
        key, _, value = line.partition(": ")
        if key not in fields:
            raise SeriesError(
                f"{path}: expected 'Adds: FILE', 'Adapts: VERSION', 'Omits: FILE' or a diff, "
                f"found '{line}'"
            )
        fields[key].append(value)
    # Blank context lines at the very end are part of the last hunk.
    diff += "\n" * (len(stored) - len(text) if diff else 0)
    adapts = " ".join(fields["Adapts"])
    return Patch(
        name, message + "\n", fields["Adds"], split_diff(start + diff), adapts, fields["Omits"]
    )
