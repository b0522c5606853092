# SPDX-License-Identifier: GPL-2.0
"""topics.py VERSION TREE: commit each topic alone, and print its name and last commit.

Each series of fixes counts as a topic.
"""

import sys
from pathlib import Path

from serieslib import covers, fixes, postings
from serieslib.commits import build
from serieslib.git import Git
from serieslib.store import Store

store, git = Store(sys.argv[1]), Git(Path(sys.argv[2]))
for topic in [*covers.topics(store), *fixes.by_series(store)]:
    patches = postings.plan(git, "stock", store, [topic])[""].patches
    print(topic, build(git, git.resolve("stock"), store, patches))
