# SPDX-License-Identifier: GPL-2.0
"""The series as mails."""

import re
import shutil
import tempfile
from pathlib import Path

from .commits import build, identity
from .git import Git, SeriesError, to_bytes, to_text
from .store import Patch, Store

REQUIRES = re.compile(r"^Requires: *(.*)\n?", re.MULTILINE)
# The user's format.* settings must not sign, renumber or rename the mails.
FORMAT = (
    "-c format.signOff=false -c diff.noprefix=false format-patch --cover-letter --numbered "
    "--suffix=.patch --no-base --no-notes --no-signature --cover-from-description=none"
).split()


def cover(store: Store, topic: str | None) -> str:
    path = f"patches/{topic}/cover.txt" if topic else "patches/cover.txt"
    return store.require(path, "the cover letter").text


def select(store: Store, topic: str | None) -> list[Patch]:
    patches = store.patches()
    if not topic:
        return patches
    topics = list(dict.fromkeys(patch.topic for patch in patches))
    if topic not in topics:
        raise SeriesError(f"no topic '{topic}'; there are: {', '.join(topics)}")
    wanted = {topic, *" ".join(REQUIRES.findall(cover(store, topic))).split()}
    return [patch for patch in patches if patch.topic in wanted]


def write(git: Git, base: str, store: Store, topic: str | None, output: Path) -> None:
    if not identity():
        raise SeriesError("mails need a sender: set user.name and user.email with git config")
    head = build(git, base, store, select(store, topic), topics=False)
    subject, _, body = REQUIRES.sub("", cover(store, topic)).partition("\n")
    name, _, address = identity().rstrip(">").partition(" <")
    date = git("log", "-1", "--format=%cI", head).strip()
    sender = Git(
        git.path, GIT_COMMITTER_NAME=name, GIT_COMMITTER_EMAIL=address, GIT_COMMITTER_DATE=date
    )
    with tempfile.TemporaryDirectory() as scratch:
        sender(*FORMAT, "-o", scratch, f"{base}..{head}")
        mails = sorted(Path(scratch).iterdir())
        letter = to_text(mails[0].read_bytes())
        letter = letter.replace("*** SUBJECT HERE ***", subject, 1)
        mails[0].write_bytes(to_bytes(letter.replace("*** BLURB HERE ***", body.strip(), 1)))

        for old in output.glob("*.patch"):
            new = Path(scratch, old.name)
            if not new.exists() or new.read_bytes() != old.read_bytes():
                raise SeriesError(f"{output} holds other mails, such as {old.name}; move them")
        output.mkdir(parents=True, exist_ok=True)
        for mail in mails:
            print(shutil.copy(mail, output))
