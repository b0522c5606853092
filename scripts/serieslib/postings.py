# SPDX-License-Identifier: GPL-2.0
"""Which patches are sent together, and what their cover letter says."""

from . import covers, fixes
from .covers import ORIGIN, Cover, paragraph
from .git import Git, SeriesError
from .patch import Patch
from .store import MAINLINE, Store

RFC = "RFC"


def has_files_of(git: Git, base: str, patches: list[Patch]) -> bool:
    adds = [path for patch in patches for path in patch.adds]
    return bool(adds and git("ls-tree", base, "--", *adds))


class Posting:
    """The whole series. Unlike a part of it, that is for testing and for distributions."""

    whole = True

    def __init__(self, store: Store, cover: Cover) -> None:
        self.store, self.cover = store, cover
        self.patches = store.patches()

    def tags(self) -> list[str]:
        return self.cover.words("Prefix")

    def prefix(self) -> str:
        if self.store.version != MAINLINE:
            return f"PATCH {self.store.version}"
        tags = self.tags()
        return " ".join([*[RFC] * (RFC in tags), "PATCH", *(tag for tag in tags if tag != RFC)])

    def warnings(self) -> list[str]:
        return []

    def parts(self) -> list[str]:
        return [self.cover.text(self.store)]

    def letter(self) -> str:
        return "\n\n".join([*self.parts(), paragraph(ORIGIN)])


class Fixes(Posting):
    """The fixes for one maintainer's tree, and then their tests."""

    whole = False

    def __init__(self, git: Git, base: str, store: Store, chosen: list[fixes.Fix]) -> None:
        super().__init__(store, covers.read(store, chosen[0].series))
        series = {patch.name: patch for patch in self.patches}
        carried = {name for fix in chosen for name in fix.carries}
        self.patches = [fix.annotate(series[fix.name], series) for fix in chosen] + [
            patch
            for patch in series.values()
            if patch.name in carried and not has_files_of(git, base, [patch])
        ]

    def warnings(self) -> list[str]:
        if self.store.version == MAINLINE:
            return []
        return [
            paragraph("""The stable trees take a fix only when it, or one like it, is in mainline.
            Name that commit in the message, as option 3 of stable-kernel-rules.rst shows.""")
        ]


class Topics(Posting):
    """Some topics, and whatever they require that the base lacks."""

    whole = False

    def __init__(self, git: Git, base: str, store: Store, names: list[str]) -> None:
        known = covers.topics(store)
        own = list(dict.fromkeys(topic for name in names for topic in known[name]))
        cover = covers.read(store, names[0])
        if len(names) > 1:
            cover = Cover("", f"{cover.subject}, and more", "This series has several parts.", [])
        super().__init__(store, cover)
        self.included = {name: covers.read(store, name) for name in own if [name] != names}
        self.borrowed: list[Patch] = []
        self.merged: list[Patch] = []
        wanted = [patch for patch in self.patches if patch.topic in own]
        seen, waiting = set(own), list(own)
        while waiting:
            for path, name in covers.requirements(store, waiting.pop()):
                needed = [patch for patch in self.patches if name in (patch.topic, patch.name)]
                if not needed:
                    raise SeriesError(f"{path} requires {name}, which is not in the series")
                if has_files_of(git, base, needed):
                    self.merged += needed
                    continue
                self.borrowed += [patch for patch in needed if patch not in wanted + self.borrowed]
                waiting += {needed[0].topic} - seen
                seen.add(needed[0].topic)
        self.patches = [patch for patch in self.patches if patch in wanted + self.borrowed]

    def tags(self) -> list[str]:
        """One feature among the parts makes it all a request for comments."""
        feature = any(RFC in cover.words("Prefix") for cover in self.included.values())
        return super().tags() + [RFC] * feature

    def present(self) -> list[str]:
        return list(dict.fromkeys(patch.topic for patch in self.patches))

    def numbers(self, topic: str) -> str:
        """Such as "Patches 1-3, 7"."""
        numbers = [i for i, patch in enumerate(self.patches, 1) if patch.topic == topic]
        firsts = [i for i in numbers if i - 1 not in numbers]
        lasts = [i for i in numbers if i + 1 not in numbers]
        runs = [f"{a}-{b}" if a < b else f"{a}" for a, b in zip(firsts, lasts, strict=True)]
        return f"{'Patches' if len(numbers) > 1 else 'Patch'} {', '.join(runs)}"

    def warnings(self) -> list[str]:
        letters = [covers.read(self.store, name) for name in self.present()]
        return [line for cover in letters for line in cover.lines("Warning")]

    def parts(self) -> list[str]:
        parts = super().parts()
        borrowed = {patch.topic for patch in self.borrowed}
        for name in self.present():
            if cover := self.included.get(name):
                title = f"{self.numbers(name)}: {cover.subject}"
                parts += [f"{title}\n{'=' * len(title)}", cover.text(self.store)]
        if self.included:
            parts.append("Origin\n======")
        for name in filter(borrowed.__contains__, self.present()):
            parts.append(
                paragraph(f"""{self.numbers(name)}: borrowed from the series
                "{covers.read(self.store, name).subject}", so that this one applies by itself.""")
            )
        for name in dict.fromkeys(patch.topic for patch in self.merged):
            parts.append(
                paragraph(f'This goes on top of "{covers.read(self.store, name).subject}".')
            )
        if self.store.version != MAINLINE:
            parts.append(
                paragraph(f"""This is a backport to Linux {self.store.version}. The text above was
                written for {MAINLINE}; a note in each changelog says what was adapted.""")
            )
        return parts


def plan(git: Git, base: str, store: Store, names: list[str]) -> dict[str, Posting]:
    """The postings that these --topic names ask for, by their subdirectories of the output."""
    if not names:
        return {"": Posting(store, covers.read(store, None))}
    names = list(dict.fromkeys(names))
    topics, trees = covers.topics(store), fixes.by_series(store)
    known = [*topics, *[fixes.ALL] * bool(trees), *trees]
    for name in names:
        if name not in known:
            there = ", ".join(known)
            raise SeriesError(f"no topic '{name}' for {store.version}; there are: {there}")
    postings: dict[str, Posting] = {}
    if chosen := [name for name in names if name in topics]:
        postings[""] = Topics(git, base, store, chosen)
    for name in trees:
        if name in names or fixes.ALL in names:
            postings["" if names == [name] else name] = Fixes(git, base, store, trees[name])
    return postings
