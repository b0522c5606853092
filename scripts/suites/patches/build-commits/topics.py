# SPDX-License-Identifier: GPL-2.0
"""topics.py VERSION TREE: commit each topic alone, and print its name and last commit."""

import sys
from pathlib import Path

from serieslib import covers
from serieslib.commits import build
from serieslib.git import Git
from serieslib.store import Store

store, git = Store(sys.argv[1]), Git(Path(sys.argv[2]))
for topic in covers.topics(store):
    patches = covers.Posting(git, "stock", store, topic).patches
    print(topic, build(git, git.resolve("stock"), store, patches))
