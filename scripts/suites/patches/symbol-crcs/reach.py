# SPDX-License-Identifier: GPL-2.0
"""reach.py KARCH SOURCE OBJECTS <CHANGES: print the objects whose CRCs the changes could alter.

A change is a path, a directory with a slash at its end, or a CONFIG_ option. A CRC depends only
on the text that the preprocessor reads, so it can change only if its file leads to a change
through #include lines. Conditions are ignored, so this names too many objects rather than too few.
"""

import os
import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

# Kbuild puts these before every file.
FORCED = {f"include/linux/{name}.h" for name in ("kconfig", "compiler_types", "compiler-version")}
# The build writes their sources, so no search of the tree finds their exports.
GENERATED = {"lib/raid6/tables.c", "fs/unicode/utf8data.c"}
# The second form is for "#include MACRO".
INCLUDE = r'^\s*#\s*(include\s*[<"][^>"]+|define\s+\w+\s+[<"][^>"]+\.[ch])[>"]'
COMMENT = re.compile(r'("(?:\\.|[^"\\\n])*")|/\*.*?\*/|//[^\n]*', re.DOTALL)
DEFINE = re.compile(r"^[ \t]*#[ \t]*define[ \t]+(\w+)(.*)", re.MULTILINE)


class Tree:
    def __init__(self, karch: str, source: Path, objects: Path) -> None:
        self.source = source
        others = {"arch", "Documentation", "scripts", "tools"}
        self.tops = [f"arch/{karch}"] + [
            top.name
            for top in source.iterdir()
            if top.is_dir() and top.name not in others and not top.name.startswith(".")
        ]
        # Who names each file: by its path where that is certain, and else by the end of its path
        self.named_by: dict[str, set[str]] = defaultdict(set)
        self.read_includes(source, self.tops)
        self.read_includes(objects, ["include/generated", f"arch/{karch}/include/generated"])

    def read_includes(self, root: Path, tops: list[str]) -> None:
        for line in grep(root, tops, "-oE", INCLUDE):
            path, _, text = line.partition(":")
            name = re.split('[<">]', text)[1]
            beside = os.path.normpath(os.path.join(os.path.dirname(path), name))
            if '"' in text and "define " not in text and (root / beside).exists():
                self.named_by["/" + beside].add(path)
            else:
                self.named_by[os.path.normpath(name).rpartition("../")[2]].add(path)

    def mentioning(self, words: Iterable[str]) -> set[str]:
        patterns = [f"-e{word}" for word in words]
        return set(grep(self.source, self.tops, "-lF", *patterns)) if patterns else set()

    def with_includers(self, paths: set[str]) -> set[str]:
        found, queue = set(paths), list(paths)
        while queue:
            path = queue.pop()
            for name in names_of(path):
                queue += self.named_by[name] - found
                found |= self.named_by[name]
        return found

    def exporters(self) -> set[str]:
        """The files that use EXPORT_SYMBOL, or a macro that leads to it."""
        found: set[str] = set()
        new, words = {"EXPORT_SYMBOL"}, {"EXPORT_SYMBOL"}
        while new:
            paths, macros = self.mentioning(new), set()
            for path in paths:
                if not path.endswith(".h"):
                    found.add(path)
                    continue
                text = (self.source / path).read_text(errors="replace").replace("\\\n", "")
                text = COMMENT.sub(r"\1", text)
                macros |= {name for name, body in DEFINE.findall(text) if uses(body, new)}
                if uses(re.sub(r"(?m)^[ \t]*#.*", "", text), new):
                    found.add(path)
            new = {name for name in macros if not uses(name, words)}
            words |= new
        return self.with_includers(found)


def grep(root: Path, tops: list[str], *arguments: str) -> list[str]:
    result = subprocess.run(
        ["grep", "-rI", *arguments, *tops],
        cwd=root,
        env={**os.environ, "LC_ALL": "C"},
        stdout=subprocess.PIPE,
        check=False,
    )
    if result.returncode > 1:
        sys.exit(f"reach.py: could not search {root}")
    return result.stdout.decode(errors="replace").splitlines()


def names_of(path: str) -> list[str]:
    """All that an #include line could call this file."""
    parts = path.split("/")
    # This directory is on no search path, and ACPICA's <signal.h> would bring in most drivers.
    ends = 2 if path.startswith("include/trace/events/") else len(parts)
    return ["/" + path, *("/".join(parts[i:]) for i in range(ends))]


def uses(text: str, words: set[str]) -> bool:
    return any(word in text for word in words)


def main(karch: str, source: str, objects: str) -> None:
    tree = Tree(karch, Path(source), Path(objects))
    changes = set(sys.stdin.read().split())
    options = {change for change in changes if change.startswith("CONFIG_")}
    directories = tuple(change for change in changes if change.endswith("/"))
    reached = tree.with_includers(changes | tree.mentioning(options))
    everything = bool(reached & FORCED) or "./" in directories or f"arch/{karch}/" in directories
    # Kbuild gives an assembler file the prototypes of headers that it does not name.
    paths = {
        path
        for path in tree.exporters()
        if everything or path in reached or path.startswith(directories) or path.endswith(".S")
    }
    for path in sorted(paths | changes | GENERATED):
        if path.endswith((".c", ".S")):
            print(path[:-1] + "o")


if __name__ == "__main__":
    main(*sys.argv[1:])
