# SPDX-License-Identifier: GPL-2.0
"""A table of the docs, as plain text that fits a mail."""

import re
import textwrap
from itertools import dropwhile, takewhile, zip_longest

from .git import SeriesError
from .store import Store

WIDTH = 75
GAP = "  "

Rows = list[list[str]]


def cells(line: str) -> list[str]:
    line = re.sub(r"\[([^]]*)\]\([^)]*\)", r"\1", line.strip()).replace("`", "")
    inner = re.sub(r"^\||(?<!\\)\|$", "", line)
    return [cell.strip().replace("\\|", "|") for cell in re.split(r"(?<!\\)\|", inner)]


def read(page: str, heading: str) -> Rows:
    """The first table between this heading and the next, without the rule below its first row."""
    page = page.removeprefix("\ufeff")
    lines = re.sub(r"^```.*?^```", "", page, flags=re.MULTILINE | re.DOTALL).splitlines()
    start = re.compile(rf"#+ +{re.escape(heading)}\s*")
    below = list(dropwhile(lambda line: not start.fullmatch(line), lines))[1:]
    section = takewhile(lambda line: not line.startswith("#"), below)
    table = dropwhile(lambda line: not line.startswith("|"), section)
    rows = [cells(line) for line in takewhile(lambda line: line.startswith("|"), table)]
    return rows[:1] + rows[2:]


def wrap(cell: str, width: int) -> list[str]:
    return textwrap.wrap(cell, max(width, 1), break_long_words=False, break_on_hyphens=False)


def column_widths(rows: Rows) -> list[int]:
    """Narrow the widest column until the table fits, or only single words are left."""
    columns = list(zip_longest(*rows, fillvalue=""))
    widths = [max(map(len, column)) for column in columns]
    least = [max(map(len, " ".join(column).split()), default=0) for column in columns]
    while sum(widths) + len(GAP) * len(widths) > WIDTH and widths != least:
        widths[max((width, i) for i, width in enumerate(widths) if width > least[i])[1]] -= 1
    return widths


def render(rows: Rows) -> str:
    widths = column_widths(rows)
    # Dashes at the start of a line would end the message for git am; the indent prevents that.
    rows = [rows[0], ["-" * width for width in widths], *rows[1:]]
    blocks = [
        [
            "".join(GAP + text.ljust(width) for text, width in zip(line, widths, strict=False))
            for line in zip_longest(*map(wrap, row, widths), fillvalue="")
        ]
        for row in rows
    ]
    spaced = any(len(block) > 1 for block in blocks[2:])
    head, body = blocks[0] + blocks[1], [block + [""] * spaced for block in blocks[2:]]
    return "\n".join(line.rstrip() for line in sum(body, head)).rstrip()


def quote(store: Store, cover: str, reference: str) -> str:
    """The reference is "PAGE | HEADING", or "PAGE | HEADING | FIRST CELL" for only those rows."""
    page, heading, key = [part.strip() for part in f"{reference}||".split("|")][:3]
    rows = read(store.require(page, cover).text, heading)
    if key:
        rows = [row[1:] for i, row in enumerate(rows) if i == 0 or row[0] == key]
    if len(rows) < 2:
        what = f"row '{key}'" if key else "table"
        raise SeriesError(f"{cover}: {page} has no {what} under the heading '{heading}'")
    return render(rows)
