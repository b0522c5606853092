# SPDX-License-Identifier: GPL-2.0
"""unpack.py TARBALL DIR <PATHS: unpack those of the paths that the tarball has."""

import sys
import tarfile

paths = set(sys.stdin.read().split())
with tarfile.open(sys.argv[1], "r|xz") as archive:
    for member in archive:
        member.name = member.name.partition("/")[2]
        if member.name in paths and member.isfile():
            archive.extract(member, sys.argv[2])
