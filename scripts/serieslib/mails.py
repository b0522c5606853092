# SPDX-License-Identifier: GPL-2.0
"""The series as mails, which are also a quilt queue."""

import shutil
import sys
import tempfile
from pathlib import Path

from .commits import build, identity
from .covers import Posting
from .git import Git, SeriesError, to_bytes, to_text
from .recipients import recipients
from .store import MAINLINE, Store

# The user's format.* settings must not sign, renumber, rename or address the mails.
FORMAT = (
    "-c format.signOff=false -c diff.noprefix=false format-patch --cover-letter --numbered "
    "--suffix=.patch --no-base --no-notes --no-signature --cover-from-description=none "
    "--no-add-header --no-attach"
).split()
UTF8 = "MIME-Version: 1.0\nContent-Type: text/plain; charset=UTF-8\nContent-Transfer-Encoding: 8bit"
QUEUE = "series"


def add_header(mail: Path, header: str) -> None:
    head, _, body = to_text(mail.read_bytes()).partition("\n\n")
    mail.write_bytes(to_bytes(f"{head}\n{header}\n\n{body}"))


def fill_in(mail: Path, posting: Posting) -> None:
    text = to_text(mail.read_bytes()).replace("*** SUBJECT HERE ***", posting.cover.subject, 1)
    text = text.replace("*** BLURB HERE ***", posting.letter(), 1)
    mail.write_bytes(to_bytes(text))
    if not text.isascii() and "\nMIME-Version:" not in text.partition("\n\n")[0]:
        add_header(mail, UTF8)


def address(tree: Path, mails: list[Path]) -> None:
    """Everyone gets the whole series, since a single patch is hard to judge without the rest."""
    for name, people in recipients(tree, mails[1:]).items():
        for mail in mails if people else []:
            add_header(mail, f"{name}: " + ",\n\t".join(people))


def deliver(scratch: Path, output: Path) -> None:
    for old in [*output.glob("*.patch"), *output.glob(QUEUE)]:
        new = scratch / old.name
        if not new.exists() or new.read_bytes() != old.read_bytes():
            raise SeriesError(f"{output} holds other mails, such as {old.name}; move them")
    output.mkdir(parents=True, exist_ok=True)
    shutil.copy(scratch / QUEUE, output)
    for mail in sorted(scratch.glob("*.patch")):
        print(shutil.copy(mail, output))


def write(git: Git, base: str, store: Store, topic: str | None, output: Path) -> None:
    if not identity():
        raise SeriesError("mails need a sender: set user.name and user.email with git config")
    posting = Posting(git, base, store, topic)
    if not posting.patches:
        raise SeriesError(f"the series for {store.version} has no patches")
    head = build(git, base, store, posting.patches, topics=False)
    name, _, mailbox = identity().rstrip(">").partition(" <")
    date = git("log", "-1", "--format=%cI", head).strip()
    sender = Git(
        git.path, GIT_COMMITTER_NAME=name, GIT_COMMITTER_EMAIL=mailbox, GIT_COMMITTER_DATE=date
    )
    with tempfile.TemporaryDirectory() as scratch:
        sender(*FORMAT, f"--subject-prefix={posting.prefix()}", "-o", scratch, f"{base}..{head}")
        mails = sorted(Path(scratch).iterdir())
        fill_in(mails[0], posting)
        # Backports go to distributions, and the series as a whole is only for testing.
        if topic and store.version == MAINLINE:
            address(git.path, mails)
        Path(scratch, QUEUE).write_text("".join(f"{mail.name}\n" for mail in mails[1:]))
        deliver(Path(scratch), output)
    for warning in posting.warnings():
        print(f"series: {warning}", file=sys.stderr)
