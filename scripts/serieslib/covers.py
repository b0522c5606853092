# SPDX-License-Identifier: GPL-2.0
"""Cover letters, and the patches that go with each. docs/series.md describes their keywords."""

import re
import textwrap
from dataclasses import dataclass

from . import tables
from .git import Git, SeriesError
from .patch import Patch
from .store import MAINLINE, TOP, Store

KEYWORD = re.compile(r"^(Includes|Prefix|Requires|Warning): *(.*)\n?", re.MULTILINE)
TABLE = re.compile(r"^Table: *(.*)$", re.MULTILINE)

# What Documentation/process/generated-content.rst asks to be told
ORIGIN = """
An LLM wrote all of this: the code, the tests, the documentation, the changelogs and this letter.
It also found the faults that are fixed here, and ran the tests. It was given the kernel's source,
compilers, QEMU, and a goal: to make perf's profiles on s390x and ppc64le as good as on x86, without
ever inventing a frame or a branch. Each patch carries "Assisted-by: LLM".
"""


@dataclass
class Cover:
    path: str
    subject: str
    body: str
    keywords: list[tuple[str, str]]

    def lines(self, keyword: str) -> list[str]:
        return [text.strip() for name, text in self.keywords if name == keyword]

    def words(self, keyword: str) -> list[str]:
        return " ".join(self.lines(keyword)).split()

    def text(self, store: Store) -> str:
        return TABLE.sub(lambda line: tables.quote(store, self.path, line[1]), self.body)


def read(store: Store, topic: str | None) -> Cover:
    """A backport as a whole has its own letter, but its topics share those of the mainline."""
    place = topic or ("" if store.version == MAINLINE else store.version)
    path = f"patches/{place}/cover.txt" if place else "patches/cover.txt"
    text = store.require(path, "the cover letter").text
    subject, _, body = KEYWORD.sub("", text).strip().partition("\n")
    return Cover(path, subject, re.sub(r"\n{3,}", "\n\n", body).strip(), KEYWORD.findall(text))


def topics(store: Store) -> dict[str, list[str]]:
    """Each name that --topic takes, with the topics that it stands for."""
    found = {patch.topic: [patch.topic] for patch in store.patches()}
    for path in sorted(TOP.glob("patches/*/cover.txt")):
        included = read(store, path.parent.name).words("Includes")
        if present := [topic for topic in included if topic in found]:
            found[path.parent.name] = present
    return found


def paragraph(text: str) -> str:
    return textwrap.fill(" ".join(text.split()), 72, break_on_hyphens=False)


class Posting:
    """What is sent together: everything, or a topic and whatever it requires that base lacks."""

    def __init__(self, git: Git, base: str, store: Store, topic: str | None) -> None:
        self.store, self.topic = store, topic
        self.patches = store.patches()
        self.included: dict[str, Cover] = {}
        self.borrowed: list[Patch] = []
        self.merged: list[Patch] = []
        if topic:
            self.choose(git, base, topic)
        self.cover = read(store, topic)

    def choose(self, git: Git, base: str, topic: str) -> None:
        known = topics(self.store)
        if topic not in known:
            raise SeriesError(f"no topic '{topic}'; there are: {', '.join(known)}")
        own = known[topic]
        self.included = {name: read(self.store, name) for name in own if name != topic}
        wanted = [patch for patch in self.patches if patch.topic in own]
        seen, waiting = set(own), list(own)
        while waiting:
            cover = read(self.store, waiting.pop())
            for name in cover.words("Requires"):
                needed = [patch for patch in self.patches if name in (patch.topic, patch.name)]
                if not needed:
                    raise SeriesError(f"{cover.path} requires {name}, which is not in the series")
                adds = [path for patch in needed for path in patch.adds]
                if adds and git("ls-tree", base, "--", *adds):
                    self.merged += needed
                    continue
                self.borrowed += [patch for patch in needed if patch not in wanted + self.borrowed]
                waiting += {needed[0].topic} - seen
                seen.add(needed[0].topic)
        self.patches = [patch for patch in self.patches if patch in wanted + self.borrowed]

    def numbers(self, topic: str) -> str:
        """Such as "Patches 1-3, 7"."""
        numbers = [i for i, patch in enumerate(self.patches, 1) if patch.topic == topic]
        firsts = [i for i in numbers if i - 1 not in numbers]
        lasts = [i for i in numbers if i + 1 not in numbers]
        runs = [f"{a}-{b}" if a < b else f"{a}" for a, b in zip(firsts, lasts, strict=True)]
        return f"{'Patches' if len(numbers) > 1 else 'Patch'} {', '.join(runs)}"

    def warnings(self) -> list[str]:
        present = dict.fromkeys(patch.topic for patch in self.patches if self.topic)
        return [line for name in present for line in read(self.store, name).lines("Warning")]

    def prefix(self) -> str:
        mainline = self.store.version == MAINLINE
        return " ".join(
            ["PATCH", *(self.cover.words("Prefix") if mainline else [self.store.version])]
        )

    def letter(self) -> str:
        parts = [self.cover.text(self.store)]
        for name, cover in self.included.items():
            title = f"{self.numbers(name)}: {cover.subject}"
            parts += [f"{title}\n{'=' * len(title)}", cover.text(self.store)]
        if self.included:
            parts.append("Origin\n======")
        for name in dict.fromkeys(patch.topic for patch in self.borrowed):
            parts.append(
                paragraph(f"""{self.numbers(name)}: borrowed from the series
                "{read(self.store, name).subject}", so that this one applies by itself.""")
            )
        for name in dict.fromkeys(patch.topic for patch in self.merged):
            parts.append(paragraph(f'This goes on top of "{read(self.store, name).subject}".'))
        if self.topic and self.store.version != MAINLINE:
            parts.append(
                paragraph(f"""This is a backport to Linux {self.store.version}. The text above was
                written for {MAINLINE}; a note in each changelog says what was adapted.""")
            )
        return "\n\n".join([*parts, paragraph(ORIGIN)])
