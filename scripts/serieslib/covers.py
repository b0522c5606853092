# SPDX-License-Identifier: GPL-2.0
"""Cover letters. docs/series.md describes their keywords."""

import re
import textwrap
from dataclasses import dataclass

from . import tables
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
    path = f"patches/{MAINLINE}/{topic}" if topic else f"patches/{store.version}"
    path += "/cover.txt"
    text = store.require(path, "the cover letter").text
    subject, _, body = KEYWORD.sub("", text).strip().partition("\n")
    return Cover(path, subject, re.sub(r"\n{3,}", "\n\n", body).strip(), KEYWORD.findall(text))


def requirements(store: Store, topic: str) -> list[tuple[str, str]]:
    """What the topic borrows, each after the file that says so. A backport may need more."""
    cover, path = read(store, topic), f"patches/{store.version}/{topic}/requires.txt"
    found = [(cover.path, name) for name in cover.words("Requires")]
    if file := store.get(path):
        found += [(path, name) for name in file.text.split()]
    return found


def topics(store: Store) -> dict[str, list[str]]:
    """Each name that --topic takes, with the topics that it stands for."""
    found = {patch.topic: [patch.topic] for patch in store.patches()}
    for path in sorted(TOP.glob(f"patches/{MAINLINE}/*/cover.txt")):
        included = read(store, path.parent.name).words("Includes")
        if present := [topic for topic in included if topic in found]:
            found[path.parent.name] = present
    return found


def paragraph(text: str) -> str:
    return textwrap.fill(" ".join(text.split()), 72, break_on_hyphens=False)
