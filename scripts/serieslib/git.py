# SPDX-License-Identifier: GPL-2.0
"""Running git."""

import os
import subprocess
import sys
from pathlib import Path


class SeriesError(Exception):
    """A fault that the user can mend; the text names its cause."""


def say(text: str) -> None:
    """Tell the user something that goes into no mail."""
    print(f"series: {text}", file=sys.stderr)


def to_text(data: bytes) -> str:
    return data.decode(errors="surrogateescape")


def to_bytes(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


class Git:
    def __init__(self, path: Path, **env: str) -> None:
        self.path = path.resolve()
        self.env = {**os.environ, **env}

    def attempt(self, *args: str, stdin: str = "") -> "subprocess.CompletedProcess[bytes]":
        return subprocess.run(
            ["git", "-C", str(self.path), "-c", "core.quotePath=false", *args],
            input=to_bytes(stdin),
            env=self.env,
            capture_output=True,
            check=False,
        )

    def __call__(self, *args: str, stdin: str = "") -> str:
        done = self.attempt(*args, stdin=stdin)
        if done.returncode:
            raise SeriesError(f"{self.path}: {to_text(done.stderr or done.stdout).strip()}")
        return to_text(done.stdout)

    def resolve(self, name: str) -> str:
        """The commit's ID, or "" if there is none."""
        done = self.attempt("rev-parse", "-q", "--verify", "--end-of-options", f"{name}^{{commit}}")
        return to_text(done.stdout).strip()

    def require_top(self) -> None:
        """Refuse a directory that merely lies inside some other repository."""
        if not (self.path / ".git").exists():
            raise SeriesError(f"{self.path} is not the top of a git tree")
