# SPDX-License-Identifier: GPL-2.0
"""The hunks of one file's diff, and the changes in them."""

import hashlib
import re
from dataclasses import dataclass
from itertools import groupby

from .git import to_bytes

HEADER = re.compile(r"@@ -(\d+)(?:,(\d+))? \+\S+ @@(.*)")
CONTEXT = 3


def digest(*parts: object) -> str:
    return hashlib.sha256(to_bytes(ascii(parts))).hexdigest()[:6]


def function(heading: str) -> str:
    """A short name for the place that git has put after a hunk's line numbers."""
    called = re.search(r"(\w+)\(", heading)
    return f"{called[1]}()" if called else heading.strip() or "the top"


def old_lines(lines: list[str]) -> list[str]:
    return [line[1:] for line in lines if line[0] in " -"]


@dataclass(eq=False)
class Hunk:
    start: int
    heading: str
    # Each begins with its sign, which is a space for context.
    lines: list[str]

    def text(self, shift: int = 0) -> str:
        old, new = len(old_lines(self.lines)), sum(line[0] in " +" for line in self.lines)
        head = f"@@ -{self.start},{old} +{self.start + shift},{new} @@{self.heading}\n"
        return head + "".join("\n" if line == " " else f"{line}\n" for line in self.lines)

    def growth(self) -> int:
        return sum((line[0] == "+") - (line[0] == "-") for line in self.lines)


@dataclass(eq=False)
class Change:
    """A run of removed and added lines."""

    hunk: Hunk
    first: int
    end: int
    # Names the kernel's lines around it, so it stays the same if only the added lines are fixed.
    place: str = ""

    def signed(self, sign: str) -> list[str]:
        return [line for line in self.hunk.lines[self.first : self.end] if line[0] == sign]

    @property
    def lines(self) -> list[str]:
        return self.signed("-") + self.signed("+")

    @property
    def before(self) -> list[str]:
        """The nearest line comes first."""
        return old_lines(self.hunk.lines[: self.first])[::-1][:CONTEXT]

    @property
    def after(self) -> list[str]:
        return old_lines(self.hunk.lines[self.end :])[:CONTEXT]

    def alone(self) -> Hunk:
        """As a hunk that applies whether or not its neighbours have been applied."""
        lines, first, end = self.hunk.lines, self.first, self.end
        while first > max(self.first - CONTEXT, 0) and lines[first - 1][0] == " ":
            first -= 1
        while end < min(self.end + CONTEXT, len(lines)) and lines[end][0] == " ":
            end += 1
        start = self.hunk.start + len(old_lines(lines[:first]))
        return Hunk(start, self.hunk.heading, lines[first:end])


def file_header(path: str) -> str:
    return f"diff --git a/{path} b/{path}\n--- a/{path}\n+++ b/{path}\n"


def split(diff: str) -> tuple[str, list[str]]:
    """The text before the first hunk, and that of each hunk."""
    head, *texts = re.split(r"^(?=@@ )", diff, flags=re.MULTILINE)
    return head, texts


def parse(path: str, diff: str, signs: str = " -+") -> list[Hunk] | None:
    """None if the diff does more than change lines, such as deleting the file."""
    head, texts = split(diff)
    if diff and head != file_header(path):
        return None
    hunks = []
    for text in texts:
        first, *rest = text.removesuffix("\n").split("\n")
        header, lines = HEADER.fullmatch(first), [line or " " for line in rest]
        if not header or any(line[0] not in signs for line in lines):
            return None
        # An editor may have added empty lines at the end.
        while lines[-1:] == [" "] and len(old_lines(lines)) > int(header[2] or 1):
            lines.pop()
        hunks.append(Hunk(int(header[1]), header[3], lines))
    return hunks


def changes(hunks: list[Hunk]) -> list[Change]:
    found = []
    for hunk in hunks:
        first = 0
        for is_context, run in groupby(line[0] == " " for line in hunk.lines):
            end = first + len(list(run))
            if not is_context:
                found.append(Change(hunk, first, end))
            first = end
    places = [(change.before, change.signed("-"), change.after) for change in found]
    for number, (change, place) in enumerate(zip(found, places, strict=True)):
        # Places that look alike are counted, and all get new names if one comes or goes.
        change.place = digest(place, places[:number].count(place), places.count(place))
    return found
