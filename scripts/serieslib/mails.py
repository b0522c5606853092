# SPDX-License-Identifier: GPL-2.0
"""The series as mails, which are also a quilt queue."""

import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

from . import fixes, history, trees
from .commits import build, identity
from .git import Git, SeriesError, say, to_bytes, to_text
from .merge import Conflict, fit
from .postings import Posting, plan
from .recipients import recipients
from .store import MAINLINE, Store

# The user's format.* settings must not sign, renumber, rename or address the mails.
FORMAT = (
    "-c format.signOff=false -c diff.noprefix=false format-patch --suffix=.patch --no-base "
    "--no-notes --no-signature --cover-from-description=none --no-add-header --no-attach"
).split()
SERIES = ("--cover-letter", "--numbered")
SINGLE = ("--no-cover-letter", "--no-numbered")
UTF8 = "MIME-Version: 1.0\nContent-Type: text/plain; charset=UTF-8\nContent-Transfer-Encoding: 8bit"
QUEUE = "series"


def add_header(mail: Path, header: str) -> None:
    head, _, body = to_text(mail.read_bytes()).partition("\n\n")
    mail.write_bytes(to_bytes(f"{head}\n{header}\n\n{body}"))


def replace(mail: Path, old: str, new: str) -> None:
    text = to_text(mail.read_bytes()).replace(old, new, 1)
    mail.write_bytes(to_bytes(text))
    if not text.isascii() and "\nMIME-Version:" not in text.partition("\n\n")[0]:
        add_header(mail, UTF8)


def add_remark(mail: Path, text: str) -> None:
    """Put the text where git am keeps it out of the commit."""
    replace(mail, "\n---\n", f"\n---\n{text}\n\n")


def address(tree: Path, mails: list[Path], patches: list[Path]) -> None:
    """Everyone gets the whole series, since a single patch is hard to judge without the rest."""
    for name, people in recipients(tree, patches).items():
        for mail in mails if people else []:
            add_header(mail, f"{name}: " + ",\n\t".join(people))


def deliver(scratch: Path, output: Path, places: list[str]) -> None:
    for place in {"", *places}:
        for old in [*(output / place).glob("*.patch"), *(output / place).glob(QUEUE)]:
            new = scratch / place / old.name
            if not new.exists() or new.read_bytes() != old.read_bytes():
                raise SeriesError(f"{old.parent} holds other mails, such as {old.name}; move them")
    for place in places:
        (output / place).mkdir(parents=True, exist_ok=True)
        shutil.copy(scratch / place / QUEUE, output / place)
        for mail in sorted((scratch / place).glob("*.patch")):
            print(shutil.copy(mail, output / place))


@dataclass
class Writer:
    git: Git
    base: str
    store: Store
    options: list[str]  # for git format-patch
    own_tree: bool  # the user's, and not the lab's, in which nothing may be checked out

    def __post_init__(self) -> None:
        self.has_history = history.exists(self.git, self.base)
        # For the submitter, below the list of the mails
        self.notices: list[str] = []

    def commit(self, posting: Posting) -> str:
        """Make the posting's commits. Its patches may change, to fit the base."""
        store = Store(self.store.version)
        try:
            posting.patches = fit(self.git, self.base, store, posting.patches).patches
        except Conflict as conflict:
            if not self.own_tree:
                raise
            posting.patches = trees.resolve(self.git, self.base, store, posting.patches, conflict)
        return build(self.git, self.base, store, posting.patches, topics=False)

    def format(self, posting: Posting, head: str, place: Path) -> list[Path]:
        name, _, mailbox = identity().rstrip(">").partition(" <")
        date = self.git("log", "-1", "--format=%cI", head).strip()
        who = {"GIT_COMMITTER_NAME": name, "GIT_COMMITTER_EMAIL": mailbox}
        Git(self.git.path, **who, GIT_COMMITTER_DATE=date)(
            *FORMAT,
            *(SERIES if len(posting.patches) > 1 else SINGLE),
            *([f"--base={self.base}"] if self.has_history else []),
            *self.options,
            f"--subject-prefix={posting.prefix()}",
            f"--output-directory={place}",
            f"{self.base}..{head}",
        )
        return sorted(place.glob("*.patch"))

    def propose_tags(self, posting: Posting, head: str, mails: list[Path]) -> None:
        known = fixes.read(self.store)
        for depth, patch in enumerate(reversed(posting.patches)):
            if patch.name not in known or "\nFixes: " in patch.message:
                continue
            if not self.has_history:
                self.notices.append("without history, no Fixes: tags can be proposed either")
            elif tags := "\n".join(history.candidates(self.git, self.base, f"{head}~{depth}")):
                add_remark(mails[-1 - depth], f"Proposed by git blame, and not confirmed:\n{tags}")
                self.notices.append(
                    f'confirm a tag for "{patch.subject}", and move it above the --- line:\n{tags}'
                )
            else:
                self.notices.append(
                    f'"{patch.subject}" needs a Fixes: tag, but the history ends before its lines'
                )

    def write(self, posting: Posting, place: Path) -> bool:
        """False if the base has all of the posting's patches."""
        head = self.commit(posting)
        if not posting.patches:
            return False
        mails = self.format(posting, head, place)
        patches = mails[-len(posting.patches) :]
        if mails == patches:
            add_remark(mails[0], posting.letter())
        else:
            replace(mails[0], "*** SUBJECT HERE ***", posting.cover.subject)
            replace(mails[0], "*** BLURB HERE ***", posting.letter())
        (place / QUEUE).write_text("".join(f"{mail.name}\n" for mail in patches))
        if not posting.whole:
            if self.store.version == MAINLINE:
                address(self.git.path, mails, patches)
            self.propose_tags(posting, head, patches)
        self.notices += posting.warnings()
        return True

    def check_base(self) -> None:
        if not self.has_history:
            self.notices.append(
                f"{self.git.path} has no history, so the mails lack base-commit:; "
                "name a clone of the maintainer's tree with --tree"
            )
        elif not history.is_published(self.git, self.base):
            self.notices.append(
                f"base-commit: {self.base[:12]} is on no remote branch and under no tag, "
                "so the readers may not have it"
            )


def write(writer: Writer, topics: list[str], output: Path) -> None:
    if not identity():
        raise SeriesError("mails need a sender: set user.name and user.email with git config")
    postings = plan(writer.git, writer.base, writer.store, topics)
    if topics or writer.store.version == MAINLINE:
        writer.check_base()
    with tempfile.TemporaryDirectory() as scratch:
        places = [
            name for name, each in postings.items() if writer.write(each, Path(scratch, name))
        ]
        if not places:
            raise SeriesError(f"the series for {writer.store.version} has no patches to send")
        deliver(Path(scratch), output, places)
    posted = [patch for each in postings.values() if not each.whole for patch in each.patches]
    for notice in dict.fromkeys([*writer.notices, fixes.security_notice(writer.store, posted)]):
        if notice:
            say(notice)
