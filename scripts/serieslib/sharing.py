# SPDX-License-Identifier: GPL-2.0
"""A backport's diff of one file, stored as what differs from a newer version's diff.

A hunk that is the same in both is not stored. Any other hunk of the backport is, and each change
in the newer version's other hunks is accounted for by one line:

    = PLACE ...                 in a hunk: the lines that the newer version adds at PLACE go here
    Replaces: PLACE/TEXT ...    before the hunks: this backport does that differently, or not at all

So a change that no line names is inherited, and a fix is never lost in silence: it either reaches
the backport, does not apply, or alters a TEXT. The rest of those lines is for the reader only.
"""

import re
from difflib import SequenceMatcher

from .git import SeriesError
from .hunks import Change, Hunk, changes, digest, file_header, function, old_lines, parse

REPLACES = re.compile(r"^Replaces: (\w+)/(\w+) ?(.*)\n", re.MULTILINE)


def refers(stored: str) -> bool:
    """Does the stored diff name any change of a newer version?"""
    return bool(REPLACES.search(stored)) or "\n=" in stored


def describe(change: Change) -> str:
    lines = change.signed("+") or change.signed("-")
    verb = "adds" if change.signed("+") else "removes"
    words = next((" ".join(line[1:].split()) for line in lines if re.search(r"\w", line)), "")
    quote = words if len(words) <= 40 else f"{words[:37]}..."
    return f'{verb} "{quote}"' if len(lines) == 1 else f'{verb} {len(lines)} lines, with "{quote}"'


def inheritable(hunk: Hunk, newer: Hunk, text: str) -> bool:
    """Would the newer hunk do the same to this text, in spite of its line numbers?"""
    if (hunk.heading, hunk.lines, hunk.start > 1) != (newer.heading, newer.lines, newer.start > 1):
        return False
    wanted = "\n".join(["", *old_lines(hunk.lines), ""])
    return f"\n{text}".find(wanted) == f"\n{text}".rfind(wanted)


def pairs(own: list[Change], newer: list[Change]) -> dict[Change, Change]:
    """Match the changes that add the same lines, or that add none and remove the same."""
    keys = ([tuple(c.signed("+") or c.signed("-")) for c in side] for side in (own, newer))
    blocks = SequenceMatcher(None, next(keys), next(keys), autojunk=False).get_matching_blocks()
    return {own[i + n]: newer[j + n] for i, j, size in blocks for n in range(size)}


def subtract(path: str, diff: str, newer_diff: str, version: str, text: str) -> str | None:
    """What to store of a diff of this text: "" if nothing, and None if it cannot be split."""
    own, newer = parse(path, diff), parse(path, newer_diff)
    if own is None or newer is None:
        return None
    left = changes(newer)
    for other in newer:
        if same := next((hunk for hunk in own if inheritable(hunk, other, text)), None):
            own.remove(same)
            left = [change for change in left if change.hunk is not other]
    shared = pairs(changes(own), left)
    stored = "".join(
        f"Replaces: {change.place}/{digest(change.lines)} {version} {describe(change)}\n"
        for change in left
        if change not in shared.values()
    )
    for change, source in reversed(shared.items()):
        mark = f"= {source.place} {version} {describe(source)}"
        change.hunk.lines[change.first : change.end] = [*change.signed("-"), mark]
    stored += "".join(hunk.text() for hunk in own)
    return stored and file_header(path) + stored


def fill(hunk: Hunk, newer: dict[str, Change]) -> list[Change | None]:
    """Replace each "=" line. Returns the changes that they name, and None for one that is gone."""
    lines: list[str] = []
    named = []
    for line in hunk.lines:
        if line[0] != "=":
            lines.append(line)
            continue
        named.append(change := newer.get(line[1:].strip().partition(" ")[0]))
        if change:
            lines += change.signed("+")
            continue
        # A fix has dropped the change, or moved its edges. Either way, undo the removal here.
        for number in reversed(range(len(lines))):
            if lines[number][0] != "-":
                break
            lines[number] = f" {lines[number][1:]}"
    hunk.lines = lines
    return named


def fits(change: Change, lines: list[str], at: int) -> bool:
    """One side must agree in full. With nothing to remove, so must the other side's next line."""
    removed = [f" {line[1:]}" for line in change.signed("-")]
    end = at + len(removed)
    if end >= len(lines) or lines[at:end] != removed or lines[at - 1][0] + lines[end][0] != "  ":
        return False
    sides = ((old_lines(lines[:at])[::-1], change.before), (old_lines(lines[end:]), change.after))
    agree = [[a == b for a, b in zip(here, there, strict=False)] for here, there in sides]
    return all(agree) and any(map(all, agree)) and bool(removed or agree[0][0] and agree[1][0])


def graft(change: Change, hunks: list[Hunk]) -> bool:
    """Put a change that came with a fix into the one place of these hunks where it fits."""
    spots = [(h, at) for h in hunks for at in range(1, len(h.lines)) if fits(change, h.lines, at)]
    if len(spots) != 1:
        return False
    hunk, at = spots[0]
    hunk.lines[at : at + len(change.signed("-"))] = change.lines
    return True


def combine(path: str, stored: str, newer_diff: str) -> tuple[str, list[str]]:
    """The reverse of subtract(). Also describes each replaced change that has been altered."""
    own, newer = parse(path, REPLACES.sub("", stored), " -+="), parse(path, newer_diff)
    if own is None or newer is None:
        raise SeriesError(
            f"the two diffs of {path} cannot be combined: one is malformed, or does more than "
            f"change lines. To use this one alone, add 'Omits: {path}'"
        )
    places = {change.place: change for change in changes(newer)}
    named = {hunk: fill(hunk, places) for hunk in own}
    taken = {change for some in named.values() for change in some if change}
    conflicts = []
    for place, text, remark in REPLACES.findall(stored):
        if not (change := places.get(place)):
            conflicts.append(f"a change that this backport adapts has moved or gone: {remark}")
            continue
        taken.add(change)
        if digest(change.lines) != text:
            now = change.alone().text()
            conflicts.append(f"a change that this backport adapts has become:\n{now}".rstrip())

    inherited = []
    for hunk in newer:
        all_of_it = [change for change in places.values() if change.hunk is hunk]
        near = [
            other
            for other, some in named.items()
            if {*some} & {*all_of_it}
            or (None in some and function(other.heading) == function(hunk.heading))
        ]
        rest = [change for change in all_of_it if change not in taken and not graft(change, near)]
        inherited += [hunk] if rest == all_of_it else [change.alone() for change in rest]

    # Our own hunks go first, while their line numbers hold.
    diff, shift = "", 0
    for hunk in own + inherited:
        if changes([hunk]):
            diff += hunk.text(shift)
            shift += hunk.growth()
    return diff and file_header(path) + diff, conflicts
