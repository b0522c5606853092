# SPDX-License-Identifier: GPL-2.0
"""The patches that fix bugs in stock Linux. docs/upstream.md describes their list."""

import dataclasses
import tomllib
from dataclasses import dataclass, field

from .covers import paragraph
from .git import SeriesError
from .patch import Patch
from .store import Store, order_path, versions

LIST = "patches/fixes.toml"
ALL = "fixes"
STABLE = "Cc: stable@vger.kernel.org\n"

SECURITY_RULES = """Documentation/process/security-bugs.rst asks this of you:
 - Treat the bug as public, because an LLM found it. The fix may go to the lists.
 - Publish no reproducer. Say that there is one, and give it to a maintainer who asks.
 - Send the maintainers a short report in plain text, one for each bug: the affected versions,
   the problem, the state of the reproducer, and the conditions.
 - Name kernel.org's versions. Ours were Debian's, so check a current kernel.org tree first.
 - Copy security@kernel.org if the report has at most two recipients, or is among your first.
 - Give the fix a Fixes: tag, and do not write to linux-distros before it has been accepted."""


@dataclass
class Fix:
    name: str
    series: str
    affected: str
    conditions: str
    test: str
    carries: list[str] = field(default_factory=list)
    needs: str = ""
    stable: bool = False
    security: str = ""
    reproducer: str = ""

    def annotate(self, patch: Patch, series: dict[str, Patch]) -> Patch:
        """Add what a maintainer needs to know of a fix that comes without our features."""
        body, gap, trailers = patch.message.rpartition("\n\n")
        if not gap or not trailers.partition(" ")[0].endswith(":"):
            body, trailers = patch.message.rstrip(), ""
        facts = [
            f"Affected: {self.affected}",
            f"Conditions: {self.conditions}",
            f"Test: {self.test}",
        ]
        if self.needs in series:
            facts.append(f'This must be applied after "{series[self.needs].subject}".')
        if self.stable and STABLE not in trailers:
            tags = trailers.splitlines(keepends=True)
            tags.insert(sum(tag.startswith("Fixes: ") for tag in tags), STABLE)
            trailers = "".join(tags)
        message = "\n\n".join([body, *map(paragraph, facts), trailers])
        return dataclasses.replace(patch, message=message.rstrip() + "\n")


def parse(name: str, entry: object) -> Fix:
    if not isinstance(entry, dict):
        raise SeriesError(f'{LIST}: {name} is outside any ["TOPIC/NAME"] table')
    example = dataclasses.asdict(Fix("", "", "", "", ""))
    for key, value in entry.items():
        if key == "name" or key not in example:
            raise SeriesError(f"{LIST}: {name} has the unknown key '{key}'")
        if type(value) is not type(example[key]):
            raise SeriesError(f"{LIST}: {name}: '{key}' must be a {type(example[key]).__name__}")
    for key in ("series", "affected", "conditions", "test"):
        if not entry.get(key):
            raise SeriesError(f"{LIST}: {name} lacks '{key}'")
    return Fix(name, **entry)


def read(store: Store) -> dict[str, Fix]:
    """The fixes of every version, by their patches' names."""
    file = store.get(LIST)
    try:
        entries = tomllib.loads(file.text) if file else {}
    except tomllib.TOMLDecodeError as error:
        raise SeriesError(f"{LIST}: {error}") from error
    fixes = {name: parse(name, entry) for name, entry in entries.items()}
    known = {name for v in versions() for name in store.require(order_path(v), LIST).text.split()}
    for fix in fixes.values():
        for name in filter(None, [fix.name, *fix.carries, fix.needs, fix.reproducer]):
            if name not in known:
                raise SeriesError(f"{LIST} names {name}, which is in no version's series")
    return fixes


def by_series(store: Store) -> dict[str, list[Fix]]:
    """This version's fixes, for each maintainer's tree that has any."""
    present = {patch.name for patch in store.patches()}
    found: dict[str, list[Fix]] = {}
    for fix in read(store).values():
        if fix.name in present:
            found.setdefault(fix.series, []).append(fix)
    return found


def security_notice(store: Store, patches: list[Patch]) -> str:
    """What the submitter of these patches has to know, if anything."""
    subjects = {patch.name: patch.subject for patch in patches}
    lines = []
    for fix in read(store).values():
        if fix.security and fix.name in subjects:
            lines.append(f'"{subjects[fix.name]}" may be a security fix. {fix.security}')
        if fix.security and fix.reproducer in subjects:
            lines.append(f'"{subjects[fix.reproducer]}" would publish a reproducer. {fix.security}')
    return "\n".join([*map(paragraph, lines), SECURITY_RULES]) if lines else ""
